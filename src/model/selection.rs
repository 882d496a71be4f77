//! Which documents the model needs, and which parts of them. The scan keeps these until all entries are read.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::snapshot::Document;

/// For one entry, so that a vast list of pods cannot fill the memory.
const MAX_DOCUMENTS: usize = 2500;
const MAX_PROCESSES: usize = 3;

const READ: &str = "summary versions.runtime machinetypes.config nodenames.kubernetes hostnamestatuses.net hostnamespecs.net \
    infos.cluster identities.cluster platformmetadatas systeminformations.hardware processors.hardware kernelcmdlines.runtime \
    extensionstatuses.runtime cpustats.perf memorystats.perf config-parts kernel \
    linkstatuses.net addressstatuses.net addressspecs.net routestatuses.net routespecs.net operatorspecs.net \
    nodeaddresses.net resolverstatuses.net dnsupstreams.net timeserverstatuses.net timestatuses.v1alpha1 \
    adjtimestatuses.v1alpha1 networkstatuses.net kubespanpeerstatuses.kubespan \
    disks.block systemdisks.block volumestatuses.block mountstatuses.runtime mounts io \
    machinestatuses.runtime diagnostics.runtime service services.v1alpha1 processes \
    etcdmembers.etcd etcdspecs.etcd etcd-status etcd-members etcd-peer etcd-cluster \
    staticpods.kubernetes staticpodstatuses.kubernetes kubeletspecs.kubernetes kubeletconfigs.kubernetes \
    apiserverconfigs.kubernetes bootstrapmanifestsconfigs.kubernetes nodeaddressfilters.net nodeips.kubernetes \
    nodeipconfigs.kubernetes nodestatuses.kubernetes endpoints.kubernetes kubeprismendpoints.kubernetes \
    kubeprismstatuses.kubernetes members.cluster nodes pods \
    machinestatuses.omni.sidero.dev machineconfigdiffs.omni.sidero.dev clusterstatuses.omni.sidero.dev";

pub fn is_read(resource: &str) -> bool {
    static KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| READ.split(' ').collect());
    KNOWN.contains(resource)
}

#[derive(Default)]
pub struct Selection {
    pub documents: Vec<Document>,
    /// Some were let go for lack of room, so a list is not whole.
    pub is_partial: bool,
}

impl Selection {
    pub fn offer(&mut self, mut document: Document) {
        if !is_read(&document.resource) || !is_of_interest(&document) {
            return;
        }
        let is_ready_pod = || document.resource == "pods" && document.value["status"]["phase"] == "Running";
        if self.documents.len() >= MAX_DOCUMENTS * if is_ready_pod() { 1 } else { 2 } {
            self.is_partial = true;
            return;
        }
        drop_bulk(&mut document);
        self.documents.push(document);
        if self.documents.last().is_some_and(|last| last.resource == "processes") {
            self.keep_largest_processes();
        }
    }

    fn keep_largest_processes(&mut self) {
        let is_ordinary = |(_, document): &(usize, &Document)| {
            document.resource == "processes"
                && !document.value["program"].as_str().is_some_and(|name| name.starts_with("kube-"))
        };
        let ordinary = || self.documents.iter().enumerate().filter(is_ordinary);
        let smallest = ordinary().min_by_key(|(_, process)| process.value["resident_bytes"].as_u64());
        if let Some((index, _)) = smallest.filter(|_| ordinary().count() > MAX_PROCESSES) {
            self.documents.remove(index);
        }
    }
}

/// A node has hundreds of mounts, and a link, an address and routes for each pod.
fn is_of_interest(document: &Document) -> bool {
    let text = |pointer: &str| document.value.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
    let is_pod_link = |name: &str| ["lxc", "veth", "cali"].iter().any(|start| name.starts_with(start));
    match document.resource.as_str() {
        "mounts" => matches!(text("/path"), "/var" | "/system/state") || text("/path").starts_with("/var/mnt/"),
        "volumestatuses.block" => {
            text("/spec/phase") != "ready" || !matches!(text("/spec/type"), "directory" | "overlay" | "symlink")
        }
        "linkstatuses.net" => !is_pod_link(text("/metadata/id")),
        "addressstatuses.net" => !is_pod_link(text("/spec/linkName")) && !text("/spec/address").starts_with("fe80:"),
        "routestatuses.net" => {
            matches!(text("/spec/table"), "main" | "")
                && !is_pod_link(text("/spec/outLinkName"))
                && !text("/spec/dst").starts_with("fe80:")
        }
        "disks.block" => !text("/metadata/id").starts_with("loop"),
        "io" => !["loop", "rbd", "nbd", "sr", "dm-"].iter().any(|start| text("/name").starts_with(start)),
        "nodeaddresses.net" => text("/metadata/id") == "accumulative-no-k8s",
        _ => true,
    }
}

fn drop_bulk(document: &mut Document) {
    if let Some(metadata) = document.value.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.retain(|key, _| !matches!(key.as_str(), "owner" | "phase" | "type" | "finalizers"));
    }
    let kept: &[&str] = match document.resource.as_str() {
        "pods" => &[
            "/metadata/name",
            "/metadata/namespace",
            "/metadata/creationTimestamp",
            "/metadata/deletionTimestamp",
            "/spec/nodeName",
            "/spec/containers/0/image",
            "/status",
        ],
        "nodes" => &[
            "/metadata/name",
            "/metadata/labels",
            "/metadata/creationTimestamp",
            "/spec",
            "/status/conditions",
            "/status/addresses",
            "/status/nodeInfo",
            "/status/capacity",
        ],
        "staticpods.kubernetes" => &["/metadata", "/spec/spec/containers/0/image"],
        "kubeletspecs.kubernetes" => {
            &["/metadata", "/spec/image", "/spec/config/clusterDNS", "/spec/config/clusterDomain"]
        }
        "cpustats.perf" | "machineconfigdiffs.omni.sidero.dev" => &["/metadata"],
        "memorystats.perf" => &["/spec/total", "/spec/available", "/spec/hugePagesFree", "/spec/hugepagesize"],
        "nodestatuses.kubernetes" => &["/metadata", "/spec/nodeReady", "/spec/nodename"],
        _ => return,
    };
    let mut smaller = json!({});
    for pointer in kept {
        if let Some(value) = document.value.pointer_mut(pointer) {
            // A pointer reads the key `0` of a map as it does the first item of a list.
            *pointer.split('/').skip(1).fold(&mut smaller, |parent, key| &mut parent[key]) = value.take();
        }
    }
    document.value = smaller;
}

/// JSONPath cannot divide, so the share of free memory is a resource of its own.
pub fn memory_of(statistics: &Document) -> Option<Document> {
    let spec = statistics.value.get("spec").filter(|_| statistics.resource == "memorystats.perf")?;
    let (total, available) = (spec["total"].as_u64()?, spec["available"].as_u64()?);
    let percent = available.saturating_mul(100).checked_div(total)?;
    let mut text = statistics.text.clone();
    text.origins =
        ["", "/total", "/available", "/percent_available"].map(|field| (field.into(), "/spec/available".into())).into();
    let value = json!({ "total": total, "available": available, "percent_available": percent, "spec": { "available": available } });
    Some(Document { resource: "memory".into(), node: statistics.node.clone(), value, text })
}
