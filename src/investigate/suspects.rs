//! Tests each suspect of a finding against the model, the path to Ready, the logs and the other findings.

use std::collections::HashMap;
use std::sync::OnceLock;

use serde_json::Value;

use super::chain::innermost;
use super::path::Paths;
use crate::diagnose::answered;
use crate::diagnose::candidate::Candidate;
use crate::diagnose::dossier::Dossier;
use crate::diagnose::evidence::{Quoted, of_proof};
use crate::diagnose::file::{NAMELESS, NodeId};
use crate::diagnose::index::{Index, Trace};
use crate::diagnose::occurrence::Occurrence;
use crate::model::{Answer, Proof};
use crate::report::{Evidence, Outcome, Shows, State, StepStatus};
use crate::scan::{Owner, Sample};
use crate::signature::{Captures, Condition, Database, List, Scope, Suspect};
use crate::time::{MINUTE, Millis};
use crate::vocabulary::Layer;

/// How close to the failure a line must be, unless its condition says.
const NEAR: Millis = 10 * MINUTE;
/// Of a finding on many nodes, the worst few are examined.
const EXAMINED: usize = 8;
const QUOTES: usize = 3;

pub struct Tested<'a> {
    pub suspect: &'a Suspect,
    pub outcome: Outcome,
    pub found: Found,
}

/// What decided a suspect.
#[derive(Default)]
pub struct Found {
    pub evidence: Vec<Evidence>,
    pub captures: Captures,
    /// The other finding that is the cause, as its signature's id.
    pub finding: Option<String>,
    /// It was a blocked step or another finding, which tells the cause better than the suspect could.
    pub is_delegated: bool,
}

pub struct Examiner<'e, 'a> {
    database: &'a Database,
    dossier: &'a Dossier<'a>,
    index: &'e Index<'a>,
    paths: &'e Paths<'a>,
    /// By node, each with what `where` runs on.
    answers: Vec<Vec<(OnceLock<Value>, &'e Answer<'a>)>>,
    /// The occurrences that are not harmless, by their signature's id. One that has ended may still be a cause.
    failures: HashMap<&'e str, Vec<(Scope, &'e Occurrence<'a>)>>,
}

