//! What a signature must get right before it may meet any input.

use std::collections::BTreeSet;

use super::advice::{NODE_VALUES, placeholders};
use super::language::FORMAT;
use super::suspect::{Suspect, groups};
use super::values::{Compile, Lazy, Pattern};
use super::{Condition, Signature, anchor};
use crate::text;
use crate::vocabulary::{Layer, Severity};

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

    fn check_text(&mut self, field: &str, text: &str, known: &Names) {
        self.unless(text.matches('`').count().is_multiple_of(2), field, "a backtick is not closed");
        placeholders(text).for_each(|placeholder| self.require_capture(field, placeholder.name, known));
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
    faults.unless(
        signature.aliases.iter().flat_map(|alias| alias.split('-')).all(is_word),
        "aliases",
        "an alias has the form of an id",
    );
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
    let mut in_suspects = Vec::new();
    for (index, suspect) in signature.suspects.iter().enumerate() {
        in_suspects.push(check_suspect(&mut faults, suspect, &format!("suspect.{index}")));
    }
    // A broken regex hides its captures, and would be reported again for each use of them.
    if faults.0.is_empty() {
        captured.extend(given_names());
        signature.about.iter().for_each(|name| faults.require_capture("about", name, &captured));
        for (index, (suspect, own)) in signature.suspects.iter().zip(in_suspects).enumerate() {
            check_suspect_texts(&mut faults, suspect, &format!("suspect.{index}"), &(&captured | &own));
        }
        check_texts(&mut faults, signature, captured);
    }
    faults.0
}

/// What every text may name without a capture.
fn given_names() -> Names {
    ["source", "node", "host", "error"].into_iter().chain(NODE_VALUES).map(String::from).collect()
}

/// Gives the names that its confirmation captures.
fn check_suspect(faults: &mut Faults, suspect: &Suspect, path: &str) -> Names {
    if let Some(group) = &suspect.group {
        let suggestion = text::suggestion(group, groups().keys().map(String::as_str));
        faults.unless(
            groups().contains_key(group),
            &format!("{path}.use"),
            format!("no group of suspects has this name{suggestion}"),
        );
        faults.unless(
            suspect.name.is_empty() && suspect.confirm.is_empty() && suspect.rule_out.is_empty(),
            path,
            "`use` stands alone",
        );
        return Names::new();
    }
    faults.unless(!suspect.name.trim().is_empty(), &format!("{path}.name"), "say in a short clause what is wrong");
    let is_delegated = suspect.confirm.is_empty() && (suspect.step.is_some() || !suspect.finding.is_empty());
    faults.unless(
        is_delegated || !suspect.fix.trim().is_empty(),
        &format!("{path}.fix"),
        "say what to do about this cause",
    );
    faults.unless(
        suspect.step.is_none_or(Layer::is_step),
        &format!("{path}.step"),
        "this layer is no step of the path to Ready",
    );
    let mut captured = Names::new();
    for (list, conditions) in [("confirm", &suspect.confirm), ("rule_out", &suspect.rule_out)] {
        for (index, condition) in conditions.iter().enumerate() {
            captured.extend(check_condition(faults, &Names::new(), condition, list, &format!("{path}.{list}.{index}")));
        }
    }
    captured
}

fn check_suspect_texts(faults: &mut Faults, suspect: &Suspect, path: &str, known: &Names) {
    let texts = [
        ("name", Some(&suspect.name)),
        ("title", suspect.title.as_ref()),
        ("cause", Some(&suspect.cause)),
        ("fix", Some(&suspect.fix)),
        ("command", suspect.command.as_ref()),
    ];
    texts.into_iter().for_each(|(field, text)| {
        text.into_iter().for_each(|text| faults.check_text(&format!("{path}.{field}"), text, known))
    });
    faults.unless(
        suspect.command.iter().all(|command| !command.contains('`')),
        &format!("{path}.command"),
        "write the command without backticks",
    );
}

/// A fault for each field that the condition asks of an answer which has none of that name.
pub fn unknown_fields(condition: &Condition) -> impl Iterator<Item = String> {
    let paths =
        condition.quote.iter().chain(condition.values.values().flat_map(|paths| paths.iter())).map(Lazy::source);
    let names =
        condition.filter.iter().map(Lazy::source).chain(paths).filter(|_| condition.is_on_model()).flat_map(fields_in);
    let known = || crate::model::fields_of(condition.resource.as_deref().unwrap_or_default());
    names
        .filter(move |name| known().all(|known| known != *name))
        .map(move |name| format!("this answer has no field `{name}`{}", text::suggestion(name, known())))
}

/// Gives the names that the condition captures, beside the signature's `shared` ones.
fn check_condition(faults: &mut Faults, shared: &Names, condition: &Condition, list: &str, path: &str) -> Names {
    let field = |name: &str| format!("{path}.{name}");
    let is_of_suspect = matches!(list, "confirm" | "rule_out");
    faults.unless(condition.line.is_empty() || is_of_suspect, &field("line"), "this is for a suspect; use `regex`");
    // Elsewhere, format 1 allowed any resource and any field, so only `--strict` may object.
    if is_of_suspect {
        faults.0.extend(unknown_fields(condition).map(|message| (field("where"), message)));
    }
    let kinds = [!condition.contains.is_empty(), condition.resource.is_some(), condition.unrecognised];
    faults.unless(
        kinds.iter().filter(|given| **given).count() == 1
            || (is_of_suspect && !condition.line.is_empty() && kinds == [false; 3]),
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
        condition.near.is_none() || matches!(list, "with" | "unless") || is_of_suspect,
        &field("near"),
        "this is for [[with]], [[unless]] and suspects",
    );
    faults.unless(!condition.throughout || condition.near.is_some(), &field("throughout"), "this needs `near`");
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
    names.extend(faults.parse(&field("line"), &condition.line));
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

/// The names after `@.` and `$.`.
fn fields_in(expression: &str) -> impl Iterator<Item = &str> {
    let rests = expression
        .match_indices('.')
        .filter(|(at, _)| expression[..*at].ends_with(['@', '$']))
        .map(|(at, _)| &expression[at + 1..]);
    rests.filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next())
}

fn check_texts(faults: &mut Faults, signature: &Signature, known: Names) {
    if let Some(subject) = &signature.subject {
        faults.require_capture("subject", subject.capture(), &known);
    }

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
        faults.check_text(&field, text, &known);
    }
    for (index, test) in signature.tests.iter().enumerate() {
        faults.unless(
            test.input.is_some() || !test.files.is_empty() || !test.each.is_empty(),
            &format!("test.{index}"),
            "give `input`, `each` or `files`",
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shared_suspects_are_valid() {
        toml::from_str::<std::collections::BTreeMap<String, Vec<Suspect>>>(include_str!("../../data/suspects.toml"))
            .unwrap();
        let mut faults = Faults::default();
        for (name, suspect) in
            groups().iter().flat_map(|(name, group)| group.iter().map(move |suspect| (name, suspect)))
        {
            let known = &check_suspect(&mut faults, suspect, name) | &given_names();
            check_suspect_texts(&mut faults, suspect, name, &known);
            // The scan runs only a signature's own conditions.
            assert!(
                suspect.confirm.iter().chain(&suspect.rule_out).all(|condition| condition.contains.is_empty()
                    && (condition.resource.is_none() || condition.is_on_model())),
                "{name}"
            );
        }
        assert_eq!(faults.0, []);
    }
}
