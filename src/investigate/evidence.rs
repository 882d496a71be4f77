//! Chooses the lines that prove a finding.

use std::collections::HashSet;

use super::case::Case;
use super::path::{Paths, Step};
use crate::diagnose::answered;
use crate::diagnose::dossier::Dossier;
use crate::diagnose::evidence::Quoted;
use crate::diagnose::file::{Log, NodeId};
use crate::diagnose::index::Trace;
use crate::diagnose::occurrence::Occurrence;
use crate::report::{Evidence, Shows, State};
use crate::scan::Sample;
use crate::signature::Captures;
use crate::time::MINUTE;
use crate::vocabulary::{Layer, Source};

const MAX_LAST_ERRORS: usize = 8;
const MAX_EVIDENCE: usize = 16;
const MAX_HARMLESS_EVIDENCE: usize = 2;
/// Of those that die in the same way on many nodes, a few tell the story.
const EXPLAINED_OCCURRENCES: usize = 3;

/// Also gives the values for the signature's placeholders.
pub fn of(dossier: &Dossier, paths: &Paths, candidate: &Case) -> (Vec<Evidence>, Captures) {
    let is_harmless = candidate.state() == State::Harmless;
    let mut sources: Vec<Vec<Quoted>> =
        candidate.occurrences.iter().flat_map(|occurrence| failures(dossier, occurrence)).collect();
    // Each kind of file gets its turn before the same file of another node.
    let mut kinds = HashSet::new();
    sources
        .sort_by_cached_key(|quotes| !kinds.insert(quotes.first().map(|quoted| dossier.files[quoted.file].source())));
    let rounds =
        (0..MAX_EVIDENCE).flat_map(|round| sources.iter().filter_map(move |quotes| quotes.get(round).copied()));
    let mut seen = HashSet::new();
    let mut is_new = |quoted: &Quoted| seen.insert((quoted.file, quoted.sample.at.line));
    let worst = candidate.occurrences[0].worst().map(|(_, log, sample)| Quoted::from_log(log, sample, Shows::Failure));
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
    for occurrence in candidate.occurrences.iter().take(EXPLAINED_OCCURRENCES).filter(|_| !is_harmless) {
        let last_errors = last_errors(dossier, paths, candidate, occurrence);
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
        paths.step(node, layer).into_iter().flat_map(|step| &step.proofs).map(move |proof| {
            let sample = answered::quote(proof, &Captures::new());
            Quoted { file: proof.file, node, sample: &sample, shows: Shows::CapturedState }.evidence(dossier)
        })
    };
    let mut proofs: Vec<Evidence> = candidate.steps.iter().take(EXPLAINED_OCCURRENCES).flat_map(of_step).collect();
    // What blocks the step comes before any other state, but after the finding's own first quote.
    let is_same = |a: &Evidence, b: &Evidence| (&a.path, a.line) == (&b.path, b.line);
    proofs.retain(|proof| evidence.first().is_none_or(|first| !is_same(first, proof)));
    evidence.retain(|known| !proofs.iter().any(|proof| is_same(known, proof)));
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

/// The cause of a crash is usually in what the program said just before. Oldest first.
fn last_errors<'a>(dossier: &'a Dossier, paths: &Paths, case: &Case, occurrence: &Occurrence<'a>) -> Vec<Quoted<'a>> {
    let own = || occurrence.traces.iter().filter_map(Trace::lines);
    let mut errors: Vec<_> =
        own().flat_map(|(log, series)| series.earlier_errors.iter().map(move |sample| (log, sample))).collect();
    let all_of = |log: &'a Log<'a>| log.track.last_errors.iter().map(move |(_, sample)| (log, sample));
    let ends_log = |(log, series): &(&Log, &crate::scan::Series)| {
        dossier.files[log.file].has_exited() && all_of_orders(log).any(|order| order == series.last.at.order)
    };
    errors.extend(
        own()
            .filter(ends_log)
            .filter(|_| case.signature.severity >= crate::vocabulary::Severity::Error)
            .flat_map(|(log, _)| all_of(log)),
    );

    let step = case
        .steps
        .iter()
        .find(|(node, _)| *node == occurrence.node())
        .and_then(|&(node, layer)| paths.step(node, layer));
    let named = occurrence.subject.filter(|_| case.signature.names_failed_program());
    let logs = dossier.logs_in(occurrence.origin);
    let programs = step
        .into_iter()
        .flat_map(Step::programs)
        .chain(named.filter(|_| step.is_none_or(|step| step.component.is_none())));
    for &log in logs.iter().filter(|log| programs.clone().any(|program| dossier.files[log.file].is_log_of(program))) {
        errors.extend(all_of(log));
        // Its last words need not sound like an error.
        let has_died = step.is_some_and(|step| step.has_failed)
            && log.track.last_errors.back().is_none_or(|(_, error)| error.at.order < log.track.end.order);
        errors.extend(
            log.track
                .last_line
                .iter()
                .filter(|_| occurrence.state.is_open() && (has_died || log.track.last_errors.is_empty()))
                .map(|sample| (log, sample)),
        );
    }
    if let Some(step) = step.filter(|step| errors.is_empty() || !step.has_failed) {
        errors.extend(complaints(dossier, &logs, step.layer, step.component.as_deref()));
    }

    let is_timely = |(log, sample): &(&Log, &Sample)| {
        let point = dossier.point(log.file, log.node, sample.at);
        step.is_some()
            || occurrence
                .episodes
                .last()
                .is_none_or(|episode| episode.is_within(5 * MINUTE, point, point).unwrap_or(true))
    };
    errors.retain(is_timely);
    errors
        .sort_by_key(|(log, sample)| (dossier.point(log.file, log.node, sample.at).wall(), log.file, sample.at.order));
    errors.dedup_by_key(|(log, sample)| (log.file, sample.at.order));
    errors
        .drain(errors.len().saturating_sub(MAX_LAST_ERRORS)..)
        .map(|(log, sample)| Quoted::from_log(log, sample, Shows::LastError))
        .collect()
}

fn all_of_orders(log: &Log) -> impl Iterator<Item = u64> {
    log.track.last_errors.iter().map(|(_, sample)| sample.at.order)
}

/// For a step whose component has no log of its own, or has not run: the recent errors of the programs that work on it.
fn complaints<'a>(
    dossier: &Dossier,
    logs: &[&'a Log<'a>],
    layer: Layer,
    component: Option<&str>,
) -> Vec<(&'a Log<'a>, &'a Sample)> {
    const RECENT: i64 = 10 * MINUTE;
    const KINDS: usize = 4;
    let mut found = Vec::new();
    for &log in logs {
        let file = &dossier.files[log.file];
        let is_relevant = |text: &str| {
            let controller = text.split_once("controller=").and_then(|(_, rest)| rest.split(' ').next());
            match file.source() {
                Some(Source::ControllerRuntime) => {
                    controller.is_some_and(|name| super::layers::of_program(name) == Some(layer))
                }
                Some(Source::Dmesg | Source::Machined) => component
                    .is_some_and(|name| text.contains(name) || (layer == Layer::Images && text.contains("pull"))),
                Some(Source::Kubelet) => {
                    matches!(layer, Layer::Endpoint | Layer::Registered | Layer::Cni | Layer::Ready)
                        && component.is_none()
                        || component.is_some_and(|name| name.starts_with("kube-") && text.contains(name))
                }
                Some(Source::DnsCache) => layer == Layer::Dns,
                _ => false,
            }
        };
        let unknown = log.track.unknown.values().map(|unknown| (true, &unknown.series.last));
        let known = log
            .track
            .series
            .iter()
            .filter(|(key, _)| key.owner.list == crate::signature::List::Match)
            .map(|(_, series)| (false, &series.last));
        let is_recent = |sample: &Sample| {
            dossier
                .time_after(dossier.origin(log.file, log.node), dossier.point(log.file, log.node, sample.at))
                .is_some_and(|quiet| quiet < RECENT)
        };
        let is_error =
            |(is_unknown, sample): &(bool, &Sample)| *is_unknown || crate::record::has_error_word(&sample.excerpt.text);
        found.extend(
            unknown
                .chain(known)
                .filter(is_error)
                .filter(|(_, sample)| is_relevant(&sample.excerpt.text) && is_recent(sample))
                .map(|(is_unknown, sample)| (is_unknown, log, sample)),
        );
    }
    // What no signature knows has no other place in the report's first lines.
    found.sort_by_key(|(is_unknown, log, sample)| {
        std::cmp::Reverse((*is_unknown, dossier.point(log.file, log.node, sample.at).wall(), log.file, sample.at.order))
    });
    let mut templates = HashSet::new();
    found
        .into_iter()
        .filter(|(_, _, sample)| templates.insert(crate::record::template(&sample.excerpt.text)))
        .take(KINDS)
        .map(|(_, log, sample)| (log, sample))
        .collect()
}
