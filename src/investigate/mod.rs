//! From what is down to why: the path to Ready, suspects, causes and ranks, and what to ask for.
//! `docs/diagnosis.md` explains the method.

mod advice;
mod audience;
mod case;
mod causes;
mod chain;
mod closing;
mod comparison;
mod episodes;
mod evidence;
mod finding;
mod held;
mod last_errors;
mod layers;
mod leads;
mod lone_line;
mod next;
mod path;
mod ranks;
mod silenced;
mod suspects;
mod timing;

use rayon::prelude::*;

use crate::diagnose::answered::{self, Answered};
use crate::diagnose::evidence::Quoted;
use crate::diagnose::file::NAMELESS;
use crate::diagnose::index::Index;
use crate::diagnose::occurrence::Occurrence;
use crate::diagnose::{
    Dossier, Filter, candidate, clock, exposure, judge, notices, overview, state, timeline, unknown,
};
use crate::error::Result;
use crate::model;
use crate::report::{Contents, Draft, Redaction, Shows, Verdict};
use crate::scan::Matcher;
use crate::signature::{Database, List};
use crate::vocabulary::{Redact, Severity};
pub use advice::untested;
use case::Case;
use causes::Causes;
use path::Paths;

pub fn investigate(matcher: &Matcher, dossier: &Dossier, filter: &Filter, level: Redact) -> Result<Draft> {
    let (database, selection) = (matcher.database, filter.resolve(dossier)?);
    let mut answers = model::answers(&dossier.cluster);
    let answered = answered::all(matcher, &answers);
    let index = Index::new(dossier, &answered);
    let (mut occurrences, claimed) = judge::find(database, dossier, &index, &selection);

    let paths = Paths::of(database, dossier, &occurrences);
    let quote_of = |finding: usize| {
        let (occurrence, trace) = (&occurrences[finding], occurrences[finding].traces.first()?);
        Some(
            Quoted {
                file: trace.file(),
                node: occurrence.origin.node,
                sample: trace.last_sample()?,
                shows: Shows::Failure,
            }
            .evidence(dossier),
        )
    };
    let nodes = overview::nodes(dossier, &selection, |node| paths.rows(dossier, node, quote_of));
    let steps = paths.rows(dossier, NAMELESS, quote_of);
    closing::close(database, dossier, &paths, &mut occurrences);
    silenced::reopen(database, &mut occurrences);

    let is_selected = |node: usize| {
        selection.has_node(node) && dossier.nodes[node].clock.capture.is_none_or(|capture| selection.has_time(capture))
    };
    let first_step = answers.len();
    answers.extend(
        (0..dossier.nodes.len())
            .filter(|&node| is_selected(node))
            .flat_map(|node| paths.of_node(node).iter().map(move |step| Paths::answer(dossier, node, step))),
    );
    let on_steps = answered::all(matcher, &answers[first_step..]);
    occurrences.extend(on_steps.iter().filter_map(|answered| of_step(dossier, answered)));

    let ignored = ignored_problems(database, filter, &occurrences);
    let candidates = candidate::group(database, occurrences, filter);
    let (unknown, unknown_omitted) = unknown::rank(dossier, &selection, &claimed, &candidates);
    let examiner = suspects::Examiner::new(database, dossier, &index, &paths, &answers, &candidates);
    let examined: Vec<_> = candidates.par_iter().map(|candidate| examiner.examine(candidate)).collect();
    // Their memory serves the findings of a large bundle.
    drop(examiner);
    drop(index);
    let mut cases: Vec<Case> =
        candidates.into_iter().zip(examined).map(|(candidate, examined)| Case::new(candidate, examined)).collect();
    leads::assign(dossier, &paths, &mut cases);
    let causes = Causes::link(dossier, &paths, &cases);
    let order = ranks::rank(dossier, &paths, &cases, &causes);
    let mut findings = finding::all(dossier, &paths, &cases, &causes, &order);
    lone_line::add_caveats(database, dossier, &mut findings);

    let notices = notices::of(dossier, filter);
    let (facts, differences) = overview::facts(dossier, &selection);
    let contents = Contents {
        schema: 1,
        talosdiag: env!("CARGO_PKG_VERSION"),
        verdict: Verdict::default(),
        complete: notices.complete,
        captured: dossier.last_capture().and_then(clock::utc),
        inputs: dossier.inputs.iter().map(|input| input.name.clone()).collect(),
        nodes,
        steps,
        releases: Vec::new(),
        files: overview::files(dossier),
        notices: notices.all,
        next: next::of(dossier, notices.complete, order.iter().map(|ranked| &cases[ranked.index]).zip(&findings)),
        findings,
        possible: Vec::new(),
        unmatched: Vec::new(),
        unknown,
        unknown_omitted,
        facts,
        differences,
        coverage: timeline::coverage(dossier, &selection),
        marks: timeline::marks(dossier, &selection),
        redaction: Redaction { level, unreviewed: exposure::unreviewed(dossier), ..Redaction::default() },
        credentials: exposure::to_rotate(dossier),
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

/// The path has already weighed the boot and the node's role, so a match on a step is active as it stands.
fn of_step<'a>(dossier: &Dossier, answered: &'a Answered) -> Option<Occurrence<'a>> {
    let matches: Vec<_> = answered.matches(dossier).filter(|_| answered.owner.list == List::Match).collect();
    let first = matches.first()?;
    let occurrence = Occurrence::new(
        answered.owner.signature,
        first.subject,
        first.origin,
        matches.iter().map(|found| found.trace).collect(),
    );
    Some(Occurrence { reason: state::OBSERVED.into(), ..occurrence })
}

fn ignored_problems(database: &Database, filter: &Filter, occurrences: &[Occurrence]) -> Vec<String> {
    let is_open_problem = |id: &&String| {
        occurrences.iter().any(|found| {
            let signature = &database.signatures[found.signature];
            signature.id == **id && found.state.is_open() && signature.severity >= Severity::Warning
        })
    };
    filter.ignored.iter().filter(is_open_problem).cloned().collect()
}
