//! The questions that a maintainer asks of each node, answered. `docs/model.md` lists the fields.

use std::net::IpAddr;

use rayon::prelude::*;

use super::answer::Answer;
use super::cluster::Cluster;
use super::conflicts;
use super::known::{Cited, Known};
use super::kubernetes::Readiness;
use super::node::Node;
use crate::time::{Millis, SECOND};

/// How many control planes an answer counts. More would tell no more, and cost the square of their number.
const MAX_CONTROL_PLANES: usize = 16;

pub fn answers<'a>(cluster: &Cluster<'a>) -> Vec<Answer<'a>> {
    let captures = (0..cluster.nodes.len()).filter_map(|node| cluster.times[node].capture);
    let busy = (0..cluster.nodes.len())
        .filter_map(|node| cluster.nodes[node].storage.busy_percent(cluster.times[node].uptime()).get().copied());
    let shared = Shared {
        capture: lower_median(captures),
        disk_busy: lower_median(busy),
        api_server: cluster.has_api_server().map(|proof| proof.cite("", true)),
    };
    let of_node = |index: usize| {
        let node = &cluster.nodes[index];
        let mut answer = settings(cluster, index, node);
        machine(&mut answer, cluster, &shared, node);
        network(&mut answer, node);
        control_plane(&mut answer, cluster, &shared, node);
        links(index, node).chain((!answer.proofs.is_empty()).then_some(answer))
    };
    let mut all: Vec<Answer> = (0..cluster.nodes.len()).into_par_iter().flat_map_iter(of_node).collect();
    all.extend(cluster.configs.iter().map(|(node, config)| settings(cluster, *node, config)));
    all.extend(conflicts::among(cluster));
    all
}

/// What is the same for every node, if there are several.
struct Shared<'a> {
    capture: Option<Millis>,
    disk_busy: Option<i64>,
    api_server: Option<Cited<'a, bool>>,
}

fn lower_median(values: impl Iterator<Item = i64>) -> Option<i64> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    (values.len() > 1).then(|| values[(values.len() - 1) / 2])
}

/// What a machine config can tell as well as a node.
fn settings<'a>(cluster: &Cluster<'a>, index: usize, node: &Node<'a>) -> Answer<'a> {
    let (kubernetes, mut answer) = (&node.kubernetes, Answer::new("model", index));
    answer
        .say("host", node.hostname().unwrap_or(cluster.label(index)))
        .set("role", node.identity.role.map(|role| Some(role.to_string())))
        .set("kubernetes", kubernetes.kubelet_version.map(|release| Some(release.tag.clone())))
        .set("endpoint", kubernetes.endpoint.map(|(host, _)| Some(host.clone())))
        .set("endpoint_port", kubernetes.endpoint.map(|(_, port)| Some(*port)))
        .set("has_flannel", kubernetes.has_flannel.clone())
        .set("has_kube_proxy", kubernetes.has_kube_proxy.clone())
        .set("resolvers", node.network.resolvers.joined())
        .set("time_servers", node.network.time_servers.joined())
        .set("node_ip_subnets", kubernetes.node_ip_subnets.joined())
        .set("system_disk", node.storage.system_disk.clone());
    answer
}

fn machine<'a>(answer: &mut Answer<'a>, cluster: &Cluster<'a>, shared: &Shared, node: &Node<'a>) {
    let (identity, storage, times) = (&node.identity, &node.storage, cluster.times[answer.node]);
    let system_disk = storage.system_disk.get().and_then(|name| storage.disks.find(|disk| disk.name == *name));
    let var = storage.mounts.find(|mount| mount.path == "/var");
    let largest = node.status.processes.iter().max_by_key(|process| process.1);
    let offset = times.capture.zip(shared.capture).map(|(own, usual)| (own - usual).abs() / SECOND);
    answer
        .set("talos", identity.talos.map(|release| Some(release.tag.clone())))
        .set("platform", identity.platform.clone())
        .set("machine", identity.machine.clone())
        .set("kernel_arguments", identity.kernel_arguments.clone())
        .set(
            "extensions",
            identity.extensions.first().map(|first| {
                first.proving(
                    identity.extensions.iter().map(|extension| extension.0.as_str()).collect::<Vec<_>>().join(", "),
                )
            }),
        )
        .set("stage", node.status.stage.clone())
        .set("ready", node.is_ready())
        .say("uptime", times.uptime().map(|uptime| uptime / SECOND))
        .set("cpus", identity.cpus.clone())
        .set("memory_mib", identity.memory.map(|memory| Some(memory.total / 1024)))
        .set("idle_huge_pages", identity.idle_huge_pages.map(|share| Some(*share)))
        .set("memory_available", identity.memory.map(|memory| Some(memory.percent_available())))
        .set("largest_process", largest.map(|process| process.proving(process.0.clone())))
        .set(
            "largest_process_share",
            largest.zip(identity.memory.get()).and_then(|(process, memory)| {
                Some(process.proving((process.1 / 1024 * 100).checked_div(memory.total)?))
            }),
        )
        .set("var_used", var.map(|var| var.proving(var.percent_used)))
        .set("var_gb", var.map(|var| var.proving(var.size)))
        .set("system_disk_rotational", system_disk.map(|disk| disk.proving(disk.is_rotational)))
        .set("system_disk_transport", system_disk.and_then(|disk| Some(disk.proving(disk.transport.clone()?))))
        .set("disk_busy", storage.busy_percent(times.uptime()))
        .say("usual_disk_busy", shared.disk_busy)
        .set("clock_offset", identity.refreshed.map(|_| offset));
}

