//! Links, addresses, routes, resolvers and time.

use std::net::IpAddr;

use ipnet::IpNet;

use super::documents::Documents;
use super::known::{Cited, Known, List, Proof};

pub struct Network<'a> {
    pub links: List<'a, Link>,
    pub addresses: List<'a, Address>,
    /// Those of the main table.
    pub routes: List<'a, Route>,
    /// What the config, DHCP or the platform asks for, applied or not.
    pub wanted_addresses: List<'a, Address>,
    pub wanted_routes: List<'a, Route>,
    /// Every address since the boot.
    pub former_addresses: List<'a, IpNet>,
    /// A bundle hides the address, and shows only the link.
    pub shared_addresses: List<'a, (String, Option<IpAddr>)>,
    pub dhcp_links: List<'a, String>,
    pub resolvers: List<'a, String>,
    /// Whether each resolver answers the host's DNS cache.
    pub upstreams: List<'a, bool>,
    pub time_servers: List<'a, String>,
    pub is_time_synced: Known<'a, bool>,
    pub is_time_sync_disabled: Known<'a, bool>,
    pub is_kernel_clock_synced: Known<'a, bool>,
    /// Talos's own verdicts.
    pub is_address_ready: Known<'a, bool>,
    pub is_hostname_ready: Known<'a, bool>,
    pub is_connected: Known<'a, bool>,
    /// Each KubeSpan peer's name and state.
    pub peers: List<'a, (String, String)>,
}

pub struct Link {
    pub name: String,
    pub index: Option<u64>,
    /// The bond or bridge that it belongs to, and the link that it is a VLAN of.
    pub master: Option<u64>,
    pub parent: Option<u64>,
    pub is_physical: bool,
    pub has_carrier: bool,
    pub mtu: Option<u64>,
    pub speed: Option<u64>,
    pub mac: Option<String>,
    pub driver: Option<String>,
}

#[derive(Clone)]
pub struct Address {
    pub link: String,
    pub net: IpNet,
}

pub struct Route {
    /// Nothing for a default route.
    pub to: Option<IpNet>,
    pub gateway: Option<IpAddr>,
    pub link: Option<String>,
    pub metric: u64,
    pub is_ipv6: bool,
}

/// Talos adds a shared address with a full-length prefix.
pub fn is_single(net: IpNet) -> bool {
    net.prefix_len() == net.max_prefix_len()
}

/// Made by the CNI or by Talos's own tunnels, so no part of the machine's network.
fn is_overlay(link: &str) -> bool {
    link == "lo"
        || [
            "cilium",
            "flannel",
            "cni",
            "kube-",
            "kubespan",
            "siderolink",
            "tunl",
            "vxlan",
            "nodelocal",
            "ovn",
            "tailscale",
        ]
        .iter()
        .any(|start| link.starts_with(start))
}

fn link<'a>(status: &Proof<'a>) -> Option<Cited<'a, Link>> {
    let nonzero = |path: &str| status.parse::<u64>(path).filter(|number| (1..u64::from(u32::MAX)).contains(number));
    let link = Link {
        name: status.id(),
        index: nonzero("/spec/index"),
        master: nonzero("/spec/masterIndex"),
        parent: nonzero("/spec/linkIndex"),
        is_physical: status.is("/spec/type", "ether") && status.text("/spec/kind").is_none(),
        has_carrier: status.parse::<bool>("/spec/linkState")? || status.is("/spec/operationalState", "up"),
        mtu: nonzero("/spec/mtu"),
        speed: nonzero("/spec/speedMbit"),
        mac: status.text("/spec/hardwareAddr"),
        driver: status.text("/spec/driver"),
    };
    (!is_overlay(&link.name)).then(|| status.cite("/spec/linkState", link))
}

