//! Each node's path to Ready: which steps it has passed, which one blocks it, and which only wait.

use rayon::prelude::*;

use super::layers::{self, traits};
use crate::diagnose::dossier::{Dossier, NodeInput};
use crate::diagnose::evidence::of_proof;
use crate::diagnose::file::NodeId;
use crate::diagnose::history::{BootHistory, JUST_BOOTED};
use crate::diagnose::occurrence::Occurrence;
use crate::model::{self, Answer, Obstacle, Proof, Standing};
use crate::report::{self, State, StepStatus};
use crate::signature::Database;
use crate::time::{MINUTE, Millis};
use crate::vocabulary::Layer;

/// What a step gets after a restart of its own, or after the one that it needs has come up.
const CATCHING_UP: Millis = MINUTE;

pub struct Step<'a> {
    pub layer: Layer,
    pub status: StepStatus,
    pub component: Option<String>,
    pub container: Option<String>,
    pub proofs: Vec<Proof<'a>>,
    /// How long it has been as it is.
    pub age: Option<Millis>,
    pub has_failed: bool,
    /// The occurrence that blocks it, where the state alone does not tell.
    pub shown_by: Option<usize>,
}

impl Step<'_> {
    /// The names that the component's log may have.
    pub fn programs(&self) -> impl Iterator<Item = &str> + Clone {
        self.component.iter().chain(&self.container).map(String::as_str)
    }
}

pub struct Paths<'a>(Vec<Vec<Step<'a>>>);

impl<'a> Paths<'a> {
    pub fn of(database: &Database, dossier: &'a Dossier, occurrences: &[Occurrence]) -> Self {
        let mut down: Vec<Vec<(Layer, usize)>> = vec![Vec::new(); dossier.nodes.len()];
        for (index, occurrence) in occurrences
            .iter()
            .enumerate()
            .filter(|(_, occurrence)| occurrence.state == State::Active && occurrence.about.is_none())
        {
            let signature = &database.signatures[occurrence.signature];
            let layer = layers::step_down(signature, occurrence);
            down[occurrence.origin.node].extend(layer.map(|layer| (layer, index)));
        }
        Self(down.par_iter().enumerate().map(|(node, down)| Walk::new(dossier, node, down).steps()).collect())
    }

    pub fn step(&self, node: NodeId, layer: Layer) -> Option<&Step<'a>> {
        self.0[node].iter().find(|step| step.layer == layer)
    }

    pub fn status(&self, node: NodeId, layer: Layer) -> StepStatus {
        self.step(node, layer).map_or(StepStatus::Unknown, |step| step.status)
    }

    pub fn blocked(&self) -> impl Iterator<Item = (NodeId, &Step<'a>)> {
        let all = self.0.iter().enumerate().flat_map(|(node, steps)| steps.iter().map(move |step| (node, step)));
        all.filter(|(_, step)| step.status == StepStatus::Blocked)
    }

    /// Whether a later step waits for this one.
    pub fn holds_up(&self, node: NodeId, layer: Layer) -> bool {
        self.0[node].iter().any(|step| {
            step.status == StepStatus::Waiting && step.layer != Layer::Ready && layers::stands_on(step.layer, layer)
        })
    }

    pub fn answer(dossier: &Dossier, node: NodeId, step: &Step<'a>) -> Answer<'a> {
        let mut answer = Answer::new("step", node);
        answer
            .say("step", step.layer.to_string())
            .say("status", step.status.to_string())
            .say("component", step.component.clone())
            .say("has_failed", step.has_failed)
            .say("host", dossier.cluster.label(node))
            .say("role", dossier.cluster.nodes[node].role().map(|role| role.to_string()))
            .add("status", &step.proofs);
        answer
    }

    pub fn of_node(&self, node: NodeId) -> &[Step<'a>] {
        &self.0[node]
    }

    /// `quote_of` gives a finding's line, for a step that only a finding blocks.
    pub fn rows(
        &self,
        dossier: &Dossier,
        node: NodeId,
        quote_of: impl Fn(usize) -> Option<report::Evidence>,
    ) -> Vec<report::Step> {
        let row = |step: &Step| {
            let proofs = step.proofs.iter().take(if step.status == StepStatus::Blocked { 3 } else { 1 });
            let quotes = proofs.map(|proof| of_proof(dossier, node, proof).without_context());
            report::Step {
                step: step.layer,
                status: step.status,
                component: step.component.clone(),
                evidence: quotes.chain(step.shown_by.and_then(&quote_of)).collect(),
            }
        };
        let is_shown = self.0[node].iter().any(|step| step.status != StepStatus::Unknown);
        self.0[node].iter().filter(|_| is_shown).map(row).collect()
    }
}

