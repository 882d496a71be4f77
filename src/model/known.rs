//! Values that know where they came from, and whether their absence means anything.

use std::ops::Deref;
use std::str::FromStr;

use serde_json::Value;

use crate::snapshot::{Document, text_of};
use crate::time::Millis;

/// A place in a document. It reads the values there, and quotes them later.
#[derive(Clone)]
pub struct Proof<'a> {
    pub file: usize,
    pub document: &'a Document,
    pub pointer: String,
}

impl<'a> Proof<'a> {
    pub fn at(&self, path: &str) -> Self {
        Self { pointer: format!("{}{path}", self.pointer), ..*self }
    }

    pub fn root(&self) -> Self {
        Self { pointer: String::new(), ..*self }
    }

    pub fn value(&self) -> &'a Value {
        self.document.value.pointer(&self.pointer).unwrap_or(&Value::Null)
    }

    /// Nothing for an empty value, or one that Talos or a masked copy hides.
    pub fn text(&self, path: &str) -> Option<String> {
        text_of(self.value().pointer(path)?).filter(|text| text != "<REDACTED>" && !text.starts_with("masked-part-"))
    }

    pub fn parse<T: FromStr>(&self, path: &str) -> Option<T> {
        self.text(path)?.parse().ok()
    }

    pub fn is(&self, path: &str, text: &str) -> bool {
        self.value()
            .pointer(path)
            .is_some_and(|value| value == text || value.as_bool().is_some_and(|flag| flag.to_string() == text))
    }

    pub fn time(&self, path: &str) -> Option<Millis> {
        crate::record::rfc3339(&self.text(path)?)
    }

    pub fn id(&self) -> String {
        self.document.value.pointer("/metadata/id").and_then(text_of).unwrap_or_default()
    }

    pub fn items(&self, path: &str) -> impl Iterator<Item = Proof<'a>> + use<'a> {
        let list = self.at(path);
        (0..list.value().as_array().map_or(0, Vec::len)).map(move |index| list.at(&format!("/{index}")))
    }

    pub fn cite<T>(&self, path: &str, value: T) -> Cited<'a, T> {
        Cited { value, proof: self.at(path) }
    }

    pub fn known<T: FromStr>(&self, path: &str) -> Known<'a, T> {
        self.parse(path).map(|value| self.cite(path, value)).into()
    }

    /// The values of a list, which is whole if it is there.
    pub fn list<T: FromStr>(&self, path: &str) -> List<'a, T> {
        let items = self.items(path).filter_map(|item| Some(item.cite("", item.parse("")?))).collect();
        List { items, is_whole: self.value().pointer(path).is_some_and(Value::is_array) }
    }
}

#[derive(Clone)]
pub struct Cited<'a, T> {
    pub value: T,
    pub proof: Proof<'a>,
}

impl<T> Deref for Cited<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'a, T> Cited<'a, T> {
    /// Another value that the same place proves.
    pub fn proving<U>(&self, value: U) -> Cited<'a, U> {
        Cited { value, proof: self.proof.clone() }
    }
}

#[derive(Clone, Default)]
pub enum Known<'a, T> {
    Present(Cited<'a, T>),
    /// The input would show it if it existed.
    Absent,
    /// Redacted, cut off, not collected, or not in this version. This proves nothing.
    #[default]
    Unknown,
}

impl<'a, T> From<Option<Cited<'a, T>>> for Known<'a, T> {
    fn from(value: Option<Cited<'a, T>>) -> Self {
        value.map_or(Self::Unknown, Self::Present)
    }
}

impl<'a, T> Known<'a, T> {
    pub fn cited(&self) -> Option<&Cited<'a, T>> {
        if let Self::Present(cited) = self { Some(cited) } else { None }
    }

    pub fn get(&self) -> Option<&T> {
        self.cited().map(|cited| &cited.value)
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    /// A second source.
    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        match self {
            Self::Present(_) => self,
            _ => Some(other()).filter(|other| other.cited().is_some()).unwrap_or(self),
        }
    }

    pub fn map<U>(&self, read: impl FnOnce(&T) -> Option<U>) -> Known<'a, U> {
        match self {
            Self::Present(cited) => read(&cited.value).map(|value| cited.proving(value)).into(),
            Self::Absent => Known::Absent,
            Self::Unknown => Known::Unknown,
        }
    }

    /// Its proof, if it has this value.
    pub fn is(&self, value: T) -> Option<&Proof<'a>>
    where
        T: PartialEq,
    {
        self.cited().filter(|cited| cited.value == value).map(|cited| &cited.proof)
    }
}

#[derive(Clone)]
pub struct List<'a, T> {
    pub items: Vec<Cited<'a, T>>,
    /// What is not among the items is absent, not unknown.
    pub is_whole: bool,
}

impl<T> Default for List<'_, T> {
    fn default() -> Self {
        Self { items: Vec::new(), is_whole: false }
    }
}

impl<'a, T> Deref for List<'a, T> {
    type Target = [Cited<'a, T>];

    fn deref(&self) -> &Self::Target {
        &self.items
    }
}

impl<'a, T> List<'a, T> {
    pub fn find(&self, is_wanted: impl Fn(&T) -> bool) -> Option<&Cited<'a, T>> {
        self.iter().find(|item| is_wanted(item))
    }

    /// Whether an item fits. That none does is proved by the first item, and only in a whole list.
    pub fn has(&self, is_wanted: impl Fn(&T) -> bool) -> Known<'a, bool> {
        let none = || self.first().filter(|_| self.is_whole).map(|first| first.proving(false));
        self.find(is_wanted).map(|item| item.proving(true)).or_else(none).into()
    }

    /// A second source.
    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_empty() { Some(other()).filter(|other| !other.is_empty()).unwrap_or(self) } else { self }
    }

    pub fn joined(&self) -> Known<'a, String>
    where
        T: ToString,
    {
        let text = self.iter().map(|item| item.value.to_string()).collect::<Vec<_>>().join(", ");
        self.first().map_or(if self.is_whole { Known::Absent } else { Known::Unknown }, |first| {
            Known::Present(first.proving(text))
        })
    }
}
