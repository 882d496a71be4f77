//! One YAML document as a JSON value, or as the lines of its values. Aliases are never expanded.

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError};
use serde_json::{Map, Value};

pub const MAX_DEPTH: usize = 128;

/// By JSON pointer: the first and last line, from 0.
pub type Places = FxHashMap<String, (usize, usize)>;

pub enum Fault {
    Malformed,
    TooDeep,
}

enum Open {
    List(Vec<Value>),
    /// With the key whose value comes next.
    Map(Map<String, Value>, Option<String>),
}

pub fn value(text: &str) -> Result<Value, Fault> {
    let mut open: Vec<Open> = Vec::new();
    let mut document = None;
    // The parser has a limit of its own, which it meets first while it looks ahead through brackets.
    let fault =
        |error: ScanError| if error.info().contains("recursion limit") { Fault::TooDeep } else { Fault::Malformed };
    for event in Parser::new_from_str(text) {
        let value = match event.map_err(fault)?.0 {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() >= MAX_DEPTH => {
                return Err(Fault::TooDeep);
            }
            Event::SequenceStart(..) => {
                open.push(Open::List(Vec::new()));
                continue;
            }
            Event::MappingStart(..) => {
                open.push(Open::Map(Map::new(), None));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => match open.pop().ok_or(Fault::Malformed)? {
                Open::List(items) => Value::Array(items),
                Open::Map(map, _) => Value::Object(map),
            },
            Event::Scalar(text, ScalarStyle::Plain, ..) if !matches!(open.last(), Some(Open::Map(_, None))) => {
                plain_scalar(text.into_owned())
            }
            Event::Scalar(text, ..) => Value::String(text.into_owned()),
            Event::Alias(_) => Value::Null,
            _ => continue,
        };
        match open.last_mut() {
            None if document.is_some() => return Err(Fault::Malformed),
            None => document = Some(value),
            Some(Open::List(items)) => items.push(value),
            Some(Open::Map(map, key)) => match (key.take(), value) {
                (Some(key), value) => drop(map.insert(key, value)),
                (None, Value::String(name)) => *key = Some(name),
                (None, _) => *key = Some(String::new()),
            },
        }
    }
    document.ok_or(Fault::Malformed)
}

/// A number only if it reads back the same, so that `1.10` and `007` stay text.
fn plain_scalar(text: String) -> Value {
    match text.as_str() {
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        "" | "~" | "null" => Value::Null,
        number if number.starts_with(|c: char| c.is_ascii_digit() || c == '-') => {
            let parsed = number.parse::<serde_json::Number>().ok().filter(|parsed| parsed.to_string() == number);
            parsed.map_or(Value::String(text), Value::Number)
        }
        _ => Value::String(text),
    }
}

/// Only for text that [`value`] has accepted.
pub fn places(text: &str) -> Places {
    struct Parent {
        pointer: String,
        first_line: usize,
        /// A list's next index.
        index: Option<usize>,
        /// A map's key whose value comes next, and its line.
        key: Option<(String, usize)>,
    }
    let mut places = Places::default();
    let mut parents: Vec<Parent> = Vec::new();
    let mut last_line = 0;
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let line = span.start.line().saturating_sub(1);
        if matches!(event, Event::SequenceEnd | Event::MappingEnd) {
            places.extend(parents.pop().map(|closed| (closed.pointer, (closed.first_line, last_line))));
            continue;
        }
        let name = match &event {
            Event::Scalar(text, style, ..) => {
                // A block scalar ends where the next line starts.
                let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
                last_line = span.end.line().saturating_sub(1 + usize::from(is_block));
                Some(text.as_ref())
            }
            Event::Alias(_) => Some(""),
            Event::SequenceStart(..) | Event::MappingStart(..) => None,
            _ => continue,
        };
        let (pointer, first_line) = match parents.last_mut() {
            Some(Parent { pointer, index: Some(index), .. }) => {
                *index += 1;
                (format!("{pointer}/{}", *index - 1), line)
            }
            Some(Parent { key: key @ None, .. }) if name.is_some() => {
                *key = name.map(|name| (name.replace('~', "~0").replace('/', "~1"), line));
                continue;
            }
            Some(Parent { pointer, key, .. }) => {
                key.take().map_or((String::new(), line), |(key, line)| (format!("{pointer}/{key}"), line))
            }
            None => (String::new(), line),
        };
        match event {
            Event::SequenceStart(..) => parents.push(Parent { pointer, first_line, index: Some(0), key: None }),
            Event::MappingStart(..) => parents.push(Parent { pointer, first_line, index: None, key: None }),
            _ => drop(places.insert(pointer, (first_line, last_line))),
        }
    }
    places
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
