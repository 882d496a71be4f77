//! What a physical line looks like: the start of a record, a table's row, prose, or text that is still open.

use std::net::IpAddr;

use super::{grep, opening, prefix};

/// No terminal or editor wraps at fewer columns.
pub const NARROWEST: usize = 30;

pub fn width(line: &str) -> usize {
    if line.is_ascii() { line.len() } else { line.chars().count() }
}

/// The width of the widest line that a program printed and that could have been broken.
pub fn widest(lines: &[&str], can_break: impl Fn(&str) -> bool) -> usize {
    let wider = |widest: usize, line: &&str| {
        let counts = line.len() > widest && can_break(line) && !opening::is_prompt(line) && !is_prose(line);
        if counts { widest.max(width(line)) } else { widest }
    };
    lines.iter().fold(0, wider)
}

pub fn indent(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Nothing is joined across such a line.
pub fn is_break(line: &str) -> bool {
    let text = line.trim_start();
    text.is_empty() || text.starts_with("```")
}

/// Whether the line starts something new, whatever stands before it.
pub fn starts_record(line: &str) -> bool {
    opening::is_opening(line) || grep::is_hit(line)
}

/// Whether `next` completes a line that broke off within its times and levels.
pub fn completes_prefix(line: &str, next: &str) -> bool {
    const LONGEST_PREFIX: usize = 120;
    let next = next.trim_start();
    if line.len() > LONGEST_PREFIX || line.contains("[talos]") || !next.starts_with('[') {
        return false;
    }
    let line = line.trim();
    let ends_with_priority = line.strip_suffix(':').and_then(|rest| rest.rsplit_once(' '));
    let lacks_time = ends_with_priority.is_some_and(|(_, word)| super::Level::named(word).is_some());
    (lacks_time && next.contains("]:")) || (next.starts_with("[talos]") && line.ends_with("]:"))
}

/// Whether `next` stands beside the record that starts with `first`, as another of its kind.
pub fn is_sibling(first: &str, next: &str) -> bool {
    let depth = indent(next);
    let is_as_deep = depth >= 2 && depth == indent(first);
    let are_members = is_json_member(first) && depth > 0 && (is_json_member(next) || !crate::text::has_word(next));
    let are_keys = is_yaml_key(first) && is_yaml_key(next) && (is_as_deep || next.ends_with(':'));
    next.starts_with('\t') || are_members || are_keys || opens_alike(first, next) || share_columns(first, next)
}

fn opens_alike(first: &str, next: &str) -> bool {
    const ALIKE: usize = 6;
    fn head(line: &str) -> impl Iterator<Item = u8> {
        line.trim_start().bytes().take(ALIKE).map(|byte| if byte.is_ascii_digit() { b'0' } else { byte })
    }
    head(first).eq(head(next)) || (first.starts_with('>') && next.starts_with('>'))
}

fn share_columns(first: &str, next: &str) -> bool {
    let (ours, theirs): (Vec<_>, Vec<_>) = (columns(first).collect(), columns(next).collect());
    2 * theirs.iter().filter(|column| ours.contains(column)).count() > theirs.len()
}

/// Where a word follows a gap of several spaces. The padding of a time and the gap after a sentence are no columns.
fn columns(line: &str) -> impl Iterator<Item = usize> {
    const WIDEST_TABLE: usize = 300;
    let starts_column =
        |(_, bytes): &(usize, &[u8])| matches!(bytes, [before, b' ', b' ', after] if *before != b'.' && *after != b' ');
    let searched = if opening::is_opening(line) { 0 } else { WIDEST_TABLE };
    line.as_bytes().windows(4).enumerate().take(searched).skip(indent(line)).filter(starts_column).map(|(at, _)| at)
}

pub fn has_columns(line: &str) -> bool {
    columns(line).next().is_some()
}

pub fn is_json_member(line: &str) -> bool {
    let key = line.trim_start().strip_prefix('"').and_then(|rest| rest.split_once('"'));
    key.is_some_and(|(_, rest)| rest.starts_with(':'))
}

pub fn is_yaml_key(line: &str) -> bool {
    let word = line.trim_start().trim_start_matches("- ").split(' ').next().unwrap_or_default();
    word.strip_suffix(':').is_some_and(|key| key.starts_with(char::is_alphabetic) && !key.contains(['"', ':', '=']))
}

/// Whether the line starts as items of lists, and the output of Talos's tools, do.
pub fn starts_item(line: &str) -> bool {
    const STARTS: [&str; 11] = [
        "* ",
        "< ",
        "- ",
        "# ",
        ">",
        "Error:",
        "Warning:",
        "WARNING:",
        "waiting for ",
        "discovered nodes",
        "healthcheck error",
    ];
    let text = line.trim_start();
    let label = text.split_once(": ").map(|(label, _)| label.trim_matches('"'));
    STARTS.iter().any(|start| text.starts_with(start))
        || label.is_some_and(|label| label.parse::<IpAddr>().is_ok())
        || prefix::peel(text).level.is_some()
}

/// Whether the line starts as a message often does: with a capital, a program's name, or a usual first word.
pub fn opens_message(line: &str) -> bool {
    const FIRST_WORDS: [&str; 10] =
        ["+", "cannot", "could", "couldn't", "dial", "error", "failed", "fatal", "rpc", "unable"];
    let word = line.split_whitespace().next().unwrap_or_default();
    let is_label = word.strip_suffix(':').is_some_and(|name| name.starts_with(char::is_alphabetic));
    is_label || word.starts_with(char::is_uppercase) || word.starts_with("--") || FIRST_WORDS.contains(&word)
}

/// A reporter's own words.
pub fn is_prose(line: &str) -> bool {
    const PERSONAL: [&str; 14] =
        ["i", "i'm", "i've", "we", "my", "our", "me", "here", "here's", "hi", "hello,", "thanks", "says", "shows"];
    let is_personal = |word: &str| PERSONAL.iter().any(|known| known.eq_ignore_ascii_case(word.trim_end_matches(':')));
    line.ends_with('?') || line.split(' ').take(24).any(is_personal)
}

/// The quotes and brackets that a text has opened and not yet closed.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    depth: usize,
    in_quote: bool,
    is_escaped: bool,
    /// A closing quote stood where a word starts, so these quotes are no pairs.
    pub is_unpaired: bool,
}

impl Nesting {
    pub fn of(text: &str) -> Self {
        let mut nesting = Self::default();
        nesting.read(text);
        nesting
    }

    pub fn read(&mut self, text: &str) {
        let bytes = text.as_bytes();
        for (at, byte) in bytes.iter().enumerate() {
            match byte {
                _ if std::mem::take(&mut self.is_escaped) => {}
                b'\\' => self.is_escaped = true,
                b'"' if bytes[..at].ends_with(b"\\x5c") => {}
                b'"' => {
                    self.is_unpaired |= self.in_quote && bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric);
                    self.in_quote = !self.in_quote;
                }
                _ if self.in_quote => {}
                b'{' | b'[' | b'(' => self.depth += 1,
                b'}' | b']' | b')' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
    }

    pub fn is_open(self) -> bool {
        self.in_quote || self.depth > 0
    }
}
