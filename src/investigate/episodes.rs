//! A finding's bars on the timeline, each with the line that opens it and the course of its measure.

use super::case::Case;
use crate::diagnose::dossier::Dossier;
use crate::diagnose::episode::Episode;
use crate::diagnose::evidence::Quoted;
use crate::diagnose::index::Trace;
use crate::diagnose::occurrence::Occurrence;
use crate::report::{self, Axis, Evidence, Measure, Shows, Span, State};

/// Past this, a finding's episodes are drawn without their inner pattern, and only a node's first has context.
const MAX_DRAWN_RUNS: usize = 600;
/// Of the nodes that show one finding, this many have the lines around their quotes.
const OCCURRENCES_WITH_CONTEXT: usize = 8;
/// Past this, of a harmless finding only each node's first episode is quoted.
const MAX_HARMLESS_QUOTES: usize = 400;

pub fn of(dossier: &Dossier, case: &Case) -> Vec<report::Episode> {
    let all_runs: usize =
        case.occurrences.iter().flat_map(|occurrence| &occurrence.episodes).map(|episode| episode.runs.len()).sum();
    let is_detailed = all_runs <= MAX_DRAWN_RUNS && case.state() != State::Harmless;
    let all_episodes: usize = case.occurrences.iter().map(|occurrence| occurrence.episodes.len()).sum();
    let mut episodes = Vec::with_capacity(all_episodes);
    let quotes_all = case.state() != State::Harmless || all_episodes <= MAX_HARMLESS_QUOTES;
    for (rank, occurrence) in case.occurrences.iter().enumerate() {
        for (index, episode) in occurrence.episodes.iter().enumerate() {
            let (span, (file, count)) = (episode.first.span_to(episode.last), episode.fullest_file());
            let runs = episode
                .runs
                .iter()
                .filter(|(first, ..)| is_detailed && first.file == file)
                .map(|(first, last, count)| (first.span_to(*last), *count))
                .filter(|(run, _)| run.axis == span.axis)
                .map(|(run, count)| (run.start, run.end, count));
            let has_context =
                rank < OCCURRENCES_WITH_CONTEXT && (is_detailed || (index == 0 && case.state() != State::Harmless));
            let evidence = (quotes_all || index == 0)
                .then(|| opening(dossier, occurrence, episode))
                .flatten()
                .map(|line| Box::new(if has_context { line } else { line.without_context() }));
            episodes.push(report::Episode {
                node: dossier.nodes[occurrence.node()].owned_name(),
                span,
                count,
                runs: runs.collect(),
                evidence,
                peaks: peaks(dossier, occurrence, episode, span.axis),
            });
        }
        episodes.extend(observed(dossier, occurrence));
    }
    episodes
}

/// What the episodes' peaks are values of.
pub fn measure(case: &Case) -> Option<Measure> {
    let (_, _, sample) = case.occurrences.iter().find_map(Occurrence::worst)?;
    let (name, written) = case.signature.measures().find_map(|name| Some((name, sample.capture(name)?)))?;
    Some(Measure { name: name.clone(), is_duration: written.parse::<f64>().is_err() })
}

fn opening(dossier: &Dossier, occurrence: &Occurrence, episode: &Episode) -> Option<Evidence> {
    let mut logs = occurrence.traces.iter().filter_map(Trace::lines).filter(|(log, _)| log.file == episode.first.file);
    logs.find_map(|(log, series)| {
        let sample = series.openings.iter().find(|sample| sample.at.order == episode.first.order)?;
        Some(Quoted::from_log(log, sample, Shows::Failure).evidence(dossier))
    })
}

fn peaks(dossier: &Dossier, occurrence: &Occurrence, episode: &Episode, axis: Axis) -> Vec<(i64, f64)> {
    let mut peaks = Vec::new();
    for (log, series) in occurrence.traces.iter().filter_map(Trace::lines) {
        for &(at, value) in series.peaks.points() {
            let point = dossier.point(log.file, log.node, at);
            let place = point.span_to(point);
            peaks.extend((place.axis == axis && episode.holds(point)).then_some((place.start, value)));
        }
    }
    peaks.sort_by_key(|(at, _)| *at);
    peaks
}

/// Captured state lasts from when it began until the capture.
fn observed(dossier: &Dossier, occurrence: &Occurrence) -> Option<report::Episode> {
    let (file, sample) = occurrence.traces.iter().find_map(|trace| match trace {
        Trace::State(file, seen) => Some((*file, seen.quotes.first()?)),
        Trace::Lines(..) => None,
    })?;
    let node = occurrence.origin.node;
    let since = dossier.point(file, node, sample.at);
    let capture =
        dossier.nodes[node].clock.capture.or_else(|| dossier.nodes.iter().find_map(|node| node.clock.capture));
    let span = match capture.filter(|_| occurrence.origin.paste.is_none()) {
        Some(end) => Span { axis: Axis::Utc, start: since.wall().map_or(end, |since| since.min(end)), end },
        None => since.span_to(since),
    };
    Some(report::Episode {
        node: dossier.nodes[occurrence.node()].owned_name(),
        span,
        count: 1,
        runs: Vec::new(),
        evidence: Some(Quoted { file, node, sample, shows: Shows::CapturedState }.evidence(dossier).into()),
        peaks: Vec::new(),
    })
}
