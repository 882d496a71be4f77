//! What lies behind the findings on the timeline: the time that each log covers, and each node's milestones.

use super::answered;
use super::dossier::Dossier;
use super::evidence::Quoted;
use super::file::{File, Log};
use super::filter::Selection;
use crate::input::Kind;
use crate::record::WRAPPED_LOG_BYTES;
use crate::report::{Axis, Coverage, Mark, MarkKind, Shows, Span};
use crate::scan::{EventKind, Sample};
use crate::signature::Captures;
use crate::time::MINUTE;
use crate::vocabulary::Source;

const FULL_KERNEL_BUFFER: u64 = 128 * 1024;
const MAX_MARKS_OF_A_KIND: usize = 40;

pub fn is_wrapped(file: &File, log: &Log) -> bool {
    match file.source() {
        _ if file.entry.kind != Kind::Log => false,
        Some(Source::Dmesg) => {
            file.bytes >= FULL_KERNEL_BUFFER && !log.track.events.iter().any(|event| event.kind == EventKind::Boot)
        }
        source => !source.is_some_and(Source::is_pod) && WRAPPED_LOG_BYTES.contains(&file.bytes),
    }
}

pub fn coverage(dossier: &Dossier, selection: &Selection) -> Vec<Coverage> {
    let row = |log: &Log| {
        let (file, node) = (&dossier.files[log.file], &dossier.nodes[log.node]);
        let point = |at| dossier.point(log.file, log.node, at);
        let mut span = point(log.track.first_stamped.filter(|_| file.entry.kind != Kind::Table)?)
            .span_to(point(log.track.last_stamped?));
        // A running program's log is quiet up to the capture, not missing.
        if let Some(capture) =
            node.clock.capture.filter(|_| span.axis == Axis::Utc && !file.is_paste() && !file.has_exited())
        {
            span.end = span.end.max(capture);
        }
        Some(Coverage { node: node.owned_name(), path: file.entry.path.clone(), span, wrapped: is_wrapped(file, log) })
    };
    dossier.logs.iter().filter(|log| selection.has_node(log.node)).filter_map(row).collect()
}

pub fn marks(dossier: &Dossier, selection: &Selection) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (id, node) in selection.nodes(dossier) {
        let at = |time| Span { axis: Axis::Utc, start: time, end: time };
        // Each with the file and the line that tell of it.
        let mut found: Vec<(_, _, Option<(usize, Sample)>)> =
            [(MarkKind::Boot, node.clock.boot), (MarkKind::Capture, node.clock.capture)]
                .into_iter()
                .filter_map(|(kind, time)| Some((kind, at(time?), None)))
                .collect();
        found.extend(dossier.cluster.nodes[id].config_changes.iter().map(|change| {
            let line = (change.proof.file, answered::quote(&change.proof, &Captures::new()));
            (MarkKind::ConfigChange, at(change.value), Some(line))
        }));
        for (_, log) in dossier.logs_of(node) {
            for event in &log.track.events {
                let point = dossier.point(log.file, log.node, event.at);
                let line = |excerpt| (log.file, Sample { at: event.at, excerpt, captures: Box::default() });
                found.extend(
                    mark_kind(event.kind).map(|kind| (kind, point.span_to(point), event.excerpt.clone().map(line))),
                );
            }
        }
        found.sort_by_key(|(kind, span, _)| (*kind, span.axis, span.start));
        // Logs mirror each other, and a crash loop would be a wall of marks.
        found.dedup_by(|(kind, span, line), (kept_kind, kept, kept_line)| {
            let is_repeat = kind == kept_kind
                && span.axis == kept.axis
                && span.start - kept.start < if span.axis == Axis::Line { 2 } else { MINUTE };
            if is_repeat && kept_line.is_none() {
                *kept_line = line.take();
            }
            is_repeat
        });
        let quoted = |(file, sample): &(usize, Sample)| {
            Quoted { file: *file, node: id, sample, shows: Shows::Circumstance }.evidence(dossier)
        };
        for same_kind in found.chunk_by(|a, b| a.0 == b.0) {
            let spread = same_kind.iter().step_by(same_kind.len().div_ceil(MAX_MARKS_OF_A_KIND));
            marks.extend(spread.map(|(kind, span, line)| Mark {
                node: node.owned_name(),
                kind: *kind,
                span: *span,
                evidence: line.as_ref().map(quoted),
            }));
        }
    }
    marks
}

fn mark_kind(event: EventKind) -> Option<MarkKind> {
    Some(match event {
        EventKind::Progress | EventKind::SequenceDone => return None,
        EventKind::Boot | EventKind::Reboot => MarkKind::Boot,
        EventKind::Ready => MarkKind::Ready,
        EventKind::Bootstrap => MarkKind::Bootstrap,
        EventKind::ConfigChange => MarkKind::ConfigChange,
        EventKind::Upgrade => MarkKind::Upgrade,
        EventKind::Shutdown => MarkKind::Shutdown,
        EventKind::Restart => MarkKind::Restart,
        EventKind::ClockStep(_) => MarkKind::ClockStep,
    })
}
