//! Occurrences on any number of nodes become one candidate finding for each signature and subject.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::filter::Filter;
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
    /// The most pressing first, and among those the worst.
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
        let measure = |occurrence: &Occurrence| occurrence.worst().map_or(0.0, |(measure, ..)| measure);
        occurrences.sort_by(|a, b| {
            a.state.cmp(&b.state).then(measure(b).total_cmp(&measure(a))).then(b.count().cmp(&a.count()))
        });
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
        self.occurrences.iter().map(Occurrence::count).sum()
    }

    pub fn last(&self) -> Option<Millis> {
        self.occurrences
            .iter()
            .flat_map(|occurrence| &occurrence.episodes)
            .filter_map(|episode| episode.last.wall())
            .max()
    }
}
