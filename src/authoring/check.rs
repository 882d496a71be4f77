//! `talosdiag signatures check`: what a signature needs beyond being valid, and its tests.

use std::collections::HashMap;

use rayon::prelude::*;

use super::scaffold::UNWRITTEN;
use super::trial::{leads_to, run};
use super::{spoiling, strict};
use crate::analysis::Analyser;
use crate::error::Result;
use crate::signature::{self, Database, Expectation, Signature, SignatureFile};

const MAX_ADVICE_CHARS: usize = 1200;

pub struct Checked {
    pub signatures: usize,
    pub tests: usize,
    pub faults: Vec<String>,
}

/// Checks `files` as part of the database that `load` gives, since what one signature matches depends on the others.
pub fn check(
    load: &(dyn Fn() -> Result<Database> + Sync),
    files: &[SignatureFile],
    is_strict: bool,
) -> Result<Checked> {
    let mut database = load()?;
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
        let mut found = omissions(&database, signature);
        for (index, test) in signature.tests.iter().enumerate() {
            for (at, case) in test.cases().iter().enumerate() {
                let field =
                    if test.each.is_empty() { format!("test.{index}") } else { format!("test.{index}.each.{at}") };
                let as_log = || if is_strict { strict::run_as_log(&analyser, signature, case) } else { Ok(()) };
                found.extend(run(&analyser, signature, case).and_then(|()| as_log()).err().map(|fault| (field, fault)));
            }
        }
        found.extend(if is_strict { strict::faults(signature) } else { Vec::new() });
        found.iter().map(|(field, message)| file.fault(field, message)).collect::<Vec<_>>()
    };
    faults.par_extend(own.par_iter().flat_map_iter(check_one));
    if is_strict {
        let with_files = || {
            let mut database = load()?;
            database.add(files.iter().filter_map(|file| {
                toml::from_str(&file.text).ok().filter(|own: &Signature| file_of.contains_key(&own.id))
            }));
            Ok(database)
        };
        let ids: Vec<&str> = own.iter().map(|(signature, _)| signature.id.as_str()).collect();
        let unnoticed = spoiling::unnoticed(&with_files, &ids)?;
        faults
            .extend(unnoticed.iter().filter_map(|(id, field, message)| Some(file_of.get(*id)?.fault(field, message))));
    }
    let tests = own.iter().flat_map(|(signature, _)| &signature.tests).map(|test| test.each.len().max(1)).sum();
    Ok(Checked { signatures: files.len(), tests, faults })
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
    let is_taken =
        |alias: &&String| database.signatures.iter().any(|other| other.id != signature.id && other.is_called(alias));
    found.extend(
        signature
            .aliases
            .iter()
            .filter(is_taken)
            .map(|alias| ("aliases".into(), format!("`{alias}` names another signature too"))),
    );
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::authoring::trial::inputs_of;
    use crate::input::Input;
    use crate::scan::Matcher;
    use crate::signature::Test;
    use crate::vocabulary::Redact;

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
        let files = signature::builtin_files();
        let changed = files.par_iter().flat_map_iter(|SignatureFile { path, text }| {
            let signature: Signature = toml::from_str(text).unwrap();
            let levels = [Redact::Standard, Redact::Strict].into_iter();
            let changed = levels.filter(|level| {
                signature.tests.iter().flat_map(Test::cases).any(|test| differs(&inputs_of(&test), *level))
            });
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
        signature::builtin_files().par_iter().for_each(|SignatureFile { path, text }| {
            let signature: Signature = toml::from_str(text).unwrap();
            signature.tests.iter().flat_map(Test::cases).for_each(|test| assert_same(path, &inputs_of(&test)));
        });
        assert_same("demo", &[Input::Path("testdata/demo".into())]);
    }
}
