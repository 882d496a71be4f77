//! Takes the log lines out of a JSON export, whether it has an entry on each line, is indented, or is one array.
//!
//! Only one entry is held at a time, so an export of any length streams, and one that is cut off gives what it has.
//! Text that turns out to be no export passes unchanged.

use serde_json::Value;

use super::envelope;
use super::lines::{MAX_LINE_BYTES, without_colours};
use super::row::Row;

/// Loki's statistics, the longest text that is no entry, take about 150 lines.
const MAX_HELD_ROWS: usize = 1024;
const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub struct Exports {
    /// Each open bracket, with the key that it stands under.
    open: Vec<(u8, Key)>,
    key: Key,
    /// The values that are being read and may be entries, outermost first.
    captures: Vec<Capture>,
    /// The rows since the last entry, which pass as they are unless another entry follows.
    held: Vec<Row>,
    held_bytes: usize,
    has_entries: bool,
    /// From the labels of Loki's current stream.
    node: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Key {
    Stream,
    Values,
    #[default]
    Other,
}

struct Capture {
    depth: usize,
    number: u64,
    /// Without the spaces between tokens.
    json: String,
}

impl Exports {
    pub fn push(&mut self, row: Row, emit: &mut impl FnMut(Row)) {
        if self.open.is_empty() && !may_start(&row.text) {
            return emit(row);
        }
        let (unread, is_json) = self.read(&row, emit);
        self.held_bytes += row.text.len() - unread;
        self.held.push(if unread == 0 { row } else { Row { text: row.text[unread..].into(), ..row } });
        if is_json && self.open.is_empty() && self.has_entries {
            self.held.clear();
        }
        if !is_json || self.open.is_empty() || self.held.len() > MAX_HELD_ROWS || self.held_bytes > MAX_LINE_BYTES {
            self.finish(emit);
        }
    }

    pub fn finish(&mut self, emit: &mut impl FnMut(Row)) {
        std::mem::take(self).held.into_iter().for_each(emit);
    }

    /// Returns where the row's last entry ends, and whether the row is JSON throughout.
    fn read(&mut self, row: &Row, emit: &mut impl FnMut(Row)) -> (usize, bool) {
        let (mut rest, mut unread) = (row.text.trim_start(), 0);
        while !rest.is_empty() {
            let Some(token) = token(rest) else { return (unread, false) };
            rest = rest[token.len()..].trim_start();
            let first = token.as_bytes()[0];
            match first {
                b'{' | b'[' if self.open.len() < MAX_DEPTH => self.enter(first, row.number),
                b'{' | b'[' => return (unread, false),
                _ if self.open.is_empty() => return (unread, first == b',' && rest.is_empty()),
                b'"' if token == "\"stream\"" => self.key = Key::Stream,
                b'"' if token == "\"values\"" => self.key = Key::Values,
                b':' => {}
                _ => self.key = Key::Other,
            }
            self.captures.iter_mut().for_each(|capture| capture.json.push_str(token));
            if matches!(first, b'}' | b']') && self.leave(emit) {
                unread = row.text.len() - rest.len();
            }
        }
        (unread, true)
    }

    fn enter(&mut self, bracket: u8, number: u64) {
        let key = std::mem::take(&mut self.key);
        let may_be_entry = match (self.open.as_slice(), bracket) {
            ([] | [(b'[', _)], b'{') | ([.., (b'[', Key::Values)], b'[') => true,
            (_, b'{') => key == Key::Stream,
            _ => false,
        };
        if may_be_entry {
            self.captures.push(Capture { depth: self.open.len(), number, json: String::new() });
        }
        self.open.push((bracket, key));
    }

    /// Tells whether the bracket ended an entry.
    fn leave(&mut self, emit: &mut impl FnMut(Row)) -> bool {
        let key = self.open.pop().map(|(_, key)| key);
        let Some(Capture { depth, number, json }) = self.captures.pop_if(|capture| capture.depth == self.open.len())
        else {
            return false;
        };
        let entry = match serde_json::from_str(&json) {
            Ok(Value::Object(labels)) if key == Some(Key::Stream) => {
                self.node = envelope::node_in(&labels);
                None
            }
            Ok(Value::Object(object)) => envelope::open(&object).or_else(|| {
                let is_record =
                    depth > 0 && (self.has_entries || ["msg", "message"].iter().any(|key| object.contains_key(*key)));
                is_record.then(|| Row { text: json, ..Row::default() })
            }),
            Ok(Value::Array(pair)) => envelope::open_pair(&pair).map(|row| Row { node: self.node.clone(), ..row }),
            _ => None,
        };
        let Some(entry) = entry else { return false };
        // A quote names the line that holds its words, which in indented JSON is not the entry's first.
        let opening = serde_json::to_string(entry.text.split(['"', '<', '>', '&']).next().unwrap_or_default());
        let opening = opening.unwrap_or_default();
        let holds_text = |row: &&Row| row.number >= number && row.text.contains(opening.trim_end_matches('"'));
        let number = self.held.iter().find(holds_text).filter(|_| opening.len() > 3).map_or(number, |row| row.number);
        self.captures.clear();
        self.held.clear();
        (self.held_bytes, self.has_entries) = (0, true);
        let text = without_colours(entry.text.as_bytes());
        for line in crate::text::lossy(&text).lines() {
            emit(Row { number, text: line.into(), node: entry.node.clone(), ..entry });
        }
        true
    }
}

/// For an entry that a terminal has cut, and that is whole again.
pub fn open_in_place(row: &mut Row) {
    let is_candidate = row.text.starts_with("{\"") && envelope::may_be_in(&row.text);
    if let Some(entry) = is_candidate.then(|| envelope::open(&serde_json::from_str(&row.text).ok()?)).flatten() {
        *row = Row { number: row.number, text: entry.text.trim_end().replace('\n', " "), ..entry };
    }
}

fn may_start(line: &str) -> bool {
    let text = line.trim();
    match text.as_bytes() {
        [b'{' | b'['] => true,
        [b'[', ..] => text[1..].trim_start().starts_with('{'),
        [b'{', ..] => envelope::may_be_in(text),
        _ => false,
    }
}

/// The JSON token that `text` starts with.
fn token(text: &str) -> Option<&str> {
    let length = match text.as_bytes().first()? {
        b'{' | b'}' | b'[' | b']' | b':' | b',' => 1,
        b'"' => super::fields::quoted(&text[1..]).0.len() + 2,
        b'-' | b'0'..=b'9' => text.bytes().take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count(),
        _ => ["true", "false", "null"].iter().find(|word| text.starts_with(**word))?.len(),
    };
    text.get(..length)
}
