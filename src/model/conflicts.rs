//! What must be unique in a cluster, and what must agree across it.

use std::collections::BTreeMap;

use ipnet::IpNet;

use super::answer::Answer;
use super::cluster::Cluster;
use super::conflict_list::ConflictList;
use super::known::{Cited, Known};
use super::network::is_single;
use super::node::Node;
use crate::time::MINUTE;

type Reader<'a> = fn(&Node<'a>) -> Vec<Cited<'a, String>>;

pub fn among<'a>(cluster: &Cluster<'a>) -> Vec<Answer<'a>> {
    fn one<'a>(known: &Known<'a, String>) -> Vec<Cited<'a, String>> {
        Vec::from_iter(known.cited().cloned())
    }
    let unique: [(&str, Reader); 7] = [
        ("duplicate-name", |node| one(&node.identity.node_name.clone().or(|| node.identity.hostname.clone()))),
        ("duplicate-node-id", |node| one(&node.identity.node_id)),
        ("duplicate-machine-id", |node| one(&node.identity.machine_id)),
        ("duplicate-etcd-member", |node| one(&node.etcd.member_id)),
        ("duplicate-pod-subnet", |node| {
            one(&node
                .kubernetes
                .node
                .get()
                .map_or(Known::Unknown, |object| object.pod_subnet.map(|subnet| Some(subnet.to_string()))))
        }),
        ("duplicate-address", |node| {
            // An address on a link of its own, such as an anycast one, is meant to be shared.
            let wired = node
                .network
                .addresses
                .iter()
                .filter(|own| !own.link.starts_with("dummy") && !own.link.starts_with("docker"));
            wired.map(|own| own.proving(own.net.addr().to_string())).collect()
        }),
        ("duplicate-mac", |node| {
            let used = node.network.links.iter().filter(|link| link.is_physical && node.network.is_used(link));
            used.filter_map(|link| Some(link.proof.root().cite("/spec/hardwareAddr", link.mac.clone()?))).collect()
        }),
    ];
    let agreed: [(&str, Reader); 11] = [
        ("different-etcd-cluster", |node| one(&node.etcd.cluster_id)),
        ("different-resolvers", |node| one(&node.network.resolvers.joined())),
        ("different-time-servers", |node| one(&node.network.time_servers.joined())),
        ("different-cluster", |node| one(&node.identity.cluster_id)),
        ("different-endpoint", |node| one(&node.kubernetes.written_endpoint())),
        ("different-pod-subnets", |node| one(&node.kubernetes.pod_subnets.joined())),
        ("different-service-subnets", |node| one(&node.kubernetes.service_subnets.joined())),
        ("different-cluster-dns", |node| one(&node.kubernetes.cluster_dns.joined())),
        ("different-cluster-domain", |node| one(&node.kubernetes.cluster_domain)),
        ("different-flannel", |node| one(&node.kubernetes.has_flannel.map(|is_on| Some(on_or_off(*is_on))))),
        ("different-kube-proxy", |node| one(&node.kubernetes.has_kube_proxy.map(|is_on| Some(on_or_off(*is_on))))),
    ];
    let mut found = ConflictList { cluster, machines: distinct_machines(cluster), all: Vec::new() };
    unique.into_iter().for_each(|(kind, read)| found.duplicates(kind, read));
    for (kind, read) in agreed {
        let values = found
            .machines
            .iter()
            .flat_map(|&node| read(&cluster.nodes[node]).into_iter().map(move |value| (node, value)));
        found.odd_ones(kind, values.collect());
    }
    found.on_shared_subnets();
    found.clocks();
    for (index, node) in
        cluster.nodes.iter().enumerate().chain(cluster.configs.iter().map(|(index, config)| (*index, config)))
    {
        found.settings(index, node);
        found.chosen_addresses(index, node);
        found.etcd_members(index, node);
    }
    found.all
}

fn on_or_off(is_on: bool) -> String {
    if is_on { "on" } else { "off" }.into()
}

/// One machine can be in a bundle twice, by its own address and by the shared one.
fn distinct_machines(cluster: &Cluster) -> Vec<usize> {
    let mut seen = std::collections::HashSet::new();
    let is_new = |&index: &usize| {
        let identity = &cluster.nodes[index].identity;
        let addresses: Vec<IpNet> = cluster.nodes[index].network.addresses.iter().map(|own| own.net).collect();
        identity.started.get().is_none_or(|started| seen.insert((*started, identity.hostname.get(), addresses)))
    };
    (1..cluster.nodes.len()).filter(is_new).collect()
}