fn address<'a>(status: &Proof<'a>) -> Option<Cited<'a, Address>> {
    // The table of specs has only the id, `LINK/ADDRESS/LENGTH`.
    let id = status.id();
    let from_id =
        || id.split_once('/').and_then(|(link, net)| Some(Address { link: link.into(), net: net.parse().ok()? }));
    let net = status.parse("/spec/address").or_else(|| status.parse::<IpAddr>("/spec/address").map(IpNet::from));
    let address = net.zip(status.text("/spec/linkName")).map(|(net, link)| Address { link, net }).or_else(from_id)?;
    (!is_overlay(&address.link)).then(|| status.cite("/spec/address", address))
}

fn route<'a>(status: &Proof<'a>) -> Option<Cited<'a, Route>> {
    let id = status.id();
    let gateway: Option<IpAddr> = status.parse("/spec/gateway").or_else(|| status.parse("/spec/nextHops/0/gateway"));
    let to = status.parse::<IpNet>("/spec/dst").filter(|to| to.prefix_len() > 0);
    let link = status.text("/spec/outLinkName").or_else(|| status.text("/spec/nextHops/0/outLinkName"));
    let is_main = status
        .text("/spec/table")
        .map_or(!id.starts_with("local/") && !id.starts_with("RoutingTable"), |table| table == "main");
    let is_usable = status.text("/spec/type").is_none_or(|kind| kind == "unicast")
        && (to.is_some() || gateway.is_some() || link.is_some());
    let is_ipv6 = id.contains("inet6")
        || gateway.is_some_and(|gateway| gateway.is_ipv6())
        || status.text("/spec/dst").is_some_and(|to| to.contains(':'));
    let is_own = to.is_none() || link.as_deref().is_none_or(|link| !is_overlay(link));
    let place = if gateway.is_some() { "/spec/gateway" } else { "/spec/dst" };
    (is_main && is_usable && is_own).then(|| {
        status.cite(place, Route { to, gateway, link, metric: status.parse("/spec/priority").unwrap_or(0), is_ipv6 })
    })
}

impl<'a> Network<'a> {
    pub fn read(documents: &Documents<'a>) -> Self {
        let operated = |operator: &Proof, kind: &str| {
            Some(operator.id().split_once('/').filter(|(name, _)| name.starts_with(kind))?.1.to_owned())
        };
        let newer_resolvers = || {
            let servers = documents.each("resolverstatuses.net").flat_map(|status| status.items("/spec/nameServers"));
            List {
                items: servers
                    .filter_map(|server| Some(server.cite("", server.text("/addr").or(server.text("/address"))?)))
                    .collect(),
                is_whole: true,
            }
        };
        Self {
            links: documents.list("linkstatuses.net", link),
            addresses: documents.list("addressstatuses.net", address),
            routes: documents.list("routestatuses.net", route),
            wanted_addresses: documents.list("addressspecs.net", address),
            wanted_routes: documents.list("routespecs.net", route),
            former_addresses: documents.values("nodeaddresses.net", "/spec/addresses"),
            shared_addresses: documents.list("operatorspecs.net", |operator| {
                Some(operator.cite("/metadata/id", (operated(operator, "vip")?, operator.parse("/spec/vip/ip"))))
            }),
            dhcp_links: documents
                .list("operatorspecs.net", |operator| Some(operator.cite("/metadata/id", operated(operator, "dhcp")?))),
            resolvers: documents.values("resolverstatuses.net", "/spec/dnsServers").or(newer_resolvers),
            upstreams: documents
                .list("dnsupstreams.net", |upstream| Some(upstream.cite("/spec", upstream.parse("/spec/healthy")?))),
            time_servers: documents.values("timeserverstatuses.net", "/spec/timeServers"),
            is_time_synced: documents.value("timestatuses.v1alpha1", "/spec/synced"),
            is_time_sync_disabled: documents.value("timestatuses.v1alpha1", "/spec/syncDisabled"),
            is_kernel_clock_synced: documents.value("adjtimestatuses.v1alpha1", "/spec/syncStatus"),
            is_address_ready: documents.value("networkstatuses.net", "/spec/addressReady"),
            is_hostname_ready: documents.value("networkstatuses.net", "/spec/hostnameReady"),
            is_connected: documents.value("networkstatuses.net", "/spec/connectivityReady"),
            peers: documents.list("kubespanpeerstatuses.kubespan", |peer| {
                Some(peer.cite("/spec/state", (peer.text("/spec/label")?, peer.text("/spec/state")?)))
            }),
        }
    }

