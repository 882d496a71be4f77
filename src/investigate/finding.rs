//! Ranked cases become the findings that a report shows.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;

use super::case::Case;
use super::causes::Causes;
use super::path::Paths;
use super::ranks::Ranked;
use super::{advice, comparison, episodes, evidence};
use crate::diagnose::clock::utc;
use crate::diagnose::dossier::Dossier;
use crate::report::{self, Finding};
use crate::scan::OTHERS;
use crate::vocabulary::Severity;

/// In their order, each with its key, its causes and its root.
pub fn all(dossier: &Dossier, paths: &Paths, cases: &[Case], causes: &Causes, order: &[Ranked]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = order
        .par_iter()
        .map(|ranked| Finding { blocks: ranked.blocks, ..cases[ranked.index].finding(dossier, paths) })
        .collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for finding in &mut findings {
        let number = uses.entry(finding.id.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        finding.key = if *number == 1 { finding.id.clone() } else { format!("{}--{number}", finding.id) };
    }
    for (position, ranked) in order.iter().enumerate() {
        let root = order.iter().position(|other| other.ancestors.is_empty() && ranked.ancestors.contains(&other.index));
        findings[position].root = root.map(|at| findings[at].key.clone());
        // A signature that names its symptom has a fix that covers it, unless the damage lasts.
        let own = cases[ranked.index].signature;
        findings[position].needs_own_fix &=
            own.leaves_damage() || !ranked.ancestors.iter().any(|&cause| cases[cause].signature.explains(&own.id));
        for id in order
            .iter()
            .filter(|other| causes.0[ranked.index].contains(&other.index))
            .map(|other| &cases[other.index].signature.id)
        {
            if !findings[position].caused_by.contains(id) {
                findings[position].caused_by.push(id.clone());
            }
        }
    }
    findings
}

impl Case<'_> {
    /// Its key and causes are left to [`all`].
    fn finding(&self, dossier: &Dossier, paths: &Paths) -> Finding {
        let (signature, lead) = (self.signature, &self.occurrences[0]);
        let (mut evidence, mut values) = evidence::of(dossier, paths, self);
        let mut seen = BTreeSet::new();
        let nodes = self.occurrences.iter().map(|occurrence| occurrence.node()).filter(|node| seen.insert(*node));
        let nodes: Vec<String> = nodes.filter_map(|node| dossier.nodes[node].owned_name()).collect();
        values.extend(nodes.first().map(|node| ("node".into(), node.clone())));
        if !nodes.is_empty() {
            values.entry("host".into()).or_insert_with(|| dossier.cluster.label(lead.node()).into());
        }
        values
            .entry("input".into())
            .or_insert_with(|| evidence.first().map(|first| first.input.clone()).unwrap_or_default());
        if let Some(confirmed) = self.confirmed().filter(|tested| !tested.found.is_delegated) {
            values.extend(confirmed.found.captures.clone());
            let proofs = &confirmed.found.evidence;
            evidence.retain(|known| proofs.iter().all(|proof| !proof.is_same_line(known)));
            evidence.splice(0..0, proofs.iter().cloned());
        }
        let spoken: Vec<_> = values
            .iter()
            .filter_map(|(name, value)| {
                let holder = || {
                    Some(
                        &dossier
                            .cluster
                            .holder(value.parse().ok().filter(|_| signature.about.as_ref() == Some(name))?)?
                            .hostname,
                    )
                };
                Some((format!("{name} spoken"), format!("{} ({value})", dossier.etcd_name(value).or_else(holder)?)))
            })
            .collect();
        values.extend(spoken);
        let (by_node, outlier) = comparison::of(dossier, self, &mut values);
        if let Some((name, subject)) = signature.subject.as_ref().zip(self.subject) {
            values
                .insert(name.capture().into(), if subject == OTHERS { self.other_subjects() } else { subject.into() });
        }
        let pastes = self.occurrences.iter().filter_map(|occurrence| Some(&dossier.files[occurrence.origin.paste?]));
        let own = signature.advice_for(&dossier.tools_behind(pastes), dossier.version_for(lead.origin.node).as_ref());
        let texts = advice::compose(dossier, self, own, outlier.is_some(), &evidence, &mut values);
        let episodes = episodes::of(dossier, self);
        let times = || episodes.iter().map(|episode| episode.span).filter(|span| span.axis == report::Axis::Utc);
        Finding {
            id: signature.id.clone(),
            key: String::new(),
            title: texts.title,
            subject: self.subject.map(str::to_owned),
            severity: signature.severity,
            state: lead.state,
            reason: lead.reason.clone(),
            cause: texts.cause,
            fix: texts.fix,
            area: signature.area.clone(),
            layer: self.layer,
            blocks: false,
            needs_own_fix: signature.severity >= Severity::Error
                && !signature.general
                && (signature.leaves_damage() || self.knows_why()),
            by_node,
            outlier,
            checks: self
                .tested
                .iter()
                .map(|tested| report::Check {
                    suspect: tested.suspect.name.clone(),
                    outcome: tested.outcome,
                    evidence: tested.found.evidence.clone(),
                })
                .collect(),
            links: signature.links.clone(),
            provenance: Default::default(),
            caused_by: Vec::new(),
            root: None,
            nodes,
            count: self.count(),
            first: times().map(|span| span.start).min().and_then(utc),
            last: times().map(|span| span.end).max().and_then(utc),
            evidence,
            episodes,
            measure: episodes::measure(self),
            change: None,
            is_carried_over: false,
            subjects: self.subjects(),
            values,
        }
    }

    fn subjects(&self) -> Vec<(Option<String>, bool)> {
        let mut subjects = BTreeMap::new();
        for occurrence in &self.occurrences {
            *subjects.entry(occurrence.subject.map(str::to_owned)).or_default() |= occurrence.state.is_open();
        }
        subjects.into_iter().collect()
    }

    fn other_subjects(&self) -> String {
        let subjects: BTreeSet<_> = self.occurrences.iter().filter_map(|occurrence| occurrence.subject).collect();
        let is_more = subjects.contains(OTHERS);
        match subjects.iter().find(|subject| **subject != OTHERS) {
            Some(first) if is_more || subjects.len() > 1 => {
                format!("{first} (and {}{} more)", subjects.len() - 1, if is_more { " or" } else { "" })
            }
            Some(only) => (*only).into(),
            None => "(many more)".into(),
        }
    }
}
