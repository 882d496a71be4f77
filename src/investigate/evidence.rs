//! Chooses the lines that prove a finding.

use std::collections::HashSet;

use super::candidate::Candidate;
use super::dossier::Dossier;
use super::file::{Log, NodeId};
use super::index::Trace;
use super::occurrence::Occurrence;
use crate::report::{ContextLine, Evidence, Shows, State};
use crate::scan::Sample;
use crate::signature::Captures;
use crate::time::MINUTE;
use crate::vocabulary::Source;

const MAX_EVIDENCE: usize = 16;
const MAX_HARMLESS_EVIDENCE: usize = 2;
/// Of those that die in the same way on many nodes, a few tell the story.
const EXPLAINED_OCCURRENCES: usize = 3;

#[derive(Clone, Copy)]
pub struct Quoted<'a> {
    pub file: usize,
    pub node: NodeId,
    pub sample: &'a Sample,
    pub shows: Shows,
}

impl<'a> Quoted<'a> {
    pub fn from_log(log: &Log, sample: &'a Sample, shows: Shows) -> Self {
        Self { file: log.file, node: log.node, sample, shows }
    }

    pub fn evidence(&self, dossier: &Dossier) -> Evidence {
        let (file, excerpt) = (&dossier.files[self.file], &self.sample.excerpt);
        let point = dossier.point(self.file, self.node, self.sample.at);
        let context = excerpt.context();
        let lines = context.iter().map(|(line, _)| *line).chain((point.line..).take(excerpt.text.lines().count()));
        Evidence {
            hidden: lines.filter_map(|line| Some((line, file.scanned.hidden.at(line)?))).collect(),
            path: file.entry.path.clone(),
            line: point.line,
            time: point.utc(),
            text: excerpt.text.clone(),
            node: dossier.nodes[self.node].owned_name(),
            input: file.input.into(),
            shows: self.shows,
            context: context.into_iter().map(|(line, text)| ContextLine { line, text }).collect(),
            at: point.span_to(point),
            focus: excerpt.text.get(excerpt.focus..).unwrap_or_default().chars().take(16).collect(),
        }
    }
}

/// Also gives the values for the signature's placeholders.
pub fn of(dossier: &Dossier, candidate: &Candidate) -> (Vec<Evidence>, Captures) {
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
    let mut chosen: Vec<Quoted> =
        rounds.filter(&mut is_new).take(if is_harmless { MAX_HARMLESS_EVIDENCE } else { MAX_EVIDENCE }).collect();

    let mut values = Captures::new();
    for quoted in chosen.iter().rev() {
        values.extend(dossier.files[quoted.file].source().map(|source| ("source".into(), source.program().into())));
        values.extend(quoted.sample.captures.clone());
    }
    if let Some(rest) = chosen.get_mut(1..) {
        rest.sort_by_key(|quoted| (quoted.node, quoted.file, quoted.sample.at.order));
    }
    for occurrence in candidate.occurrences.iter().take(EXPLAINED_OCCURRENCES).filter(|_| !is_harmless) {
        let last_errors =
            if candidate.signature.general { last_errors(dossier, candidate, occurrence) } else { Vec::new() };
        let circumstances =
            occurrence.circumstances.iter().map(|(log, sample)| Quoted::from_log(log, sample, Shows::Circumstance));
        let recovery = occurrence.recovery.map(|(log, sample)| Quoted::from_log(log, sample, Shows::Recovery));
        chosen.extend(last_errors.into_iter().chain(circumstances).chain(recovery).filter(&mut is_new));
    }
    (chosen.iter().map(|quoted| quoted.evidence(dossier)).collect(), values)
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

/// The cause of a crash is usually in what the program said just before.
fn last_errors<'a>(dossier: &'a Dossier, candidate: &Candidate, occurrence: &Occurrence<'a>) -> Vec<Quoted<'a>> {
    let own = occurrence.traces.iter().filter_map(Trace::lines);
    let mut errors: Vec<_> =
        own.flat_map(|(log, series)| series.earlier_errors.iter().map(move |sample| (log, sample))).collect();
    if let Some(subject) = occurrence.subject.filter(|_| candidate.signature.names_failed_program()) {
        for log in
            dossier.logs_in(occurrence.origin).into_iter().filter(|log| dossier.files[log.file].is_log_of(subject))
        {
            errors.extend(log.track.last_errors.iter().map(|(_, sample)| (log, sample)));
            errors.extend(
                log.track
                    .last_line
                    .iter()
                    .filter(|_| log.track.last_errors.is_empty() && occurrence.state.is_open())
                    .map(|sample| (log, sample)),
            );
        }
    }
    let is_timely = |(log, sample): &(&Log, &Sample)| {
        let point = dossier.point(log.file, log.node, sample.at);
        occurrence.episodes.last().is_none_or(|episode| episode.is_within(5 * MINUTE, point, point).unwrap_or(true))
    };
    errors
        .into_iter()
        .filter(is_timely)
        .take(6)
        .map(|(log, sample)| Quoted::from_log(log, sample, Shows::LastError))
        .collect()
}
