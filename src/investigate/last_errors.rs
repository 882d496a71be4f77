//! What a failed program said last, or what others say of a step whose component is silent.

use std::collections::HashSet;

use super::case::Case;
use super::layers;
use super::path::{Paths, Step};
use crate::diagnose::dossier::Dossier;
use crate::diagnose::evidence::Quoted;
use crate::diagnose::file::Log;
use crate::diagnose::index::Trace;
use crate::diagnose::occurrence::Occurrence;
use crate::record::{has_error_word, template};
use crate::report::Shows;
use crate::scan::{Sample, Series};
use crate::signature::List;
use crate::time::{MINUTE, Millis};
use crate::vocabulary::{Layer, Severity, Source};

const MAX_LAST_ERRORS: usize = 8;

/// The cause of a crash is usually in what the program said just before. Oldest first.
pub fn of<'a>(dossier: &'a Dossier, paths: &Paths, case: &Case, occurrence: &Occurrence<'a>) -> Vec<Quoted<'a>> {
    let own = || occurrence.traces.iter().filter_map(Trace::lines);
    let mut errors: Vec<_> =
        own().flat_map(|(log, series)| series.earlier_errors.iter().map(move |sample| (log, sample))).collect();
    let all_of = |log: &'a Log<'a>| log.track.last_errors.iter().map(move |(_, sample)| (log, sample));
    let ends_log = |(log, series): &(&Log, &Series)| {
        dossier.files[log.file].has_exited()
            && log.track.last_errors.iter().any(|(_, error)| error.at.order == series.last.at.order)
    };
    errors.extend(
        own().filter(ends_log).filter(|_| case.signature.severity >= Severity::Error).flat_map(|(log, _)| all_of(log)),
    );

    let step = case
        .steps
        .iter()
        .find(|(node, _)| *node == occurrence.node())
        .and_then(|&(node, layer)| paths.step(node, layer));
    let named = occurrence.subject.filter(|_| case.signature.names_failed_program());
    let logs = dossier.logs_in(occurrence.origin);
    let programs = step
        .into_iter()
        .flat_map(Step::programs)
        .chain(named.filter(|_| step.is_none_or(|step| step.component.is_none())));
    for &log in logs.iter().filter(|log| programs.clone().any(|program| dossier.files[log.file].is_log_of(program))) {
        errors.extend(all_of(log));
        // Its last words need not sound like an error.
        let has_died = step.is_some_and(|step| step.has_failed)
            && log.track.last_errors.back().is_none_or(|(_, error)| error.at.order < log.track.end.order);
        errors.extend(
            log.track
                .last_line
                .iter()
                .filter(|_| occurrence.state.is_open() && (has_died || log.track.last_errors.is_empty()))
                .map(|sample| (log, sample)),
        );
    }
    if let Some(step) = step.filter(|step| errors.is_empty() || !step.has_failed) {
        errors.extend(complaints(dossier, &logs, step.layer, step.component.as_deref()));
    }

    let is_timely = |(log, sample): &(&Log, &Sample)| {
        let point = dossier.point(log.file, log.node, sample.at);
        step.is_some()
            || occurrence
                .episodes
                .last()
                .is_none_or(|episode| episode.is_within(5 * MINUTE, point, point).unwrap_or(true))
    };
    errors.retain(is_timely);
    errors
        .sort_by_key(|(log, sample)| (dossier.point(log.file, log.node, sample.at).wall(), log.file, sample.at.order));
    errors.dedup_by_key(|(log, sample)| (log.file, sample.at.order));
    errors
        .drain(errors.len().saturating_sub(MAX_LAST_ERRORS)..)
        .map(|(log, sample)| Quoted::from_log(log, sample, Shows::LastError))
        .collect()
}

/// For a step whose component has no log of its own, or has not run: the recent errors of the programs that work on it.
fn complaints<'a>(
    dossier: &Dossier,
    logs: &[&'a Log<'a>],
    layer: Layer,
    component: Option<&str>,
) -> Vec<(&'a Log<'a>, &'a Sample)> {
    const RECENT: Millis = 10 * MINUTE;
    const KINDS: usize = 4;
    let mut found = Vec::new();
    for &log in logs {
        let file = &dossier.files[log.file];
        let is_relevant = |text: &str| {
            let controller = text.split_once("controller=").and_then(|(_, rest)| rest.split(' ').next());
            match file.source() {
                Some(Source::ControllerRuntime) => {
                    controller.is_some_and(|name| layers::of_program(name) == Some(layer))
                }
                Some(Source::Dmesg | Source::Machined) => component
                    .is_some_and(|name| text.contains(name) || (layer == Layer::Images && text.contains("pull"))),
                Some(Source::Kubelet) => {
                    matches!(layer, Layer::Endpoint | Layer::Registered | Layer::Cni | Layer::Ready)
                        && component.is_none()
                        || component.is_some_and(|name| name.starts_with("kube-") && text.contains(name))
                }
                Some(Source::DnsCache) => layer == Layer::Dns,
                _ => false,
            }
        };
        let unknown = log.track.unknown.values().map(|unknown| (true, &unknown.series.last));
        let known = log
            .track
            .series
            .iter()
            .filter(|(key, _)| key.owner.list == List::Match)
            .map(|(_, series)| (false, &series.last));
        let is_recent = |sample: &Sample| {
            dossier
                .time_after(dossier.origin(log.file, log.node), dossier.point(log.file, log.node, sample.at))
                .is_some_and(|quiet| quiet < RECENT)
        };
        let is_error = |(is_unknown, sample): &(bool, &Sample)| *is_unknown || has_error_word(&sample.excerpt.text);
        found.extend(
            unknown
                .chain(known)
                .filter(is_error)
                .filter(|(_, sample)| is_relevant(&sample.excerpt.text) && is_recent(sample))
                .map(|(is_unknown, sample)| (is_unknown, log, sample)),
        );
    }
    // What no signature knows has no other place in the report's first lines.
    found.sort_by_key(|(is_unknown, log, sample)| {
        std::cmp::Reverse((*is_unknown, dossier.point(log.file, log.node, sample.at).wall(), log.file, sample.at.order))
    });
    let mut templates = HashSet::new();
    found
        .into_iter()
        .filter(|(_, _, sample)| templates.insert(template(&sample.excerpt.text)))
        .take(KINDS)
        .map(|(_, log, sample)| (log, sample))
        .collect()
}
