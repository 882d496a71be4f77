//! One YAML document as a JSON value, or as the lines of its values. Aliases are never expanded.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event as Parsed, Parser, ScalarStyle, ScanError};
use serde_json::{Map, Value};

use super::plain_yaml;
use super::yaml_event::{Collection, Event, MAX_DEPTH};

/// By JSON pointer: the first and last line, from 0.
pub type Places = FxHashMap<String, (usize, usize)>;

pub enum Fault {
    Malformed,
    TooDeep,
}

/// Emits each event of one document with its line, from 0. An end has no line of its own.
pub fn parse<'a>(text: &'a str, mut emit: impl FnMut(Event<'a>, usize)) -> Result<(), Fault> {
    // The parser has a limit of its own, which it meets first while it looks ahead through brackets.
    let fault =
        |error: ScanError| if error.info().contains("recursion limit") { Fault::TooDeep } else { Fault::Malformed };
    let (mut depth, mut has_document) = (0, false);
    for parsed in Parser::new_from_str(text) {
        let (parsed, span) = parsed.map_err(fault)?;
        let line = span.start.line().saturating_sub(1);
        let (event, line) = match parsed {
            Parsed::SequenceStart(..) => (Event::Start(Collection::List), line),
            Parsed::MappingStart(..) => (Event::Start(Collection::Map), line),
            Parsed::SequenceEnd | Parsed::MappingEnd => (Event::End, 0),
            Parsed::Scalar(text, style, ..) => {
                // A block scalar ends where the next line starts.
                let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
                let last_line = span.end.line().saturating_sub(1 + usize::from(is_block));
                (Event::Scalar { text, is_plain: style == ScalarStyle::Plain, last_line }, line)
            }
            Parsed::Alias(_) => (Event::Alias, line),
            _ => continue,
        };
        match event {
            Event::Start(_) if depth >= MAX_DEPTH => return Err(Fault::TooDeep),
            Event::Start(_) => depth += 1,
            Event::End => depth = depth.checked_sub(1).ok_or(Fault::Malformed)?,
            _ => {}
        }
        if depth == 0 && std::mem::replace(&mut has_document, true) {
            return Err(Fault::Malformed);
        }
        emit(event, line);
    }
    Ok(())
}

enum Open {
    List(Vec<Value>),
    /// With the key whose value comes next.
    Map(Map<String, Value>, Option<String>),
}

pub fn value(text: &str) -> Result<Value, Fault> {
    let mut tree = Tree::default();
    if plain_yaml::read(text, |event, _| tree.add(event)).is_none() {
        tree = Tree::default();
        parse(text, |event, _| tree.add(event))?;
    }
    tree.document.ok_or(Fault::Malformed)
}

#[derive(Default)]
struct Tree {
    open: Vec<Open>,
    document: Option<Value>,
}

impl Tree {
    fn add(&mut self, event: Event) {
        let value = match event {
            Event::Start(Collection::List) => return self.open.push(Open::List(Vec::new())),
            Event::Start(Collection::Map) => return self.open.push(Open::Map(Map::new(), None)),
            Event::End => match self.open.pop() {
                Some(Open::List(items)) => Value::Array(items),
                Some(Open::Map(map, _)) => Value::Object(map),
                None => return,
            },
            Event::Scalar { text, is_plain, .. } => match self.open.last_mut() {
                Some(Open::Map(_, key @ None)) => return *key = Some(text.into_owned()),
                _ if is_plain => plain_scalar(text),
                _ => Value::String(text.into_owned()),
            },
            Event::Alias => Value::Null,
        };
        match self.open.last_mut() {
            None => self.document = Some(value),
            Some(Open::List(items)) => items.push(value),
            Some(Open::Map(map, key)) => match key.take() {
                Some(key) => drop(map.insert(key, value)),
                None => *key = Some(String::new()),
            },
        }
    }
}

/// A number only if it reads back the same, so that `1.10` and `007` stay text.
fn plain_scalar(text: Cow<str>) -> Value {
    let is_numeric = |byte: u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e');
    match text.as_ref() {
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        "" | "~" | "null" => Value::Null,
        number if number.starts_with(|c: char| c.is_ascii_digit() || c == '-') && number.bytes().all(is_numeric) => {
            let parsed = number.parse::<serde_json::Number>().ok().filter(|parsed| parsed.to_string() == number);
            parsed.map_or_else(|| Value::String(text.into_owned()), Value::Number)
        }
        _ => Value::String(text.into_owned()),
    }
}

/// Only for text that [`value`] has accepted.
pub fn places(text: &str) -> Places {
    let mut locator = Locator::default();
    locator.places.reserve(memchr::memchr_iter(b':', text.as_bytes()).count().min(1024));
    if plain_yaml::read(text, |event, line| locator.add(event, line)).is_none() {
        locator = Locator::default();
        parse(text, |event, line| locator.add(event, line)).ok();
    }
    locator.places
}

struct Parent<'a> {
    pointer: String,
    first_line: usize,
    /// A list's next index.
    index: Option<usize>,
    /// A map's key whose value comes next, and its line.
    key: Option<(Cow<'a, str>, usize)>,
}

#[derive(Default)]
struct Locator<'a> {
    places: Places,
    parents: Vec<Parent<'a>>,
    last_line: usize,
}

impl<'a> Locator<'a> {
    fn add(&mut self, event: Event<'a>, line: usize) {
        let (name, kind) = match event {
            Event::End => {
                let closed = self.parents.pop();
                return self.places.extend(closed.map(|closed| (closed.pointer, (closed.first_line, self.last_line))));
            }
            Event::Scalar { text, last_line, .. } => {
                self.last_line = last_line;
                (Some(text), None)
            }
            Event::Alias => (Some("".into()), None),
            Event::Start(kind) => (None, Some(kind)),
        };
        let (pointer, first_line) = match self.parents.last_mut() {
            Some(Parent { pointer, index: Some(index), .. }) => {
                *index += 1;
                (child(pointer, &(*index - 1).to_string()), line)
            }
            Some(Parent { key: key @ None, .. }) if name.is_some() => return *key = name.map(|name| (name, line)),
            Some(Parent { pointer, key, .. }) => {
                key.take().map_or((String::new(), line), |(key, line)| (child(pointer, &key), line))
            }
            None => (String::new(), line),
        };
        if let Some(kind) = kind {
            let index = (kind == Collection::List).then_some(0);
            self.parents.push(Parent { pointer, first_line, index, key: None });
        } else {
            self.places.insert(pointer, (first_line, self.last_line));
        }
    }
}

fn child(pointer: &str, key: &str) -> String {
    match memchr::memchr2(b'~', b'/', key.as_bytes()) {
        Some(_) => [pointer, "/", &key.replace('~', "~0").replace('/', "~1")].concat(),
        None => [pointer, "/", key].concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_keep_their_types_and_lines() {
        let text = "a:\n  id: 1.10\n  ok: true\n  list:\n    - 7\n    - long\n      text\n1: no\n";
        assert_eq!(
            value(text).ok(),
            Some(serde_json::json!({"a": {"id": "1.10", "ok": true, "list": [7, "long text"]}, "1": "no"}))
        );
        let places = places(text);
        assert_eq!((places["/a/ok"], places["/a/list/1"], places["/a/list"]), ((2, 2), (5, 6), (3, 6)));
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert!(matches!(value(&"- ".repeat(100_000)), Err(Fault::TooDeep)));
    }
}
