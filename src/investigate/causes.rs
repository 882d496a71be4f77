//! Links causes to their symptoms: by what signatures declare, by suspects, by blocked steps and along the layers.

use rayon::prelude::*;

use super::case::Case;
use super::layers::{self, traits};
use super::path::Paths;
use super::timing;
use crate::diagnose::dossier::Dossier;
use crate::diagnose::file::NAMELESS;
use crate::diagnose::occurrence::Occurrence;
use crate::report::{State, StepStatus};
use crate::scan::OTHERS;
use crate::signature::{Scope, Subject};
use crate::vocabulary::{Layer, Severity};

/// For each finding, those that explain it. It has no cycles.
pub struct Causes(pub Vec<Vec<usize>>);

/// Why one finding may explain another. Where links would form a circle, the stronger ones are kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bond {
    /// The cause stands for a blocked step, and the symptom is of that step or of one that waits for it.
    Blocked,
    /// A confirmed suspect of the symptom names the cause, or one of the two is the proof of the other.
    Suspected,
    Declared,
    /// The cause is an error in the log of the program that the symptom says is down.
    OwnLog,
    Layered,
}

impl Causes {
    pub fn link(dossier: &Dossier, paths: &Paths, cases: &[Case]) -> Self {
        let linker = Linker {
            dossier,
            paths,
            has_api_server: dossier.cluster.has_api_server().is_some(),
            has_several_nodes: dossier.nodes.iter().filter(|node| node.is_captured).count() > 1,
        };
        let mut links: Vec<_> = cases
            .par_iter()
            .enumerate()
            .flat_map_iter(|(symptom, case)| {
                linker.causes_of(cases, case).into_iter().map(move |(bond, cause)| (bond, symptom, cause))
            })
            .collect();
        links.sort_unstable();
        let mut causes = Self(vec![Vec::new(); cases.len()]);
        for (_, symptom, cause) in links {
            if cause != symptom && !causes.ancestors(cause).contains(&symptom) {
                causes.0[symptom].push(cause);
            }
        }
        causes
    }

    pub fn ancestors(&self, finding: usize) -> Vec<usize> {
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

struct Linker<'l> {
    dossier: &'l Dossier<'l>,
    paths: &'l Paths<'l>,
    has_api_server: bool,
    has_several_nodes: bool,
}

fn is_together(a: &Occurrence, b: &Occurrence) -> bool {
    a.origin.overlaps(b.origin) || a.node() == b.node()
}

impl Linker<'_> {
    /// A symptom folds away only if it is explained on every node where it is worst.
    fn causes_of(&self, cases: &[Case], symptom: &Case) -> Vec<(Bond, usize)> {
        let worst: Vec<_> = symptom
            .occurrences
            .iter()
            .filter(|occurrence| occurrence.state == symptom.state() && occurrence.state != State::Harmless)
            .collect();
        let mut is_explained = vec![false; worst.len()];
        let mut causes = Vec::new();
        for (index, cause) in cases
            .iter()
            .enumerate()
            .filter(|(_, cause)| cause.state() != State::Harmless && !std::ptr::eq(*cause, symptom))
        {
            let bonds = self.possible_bonds(cause, symptom);
            let mut strongest: Option<Bond> = None;
            for (to, is_explained) in worst.iter().zip(&mut is_explained).filter(|_| !bonds.is_empty()) {
                let holds = |bond: &&Bond| {
                    cause.occurrences.iter().any(|from| self.holds(**bond, (cause, from), (symptom, to)))
                };
                if let Some(&bond) = bonds.iter().filter(|_| !(*is_explained && strongest.is_some())).find(holds) {
                    (*is_explained, strongest) = (true, Some(strongest.map_or(bond, |known| known.min(bond))));
                }
            }
            causes.extend(strongest.map(|bond| (bond, index)));
        }
        if is_explained.contains(&false) { Vec::new() } else { causes }
    }

    /// By the two signatures alone.
    fn possible_bonds(&self, cause: &Case, symptom: &Case) -> Vec<Bond> {
        let (from, to) = (cause.signature, symptom.signature);
        let is_lead = !symptom.steps.is_empty();
        // Its suspects have been tested, and the cause is one that was ruled out, or another was confirmed.
        // The end of its own line narrows a symptom down, but a cause that names it may still be behind that.
        let is_settled = symptom.confirmed().is_some_and(|tested| !tested.suspect.rests_on_the_line())
            && symptom.knows_why()
            || symptom.tested.iter().any(|tested| {
                tested.outcome == crate::report::Outcome::RuledOut && tested.suspect.finding.contains(&from.id)
            });
        let tells_why = from.severity >= Severity::Error && (!from.general || from.is_crash());
        let is_below = cause.layer.zip(symptom.layer).is_some_and(|(lower, upper)| layers::stands_on(upper, lower));
        let bonds = [
            (Bond::Blocked, !cause.steps.is_empty()),
            (
                Bond::Suspected,
                symptom.confirmed().is_some_and(|tested| tested.found.finding.as_ref() == Some(&from.id))
                    || (!is_lead && self.is_proved_by(symptom, cause))
                    || (!cause.steps.is_empty() && self.is_proved_by(cause, symptom)),
            ),
            (Bond::Declared, from.explains(&to.id) && !is_settled && !(is_lead && self.is_beside_the_path(cause))),
            (Bond::OwnLog, !is_lead && tells_why && (to.names_failed_program() || to.is_crash())),
            (Bond::Layered, is_below && from.severity >= Severity::Warning && !symptom.knows_why()),
        ];
        bonds.into_iter().filter(|(_, is_possible)| *is_possible).map(|(bond, _)| bond).collect()
    }

