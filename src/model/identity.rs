//! Who a node is, what it runs, and what it runs on.

use super::documents::Documents;
use super::known::{Known, List};
use crate::time::Millis;
use crate::vocabulary::{Release, Role};

pub struct Identity<'a> {
    pub hostname: Known<'a, String>,
    pub domain: Known<'a, String>,
    /// Its name in Kubernetes.
    pub node_name: Known<'a, String>,
    /// Its id in discovery, which lies on its disk.
    pub node_id: Known<'a, String>,
    /// The firmware's UUID, by which Omni knows it.
    pub machine_id: Known<'a, String>,
    pub cluster_name: Known<'a, String>,
    pub cluster_id: Known<'a, String>,
    pub role: Known<'a, Role>,
    pub talos: Known<'a, Release>,
    pub kernel: Known<'a, String>,
    pub kernel_arguments: Known<'a, String>,
    pub platform: Known<'a, String>,
    pub machine: Known<'a, String>,
    pub cpus: Known<'a, u64>,
    pub memory: Known<'a, Memory>,
    /// The share of the memory that lies in huge pages which nothing uses.
    pub idle_huge_pages: Known<'a, u64>,
    /// Name and version.
    pub extensions: List<'a, (String, String)>,
    /// When machined started, and when it last refreshed its statistics.
    pub started: Known<'a, Millis>,
    pub refreshed: Known<'a, Millis>,
}

/// In KiB.
pub struct Memory {
    pub total: u64,
    pub available: u64,
}

impl Memory {
    pub fn percent_available(&self) -> u64 {
        self.available.saturating_mul(100).checked_div(self.total).unwrap_or(0)
    }
}

pub fn role_named(name: &str) -> Option<Role> {
    match name {
        "controlplane" | "init" => Some(Role::Controlplane),
        "worker" | "join" => Some(Role::Worker),
        _ => None,
    }
}

impl<'a> Identity<'a> {
    pub fn read(documents: &Documents<'a>) -> Self {
        const OMNI: &str = "machinestatuses.omni.sidero.dev";
        let text = |resource: &str, path: &str| documents.value::<String>(resource, path);
        let release = |resource: &str, path: &str| text(resource, path).map(|tag| Release::parse(tag));
        let time = |path: &str| text("cpustats.perf", path).map(|time| crate::record::rfc3339(time));
        let kernel_arguments = text("kernelcmdlines.runtime", "/spec/cmdline").or(|| text("kernel", "/arguments"));
        let argument = |name: &str| {
            kernel_arguments.map(|all| all.split(' ').find_map(|word| Some(word.strip_prefix(name)?.to_owned())))
        };
        let labelled_role = || {
            documents.each("nodes").next().map(|node| {
                let is_control_plane =
                    node.value().pointer("/metadata/labels/node-role.kubernetes.io~1control-plane").is_some();
                node.cite("/metadata/labels", if is_control_plane { Role::Controlplane } else { Role::Worker })
            })
        };
        let runs_etcd = || {
            documents
                .each("service")
                .find(|service| service.is("/id", "etcd"))
                .map(|etcd| etcd.cite("/id", Role::Controlplane))
        };
        let threads = documents.list("processors.hardware", |socket| {
            Some(socket.cite("/spec/threadCount", socket.parse::<u64>("/spec/threadCount")?))
        });
        let machine = documents.each("systeminformations.hardware").find_map(|system| {
            Some(system.cite(
                "/spec/manufacturer",
                format!("{} {}", system.text("/spec/manufacturer")?, system.text("/spec/productName")?),
            ))
        });
        let memory = documents.each("memorystats.perf").find_map(|statistics| {
            Some(statistics.cite(
                "/spec/available",
                Memory { total: statistics.parse("/spec/total")?, available: statistics.parse("/spec/available")? },
            ))
        });
        let idle_huge_pages = documents.each("memorystats.perf").find_map(|statistics| {
            let [pages, size, total] = ["hugePagesFree", "hugepagesize", "total"]
                .map(|field| statistics.parse::<u64>(&format!("/spec/{field}")));
            Some(statistics.cite(
                "/spec/hugePagesFree",
                pages?.saturating_mul(size.unwrap_or(2048)).saturating_mul(100).checked_div(total?)?,
            ))
        });
        // A copy hides it, but one id still has one stand-in.
        let cluster_id = documents.each("infos.cluster").find_map(|info| {
            Some(info.cite("/spec/clusterId", info.value().pointer("/spec/clusterId")?.as_str()?.to_owned()))
        });
        Self {
            hostname: text("hostnamestatuses.net", "/spec/hostname")
                .or(|| text("hostnamespecs.net", "/spec/hostname"))
                .or(|| text(OMNI, "/spec/network/hostname")),
            domain: text("hostnamestatuses.net", "/spec/domainname"),
            node_name: text("nodenames.kubernetes", "/spec/nodename"),
            node_id: text("identities.cluster", "/spec/nodeId"),
            machine_id: text("systeminformations.hardware", "/spec/uuid"),
            cluster_name: text("infos.cluster", "/spec/clusterName"),
            cluster_id: cluster_id.into(),
            role: text("machinetypes.config", "/spec")
                .map(|name| role_named(name))
                .or(|| labelled_role().into())
                .or(|| runs_etcd().into()),
            talos: release("summary", "/tag")
                .or(|| release("versions.runtime", "/spec/version"))
                .or(|| release("kernel", "/talos"))
                .or(|| text("nodes", "/status/nodeInfo/osImage").map(|name| Release::of_system(name)))
                .or(|| release(OMNI, "/spec/talosversion")),
            kernel: text("kernel", "/version").or(|| text("nodes", "/status/nodeInfo/kernelVersion")),
            platform: text("platformmetadatas", "/spec/platform").or(|| argument("talos.platform=")),
            machine: machine.into(),
            cpus: documents.value("nodes", "/status/capacity/cpu").or(|| {
                threads
                    .first()
                    .map(|first| first.proving(threads.iter().fold(0, |sum, count| count.saturating_add(sum))))
                    .into()
            }),
            memory: memory.into(),
            idle_huge_pages: idle_huge_pages.into(),
            extensions: documents.list("extensionstatuses.runtime", |extension| {
                Some(extension.cite(
                    "/spec/metadata/version",
                    (extension.text("/spec/metadata/name")?, extension.text("/spec/metadata/version")?),
                ))
            }),
            started: time("/metadata/created"),
            refreshed: time("/metadata/updated"),
            kernel_arguments,
        }
    }
}
