//! One line of YAML, indented JSON or a diff of either, read without a parser: people paste them cut, framed and mixed
//! with prose, and a secret must not depend on its document being valid.

use super::found::run_end;

pub struct Row<'a> {
    /// In columns. List dashes, diff marks and frames count, so an item is always deeper than its list's key.
    pub indent: usize,
    pub is_item: bool,
    pub key: Option<&'a str>,
    /// What follows the key, or else the whole content.
    pub value: &'a str,
    pub value_at: usize,
}

impl<'a> Row<'a> {
    pub fn of(line: &'a str) -> Self {
        let spaces = run_end(line, 0, |byte| byte == b' ');
        let (mut at, mut indent, mut is_item) = (spaces, spaces, false);
        loop {
            at += match line.as_bytes()[at..] {
                [b' ' | b'\t', ..] | [b'+' | b'~' | b'>', b' ', ..] => 1,
                [b'-', b' ', ..] => {
                    is_item = true;
                    1
                }
                [b'+' | b'-', b'a'..=b'z', ..] if at == 0 => 1,
                [0xe2, 0x94, 0x82, ..] => '│'.len_utf8(),
                _ => break,
            };
            indent += 1;
        }
        let content = line[at..].trim_end();
        let (key, rest) = split_key(content).map_or((None, content), |(key, rest)| (Some(key), rest));
        let value = rest.trim_start();
        Self { indent, is_item, key, value, value_at: at + content.len() - value.len() }
    }

    /// Its value is on the lines below.
    pub fn opens(&self) -> bool {
        matches!(self.value, "" | "{" | "[") || self.value.starts_with('#') || self.opens_text()
    }

    pub fn opens_text(&self) -> bool {
        self.value.starts_with(['|', '>']) && self.value.len() <= 3
    }

    /// Without JSON's comma and quotes.
    pub fn scalar(&self) -> &'a str {
        let is_marked = |byte: Option<u8>| matches!(byte, Some(b',' | b'"' | b'\''));
        if !is_marked(self.value.bytes().next()) && !is_marked(self.value.bytes().next_back()) {
            return self.value;
        }
        self.value.trim_end_matches(',').trim_matches(['"', '\''])
    }

    /// Nothing that could be a secret, or only a bracket.
    pub fn is_empty(&self) -> bool {
        let scalar = self.scalar();
        matches!(scalar, "" | "[]" | "{}" | "{" | "[" | "}" | "]" | "null" | "true" | "false" | "<REDACTED>")
            || scalar.starts_with(crate::text::STAND_IN_PREFIX)
    }
}

fn split_key(content: &str) -> Option<(&str, &str)> {
    let (key, rest) = match content.as_bytes().first()? {
        quote @ (b'"' | b'\'') => content[1..].split_once(char::from(*quote))?,
        _ => {
            let word =
                content[..memchr::memchr(b' ', content.as_bytes()).unwrap_or(content.len())].strip_suffix(':')?;
            (word, &content[word.len()..])
        }
    };
    Some((key, rest.strip_prefix(':')?))
}
