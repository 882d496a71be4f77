//! Everything that was scanned, sorted by node and put on one clock.

use super::calibrate;
use super::clock::Point;
use super::file::{File, Log, NAMELESS, NodeId};
use super::nodes::{self, Node};
use crate::input::Reading;
use crate::model::Cluster;
use crate::scan::{At, EventKind, Scanned, Series};
use crate::time::Millis;

/// One scanned input.
pub struct Analysed {
    pub name: String,
    pub reading: Reading<Scanned>,
}

/// What is judged together: all of a node's files in a bundle, or its lines in one paste.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeInput {
    pub node: NodeId,
    pub paste: Option<usize>,
}

impl NodeInput {
    /// A line in a paste that names no node may be about any.
    pub fn overlaps(self, other: NodeInput) -> bool {
        self.node == other.node || self.node == NAMELESS || other.node == NAMELESS
    }
}

pub struct Dossier<'a> {
    pub inputs: &'a [Analysed],
    pub files: Vec<File<'a>>,
    pub logs: Vec<Log<'a>>,
    pub nodes: nodes::Nodes<'a>,
    /// Its nodes have the same indexes.
    pub cluster: Cluster<'a>,
    /// The host name of each etcd member's id.
    pub etcd_names: std::collections::BTreeMap<String, String>,
    /// By file: its indexes in `logs`.
    logs_of_file: Vec<std::ops::Range<usize>>,
}

impl<'a> Dossier<'a> {
    pub fn new(inputs: &'a [Analysed]) -> Self {
        let files_of = |input: &'a Analysed| {
            input.reading.entries.iter().map(|visited| File {
                input: &input.name,
                is_input_whole: input.reading.losses.is_empty(),
                entry: &visited.entry,
                bytes: visited.bytes,
                scanned: &visited.value,
            })
        };
        let files: Vec<File> = inputs.iter().flat_map(files_of).collect();
        let mut nodes = nodes::Nodes::gather(&files);
        let (mut logs, mut logs_of_file) = (Vec::new(), Vec::new());
        for (index, file) in files.iter().enumerate() {
            let start = logs.len();
            for track in &file.scanned.tracks {
                let node = nodes.of(file, track.node.as_deref());
                nodes[node].logs.push(logs.len());
                logs.push(Log { file: index, node, track });
            }
            logs_of_file.push(start..logs.len());
        }
        let cluster = super::picture::of(&files, &nodes);
        let mut dossier = Self { etcd_names: cluster.etcd_names(), inputs, files, logs, nodes, cluster, logs_of_file };
        for node in 0..dossier.nodes.len() {
            let logs: Vec<_> = dossier.logs_of(&dossier.nodes[node]).collect();
            let model = &dossier.cluster.nodes[node];
            let clock = calibrate::clock_of(Some(model).filter(|_| dossier.nodes[node].is_captured), &logs);
            dossier.nodes[node].release = model.identity.talos.get().cloned();
            dossier.cluster.times[node] = clock.times();
            dossier.nodes[node].clock = clock;
        }
        dossier
    }

    pub fn origin(&self, file: usize, node: NodeId) -> NodeInput {
        NodeInput { node, paste: self.files[file].is_paste().then_some(file) }
    }

    /// By any of its names, by an address that it has, or by its etcd member's id.
    pub fn find_node(&self, name: &str) -> Option<NodeId> {
        let name = name.trim_matches(['[', ']']);
        let holder = || Some(self.cluster.holder(name.parse().ok()?)?.hostname.as_str());
        self.nodes.find(name).or_else(|| self.nodes.find(holder().or(self.etcd_name(name).map(String::as_str))?))
    }

    /// etcd's logs leave out the leading zeros of a member's id, and Talos does not.
    pub fn etcd_name(&self, id: &str) -> Option<&String> {
        self.etcd_names.get(id.trim_start_matches('0'))
    }

    pub fn point(&self, file: usize, node: NodeId, at: At) -> Point {
        let time = at.stamp.map(|stamp| self.nodes[node].clock.correct(stamp, &self.files[file]));
        Point { file, order: at.order, line: at.line, time }
    }

    pub fn logs_of<'s>(&'s self, node: &'s Node) -> impl Iterator<Item = (&'s File<'a>, &'s Log<'a>)> {
        node.logs.iter().map(|&index| (&self.files[self.logs[index].file], &self.logs[index]))
    }

    pub fn files_of<'s>(&'s self, node: &'s Node) -> impl Iterator<Item = &'s File<'a>> {
        node.files.iter().map(|&file| &self.files[file])
    }

    /// An empty file does not count.
    pub fn has_file(&self, node: &Node, is_wanted: &dyn Fn(&File) -> bool) -> bool {
        self.files_of(node).any(|file| file.bytes > 0 && is_wanted(file))
    }

    pub fn has_resource(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.is_resource(name))
    }

    pub fn last_capture(&self) -> Option<Millis> {
        self.nodes.iter().filter_map(|node| node.clock.capture).max()
    }

    pub fn logs_in(&self, origin: NodeInput) -> Vec<&Log<'a>> {
        match origin.paste {
            Some(file) => self.logs[self.logs_of_file[file].clone()]
                .iter()
                .filter(|log| origin.overlaps(self.origin(file, log.node)))
                .collect(),
            None => self
                .logs_of(&self.nodes[origin.node])
                .filter(|(file, _)| !file.is_paste())
                .map(|(_, log)| log)
                .collect(),
        }
    }

    pub fn events_in(&self, origin: NodeInput) -> Vec<(EventKind, Point)> {
        let logs = self.logs_in(origin).into_iter();
        logs.flat_map(|log| log.track.events.iter().map(|event| (event.kind, self.point(log.file, log.node, event.at))))
            .collect()
    }

    /// Whether a later status of the same health check replaces the series' last line.
    pub fn is_superseded(&self, log: &Log, series: &Series) -> bool {
        series.check.is_some_and(|status| self.files[log.file].scanned.checks.is_superseded(status))
    }

    /// How many lines follow the point in its file.
    pub fn lines_after(&self, point: Point) -> u64 {
        let ends = self.logs[self.logs_of_file[point.file].clone()].iter().map(|log| log.track.end.order);
        ends.max().unwrap_or(0).saturating_sub(point.order)
    }

    /// How long the input goes on after the point: to the capture in a bundle, to the last line in a paste.
    pub fn time_after(&self, origin: NodeInput, point: Point) -> Option<Millis> {
        let time = point.time?;
        if let Some(quiet) = self.nodes[origin.node].clock.until_capture(time).filter(|_| origin.paste.is_none()) {
            return Some(quiet.max(0));
        }
        let logs = self.logs[self.logs_of_file[point.file].clone()].iter();
        let ends = logs.filter_map(|log| self.point(log.file, log.node, log.track.last_stamped?).time?.since(time));
        Some(ends.max().unwrap_or(0).max(0))
    }
}
