//! Occurrences on any number of nodes become one candidate finding for each signature and subject.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::filter::Filter;
use super::index::Trace;
use super::occurrence::Occurrence;
use crate::report::State;
use crate::scan::OTHERS;
use crate::signature::{Database, Signature};
use crate::time::Millis;

/// Further subjects of a signature that share a state become one finding.
const SEPARATE_SUBJECTS: usize = 3;

pub struct Candidate<'a> {
    pub signature: &'a Signature,
    pub subject: Option<&'a str>,
    /// The most pressing first.
    pub occurrences: Vec<Occurrence<'a>>,
}

pub fn group<'a>(database: &'a Database, occurrences: Vec<Occurrence<'a>>, filter: &Filter) -> Vec<Candidate<'a>> {
    let mut by_subject: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for occurrence in occurrences
        .into_iter()
        .filter(|occurrence| !filter.ignored.contains(&database.signatures[occurrence.signature].id))
    {
        by_subject.entry((occurrence.signature, occurrence.subject)).or_default().push(occurrence);
    }
    let mut by_state: BTreeMap<_, Vec<Candidate>> = BTreeMap::new();
    for ((id, subject), mut occurrences) in by_subject {
        occurrences.sort_by_key(|occurrence| occurrence.state);
        let state = occurrences[0].state;
        occurrences.retain(|occurrence| occurrence.state == state || occurrence.state != State::Harmless);
        by_state.entry((id, state)).or_default().push(Candidate {
            signature: &database.signatures[id],
            subject,
            occurrences,
        });
    }
    by_state
        .into_iter()
        .flat_map(
            |((_, state), candidates)| if filter.is_baseline { candidates } else { fold_subjects(candidates, state) },
        )
        .collect()
}

fn fold_subjects(mut candidates: Vec<Candidate>, state: State) -> Vec<Candidate> {
    let separate = if state == State::Harmless { 0 } else { SEPARATE_SUBJECTS };
    if candidates.len() > separate + 1 {
        candidates.sort_by_cached_key(|candidate| {
            (candidate.subject == Some(OTHERS), Reverse(candidate.count()), Reverse(candidate.last()))
        });
        let rest = candidates.split_off(separate);
        candidates.push(Candidate {
            signature: rest[0].signature,
            subject: Some(OTHERS),
            occurrences: rest.into_iter().flat_map(|candidate| candidate.occurrences).collect(),
        });
    }
    candidates
}

impl Candidate<'_> {
    pub fn state(&self) -> State {
        self.occurrences[0].state
    }

    pub fn count(&self) -> u64 {
        let of = |occurrence: &Occurrence| {
            let observed =
                occurrence.traces.iter().map(|trace| if let Trace::State(_, seen) = trace { seen.count } else { 0 });
            occurrence.episodes.iter().map(|episode| episode.count()).sum::<u64>().max(observed.max().unwrap_or(0))
        };
        self.occurrences.iter().map(of).sum()
    }

    pub fn last(&self) -> Option<Millis> {
        self.occurrences
            .iter()
            .flat_map(|occurrence| &occurrence.episodes)
            .filter_map(|episode| episode.last.wall())
            .max()
    }
}
