//! The nodes side by side, and what takes more than one of them to know.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;

use super::known::{Cited, Known, Proof};
use super::kubernetes::Readiness;
use super::node::{Member, Node};
use super::status::Health;
use crate::time::Millis;
use crate::vocabulary::{Release, Role};

/// How many other nodes are asked. A few are enough to say what the others do, and keep the work linear.
const FEW: usize = 9;

/// A node's own clock at its capture and its boot.
#[derive(Clone, Copy, Default)]
pub struct BootTimes {
    pub capture: Option<Millis>,
    pub boot: Option<Millis>,
}

impl BootTimes {
    pub fn uptime(self) -> Option<Millis> {
        Some(self.capture? - self.boot?).filter(|uptime| *uptime >= 0)
    }
}

/// Who has an address.
#[derive(Clone)]
pub struct Holder {
    pub hostname: String,
    pub role: Option<Role>,
}

pub struct Cluster<'a> {
    /// The first stands for what names no node.
    pub nodes: Vec<Node<'a>>,
    /// How the input names each.
    pub names: Vec<Option<&'a str>>,
    /// Known once the logs' clocks are.
    pub times: Vec<BootTimes>,
    /// Each machine config or patch, with the node that it is for.
    pub configs: Vec<(usize, Node<'a>)>,
    /// Discovery's members, by host name: which node knows of each, and as its which member.
    members: BTreeMap<String, (usize, usize)>,
    holders: HashMap<IpAddr, Cited<'a, Holder>>,
    control_planes: Vec<usize>,
}

impl<'a> Cluster<'a> {
    pub fn new(nodes: Vec<Node<'a>>, names: Vec<Option<&'a str>>, configs: Vec<(usize, Node<'a>)>) -> Self {
        let (mut members, mut holders) = (BTreeMap::new(), HashMap::new());
        for (index, node) in nodes.iter().enumerate() {
            for (position, member) in node.members.iter().enumerate() {
                if !members.contains_key(&member.hostname) {
                    members.insert(member.hostname.clone(), (index, position));
                }
                for address in &member.addresses {
                    holders.entry(*address).or_insert_with(|| {
                        member.proving(Holder { hostname: member.hostname.clone(), role: member.role })
                    });
                }
            }
        }
        for (node, name) in nodes.iter().zip(&names) {
            let Some(hostname) = node.hostname().or(*name) else { continue };
            let listed = node.node_ip().cited().cloned();
            for address in
                listed.into_iter().chain(node.network.addresses.iter().map(|own| own.proving(own.net.addr())))
            {
                holders.insert(address.value, address.proving(Holder { hostname: hostname.into(), role: node.role() }));
            }
        }
        let control_planes = (0..nodes.len()).filter(|&index| nodes[index].is_control_plane()).collect();
        Self { times: vec![BootTimes::default(); nodes.len()], nodes, names, configs, members, holders, control_planes }
    }

    /// The name that people call the node by.
    pub fn label(&self, node: usize) -> &str {
        self.nodes[node].hostname().or(self.names[node]).unwrap_or("the node")
    }

    pub fn members(&self) -> impl Iterator<Item = &Cited<'a, Member>> {
        self.members.values().map(|&(node, position)| &self.nodes[node].members[position])
    }

