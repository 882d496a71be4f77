//! The milestones of a node's life, which place findings in time.

use std::sync::Arc;

use super::At;
use super::window::Excerpt;
use crate::time::{self, Millis};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    Boot,
    /// A console's clock started again.
    Reboot,
    /// A task is done, or a service has turned healthy.
    Progress,
    /// Every service has started.
    SequenceDone,
    Ready,
    Bootstrap,
    ConfigChange,
    Upgrade,
    Shutdown,
    Restart,
    ClockStep(Millis),
}

#[derive(Clone)]
pub struct Event {
    pub kind: EventKind,
    pub at: At,
    /// Only of those that the timeline marks.
    pub excerpt: Option<Arc<Excerpt>>,
}

const CLOCK_STEP: &str = "adjusting time (jump) by ";

const EVENTS: [(&str, EventKind); 16] = [
    ("Linux version ", EventKind::Boot),
    ("): done, ", EventKind::Progress),
    ("boot sequence: done", EventKind::SequenceDone),
    (" sequence: done", EventKind::Progress),
    ("Health check successful", EventKind::Progress),
    ("machine is running and ready", EventKind::Ready),
    ("bootstrap request received", EventKind::Bootstrap),
    ("apply config request", EventKind::ConfigChange),
    ("upgrade request received", EventKind::Upgrade),
    ("upgrade sequence: ", EventKind::Upgrade),
    ("reboot via API received", EventKind::Shutdown),
    ("shutdown via ", EventKind::Shutdown),
    ("reset request received", EventKind::Shutdown),
    ("going to restart", EventKind::Restart),
    ("Service finished successfully", EventKind::Restart),
    (CLOCK_STEP, EventKind::ClockStep(0)),
];

/// The text before a value, its field, and whether the value is one word.
const KERNEL: [(&str, &str, bool); 3] = [
    ("] booting Talos ", "talos", true),
    ("Linux version ", "version", true),
    ("Kernel command line: ", "arguments", false),
];

/// etcd's lines that tie a member's id to its address, name or cluster.
const ETCD_PEERS: [&str; 3] = ["peer-urls", "local-member-attributes", "local-member-cluster-id"];
const SERVICE: &str = "service[";

/// A process id makes these lines unique, so they show best how the clocks of two logs differ.
const ECHO: &str = "Started task ";

pub fn markers<'a>() -> impl Iterator<Item = &'a str> {
    EVENTS.iter().map(|(marker, _)| *marker).chain(KERNEL.iter().map(|(marker, ..)| *marker)).chain([ECHO])
}

pub fn state_markers<'a>() -> impl Iterator<Item = &'a str> {
    ETCD_PEERS.into_iter().chain([SERVICE])
}

/// Talos logs these when they begin or change, not at each attempt, so silence after one proves nothing.
pub fn is_logged_once(message: &str) -> bool {
    ["retrying error: ", ": Health check failed", ": Waiting for "].iter().any(|words| message.contains(words))
}

pub fn is_milestone(message: &str) -> bool {
    markers().any(|marker| message.contains(marker))
}

pub fn event_in(message: &str) -> Option<EventKind> {
    match EVENTS.iter().find(|(marker, _)| message.contains(marker))?.1 {
        EventKind::ClockStep(_) => {
            time::duration(message.split_once(CLOCK_STEP)?.1.split(' ').next()?).map(EventKind::ClockStep)
        }
        EventKind::Boot if !message.starts_with("Linux version ") => None,
        kind => Some(kind),
    }
}

/// What a line says of the node's state, as a document's `resource` and value.
pub fn state_in(message: &str, is_paste: bool) -> Option<(&'static str, Value)> {
    let kernel = KERNEL.iter().find_map(|&(marker, field, is_word)| {
        let (_, value) = message.split_once(marker)?;
        let value = if is_word { value.split(' ').next()? } else { value };
        (value.len() < 4096).then(|| ("kernel", json!({ field: value })))
    });
    kernel.or_else(|| etcd_peer(message)).or_else(|| service(message).filter(|_| is_paste))
}

fn etcd_peer(message: &str) -> Option<(&'static str, Value)> {
    let after = |key: &str| message.split_once(key)?.1.split([' ', '"', ']']).next();
    let peer = || Some(json!({ "id": after("-peer-id=")?, "peer_urls": [after("peer-urls=[\"")?] }));
    let local = || {
        Some(
            json!({ "id": after("local-member-id=")?, "hostname": after("local-member-attributes={Name:")?, "cluster": after(" cluster-id=") }),
        )
    };
    let cluster = || Some(("etcd-cluster", json!({ "cluster": after("local-member-cluster-id=")? })));
    peer().or_else(local).map(|member| ("etcd-peer", member)).or_else(cluster)
}

/// A bundle has each service's state in a file of its own.
fn service(message: &str) -> Option<(&'static str, Value)> {
    let (id, rest) = message.strip_prefix(SERVICE)?.split_once("](")?;
    let (state, event) = rest.split_once("): ").filter(|_| !id.is_empty() && rest.len() < 4096)?;
    let health = match event {
        "Health check successful" => "OK",
        _ if event.starts_with("Health check failed") => "Fail",
        _ => "?",
    };
    Some(("service", json!({ "id": id, "state": state, "health": health, "event": event })))
}