impl<'a> ConflictList<'_, 'a> {
    fn duplicates(&mut self, kind: &str, read: Reader<'a>) {
        let mut by_value: BTreeMap<String, Vec<(usize, Cited<'a, String>)>> = BTreeMap::new();
        for &node in &self.machines {
            for value in read(&self.cluster.nodes[node]) {
                let holders = by_value.entry(value.value.clone()).or_default();
                holders.extend(holders.last().is_none_or(|(last, _)| *last != node).then_some((node, value)));
            }
        }
        for holders in by_value.values().filter(|holders| holders.len() > 1) {
            for (node, value) in holders {
                let others: Vec<_> = holders.iter().filter(|(other, _)| other != node).take(4).collect();
                self.add(
                    kind,
                    *node,
                    value,
                    Some(others[0].1.clone()),
                    &others.iter().map(|(other, _)| *other).collect::<Vec<_>>(),
                );
            }
        }
    }

    /// Those that differ from the most nodes. In a tie, ready nodes and then control planes are taken to be right.
    fn odd_ones(&mut self, kind: &str, values: Vec<(usize, Cited<'a, String>)>) {
        let mut by_value: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        values.iter().for_each(|(node, value)| by_value.entry(value).or_default().push(*node));
        let count = |nodes: &[usize], holds: fn(&Node) -> bool| {
            nodes.iter().filter(|&&node| holds(&self.cluster.nodes[node])).count()
        };
        let weight = |nodes: &[usize]| {
            (
                nodes.len(),
                count(nodes, |node| node.is_ready().is(true).is_some()),
                count(nodes, |node| node.is_control_plane()),
                std::cmp::Reverse(nodes[0]),
            )
        };
        let Some((usual, holders)) = by_value.iter().max_by_key(|(_, nodes)| weight(nodes)) else { return };
        let expected = values.iter().find(|(_, value)| value.value == *usual).map(|(_, value)| value.clone());
        for (node, value) in values.iter().filter(|(_, value)| value.value != *usual) {
            self.add(kind, *node, value, expected.clone(), holders);
        }
    }

    /// Nodes on one segment need one MTU, one prefix length and, as a rule, one gateway.
    fn on_shared_subnets(&mut self) {
        let cluster = self.cluster;
        let primary = |node: usize| {
            cluster.nodes[node].network.holds(*cluster.nodes[node].node_ip().get()?).filter(|own| !is_single(own.net))
        };
        let mut sorted: Vec<_> = self.machines.iter().filter_map(|&node| Some((node, primary(node)?))).collect();
        sorted.sort_by_key(|(_, own)| own.net.trunc());
        let mut segments: Vec<(IpNet, Vec<_>)> = Vec::new();
        for (node, own) in sorted {
            match segments.last_mut() {
                Some((widest, members)) if widest.contains(&own.net.addr()) => members.push((node, own)),
                _ => segments.push((own.net.trunc(), vec![(node, own)])),
            }
        }
        for (_, members) in segments {
            let network = |node: usize| &cluster.nodes[node].network;
            let mtus = members.iter().filter_map(|&(node, own)| {
                network(node)
                    .link(&own.link)
                    .and_then(|link| Some((node, link.proof.root().cite("/spec/mtu", link.mtu?.to_string()))))
            });
            self.odd_ones("different-mtu", mtus.collect());
            self.odd_ones(
                "different-prefix",
                members.iter().map(|&(node, own)| (node, own.proving(own.net.trunc().to_string()))).collect(),
            );
            let gateways = members.iter().filter_map(|&(node, _)| {
                network(node).default_route().and_then(|route| Some((node, route.proving(route.gateway?.to_string()))))
            });
            self.odd_ones("different-gateway", gateways.collect());
        }
    }

    /// Nodes are collected one after the other, so only a large gap is surely the clock's, unless it is not kept in sync.
    fn clocks(&mut self) {
        let cluster = self.cluster;
        let mut captures: Vec<_> =
            self.machines.iter().filter_map(|&node| Some((cluster.times[node].capture?, node))).collect();
        captures.sort_unstable();
        let is_adrift = |node: usize| {
            let network = &cluster.nodes[node].network;
            network
                .is_time_sync_disabled
                .is(true)
                .or(network.is_time_synced.is(false))
                .or(network.is_kernel_clock_synced.is(false))
        };
        let synced: Vec<_> = captures.iter().filter(|(_, node)| is_adrift(*node).is_none()).copied().collect();
        let reference = if synced.is_empty() { &captures } else { &synced };
        let Some(&(usual, usual_node)) = reference.get(reference.len() / 2) else { return };
        let spread = captures.len() as i64 * MINUTE / 4;
        for (capture, node) in captures {
            let limit = spread + if is_adrift(node).is_some() { MINUTE } else { 30 * MINUTE };
            let stamp = |node: usize, text: String| {
                cluster.nodes[node].identity.refreshed.cited().map(|stamp| stamp.proving(text))
            };
            let words = format!(
                "{} {}",
                crate::time::spoken((capture - usual).abs()),
                if capture > usual { "ahead" } else { "behind" }
            );
            if let Some(value) = stamp(node, words).filter(|_| (capture - usual).abs() > limit) {
                self.add(
                    "clock-apart",
                    node,
                    &value,
                    stamp(usual_node, cluster.label(usual_node).into()),
                    &[usual_node],
                );
                self.add_proof(is_adrift(node));
            }
        }
    }
}
