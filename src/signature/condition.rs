//! One test on a log line or on captured state.

use std::collections::BTreeMap;

use regex_automata::PatternID;
use regex_automata::meta::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::values::{Amount, Duration, Filter, Lazy, OneOrMany, Path, Pattern};
use crate::record::Level;
use crate::snapshot::text_of;
use crate::vocabulary::Source;

pub type Captures = BTreeMap<String, String>;

/// A longer capture is dropped, not cut, since part of a secret would escape the masks.
const MAX_CAPTURE_BYTES: usize = 400;

/// A test on log lines (`contains`) or on captured state (`resource`).
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// Exact text in the decoded message, or a list of which any one must occur.
    #[serde(default)]
    pub contains: OneOrMany<String>,
    /// Regexes that must all match. Named groups capture.
    #[serde(default)]
    pub regex: OneOrMany<Pattern>,
    /// Regexes that must not match.
    #[serde(default)]
    pub except: OneOrMany<Pattern>,
    /// Thresholds on captures.
    #[serde(default)]
    pub above: BTreeMap<String, Amount>,
    /// The logs to look in. A final `*` is a wildcard, and a leading `!` excludes. `@name` stands for a built-in list.
    #[serde(default, deserialize_with = "super::lists::sources")]
    pub sources: Vec<String>,
    /// In place of `contains`: a repeated error that no other signature claims.
    #[serde(default)]
    pub unrecognised: bool,
    /// With `unrecognised`: the least level of that error.
    pub level: Option<Level>,
    /// In a suspect: regexes that must all match the finding's own line. Named groups capture.
    #[serde(default)]
    pub line: OneOrMany<Pattern>,
    /// In `with`, `unless` and a suspect: how close to the episode the line must be.
    pub near: Option<Duration>,
    /// With `near`, in `with` and `unless`: it must be that close to both the start and the end of the burst.
    #[serde(default)]
    pub throughout: bool,
    /// A Talos resource type, a table such as `nodes`, `pods` or `service`, or an answer such as `model`.
    pub resource: Option<String>,
    /// A JSONPath filter on each document.
    #[serde(rename = "where")]
    pub filter: Option<Lazy<Filter>>,
    /// Paths of the values to quote.
    #[serde(default)]
    pub quote: OneOrMany<Path>,
    /// Captures, as paths. A list is joined with `/`.
    #[serde(default)]
    pub values: BTreeMap<String, OneOrMany<Path>>,
    /// The path of the time when the state began.
    pub since: Option<Path>,
}

pub struct LineMatch {
    /// Where in the message the literal starts.
    pub position: usize,
    pub captures: Captures,
    /// The first value that passed a threshold.
    pub magnitude: Option<f64>,
}

impl Condition {
    pub fn looks_in(&self, source: Option<&Source>) -> bool {
        let Some(source) = source else { return true };
        let fits = |pattern: &str| fits_source(pattern, source.name());
        let mut wanted = self.sources.iter().filter(|pattern| !pattern.starts_with('!')).peekable();
        (wanted.peek().is_none() || wanted.any(|pattern| fits(pattern)))
            && !self.sources.iter().filter_map(|pattern| pattern.strip_prefix('!')).any(fits)
    }

    /// `shared` are the signature's patterns that only fill captures.
    pub fn test_line(&self, shared: &[Pattern], literal: &str, message: &str) -> Option<LineMatch> {
        let position = crate::text::find(message.as_bytes(), literal.as_bytes())?;
        if self.excepts(message) {
            return None;
        }
        let mut captures = Captures::new();
        for pattern in self.regex.iter() {
            capture(pattern.compiled().ok()?, message, &mut captures)?;
        }
        for regex in shared.iter().filter_map(|pattern| pattern.compiled().ok()) {
            capture(regex, message, &mut captures);
        }
        let mut magnitude = None;
        for (name, threshold) in &self.above {
            let value = Amount::read(captures.get(name)?).filter(|value| Some(*value) > threshold.value())?;
            magnitude = magnitude.or(Some(value));
        }
        Some(LineMatch { position, captures, magnitude })
    }

    /// Whether it tests what the model has worked out, which is known only after the scan.
    pub fn is_on_model(&self) -> bool {
        self.resource.as_deref().is_some_and(|resource| crate::model::ANSWERS.contains(&resource))
    }