impl<'e, 'a> Examiner<'e, 'a> {
    pub fn new(
        database: &'a Database,
        dossier: &'a Dossier,
        index: &'e Index<'a>,
        paths: &'e Paths<'a>,
        answers: &'e [Answer<'a>],
        candidates: &'e [Candidate<'a>],
    ) -> Self {
        let mut by_node = vec![Vec::new(); dossier.nodes.len()];
        answers.iter().for_each(|answer| by_node[answer.node].push((OnceLock::new(), answer)));
        let mut failures: HashMap<_, Vec<_>> = HashMap::new();
        for candidate in candidates {
            let occurrences = candidate.occurrences.iter().filter(|occurrence| occurrence.state != State::Harmless);
            failures
                .entry(candidate.signature.id.as_str())
                .or_default()
                .extend(occurrences.map(|occurrence| (candidate.signature.scope, occurrence)));
        }
        Self { database, dossier, index, paths, answers: by_node, failures }
    }

    /// The outcomes for each of the worst occurrences, in their order.
    pub fn examine(&self, candidate: &Candidate<'a>) -> Vec<Vec<Tested<'a>>> {
        let test_all = |occurrence: &Occurrence<'a>| -> Vec<Tested<'a>> {
            let listed = candidate
                .signature
                .suspects
                .iter()
                .enumerate()
                .flat_map(|(at, entry)| entry.members().iter().map(move |suspect| (at, suspect)));
            listed.map(|(at, suspect)| self.test(occurrence, at, suspect)).collect()
        };
        let is_worst = |found: &&Occurrence| found.state == candidate.state() && found.state != State::Harmless;
        candidate.occurrences.iter().take(EXAMINED).take_while(is_worst).map(test_all).collect()
    }

    fn test(&self, occurrence: &Occurrence<'a>, at: usize, suspect: &'a Suspect) -> Tested<'a> {
        let any = |conditions: &[Condition], list: fn(usize, usize) -> List| {
            conditions
                .iter()
                .enumerate()
                .find_map(|(index, condition)| self.holds(occurrence, condition, list(at, index)))
        };
        let step = |status: StepStatus| self.step(occurrence, suspect.step?, status);
        let ruled_out = || any(&suspect.rule_out, List::RuleOut).or_else(|| step(StepStatus::Ok));
        let confirmed = || {
            self.other_finding(occurrence, suspect)
                .or_else(|| any(&suspect.confirm, List::Confirm))
                .or_else(|| step(StepStatus::Blocked))
        };
        let unshown = || {
            self.own_lines(occurrence)
                .next()
                .filter(|(_, sample)| suspect.rests_on_the_line() && innermost(&sample.excerpt.text).is_some())
        };
        let (outcome, found) = match () {
            () if let Some(found) = ruled_out() => (Outcome::RuledOut, found),
            () if let Some(found) = confirmed() => (Outcome::Confirmed, found),
            () if let Some((file, sample)) = unshown() => (
                Outcome::RuledOut,
                Found {
                    evidence: vec![self.quote(file, occurrence.origin.node, sample, Shows::Failure)],
                    ..Found::default()
                },
            ),
            () => (Outcome::Unknown, Found::default()),
        };
        Tested { suspect, outcome, found }
    }

    fn own_lines(&self, occurrence: &Occurrence<'a>) -> impl Iterator<Item = (usize, &'a Sample)> {
        let samples = |trace: &Trace<'a>| match *trace {
            Trace::Lines(log, series) => {
                [&series.last].into_iter().chain(series.samples()).map(|sample| (log.file, sample)).collect::<Vec<_>>()
            }
            Trace::State(file, seen) => seen.quotes.iter().map(|sample| (file, sample)).collect(),
        };
        occurrence.traces.iter().take(EXAMINED).flat_map(samples)
    }

    fn holds(&self, occurrence: &Occurrence<'a>, condition: &Condition, list: List) -> Option<Found> {
        let mut found = Found::default();
        if !condition.line.is_empty() {
            let tested = || {
                self.own_lines(occurrence)
                    .map(|(file, sample)| Some((file, sample, condition.test_own_line(&sample.excerpt.text)?)))
            };
            // One line is enough to confirm, but only all of them can rule out.
            let (file, sample, captures) = tested()
                .flatten()
                .next()
                .filter(|_| matches!(list, List::Confirm(..)) || tested().all(|line| line.is_some()))?;
            found = Found {
                evidence: vec![self.quote(file, occurrence.origin.node, sample, Shows::Failure)],
                captures,
                ..found
            };
        }
        let (evidence, captures) = match () {
            () if condition.contains.is_empty() && condition.resource.is_none() => return Some(found),
            // What is so at capture says nothing about a failure that is over.
            () if condition.resource.is_some() && !occurrence.state.is_open() => return None,
            () if condition.is_on_model() => self.on_model(occurrence, condition)?,
            () => self.in_scan(occurrence, condition, list)?,
        };
        found.evidence.splice(0..0, evidence);
        found.captures.extend(captures);
        Some(found)
    }

    /// A line that names no node is about the only one that the input shows.
    fn node_of(&self, occurrence: &Occurrence) -> [NodeId; 2] {
        let mut shown = (1..self.dossier.nodes.len()).filter(|&node| !self.dossier.nodes[node].is_hearsay);
        let only = shown.next().filter(|_| shown.next().is_none() && occurrence.node() == NAMELESS);
        [only.unwrap_or(occurrence.node()), NAMELESS]
    }

    fn on_model(&self, occurrence: &Occurrence<'a>, condition: &Condition) -> Option<(Vec<Evidence>, Captures)> {
        let mut answers = self
            .node_of(occurrence)
            .into_iter()
            .flat_map(|node| &self.answers[node])
            .filter(|(_, answer)| condition.resource.as_deref() == Some(answer.resource));
        answers.find_map(|(frame, answer)| {
            let (captures, proofs) = answered::test(condition, frame.get_or_init(|| answered::frame(answer)), answer)?;
            // A link's answer counts only for the link that the finding is about.
            let is_its =
                answer.resource != "link" || occurrence.subject.is_none_or(|subject| answer.value["name"] == subject);
            is_its.then(|| (self.cite(answer.node, proofs), captures))
        })
    }

    fn in_scan(
        &self,
        occurrence: &Occurrence<'a>,
        condition: &Condition,
        list: List,
    ) -> Option<(Vec<Evidence>, Captures)> {
        let margin = condition.near.map_or(NEAR, |near| near.0);
        let related =
            self.index.related(Owner { signature: occurrence.signature, list }, occurrence.node(), occurrence.subject);
        let found = related.iter().find(|found| {
            occurrence.episodes.last().is_none_or(|episode| found.trace.is_near(self.dossier, episode, margin))
        })?;
        let (sample, shows) = (
            found.trace.last_sample()?,
            if found.trace.lines().is_some() { Shows::Circumstance } else { Shows::CapturedState },
        );
        Some((
            vec![self.quote(found.trace.file(), found.origin.node, sample, shows)],
            sample.captures.iter().cloned().collect(),
        ))
    }

    /// A worker depends on the control plane's steps: one that passes is enough, and all must be blocked.
    fn step(&self, occurrence: &Occurrence<'a>, layer: Layer, status: StepStatus) -> Option<Found> {
        let [node, _] = self.node_of(occurrence);
        let is_own = self.paths.step(node, layer).is_some_and(|step| step.status != StepStatus::Unknown)
            || !matches!(layer, Layer::Etcd | Layer::StaticPods);
        let nodes: Vec<NodeId> =
            if is_own { vec![node] } else { self.dossier.cluster.control_planes().map(|(node, _)| node).collect() };
        let is_unanimous =
            status == StepStatus::Ok || nodes.iter().all(|&node| self.paths.status(node, layer) == status);
        let (node, step) = nodes
            .into_iter()
            .find_map(|node| Some((node, self.paths.step(node, layer).filter(|step| step.status == status)?)))?;
        let evidence = self.cite(node, step.proofs.iter().collect());
        (is_unanimous && occurrence.state == State::Active && !evidence.is_empty()).then(|| Found {
            evidence,
            is_delegated: true,
            ..Found::default()
        })
    }

    fn other_finding(&self, occurrence: &Occurrence<'a>, suspect: &Suspect) -> Option<Found> {
        suspect.finding.iter().find_map(|id| {
            let is_cause = |(scope, other): &&(Scope, &Occurrence)| {
                let is_there = *scope == Scope::Cluster
                    || [other.node(), occurrence.node()].contains(&NAMELESS)
                    || other.node() == occurrence.node();
                let subject_kind = |of: &Occurrence| &self.database.signatures[of.signature].subject;
                let is_about_another = subject_kind(other) == subject_kind(occurrence)
                    && other
                        .subject
                        .zip(occurrence.subject)
                        .is_some_and(|(its, own)| !its.contains(own) && !own.contains(its));
                is_there && !is_about_another && super::timing::overlap(other, occurrence)
            };
            let (_, cause) = self.failures.get(id.as_str())?.iter().find(is_cause)?;
            let (file, sample) = self.own_lines(cause).next()?;
            Some(Found {
                evidence: vec![self.quote(file, cause.origin.node, sample, Shows::Circumstance)],
                finding: Some(id.clone()),
                is_delegated: true,
                ..Found::default()
            })
        })
    }

    fn cite(&self, node: NodeId, proofs: Vec<&Proof>) -> Vec<Evidence> {
        proofs.into_iter().take(QUOTES).map(|proof| of_proof(self.dossier, node, proof)).collect()
    }

    fn quote(&self, file: usize, node: NodeId, sample: &Sample, shows: Shows) -> Evidence {
        Quoted { file, node, sample, shows }.evidence(self.dossier)
    }
}
