//! What a signature must get right before it may meet any input.

use std::collections::BTreeSet;

use super::advice::placeholders;
use super::language::FORMAT;
use super::values::{Compile, Lazy, Pattern};
use super::{Condition, Signature, anchor};
use crate::text;
use crate::vocabulary::Severity;

pub const NEWER_FORMAT: &str = "this file is written for a newer talosdiag; upgrade talosdiag";
const SHORTEST_ANCHOR: usize = 4;
const MAX_COUNT: u64 = 10_000;

type Names = BTreeSet<String>;

/// Each with the dotted path of its field.
#[derive(Default)]
struct Faults(Vec<(String, String)>);

impl Faults {
    fn unless(&mut self, holds: bool, field: &str, message: impl Into<String>) {
        if !holds {
            self.0.push((field.into(), message.into()));
        }
    }

    fn compile<'a, T: Compile + 'a>(&mut self, field: &str, sources: impl IntoIterator<Item = &'a Lazy<T>>) {
        for (index, source) in sources.into_iter().enumerate() {
            self.0.extend(source.compiled().err().map(|error| (format!("{field}.{index}"), error.clone())));
        }
    }

    /// Gives the names that the patterns capture.
    fn parse(&mut self, field: &str, patterns: &[Pattern]) -> Names {
        let names = |(index, pattern): (usize, &Pattern)| {
            pattern
                .capture_names()
                .map_err(|error| self.0.push((format!("{field}.{index}"), error)))
                .unwrap_or_default()
        };
        patterns.iter().enumerate().flat_map(names).collect()
    }

    fn require_capture(&mut self, field: &str, name: &str, known: &Names) {
        if !known.contains(name) {
            let suggestion = text::suggestion(name, known.iter().map(String::as_str));
            self.unless(false, field, format!("nothing captures `{name}`: add `(?P<{name}>…)` to a regex{suggestion}"));
        }
    }
}

pub fn faults(signature: &Signature) -> Vec<(String, String)> {
    let mut faults = Faults::default();
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    faults.unless(signature.format.is_none_or(|format| format <= FORMAT), "format", NEWER_FORMAT);
    faults.unless(signature.id.split('-').all(is_word), "id", "use lower-case words and digits joined by `-`");
    faults.unless(!signature.title.trim().is_empty(), "title", "say in a short sentence what fails");
    faults.unless(
        !signature.harmless || signature.severity == Severity::Info,
        "severity",
        "a harmless signature is `info`",
    );
    faults.unless(!signature.matches.is_empty(), "match", "add at least one [[match]]");
    faults.unless(signature.within.is_none() || signature.count.is_some(), "within", "this needs `count`");
    for (field, count) in [("count", signature.count), ("count_in_paste", signature.count_in_paste)] {
        faults.unless(
            count.is_none_or(|count| (1..=MAX_COUNT).contains(&count)),
            field,
            format!("use 1 to {MAX_COUNT}"),
        );
    }
    let shared = faults.parse("capture", &signature.capture);
    let mut captured = shared.clone();
    let lists = [
        ("match", &signature.matches),
        ("clears", &signature.clears),
        ("with", &signature.with),
        ("unless", &signature.unless),
    ];
    for (list, conditions) in lists {
        for (index, condition) in conditions.iter().enumerate() {
            let own = check_condition(&mut faults, &shared, condition, list, &format!("{list}.{index}"));
            captured.extend(own.into_iter().filter(|_| list == "match"));
        }
    }
    // A broken regex hides its captures, and would be reported again for each use of them.
    if faults.0.is_empty() {
        check_texts(&mut faults, signature, captured);
    }
    faults.0
}

