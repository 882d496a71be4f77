//! The facts that a report states, each read from one kind of document.

use serde_json::{Value, json};

use super::Document;
use super::text_of;

pub struct FoundFact {
    pub name: String,
    pub value: String,
    pub line: u64,
}

/// A resource, the fact's name, and its value. `{/pointer}` reads the document, and the value's first one gives the
/// line. A fact whose document lacks one of them is left out.
const FACTS: &[(&str, &str, &str)] = &[
    ("summary", "talos", "{/tag}"),
    ("versions.runtime", "talos", "{/spec/version}"),
    ("machinetypes.config", "role", "{/spec}"),
    ("nodenames.kubernetes", "node name", "{/spec/nodename}"),
    ("hostnamestatuses.net", "host name", "{/spec/hostname}"),
    ("hostnamestatuses.net", "domain name", "{/spec/domainname}"),
    ("infos.cluster", "cluster name", "{/spec/clusterName}"),
    ("platformmetadatas", "platform", "{/spec/platform}"),
    ("systeminformations.hardware", "machine", "{/spec/manufacturer} {/spec/productName}"),
    ("systeminformations.hardware", "machine id", "{/spec/uuid}"),
    ("machinestatuses.runtime", "stage", "{/spec/stage}"),
    ("machinestatuses.runtime", "ready", "{/spec/status/ready}"),
    ("kernelcmdlines.runtime", "kernel arguments", "{/spec/cmdline}"),
    ("extensionstatuses.runtime", "extension {/spec/metadata/name}", "{/spec/metadata/version}"),
    ("timestatuses.v1alpha1", "time synced", "{/spec/synced}"),
    ("diagnostics.runtime", "diagnostic {/metadata/id}", "{/spec/message}"),
    ("service", "service {/id}", "{/state}, health {/health}"),
    ("volumestatuses.block", "volume {/metadata/id}", "{/spec/phase}"),
    ("members.cluster", "member {/spec/hostname}", "{/spec/machineType}, {/spec/operatingSystem}"),
    ("kubespanpeerstatuses.kubespan", "KubeSpan peer {/spec/label}", "{/spec/state}"),
    ("staticpodstatuses.kubernetes", "static pod {/metadata/id}", "{/spec/phase}"),
    ("mounts", "usage of {/path}", "{/percent}% of {/size} GB"),
    ("memory", "usage of memory", "{/percent_available}% of {/total} KiB available"),
    ("cpustats.perf", "machined started", "{/metadata/created}"),
    ("cpustats.perf", "statistics updated", "{/metadata/updated}"),
    ("nodes", "addresses", "{/addresses}"),
    ("nodes", "role", "{/role}"),
    ("nodes", "kubernetes", "{/status/nodeInfo/kubeletVersion}"),
    ("nodes", "os image", "{/status/nodeInfo/osImage}"),
    ("nodes", "kubernetes ready", "{/ready}"),
    ("pods", "pod {/metadata/name}", "{/status/phase}"),
];

pub fn has_facts(resource: &str) -> bool {
    resource == "memorystats.perf" || FACTS.iter().any(|(known, ..)| *known == resource)
}

pub fn facts_of(document: &Document) -> Vec<FoundFact> {
    if !is_of_interest(document) {
        return Vec::new();
    }
    let fact = |name: &str, value: &str| {
        let pointer = value.split(['{', '}']).nth(1)?;
        let (name, value) = (expand(name, &document.value)?, expand(value, &document.value)?);
        Some(FoundFact { name, value, line: document.source.line_of(&quoted_pointer(pointer, &document.value)) })
    };
    let own = FACTS.iter().filter(|(resource, ..)| *resource == document.resource);
    let mut facts: Vec<_> = own.filter_map(|(_, name, value)| fact(name, value)).collect();
    let unmet = document.value.pointer("/spec/status/unmetConditions").and_then(Value::as_array);
    for index in 0..unmet.map_or(0, Vec::len) {
        let condition = format!("/spec/status/unmetConditions/{index}");
        facts.extend(fact(&format!("unmet condition {{{condition}/name}}"), &format!("{{{condition}/reason}}")));
    }
    facts
}

/// A node has hundreds of mounts, dozens of directories that count as volumes, and many pods that run well.
fn is_of_interest(document: &Document) -> bool {
    let text_at = |pointer: &str| document.value.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
    match document.resource.as_str() {
        "mounts" => matches!(text_at("/path"), "/var" | "/system/state") || text_at("/path").starts_with("/var/mnt/"),
        "volumestatuses.block" => {
            text_at("/spec/phase") != "ready" || !matches!(text_at("/spec/type"), "directory" | "overlay" | "symlink")
        }
        "pods" => !matches!(text_at("/status/phase"), "Running" | "Succeeded"),
        _ => true,
    }
}

fn expand(template: &str, document: &Value) -> Option<String> {
    let part =
        |(index, part): (usize, &str)| if index % 2 == 0 { Some(part.to_owned()) } else { lookup(part, document) };
    template.split(['{', '}']).enumerate().map(part).collect()
}

/// A Node keeps its readiness, addresses and role where a pointer cannot read them.
fn lookup(pointer: &str, document: &Value) -> Option<String> {
    let value = document.pointer(&quoted_pointer(pointer, document))?;
    match pointer {
        "/addresses" => text_of(&value.as_array()?.iter().map(|entry| entry["address"].clone()).collect()),
        "/role" => Some(value.get("node-role.kubernetes.io/control-plane").map_or("worker", |_| "controlplane").into()),
        "/percent_available" => text_of(&document["percent_available"]),
        _ => text_of(value),
    }
}

fn quoted_pointer(pointer: &str, document: &Value) -> String {
    let ready = || {
        document.pointer("/status/conditions")?.as_array()?.iter().position(|condition| condition["type"] == "Ready")
    };
    match pointer {
        "/addresses" => "/status/addresses".into(),
        "/role" => "/metadata/labels".into(),
        "/ready" => ready().map_or(pointer.into(), |index| format!("/status/conditions/{index}/status")),
        "/percent_available" => "/spec/available".into(),
        _ => pointer.into(),
    }
}

/// JSONPath cannot divide, so the share of free memory is a resource of its own.
pub fn memory_of(statistics: &Value) -> Option<Value> {
    let (total, available) =
        (statistics.pointer("/spec/total")?.as_u64()?, statistics.pointer("/spec/available")?.as_u64()?);
    let percent = available.saturating_mul(100).checked_div(total)?;
    Some(
        json!({ "total": total, "available": available, "percent_available": percent, "spec": { "available": available } }),
    )
}
