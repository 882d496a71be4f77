//! Puts the findings in order. Counts play no part.

use std::cmp::Reverse;

use super::case::Case;
use super::causes::Causes;
use super::path::Paths;
use crate::diagnose::dossier::Dossier;
use crate::report::State;
use crate::vocabulary::{Layer, Severity};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    /// It keeps a node from being Ready: a step that others wait for comes first, then the earlier step.
    Blocking(Reverse<bool>, Layer),
    Harming,
    Recurring,
    /// Only a workload or an extension complains.
    AddOn,
    Information,
    Resolved,
    Harmless,
}

/// A finding's own weight, or that of the worst that it leads to.
#[derive(Clone, Copy)]
struct Impact {
    class: Class,
    severity: Severity,
    symptoms: usize,
}

pub struct Ranked {
    pub index: usize,
    pub blocks: bool,
    pub ancestors: Vec<usize>,
}

pub fn rank(dossier: &Dossier, paths: &Paths, cases: &[Case], causes: &Causes) -> Vec<Ranked> {
    let ancestors: Vec<_> = (0..cases.len()).map(|finding| causes.ancestors(finding)).collect();
    let own: Vec<_> = cases
        .iter()
        .map(|case| Impact { class: class(dossier, paths, case), severity: case.signature.severity, symptoms: 0 })
        .collect();
    let mut impacts = own.clone();
    for (symptom, case) in cases.iter().enumerate() {
        for &cause in
            ancestors[symptom].iter().filter(|&&cause| cases[cause].state().is_open() == case.state().is_open())
        {
            let Impact { class, severity, symptoms } = impacts[cause];
            impacts[cause] = Impact {
                class: class.min(own[symptom].class),
                severity: severity.max(own[symptom].severity),
                symptoms: symptoms + 1,
            };
        }
    }
    let mut order: Vec<usize> = (0..cases.len()).collect();
    order.sort_by_cached_key(|&index| {
        let (case, impact) = (&cases[index], impacts[index]);
        // Going on now is worth more than one step of severity, and so is knowing the failure by name.
        let weight = 2 * impact.severity as u8
            + 3 * u8::from(case.state() == State::Active)
            + 3 * u8::from(!case.signature.general || case.knows_why());
        let is_ranked_alone = ancestors[index].is_empty() || impact.class >= Class::Information;
        // Open causes, then their symptoms, then all that is closed or only information.
        let part = (impact.class.max(Class::AddOn), !is_ranked_alone, ancestors[index].len());
        (
            part,
            impact.class,
            Reverse((
                weight,
                case.knows_why(),
                !case.signature.startup,
                case.signature.severity,
                impact.symptoms,
                case.last(),
            )),
            &case.signature.id,
        )
    });
    order
        .into_iter()
        .map(|index| Ranked {
            index,
            blocks: matches!(impacts[index].class, Class::Blocking(..)),
            ancestors: ancestors[index].clone(),
        })
        .collect()
}

fn class(dossier: &Dossier, paths: &Paths, case: &Case) -> Class {
    // A paste is a selection, so a step that only its findings block says nothing about the others.
    let is_proved = |&&(node, layer): &&(usize, Layer)| {
        dossier.nodes[node].is_captured || paths.step(node, layer).is_some_and(|step| step.shown_by.is_none())
    };
    let blocking = case
        .steps
        .iter()
        .filter(is_proved)
        .map(|&(node, layer)| Class::Blocking(Reverse(paths.holds_up(node, layer)), layer))
        .min();
    let mut files =
        case.occurrences.iter().flat_map(|occurrence| &occurrence.traces).map(|trace| &dossier.files[trace.file()]);
    let is_add_on = case.layer.is_none_or(|layer| layer == Layer::Pods)
        && case.signature.severity < Severity::Critical
        && files.all(|file| file.source().is_some_and(|source| source.is_workload()));
    match case.state() {
        State::Harmless => Class::Harmless,
        State::Resolved => Class::Resolved,
        _ if case.signature.severity == Severity::Info => Class::Information,
        _ if let Some(blocking) = blocking => blocking,
        _ if is_add_on => Class::AddOn,
        State::Active => Class::Harming,
        State::Recurring => Class::Recurring,
    }
}