/// Gives the names that the condition captures, beside the signature's `shared` ones.
fn check_condition(faults: &mut Faults, shared: &Names, condition: &Condition, list: &str, path: &str) -> Names {
    let field = |name: &str| format!("{path}.{name}");
    let kinds = [!condition.contains.is_empty(), condition.resource.is_some(), condition.unrecognised];
    faults.unless(
        kinds.iter().filter(|given| **given).count() == 1,
        path,
        "give exactly one of `contains`, `resource` and `unrecognised`",
    );
    for (index, literal) in condition.contains.iter().enumerate() {
        let message = format!(
            "`{literal}` needs {SHORTEST_ANCHOR} characters in a row without quotes or `\\<>&=`; choose a longer part"
        );
        faults.unless(anchor(literal).len() >= SHORTEST_ANCHOR, &field(&format!("contains.{index}")), message);
    }
    let for_lines = [
        ("regex", condition.regex.is_empty()),
        ("above", condition.above.is_empty()),
        ("near", condition.near.is_none()),
    ];
    for (name, is_absent) in for_lines {
        faults.unless(is_absent || !condition.contains.is_empty(), &field(name), "this needs `contains`");
    }
    for (name, is_absent) in [("except", condition.except.is_empty()), ("sources", condition.sources.is_empty())] {
        faults.unless(is_absent || condition.resource.is_none(), &field(name), "this is for log lines; use `where`");
    }
    let for_state = [
        ("where", condition.filter.is_none()),
        ("quote", condition.quote.is_empty()),
        ("values", condition.values.is_empty()),
        ("since", condition.since.is_none()),
    ];
    for (name, is_absent) in for_state {
        faults.unless(is_absent || condition.resource.is_some(), &field(name), "this needs `resource`");
    }
    let is_short_type =
        |name: &String| !name.contains(".talos.dev") && !name.ends_with(".yaml") && *name == name.to_lowercase();
    faults.unless(
        condition.resource.iter().all(is_short_type),
        &field("resource"),
        "write it in lower case, without `.talos.dev.yaml`",
    );
    faults.unless(
        condition.near.is_none() || matches!(list, "with" | "unless"),
        &field("near"),
        "this is for [[with]] and [[unless]]",
    );
    let is_limited_match = list == "match" && (!condition.sources.is_empty() || condition.level.is_some());
    faults.unless(
        condition.level.is_none() || condition.unrecognised,
        &field("level"),
        "this needs `unrecognised = true`",
    );
    faults.unless(
        !condition.unrecognised || is_limited_match,
        &field("unrecognised"),
        "this needs [[match]], and `sources` or `level`",
    );

    let mut names = &faults.parse(&field("regex"), &condition.regex) | shared;
    faults.parse(&field("except"), &condition.except);
    faults.compile(&field("where"), &condition.filter);
    faults.compile(&field("quote"), condition.quote.iter());
    faults.compile(&field("since"), &condition.since);
    faults.compile(&field("values"), condition.values.values().flat_map(|paths| paths.iter()));
    for (name, threshold) in &condition.above {
        faults.unless(threshold.value().is_some(), &field("above"), "write a number, or a duration such as \"1s\"");
        faults.require_capture(&field("above"), name, &names);
    }
    names.extend(condition.values.keys().cloned());
    names
}

fn check_texts(faults: &mut Faults, signature: &Signature, mut known: Names) {
    known.insert("source".into());
    if let Some(subject) = &signature.subject {
        faults.require_capture("subject", subject.capture(), &known);
    }
    known.insert("node".into());
    let mut texts = vec![
        ("title".to_owned(), &signature.title),
        ("cause".into(), &signature.cause),
        ("fix".into(), &signature.fix),
    ];
    for (index, advice) in signature.advice.iter().enumerate() {
        let path = format!("advice.{index}");
        faults.unless(advice.tool.is_some() || advice.versions.is_some(), &path, "give `tool` or `versions`");
        faults.unless(advice.cause.is_some() || advice.fix.is_some(), &path, "give `cause` or `fix`");
        texts.extend(
            [("cause", &advice.cause), ("fix", &advice.fix)]
                .into_iter()
                .filter_map(|(name, text)| Some((format!("{path}.{name}"), text.as_ref()?))),
        );
    }
    for (field, text) in texts {
        faults.unless(text.matches('`').count() % 2 == 0, &field, "a backtick is not closed");
        placeholders(text).for_each(|placeholder| faults.require_capture(&field, placeholder.name, &known));
    }
    for (index, test) in signature.tests.iter().enumerate() {
        faults.unless(
            test.input.is_some() || !test.files.is_empty(),
            &format!("test.{index}"),
            "give `input` or `files`",
        );
    }
}
