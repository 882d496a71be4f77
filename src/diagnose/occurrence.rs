//! One signature about one subject on one node: its lines, its captured state, and what was made of them.

use super::dossier::NodeInput;
use super::episode::Episode;
use super::file::{Log, NodeId};
use super::index::{ConditionMatch, Index, Trace};
use crate::report::State;
use crate::scan::{Owner, Sample};
use crate::signature::{List, SignatureId};

pub struct Occurrence<'a> {
    pub signature: SignatureId,
    pub subject: Option<&'a str>,
    pub origin: NodeInput,
    /// The node that its lines complain of, if that is another than their own.
    pub about: Option<NodeId>,
    pub traces: Vec<Trace<'a>>,
    /// What satisfied each `with`.
    pub circumstances: Vec<(&'a Log<'a>, &'a Sample)>,
    pub recovery: Option<(&'a Log<'a>, &'a Sample)>,
    pub episodes: Vec<Episode>,
    pub state: State,
    pub reason: String,
}

impl<'a> Occurrence<'a> {
    pub fn new(signature: SignatureId, subject: Option<&'a str>, origin: NodeInput, traces: Vec<Trace<'a>>) -> Self {
        Self {
            signature,
            subject,
            origin,
            about: None,
            traces,
            circumstances: Vec::new(),
            recovery: None,
            episodes: Vec::new(),
            state: State::Active,
            reason: String::new(),
        }
    }

    /// The node where the failure is.
    pub fn node(&self) -> NodeId {
        self.about.unwrap_or(self.origin.node)
    }

    /// Whether its subject is this service or pod, in whichever namespace.
    pub fn has_subject(&self, name: &str) -> bool {
        self.subject.is_some_and(|subject| subject.rsplit('/').next() == Some(name))
    }

    pub fn last_sample(&self) -> Option<&'a Sample> {
        self.traces.iter().find_map(Trace::last_sample)
    }

    pub fn count(&self) -> u64 {
        let observed = self.traces.iter().map(|trace| if let Trace::State(_, seen) = trace { seen.count } else { 0 });
        self.episodes.iter().map(Episode::count).sum::<u64>().max(observed.max().unwrap_or(0))
    }

    /// The line with the largest measure, if the signature has a threshold.
    pub fn worst(&self) -> Option<(f64, &'a Log<'a>, &'a Sample)> {
        let measured = self
            .traces
            .iter()
            .filter_map(Trace::lines)
            .filter_map(|(log, series)| series.worst.as_ref().map(|(measure, sample)| (*measure, log, sample)));
        measured.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Whether the captured state shows it.
    pub fn is_observed(&self) -> bool {
        self.traces.iter().any(|trace| trace.lines().is_none())
    }

    pub fn related(&self, index: &Index<'a>, list: List) -> Vec<ConditionMatch<'a>> {
        index.related(Owner { signature: self.signature, list }, self.origin.node, self.subject)
    }
}
