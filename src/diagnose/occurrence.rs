//! One signature about one subject on one node: its lines, its captured state, and what was made of them.

use super::dossier::NodeInput;
use super::episode::Episode;
use super::file::Log;
use super::index::{ConditionMatch, Index, Trace};
use crate::report::State;
use crate::scan::{Owner, Sample};
use crate::signature::{List, SignatureId};

pub struct Occurrence<'a> {
    pub signature: SignatureId,
    pub subject: Option<&'a str>,
    pub origin: NodeInput,
    pub traces: Vec<Trace<'a>>,
    /// What satisfied each `with`.
    pub circumstances: Vec<(&'a Log<'a>, &'a Sample)>,
    pub recovery: Option<(&'a Log<'a>, &'a Sample)>,
    pub episodes: Vec<Episode>,
    pub state: State,
    pub reason: String,
}

impl<'a> Occurrence<'a> {
    /// Whether the captured state shows it.
    pub fn is_observed(&self) -> bool {
        self.traces.iter().any(|trace| trace.lines().is_none())
    }

    pub fn related(&self, index: &Index<'a>, list: List) -> Vec<ConditionMatch<'a>> {
        index.related(Owner { signature: self.signature, list }, self.origin.node, self.subject)
    }
}
