//! The typed values in a signature file. Patterns and paths compile on first use, since a run needs few of them.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::OnceLock;

use regex_automata::meta::{self, Regex};
use regex_automata::util::syntax;
use regex_syntax::hir::HirKind;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use semver::{Version, VersionReq};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json_path::JsonPath;

use crate::time::{self, Millis};

#[derive(Clone, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

/// By hand, since the derived form buffers each value, and thousands are read at every start.
impl<'de, T: From<String> + Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: From<String> + Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = OneOrMany<T>;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a string or a list of strings")
            }

            fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
                Ok(OneOrMany::One(text.to_owned().into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(items)).map(OneOrMany::Many)
            }
        }
        deserializer.deserialize_any(Either(PhantomData))
    }
}

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<T> Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

impl<T> std::ops::DerefMut for OneOrMany<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::One(one) => std::slice::from_mut(one),
            Self::Many(many) => many,
        }
    }
}

pub trait Compile: Sized {
    fn compile(source: &str) -> Result<Self, String>;
}

#[derive(Deserialize)]
#[serde(from = "String", bound = "")]
pub struct Lazy<T> {
    source: String,
    /// Boxed, since thousands stay empty and their size is start-up time.
    compiled: OnceLock<Box<Result<T, String>>>,
}

impl<T> From<String> for Lazy<T> {
    fn from(source: String) -> Self {
        Self { source, compiled: OnceLock::new() }
    }
}

impl<T: Compile> Lazy<T> {
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn compiled(&self) -> Result<&T, &String> {
        self.compiled.get_or_init(|| T::compile(&self.source).into()).as_ref().as_ref()
    }
}

impl<T> JsonSchema for Lazy<T> {
    fn schema_name() -> Cow<'static, str> {
        "Expression".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string" })
    }
}

pub type Pattern = Lazy<Regex>;
pub type Path = Lazy<JsonPath>;

impl Compile for Regex {
    /// Unicode classes would make compiling three times slower, and logs are ASCII where it matters.
    fn compile(source: &str) -> Result<Self, String> {
        let built =
            regex_builder(source).syntax(syntax::Config::new().unicode(!source.is_ascii()).utf8(false)).build(source);
        built.map_err(|error| error.syntax_error().map_or_else(|| regex_fault(&error), regex_fault))
    }
}

/// A pattern meets few and short texts, so a search for several literals at once costs more to build than it saves.
pub fn regex_builder(source: &str) -> meta::Builder {
    let has_one_opening = !source.contains('|') && !source.contains("(?i");
    let mut builder = Regex::builder();
    builder.configure(Regex::config().auto_prefilter(has_one_opening).onepass(false).utf8_empty(false));
    builder
}

impl Pattern {
    /// Also finds a fault in the pattern, in a tenth of the time that compiling it takes.
    pub fn capture_names(&self) -> Result<Vec<String>, String> {
        let mut parser = regex_syntax::ParserBuilder::new().utf8(false).unicode(!self.source.is_ascii()).build();
        let parsed = parser.parse(&self.source).map_err(regex_fault)?;
        let (mut names, mut pending) = (Vec::new(), vec![&parsed]);
        while let Some(part) = pending.pop() {
            if let HirKind::Capture(capture) = part.kind() {
                names.extend(capture.name.as_deref().map(str::to_owned));
            }
            pending.extend(part.kind().subs());
        }
        Ok(names)
    }
}

fn regex_fault(error: impl ToString) -> String {
    let text = error.to_string();
    let reason = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
    format!("this is no valid regex: {reason}; put `\\` before a character that is meant literally")
}

impl Compile for JsonPath {
    fn compile(source: &str) -> Result<Self, String> {
        JsonPath::parse(source)
            .map_err(|error| format!("this is no valid JSONPath: {}; write it like `$.spec.phase`", error.message()))
    }
}

/// Runs on `{"first": DOCUMENT, "each": [DOCUMENT]}`.
pub struct Filter(pub JsonPath);

impl Compile for Filter {
    fn compile(source: &str) -> Result<Self, String> {
        let advice = "write it like `@.spec.phase == 'failed'`";
        JsonPath::parse(&format!("$.each[?{}]", source.trim()))
            .map(Self)
            .map_err(|error| format!("this is no valid JSONPath filter: {}; {advice}", error.message()))
    }
}

/// A Go duration, such as `90s` or `1h30m`.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Duration(pub Millis);

impl TryFrom<String> for Duration {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let duration = time::duration(&text).filter(|duration| *duration > 0);
        duration.map(Self).ok_or_else(|| format!("`{text}` is no duration; write it like `90s`, `5m` or `1h30m`"))
    }
}

/// A number, or a Go duration.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number or a duration such as \"1s\"")]
pub enum Amount {
    Number(f64),
    Text(String),
}

impl Amount {
    pub fn value(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => Self::read(text),
        }
    }

    /// Durations count in seconds.
    pub fn read(text: &str) -> Option<f64> {
        text.parse().ok().or_else(|| time::duration_seconds(text))
    }
}

/// Comparisons that must all hold, such as `>=1.7.0, <1.8.2`.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Versions(#[schemars(with = "String")] VersionReq);

impl TryFrom<String> for Versions {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let range = VersionReq::parse(&text).ok().filter(|_| text.starts_with(['<', '>', '=']));
        range.map(Self).ok_or_else(|| format!("`{text}` is no version range; write it like `>=1.7.0, <1.8.2`"))
    }
}

impl Versions {
    pub fn include(&self, version: &Version) -> bool {
        self.0.matches(version)
    }
}

impl std::fmt::Display for Versions {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
