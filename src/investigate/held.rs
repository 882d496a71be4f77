//! Never ask for what we hold: a command that reads what the bundle has becomes the `talosdiag` command that shows it.

use crate::diagnose::dossier::Dossier;
use crate::diagnose::file::{File, NodeId};
use crate::snapshot::ResourceType;
use crate::vocabulary::Source;

/// Flags whose next word is their value.
const VALUED_FLAGS: [&str; 8] = ["-n", "--nodes", "-e", "--endpoints", "-o", "--output", "--namespace", "--tail"];

/// `command` still has its placeholders, and so has the result.
pub fn local_command(dossier: &Dossier, node: NodeId, command: &str) -> Option<String> {
    let (command, pipe) =
        command.split_once(" | ").map_or((command, String::new()), |(first, rest)| (first, format!(" | {rest}")));
    let all: Vec<&str> = command.split(' ').collect();
    let value_of = |flags: [&str; 2]| all.windows(2).find(|pair| flags.contains(&pair[0])).map(|pair| pair[1]);
    let is_word =
        |&(at, word): &(usize, &&str)| !word.starts_with('-') && (at == 0 || !VALUED_FLAGS.contains(&all[at - 1]));
    let words: Vec<&str> = all.iter().enumerate().filter(is_word).map(|(_, word)| *word).collect();
    let has = |is_wanted: &dyn Fn(&File) -> bool| dossier.has_file(&dossier.nodes[node], is_wanted);
    let is_own = value_of(["-n", "--nodes"]).is_none_or(|target| ["{node}", "<node>"].contains(&target));
    let output = value_of(["-o", "--output"])
        .filter(|format| ["yaml", "json"].contains(format))
        .map(|format| format!(" -o {format}"))
        .unwrap_or_default();
    let in_pod = all.contains(&"-k") || all.contains(&"--kubernetes");
    let local = match words[..] {
        _ if all.iter().any(|flag| ["-w", "--watch", "-f", "--follow", "--insecure", "-i"].contains(flag)) => {
            return None;
        }
        ["kubectl", "get", "nodes" | "node"] if dossier.has_resource("nodes") => "get {input} nodes".into(),
        ["kubectl", "describe", "node", ..] if dossier.has_resource("nodes") => {
            "get {input} nodes --node {node} -o yaml".into()
        }
        ["kubectl", "get", "pods" | "pod"]
            if dossier.has_resource("pods") && value_of(["-n", "--namespace"]) == Some("kube-system") =>
        {
            "get {input} pods".into()
        }
        ["talosctl", ..] if !is_own => return None,
        ["talosctl", "get", kind, ref id @ ..]
            if ResourceType::with_alias(kind)
                .any(|name| has(&|file| file.is_resource(name) && !file.scanned.is_redacted)) =>
        {
            format!("get {{input}} {} --node {{node}}{output}", [&[kind], id].concat().join(" "))
        }
        ["talosctl", "dmesg"] if has(&|file| file.is(&Source::Dmesg)) => {
            "logs {input} --node {node} --source dmesg".into()
        }
        ["talosctl", "logs", name]
            if !in_pod
                && has(&|file| file.label() == name || (name.starts_with('{') && file.is(&Source::Machined))) =>
        {
            format!("logs {{input}} --node {{node}} --source {name}")
        }
        ["talosctl", "service" | "services"] if has(&|file| file.is(&Source::ServiceEvents)) => {
            "get {input} services --node {node}".into()
        }
        ["talosctl", "service", name] if has(&|file| file.is(&Source::ServiceEvents)) => {
            format!("cat {{input}} {name}.state --node {{node}}")
        }
        ["talosctl", table @ ("mounts" | "processes")] if has(&|file| file.label() == table) => {
            format!("cat {{input}} {table} --node {{node}}")
        }
        _ => return None,
    };
    Some(format!("talosdiag {local}{pipe}"))
}
