//! `talosdiag signatures check`: what a signature needs beyond being valid, and its tests.

use std::collections::HashMap;

use rayon::prelude::*;

use super::scaffold::UNWRITTEN;
use crate::analysis::Analyser;
use crate::diagnose::Filter;
use crate::input::Input;
use crate::report::Contents;
use crate::report::{Finding, Outcome, Shows, State};
use crate::signature::{self, Database, Expectation, Signature, SignatureFile, Test};

use crate::vocabulary::Redact;

const MAX_ADVICE_CHARS: usize = 1200;
const TEST_NODE: &str = "10.5.0.2";

pub struct Checked {
    pub signatures: usize,
    pub tests: usize,
    pub faults: Vec<String>,
}

/// Checks `files` as part of `database`, since what one signature matches depends on the others.
pub fn check(mut database: Database, files: &[SignatureFile]) -> Checked {
    let mut faults = Vec::new();
    let mut file_of: HashMap<String, &SignatureFile> = HashMap::new();
    let mut parsed = Vec::new();
    for (file, outcome) in files.iter().zip(files.par_iter().map(signature::parse).collect::<Vec<_>>()) {
        match outcome {
            Ok(signature) => {
                let twin = file_of.insert(signature.id.clone(), file);
                faults.extend(
                    twin.map(|twin| file.fault("id", &format!("{} has this id too; choose another", twin.path))),
                );
                parsed.push(signature);
            }
            Err(found) => faults.extend(found),
        }
    }
    database.add(parsed);
    let analyser = Analyser::new(&database);
    let own: Vec<_> =
        database.signatures.iter().filter_map(|signature| Some((signature, *file_of.get(&signature.id)?))).collect();
    let check_one = |&(signature, file): &(&Signature, &SignatureFile)| {
        let tests = signature
            .tests
            .iter()
            .enumerate()
            .filter_map(|(index, test)| Some((format!("test.{index}"), run(&analyser, signature, test).err()?)));
        omissions(&database, signature)
            .into_iter()
            .chain(tests)
            .map(|(field, message)| file.fault(&field, &message))
            .collect::<Vec<_>>()
    };
    faults.par_extend(own.par_iter().flat_map_iter(check_one));
    Checked { signatures: files.len(), tests: own.iter().map(|(signature, _)| signature.tests.len()).sum(), faults }
}

fn omissions(database: &Database, signature: &Signature) -> Vec<(String, String)> {
    let expects = |wanted: &[Expectation]| signature.tests.iter().any(|test| wanted.contains(&test.expect));
    let fires: &[_] =
        if signature.harmless { &[Expectation::Harmless] } else { &[Expectation::Active, Expectation::Recurring] };
    let texts = signature.advice.iter().map(|advice| {
        (advice.cause.as_ref().unwrap_or(&signature.cause), advice.fix.as_ref().unwrap_or(&signature.fix))
    });
    let is_too_long = texts
        .chain([(&signature.cause, &signature.fix)])
        .any(|(cause, fix)| cause.chars().count() + fix.chars().count() >= MAX_ADVICE_CHARS);
    let is_unwritten = |text: &str| text.trim().is_empty() || text.starts_with(UNWRITTEN);
    let recovers = expects(&[Expectation::Resolved, Expectation::Harmless, Expectation::Recurring]);
    let rules = [
        (is_unwritten(&signature.title), "title", "say in a short sentence what fails"),
        (is_unwritten(&signature.cause), "cause", "say why this happens"),
        (is_unwritten(&signature.fix) && !signature.harmless, "fix", "say what to do, with the command or config key"),
        (is_too_long, "fix", "cause and fix must stay under 1,200 characters together; shorten them"),
        (signature.links.is_empty(), "links", "add a link to the source of the message or the advice"),
        (signature.links.iter().any(|link| !link.starts_with("https://")), "links", "a link starts with https://"),
        (!expects(fires), "test", "add a test that fires"),
        (!expects(&[Expectation::None]), "test", "add a near miss, with `expect = \"none\"`"),
        (!signature.clears.is_empty() && !recovers, "test", "add a test of the recovery, with `expect = \"resolved\"`"),
    ];
    let mut found: Vec<_> = rules
        .into_iter()
        .filter(|(is_broken, ..)| *is_broken)
        .map(|(_, field, message)| (field.to_owned(), message.to_owned()))
        .collect();
    for (index, suspect) in signature.suspects.iter().enumerate() {
        let unknown = suspect.finding.iter().filter(|id| database.find(id).is_none());
        found.extend(unknown.map(|id| {
            (format!("suspect.{index}.finding"), format!("no signature has the id `{id}`{}", database.suggest(id)))
        }));
        let is_tested = signature
            .tests
            .iter()
            .any(|test| test.confirmed.as_ref().is_some_and(|words| suspect.name.contains(words.as_str())));
        found.extend(
            (!suspect.confirm.is_empty() && !is_tested)
                .then(|| (format!("suspect.{index}"), "add a test in which this suspect is `confirmed`".into())),
        );
    }
    for (index, symptom) in signature.explains.iter().enumerate() {
        let field = format!("explains.{index}");
        if database.find(symptom).is_none() {
            found.push((field, format!("no signature has the id `{symptom}`{}", database.suggest(symptom))));
        } else if leads_to(database, symptom, &signature.id) {
            found.push((field, format!("`{symptom}` leads back to this signature; remove one link of the cycle")));
        }
    }
    found
}

