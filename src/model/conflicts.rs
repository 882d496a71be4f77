//! What must be unique in a cluster, what must agree across it, and what must fit together on one node.

use std::collections::BTreeMap;
use std::net::IpAddr;

use ipnet::IpNet;

use super::answer::Answer;
use super::cluster::Cluster;
use super::known::{Cited, Known, List, Proof};
use super::node::Node;
use crate::text::listed;
use crate::time::MINUTE;

/// Kubernetes lets a kubelet be this many minor versions older than the API server, and never newer.
const KUBELET_SKEW: u64 = 3;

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
        ("different-endpoint", |node| {
            one(&node.kubernetes.endpoint.map(|(host, port)| Some(format!("{host}:{port}"))))
        }),
        ("different-pod-subnets", |node| one(&node.kubernetes.pod_subnets.joined())),
        ("different-service-subnets", |node| one(&node.kubernetes.service_subnets.joined())),
        ("different-cluster-dns", |node| one(&node.kubernetes.cluster_dns.joined())),
        ("different-cluster-domain", |node| one(&node.kubernetes.cluster_domain)),
        ("different-flannel", |node| one(&node.kubernetes.has_flannel.map(|is_on| Some(on_or_off(*is_on))))),
        ("different-kube-proxy", |node| one(&node.kubernetes.has_kube_proxy.map(|is_on| Some(on_or_off(*is_on))))),
    ];
    let mut found = Found { cluster, machines: distinct_machines(cluster), all: Vec::new() };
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
        found.within(index, node);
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

struct Found<'c, 'a> {
    cluster: &'c Cluster<'a>,
    machines: Vec<usize>,
    all: Vec<Answer<'a>>,
}

