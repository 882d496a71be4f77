//! Hits become clocks, episodes, states, causes and a ranking: one [`Draft`]. `docs/diagnosis.md` has the rules.

mod calibrate;
mod candidate;
mod causes;
mod clock;
mod dossier;
mod episode;
mod evidence;
mod exposure;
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
mod versions;

pub use dossier::{Analysed, Dossier};
pub use filter::{Filter, Moment};
pub use merged_log::{LogLine, merged_log};

use crate::error::Result;
use crate::report::{Contents, Draft, Redaction, Verdict};
use crate::signature::Database;
use crate::vocabulary::{Redact, Severity};

pub fn diagnose(database: &Database, dossier: &Dossier, filter: &Filter, level: Redact) -> Result<Draft> {
    let selection = filter.resolve(dossier)?;
    let (occurrences, claimed) = judge::find(database, dossier, &selection);
    let is_open_problem = |id: &&String| {
        occurrences.iter().any(|found| {
            let signature = &database.signatures[found.signature];
            signature.id == **id && found.state.is_open() && signature.severity >= Severity::Warning
        })
    };
    let ignored = filter.ignored.iter().filter(is_open_problem).cloned().collect();
    let candidates = candidate::group(database, occurrences, filter);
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
        releases: Vec::new(),
        files: overview::files(dossier),
        notices: notices.all,
        findings,
        unknown,
        unknown_omitted,
        facts: overview::facts(dossier, &selection),
        coverage: overview::coverage(dossier, &selection),
        marks: overview::marks(dossier, &selection),
        redaction: Redaction { level, unreviewed: exposure::unreviewed(dossier), ..Redaction::default() },
        ignored,
        baseline: None,

        doubt: notices.doubt,
    };
    Ok(Draft {
        contents,
        level,
        secrets: exposure::secrets(dossier),
        credential_places: exposure::credentials_with_places(dossier),
        templates: unknown::template_hashes(dossier),
    })
}
