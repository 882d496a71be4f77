//! How one step of the path to Ready stands, with its proof.

use super::known::{Cited, Proof};
use crate::time::Millis;
use Standing::*;

pub enum Standing<'a> {
    /// With how long it has held, if that is known.
    Met(Proof<'a>, Option<Millis>),
    Unmet(Obstacle<'a>),
    Unknown,
    /// This node does not take the step.
    Skipped,
}

#[derive(Clone)]
pub struct Obstacle<'a> {
    /// The service, pod, link or volume that is not up.
    pub component: Option<String>,
    /// Of a pod, the one that is not up.
    pub container: Option<String>,
    pub proofs: Vec<Proof<'a>>,
    /// How long it has been so.
    pub age: Option<Millis>,
    /// It tried and failed, unlike one that waits or is on its way up.
    pub has_failed: bool,
}

pub fn unmet<'a, 'p>(component: Option<&str>, proofs: impl IntoIterator<Item = Option<&'p Proof<'a>>>) -> Standing<'a>
where
    'a: 'p,
{
    Unmet(Obstacle {
        component: component.map(str::to_owned),
        container: None,
        proofs: proofs.into_iter().flatten().cloned().collect(),
        age: None,
        has_failed: false,
    })
}

pub fn met<'a>(proof: Option<&Proof<'a>>) -> Standing<'a> {
    proof.map_or(Unknown, |proof| Met(proof.clone(), None))
}

pub fn proof<'c, 'a, T>(cited: Option<&'c Cited<'a, T>>) -> Option<&'c Proof<'a>> {
    cited.map(|cited| &cited.proof)
}

impl Standing<'_> {
    pub fn is_unmet(&self) -> bool {
        matches!(self, Unmet(_))
    }

    pub fn since(self, age: Option<Millis>, has_failed: bool) -> Self {
        match self {
            Met(proof, _) => Met(proof, age),
            Unmet(obstacle) => Unmet(Obstacle { age, has_failed, ..obstacle }),
            other => other,
        }
    }
}
