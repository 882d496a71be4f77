//! All that the input shows of one node, or that one machine config asks for.

use std::net::IpAddr;

use super::documents::Documents;
use super::etcd::Etcd;
use super::identity::{Identity, role_named};
use super::known::{Known, List};
use super::kubernetes::{Kubernetes, Readiness};
use super::network::Network;
use super::status::{Health, Status};
use super::storage::Storage;
use crate::time::Millis;
use crate::vocabulary::{Release, Role};

pub struct Node<'a> {
    pub identity: Identity<'a>,
    pub network: Network<'a>,
    pub storage: Storage<'a>,
    pub status: Status<'a>,
    pub etcd: Etcd<'a>,
    pub kubernetes: Kubernetes<'a>,
    /// The nodes that discovery has shown it, itself among them.
    pub members: List<'a, Member>,
    /// When Omni changed its machine config.
    pub config_changes: List<'a, Millis>,
    /// Of a machine config: the kinds of its documents, and the keys of its old form.
    pub config_parts: Vec<String>,
}

pub struct Member {
    pub hostname: String,
    pub role: Option<Role>,
    pub talos: Option<Release>,
    pub addresses: Vec<IpAddr>,
}

impl Member {
    pub fn is_control_plane(&self) -> bool {
        self.role == Some(Role::Controlplane)
    }

    /// For a command. Not the `shared` one if it has another, since that may move before the command is run.
    pub fn own_address(&self, shared: Option<&IpAddr>) -> Option<&IpAddr> {
        self.addresses.iter().find(|address| Some(*address) != shared).or(self.addresses.first())
    }
}

impl<'a> Node<'a> {
    pub fn read(documents: &Documents<'a>) -> Self {
        let members = documents.list("members.cluster", |member| {
            let read = Member {
                hostname: member.text("/spec/hostname")?,
                role: member.text("/spec/machineType").and_then(|name| role_named(&name)),
                talos: member.text("/spec/operatingSystem").and_then(|name| Release::of_system(&name)),
                addresses: member.list("/spec/addresses").iter().map(|address| address.value).collect(),
            };
            Some(member.cite("/spec", read))
        });
        // The id is the machine's UUID, a dash and the time.
        let config_changes = documents.list("machineconfigdiffs.omni.sidero.dev", |change| {
            let stated = change
                .time("/metadata/annotations/omni.sidero.dev~1modified-at")
                .or_else(|| crate::record::rfc3339(change.id().get(37..)?));
            Some(change.cite("/metadata/id", stated.or_else(|| change.time("/metadata/created"))?))
        });
        Self {
            identity: Identity::read(documents),
            network: Network::read(documents),
            storage: Storage::read(documents),
            status: Status::read(documents),
            etcd: Etcd::read(documents),
            kubernetes: Kubernetes::read(documents),
            members,
            config_changes,
            config_parts: documents
                .each("config-parts")
                .flat_map(|parts| parts.list::<String>("/spec/parts").items)
                .map(|part| part.value)
                .collect(),
        }
    }

    pub fn role(&self) -> Option<Role> {
        self.identity.role.get().copied()
    }

    pub fn is_control_plane(&self) -> bool {
        self.role() == Some(Role::Controlplane)
    }

    pub fn has_healthy_etcd(&self) -> bool {
        self.status.service("etcd").is_some_and(|etcd| etcd.is_up() && etcd.health == Health::Passing)
    }

    pub fn hostname(&self) -> Option<&str> {
        self.identity.node_name.get().or(self.identity.hostname.get()).map(String::as_str)
    }

    /// What the node says of itself outranks what Kubernetes says of it.
    pub fn is_ready(&self) -> Known<'a, bool> {
        self.status.is_ready.clone().or(|| self.kubernetes.node.map(|node| Some(node.readiness == Readiness::Ready)))
    }

    /// The address by which the other nodes reach its kubelet.
    pub fn node_ip(&self) -> Known<'a, IpAddr> {
        let listed = || {
            self.kubernetes
                .node
                .get()?
                .addresses
                .iter()
                .find_map(|address| Some(address.proving(address.parse().ok()?)))
        };
        self.kubernetes.node_ips.first().cloned().or_else(listed).into()
    }
}
