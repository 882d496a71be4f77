//! Chooses the lines that prove a finding.

use std::collections::HashSet;

use super::case::Case;
use super::last_errors;
use super::path::Paths;
use crate::diagnose::dossier::Dossier;
use crate::diagnose::evidence::{Quoted, of_proof};
use crate::diagnose::file::NodeId;
use crate::diagnose::index::Trace;
use crate::diagnose::occurrence::Occurrence;
use crate::report::{Evidence, Shows, State};
use crate::scan::Sample;
use crate::signature::Captures;
use crate::time::MINUTE;
use crate::vocabulary::{Layer, Source};

const MAX_EVIDENCE: usize = 16;
const MAX_HARMLESS_EVIDENCE: usize = 2;
/// Of those that die in the same way on many nodes, a few tell the story.
const EXPLAINED_OCCURRENCES: usize = 3;

/// Also gives the values for the signature's placeholders.
pub fn of(dossier: &Dossier, paths: &Paths, case: &Case) -> (Vec<Evidence>, Captures) {
    let is_harmless = case.state() == State::Harmless;
    let mut sources: Vec<Vec<Quoted>> =
        case.occurrences.iter().flat_map(|occurrence| failures(dossier, occurrence)).collect();
    // Each kind of file gets its turn before the same file of another node.
    let mut kinds = HashSet::new();
    sources
        .sort_by_cached_key(|quotes| !kinds.insert(quotes.first().map(|quoted| dossier.files[quoted.file].source())));
    let rounds =
        (0..MAX_EVIDENCE).flat_map(|round| sources.iter().filter_map(move |quotes| quotes.get(round).copied()));
    let mut seen = HashSet::new();
    let mut is_new = |quoted: &Quoted| seen.insert((quoted.file, quoted.sample.at.line));
    let worst = case.occurrences[0].worst().map(|(_, log, sample)| Quoted::from_log(log, sample, Shows::Failure));
    let mut chosen: Vec<Quoted> = worst
        .into_iter()
        .chain(rounds)
        .filter(&mut is_new)
        .take(if is_harmless { MAX_HARMLESS_EVIDENCE } else { MAX_EVIDENCE })
        .collect();

    let mut values = Captures::new();
    for quoted in chosen.iter().rev() {
        values.extend(dossier.files[quoted.file].source().map(|source| ("source".into(), source.program().into())));
        values.extend(quoted.sample.captures.clone());
    }
    if let Some(rest) = chosen.get_mut(1..) {
        rest.sort_by_key(|quoted| (quoted.node, quoted.file, quoted.sample.at.order));
    }
    for occurrence in case.occurrences.iter().take(EXPLAINED_OCCURRENCES).filter(|_| !is_harmless) {
        let last_errors = last_errors::of(dossier, paths, case, occurrence);
        values.extend(
            last_errors
                .last()
                .filter(|_| !values.contains_key("error"))
                .map(|last| ("error".into(), last.sample.excerpt.text.clone())),
        );
        let circumstances =
            occurrence.circumstances.iter().map(|(log, sample)| Quoted::from_log(log, sample, Shows::Circumstance));
        let recovery = occurrence.recovery.map(|(log, sample)| Quoted::from_log(log, sample, Shows::Recovery));
        chosen.extend(last_errors.into_iter().chain(circumstances).chain(recovery).filter(&mut is_new));
    }
    let mut evidence: Vec<Evidence> = chosen.iter().map(|quoted| quoted.evidence(dossier)).collect();
    let of_step = |&(node, layer): &(NodeId, Layer)| {
        paths
            .step(node, layer)
            .into_iter()
            .flat_map(|step| &step.proofs)
            .map(move |proof| of_proof(dossier, node, proof))
    };
    let mut proofs: Vec<Evidence> = case.steps.iter().take(EXPLAINED_OCCURRENCES).flat_map(of_step).collect();
    // What blocks the step comes before any other state, but after the finding's own first quote.
    proofs.retain(|proof| evidence.first().is_none_or(|first| !first.is_same_line(proof)));
    evidence.retain(|known| !proofs.iter().any(|proof| known.is_same_line(proof)));
    let place = (1..evidence.len()).find(|&at| evidence[at].shows == Shows::CapturedState).unwrap_or(evidence.len());
    evidence.splice(place..place, proofs);
    (evidence, values)
}

/// For each file, its samples with the latest first. Log lines lead, as they say more than a status field.
fn failures<'a>(dossier: &Dossier, occurrence: &Occurrence<'a>) -> Vec<Vec<Quoted<'a>>> {
    let node = occurrence.origin.node;
    let mut traces = occurrence.traces.clone();
    traces.sort_by_key(|trace| {
        trace.lines().map_or((2, 0), |(log, series)| {
            let latest = dossier.point(log.file, node, series.last.at).wall().unwrap_or(0) / MINUTE;
            (u8::from(dossier.files[log.file].is(&Source::ServiceEvents)), -latest)
        })
    });
    let quotes = |trace: &Trace<'a>| match *trace {
        Trace::State(file, seen) => {
            seen.quotes.iter().map(|sample| Quoted { file, node, sample, shows: Shows::CapturedState }).collect()
        }
        Trace::Lines(log, series) => {
            let counts = |sample: &&Sample| {
                occurrence.episodes.iter().any(|episode| episode.holds(dossier.point(log.file, node, sample.at)))
            };
            let mut samples: Vec<&Sample> = series.samples().filter(counts).collect();
            let latest = samples.iter().copied().max_by_key(|sample| sample.at.order).unwrap_or(&series.last);
            samples.insert(0, latest);
            samples.into_iter().map(|sample| Quoted::from_log(log, sample, Shows::Failure)).collect()
        }
    };
    traces.iter().map(quotes).collect()
}