fn leads_to(database: &Database, cause: &str, symptom: &str) -> bool {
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

fn run(analyser: &Analyser, signature: &Signature, test: &Test) -> Result<(), String> {
    // A step's fallback gives way to any signature that says more, so it shows only without those.
    let others = analyser
        .matcher
        .database
        .signatures
        .iter()
        .filter(|other| signature.is_of_step() && signature.general && !other.is_of_step());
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scan::Matcher;

    #[test]
    fn a_masked_copy_of_each_sample_gives_the_same_findings() {
        let database = Database::builtin().unwrap();
        let analyser = Analyser::new(&database);
        let findings = |inputs: &[Input]| {
            let findings = analyser.draft(inputs, Redact::None).unwrap().contents.findings;
            findings.into_iter().map(|finding| (finding.id, finding.state)).collect::<Vec<_>>()
        };
        let differs = |inputs: &[Input], level: Redact| {
            let mut masker = crate::redact::Masker::for_bundle(level);
            masker.learn(&analyser.draft(inputs, level).unwrap().secrets);
            let mut copy = |input| {
                let mut zip = Vec::new();
                crate::redact::write_copy(input, &analyser.access, &mut masker, true, &mut zip).unwrap();
                zip
            };
            let copies: Vec<_> = inputs.iter().map(&mut copy).collect();
            findings(inputs)
                != findings(&copies.iter().map(|data| Input::Bytes { name: "copy.zip", data }).collect::<Vec<_>>())
        };
        let changed = signature::BUILTIN_SOURCES.par_iter().flat_map_iter(|(path, text)| {
            let signature: Signature = toml::from_str(text).unwrap();
            let levels = [Redact::Standard, Redact::Strict].into_iter();
            let changed = levels.filter(|level| signature.tests.iter().any(|test| differs(&inputs_of(test), *level)));
            changed.map(|level| format!("{path} {level}")).collect::<Vec<_>>()
        });
        assert_eq!(changed.collect::<Vec<_>>(), Vec::<String>::new());
    }

    #[test]
    fn the_prefilter_changes_no_result() {
        let database = Database::builtin().unwrap();
        let filtered = Analyser::new(&database);
        let unfiltered = Analyser { matcher: Matcher::new(&database).without_prefilter(), ..Analyser::new(&database) };
        let assert_same = |name: &str, inputs: &[Input]| {
            let json = |analyser: &Analyser| {
                let report = analyser.draft(inputs, Redact::None).unwrap().contents;
                serde_json::to_string_pretty(&(report.findings, report.unknown, report.marks)).unwrap()
            };
            assert!(json(&filtered) == json(&unfiltered), "{name}");
        };
        signature::BUILTIN_SOURCES.par_iter().for_each(|(path, text)| {
            let signature: Signature = toml::from_str(text).unwrap();
            signature.tests.iter().for_each(|test| assert_same(path, &inputs_of(test)));
        });
        assert_same("demo", &[Input::Path("testdata/demo".into())]);
    }
}
