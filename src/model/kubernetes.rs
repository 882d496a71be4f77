//! A node's Kubernetes settings, and what Kubernetes says of it and of its pods.

use std::net::IpAddr;

use ipnet::IpNet;

use super::documents::Documents;
use super::etcd::host_and_port;
use super::known::{Cited, Known, List, Proof};
use crate::time::Millis;
use crate::vocabulary::Release;

pub struct Kubernetes<'a> {
    pub kubelet_version: Known<'a, Release>,
    pub api_version: Known<'a, Release>,
    /// Host and port.
    pub endpoint: Known<'a, (String, u16)>,
    /// What the endpoint resolves to, and the API servers that Kubernetes lists.
    pub endpoint_addresses: List<'a, IpAddr>,
    pub api_servers: List<'a, IpAddr>,
    pub is_kubeprism_healthy: Known<'a, bool>,
    pub pod_subnets: List<'a, IpNet>,
    pub service_subnets: List<'a, IpNet>,
    pub node_ips: List<'a, IpAddr>,
    pub node_ip_subnets: List<'a, IpNet>,
    pub cluster_dns: List<'a, IpAddr>,
    pub cluster_domain: Known<'a, String>,
    pub has_flannel: Known<'a, bool>,
    pub has_kube_proxy: Known<'a, bool>,
    pub skips_registration: Known<'a, bool>,
    /// What Talos last read of its Node. Absent until it has reached the API and found one.
    pub sees_node_ready: Known<'a, bool>,
    pub node: Known<'a, NodeObject<'a>>,
    /// As the kubelet reports them to Talos, and as the API lists them.
    pub static_pods: List<'a, Pod>,
    pub pods: List<'a, Pod>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Readiness {
    Ready,
    NotReady,
    /// The kubelet has stopped reporting.
    Silent,
}

/// Cited by its Ready condition.
pub struct NodeObject<'a> {
    pub name: String,
    pub readiness: Readiness,
    pub message: String,
    pub since: Option<Millis>,
    pub addresses: List<'a, String>,
    pub pod_subnet: Known<'a, IpNet>,
    pub system: Known<'a, String>,
}

pub struct Pod {
    pub namespace: Option<String>,
    pub name: String,
    pub phase: String,
    pub is_ready: bool,
    /// When its readiness last changed.
    pub since: Option<Millis>,
    /// Why a container does not run, such as `CrashLoopBackOff`.
    pub reason: Option<String>,
    /// That container's name, which its log has up to Talos 1.11.
    pub container: Option<String>,
    pub restarts: u64,
}

impl Pod {
    /// `root` is where the document has the pod's status.
    pub fn read<'a>(document: &Proof<'a>, root: &str) -> Cited<'a, Self> {
        let status = document.at(root);
        let full_name = document.text("/metadata/name").unwrap_or_else(|| document.id());
        let (namespace, name) = full_name
            .split_once('/')
            .map_or((document.text("/metadata/namespace"), full_name.as_str()), |(namespace, name)| {
                (Some(namespace.into()), name)
            });
        let ready = status.items("/conditions").find(|condition| condition.is("/type", "Ready"));
        let containers = || status.items("/initContainerStatuses").chain(status.items("/containerStatuses"));
        let (stopped, container) = containers()
            .filter(|container| !container.is("/ready", "true"))
            .find_map(|container| {
                ["/state/waiting", "/state/terminated"]
                    .into_iter()
                    .map(|path| container.at(path))
                    .find(|state| state.text("/reason").is_some_and(|reason| reason != "Completed"))
                    .map(|state| (state, container.text("/name")))
            })
            .unzip();
        let pod = Self {
            namespace,
            name: name.into(),
            phase: status.text("/phase").unwrap_or_default(),
            is_ready: ready.as_ref().is_some_and(|ready| ready.is("/status", "True")),
            since: ready.as_ref().and_then(|ready| ready.time("/lastTransitionTime")),
            reason: stopped.as_ref().and_then(|state| state.text("/reason")),
            container: container.flatten(),
            restarts: containers().filter_map(|container| container.parse("/restartCount")).max().unwrap_or(0),
        };
        stopped.or(ready).unwrap_or(status.at("/phase")).cite("", pod)
    }

    pub fn is_down(&self) -> bool {
        !self.is_ready && self.phase != "Succeeded"
    }

    pub fn has_failed(&self) -> bool {
        self.reason
            .as_deref()
            .is_some_and(|reason| !matches!(reason, "ContainerCreating" | "PodInitializing" | "Unknown"))
    }

    /// The network plugin whose agent this is.
    pub fn cni(&self) -> Option<&'static str> {
        const AGENTS: [&str; 7] =
            ["cilium", "kube-flannel", "calico-node", "kube-router", "kube-ovn-cni", "antrea-agent", "canal"];
        let (owner, _) = self.name.rsplit_once('-')?;
        AGENTS.into_iter().find(|agent| *agent == owner.trim_end_matches("-ds"))
    }
}

