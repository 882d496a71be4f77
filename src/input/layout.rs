//! What an entry's name says about it, in the layouts of every talosctl and of Omni. Names are labels, never paths.

use crate::vocabulary::Source;
/// The entry that keeps a masked copy of a damaged bundle, itself a sound zip, from passing as complete.
pub const INCOMPLETE_MARK: &str = "talosdiag-incomplete.txt";

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// One program's log, as the node wrote it.
    Log,
    /// Text of any origin, read line by line.
    Loose,
    /// `summary`, `mounts` and `*.state`.
    Table,
    /// YAML documents of the named type.
    Resource(String),
    /// Text that is never matched as log lines.
    Other,
    Binary,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// As in the bundle, with `/` and without any wrapping folder.
    pub path: String,
    pub kind: Kind,
    pub node: Option<String>,
    pub source: Option<Source>,
}

/// In the layout before 1.7 only its name tells a service log from a loose file.
const NODE_LOGS: [&str; 15] = [
    "dmesg",
    "controller-runtime",
    "dns-resolve-cache",
    "apid",
    "auditd",
    "containerd",
    "cri",
    "dashboard",
    "etcd",
    "kubelet",
    "machined",
    "registryd",
    "syslogd",
    "trustd",
    "udevd",
];

impl Entry {
    pub(super) fn plain(path: &str, kind: Kind) -> Self {
        Self { path: path.into(), kind, node: None, source: None }
    }

    /// Reads the name from the right, so that any wrapping folders drop away.
    pub fn classify(name: &str) -> Self {
        let parts: Vec<&str> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let file = parts.last().copied().unwrap_or_default();
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        let entry = |depth: usize, kind: Kind, node: Option<&str>, source: Option<&str>| Self {
            path: parts[parts.len() - depth..].join("/"),
            kind,
            node: node.map(str::to_owned),
            source: source.map(Source::named),
        };
        let pod = || format!("pod/{}", stem.trim_end_matches("-exited"));
        let kubernetes = || Kind::Resource(if stem == "nodes" { "nodes" } else { "pods" }.into());
        match (&parts[..parts.len().saturating_sub(1)], extension) {
            _ if parts.contains(&"__MACOSX") || file.starts_with("._") || file == ".DS_Store" => {
                Self::plain(name, Kind::Binary)
            }
            ([.., "cluster", "kubernetesResources"], "yaml") => entry(3, kubernetes(), None, None),
            ([.., "kubernetesResources"], "yaml") => entry(2, kubernetes(), None, None),
            ([.., "omni", "resources"], "yaml") => {
                let resource = stem.split_once(".dev-").map_or(stem.into(), |(group, _)| format!("{group}.dev"));
                entry(3, Kind::Resource(resource.to_lowercase()), None, None)
            }
            ([.., "omni", "machine-logs"], "log") => entry(3, Kind::Log, Some(stem), Some("dmesg")),
            ([.., node, "resources" | "talosResources"], "yaml") => {
                entry(3, Kind::Resource(stem.trim_end_matches(".talos.dev").to_lowercase()), Some(node), None)
            }
            ([.., node, "kubernetes-logs", _], "log") => entry(4, Kind::Log, Some(node), Some(&pod())),
            ([.., node, "kube-system"], "log") => entry(3, Kind::Log, Some(node), Some(&pod())),
            ([.., node, "service-logs"], "log") => entry(3, Kind::Log, Some(node), Some(stem)),
            ([.., node, "service-logs"], "state") => entry(3, Kind::Table, Some(node), Some("state")),
            ([.., node], "state") => entry(2, Kind::Table, Some(node), Some("state")),
            ([.., node], "log") if NODE_LOGS.contains(&stem) || stem.starts_with("ext-") => {
                entry(2, Kind::Log, Some(node), Some(stem))
            }
            ([.., node], _) if matches!(file, "summary" | "mounts") => entry(2, Kind::Table, Some(node), Some(file)),
            ([.., node], _) if matches!(file, "processes" | "io") => entry(2, Kind::Other, Some(node), Some(file)),
            ([.., node], _) if matches!(file, "devices" | "dependencies.dot") => {
                entry(2, Kind::Other, Some(node), None)
            }
            _ => Self::plain(name, Kind::Loose),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_layouts_name_the_same_sources() {
        for (name, node, source) in [
            ("wrap/fd00::1/service-logs/etcd.log", "fd00::1", "etcd"),
            ("cp-1/etcd.log", "cp-1", "etcd"),
            ("cp-1/kube-system/coredns-exited.log", "cp-1", "pod/coredns"),
            ("cp-1/kubernetes-logs/kube-system/coredns.log", "cp-1", "pod/coredns"),
            ("omni/machine-logs/4c4c.log", "4c4c", "dmesg"),
        ] {
            let entry = Entry::classify(name);
            assert_eq!((entry.node.as_deref(), entry.source.as_ref().map(Source::name)), (Some(node), Some(source)));
            assert_eq!(entry.path, name.trim_start_matches("wrap/"));
        }
    }

    #[test]
    fn other_names_are_loose() {
        for name in ["dmesg.log", "logs/terraform.txt", "", "../../etc/passwd"] {
            assert_eq!(Entry::classify(name).kind, Kind::Loose);
        }
    }
}
