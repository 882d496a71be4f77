//! What the captured state says of each step on the path to Ready, taken alone.

use std::net::IpAddr;

use super::cluster::Cluster;
use super::known::{Cited, Known};
use super::kubernetes::{NodeObject, Pod, Readiness};
use super::node::Node;
use super::standing::Standing::{self, *};
use super::standing::{Obstacle, met, proof, unmet};
use super::status::Service;
use crate::time::Millis;
use crate::vocabulary::{Layer, Role};

pub fn standing<'a>(cluster: &Cluster<'a>, index: usize, step: Layer) -> Standing<'a> {
    let view = View { cluster, node: &cluster.nodes[index], capture: cluster.times[index].capture };
    let is_worker = view.node.role() == Some(Role::Worker);
    match step {
        Layer::Config => view.config(),
        Layer::Link => view.link(),
        Layer::Address => view.address(),
        Layer::Route => view.route(),
        Layer::Dns => view.dns(),
        Layer::Time => view.time(),
        Layer::Volumes => view.volumes(),
        Layer::Images => view.images(),
        Layer::Cri => view.runtime(),
        Layer::Kubelet => view.service("kubelet"),
        Layer::Etcd | Layer::StaticPods if is_worker => Skipped,
        Layer::Etcd => view.etcd(),
        Layer::StaticPods => view.static_pods(),
        Layer::Endpoint | Layer::Registered | Layer::Cni
            if view.node.kubernetes.skips_registration.is(true).is_some() =>
        {
            Skipped
        }
        Layer::Endpoint => view.endpoint(),
        Layer::Registered => view.registered(),
        Layer::Cni => view.cni(),
        Layer::Ready => view.ready(),
        _ => Skipped,
    }
}

struct View<'c, 'a> {
    cluster: &'c Cluster<'a>,
    node: &'c Node<'a>,
    capture: Option<Millis>,
}

