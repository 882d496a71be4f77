//! What a line's writer does, and the command that shows more of it.

use semver::Version;

use super::catalogue::CATALOGUE;
use super::controllers;
use super::writer::Writer;
use crate::report::{Component, ComponentKind, Evidence};
use crate::signature::Captures;

pub fn describe(writer: &Writer, evidence: &Evidence, version: Option<&Version>) -> Option<Component> {
    let row = CATALOGUE.row(writer.kind, &writer.name)?;
    let command = match writer.kind {
        ComponentKind::Controller => "talosctl -n {node} logs controller-runtime | grep -F {name}",
        // Talos says such things of a service, whose own log may well be empty.
        ComponentKind::Service if writer.is_event => "talosctl -n {node} service {name}",
        // Its own log is mostly API calls.
        ComponentKind::Service if writer.name == "machined" && !writer.is_own_log => "talosctl -n {node} dmesg",
        ComponentKind::Service => "talosctl -n {node} logs {name}",
        // The file may be named after a container, and not after the pod that kubectl would need.
        ComponentKind::Pod if writer.is_own_log => "talosdiag logs {input} --node {node} --source pod/{name}",
        ComponentKind::Pod => row.command.as_deref().unwrap_or("kubectl -n <namespace> logs {name}"),
        ComponentKind::Kernel => "talosctl -n {node} dmesg",
    };
    let mut values = Captures::from([("input".into(), evidence.input.clone())]);
    values.extend(evidence.node.clone().map(|node| ("node".into(), node)));
    Some(Component {
        kind: writer.kind,
        name: row.title.clone().unwrap_or_else(|| writer.name.clone()),
        does: &row.does,
        command: command.into(),
        link: controllers::link(&writer.name, version).filter(|_| writer.kind == ComponentKind::Controller),
        values,
    })
}