impl<'a> Found<'_, 'a> {
    /// `expected` is what the value clashes with, and `others` are the nodes that have that.
    fn add(
        &mut self,
        kind: &str,
        node: usize,
        value: &Cited<'a, impl ToString>,
        expected: Option<Cited<'a, String>>,
        others: &[usize],
    ) {
        let names: Vec<&str> = others
            .iter()
            .take(4)
            .map(|&other| {
                if kind == "duplicate-name" {
                    self.cluster.names[other].unwrap_or_default()
                } else {
                    self.cluster.label(other)
                }
            })
            .collect();
        let mut answer = Answer::new("conflict", node);
        answer
            .say("kind", kind)
            .say("host", self.cluster.label(node))
            .set("value", Some(value.proving(value.value.to_string())))
            .set("expected", expected)
            .say("others", Some(listed(&names, 3)).filter(|names| !names.is_empty()));
        self.all.push(answer);
    }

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
            self.machines.iter().filter_map(|&node| Some((cluster.moments[node].capture?, node))).collect();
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

    fn add_proof(&mut self, proof: Option<&Proof<'a>>) {
        self.all.last_mut().into_iter().for_each(|answer| _ = answer.add("value", proof));
    }

    fn within(&mut self, index: usize, node: &Node<'a>) {
        let (network, kubernetes) = (&node.network, &node.kubernetes);
        let text = |cited: &Cited<'a, IpNet>| Some(cited.proving(cited.to_string()));
        let overlapping = |subnet: &IpNet, others: &List<'a, IpNet>| {
            others.find(|other| other.contains(&subnet.addr()) || subnet.trunc().contains(&other.addr())).and_then(text)
        };
        if let Some((pods, services)) =
            kubernetes.pod_subnets.iter().find_map(|pods| Some((pods, overlapping(pods, &kubernetes.service_subnets)?)))
        {
            self.add("pods-overlap-services", index, pods, Some(services), &[]);
        }
        // A routed CNI gives the node single addresses from the pod subnet, which are no subnet of its own.
        let mut own: Vec<_> = network
            .own_addresses()
            .iter()
            .filter(|own| {
                !is_single(own.net)
                    && network.link(&own.link).is_none_or(|link| {
                        link.is_physical || network.wanted_addresses.iter().any(|wanted| wanted.net == own.net)
                    })
            })
            .map(|own| own.proving(own.net))
            .collect();
        if network.addresses.is_empty() {
            own.extend(kubernetes.node_ip_subnets.iter().filter(|subnet| subnet.prefix_len() > 8).cloned());
            own.extend(
                kubernetes.endpoint_address().cited().map(|address| address.proving(IpNet::from(address.value))),
            );
        }
        for (kind, subnets) in
            [("node-overlaps-pods", &kubernetes.pod_subnets), ("node-overlaps-services", &kubernetes.service_subnets)]
        {
            // A wide LAN may enclose those subnets, and work as long as no host lies in them.
            let matters = |own: &&Cited<IpNet>| {
                node.is_ready().is(true).is_none() || subnets.iter().any(|subnet| subnet.contains(&own.addr()))
            };
            if let Some((own, subnet)) =
                own.iter().filter(matters).find_map(|own| Some((own, overlapping(own, subnets)?)))
            {
                self.add(kind, index, own, Some(subnet), &[]);
            }
        }
        if let Some((route, gateway)) = network.gateway_off_link().and_then(|route| Some((route, route.gateway?))) {
            let own = network.own_addresses().find(|own| route.link.as_ref().is_none_or(|link| *link == own.link));
            self.add(
                "gateway-off-link",
                index,
                &route.proving(gateway),
                own.and_then(|own| text(&own.proving(own.net))),
                &[],
            );
        }
        if let Some((route, own)) = network
            .wanted_routes
            .iter()
            .find_map(|route| Some((route, network.own_addresses().find(|own| Some(own.net.addr()) == route.gateway)?)))
        {
            self.add("gateway-is-own-address", index, &route.proving(own.net.addr()), text(&own.proving(own.net)), &[]);
        }
        for shared in network.shared_addresses.iter() {
            let fixed = network.wanted_addresses.find(|own| Some(own.net.addr()) == shared.1 && !is_single(own.net));
            fixed.into_iter().for_each(|own| {
                self.add("vip-is-own-address", index, &shared.proving(own.net.addr()), text(&own.proving(own.net)), &[])
            });
        }
        let is_served = |dns: &IpAddr| {
            kubernetes.service_subnets.iter().any(|subnet| subnet.contains(dns))
                || matches!(dns, IpAddr::V4(dns) if dns.is_link_local())
        };
        if let (Some(dns), Some(services)) = (kubernetes.cluster_dns.first(), kubernetes.service_subnets.first())
            && !kubernetes.cluster_dns.iter().any(|dns| is_served(dns))
        {
            self.add("cluster-dns-outside-services", index, dns, text(services), &[]);
        }
        if let (Some(kubelet), Some(api)) =
            (kubernetes.kubelet_version.cited(), kubernetes.api_version.cited().or(self.cluster.api_version()))
        {
            let kind = match kubelet.version.minor.checked_sub(api.version.minor) {
                Some(1..) => "kubelet-too-new",
                None if api.version.minor - kubelet.version.minor > KUBELET_SKEW => "kubelet-too-old",
                _ => return,
            };
            self.add(kind, index, &kubelet.proving(&kubelet.tag), Some(api.proving(api.tag.clone())), &[]);
        }
    }

    /// The kubelet or etcd uses an address that no other node is near, though the node has one that they are.
    fn chosen_addresses(&mut self, index: usize, node: &Node<'a>) {
        let cluster = self.cluster;
        let others = || {
            node.members
                .iter()
                .filter(|member| {
                    !member
                        .addresses
                        .iter()
                        .any(|address| node.network.holds(*address).is_some_and(|own| !is_single(own.net)))
                })
                .take(16)
        };
        let listed = || {
            cluster
                .nodes
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != index)
                .take(16)
                .filter_map(|(_, other)| other.node_ip().get().copied())
        };
        let mut peers: Vec<IpAddr> = listed().collect();
        if peers.is_empty() {
            peers.extend(others().flat_map(|member| member.addresses.iter().copied()));
        }
        let near = |net: IpNet| peers.iter().filter(|peer| net.contains(*peer)).count();
        let Some(best) = node
            .network
            .addresses
            .iter()
            .filter(|own| near(own.net) > 0 && !is_single(own.net))
            .max_by_key(|own| near(own.net))
        else {
            return;
        };
        for (kind, chosen) in
            [("node-ip-apart", &node.kubernetes.node_ips), ("etcd-address-apart", &node.etcd.advertised)]
        {
            let mut addresses = chosen.iter().filter(|address| address.is_ipv4() == best.net.addr().is_ipv4());
            let is_apart = |address: &Cited<IpAddr>| {
                node.network.holds(address.value).is_some_and(|own| {
                    let is_shared_by_peers = kind == "etcd-address-apart"
                        && (node.members.is_empty()
                            || others().any(|member| member.addresses.iter().any(|peer| own.net.contains(peer))));
                    near(own.net) == 0 && !is_shared_by_peers
                })
            };
            if let Some(address) = addresses.clone().next().filter(|_| addresses.all(is_apart)) {
                self.add(kind, index, address, Some(best.proving(best.net.trunc().to_string())), &[]);
                let link = node.network.holds(address.value).map(|own| own.link.clone());
                self.all.last_mut().into_iter().for_each(|answer| _ = answer.say("link", link.clone()));
            }
        }
    }

    fn etcd_members(&mut self, index: usize, node: &Node<'a>) {
        let members = &node.etcd.members[..node.etcd.members.len().min(64)];
        for (position, member) in members.iter().enumerate() {
            let twin = members[..position]
                .iter()
                .find(|other| other.id != member.id && other.hostname.is_some() && other.hostname == member.hostname);
            if let Some((twin, hostname)) = twin.zip(member.hostname.as_ref()) {
                self.add(
                    "etcd-member-twice",
                    index,
                    &member.proving(hostname),
                    Some(twin.proving(format!("{} and {}", twin.id, member.id))),
                    &[],
                );
            }
        }
    }
}

/// Talos adds a shared address with a full-length prefix.
fn is_single(net: IpNet) -> bool {
    net.prefix_len() == net.max_prefix_len()
}