    /// The fields of an answer to quote: those that `quote` names, or else those that `where` and `values` do.
    pub fn quotes_field(&self, field: &str) -> bool {
        let names = |source: &str| {
            source
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.')
                .any(|word| word.strip_prefix('.') == Some(field))
        };
        let tested = self
            .filter
            .iter()
            .map(Lazy::source)
            .chain(self.values.values().flat_map(|paths| paths.iter().map(Lazy::source)));
        if self.quote.is_empty() {
            tested.into_iter().any(names)
        } else {
            self.quote.iter().map(Lazy::source).any(names)
        }
    }

    /// For `line`, on the text of a finding's own evidence.
    pub fn test_own_line(&self, text: &str) -> Option<Captures> {
        let mut captures = Captures::new();
        self.line.iter().try_for_each(|pattern| capture(pattern.compiled().ok()?, text, &mut captures))?;
        (!self.excepts(text)).then_some(captures)
    }

    /// What the patterns capture in a message that need not match.
    pub fn captures_in(&self, shared: &[Pattern], message: &str) -> Captures {
        let mut captures = Captures::new();
        for regex in self.regex.iter().chain(shared).filter_map(|pattern| pattern.compiled().ok()) {
            capture(regex, message, &mut captures);
        }
        captures
    }

    /// Whether the message gives a value that does not pass its threshold.
    pub fn falls_short(&self, shared: &[Pattern], message: &str) -> bool {
        self.above.iter().any(|(name, threshold)| {
            let value = self.captures_in(shared, message).get(name).and_then(|value| Amount::read(value));
            value.is_some() && value <= threshold.value()
        })
    }

    pub fn excepts(&self, message: &str) -> bool {
        self.except.iter().any(|pattern| pattern.compiled().is_ok_and(|regex| regex.is_match(message.as_bytes())))
    }

    /// `frame` is what [`Filter`] runs on.
    pub fn test_document(&self, frame: &Value, document: &Value) -> Option<Captures> {
        if self
            .filter
            .as_ref()
            .is_some_and(|filter| filter.compiled().ok().is_none_or(|filter| filter.0.query(frame).is_empty()))
        {
            return None;
        }
        let value_at = |path: &Path| text_of(path.compiled().ok()?.query(document).first()?);
        let joined = |paths: &OneOrMany<Path>| Some(paths.iter().map(value_at).collect::<Option<Vec<_>>>()?.join("/"));
        let values = self.values.iter().filter_map(|(name, paths)| Some((name.clone(), joined(paths)?)));
        Some(values.filter(|(_, value)| value.len() <= MAX_CAPTURE_BYTES).collect())
    }
}

pub fn fits_source(pattern: &str, source: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == source, |start| source.starts_with(start))
}

fn capture(regex: &Regex, message: &str, captures: &mut Captures) -> Option<()> {
    let names = || regex.group_info().pattern_names(PatternID::ZERO).flatten();
    if names().all(|name| captures.contains_key(name)) {
        return regex.is_match(message).then_some(());
    }
    let mut found = regex.create_captures();
    regex.captures(message, &mut found);
    found.get_match()?;
    for name in names() {
        if let Some(span) = found.get_group_by_name(name).filter(|span| (1..=MAX_CAPTURE_BYTES).contains(&span.len())) {
            captures.entry(name.into()).or_insert_with(|| crate::text::lossy(&message.as_bytes()[span]).into_owned());
        }
    }
    Some(())
}

/// The longest part of a literal that reads the same in a raw line as in its decoded message.
pub fn anchor(literal: &str) -> &str {
    let is_encoded = |c: char| !matches!(c, ' '..='~') || matches!(c, '"' | '\\' | '<' | '>' | '&' | '=');
    if !literal.bytes().any(|byte| byte == b'*' || is_encoded(byte.into())) {
        return literal.trim();
    }
    let stretches = literal.split_inclusive(is_encoded).flat_map(|part| {
        let stretch = part.trim_end_matches(is_encoded);
        // Before `=` stands a key, which JSON keeps apart from the text before it.
        let (text, key) = stretch.rsplit_once(' ').filter(|_| part.ends_with('=')).unwrap_or((stretch, ""));
        // A space before a list's bullet is an escaped line break in JSON.
        text.split(" * ").chain([key])
    });
    stretches.map(str::trim).max_by_key(|stretch| stretch.len()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::anchor;

    #[test]
    fn an_anchor_survives_every_encoding() {
        assert_eq!(anchor(r#"nodes "a" is forbidden: no"#), "is forbidden: no");
        assert_eq!(anchor("slow fdatasync took=1"), "slow fdatasync");
        assert_eq!(anchor("failed -> x"), "failed -");
        assert_eq!(anchor("occurred: * no such disk"), "no such disk");
    }
}
