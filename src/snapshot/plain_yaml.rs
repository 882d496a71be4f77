//! Reads YAML in the plain block style that Talos and kubectl write, many times faster than a parser does.

use std::borrow::Cow;

use super::yaml_event::{Collection, Event, MAX_DEPTH};

const MAX_KEY_BYTES: usize = 1000;

struct Reader<'a, F> {
    /// The lines to come, and the number of the first of them.
    rest: &'a str,
    next_line: usize,
    /// With the column of each.
    open: Vec<(usize, Collection)>,
    /// The line of the key whose value has not come yet.
    bare_key: Option<usize>,
    /// Nothing has followed the last `- ` yet.
    is_item_bare: bool,
    emit: F,
}

/// `false` says nothing: the parser must decide.
pub fn is_surely_valid(text: &str) -> bool {
    read(text, |_, _| {}).is_some()
}

/// Emits what the parser would, with the line of each event. After `None` they are void, and the parser must decide.
pub fn read<'a>(text: &'a str, emit: impl FnMut(Event<'a>, usize)) -> Option<()> {
    // Control characters, and the first bytes of those beyond ASCII and of a byte order mark.
    let is_odd = |byte: u8| (byte < b' ' && byte != b'\n' && byte != b'\t') | matches!(byte, 0x7f | 0xc2 | 0xef);
    if text.bytes().fold(false, |found, byte| found | is_odd(byte)) {
        return None;
    }
    let mut reader = Reader { rest: text, next_line: 0, open: Vec::new(), bare_key: None, is_item_bare: false, emit };
    while !reader.rest.is_empty() {
        let number = reader.next_line;
        let line = reader.take_line()?;
        if !line.is_empty() {
            reader.line(line, number)?;
        }
    }
    reader.end_bare_key();
    reader.open.iter().for_each(|_| (reader.emit)(Event::End, 0));
    (!reader.open.is_empty()).then_some(())
}

impl<'a, F: FnMut(Event<'a>, usize)> Reader<'a, F> {
    fn take_line(&mut self) -> Option<&'a str> {
        let (line, rest) = self.rest.split_at(memchr::memchr(b'\n', self.rest.as_bytes())?);
        self.rest = &rest[1..];
        self.next_line += 1;
        Some(line)
    }

    fn line(&mut self, line: &'a str, number: usize) -> Option<()> {
        let mut column = indent_of(line);
        let is_item = line[column..].starts_with("- ");
        while line[column..].starts_with("- ") {
            self.enter(column, Collection::List, number)?;
            column += 2;
        }
        let rest = &line[column..];
        let (key, after) = rest.split_at(plain_length(rest));
        match after.strip_prefix(':') {
            Some(value) if is_plain(key) && key.len() < MAX_KEY_BYTES => {
                self.enter(column, Collection::Map, number)?;
                self.emit_scalar(key.into(), true, number);
                self.bare_key = value.is_empty().then_some(number);
                value.get(1..).map_or(Some(()), |value| self.scalar(value, number))
            }
            _ if is_item => self.scalar(rest, number),
            _ => None,
        }
    }

    /// A key or a list item starts at the column.
    fn enter(&mut self, column: usize, kind: Collection, number: usize) -> Option<()> {
        let is_inside = |&(outer, outer_kind): &(usize, Collection)| match outer_kind {
            // A list may stand in the column of its key.
            Collection::Map => self.bare_key.is_some() && column + usize::from(kind == Collection::List) > outer,
            Collection::List => self.is_item_bare && column > outer,
        };
        let is_inside = self.open.last().is_none_or(is_inside);
        self.is_item_bare = kind == Collection::List;
        if is_inside {
            self.bare_key = None;
            self.open.push((column, kind));
            (self.emit)(Event::Start(kind), number);
            return (self.open.len() < MAX_DEPTH).then_some(());
        }
        self.end_bare_key();
        while *self.open.last()? != (column, kind) {
            self.open
                .pop()
                .filter(|&(inner, inner_kind)| inner > column || (inner, inner_kind) == (column, Collection::List))?;
            (self.emit)(Event::End, 0);
        }
        Some(())
    }

    fn end_bare_key(&mut self) {
        if let Some(last_line) = self.bare_key.take() {
            (self.emit)(Event::Scalar { text: "".into(), is_plain: true, last_line }, last_line);
        }
    }

    fn emit_scalar(&mut self, text: Cow<'a, str>, is_plain: bool, number: usize) {
        (self.emit)(Event::Scalar { text, is_plain, last_line: self.next_line - 1 }, number);
    }

    fn scalar(&mut self, value: &'a str, number: usize) -> Option<()> {
        self.is_item_bare = false;
        let outer = self.open.last()?.0;
        let (text, is_plain) = match value.as_bytes() {
            b"[]" | b"{}" => {
                (self.emit)(Event::Start(if value == "[]" { Collection::List } else { Collection::Map }), number);
                (self.emit)(Event::End, 0);
                return Some(());
            }
            b"|" | b"|-" | b"|+" => (self.literal(value, outer)?.into(), false),
            [b'"', inside @ .., b'"'] if memchr::memchr2(b'"', b'\\', inside).is_none() => {
                (value[1..=inside.len()].into(), false)
            }
            [b'\'', inside @ .., b'\''] if !inside.contains(&b'\'') => (value[1..=inside.len()].into(), false),
            _ => (self.folded(value, outer)?, true),
        };
        self.emit_scalar(text, is_plain, number);
        Some(())
    }

    /// A plain scalar goes on in the lines that are indented beyond its collection.
    fn folded(&mut self, first: &'a str, outer: usize) -> Option<Cow<'a, str>> {
        let whole = |part: &'a str| (plain_length(part) == part.len() && is_plain(part)).then_some(part);
        let mut text = Cow::from(whole(first)?);
        while self.rest.as_bytes().get(outer) == Some(&b' ') && indent_of(self.rest) > outer {
            text.to_mut().extend([" ", whole(self.take_line()?.trim_start_matches(' '))?]);
        }
        Some(text)
    }

    fn literal(&mut self, header: &str, outer: usize) -> Option<String> {
        let indent = indent_of(self.rest);
        if indent <= outer || self.rest[indent..].starts_with(['\n', '\t']) {
            return None;
        }
        let mut text = String::new();
        while self.rest.starts_with('\n') || indent_of(self.rest) >= indent {
            text.extend([self.take_line()?.get(indent..).unwrap_or_default(), "\n"]);
        }
        if header != "|+" {
            text.truncate(text.trim_end_matches('\n').len() + usize::from(header == "|"));
        }
        Some(text)
    }
}

