//! Hits become clocks, episodes, states, causes and a ranking: one [`Draft`]. `docs/diagnosis.md` has the rules.

mod calibrate;
mod candidate;
mod causes;
mod clock;
mod dossier;
mod episode;
mod evidence;
mod file;
mod filter;
mod finding;
mod history;
mod index;
mod judge;
mod merged_log;
mod nodes;
mod notices;
mod occurrence;
mod overview;
mod state;
mod unknown;

pub use dossier::{Analysed, Dossier};
pub use filter::{Filter, Moment};
pub use merged_log::{LogLine, merged_log};

use crate::error::Result;
use crate::report::{Contents, Draft, Redaction, Verdict};
use crate::signature::Database;

pub fn diagnose(database: &Database, dossier: &Dossier, filter: &Filter) -> Result<Draft> {
    let selection = filter.resolve(dossier)?;
    let (occurrences, claimed) = judge::find(database, dossier, &selection);
    let candidates = candidate::group(database, occurrences, &filter.ignored);
    let (unknown, unknown_omitted) = unknown::rank(dossier, &selection, &claimed, &candidates);
    let findings = causes::ranked(dossier, &candidates);
    let notices = notices::of(dossier, filter);
    let contents = Contents {
        schema: 1,
        talosdiag: env!("CARGO_PKG_VERSION"),
        verdict: Verdict::default(),
        complete: notices.complete,
        captured: dossier.nodes.iter().filter_map(|node| node.clock.capture).max().and_then(clock::utc),
        inputs: dossier.inputs.iter().map(|input| input.name.clone()).collect(),
        nodes: overview::nodes(dossier, &selection),
        files: overview::files(dossier),
        notices: notices.all,
        findings,
        unknown,
        unknown_omitted,
        facts: overview::facts(dossier, &selection),
        coverage: overview::coverage(dossier, &selection),
        marks: overview::marks(dossier, &selection),
        redaction: Redaction::default(),
        baseline: None,

        doubt: notices.doubt,
    };
    Ok(Draft { contents })
}
