//! The captured state ends what says otherwise, without waiting for the silence to grow long.

use std::collections::HashMap;

use super::layers;
use super::path::Paths;
use crate::diagnose::dossier::Dossier;
use crate::diagnose::episode::Episode;
use crate::diagnose::history::BootHistory;
use crate::diagnose::index::Trace;
use crate::diagnose::occurrence::Occurrence;
use crate::diagnose::state;
use crate::model::Readiness;
use crate::report::{State, StepStatus};
use crate::signature::{Database, Signature, Subject};
use crate::time::{MINUTE, Millis, SECOND, spoken};
use crate::vocabulary::Layer;

/// State is collected a little before or after the logs, so a failure this fresh outranks it.
const FRESH: Millis = MINUTE;
/// How long a ready node must have gone without a line from its boot, or from a brief outage.
const SETTLED: Millis = 5 * MINUTE;
const BRIEF: Millis = 5 * MINUTE;

pub fn close(database: &Database, dossier: &Dossier, paths: &Paths, occurrences: &mut [Occurrence]) {
    let mut histories = HashMap::new();
    for occurrence in occurrences
        .iter_mut()
        .filter(|found| found.state == State::Active && !found.is_observed() && found.origin.paste.is_none())
    {
        let signature = &database.signatures[occurrence.signature];
        let Some((last, quiet)) = occurrence
            .episodes
            .iter()
            .filter_map(|episode| Some((episode, dossier.time_after(occurrence.origin, episode.last)?)))
            .min_by_key(|(_, quiet)| *quiet)
        else {
            continue;
        };
        if signature.lasting || quiet < FRESH.max(2 * last.pause.unwrap_or(0)) {
            continue;
        }
        let history =
            histories.entry(occurrence.origin).or_insert_with(|| BootHistory::new(dossier, occurrence.origin));
        let reason = passed_step(signature, occurrence, paths)
            .or_else(|| ready_pod(signature, occurrence, dossier, last))
            .or_else(|| recovered_peer(occurrence, dossier, last))
            .or_else(|| lone_boot_line(occurrence, history, last, quiet))
            .or_else(|| short_outage(signature, occurrence, paths, last, quiet));
        if let Some(reason) = reason {
            (occurrence.state, occurrence.reason) = state::ended(&occurrence.episodes, history, Some(reason), true);
        }
    }
}

/// Such a step can be passed while one of its documents, images or volumes still fails.
fn has_many_parts(layer: Layer) -> bool {
    matches!(layer, Layer::Config | Layer::Images | Layer::Volumes)
}

/// A step says little about one link, volume or image among many, so a signature with such a subject is left alone.
fn passed_step(signature: &Signature, occurrence: &Occurrence, paths: &Paths) -> Option<String> {
    let layer = layers::step_down(signature, occurrence)?;
    let is_of_whole_step = !matches!(signature.subject, Some(Subject::Other(_))) && !has_many_parts(layer);
    (is_of_whole_step && paths.status(occurrence.node(), layer) == StepStatus::Ok)
        .then(|| format!("the step {layer} is ok at capture"))
}

/// A stall, or a step's complaint, that was brief and that a ready node has long outlived. Damage is not among them.
fn short_outage(
    signature: &Signature,
    occurrence: &Occurrence,
    paths: &Paths,
    last: &Episode,
    quiet: Millis,
) -> Option<String> {
    let is_passed = |layer| paths.status(occurrence.node(), layer) == StepStatus::Ok;
    let is_of_passed_step =
        layers::of(signature, occurrence.subject).is_some_and(|layer| is_passed(layer) && !has_many_parts(layer));
    let is_stall = signature.measures().next().is_some();
    let is_brief = last.duration().is_some_and(|duration| duration < BRIEF && quiet > SETTLED.max(2 * duration));
    (is_brief && is_passed(Layer::Ready) && (is_of_passed_step || is_stall) && signature.retry.is_none())
        .then(|| format!("it was brief, and ended {} before the node was captured ready", spoken(quiet)))
}

fn ready_pod(signature: &Signature, occurrence: &Occurrence, dossier: &Dossier, last: &Episode) -> Option<String> {
    let kubernetes = &dossier.cluster.nodes[occurrence.origin.node].kubernetes;
    let has_recovered = |is_its: &dyn Fn(&str) -> bool, has_exited: bool| {
        let mut own = kubernetes.all_pods().filter(|pod| is_its(&pod.name)).peekable();
        own.peek().is_some()
            && own.all(|pod| {
                !pod.is_down()
                    && (has_exited
                        || pod.since.zip(last.last.wall()).is_some_and(|(since, last)| since > last - 5 * SECOND))
            })
    };
    let by_subject =
        signature.subject == Some(Subject::Pod) && has_recovered(&|name| occurrence.has_subject(name), false);
    let by_log = occurrence.traces.iter().filter_map(Trace::lines).all(|(log, _)| {
        let file = &dossier.files[log.file];
        file.source().is_some_and(|source| source.is_pod())
            && has_recovered(&|name| file.is_log_of(name), file.has_exited())
    });
    (by_subject || by_log).then(|| "its pod has been ready since".into())
}

fn recovered_peer(occurrence: &Occurrence, dossier: &Dossier, last: &Episode) -> Option<String> {
    let (peer, last) = (occurrence.about?, last.last.wall()?);
    let object = dossier.cluster.nodes[peer].kubernetes.node.get();
    let is_back = object.is_some_and(|object| {
        object.readiness == Readiness::Ready && object.since.is_some_and(|since| since > last - FRESH)
    });
    (is_back || dossier.nodes[peer].clock.boot.is_some_and(|boot| boot > last))
        .then(|| "the node that it is about has come back since".into())
}

fn lone_boot_line(occurrence: &Occurrence, history: &BootHistory, last: &Episode, quiet: Millis) -> Option<String> {
    let is_ready = history.dossier.cluster.nodes[occurrence.origin.node].is_ready().is(true).is_some();
    let is_lone = last.duration().is_some_and(|duration| duration < FRESH) && history.is_during_startup(last.last);
    (is_ready && is_lone && quiet > SETTLED)
        .then(|| format!("seen only while the node started, {} before capture", spoken(quiet)))
}
