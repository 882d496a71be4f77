//! One resource, object, config or table row, with the text that it can be quoted from.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxBuildHasher;
use serde_json::Value;

use super::yaml::{self, Places};
use crate::record::Line;

/// The `resource` of a machine config's document, or of a patch.
pub const CONFIG: &str = "machineconfig";

/// Where a reader of captured state puts what it finds.
pub trait Sink {
    fn line(&mut self, line: Line);
    fn document(&mut self, document: Document);
    fn refused(&mut self, line: u64, reason: &str);
}

/// For a reader that wants only the documents.
impl<F: FnMut(Document)> Sink for F {
    fn line(&mut self, _: Line) {}
    fn document(&mut self, document: Document) {
        self(document);
    }
    fn refused(&mut self, _: u64, _: &str) {}
}

pub struct Document {
    /// As a signature's `resource` names it.
    pub resource: String,
    /// Only when the text itself names it, which a Kubernetes object does by its Kubernetes name.
    pub node: Option<String>,
    pub value: Value,
    pub text: Text,
}

impl Document {
    /// It says what a machine config asks for, not what a node has.
    pub fn is_setting(&self) -> bool {
        !self.text.origins.is_empty()
    }

    /// All its values stand on one line.
    pub fn row(resource: &str, node: Option<&str>, value: Value, line: u64, text: &str) -> Self {
        Self {
            resource: resource.into(),
            node: node.map(str::to_owned),
            value,
            text: Text::table(line, text.into(), Places::default()),
        }
    }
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

#[derive(Clone)]
pub struct Text {
    pub first_line: u64,
    pub raw: Arc<str>,
    is_table: bool,
    /// Those of YAML are worked out once, and only for the few documents that are quoted.
    places: Arc<OnceLock<Vec<Place>>>,
    /// For a document that was derived from this text: its pointers, and the pointers that they came from.
    pub origins: Vec<(String, String)>,
}

/// A pointer's hash, and its first and last line. A large bundle has millions.
type Place = (u64, u32, u32);

fn sorted(places: Places) -> Vec<Place> {
    let place = |(pointer, (first, last)): (String, _)| (FxBuildHasher.hash_one(pointer), first as u32, last as u32);
    let mut all: Vec<Place> = places.into_iter().map(place).collect();
    all.sort_unstable();
    all
}

pub struct Quote {
    pub line: u64,
    pub text: String,
    pub context: Vec<(u64, String)>,
}

impl Text {
    pub fn yaml(first_line: u64, text: String) -> Self {
        Self { first_line, raw: text.into(), is_table: false, places: Arc::default(), origins: Vec::new() }
    }

    /// `places` gives the lines, from 0, of the values that do not stand on the first.
    pub(super) fn table(first_line: u64, text: String, places: Places) -> Self {
        Self { is_table: true, places: Arc::new(sorted(places).into()), ..Self::yaml(first_line, text) }
    }

    pub fn is_table(&self) -> bool {
        self.is_table
    }

    /// Where in the text a pointer of the document leads.
    pub fn origin_of(&self, pointer: &str) -> String {
        let origins = self.origins.iter().filter_map(|(derived, origin)| {
            Some((derived.len(), format!("{origin}{}", pointer.strip_prefix(derived)?)))
        });
        origins.max().map_or(pointer.into(), |(_, pointer)| pointer)
    }

    /// A value that is not there is quoted by the nearest parent that is.
    fn lines_of(&self, pointer: &str) -> (usize, usize) {
        let pointer = self.origin_of(pointer);
        let places = self.places.get_or_init(|| sorted(yaml::places(&self.raw)));
        let find = |pointer: &str| places.binary_search_by_key(&FxBuildHasher.hash_one(pointer), |place| place.0).ok();
        let mut parents = std::iter::successors(Some(pointer.as_str()), |pointer| Some(pointer.rsplit_once('/')?.0));
        parents.find_map(find).map_or((0, 0), |at| (places[at].1 as usize, places[at].2 as usize))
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
        let before = first.min(CONTEXT_LINES);
        let mut starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.raw.as_bytes()).map(|end| end + 1));
        let rest = starts.nth(first - before).map_or("", |start| &self.raw[start..]);
        let lines: Vec<&str> = rest.lines().take(before + count + CONTEXT_LINES).collect();
        let text: Vec<&str> = lines.iter().skip(before).take(count).map(|line| line.trim()).collect();
        let context = (self.first_line + (first - before) as u64..).zip(lines);
        Quote {
            line: self.first_line + first as u64,
            text: text.join("\n").trim_end().into(),
            context: context.filter(|(_, line)| !line.is_empty()).map(|(number, line)| (number, line.into())).collect(),
        }
    }
}
