//! A table's row becomes a document, in the shape of the resource that it shows where there is one.

use serde_json::{Value, json};

use super::catalogue::ResourceType;
use super::columns::Cells;
use super::document::Document;

pub fn document(cells: &Cells, line: u64, text: &str) -> Option<Document> {
    let node = cells.get("NODE");
    let (resource, node, value) = match () {
        () if cells.has_columns(&["TYPE", "ID", "VERSION"]) => {
            let (resource, value) = resource(cells)?;
            let is_machine =
                resource.ends_with(".sidero.dev") && resource.contains("machine") && !resource.contains("machineset");
            (resource, if is_machine { cells.get("ID") } else { node }, value)
        }
        () if cells.has_columns(&["MEMBER", "LEADER"]) => ("etcd-status", node, etcd_status(cells)?),
        () if cells.has_columns(&["ID", "PEER URLS"]) => ("etcd-members", node, etcd_member(cells)?),
        () if cells.has_columns(&["DEV", "SIZE"]) => ("disks.block", node, disk(cells)?),
        () if cells.has_columns(&["NAME", "STATUS", "ROLES"]) => ("nodes", cells.get("NAME"), kubernetes_node(cells)?),
        () if cells.has_columns(&["NAME", "READY", "STATUS"]) => ("pods", node, pod(cells)?),
        () if cells.has_columns(&["NAME", "IO_TIME"]) => {
            ("io", node, json!({ "name": cells.get("NAME")?, "busy_ms": cells.get("IO_TIME")?.parse::<u64>().ok()? }))
        }
        () if cells.has_columns(&["PID", "RESMEM", "COMMAND"]) => ("processes", node, process(text)?),
        () => return None,
    };
    Some(Document::row(resource, node, value, line, text))
}

/// `talosctl get` and `omnictl get`.
fn resource(cells: &Cells) -> Option<(&'static str, Value)> {
    let kind = cells.get("TYPE")?;
    // Two groups can have a kind of one name, but not with the same columns.
    let shared_columns =
        |known: &ResourceType| known.columns.iter().filter(|(title, _)| cells.has_columns(&[title])).count();
    let (name, known) = ResourceType::of_kind(kind).max_by_key(|(_, known)| shared_columns(known))?;
    let mut spec = json!({});
    for (title, path) in &known.columns {
        // Some types repeat a title of the metadata, such as TYPE or VERSION.
        let Some((_, cell)) = cells.0.iter().rfind(|(known, _)| known == title) else { continue };
        let value =
            serde_json::from_str::<Value>(cell).ok().filter(|value| !value.is_f64()).unwrap_or_else(|| (*cell).into());
        match path.as_str() {
            "@" => spec = value,
            _ if path.starts_with("conditions[") => {
                spec = json!({ "conditions": [{ "type": "Ready", "status": cell }] })
            }
            _ if path.contains('[') => {}
            _ => {
                *path.split('.').try_fold(&mut spec, |parent, key| {
                    Some(parent.as_object_mut()?.entry(key).or_insert(json!({})))
                })? = value
            }
        }
    }
    Some((name, json!({ "metadata": { "id": cells.get("ID")?, "namespace": cells.get("NAMESPACE") }, "spec": spec })))
}

