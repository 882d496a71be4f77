//! The model in words, grouped as a maintainer asks.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::known::{Cited, Known, Proof};
use super::kubernetes::Readiness;
use super::node::Node;
use super::status::Health;
use crate::time::Millis;
use Nature::*;

/// Of members and of pods. Each node lists all the others, so without a limit the facts grow with their square.
const MAX_LISTED: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Platform,
    Network,
    Storage,
    Services,
    Etcd,
    Kubernetes,
    Extensions,
}

impl Group {
    pub fn title(self) -> &'static str {
        match self {
            Group::Platform => "Platform and versions",
            Group::Network => "Network",
            Group::Storage => "Disks and volumes",
            Group::Services => "Services",
            Group::Etcd => "etcd",
            Group::Kubernetes => "Kubernetes",
            Group::Extensions => "Extensions",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Nature {
    /// Nodes are expected to agree on it.
    Shared,
    /// The same, among control planes.
    OfControlPlanes,
    /// It must differ between nodes.
    Own,
    /// It differs between any two captures.
    Volatile,
}

pub struct Fact<'a> {
    pub group: Group,
    pub name: String,
    pub value: String,
    pub proof: Proof<'a>,
    pub(super) nature: Nature,
}

impl Fact<'_> {
    pub fn is_volatile(&self) -> bool {
        self.nature == Nature::Volatile
    }
}

struct Sheet<'a> {
    facts: Vec<Fact<'a>>,
    group: Group,
}

impl<'a> Sheet<'a> {
    fn put(&mut self, nature: Nature, name: impl Into<String>, proof: &Proof<'a>, value: impl ToString) {
        self.facts.push(Fact {
            group: self.group,
            name: name.into(),
            value: value.to_string(),
            proof: proof.clone(),
            nature,
        });
    }

    fn note(&mut self, nature: Nature, name: &str, known: &Known<'a, impl ToString>) {
        known.cited().into_iter().for_each(|cited| self.put(nature, name, &cited.proof, cited.value.to_string()));
    }
}

