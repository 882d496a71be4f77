//! A candidate finding, with what the investigation has made of it.

use super::layers;
use super::suspects::Tested;
use crate::diagnose::candidate::Candidate;
use crate::diagnose::file::NodeId;
use crate::report::Outcome;
use crate::vocabulary::Layer;

pub struct Case<'a> {
    pub candidate: Candidate<'a>,
    pub tested: Vec<Tested<'a>>,
    /// The outcomes on the other nodes that were examined.
    elsewhere: Vec<(NodeId, Vec<Tested<'a>>)>,
    pub layer: Option<Layer>,
    /// The blocked steps that it stands for.
    pub steps: Vec<(NodeId, Layer)>,
}

impl<'a> Case<'a> {
    /// `examined` are the outcomes for its first occurrences.
    pub fn new(candidate: Candidate<'a>, examined: Vec<Vec<Tested<'a>>>) -> Self {
        let elsewhere = candidate.occurrences.iter().map(|occurrence| occurrence.node()).zip(examined).collect();
        let layer = layers::of(candidate.signature, candidate.subject);
        let mut case = Self { layer, candidate, tested: Vec::new(), elsewhere, steps: Vec::new() };
        case.choose_first();
        case
    }

    /// The finding speaks first of a node on which a suspect is confirmed, or else of the worst.
    fn choose_first(&mut self) {
        let chosen = self.elsewhere.iter().position(|(_, tested)| confirmed(tested).is_some()).unwrap_or(0);
        if chosen < self.elsewhere.len() {
            self.tested = self.elsewhere.remove(chosen).1;
            self.candidate.occurrences[..=chosen].rotate_right(1);
        }
    }

    /// Drops the nodes whose step it does not stand for, and with them what was found there.
    pub fn keep_to_its_steps(&mut self) {
        let tested = std::mem::take(&mut self.tested);
        self.elsewhere.splice(0..0, self.candidate.occurrences.first().map(|first| (first.node(), tested)));
        let is_kept = |node: NodeId| self.steps.iter().any(|(own, _)| *own == node);
        self.candidate.occurrences.retain(|occurrence| is_kept(occurrence.node()));
        self.elsewhere.retain(|(node, _)| is_kept(*node));
        self.choose_first();
    }

    pub fn confirmed(&self) -> Option<&Tested<'a>> {
        confirmed(&self.tested)
    }

    /// A node that was not examined is taken to be like the first.
    pub fn confirmed_on(&self, node: NodeId) -> Option<&Tested<'a>> {
        let is_first = self.occurrences.first().is_some_and(|first| first.node() == node);
        let own = self.elsewhere.iter().find(|(other, _)| *other == node && !is_first);
        confirmed(own.map_or(&self.tested, |(_, tested)| tested))
    }

    /// It names a reason of its own, so no other failure need explain it.
    pub fn knows_why(&self) -> bool {
        self.is_told_by(self.confirmed())
    }

    pub fn knows_why_on(&self, node: NodeId) -> bool {
        self.is_told_by(self.confirmed_on(node))
    }

    fn is_told_by(&self, confirmed: Option<&Tested>) -> bool {
        confirmed.map_or(!self.signature.is_symptom(), |tested| !tested.found.is_delegated && !tested.suspect.symptom)
    }
}

fn confirmed<'t, 'a>(tested: &'t [Tested<'a>]) -> Option<&'t Tested<'a>> {
    tested.iter().find(|tested| tested.outcome == Outcome::Confirmed)
}

impl<'a> std::ops::Deref for Case<'a> {
    type Target = Candidate<'a>;

    fn deref(&self) -> &Candidate<'a> {
        &self.candidate
    }
}
