//! A Go format string, and whether it can have printed a part of a message.

use std::ops::Range;

/// What a verb can stand for.
#[derive(Clone, Copy, PartialEq)]
enum Hole {
    Nothing,
    Word,
    /// Anything within one link of an error chain.
    Value,
    /// A wrapped error, with links of its own.
    Chain,
}

pub struct Format {
    /// Each fixed text, with what comes before it.
    pieces: Vec<(Hole, String)>,
    ends_open: bool,
    /// In the fixed texts: how much a match proves.
    pub letters: usize,
}

/// Logs escape, fold and indent line breaks in many ways.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Format {
    pub fn parse(format: &str) -> Self {
        let format = single_spaced(format);
        let mut pieces = Vec::new();
        let (mut hole, mut fixed, mut rest) = (Hole::Nothing, String::new(), format.as_str());
        while let Some((before, after)) = rest.split_once('%') {
            fixed += before;
            let verb = after.trim_start_matches(|c: char| c.is_ascii_digit() || "+-#.*[]".contains(c));
            let Some(letter) = verb.chars().next().filter(char::is_ascii_alphabetic) else {
                fixed.push('%');
                rest = after.strip_prefix('%').unwrap_or(after);
                continue;
            };
            let next = match letter {
                'd' | 't' | 'f' | 'o' => Hole::Word,
                'w' => Hole::Chain,
                's' | 'v' if fixed.ends_with(": ") => Hole::Chain,
                _ => Hole::Value,
            };
            hole = if fixed.is_empty() && hole != Hole::Nothing {
                Hole::Value
            } else if fixed.is_empty() {
                next
            } else {
                pieces.push((hole, std::mem::take(&mut fixed)));
                next
            };
            rest = &verb[1..];
        }
        fixed += rest;
        let ends_open = fixed.is_empty() || fixed.ends_with(':');
        pieces.extend((!fixed.is_empty()).then_some((hole, fixed)));
        // What follows a leading `%w: ` is a link of its own.
        if let Some((hole @ (Hole::Chain | Hole::Value), text)) = pieces.first_mut() {
            (*hole, *text) =
                text.strip_prefix(": ").map_or((Hole::Value, text.clone()), |own| (Hole::Nothing, own.into()));
        }
        let letters = pieces.iter().flat_map(|(_, text)| text.chars()).filter(|c| c.is_alphabetic()).count();
        Self { pieces, ends_open, letters }
    }

    /// A quick test, before [`Self::matches`].
    pub fn may_be_in(&self, message: &str) -> bool {
        self.pieces.iter().all(|(_, text)| message.contains(text))
    }

    /// Where its fixed texts stand, if it printed the link that begins at `start`.
    pub fn matches(&self, message: &str, start: usize) -> Option<Vec<Range<usize>>> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for (index, (hole, text)) in self.pieces.iter().enumerate() {
            let from = ranges.last().map_or(start, |range| range.end);
            let rest = message.get(from..)?;
            let must_end = index + 1 == self.pieces.len() && !self.ends_open;
            let reach = match hole {
                Hole::Nothing => 0,
                Hole::Word => rest.find(' ').unwrap_or(rest.len()),
                // A link that begins inside quotes ends with them.
                Hole::Value if index == 0 && message[..from].ends_with('"') => rest.find('"').unwrap_or(rest.len()),
                Hole::Value => link_length(rest),
                Hole::Chain => rest.len(),
            };
            let within = &rest[..rest.floor_char_boundary(reach + text.len())];
            let mut places = within.match_indices(text.as_str()).map(|(at, _)| from + at..from + at + text.len());
            ranges.push(places.find(|place| !must_end || ends_link(&message[place.end..]))?);
        }
        Some(ranges)
    }
}

/// Up to the first `: ` outside quotes, or the next field that holds an error.
fn link_length(text: &str) -> usize {
    let mut is_quoted = false;
    let ends = |(at, byte): (usize, u8)| {
        is_quoted ^= byte == b'"';
        let rest = &text.as_bytes()[at..];
        !is_quoted && (rest.starts_with(b": ") || rest.starts_with(b" error="))
    };
    text.bytes().enumerate().position(ends).unwrap_or(text.len())
}

fn ends_link(rest: &str) -> bool {
    let is_field = |word: &str| word.split_once('=').is_some_and(|(key, _)| !key.is_empty());
    let next_word = rest.strip_prefix(' ').and_then(|rest| rest.split(' ').next());
    rest.is_empty()
        || rest.starts_with([':', ';', ',', '"', '\'', ')', ']'])
        || next_word.is_some_and(|word| word == "*" || word.starts_with(['(', '{']) || is_field(word))
}

/// Where a link may begin: at the start, after `: `, in a field's value, or as an item of a list of errors.
pub fn link_starts(message: &str) -> impl Iterator<Item = usize> {
    let follows_break = |at: &usize| {
        matches!(message.as_bytes()[..*at], [] | [.., b':' | b';' | b'*' | b']', b' '] | [.., b'=' | b'"' | b'\''])
            || message[..*at].ends_with("desc = ")
    };
    message.char_indices().map(|(at, _)| at).filter(follows_break)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_matches_whole_links_only() {
        for (format, message, expected) in [
            ("error adding route %q: %w", r#"failed error=error adding route "a: b": no way"#, true),
            ("error adding %s: %w", "error adding: other: link", false),
            ("got %d disks", "x: got 3 disks", true),
            ("got %d disks", "x: got no usable disks", false),
            ("link is down", "x: link is down key=value", true),
            ("link is down", "x: link is down again", false),
            ("link is down", "x: the link is down", false),
            ("%s is not a disk", "x: /dev/a is not a disk", true),
            ("%w: too small", "a: b: too small", true),
            ("setting failed: %s, ignored", "setting failed: a: b, ignored", true),
            ("%5.1f%% full\n", "99.5% full", true),
            ("état %s%d é", "état é1 é", true),
        ] {
            let parsed = Format::parse(format);
            let found = link_starts(message).any(|start| parsed.matches(message, start).is_some());
            assert_eq!(found, expected, "{format} on {message}");
        }
        assert_eq!(Format::parse("%q is odd").matches(r#"at "a": path "b" is odd"#, 4), None);
    }
}