    /// Its suspect was confirmed by what the other finding reports, so the two are one fact.
    fn is_proved_by(&self, case: &Case, other: &Case) -> bool {
        let proof = case.confirmed().filter(|tested| !tested.suspect.reads_the_line());
        proof.and_then(|tested| tested.found.evidence.first()).is_some_and(|proof| {
            let mut traces = other.occurrences.iter().flat_map(|occurrence| &occurrence.traces);
            traces.any(|trace| {
                self.dossier.files[trace.file()].entry.path == proof.path
                    && trace.last_sample().is_some_and(|sample| sample.excerpt.text == proof.text)
            })
        })
    }

    /// Its own step is passed wherever it occurs, so it is not what blocks a later one.
    fn is_beside_the_path(&self, cause: &Case) -> bool {
        cause.layer.is_some_and(|layer| {
            layer.is_step()
                && cause.signature.is_symptom()
                && cause.occurrences.iter().all(|from| self.paths.status(from.node(), layer) == StepStatus::Ok)
        })
    }

    fn holds(&self, bond: Bond, (cause, from): (&Case, &Occurrence), (symptom, to): (&Case, &Occurrence)) -> bool {
        let is_in_scope = is_together(from, to) || cause.signature.scope == Scope::Cluster;
        // A paste that names no node can be of any, so it is not the cause of what one node's own files show.
        let is_stray = self.has_several_nodes
            && from.node() == NAMELESS
            && to.origin.paste.is_none()
            && cause.signature.scope == Scope::Node;
        match bond {
            _ if is_stray => false,
            Bond::Blocked => {
                to.state == State::Active
                    && cause
                        .steps
                        .iter()
                        .any(|&(node, step)| node == from.node() && self.waits(symptom, to, node, step))
            }
            Bond::Suspected => timing::overlap(from, to),
            Bond::Declared => {
                let is_same_kind =
                    cause.signature.subject.is_some() && cause.signature.subject == symptom.signature.subject;
                let is_same_subject =
                    from.subject.zip(to.subject).is_none_or(|(a, b)| a == b || a == OTHERS || b == OTHERS);
                is_in_scope && (!is_same_kind || is_same_subject) && timing::overlap(from, to)
            }
            Bond::OwnLog => {
                let is_own_log = to.subject.is_some_and(|subject| {
                    from.traces.iter().any(|trace| self.dossier.files[trace.file()].is_log_of(subject))
                });
                from.origin.overlaps(to.origin) && is_own_log && timing::overlap(from, to)
            }
            Bond::Layered => cause.layer.is_some_and(|layer| {
                let can_harm = traits(layer).degrades
                    || !matches!(self.paths.status(from.node(), layer), StepStatus::Ok)
                        && layers::step_down(cause.signature, from).is_some();
                let is_felt = is_together(from, to) || self.is_felt_elsewhere(layer, symptom);
                let is_enough = symptom.steps.is_empty()
                    || (cause.signature.severity >= Severity::Error && !self.is_beside_the_path(cause))
                    || layer == Layer::Memory;
                can_harm && is_felt && is_enough && timing::supports(from, cause.signature.severity, to)
            }),
        }
    }

    /// Other nodes feel etcd and the API server, and whatever slows those down on a control plane.
    fn is_felt_elsewhere(&self, layer: Layer, symptom: &Case) -> bool {
        traits(layer).shared && symptom.layer >= Some(Layer::Etcd) && symptom.steps.is_empty()
    }

    /// Whether the symptom follows from a step that is blocked on a node.
    fn waits(&self, symptom: &Case, to: &Occurrence, node: usize, step: Layer) -> bool {
        let component = self.paths.step(node, step).and_then(|step| step.component.as_deref());
        if to.node() != node && to.origin.node != node && to.origin.node != NAMELESS {
            // Without an API server, no node gets past its endpoint.
            let stops_the_api = self.dossier.cluster.nodes[node].is_control_plane()
                && (step == Layer::StaticPods || layers::stands_on(Layer::StaticPods, step));
            return stops_the_api
                && !self.has_api_server
                && symptom.layer >= Some(Layer::Endpoint)
                && !symptom.knows_why();
        }
        let is_of_component = component.is_some_and(|component| {
            to.has_subject(component)
                || to.traces.iter().all(|trace| self.dossier.files[trace.file()].is_log_of(component))
        });
        match symptom.layer {
            _ if is_of_component && symptom.steps.is_empty() => true,
            Some(layer) if layer == step => symptom.steps.is_empty() && !symptom.knows_why(),
            Some(layer) if layers::stands_on(layer, step) => match self.paths.status(node, layer) {
                StepStatus::Waiting => true,
                StepStatus::Blocked => false,
                _ => {
                    !symptom.knows_why()
                        && (!layer.is_step() || self.paths.holds_up(node, step) || symptom.signature.startup)
                }
            },
            // What only says that a service or the machine is not up.
            None => {
                symptom.signature.general
                    && matches!(symptom.signature.subject, None | Some(Subject::Service))
                    && symptom.signature.startup
                    && to.is_observed()
            }
            Some(_) => false,
        }
    }
}
