//! Links causes to their symptoms, and ranks the findings.

use std::cmp::Reverse;
use std::collections::HashMap;

use rayon::prelude::*;

use super::episode::Episode;

use super::candidate::Candidate;
use super::dossier::Dossier;
use super::occurrence::Occurrence;
use crate::report::{Finding, State};
use crate::scan::OTHERS;
use crate::signature::Scope;
use crate::time::{MINUTE, Millis};
use crate::vocabulary::Severity;

/// A symptom can be logged a little before its cause is, since clocks differ and causes are noticed late.
const LEAD: Millis = 2 * MINUTE;
/// Retries and back-off keep a symptom going after its cause has ended.
const LAG: Millis = 10 * MINUTE;
const OPENING_LINES: u64 = 50;

/// For each finding, those that explain it. It has no cycles.
struct Causes(Vec<Vec<usize>>);

impl Causes {
    fn link(dossier: &Dossier, candidates: &[Candidate]) -> Self {
        let explanations: Vec<_> =
            candidates.par_iter().map(|symptom| causes_of(dossier, candidates, symptom)).collect();
        let mut causes = Self(vec![Vec::new(); candidates.len()]);
        for (symptom, explanations) in explanations.into_iter().enumerate() {
            for cause in explanations {
                if cause != symptom && !causes.ancestors(cause).contains(&symptom) {
                    causes.0[symptom].push(cause);
                }
            }
        }
        causes
    }

    fn ancestors(&self, finding: usize) -> Vec<usize> {
        let mut found = self.0[finding].clone();
        let mut next = 0;
        while let Some(&known) = found.get(next) {
            let new: Vec<_> = self.0[known].iter().filter(|cause| !found.contains(cause)).collect();
            found.extend(new);
            next += 1;
        }
        found
    }
}

/// A symptom folds away only if it is explained on every node where it is worst.
fn causes_of(dossier: &Dossier, candidates: &[Candidate], symptom: &Candidate) -> Vec<usize> {
    if symptom.state() == State::Harmless {
        return Vec::new();
    }
    let worst: Vec<_> = symptom.occurrences.iter().filter(|occurrence| occurrence.state == symptom.state()).collect();
    let mut is_explained = vec![false; worst.len()];
    let mut causes = Vec::new();
    for (index, cause) in candidates.iter().enumerate().filter(|(_, cause)| cause.state() != State::Harmless) {
        let is_declared = cause.signature.explains(&symptom.signature.id);
        let is_crash = symptom.signature.names_failed_program() || symptom.signature.is_crash();
        let tells_why = !cause.signature.general || cause.signature.is_crash();
        if !(is_declared || (is_crash && tells_why && cause.signature.severity >= Severity::Error)) {
            continue;
        }
        let names_same_kind = cause.signature.subject.is_some() && cause.signature.subject == symptom.signature.subject;
        let explains = |from: &Occurrence, to: &Occurrence| {
            let in_scope = from.origin.overlaps(to.origin) || (is_declared && cause.signature.scope == Scope::Cluster);
            let is_same_subject =
                || from.subject.zip(to.subject).is_none_or(|(a, b)| a == b || a == OTHERS || b == OTHERS);
            let is_own_log = || {
                from.traces
                    .iter()
                    .any(|seen| to.subject.is_some_and(|subject| dossier.files[seen.file()].is_log_of(subject)))
            };
            in_scope
                && (if is_declared { !names_same_kind || is_same_subject() } else { is_own_log() })
                && overlap_in_time(from, to)
        };
        let mut explains_any = false;
        for (occurrence, is_explained) in worst.iter().zip(&mut is_explained) {
            if !(*is_explained && explains_any) && cause.occurrences.iter().any(|from| explains(from, occurrence)) {
                (*is_explained, explains_any) = (true, true);
            }
        }
        causes.extend(explains_any.then_some(index));
    }
    if is_explained.contains(&false) { Vec::new() } else { causes }
}

fn overlap_in_time(cause: &Occurrence, symptom: &Occurrence) -> bool {
    if cause.state == State::Active && symptom.state == State::Active {
        return true;
    }
    let Some(effect) = symptom.episodes.last().filter(|_| cause.state.is_open() || !symptom.state.is_open()) else {
        return false;
    };
    // An episode at the very start of a log may have begun before it.
    let began_earlier = |episode: &Episode| {
        episode.first.order < OPENING_LINES && effect.last.since(episode.first).is_some_and(|gap| gap >= 0)
    };
    let leads_to = |episode: &Episode| match (effect.first.since(episode.first), effect.first.since(episode.last)) {
        (Some(after_start), Some(after_end)) => (after_start >= -LEAD || began_earlier(episode)) && after_end <= LAG,
        _ => episode.first.file == effect.first.file && cause.state == symptom.state,
    };
    cause.episodes.iter().any(leads_to)
}

/// Open before closed, and a cause before its symptoms. Counts play no part.
pub fn ranked(dossier: &Dossier, candidates: &[Candidate]) -> Vec<Finding> {
    let causes = Causes::link(dossier, candidates);
    let ancestors: Vec<_> = (0..candidates.len()).map(|finding| causes.ancestors(finding)).collect();
    // A cause is as severe as the worst that it leads to.
    let mut impact: Vec<(Severity, usize)> =
        candidates.iter().map(|candidate| (candidate.signature.severity, 0)).collect();
    for (symptom, candidate) in candidates.iter().enumerate() {
        for &cause in ancestors[symptom]
            .iter()
            .filter(|&&cause| candidates[cause].state().is_open() == candidate.state().is_open())
        {
            impact[cause] = (impact[cause].0.max(candidate.signature.severity), impact[cause].1 + 1);
        }
    }
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by_cached_key(|&index| {
        let (candidate, (severity, symptoms)) = (&candidates[index], impact[index]);
        let class = match candidate.state() {
            State::Active | State::Recurring => u8::from(severity == Severity::Info),
            State::Resolved => 2,
            State::Harmless => 3,
        };
        // Going on now is worth more than one step of severity, and so is knowing the failure by name.
        let weight = 2 * severity as u8
            + 3 * u8::from(candidate.state() == State::Active)
            + 3 * u8::from(!candidate.signature.general);
        (
            class,
            ancestors[index].len(),
            Reverse((weight, !candidate.signature.startup, candidate.signature.severity, symptoms, candidate.last())),
            &candidate.signature.id,
        )
    });

    let mut findings: Vec<Finding> = order.par_iter().map(|&index| candidates[index].finding(dossier)).collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for finding in &mut findings {
        let number = uses.entry(finding.id.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        finding.key = if *number == 1 { finding.id.clone() } else { format!("{}--{number}", finding.id) };
    }
    for (position, &index) in order.iter().enumerate() {
        let among = |wanted: &[usize]| {
            order.iter().enumerate().filter(|(_, other)| wanted.contains(other)).map(|(at, _)| at).collect::<Vec<_>>()
        };
        let root = among(&ancestors[index]).into_iter().find(|&at| ancestors[order[at]].is_empty());
        findings[position].root = root.map(|at| findings[at].key.clone());
        for id in among(&causes.0[index]).into_iter().map(|at| &candidates[order[at]].signature.id) {
            if !findings[position].caused_by.contains(id) {
                findings[position].caused_by.push(id.clone());
            }
        }
    }
    findings
}
