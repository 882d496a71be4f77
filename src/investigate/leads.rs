//! Chooses the finding that stands for each blocked step.

use std::collections::HashMap;

use super::case::Case;
use super::path::{Paths, Step};
use crate::diagnose::dossier::Dossier;
use crate::diagnose::file::NodeId;
use crate::diagnose::index::Trace;
use crate::diagnose::occurrence::Occurrence;
use crate::report::State;
use crate::signature::Subject;
use crate::vocabulary::{Layer, Severity, Source};

/// How well a finding tells why a step is blocked, the worst first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It says less than the step's own signature, and counts only if that is switched off.
    Vague,
    OfTheStep,
    /// A specific symptom, such as the clock not being synchronised.
    Symptom,
    /// The component's own last words, or a lesser failure that names its reason.
    Telling,
    Cause,
}

/// A step's own signature stays only on the nodes where no other stands for that step.
pub fn assign<'a>(dossier: &Dossier, paths: &Paths, cases: &mut Vec<Case<'a>>) {
    let mut on_node: HashMap<NodeId, Vec<(usize, &Occurrence)>> = HashMap::new();
    for (index, case) in cases.iter().enumerate() {
        let active = case.occurrences.iter().filter(|occurrence| occurrence.state == State::Active);
        active.for_each(|occurrence| on_node.entry(occurrence.node()).or_default().push((index, occurrence)));
    }
    let best = |(node, step): (NodeId, &Step)| {
        let fits = on_node.get(&node)?.iter().filter_map(|&(index, occurrence)| {
            let case = &cases[index];
            let rank = (
                fit(dossier, case, occurrence, step)?,
                !case.signature.general,
                case.signature.severity,
                !case.signature.startup,
                case.last(),
            );
            Some((rank, std::cmp::Reverse(index)))
        });
        let (_, std::cmp::Reverse(best)) = fits.max()?;
        // A step's own signature hands the step on to the finding that it has confirmed as the cause.
        let cause = cases[best]
            .confirmed_on(node)
            .and_then(|tested| tested.found.finding.as_ref())
            .filter(|_| cases[best].signature.is_of_step());
        let cause = on_node
            .get(&node)?
            .iter()
            .map(|(index, _)| *index)
            .find(|&index| Some(&cases[index].signature.id) == cause);
        Some((cause.unwrap_or(best), node, step.layer))
    };
    let chosen: Vec<_> = paths.blocked().filter_map(best).collect();
    chosen.into_iter().for_each(|(index, node, layer)| cases[index].steps.push((node, layer)));
    cases.iter_mut().filter(|case| case.signature.is_step_fallback()).for_each(Case::keep_to_its_steps);
    cases.retain(|case| !case.occurrences.is_empty());
}

fn fit(dossier: &Dossier, case: &Case, occurrence: &Occurrence, step: &Step) -> Option<Fit> {
    let (signature, component) = (case.signature, step.component.as_deref());
    let is_of_layer = case.layer == Some(step.layer);
    let is_own = step.programs().any(|program| is_last_word_of(dossier, occurrence, program));
    let names_other = matches!(signature.subject, Some(Subject::Other(_) | Subject::Pod | Subject::Service))
        && component.zip(occurrence.subject).is_some_and(|(component, subject)| {
            !subject.contains(component) && !component.contains(subject) && !subject.contains('.')
        });
    let (knows_why, is_confirmed) =
        (case.knows_why_on(occurrence.node()), case.confirmed_on(occurrence.node()).is_some());
    let is_grave = signature.severity >= Severity::Error;
    // A program that died has said why, so what others say of it counts for less.
    let is_hearsay = step.has_failed && !is_own && !occurrence.is_observed();
    Some(match () {
        () if signature.severity == Severity::Info || !(is_of_layer || is_own) || (names_other && !is_own) => {
            return None;
        }
        () if signature.is_step_fallback() => {
            if knows_why {
                Fit::Cause
            } else {
                Fit::OfTheStep
            }
        }
        () if is_hearsay => Fit::Vague,
        () if knows_why && (is_grave || is_confirmed || (is_own && step.has_failed)) => Fit::Cause,
        () if !is_of_layer || signature.layer.is_none() => Fit::Vague,
        () if (is_own && step.has_failed && !signature.general)
            || (knows_why && (occurrence.is_observed() || signature.lasting)) =>
        {
            Fit::Telling
        }
        // Up to the route, the state says more than any complaint about it.
        () if is_grave
            && !signature.general
            && !step.has_failed
            && (step.layer > Layer::Route || step.proofs.is_empty()) =>
        {
            Fit::Symptom
        }
        () => Fit::Vague,
    })
}

/// Whether the finding quotes one of the last errors in the component's own log, or its service's events.
fn is_last_word_of(dossier: &Dossier, occurrence: &Occurrence, component: &str) -> bool {
    const LAST: usize = 2;
    occurrence.traces.iter().any(|trace| {
        let file = &dossier.files[trace.file()];
        let is_its_state = file.is(&Source::ServiceEvents) && file.entry.path.ends_with(&format!("/{component}.state"));
        match trace {
            Trace::State(..) => is_its_state || occurrence.has_subject(component),
            Trace::Lines(log, series) => {
                let oldest = log.track.last_errors.iter().rev().take(LAST).map(|(_, error)| error.at.order).min();
                (is_its_state || file.is_log_of(component))
                    && oldest.is_none_or(|oldest| series.last.at.order >= oldest)
            }
        }
    })
}