impl<'a> View<'_, 'a> {
    fn age(&self, since: Option<Millis>) -> Option<Millis> {
        Some(self.capture? - since?)
    }

    fn held_by(&self, pod: &Cited<'a, Pod>, node: Option<&Cited<'a, NodeObject<'a>>>) -> Standing<'a> {
        Unmet(Obstacle {
            component: Some(pod.name.clone()),
            container: pod.container.clone(),
            proofs: [Some(&pod.proof), proof(node)].into_iter().flatten().cloned().collect(),
            age: self.age(pod.since.or(node.and_then(|node| node.since))),
            has_failed: pod.has_failed(),
        })
    }

    fn config(&self) -> Standing<'a> {
        let (stage, role) = (&self.node.status.stage, &self.node.identity.role);
        match stage.get().map(String::as_str) {
            Some("maintenance") => unmet(None, [proof(stage.cited())]),
            Some("running") => met(proof(stage.cited())),
            _ => met(proof(role.cited()).filter(|proof| proof.document.resource == "machinetypes.config")),
        }
    }

    /// A dead link matters only if the node depends on it.
    fn link(&self) -> Standing<'a> {
        let network = &self.node.network;
        let named = |address: Option<IpAddr>| {
            network.link(&network.own_addresses().find(|own| Some(own.net.addr()) == address)?.link)
        };
        let uplink = || {
            network.link(
                network.default_route().or(network.wanted_routes.find(|route| route.to.is_none()))?.link.as_deref()?,
            )
        };
        let needed = [named(self.node.node_ip().get().copied()), uplink()];
        if let Some(dead) = needed.into_iter().flatten().find(|link| !link.has_carrier) {
            return unmet(Some(&dead.name), [Some(&dead.proof)]);
        }
        let physical = || network.links.iter().filter(|link| link.is_physical);
        let lacks_network = self.address().is_unmet() || network.has_default_route().is(false).is_some();
        let dead_but_used = network
            .links
            .find(|link| !link.has_carrier && link.master.is_none() && network.is_used(link))
            .filter(|_| lacks_network);
        match (dead_but_used, needed.into_iter().flatten().next().or(physical().find(|link| link.has_carrier))) {
            (Some(dead), _) => unmet(Some(&dead.name), [Some(&dead.proof)]),
            (None, Some(live)) => met(Some(&live.proof)),
            (None, None) if network.links.is_whole && lacks_network => unmet(
                physical().next().map(|link| link.name.as_str()),
                [proof(physical().next()), network.is_address_ready.is(false)],
            ),
            (None, None) => met(proof(network.links.find(|link| link.has_carrier && network.is_used(link)))),
        }
    }

    fn address(&self) -> Standing<'a> {
        let (network, status) = (&self.node.network, &self.node.status);
        let lacking = [
            network.is_address_ready.is(false),
            network.is_hostname_ready.is(false),
            status.unmet_with("waiting on: address"),
        ];
        let waiting = status.services.find(|service| {
            service.waits_for().is_some_and(|awaited| awaited.split(", ").any(|part| part == "network"))
        });
        match proof(network.addresses.first()).or(network.is_address_ready.is(true)) {
            _ if lacking.iter().any(Option::is_some) => unmet(None, lacking),
            None if waiting.is_some() => {
                unmet(None, [proof(waiting)]).since(waiting.and_then(|service| service.age), false)
            }
            held => met(held),
        }
    }

    /// A cluster can live without a default route, so its lack counts only where something is held up by it.
    fn route(&self) -> Standing<'a> {
        let network = &self.node.network;
        let has_route = network.has_default_route();
        let Some(lack) = has_route.is(false) else { return met(has_route.is(true).or(network.is_connected.is(true))) };
        let is_far = |servers: &[Cited<String>]| {
            !servers.iter().any(|server| server.parse().is_ok_and(|address| network.has_route_to(address)))
        };
        let is_endpoint_far =
            self.node.kubernetes.endpoint_address().get().is_some_and(|address| !network.has_route_to(*address));
        let holds_up = network.is_connected.is(false).is_some()
            || (self.time().is_unmet() && is_far(&network.time_servers))
            || self.images().is_unmet()
            || (is_endpoint_far && self.endpoint().is_unmet());
        if holds_up {
            unmet(None, [proof(network.gateway_off_link()), Some(lack), network.is_connected.is(false)])
        } else {
            met(Some(lack))
        }
    }

    /// The same for DNS. A resolver that answers may still answer wrongly, so only the logs can clear it then.
    fn dns(&self) -> Standing<'a> {
        let (network, endpoint) = (&self.node.network, &self.node.kubernetes.endpoint);
        let is_name = |host: &String| host.parse::<IpAddr>().is_err() && !host.starts_with('/');
        let is_needed = (self.time().is_unmet() && network.time_servers.iter().all(|server| is_name(server)))
            || !matches!(self.images(), Met(..))
            || (endpoint.get().is_some_and(|(host, _)| is_name(host)) && !matches!(self.endpoint(), Met(..)));
        let answers = network.upstreams.has(|is_healthy| *is_healthy);
        match answers.is(false) {
            Some(silent) if is_needed => unmet(None, [Some(silent), proof(network.resolvers.first())]),
            Some(_) => Unknown,
            None if is_needed => Unknown,
            None => met(answers.is(true).or(proof(network.resolvers.first()))),
        }
    }

    fn time(&self) -> Standing<'a> {
        let (synced, status) = (&self.node.network.is_time_synced, &self.node.status);
        let waiting = status.waiting_for("time sync");
        let lacking = [synced.is(false), status.unmet_with("time is not synced"), proof(waiting)];
        match synced.is(true) {
            None if lacking.iter().any(Option::is_some) => {
                unmet(None, lacking).since(waiting.and_then(|service| service.age), false)
            }
            synced => met(synced),
        }
    }

    fn volumes(&self) -> Standing<'a> {
        let (storage, status) = (&self.node.storage, &self.node.status);
        let waiting = status.waiting_for("volume");
        let is_booting = status.booting().is_some();
        let is_needed = |id: &str| {
            let is_awaited = waiting.is_some_and(|service| service.event.contains(&format!("\"{id}\"")));
            // A disk of `machine.disks` is named by its device, and the boot waits for it.
            matches!(id, "STATE" | "EPHEMERAL" | "ETCD") || is_awaited || (is_booting && id.starts_with("/dev/"))
        };
        let stuck = storage
            .volumes
            .iter()
            .filter(|volume| volume.phase != "ready" && is_needed(&volume.id))
            .max_by_key(|volume| volume.has_error);
        match stuck {
            Some(volume) => {
                unmet(Some(&volume.id), [Some(&volume.proof), proof(waiting)]).since(None, volume.phase == "failed")
            }
            None if waiting.is_some() => {
                unmet(None, [proof(waiting)]).since(waiting.and_then(|service| service.age), false)
            }
            None => met(proof(storage.volumes.find(|volume| volume.id == "EPHEMERAL"))
                .or(proof(storage.mounts.find(|mount| mount.path == "/var")))),
        }
    }

    /// The kubelet's preparation is its pull. etcd's is also its wait to join, so only the logs tell those apart.
    fn images(&self) -> Standing<'a> {
        let (status, kubernetes) = (&self.node.status, &self.node.kubernetes);
        let is_pulling = |service: &Service| {
            (service.id == "kubelet" && service.state == "Preparing")
                || (!service.is_up() && service.event.contains("pull"))
        };
        if let Some(service) =
            status.services.find(|service| ["kubelet", "etcd"].contains(&service.id.as_str()) && is_pulling(service))
        {
            return unmet(Some(&service.id), [Some(&service.proof)]).since(service.age, service.has_failed());
        }
        let lacks_image = |pod: &&Cited<Pod>| pod.reason.as_deref().is_some_and(|reason| reason.contains("Image"));
        if let Some(pod) = kubernetes.static_pods.iter().chain(kubernetes.cni_pod()).find(lacks_image) {
            return unmet(Some(&pod.name), [Some(&pod.proof)]).since(self.age(pod.since), true);
        }
        let is_settled =
            status.service("etcd").is_none_or(|etcd| etcd.state != "Preparing") && !self.has_pending_static_pod();
        met(proof(
            status.service("kubelet").filter(|kubelet| is_settled && (kubelet.state == "Running" || kubelet.exits > 0)),
        ))
    }

    fn has_pending_static_pod(&self) -> bool {
        self.node.is_control_plane() && self.node.kubernetes.static_pods.iter().any(|pod| pod.phase == "Pending")
    }

    fn service(&self, id: &str) -> Standing<'a> {
        let status = &self.node.status;
        let condition = status.unmet_with(&format!("{id} not "));
        match status.service(id) {
            Some(service) if service.is_up() => met(Some(&service.proof)).since(service.age, false),
            Some(service) => {
                unmet(Some(id), [Some(&service.proof), condition]).since(service.age, service.has_failed())
            }
            None if condition.is_some() => unmet(Some(id), [condition]),
            None => Unknown,
        }
    }

    /// The boot registers cri late, so a boot that has stopped lacks it.
    fn runtime(&self) -> Standing<'a> {
        let status = &self.node.status;
        let stage = status.booting().filter(|_| status.services.is_whole && status.service("machined").is_some());
        match self.service("cri") {
            Unknown if stage.is_some() => unmet(None, [proof(status.waiting_for("\"cri\"")), stage]),
            known => known,
        }
    }

    fn etcd(&self) -> Standing<'a> {
        self.node
            .etcd
            .has_leader
            .is(false)
            .map_or_else(|| self.service("etcd"), |row| unmet(Some("etcd"), [Some(row)]).since(None, true))
    }

    fn static_pods(&self) -> Standing<'a> {
        let (kubernetes, status) = (&self.node.kubernetes, &self.node.status);
        let mut passed = Unknown;
        for program in ["kube-apiserver", "kube-controller-manager", "kube-scheduler"] {
            let process = status.processes.has(|(name, _)| name == program);
            let reported = kubernetes.static_pods.find(|pod| pod.name.starts_with(program));
            let is_current = kubernetes.node.get().is_none_or(|object| object.readiness != Readiness::Silent);
            match reported.or(kubernetes.pod(program).filter(|_| is_current)) {
                Some(pod) if pod.is_down() => return self.held_by(pod, None),
                Some(pod) if matches!(passed, Unknown) => {
                    passed = met(Some(&pod.proof)).since(self.age(pod.since), false)
                }
                // The scheduler and the controller manager can be switched off.
                None if program == "kube-apiserver" && process.is(false).is_some() && self.node.is_control_plane() => {
                    return unmet(Some(program), [proof(status.unmet.first()).or(process.is(false))]);
                }
                _ => {}
            }
        }
        let others = kubernetes.static_pods.find(Pod::is_down);
        others.map_or(passed, |pod| self.held_by(pod, None))
    }

    fn endpoint(&self) -> Standing<'a> {
        let kubernetes = &self.node.kubernetes;
        let is_cut_off = self.registered().is_unmet();
        let is_held = self.cluster.is_endpoint_held(self.node);
        let has_no_way = kubernetes.is_kubeprism_healthy.is(true).is_none() && is_held.is(false).is_some();
        match kubernetes.is_kubeprism_healthy.is(false) {
            Some(unhealthy) => unmet(None, [Some(unhealthy), proof(kubernetes.endpoint.cited())]),
            None if is_cut_off && has_no_way => unmet(None, [is_held.is(false)]),
            None if is_cut_off => Unknown,
            None => met(kubernetes
                .is_kubeprism_healthy
                .is(true)
                .or(proof(kubernetes.node.cited()))
                .or(proof(kubernetes.sees_node_ready.cited()))),
        }
    }

    fn registered(&self) -> Standing<'a> {
        let (kubernetes, status) = (&self.node.kubernetes, &self.node.status);
        let unseen = status.unmet_with("status is not available yet");
        match &kubernetes.node {
            Known::Present(object) if object.readiness == Readiness::Silent => {
                unmet(None, [Some(&object.proof), unseen]).since(self.age(object.since), false)
            }
            Known::Present(object) if unseen.is_none() => met(Some(&object.proof)),
            _ if unseen.is_some() => unmet(None, [unseen]),
            Known::Absent if kubernetes.sees_node_ready.get().is_none() && self.node.hostname().is_some() => {
                unmet(None, [proof(self.node.identity.node_name.cited().or(self.node.identity.hostname.cited()))])
            }
            _ => met(proof(kubernetes.sees_node_ready.cited())),
        }
    }

    fn cni(&self) -> Standing<'a> {
        let kubernetes = &self.node.kubernetes;
        let (object, agent) = (kubernetes.node.cited(), kubernetes.cni_pod());
        let complaint = object.filter(|object| {
            object.readiness == Readiness::NotReady && object.message.contains("NetworkPluginNotReady")
        });
        let is_current = object.is_none_or(|object| object.readiness != Readiness::Silent);
        match (agent.filter(|pod| pod.is_down() && is_current), complaint) {
            (Some(pod), _) => self.held_by(pod, complaint),
            (None, Some(object)) => unmet(None, [Some(&object.proof)]).since(self.age(object.since), false),
            (None, None) if is_current => met(proof(object.filter(|object| object.readiness == Readiness::Ready))
                .or(kubernetes.sees_node_ready.is(true))),
            (None, None) => Unknown,
        }
    }

    /// The boot ends only when every service is up, an extension's too.
    fn ready(&self) -> Standing<'a> {
        let (status, kubernetes) = (&self.node.status, &self.node.kubernetes);
        let is_booting = status.booting().is_some();
        let holds_up = |service: &&Cited<Service>| {
            !service.is_up() && (is_booting || status.unmet_with(&format!("{} not ", service.id)).is_some())
        };
        if let Some(service) = status
            .services
            .iter()
            .filter(holds_up)
            .max_by_key(|service| (service.has_failed(), !service.event.contains("service \"")))
        {
            return unmet(Some(&service.id), [Some(&service.proof), proof(status.stage.cited())])
                .since(service.age, service.has_failed());
        }
        let object = kubernetes.node.cited().filter(|object| object.readiness != Readiness::Ready);
        let lacking = [
            proof(object),
            proof(status.unmet.first()),
            status.booting(),
            status.is_ready.is(false),
            kubernetes.sees_node_ready.is(false),
        ];
        let is_in_transition =
            status.stage.get().is_some_and(|stage| !["booting", "running", "maintenance"].contains(&stage.as_str()));
        match self.node.is_ready().is(true) {
            _ if is_in_transition => Unknown,
            _ if lacking.iter().any(Option::is_some) => {
                unmet(None, lacking).since(self.age(object.and_then(|object| object.since)), false)
            }
            ready => met(ready),
        }
    }
}
