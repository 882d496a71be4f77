//! The parts of a report that describe the input: nodes, files, facts, what each log covers, and milestones.

use super::clock::utc;
use super::dossier::Dossier;
use super::file::{File, Log, NodeId};
use super::filter::Selection;
use super::nodes::Node;
use crate::input::Kind;
use crate::record::WRAPPED_LOG_BYTES;
use crate::report::{self, Axis, Coverage, Fact, Mark, MarkKind, Span};
use crate::scan::EventKind;
use crate::time::MINUTE;
use crate::vocabulary::Source;

const FULL_KERNEL_BUFFER: u64 = 128 * 1024;
const MAX_MARKS_OF_A_KIND: usize = 40;

fn selected<'a>(dossier: &'a Dossier, selection: &'a Selection) -> impl Iterator<Item = (NodeId, &'a Node<'a>)> {
    dossier.nodes.iter().enumerate().filter(|(id, _)| selection.has_node(*id))
}

pub fn nodes(dossier: &Dossier, selection: &Selection) -> Vec<report::Node> {
    let row = |(_, node): (NodeId, &Node)| {
        let fact = |name: &str| node.fact(name).map(str::to_owned);
        Some(report::Node {
            name: node.owned_name().filter(|_| !node.is_hearsay)?,
            talos: node.talos().map(str::to_owned),
            role: node.role(),
            hostname: fact("node name").or_else(|| fact("host name")),
            kubernetes: fact("kubernetes"),
            stage: fact("stage"),
            ready: node.is_ready(),
            booted: node.clock.boot.and_then(utc),
            captured: node.clock.capture.and_then(utc),
            dmesg_offset: node.clock.dmesg_offset(),
        })
    };
    selected(dossier, selection).filter_map(row).collect()
}

pub fn files(dossier: &Dossier) -> Vec<report::File> {
    dossier.files.iter().map(|file| report::File { path: file.entry.path.clone(), bytes: file.bytes }).collect()
}

pub fn facts(dossier: &Dossier, selection: &Selection) -> Vec<Fact> {
    let facts = selected(dossier, selection)
        .flat_map(|(_, node)| node.facts.values().map(move |(file, fact)| (node, *file, *fact)));
    facts
        .map(|(node, file, fact)| Fact {
            node: node.owned_name(),
            name: fact.name.clone(),
            value: fact.value.clone(),
            path: dossier.files[file].entry.path.clone(),
            line: fact.line,
            is_hidden: dossier.files[file].scanned.hidden.at(fact.line).is_some(),
        })
        .collect()
}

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
        if let Some(capture) = node
            .clock
            .capture
            .filter(|_| span.axis == Axis::Utc && !file.is_paste() && !file.entry.path.ends_with("-exited.log"))
        {
            span.end = span.end.max(capture);
        }
        Some(Coverage { node: node.owned_name(), path: file.entry.path.clone(), span, wrapped: is_wrapped(file, log) })
    };
    dossier.logs.iter().filter(|log| selection.has_node(log.node)).filter_map(row).collect()
}

pub fn marks(dossier: &Dossier, selection: &Selection) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (_, node) in selected(dossier, selection) {
        let at = |time| Span { axis: Axis::Utc, start: time, end: time };
        let mut found: Vec<_> = [(MarkKind::Boot, node.clock.boot), (MarkKind::Capture, node.clock.capture)]
            .into_iter()
            .filter_map(|(kind, time)| Some((kind, at(time?))))
            .collect();
        for (_, log) in dossier.logs_of(node) {
            for event in &log.track.events {
                let point = dossier.point(log.file, log.node, event.at);
                found.extend(mark_kind(event.kind).map(|kind| (kind, point.span_to(point))));
            }
        }
        found.sort_by_key(|(kind, span)| (*kind, span.axis, span.start));
        // Logs mirror each other, and a crash loop would be a wall of marks.
        found.dedup_by(|(kind, span), (kept_kind, kept)| {
            kind == kept_kind
                && span.axis == kept.axis
                && span.start - kept.start < if span.axis == Axis::Line { 2 } else { MINUTE }
        });
        for same_kind in found.chunk_by(|a, b| a.0 == b.0) {
            let spread = same_kind.iter().step_by(same_kind.len().div_ceil(MAX_MARKS_OF_A_KIND));
            marks.extend(spread.map(|&(kind, span)| Mark { node: node.owned_name(), kind, span }));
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