    /// The one that wins, IPv4 before IPv6.
    pub fn default_route(&self) -> Option<&Cited<'a, Route>> {
        self.routes.iter().filter(|route| route.to.is_none()).min_by_key(|route| (route.is_ipv6, route.metric))
    }

    /// Of the family that the node's addresses are in: an IPv6 route learned from a router does not carry IPv4.
    pub fn has_default_route(&self) -> Known<'a, bool> {
        let has_ipv4 = self.addresses.iter().any(|address| address.net.addr().is_ipv4());
        self.routes.has(|route| route.to.is_none() && !(route.is_ipv6 && has_ipv4))
    }

    pub fn link(&self, name: &str) -> Option<&Cited<'a, Link>> {
        self.links.find(|link| link.name == name)
    }

    pub fn holds(&self, address: IpAddr) -> Option<&Cited<'a, Address>> {
        self.addresses.find(|own| own.net.addr() == address)
    }

    /// A machine config has only the wanted ones.
    pub fn own_addresses(&self) -> &List<'a, Address> {
        if self.addresses.is_empty() { &self.wanted_addresses } else { &self.addresses }
    }

    /// Whether the address can be reached without a gateway. A link-local one always can.
    pub fn is_on_link(&self, address: IpAddr) -> bool {
        let is_link_local = matches!(address, IpAddr::V6(address) if address.is_unicast_link_local());
        let mut direct = self.routes.iter().chain(self.wanted_routes.iter()).filter(|route| route.gateway.is_none());
        is_link_local
            || self.own_addresses().iter().any(|own| own.net.contains(&address))
            || direct.any(|route| route.to.is_some_and(|to| to.contains(&address)))
    }

    pub fn has_route_to(&self, address: IpAddr) -> bool {
        address.is_loopback()
            || self.is_on_link(address)
            || self
                .routes
                .iter()
                .any(|route| route.to.map_or(route.is_ipv6 == address.is_ipv6(), |to| to.contains(&address)))
    }

    /// A wanted route whose gateway lies in none of the node's subnets, which the kernel refuses.
    pub fn gateway_off_link(&self) -> Option<&Cited<'a, Route>> {
        let is_applied =
            |wanted: &Route| self.routes.iter().any(|route| route.gateway == wanted.gateway && route.to == wanted.to);
        let is_addressed = |route: &Route| {
            let link = route.link.as_deref();
            let is_leased =
                self.addresses.is_empty() && self.dhcp_links.iter().any(|leased| Some(leased.as_str()) == link);
            !is_leased
                && self
                    .own_addresses()
                    .iter()
                    .any(|own| link.is_none_or(|link| own.link == link) && own.net.addr().is_ipv6() == route.is_ipv6)
        };
        self.wanted_routes.find(|route| {
            route.gateway.is_some_and(|gateway| !self.is_on_link(gateway)) && is_addressed(route) && !is_applied(route)
        })
    }

    /// Whether the link has an address or is meant to, itself or through a bond, bridge or VLAN.
    pub fn is_used(&self, link: &Link) -> bool {
        let is_addressed = |link: &Link| {
            self.addresses.iter().chain(self.wanted_addresses.iter()).any(|address| address.link == link.name)
        };
        is_addressed(link)
            || link.master.is_some()
            || self.links.iter().any(|vlan| {
                link.index.is_some() && vlan.parent == link.index && vlan.name != link.name && is_addressed(vlan)
            })
    }

    /// Less the virtual ones that nothing uses.
    pub fn notable_links(&self) -> impl Iterator<Item = &Cited<'a, Link>> {
        self.links.iter().filter(|link| link.is_physical || self.is_used(link))
    }

    /// A subnet in which the node had an address since the boot, and has none now.
    pub fn lost_subnet(&self) -> Option<&Cited<'a, IpNet>> {
        self.former_addresses
            .find(|former| !is_single(*former) && former.addr().is_ipv4() && !self.is_on_link(former.addr()))
    }
}
