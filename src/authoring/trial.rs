//! Runs one test of a signature through the whole pipeline.

use crate::analysis::Analyser;
use crate::diagnose::Filter;
use crate::input::Input;
use crate::report::{Contents, Finding, Outcome, Shows, State};
use crate::signature::{Database, Expectation, Signature, Test};
use crate::vocabulary::Redact;

const TEST_NODE: &str = "10.5.0.2";

pub fn leads_to(database: &Database, cause: &str, symptom: &str) -> bool {
    let mut reached = vec![cause];
    let mut next = 0;
    while let Some(&id) = reached.get(next) {
        let further = database.find(id).into_iter().flat_map(|signature| &signature.explains).map(String::as_str);
        let new: Vec<_> = further.filter(|id| !reached.contains(id)).collect();
        reached.extend(new);
        next += 1;
    }
    reached.contains(&symptom)
}

pub fn inputs_of(test: &Test) -> Vec<Input<'_>> {
    let path = |name: &str| {
        if name.starts_with("kubernetesResources/") || name.starts_with("omni/") || name.starts_with("10.") {
            name.into()
        } else {
            format!("{TEST_NODE}/{name}")
        }
    };
    let files = (!test.files.is_empty())
        .then(|| Input::Files(test.files.iter().map(|(name, text)| (path(name), text.as_str())).collect()));
    files
        .into_iter()
        .chain(test.input.iter().map(|text| Input::Bytes { name: "paste.txt", data: text.as_bytes() }))
        .collect()
}

pub fn run(analyser: &Analyser, signature: &Signature, test: &Test) -> Result<(), String> {
    // A step's fallback gives way to any signature that says more, so it shows only without those.
    let others =
        analyser.matcher.database.signatures.iter().filter(|other| signature.is_step_fallback() && !other.is_of_step());
    let filter = Filter { ignored: others.map(|other| other.id.clone()).collect(), ..Filter::default() };
    let report =
        analyser.draft_with(&filter, &inputs_of(test), Redact::None).map_err(|error| error.to_string())?.contents;
    let own: Vec<&Finding> = report.findings.iter().filter(|finding| finding.id == signature.id).collect();
    let described = |finding: &Finding| {
        format!(
            "{}{} ({})",
            finding.state,
            finding.subject.as_ref().map(|subject| format!(" about `{subject}`")).unwrap_or_default(),
            finding.reason
        )
    };
    let state = match test.expect {
        Expectation::None => {
            return own
                .first()
                .map_or(Ok(()), |finding| Err(format!("expected no finding, but it is {}", described(finding))));
        }
        Expectation::Active => State::Active,
        Expectation::Recurring => State::Recurring,
        Expectation::Resolved => State::Resolved,
        Expectation::Harmless => State::Harmless,
    };
    let fitting = own
        .iter()
        .find(|finding| finding.state == state && (test.subject.is_none() || finding.subject == test.subject));
    match (fitting, own.first()) {
        (Some(finding), _) if let Some(fault) = suspect_fault(test, finding) => Err(fault),
        (Some(finding), _) => rival(analyser.matcher.database, signature, finding, &report).map_or(Ok(()), |rival| {
            Err(format!(
                "`{rival}` claims the same line; link the two with `explains`, or part them with `except` or `general`"
            ))
        }),
        (None, Some(finding)) => Err(format!("expected {state}, but it is {}", described(finding))),
        (None, None) => {
            let others: Vec<&str> = report.findings.iter().map(|finding| finding.id.as_str()).collect();
            let instead = if others.is_empty() {
                "`talosdiag logs` shows the message that patterns see".into()
            } else {
                format!("found instead: {}", others.join(", "))
            };
            Err(format!("expected {state}, but it does not fire; {instead}"))
        }
    }
}

fn suspect_fault(test: &Test, finding: &Finding) -> Option<String> {
    let with = |outcome: Outcome| {
        finding.checks.iter().filter(move |check| check.outcome == outcome).map(|check| check.suspect.as_str())
    };
    let confirmed = with(Outcome::Confirmed).next().unwrap_or("none");
    let wrong = test
        .confirmed
        .as_ref()
        .filter(|words| !confirmed.contains(words.as_str()))
        .map(|words| format!("expected `{words}` to be confirmed, but it is: {confirmed}"));
    let standing =
        test.ruled_out.iter().find(|words| !with(Outcome::RuledOut).any(|name| name.contains(words.as_str())));
    wrong.or(standing.map(|words| format!("expected `{words}` to be ruled out, but it is not")))
}

/// Another specific signature that quotes the same line, though neither explains the other.
fn rival<'a>(database: &Database, signature: &Signature, finding: &Finding, report: &'a Contents) -> Option<&'a str> {
    fn lines(finding: &Finding) -> impl Iterator<Item = (&str, u64)> {
        finding
            .evidence
            .iter()
            .filter(|evidence| evidence.shows == Shows::Failure)
            .map(|evidence| (evidence.path.as_str(), evidence.line))
    }
    let is_rival = |other: &Signature| {
        let is_specific_pair = !(other.general || signature.general || (other.harmless && signature.harmless));
        is_specific_pair
            && !leads_to(database, &other.id, &signature.id)
            && !leads_to(database, &signature.id, &other.id)
    };
    let shares_line = |other: &&Finding| lines(other).any(|line| lines(finding).any(|own| own == line));
    report
        .findings
        .iter()
        .filter(shares_line)
        .map(|other| other.id.as_str())
        .find(|id| database.find(id).is_some_and(is_rival))
}