fn member_id(cell: Option<&str>) -> Option<&str> {
    cell.filter(|id| id.len() >= 8 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn bytes(size: &str) -> Option<u64> {
    parse_size::parse_size(size.split(" (").next()?).ok()
}

fn etcd_status(cells: &Cells) -> Option<Value> {
    let leader = cells.get("LEADER")?;
    let number = |title: &str| cells.get(title)?.parse::<u64>().ok();
    Some(json!({
        "member": member_id(cells.get("MEMBER"))?, "leader": leader, "has_leader": leader.bytes().any(|digit| digit != b'0'),
        "db_bytes": cells.get("DB SIZE").and_then(bytes), "used_bytes": cells.get("IN USE").and_then(bytes),
        "raft_index": number("RAFT INDEX"), "raft_term": number("RAFT TERM"), "applied_index": number("RAFT APPLIED INDEX"),
        "learner": cells.get("LEARNER") == Some("true"), "errors": cells.get("ERRORS"),
    }))
}

fn etcd_member(cells: &Cells) -> Option<Value> {
    let urls: Vec<&str> = cells.get("PEER URLS")?.split(',').collect();
    Some(
        json!({ "id": member_id(cells.get("ID"))?, "hostname": cells.get("HOSTNAME"), "peer_urls": urls, "learner": cells.get("LEARNER") == Some("true") }),
    )
}

/// `talosctl disks`, which `get disks` replaced in Talos 1.8.
fn disk(cells: &Cells) -> Option<Value> {
    let path = cells.get("DEV")?;
    let spec = json!({
        "dev_path": path, "pretty_size": cells.get("SIZE"), "model": cells.get("MODEL").filter(|model| *model != "-"),
        "rotational": cells.get("TYPE") == Some("HDD"), "is_system_disk": cells.get("SYSTEM_DISK") == Some("*"),
    });
    Some(json!({ "metadata": { "id": path.strip_prefix("/dev/")? }, "spec": spec }))
}

fn kubernetes_node(cells: &Cells) -> Option<Value> {
    let status = cells.get("STATUS").filter(|status| status.contains("Ready") || status.starts_with("Unknown"))?;
    let is_control_plane =
        cells.get("ROLES").is_some_and(|roles| roles.contains("control-plane") || roles.contains("master"));
    let addresses =
        Vec::from_iter(cells.get("INTERNAL-IP").map(|address| json!({ "type": "InternalIP", "address": address })));
    Some(json!({
        "metadata": { "name": cells.get("NAME")?, "labels": if is_control_plane { json!({ "node-role.kubernetes.io/control-plane": "" }) } else { json!({}) } },
        "spec": { "unschedulable": status.contains("SchedulingDisabled") },
        "status": {
            "conditions": [{ "type": "Ready", "status": if status.starts_with("Ready") { "True" } else { "False" } }],
            "addresses": addresses,
            "nodeInfo": { "kubeletVersion": cells.get("VERSION"), "osImage": cells.get("OS-IMAGE") },
        },
    }))
}

fn pod(cells: &Cells) -> Option<Value> {
    let ((ready, all), status) = (cells.get("READY")?.split_once('/')?, cells.get("STATUS")?);
    let phase = match status {
        "Completed" => "Succeeded",
        "Pending" => "Pending",
        _ => "Running",
    };
    let state = if status == "Running" { json!({ "running": {} }) } else { json!({ "waiting": { "reason": status } }) };
    let restarts = cells.get("RESTARTS").and_then(|restarts| restarts.split(' ').next()?.parse::<u64>().ok());
    Some(json!({
        "metadata": { "name": cells.get("NAME")?.trim_start_matches("pod/"), "namespace": cells.get("NAMESPACE") },
        "spec": { "nodeName": cells.get("NODE") },
        "status": {
            "phase": phase,
            "conditions": [{ "type": "Ready", "status": if ready == all { "True" } else { "False" } }],
            "containerStatuses": [{ "ready": ready == all, "restartCount": restarts, "state": state }],
        },
    }))
}

/// Its numbers are right-aligned, so it goes by words: a state, and later two sizes with a space in each.
fn process(row: &str) -> Option<Value> {
    let words: Vec<&str> = row.split_ascii_whitespace().take(12).collect();
    let at = words.iter().skip(2).position(|word| word.ends_with('B') && word.len() <= 3)? + 3;
    let resident = bytes(&words.get(at..at + 2)?.concat())?;
    // From Talos 1.9, an SELinux label can stand before the command.
    let command = words[at + 2..].iter().find(|word| !word.contains("_u:"))?;
    Some(json!({ "program": command.rsplit('/').next(), "resident_bytes": resident }))
}