    pub fn holder(&self, address: IpAddr) -> Option<&Cited<'a, Holder>> {
        self.holders.get(&address)
    }

    /// Only the first [`FEW`].
    pub fn control_planes(&self) -> impl Iterator<Item = (usize, &Node<'a>)> + Clone {
        self.control_planes.iter().take(FEW).map(|&index| (index, &self.nodes[index]))
    }

    /// Whether a node or a member has the endpoint's address. Outside the node's own subnets, or without discovery, it
    /// may well be a load balancer's, so nothing is known.
    pub fn is_endpoint_held(&self, node: &Node<'a>) -> Known<'a, bool> {
        let Known::Present(address) = node.kubernetes.endpoint_address() else { return Known::Unknown };
        let sees_control_plane = node.members.iter().any(|member| member.is_control_plane());
        match self.holder(address.value) {
            Some(holder) => Known::Present(holder.proving(true)),
            None => {
                (sees_control_plane && node.network.is_on_link(address.value)).then(|| address.proving(false)).into()
            }
        }
    }

    /// Another node with the same endpoint is ready, so the endpoint itself is sound.
    pub fn is_endpoint_used_elsewhere(&self, own: usize) -> Option<Cited<'a, bool>> {
        let endpoint = self.nodes[own].kubernetes.endpoint.get()?;
        let others = self.nodes.iter().enumerate().filter(|(index, _)| *index != own).take(FEW);
        let mut users = others.filter(|(_, node)| node.kubernetes.endpoint.get() == Some(endpoint));
        users.find_map(|(_, node)| node.is_ready().cited().filter(|is_ready| is_ready.value).cloned())
    }

    /// Whether etcd runs on another node than this one: it says so, or an API server answers while this etcd is down.
    pub fn is_etcd_running_elsewhere(&self, own: usize) -> Known<'a, bool> {
        let others = || self.control_planes().filter(move |(index, _)| *index != own).map(|(_, node)| node);
        let healthy = |node: &Node<'a>| {
            node.status.service("etcd").filter(|etcd| etcd.health == Health::Passing).map(|etcd| etcd.proving(true))
        };
        let node = &self.nodes[own];
        let served = || {
            let listed = others().find_map(|other| {
                other
                    .kubernetes
                    .node
                    .cited()
                    .filter(|object| object.readiness != Readiness::Silent)
                    .and_then(|_| other.node_ip().cited().map(|ip| ip.proving(true)))
            });
            let published = node
                .kubernetes
                .api_servers
                .find(|address| node.network.holds(*address).is_none())
                .map(|address| address.proving(true));
            listed.or(published.filter(|_| node.kubernetes.is_kubeprism_healthy.is(false).is_none()))
        };
        let known_planes = node.members.iter().filter(|member| member.is_control_plane()).count();
        let are_all_seen = known_planes > 0
            && known_planes <= 1 + others().filter(|other| other.status.service("etcd").is_some()).count();
        let none = || node.members.first().filter(|_| are_all_seen).map(|member| member.proving(false));
        others().find_map(healthy).or_else(served).or_else(none).into()
    }

    /// Whether any API server is up, as far as the input shows.
    pub fn has_api_server(&self) -> Option<Proof<'a>> {
        let listed = self.nodes.iter().find_map(|node| Some(node.kubernetes.node.cited()?.proof.clone()));
        listed.or_else(|| {
            self.control_planes().find_map(|(_, node)| {
                Some(
                    node.kubernetes
                        .static_pods
                        .find(|pod| pod.name.starts_with("kube-apiserver") && pod.is_ready)?
                        .proof
                        .clone(),
                )
            })
        })
    }

    /// The oldest, since no kubelet may be newer than any API server.
    pub fn api_version(&self) -> Option<&Cited<'a, Release>> {
        self.control_planes()
            .filter_map(|(_, node)| node.kubernetes.api_version.cited())
            .min_by_key(|release| &release.version)
    }

    /// The host name of each etcd member whose id the input ties to one.
    pub fn etcd_names(&self) -> BTreeMap<String, String> {
        let mut names = BTreeMap::new();
        for (index, node) in self.nodes.iter().enumerate() {
            for member in node.etcd.mentioned.iter().chain(node.etcd.members.iter()) {
                let by_address = || {
                    member.address.map(|address| {
                        self.holder(address).map_or(address.to_string(), |holder| holder.hostname.clone())
                    })
                };
                if let Some(name) = member.hostname.clone().or_else(by_address) {
                    names.entry(member.id.trim_start_matches('0').into()).or_insert(name);
                }
            }
            let own = node.etcd.member_id.get().filter(|_| index > 0);
            names.extend(
                own.filter(|id| node.hostname().is_some() || !names.contains_key(id.trim_start_matches('0')))
                    .map(|id| (id.trim_start_matches('0').into(), self.label(index).into())),
            );
        }
        names
    }
}
