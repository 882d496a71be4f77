//! Vouches for YAML in the plain block style that Talos writes, many times faster than a parser reads it.

use super::yaml::MAX_DEPTH;

const MAX_KEY_BYTES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Collection {
    List,
    Map,
}

#[derive(Default)]
struct Nesting {
    /// With the column of each.
    open: Vec<(usize, Collection)>,
    has_value: bool,
    /// Inside a `|` scalar: its indent, once a line has shown it.
    literal: Option<Option<usize>>,
}

/// `false` says nothing: the parser must decide.
pub fn is_surely_valid(text: &str) -> bool {
    let has_odd_byte = text.bytes().fold(false, |found, byte| found | (byte < b' ' && byte != b'\n' && byte != b'\t'));
    let mut nesting = Nesting::default();
    !has_odd_byte && text.split('\n').all(|line| line.is_empty() || nesting.line(line.as_bytes()).is_some())
}

impl Nesting {
    fn line(&mut self, line: &[u8]) -> Option<()> {
        let mut column = line.iter().position(|byte| *byte != b' ')?;
        if let Some(indent) = &mut self.literal {
            if column > self.open.last()?.0 {
                let is_clear = indent.is_some() || line[column] != b'\t';
                return (is_clear && column >= *indent.get_or_insert(column)).then_some(());
            }
            self.literal = None;
        }
        let is_item = line[column..].starts_with(b"- ");
        while line[column..].starts_with(b"- ") {
            self.enter(column, Collection::List)?;
            column += 2;
        }
        let rest = &line[column..];
        match rest.get(plain_length(rest)..)? {
            [b':', value @ ..]
                if is_plain(&rest[..rest.len() - value.len() - 1]) && rest.len() - value.len() < MAX_KEY_BYTES =>
            {
                self.enter(column, Collection::Map)?;
                value.get(1..).map_or(Some(()), |value| self.scalar(value))
            }
            _ if is_item => self.scalar(rest),
            _ => None,
        }
    }

    /// A key or a list item starts at the column.
    fn enter(&mut self, column: usize, kind: Collection) -> Option<()> {
        // A list may stand in the column of its key.
        let is_inside = |&(outer, outer_kind): &(usize, Collection)| {
            column > outer || (column == outer && (outer_kind, kind) == (Collection::Map, Collection::List))
        };
        if !std::mem::take(&mut self.has_value) && self.open.last().is_none_or(is_inside) {
            self.open.push((column, kind));
            return (self.open.len() < MAX_DEPTH).then_some(());
        }
        while *self.open.last()? != (column, kind) {
            self.open
                .pop()
                .filter(|&(inner, inner_kind)| inner > column || (inner, inner_kind) == (column, Collection::List))?;
        }
        Some(())
    }

    fn scalar(&mut self, value: &[u8]) -> Option<()> {
        self.has_value = true;
        let is_valid = match value {
            b"|" | b"|-" | b"|+" => self.literal.replace(None).is_none(),
            b"[]" | b"{}" => true,
            [b'"', inside @ .., b'"'] => memchr::memchr2(b'"', b'\\', inside).is_none(),
            [b'\'', inside @ .., b'\''] => !inside.contains(&b'\''),
            _ => plain_length(value) == value.len() && is_plain(value),
        };
        is_valid.then_some(())
    }
}

/// Up to the colon that ends a key, a comment or a tab.
fn plain_length(text: &[u8]) -> usize {
    let ends = |&at: &usize| text[at] != b':' || matches!(text.get(at + 1), None | Some(b' '));
    memchr::memchr3_iter(b':', b'#', b'\t', text).find(ends).unwrap_or(text.len())
}

fn is_plain(text: &[u8]) -> bool {
    let word = text.strip_prefix(b"--").or_else(|| text.strip_prefix(b"-")).or_else(|| text.strip_prefix(b"::"));
    word.unwrap_or(text).first().is_some_and(|first| first.is_ascii_alphanumeric() || b"/_<$(".contains(first))
}

#[cfg(test)]
mod tests {
    use super::super::yaml;
    use super::*;

    const SAMPLE: &str = "metadata:\n    id: \"1\"\n    owner: a.B\nspec:\n    dst: fe80::/64\n    args:\n        - --a=b\n        - k: 'v'\n          l: []\n        - - 1\n    flat:\n    - x\n    text: |\n        one: {\n\n          two\n    end: true\n";

    #[test]
    fn it_never_vouches_for_what_the_parser_refuses() {
        assert!(is_surely_valid(SAMPLE));
        let pieces =
            [" ", "  ", "\n", "\t", "- ", "-", ":", ": ", "#", "\"", "'", "|", "[", "{", "&", "*", "a", "é", "---", ""];
        let mut random = fastrand::Rng::with_seed(1);
        let mut vouched = 0;
        for _ in 0..30_000 {
            let mut text = SAMPLE.to_owned();
            for _ in 0..random.usize(1..4) {
                let start = text.floor_char_boundary(random.usize(..text.len()));
                let end = text.floor_char_boundary(start + random.usize(..3).pow(3));
                text.replace_range(start..end, random.choice(pieces).unwrap());
            }
            if is_surely_valid(&text) {
                vouched += 1;
                assert!(yaml::value(&text).is_ok(), "{text}");
            }
        }
        assert!(vouched > 1000);
    }
}