struct Walk<'w, 'a> {
    standings: Vec<(Layer, Standing<'a>)>,
    /// The steps that an active occurrence says are down, each with its index.
    down: &'w [(Layer, usize)],
    uptime: Option<Millis>,
    is_captured: bool,
    was_down_before_boot: bool,
    steps: Vec<Step<'a>>,
}

impl<'w, 'a> Walk<'w, 'a> {
    fn new(dossier: &'a Dossier, node: NodeId, down: &'w [(Layer, usize)]) -> Self {
        let known = &dossier.nodes[node];
        let standings = layers::steps()
            .filter(|_| !known.is_hearsay)
            .map(|layer| (layer, model::standing(&dossier.cluster, node, layer)));
        let was_down_before_boot =
            known.is_captured && BootHistory::new(dossier, NodeInput { node, paste: None }).was_down_before_boot();
        Self {
            standings: standings.collect(),
            down,
            uptime: known.clock.uptime(),
            is_captured: known.is_captured,
            was_down_before_boot,
            steps: Vec::new(),
        }
    }

    fn steps(mut self) -> Vec<Step<'a>> {
        for (layer, standing) in &self.standings {
            let blank = Step {
                layer: *layer,
                status: StepStatus::Unknown,
                component: None,
                container: None,
                proofs: Vec::new(),
                age: None,
                has_failed: false,
                shown_by: None,
            };
            let step = match standing {
                Standing::Skipped => continue,
                Standing::Met(proof, age) => {
                    Step { status: StepStatus::Ok, proofs: vec![proof.clone()], age: *age, ..blank }
                }
                Standing::Unmet(obstacle) => {
                    let Obstacle { component, container, proofs, age, has_failed } = obstacle.clone();
                    Step {
                        status: self.status_of(*layer, obstacle),
                        component,
                        container,
                        proofs,
                        age,
                        has_failed,
                        ..blank
                    }
                }
                Standing::Unknown if self.waits(*layer, false) => Step { status: StepStatus::Waiting, ..blank },
                Standing::Unknown => {
                    match self.finding_on(*layer).filter(|_| !self.is_captured || self.is_stuck_after(*layer)) {
                        Some(finding) => Step { status: StepStatus::Blocked, shown_by: Some(finding), ..blank },
                        None => blank,
                    }
                }
            };
            self.steps.push(step);
        }
        self.steps
    }

    fn finding_on(&self, layer: Layer) -> Option<usize> {
        self.down.iter().find(|(down, _)| *down == layer).map(|(_, finding)| *finding)
    }

    fn status_of(&self, layer: Layer, obstacle: &Obstacle) -> StepStatus {
        let is_earlier_steps =
            obstacle.component.is_some() && self.steps.iter().any(|step| step.component == obstacle.component);
        let is_own_failure =
            obstacle.has_failed && !is_earlier_steps && matches!(layer, Layer::Kubelet | Layer::Etcd | Layer::Ready);
        match self.is_overdue(layer, obstacle) {
            _ if self.waits(layer, is_own_failure) => StepStatus::Waiting,
            Some(true) => StepStatus::Blocked,
            Some(false) => StepStatus::Starting,
            None if obstacle.has_failed || self.finding_on(layer).is_some() => StepStatus::Blocked,
            None => StepStatus::Unknown,
        }
    }

    /// A service that ran and failed had its network and its time, so it can wait only for what it runs on.
    fn waits(&self, layer: Layer, has_run: bool) -> bool {
        traits(layer).needs.iter().any(|&need| {
            let counts = !has_run || matches!(need, Layer::Volumes | Layer::Images | Layer::Cri);
            match self.steps.iter().find(|step| step.layer == need).map(|step| step.status) {
                Some(StepStatus::Ok) => false,
                Some(StepStatus::Unknown) | None => counts && need.is_step() && self.waits(need, has_run),
                Some(_) => counts,
            }
        })
    }

    /// Nothing if no clock tells, as in a paste.
    fn is_overdue(&self, layer: Layer, obstacle: &Obstacle) -> Option<bool> {
        let normal = if obstacle.has_failed { JUST_BOOTED } else { traits(layer).normal?.0 };
        let Some(uptime) = self.uptime.filter(|_| self.is_captured) else {
            return obstacle.age.filter(|_| !obstacle.has_failed).map(|age| age >= normal);
        };
        let needs =
            self.steps.iter().filter(|step| traits(layer).needs.contains(&step.layer) && step.status == StepStatus::Ok);
        let is_catching_up =
            !obstacle.has_failed && needs.filter_map(|need| need.age).chain(obstacle.age).any(|age| age < CATCHING_UP);
        Some(self.was_down_before_boot || (uptime >= normal && !is_catching_up))
    }

    /// Whether a step that needs this one is unmet, and past its time.
    fn is_stuck_after(&self, layer: Layer) -> bool {
        self.standings.iter().any(|(later, standing)| {
            let is_needed = traits(*later).needs.contains(&layer) && (*later != Layer::Ready || layer == Layer::Cni);
            matches!(standing, Standing::Unmet(obstacle) if is_needed && !(obstacle.has_failed && matches!(later, Layer::Kubelet | Layer::Etcd)) && self.is_overdue(*later, obstacle) == Some(true))
        })
    }
}