fn node_object<'a>(node: &Proof<'a>) -> Option<Cited<'a, NodeObject<'a>>> {
    let ready = node.items("/status/conditions").find(|condition| condition.is("/type", "Ready"))?;
    let addresses =
        node.items("/status/addresses").filter_map(|address| Some(address.cite("/address", address.text("/address")?)));
    let object = NodeObject {
        name: node.text("/metadata/name")?,
        readiness: match ready.text("/status")?.as_str() {
            "True" => Readiness::Ready,
            "False" => Readiness::NotReady,
            _ => Readiness::Silent,
        },
        message: ready.text("/message").unwrap_or_default(),
        since: ready.time("/lastTransitionTime"),
        addresses: List { items: addresses.collect(), is_whole: true },
        pod_subnet: node.known("/spec/podCIDR"),
        system: node.known("/status/nodeInfo/osImage"),
    };
    Some(ready.cite(if object.message.is_empty() { "/status" } else { "/message" }, object))
}

impl<'a> Kubernetes<'a> {
    pub fn read(documents: &Documents<'a>) -> Self {
        const API: &str = "apiserverconfigs.kubernetes";
        const KUBELET: &str = "kubeletconfigs.kubernetes";
        const MANIFESTS: &str = "bootstrapmanifestsconfigs.kubernetes";
        let text = |resource: &str, path: &str| documents.value::<String>(resource, path);
        let image = |resource: &str, path: &str| text(resource, path).map(|image| Release::of_image(image));
        let with_id = |resource: &str, id: &str| documents.each(resource).find(|document| document.id().contains(id));
        let api_image = |pod: Option<Proof<'a>>, path: &str| {
            pod.map_or(Known::Unknown, |pod| pod.known::<String>(path).map(|image| Release::of_image(image)))
        };
        let endpoints = |id: &str| {
            with_id("endpoints.kubernetes", id).map(|endpoints| endpoints.list("/spec/addresses")).unwrap_or_default()
        };
        // KubePrism tries the cluster's endpoint first.
        let first_tried = documents.each("kubeprismendpoints.kubernetes").find_map(|all| {
            let first = all.at("/spec/endpoints/0");
            Some(first.cite("", (first.text("/host").filter(|host| host != "localhost")?, first.parse("/port")?)))
        });
        // Workers have only this filter, which lists the pod subnets and then as many service subnets.
        let filtered = |half: usize| {
            let all = with_id("nodeaddressfilters.net", "only-k8s")
                .map(|filter| filter.list::<IpNet>("/spec/includeSubnets"))
                .unwrap_or_default();
            let count = if all.len().is_multiple_of(2) { all.len() / 2 } else { 0 };
            List { items: all.iter().skip(half * count).take(count).cloned().collect(), is_whole: count > 0 }
        };
        Self {
            kubelet_version: text("nodes", "/status/nodeInfo/kubeletVersion")
                .map(|tag| Release::parse(tag))
                .or(|| image("kubeletspecs.kubernetes", "/spec/image"))
                .or(|| image(KUBELET, "/spec/image")),
            api_version: api_image(with_id("staticpods.kubernetes", "kube-apiserver"), "/spec/spec/containers/0/image")
                .or(|| {
                    api_image(
                        with_id("staticpodstatuses.kubernetes", "kube-apiserver"),
                        "/spec/containerStatuses/0/image",
                    )
                })
                .or(|| {
                    api_image(
                        documents.each("pods").find(|pod| {
                            pod.text("/metadata/name").is_some_and(|name| name.starts_with("kube-apiserver-"))
                        }),
                        "/spec/containers/0/image",
                    )
                })
                .or(|| image(API, "/spec/image")),
            endpoint: Known::from(first_tried)
                .or(|| text(API, "/spec/controlPlaneEndpoint").map(|url| host_and_port(url))),
            endpoint_addresses: endpoints("controlplane"),
            api_servers: endpoints("kube-apiserver"),
            is_kubeprism_healthy: documents.value("kubeprismstatuses.kubernetes", "/spec/healthy"),
            pod_subnets: documents.values(MANIFESTS, "/spec/podCIDRs").or(|| filtered(0)),
            service_subnets: documents.values(API, "/spec/serviceCIDR").or(|| filtered(1)),
            node_ips: documents.values("nodeips.kubernetes", "/spec/addresses"),
            node_ip_subnets: documents.values("nodeipconfigs.kubernetes", "/spec/validSubnets"),
            cluster_dns: documents
                .values(KUBELET, "/spec/clusterDNS")
                .or(|| documents.values("kubeletspecs.kubernetes", "/spec/config/clusterDNS")),
            cluster_domain: text(KUBELET, "/spec/clusterDomain")
                .or(|| text("kubeletspecs.kubernetes", "/spec/config/clusterDomain")),
            has_flannel: documents.value(MANIFESTS, "/spec/flannelEnabled"),
            has_kube_proxy: documents.value(MANIFESTS, "/spec/proxyEnabled"),
            skips_registration: documents
                .value("nodenames.kubernetes", "/spec/skipNodeRegistration")
                .or(|| documents.value(KUBELET, "/spec/skipNodeRegistration")),
            sees_node_ready: documents.value("nodestatuses.kubernetes", "/spec/nodeReady"),
            node: documents
                .each("nodes")
                .find_map(|node| node_object(&node))
                .map_or(if documents.is_whole("nodes") { Known::Absent } else { Known::Unknown }, Known::Present),
            static_pods: documents.list("staticpodstatuses.kubernetes", |pod| Some(Pod::read(pod, "/spec"))),
            pods: documents.list("pods", |pod| Some(Pod::read(pod, "/status"))),
        }
    }

    /// The kubelet's own word comes first: the API's is stale once the node is cut off.
    pub fn all_pods(&self) -> impl Iterator<Item = &Cited<'a, Pod>> {
        self.static_pods.iter().chain(self.pods.iter())
    }

    pub fn pod(&self, name_start: &str) -> Option<&Cited<'a, Pod>> {
        self.all_pods().find(|pod| pod.name.starts_with(name_start))
    }

    pub fn cni_pod(&self) -> Option<&Cited<'a, Pod>> {
        self.pods.iter().filter(|pod| pod.cni().is_some()).max_by_key(|pod| pod.is_ready)
    }

    pub fn endpoint_address(&self) -> Known<'a, IpAddr> {
        self.endpoint.map(|(host, _)| host.parse().ok()).or(|| self.endpoint_addresses.first().cloned().into())
    }

    pub fn written_endpoint(&self) -> Known<'a, String> {
        self.endpoint.map(|(host, port)| {
            Some(if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") })
        })
    }
}
