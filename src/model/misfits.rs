//! What must fit together on one node.

use std::net::IpAddr;

use ipnet::IpNet;

use super::conflict_list::ConflictList;
use super::known::{Cited, List};
use super::network::is_single;
use super::node::Node;

/// Kubernetes lets a kubelet be this many minor versions older than the API server, and never newer.
const KUBELET_SKEW: u64 = 3;

impl<'a> ConflictList<'_, 'a> {
    /// Subnets, gateways, cluster DNS and the kubelet's version.
    pub fn settings(&mut self, index: usize, node: &Node<'a>) {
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
    pub fn chosen_addresses(&mut self, index: usize, node: &Node<'a>) {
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

    pub fn etcd_members(&mut self, index: usize, node: &Node<'a>) {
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
