//! Pods and nodes in kubectl's columns.

use serde_json::Value;

use crate::model::{Pod, Proof};
use crate::snapshot::{Document, text_of};

pub const POD_COLUMNS: [&str; 6] = ["NAMESPACE", "NAME", "READY", "STATUS", "RESTARTS", "NODE"];
pub const NODE_COLUMNS: [&str; 6] = ["NAME", "STATUS", "ROLES", "VERSION", "INTERNAL-IP", "OS-IMAGE"];

fn pod_of(document: &Document) -> Pod {
    Pod::read(&Proof { file: 0, document, pointer: String::new() }, "/status").value
}

fn items<'a>(value: &'a Value, pointer: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value.pointer(pointer).and_then(Value::as_array).into_iter().flatten()
}

fn is_ready(node: &Value) -> bool {
    items(node, "/status/conditions").any(|condition| condition["type"] == "Ready" && condition["status"] == "True")
}

pub fn is_not_ready(document: &Document) -> bool {
    if document.resource == "pods" { pod_of(document).is_down() } else { !is_ready(&document.value) }
}

pub fn pod_row(value: &Value) -> Vec<String> {
    let pod = pod_of(&Document::row("pods", None, value.clone(), 0, ""));
    let ready = items(value, "/status/containerStatuses").filter(|container| container["ready"] == true).count();
    let all = items(value, "/spec/containers").count().max(items(value, "/status/containerStatuses").count());
    let status = match pod.phase.as_str() {
        _ if !value["metadata"]["deletionTimestamp"].is_null() => "Terminating".into(),
        "Succeeded" => "Completed".into(),
        _ => pod.reason.or(text_of(&value["status"]["reason"])).unwrap_or(pod.phase),
    };
    vec![
        pod.namespace.unwrap_or_default(),
        pod.name,
        format!("{ready}/{all}"),
        status,
        pod.restarts.to_string(),
        text_of(&value["spec"]["nodeName"]).unwrap_or("<none>".into()),
    ]
}

pub fn node_row(value: &Value) -> Vec<String> {
    let text = |pointer: &str| value.pointer(pointer).and_then(text_of).unwrap_or("<none>".into());
    let labels = value["metadata"]["labels"].as_object().into_iter().flat_map(|labels| labels.keys());
    let roles: Vec<&str> = labels.filter_map(|label| label.strip_prefix("node-role.kubernetes.io/")).collect();
    let status = format!(
        "{}{}",
        if is_ready(value) { "Ready" } else { "NotReady" },
        if value["spec"]["unschedulable"] == true { ",SchedulingDisabled" } else { "" }
    );
    let address = items(value, "/status/addresses")
        .find(|address| address["type"] == "InternalIP")
        .and_then(|address| text_of(&address["address"]));
    let roles = if roles.is_empty() { "<none>".into() } else { roles.join(",") };
    vec![
        text("/metadata/name"),
        status,
        roles,
        text("/status/nodeInfo/kubeletVersion"),
        address.unwrap_or("<none>".into()),
        text("/status/nodeInfo/osImage"),
    ]
}