fn network<'a>(answer: &mut Answer<'a>, node: &Node<'a>) {
    let network = &node.network;
    let (route, off_link) = (network.default_route(), network.gateway_off_link());
    let uplink = route.and_then(|route| network.link(route.link.as_deref()?));
    let own = network.addresses.first();
    let addresses = own.map(|first| {
        first.proving(network.addresses.iter().map(|address| address.net.to_string()).collect::<Vec<_>>().join(", "))
    });
    let rival = route.and_then(|best| {
        network.routes.find(|other| other.to.is_none() && other.is_ipv6 == best.is_ipv6 && other.link != best.link)
    });
    let is_routed = |servers: &[Cited<'a, String>]| {
        let addresses: Option<Vec<IpAddr>> = servers.iter().map(|server| server.parse().ok()).collect();
        Some(servers.first()?.proving(
            addresses.filter(|_| network.routes.is_whole)?.into_iter().any(|address| network.has_route_to(address)),
        ))
    };
    let by_name =
        network.time_servers.has(|server| server.parse::<IpAddr>().is_ok()).map(|by_address| Some(!by_address));
    answer
        .set("addresses", addresses)
        .set("has_address", network.is_address_ready.clone().or(|| network.addresses.has(|_| true)))
        .set("has_ipv6", network.addresses.has(|address| address.net.addr().is_ipv6()))
        .set(
            "uses_dhcp",
            network
                .dhcp_links
                .first()
                .map(|link| link.proving(true))
                .or_else(|| own.filter(|_| network.dhcp_links.is_whole).map(|own| own.proving(false))),
        )
        .set("lost_address", network.lost_subnet().map(|lost| lost.proving(lost.to_string())))
        .set("has_default_route", network.has_default_route())
        .add("has_default_route", network.is_connected.is(false))
        .set("has_ipv6_route", network.routes.has(|route| route.to.is_none() && route.is_ipv6))
        .set("gateway", off_link.or(route).and_then(|route| Some(route.proving(route.gateway?.to_string()))))
        .set("gateway_on_link", off_link.map(|route| route.proving(false)).or(route.map(|route| route.proving(true))))
        .add("gateway_on_link", own.filter(|_| off_link.is_some()).map(|own| &own.proof))
        .set("second_gateway", rival.and_then(|route| Some(route.proving(route.gateway?.to_string()))))
        .set("uplink", uplink.map(|link| link.proving(link.name.clone())))
        .set("uplink_has_carrier", uplink.map(|link| link.proving(link.has_carrier)))
        .set(
            "uplink_driver",
            uplink.and_then(|link| Some(link.proof.root().cite("/spec/driver", link.driver.clone()?))),
        )
        .set("mtu", uplink.and_then(|link| Some(link.proof.root().cite("/spec/mtu", link.mtu?))))
        .set("resolvers_answer", network.upstreams.has(|is_healthy| *is_healthy))
        .set("resolvers_are_routed", is_routed(&network.resolvers))
        .set("time_servers_by_name", by_name)
        .set("time_servers_are_routed", is_routed(&network.time_servers))
        .set("time_synced", network.is_time_synced.clone())
        .set("time_sync_disabled", network.is_time_sync_disabled.clone())
        .set("kernel_clock_synced", network.is_kernel_clock_synced.clone())
        .set("has_kubespan", network.peers.first().map(|peer| peer.proving(true)))
        .set(
            "kubespan_peer_down",
            network.peers.find(|(_, state)| state != "up").map(|peer| peer.proving(peer.0.clone())),
        );
}

