//! The measured sets of `docs/measurements.md`, and the cost of guessing.

use std::collections::BTreeMap;

use crate::analysis::Analyser;
use crate::input::Input;
use crate::report::Contents;
use crate::signature::Database;
use crate::vocabulary::Redact;

fn report(analyser: &Analyser, paste: &str) -> Contents {
    analyser.draft(&[Input::Bytes { name: "paste", data: paste.as_bytes() }], Redact::None).unwrap().contents
}

/// The share of changed samples that get their signature, and of unrelated errors that get any guess.
fn score(set: &str) -> (f64, f64) {
    let database = Database::builtin().unwrap();
    let analyser = Analyser::new(&database);
    let mut tally: BTreeMap<&str, (u32, u32)> = BTreeMap::new();
    for row in set.lines() {
        let [kind, id, line] = row.splitn(3, '\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let report = report(&analyser, line);
        let offered: Vec<&str> = report.possible.iter().map(|guess| guess.id.as_str()).collect();
        let is_hit = match kind {
            "unrelated" => !offered.is_empty(),
            // A signature may since have learned the wording.
            _ => offered.contains(&id) || report.findings.iter().any(|finding| finding.id == id),
        };
        if is_hit == (kind == "unrelated") {
            println!("{row}\n    offered {offered:?}");
        }
        let (hits, all) = tally.entry(kind).or_default();
        (*hits, *all) = (*hits + u32::from(is_hit), *all + 1);
    }
    println!("{tally:?}");
    let share = |(hits, all): (u32, u32)| f64::from(hits) / f64::from(all);
    let unrelated = tally.remove("unrelated").unwrap();
    (share(tally.values().fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1))), share(unrelated))
}

#[test]
fn the_tuning_half_keeps_its_floors() {
    let (right, stray) = score(include_str!("../../testdata/guesses/tuning.tsv"));
    assert!(right > 0.8 && stray < 0.1, "{right} right, {stray} stray");
}

#[test]
fn the_held_out_half_keeps_its_floors() {
    let (right, stray) = score(include_str!("../../testdata/guesses/held-out.tsv"));
    assert!(right > 0.8 && stray < 0.1, "{right} right, {stray} stray");
}

#[test]
fn no_index_is_built_until_a_line_needs_it() {
    let database = Database::builtin().unwrap();
    let analyser = Analyser::new(&database);
    let known = "Here is the output\nrpc error: code = FailedPrecondition desc = etcd is not configured, bootstrap is not possible";
    assert!(report(&analyser, known).findings[0].is_problem());
    assert!(analyser.guesser.index.get().is_none());
    report(&analyser, "failed to polish the widget");
    assert!(analyser.guesser.index.get().is_some());
}