fn words(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

impl<'a> Node<'a> {
    /// `etcd_names` gives the host names of etcd's members.
    pub fn facts(&self, etcd_names: &BTreeMap<String, String>) -> Vec<Fact<'a>> {
        let mut sheet = Sheet { facts: Vec::new(), group: Group::Platform };
        self.platform_facts(&mut sheet);
        sheet.group = Group::Network;
        self.network_facts(&mut sheet);
        sheet.group = Group::Storage;
        self.storage_facts(&mut sheet);
        sheet.group = Group::Services;
        self.service_facts(&mut sheet);
        sheet.group = Group::Etcd;
        self.etcd_facts(&mut sheet, etcd_names);
        sheet.group = Group::Kubernetes;
        self.kubernetes_facts(&mut sheet);
        sheet.group = Group::Extensions;
        self.identity.extensions.iter().for_each(|extension| {
            sheet.put(Shared, format!("extension {}", extension.0), &extension.proof, &extension.1)
        });
        sheet.facts
    }

    fn platform_facts(&self, sheet: &mut Sheet<'a>) {
        let identity = &self.identity;
        let stamp =
            |time: &Known<'a, Millis>| time.cited().and_then(|time| Some(time.proving(time.proof.text("")?))).into();
        sheet.note(Shared, "talos", &identity.talos.map(|release| Some(release.tag.clone())));
        sheet.note(Shared, "kubernetes", &self.kubernetes.kubelet_version.map(|release| Some(release.tag.clone())));
        sheet.note(Shared, "role", &identity.role);
        sheet.note(Shared, "platform", &identity.platform);
        sheet.note(Shared, "machine", &identity.machine);
        sheet.note(Shared, "CPUs", &identity.cpus);
        sheet.note(
            Shared,
            "memory",
            &identity.memory.map(|memory| Some(format!("{:.1} GiB", memory.total as f64 / 1048576.0))),
        );
        sheet.note(
            Volatile,
            "usage of memory",
            &identity
                .memory
                .map(|memory| Some(format!("{}% of {} KiB available", memory.percent_available(), memory.total))),
        );
        sheet.note(Shared, "kernel", &identity.kernel);
        sheet.note(Shared, "kernel arguments", &identity.kernel_arguments);
        sheet.note(Own, "host name", &identity.hostname);
        sheet.note(Shared, "domain name", &identity.domain);
        sheet.note(Own, "node name", &identity.node_name);
        sheet.note(Own, "machine id", &identity.machine_id);
        sheet.note(Shared, "cluster name", &identity.cluster_name);
        sheet.note(Shared, "cluster id", &identity.cluster_id);
        sheet.note(Volatile, "machined started", &stamp(&identity.started));
        sheet.note(Volatile, "statistics updated", &stamp(&identity.refreshed));
    }

    fn network_facts(&self, sheet: &mut Sheet<'a>) {
        let network = &self.network;
        match (network.default_route(), network.routes.has(|route| route.to.is_none()).is(false)) {
            (Some(route), _) => sheet.put(
                Shared,
                "default route",
                &route.proof,
                words([
                    route.gateway.map(|gateway| format!("via {gateway}")),
                    route.link.as_ref().map(|link| format!("on {link}")),
                ])
                .replace(',', ""),
            ),
            (None, Some(proof)) => sheet.put(Shared, "default route", proof, "none"),
            (None, None) => {}
        }
        let mut by_link: BTreeMap<&str, Vec<&Cited<_>>> = BTreeMap::new();
        network.own_addresses().iter().for_each(|own| by_link.entry(&own.link).or_default().push(own));
        for (link, addresses) in by_link {
            sheet.put(
                Own,
                format!("addresses of {link}"),
                &addresses[0].proof,
                words(addresses.iter().map(|own| Some(own.net.to_string()))),
            );
        }
        for link in network.notable_links() {
            let state = if link.has_carrier { "up" } else { "no carrier" };
            let parts = [
                Some(state.into()),
                link.speed.map(|speed| format!("{speed} Mbit/s")),
                link.mtu.map(|mtu| format!("MTU {mtu}")),
                link.driver.clone(),
            ];
            sheet.put(Shared, format!("link {}", link.name), &link.proof, words(parts));
        }
        for shared in network.shared_addresses.iter() {
            sheet.put(
                OfControlPlanes,
                format!("shared address on {}", shared.0),
                &shared.proof,
                shared.1.map_or("configured".into(), |address| address.to_string()),
            );
        }
        sheet.note(Shared, "resolvers", &network.resolvers.joined());
        sheet.note(Shared, "time servers", &network.time_servers.joined());
        sheet.note(Shared, "time synced", &network.is_time_synced);
        sheet.note(
            Shared,
            "time sync disabled",
            &network.is_time_sync_disabled.map(|is_disabled| is_disabled.then_some(true)),
        );
        network.peers.iter().for_each(|peer| sheet.put(Own, format!("KubeSpan peer {}", peer.0), &peer.proof, &peer.1));
        sheet.note(
            Shared,
            "discovered members",
            &self.members.first().map(|first| first.proving(self.members.len())).into(),
        );
        for member in self.members.iter().take(MAX_LISTED) {
            let parts = [
                member.role.map(|role| role.to_string()),
                member.talos.as_ref().map(|release| format!("Talos ({})", release.tag)),
            ];
            sheet.put(Own, format!("member {}", member.hostname), &member.proof.at("/machineType"), words(parts));
        }
    }

    fn storage_facts(&self, sheet: &mut Sheet<'a>) {
        let storage = &self.storage;
        sheet.note(Shared, "system disk", &storage.system_disk);
        for disk in storage.disks.iter() {
            let parts = [
                disk.size.clone(),
                disk.model.clone(),
                disk.transport.clone(),
                disk.is_rotational.then(|| "rotational".into()),
            ];
            sheet.put(Shared, format!("disk {}", disk.name), &disk.proof, words(parts));
        }
        storage.volumes.iter().for_each(|volume| {
            sheet.put(Shared, format!("volume {}", volume.id), &volume.proof.root().at("/spec/phase"), &volume.phase)
        });
        for mount in storage.mounts.iter() {
            sheet.put(
                Volatile,
                format!("usage of {}", mount.path),
                &mount.proof,
                format!("{}% of {} GB", mount.percent_used, mount.size),
            );
        }
    }

    fn service_facts(&self, sheet: &mut Sheet<'a>) {
        let status = &self.status;
        sheet.note(Shared, "stage", &status.stage);
        sheet.note(Shared, "ready", &status.is_ready);
        status
            .unmet
            .iter()
            .for_each(|unmet| sheet.put(Shared, format!("unmet condition {}", unmet.0), &unmet.proof, &unmet.1));
        status.diagnostics.iter().for_each(|diagnostic| {
            sheet.put(Shared, format!("diagnostic {}", diagnostic.0), &diagnostic.proof, &diagnostic.1)
        });
        for service in status.services.iter() {
            let health = match service.health {
                Health::Passing => "OK",
                Health::Failing => "Fail",
                Health::Unchecked => "?",
            };
            let parts = [
                Some(format!("{}, health {health}", service.state)),
                service.waits_for().map(|awaited| format!("waits for {awaited}")),
            ];
            let nature = if ["etcd", "trustd"].contains(&service.id.as_str()) { OfControlPlanes } else { Shared };
            sheet.put(nature, format!("service {}", service.id), &service.proof.root().at("/state"), words(parts));
        }
    }

    fn etcd_facts(&self, sheet: &mut Sheet<'a>, etcd_names: &BTreeMap<String, String>) {
        sheet.note(Own, "etcd member id", &self.etcd.member_id);
        sheet.note(Own, "etcd addresses", &self.etcd.advertised.joined());
        sheet.note(OfControlPlanes, "etcd voters", &self.etcd.voters());
        sheet.note(OfControlPlanes, "etcd has a leader", &self.etcd.has_leader);
        let members: BTreeMap<&str, _> = self
            .etcd
            .mentioned
            .iter()
            .chain(self.etcd.members.iter())
            .map(|member| (member.id.as_str(), member))
            .collect();
        for (id, member) in members {
            let parts =
                [etcd_names.get(id.trim_start_matches('0')).cloned(), member.is_learner.then(|| "learner".into())];
            sheet.put(Volatile, format!("etcd member {id}"), &member.proof, words(parts));
        }
    }

    fn kubernetes_facts(&self, sheet: &mut Sheet<'a>) {
        let kubernetes = &self.kubernetes;
        if let Some(object) = kubernetes.node.cited() {
            let status = match object.readiness {
                Readiness::Ready => "True",
                Readiness::NotReady => "False",
                Readiness::Silent => "Unknown",
            };
            sheet.put(Shared, "kubernetes ready", &object.proof, status);
            sheet.note(Own, "addresses", &object.addresses.joined());
            sheet.note(Own, "os image", &object.system);
        }
        sheet.note(OfControlPlanes, "API server", &kubernetes.api_version.map(|release| Some(release.tag.clone())));
        sheet.note(Shared, "endpoint", &kubernetes.written_endpoint());
        sheet.note(Shared, "KubePrism healthy", &kubernetes.is_kubeprism_healthy);
        sheet.note(Own, "node IP", &kubernetes.node_ips.joined());
        sheet.note(Shared, "node IP subnets", &kubernetes.node_ip_subnets.joined());
        sheet.note(Shared, "pod subnets", &kubernetes.pod_subnets.joined());
        sheet.note(Shared, "service subnets", &kubernetes.service_subnets.joined());
        sheet.note(Shared, "cluster DNS", &kubernetes.cluster_dns.joined());
        let agent = kubernetes.cni_pod().and_then(|pod| {
            Some(pod.proof.root().cite("/metadata/name", pod.cni()?.replace("kube-flannel", "flannel")))
        });
        sheet.note(
            Shared,
            "CNI",
            &Known::from(agent).or(|| kubernetes.has_flannel.map(|is_on| is_on.then(|| "flannel".into()))),
        );
        sheet.note(
            OfControlPlanes,
            "kube-proxy",
            &kubernetes.has_kube_proxy.map(|is_on| Some(if *is_on { "enabled" } else { "disabled" })),
        );
        for pod in kubernetes.static_pods.iter() {
            sheet.put(
                Own,
                format!("static pod {}", pod.proof.id()),
                &pod.proof.root().at("/spec/phase"),
                words([Some(pod.phase.clone()), pod.reason.clone()]),
            );
        }
        for pod in kubernetes.pods.iter().filter(|pod| pod.is_down()).take(MAX_LISTED) {
            sheet.put(
                Volatile,
                format!("pod {}", pod.name),
                &pod.proof.root().at("/status/phase"),
                words([Some(pod.phase.clone()), pod.reason.clone()]),
            );
        }
    }
}