fn control_plane<'a>(answer: &mut Answer<'a>, cluster: &Cluster<'a>, shared: &Shared<'a>, node: &Node<'a>) {
    let kubernetes = &node.kubernetes;
    let address = kubernetes.endpoint_address();
    let holder = address.get().and_then(|address| cluster.holder(*address));
    let planes: Vec<_> =
        node.members.iter().filter(|member| member.is_control_plane()).take(MAX_CONTROL_PLANES).collect();
    let plane_addresses: Vec<String> = planes
        .iter()
        .flat_map(|member| &member.addresses)
        .filter(|address| node.network.is_on_link(**address))
        .map(IpAddr::to_string)
        .collect();
    let etcd = node.status.service("etcd");
    let subnets = &kubernetes.node_ip_subnets;
    let fits_subnets = subnets.first().filter(|_| node.network.addresses.is_whole).map(|first| {
        first.proving(
            subnets.iter().any(|subnet| node.network.addresses.iter().any(|own| subnet.contains(&own.net.addr()))),
        )
    });
    let is_up = |name: &str| kubernetes.pod(name).map(|pod| pod.proving(pod.is_ready));
    let no_pod = || {
        kubernetes
            .pods
            .first()
            .map(|pod| pod.proving(false))
            .or(shared.api_server.as_ref().map(|listed| listed.proving(false)))
            .filter(|_| kubernetes.pods.is_whole)
    };
    // What names no node may be of any, so for it there is no elsewhere.
    let own = Some(answer.node).filter(|&own| cluster.names[own].is_some());
    let etcd_elsewhere = own.map_or(Known::Unknown, |own| cluster.is_etcd_running_elsewhere(own));
    answer
        .set("endpoint_address", address.map(|address| Some(address.to_string())))
        .set(
            "endpoint_is_routed",
            address.map(|address| node.network.routes.is_whole.then(|| node.network.has_route_to(*address))),
        )
        .set("endpoint_is_held", cluster.is_endpoint_held(node))
        .set("endpoint_works_elsewhere", own.and_then(|own| cluster.is_endpoint_used_elsewhere(own)))
        .set("endpoint_holder", holder.map(|holder| holder.proving(holder.hostname.clone())))
        .set("endpoint_holder_role", holder.and_then(|holder| Some(holder.proving(holder.role?.to_string()))))
        .set("has_vip", node.network.shared_addresses.first().map(|vip| vip.proving(true)))
        .set("kubeprism_healthy", kubernetes.is_kubeprism_healthy.clone())
        .set("members", node.members.first().map(|first| first.proving(node.members.len())))
        .set("control_planes", planes.first().map(|first| first.proving(planes.len())))
        .set(
            "control_plane_addresses",
            planes
                .first()
                .filter(|_| !plane_addresses.is_empty())
                .map(|first| first.proving(plane_addresses.join(", "))),
        )
        .set("etcd_state", etcd.map(|etcd| etcd.proving(etcd.state.clone())))
        .set("etcd_healthy", etcd.map(|etcd| etcd.proving(node.has_healthy_etcd())))
        .set("etcd_runs_elsewhere", etcd_elsewhere)
        .set("etcd_advertised", node.etcd.advertised.joined())
        .set("etcd_voters", node.etcd.voters())
        .set("etcd_has_leader", node.etcd.has_leader.clone())
        .set("api_server_ready", is_up("kube-apiserver-"))
        .set("cluster_has_api_server", shared.api_server.clone())
        .set("node_ip", node.node_ip().map(|address| Some(address.to_string())))
        .set("node_ip_subnets_fit", fits_subnets)
        .add("node_ip_subnets_fit", node.network.addresses.first().map(|own| &own.proof))
        .set(
            "is_registered",
            kubernetes
                .node
                .map(|_| Some(true))
                .or(|| node.identity.node_name.map(|_| kubernetes.node.is_absent().then_some(false))),
        )
        .set("kubelet_reports", kubernetes.node.map(|object| Some(object.readiness != Readiness::Silent)))
        .set("cni", kubernetes.cni_pod().and_then(|pod| Some(pod.proving(pod.cni()?))))
        .set("cni_ready", kubernetes.cni_pod().map(|pod| pod.proving(pod.is_ready)))
        .set("has_cni_pod", kubernetes.cni_pod().map(|pod| pod.proving(true)).or_else(no_pod))
        .set("kube_proxy_ready", is_up("kube-proxy-"));
}

fn links<'a>(index: usize, node: &Node<'a>) -> impl Iterator<Item = Answer<'a>> + use<'a> {
    let network = &node.network;
    let answer = |link: &Cited<'a, super::network::Link>| {
        let is_used = network.is_used(link);
        // A link that DHCP served loses its address with its carrier, so only the node's history tells it from a spare.
        let is_spare =
            (is_used || (network.former_addresses.is_whole && network.lost_subnet().is_none())).then_some(!is_used);
        let mut answer = Answer::new("link", index);
        answer
            .say("name", link.name.as_str())
            .say("is_physical", link.is_physical)
            .say("is_member", link.master.is_some())
            .say("driver", link.driver.clone())
            .set("has_carrier", Some(link.proving(link.has_carrier)))
            .set("is_used", Some(link.proof.root().cite("/metadata/id", is_used)))
            .set("is_spare", is_spare.map(|is_spare| link.proving(is_spare)))
            .set("speed", link.speed.map(|speed| link.proof.root().cite("/spec/speedMbit", speed)))
            .set("mtu", link.mtu.map(|mtu| link.proof.root().cite("/spec/mtu", mtu)));
        answer
    };
    network.notable_links().map(answer).collect::<Vec<_>>().into_iter()
}
