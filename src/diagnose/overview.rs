//! The parts of a report that describe the input: nodes, files, facts, what each log covers, and milestones.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::answered;
use super::clock::utc;
use super::dossier::Dossier;
use super::evidence::Quoted;
use super::file::{File, Log, NAMELESS, NodeId};
use super::filter::Selection;
use super::nodes::Node;
use crate::input::Kind;
use crate::model;
use crate::record::WRAPPED_LOG_BYTES;
use crate::report::{self, Axis, Coverage, Difference, Fact, Mark, MarkKind, Shows, Span, Variant};
use crate::scan::{EventKind, Sample};
use crate::signature::Captures;
use crate::time::MINUTE;
use crate::vocabulary::Source;

const FULL_KERNEL_BUFFER: u64 = 128 * 1024;
const MAX_MARKS_OF_A_KIND: usize = 40;

fn selected<'a>(dossier: &'a Dossier, selection: &'a Selection) -> impl Iterator<Item = (NodeId, &'a Node<'a>)> {
    dossier.nodes.iter().enumerate().filter(|(id, _)| selection.has_node(*id))
}

pub fn nodes(
    dossier: &Dossier,
    selection: &Selection,
    steps: impl Fn(NodeId) -> Vec<report::Step> + Sync,
) -> Vec<report::Node> {
    let row = |(id, node): (NodeId, &Node)| {
        let model = &dossier.cluster.nodes[id];
        Some(report::Node {
            name: node.owned_name().filter(|_| !node.is_hearsay)?,
            talos: node.talos.as_ref().map(|release| release.tag.clone()),
            role: model.role(),
            hostname: model.hostname().map(str::to_owned),
            kubernetes: model.kubernetes.kubelet_version.get().map(|release| release.tag.clone()),
            stage: model.status.stage.get().cloned(),
            ready: model.is_ready().get().copied(),
            booted: node.clock.boot.and_then(utc),
            captured: node.clock.capture.and_then(utc),
            dmesg_offset: node.clock.dmesg_offset(),
            steps: steps(id),
        })
    };
    selected(dossier, selection).collect::<Vec<_>>().into_par_iter().filter_map(row).collect()
}

pub fn files(dossier: &Dossier) -> Vec<report::File> {
    dossier.files.iter().map(|file| report::File { path: file.entry.path.clone(), bytes: file.bytes }).collect()
}

/// Each node's facts, and those in which the nodes differ.
pub fn facts(dossier: &Dossier, selection: &Selection) -> (Vec<Fact>, Vec<Difference>) {
    let cluster = &dossier.cluster;
    let ids: Vec<NodeId> = selected(dossier, selection).map(|(id, _)| id).collect();
    let of_node = |&id: &NodeId| {
        let configs = cluster
            .configs
            .iter()
            .filter(|(node, _)| *node == id && !dossier.nodes[id].is_captured)
            .map(|(_, config)| config);
        std::iter::once(&cluster.nodes[id])
            .chain(configs)
            .flat_map(|node| node.facts(&dossier.etcd_names))
            .collect::<Vec<_>>()
    };
    let found: Vec<_> = ids.par_iter().map(of_node).collect();
    let row = |id: NodeId, fact: &model::Fact| {
        let (file, line) = (&dossier.files[fact.proof.file], fact.proof.document.text.line_of(&fact.proof.pointer));
        Fact {
            node: dossier.nodes[id].owned_name(),
            group: fact.group,
            name: fact.name.clone(),
            value: fact.value.clone(),
            path: file.entry.path.clone(),
            line,
            is_hidden: file.scanned.hidden.at(line).is_some(),
            is_volatile: fact.is_volatile(),
        }
    };
    let facts =
        ids.par_iter().zip(&found).flat_map_iter(|(&id, facts)| facts.iter().map(move |fact| row(id, fact))).collect();

    let (compared, sheets): (Vec<NodeId>, Vec<_>) = ids
        .iter()
        .zip(&found)
        .filter(|(id, _)| **id != NAMELESS && !dossier.nodes[**id].is_hearsay)
        .map(|(&id, facts)| (id, (&cluster.nodes[id], facts.as_slice())))
        .unzip();
    let difference = |(group, name, values): (_, &str, Vec<(usize, Option<&model::Fact>)>)| {
        let is_hidden = values.iter().find_map(|(_, fact)| *fact).is_some_and(|fact| row(NAMELESS, fact).is_hidden);
        let mut by_value: BTreeMap<_, Vec<String>> = BTreeMap::new();
        values.into_iter().for_each(|(index, fact)| {
            by_value
                .entry(fact.map(|fact| fact.value.clone()))
                .or_default()
                .extend(dossier.nodes[compared[index]].owned_name())
        });
        let mut values: Vec<_> = by_value.into_iter().map(|(value, nodes)| Variant { value, nodes }).collect();
        values.sort_by_key(|variant| std::cmp::Reverse(variant.nodes.len()));
        Difference { group, name: name.into(), values, is_hidden }
    };
    (facts, model::differences(&sheets).into_iter().map(difference).collect())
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
    for (id, node) in selected(dossier, selection) {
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
                let line = |excerpt| (log.file, Sample { at: event.at, excerpt, captures: Captures::new() });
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