fn indent_of(text: &str) -> usize {
    text.bytes().take_while(|byte| *byte == b' ').count()
}

/// Up to the colon that ends a key, a comment or a tab.
fn plain_length(text: &str) -> usize {
    let text = text.as_bytes();
    let ends = |&at: &usize| text[at] != b':' || matches!(text.get(at + 1), None | Some(b' '));
    memchr::memchr3_iter(b':', b'#', b'\t', text).find(ends).unwrap_or(text.len())
}

fn is_plain(text: &str) -> bool {
    if text == "--" {
        return true;
    }
    let ([b'-', b'-', word @ ..] | [b':', b':', word @ ..] | [b'-' | b'.', word @ ..] | word) = text.as_bytes();
    matches!(word, [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'/' | b'_' | b'<' | b'$' | b'(', ..])
        && !text.ends_with(' ')
}

#[cfg(test)]
mod tests {
    use super::super::yaml;
    use super::*;

    const SAMPLE: &str = "metadata:\n    id: \"1\"\n    owner: a.B\nspec:\n    dst: fe80::/64\n    args:\n        - --a=b\n        - k: 'v'\n          l: []\n        - - 1\n    flat:\n    - x\n    - --\n    text: |\n        one: {\n\n          two\n    none:\n    long: a\n      b c\n    keep:\n    - |+\n      k\n\n    - e:\n    - {}\n    end: |-\n      z\n";

    fn is_read_alike(text: &str) -> bool {
        let (mut ours, mut parsed) = (Vec::new(), Vec::new());
        let is_read = read(text, |event, line| ours.push((event, line))).is_some();
        if is_read {
            assert!(yaml::parse(text, |event, line| parsed.push((event, line))).is_ok(), "{text}");
            assert_eq!(ours, parsed, "{text}");
        }
        is_read
    }

    #[test]
    fn it_emits_exactly_what_the_parser_does() {
        assert!(is_read_alike(SAMPLE));
        let pieces = [
            " ", "  ", "\n", "\t", "- ", "-", ":", ": ", "#", "\"", "'", "|", "[", "{", "&", "*", "a", "é", "---", ".",
            "\\", ",", "",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut vouched = 0;
        for _ in 0..30_000 {
            let mut text = SAMPLE.to_owned();
            for _ in 0..random.usize(1..4) {
                let start = text.floor_char_boundary(random.usize(..text.len()));
                let end = text.floor_char_boundary(start + random.usize(..3).pow(3));
                text.replace_range(start..end, random.choice(pieces).unwrap());
            }
            vouched += usize::from(is_read_alike(&text));
        }
        assert!(vouched > 1000);
    }
}
