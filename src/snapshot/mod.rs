//! Captured state: resources, Kubernetes lists and tables become documents, and documents become facts.

mod catalogue;
mod facts;
mod plain_yaml;
mod splitter;
mod tables;
mod yaml;

use std::cell::OnceCell;

use serde_json::Value;

pub use catalogue::{ResourceType, short_type};
pub use facts::{FoundFact, facts_of, has_facts, memory_of};
pub use splitter::Splitter;
pub use tables::Tables;

use crate::record::Line;

/// Where a reader of captured state puts what it finds.
pub trait Sink {
    fn line(&mut self, line: Line);
    fn document(&mut self, document: Document);
    fn refused(&mut self, line: u64, reason: &str);
}

pub struct Document {
    /// As a signature's `resource` names it.
    pub resource: String,
    /// Only when the text itself names it, which a Kubernetes object does by its Kubernetes name.
    pub node: Option<String>,
    pub value: Value,
    pub source: Source,
}

/// A scalar, or a list of them, as text. Nothing for an empty one.
pub fn text_of(value: &Value) -> Option<String> {
    let text = match value {
        Value::String(text) => text.trim().replace(['\n', '\t'], " "),
        Value::Array(items) => items.iter().filter_map(text_of).collect::<Vec<_>>().join(", "),
        Value::Null | Value::Object(_) => return None,
        scalar => scalar.to_string(),
    };
    (!text.is_empty()).then_some(text)
}

/// A document's text, for quoting.
pub struct Source {
    first_line: u64,
    text: String,
    /// Worked out only for the few documents that are quoted.
    places: OnceCell<yaml::Places>,
}

pub struct Quote {
    pub line: u64,
    pub text: String,
    pub context: Vec<(u64, String)>,
}

impl Source {
    fn yaml(first_line: u64, text: String) -> Self {
        Self { first_line, text, places: OnceCell::new() }
    }

    /// `places` gives the lines, from 0, of the values that do not stand on the first.
    fn table(first_line: u64, text: String, places: yaml::Places) -> Self {
        Self { first_line, text, places: places.into() }
    }

    fn lines_of(&self, pointer: &str) -> (usize, usize) {
        self.places.get_or_init(|| yaml::places(&self.text)).get(pointer).copied().unwrap_or((0, 0))
    }

    pub fn line_of(&self, pointer: &str) -> u64 {
        self.first_line + self.lines_of(pointer).0 as u64
    }

    /// The lines of the value at a JSON pointer.
    pub fn quote(&self, pointer: &str) -> Quote {
        const MAX_LINES: usize = 8;
        const CONTEXT_LINES: usize = 3;
        let (first, last) = self.lines_of(pointer);
        let count = (last.saturating_sub(first) + 1).min(MAX_LINES);
        let lines = || (self.first_line..).zip(self.text.lines());
        let text: Vec<&str> = lines().skip(first).take(count).map(|(_, line)| line.trim()).collect();
        let context = lines().take(first + count + CONTEXT_LINES).skip(first.saturating_sub(CONTEXT_LINES));
        Quote {
            line: self.first_line + first as u64,
            text: text.join("\n").trim_end().into(),
            context: context.filter(|(_, line)| !line.is_empty()).map(|(number, line)| (number, line.into())).collect(),
        }
    }
}
