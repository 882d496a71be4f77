//! All lines and captured state that satisfied a signature's conditions, indexed by list and node.

use std::collections::BTreeMap;

use super::answered::Answered;
use super::dossier::{Dossier, NodeInput};
use super::episode::Episode;
use super::file::{Log, NAMELESS, NodeId};
use crate::scan::{Observation, Owner, Sample, Series};
use crate::signature::SignatureId;
use crate::time::Millis;

/// The lines, or the captured state, that satisfied a condition.
#[derive(Clone, Copy)]
pub enum Trace<'a> {
    Lines(&'a Log<'a>, &'a Series),
    /// With the index of the file.
    State(usize, &'a Observation),
}

impl<'a> Trace<'a> {
    pub fn lines(&self) -> Option<(&'a Log<'a>, &'a Series)> {
        match *self {
            Trace::Lines(log, series) => Some((log, series)),
            Trace::State(..) => None,
        }
    }

    /// Captured state, and lines whose times cannot be compared, are near everything.
    pub fn is_near(&self, dossier: &Dossier, episode: &Episode, margin: Millis) -> bool {
        self.lines().is_none_or(|(log, series)| {
            let point = |at| dossier.point(log.file, log.node, at);
            series.runs.iter().any(|run| episode.is_within(margin, point(run.first), point(run.last)).unwrap_or(true))
        })
    }

    pub fn last_sample(&self) -> Option<&'a Sample> {
        match *self {
            Trace::Lines(_, series) => Some(&series.last),
            Trace::State(_, seen) => seen.quotes.first(),
        }
    }

    pub fn file(&self) -> usize {
        match self {
            Trace::Lines(log, _) => log.file,
            Trace::State(file, _) => *file,
        }
    }
}

#[derive(Clone, Copy)]
pub struct ConditionMatch<'a> {
    pub origin: NodeInput,
    pub subject: Option<&'a str>,
    pub yields_to: &'a [SignatureId],
    pub trace: Trace<'a>,
}

impl Answered {
    pub fn matches<'a>(&'a self, dossier: &Dossier) -> impl Iterator<Item = ConditionMatch<'a>> + use<'a> {
        let origin = dossier.origin(self.quotes.first().map_or(0, |(file, _)| *file), self.node);
        self.quotes.iter().map(move |(file, seen)| ConditionMatch {
            origin,
            subject: seen.subject.as_deref(),
            yields_to: &[],
            trace: Trace::State(*file, seen),
        })
    }
}

/// All that was seen, by what it satisfied and on which node.
pub struct Index<'a>(pub BTreeMap<Owner, BTreeMap<usize, Vec<ConditionMatch<'a>>>>);

impl<'a> Index<'a> {
    pub fn new(dossier: &'a Dossier, answered: &'a [Answered]) -> Self {
        let mut index = Self(BTreeMap::new());
        answered
            .iter()
            .flat_map(|answer| answer.matches(dossier).map(|found| (answer.owner, found)))
            .for_each(|(owner, found)| index.add(owner, found));
        for (file, observation) in dossier
            .files
            .iter()
            .enumerate()
            .flat_map(|(at, file)| file.scanned.observations.iter().map(move |seen| (at, seen)))
        {
            let origin = dossier.origin(file, dossier.nodes.of(&dossier.files[file], observation.node.as_deref()));
            index.add(
                observation.owner,
                ConditionMatch {
                    origin,
                    subject: observation.subject.as_deref(),
                    yields_to: &[],
                    trace: Trace::State(file, observation),
                },
            );
        }
        for log in &dossier.logs {
            let mut all: Vec<_> = log.track.series.iter().collect();
            all.sort_unstable_by_key(|(key, _)| *key);
            for (key, series) in all {
                let origin = dossier.origin(log.file, log.node);
                index.add(
                    key.owner,
                    ConditionMatch {
                        origin,
                        subject: key.subject.as_deref(),
                        yields_to: &key.yields_to,
                        trace: Trace::Lines(log, series),
                    },
                );
            }
        }
        index.0.values_mut().flat_map(BTreeMap::values_mut).for_each(Vec::shrink_to_fit);
        index
    }

    fn add(&mut self, owner: Owner, seen: ConditionMatch<'a>) {
        self.0.entry(owner).or_default().entry(seen.origin.node).or_insert_with(|| Vec::with_capacity(1)).push(seen);
    }

    /// What satisfies a list of a signature, for a node and subject.
    pub fn related(&self, owner: Owner, node: NodeId, subject: Option<&str>) -> Vec<ConditionMatch<'a>> {
        let Some(by_node) = self.0.get(&owner) else { return Vec::new() };
        let lists: Vec<_> = match node {
            NAMELESS => by_node.values().collect(),
            node => [node, NAMELESS].iter().filter_map(|node| by_node.get(node)).collect(),
        };
        let is_about = |seen: &&ConditionMatch| seen.subject.zip(subject).is_none_or(|(theirs, ours)| theirs == ours);
        lists.into_iter().flatten().filter(is_about).copied().collect()
    }
}
