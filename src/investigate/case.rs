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
    pub layer: Option<Layer>,
    /// The blocked steps that it stands for.
    pub steps: Vec<(NodeId, Layer)>,
}

impl<'a> Case<'a> {
    /// `examined` is the occurrence that was tested, which the finding then speaks of first.
    pub fn new(mut candidate: Candidate<'a>, (examined, tested): (usize, Vec<Tested<'a>>)) -> Self {
        candidate.occurrences[..=examined].rotate_right(1);
        Self { layer: layers::of(candidate.signature, candidate.subject), candidate, tested, steps: Vec::new() }
    }

    pub fn confirmed(&self) -> Option<&Tested<'a>> {
        self.tested.iter().find(|tested| tested.outcome == Outcome::Confirmed)
    }

    /// It names a reason of its own, so no other failure need explain it.
    pub fn knows_why(&self) -> bool {
        self.confirmed()
            .map_or(!self.signature.is_symptom(), |tested| !tested.found.is_delegated && !tested.suspect.symptom)
    }
}

impl<'a> std::ops::Deref for Case<'a> {
    type Target = Candidate<'a>;

    fn deref(&self) -> &Candidate<'a> {
        &self.candidate
    }
}
