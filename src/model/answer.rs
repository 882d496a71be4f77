//! What the model has worked out, as a document that a signature can test and quote.

use serde_json::{Value, json};

use super::known::{Known, Proof};

/// The `resource` of each kind.
pub const ANSWERS: [&str; 4] = ["model", "link", "conflict", "step"];

pub fn fields_of(resource: &str) -> impl Iterator<Item = &'static str> {
    let fields = match resource {
        "model" => {
            "host role kubernetes endpoint endpoint_port has_flannel has_kube_proxy resolvers time_servers \
            node_ip_subnets system_disk talos platform machine kernel_arguments extensions stage ready uptime \
            cpus memory_mib memory_available idle_huge_pages largest_process largest_process_share var_used var_gb \
            system_disk_rotational system_disk_transport disk_busy usual_disk_busy clock_offset addresses \
            has_address has_ipv6 uses_dhcp lost_address has_default_route has_ipv6_route gateway gateway_on_link \
            second_gateway uplink uplink_has_carrier uplink_driver mtu resolvers_answer resolvers_are_routed \
            time_servers_by_name time_servers_are_routed time_synced time_sync_disabled kernel_clock_synced \
            has_kubespan kubespan_peer_down endpoint_address endpoint_is_routed endpoint_is_held endpoint_works_elsewhere endpoint_holder \
            endpoint_holder_role has_vip kubeprism_healthy members control_planes control_plane_addresses \
            etcd_state etcd_healthy etcd_runs_elsewhere etcd_advertised etcd_voters etcd_has_leader \
            api_server_ready cluster_has_api_server node_ip node_ip_subnets_fit is_registered kubelet_reports \
            cni cni_ready has_cni_pod kube_proxy_ready"
        }
        "link" => "name is_physical is_member driver has_carrier is_used is_spare speed mtu",
        "conflict" => "kind host value expected others link",
        _ => "step status component has_failed host role",
    };
    fields.split(' ')
}

pub struct Answer<'a> {
    pub resource: &'static str,
    pub node: usize,
    /// Flat. What is not known is left out, so no comparison holds for it.
    pub value: Value,
    /// By field. A field can have several.
    pub proofs: Vec<(&'static str, Proof<'a>)>,
}

impl<'a> Answer<'a> {
    pub fn new(resource: &'static str, node: usize) -> Self {
        Self { resource, node, value: json!({}), proofs: Vec::new() }
    }

    /// A field that needs no proof.
    pub fn say(&mut self, field: &'static str, value: impl Into<Value>) -> &mut Self {
        debug_assert!(fields_of(self.resource).any(|known| known == field), "{field}");
        if let (Some(fields), value @ (Value::Bool(_) | Value::Number(_) | Value::String(_))) =
            (self.value.as_object_mut(), value.into())
        {
            fields.insert(field.into(), value);
        }
        self
    }

    pub fn set<T: Clone + Into<Value>>(&mut self, field: &'static str, known: impl Into<Known<'a, T>>) -> &mut Self {
        if let Known::Present(cited) = known.into() {
            self.say(field, cited.value).proofs.push((field, cited.proof));
        }
        self
    }

    /// Further proof of a field that is set.
    pub fn add<'p>(&mut self, field: &'static str, proofs: impl IntoIterator<Item = &'p Proof<'a>>) -> &mut Self
    where
        'a: 'p,
    {
        let is_set = self.value.get(field).is_some();
        self.proofs.extend(proofs.into_iter().filter(|_| is_set).map(|proof| (field, proof.clone())));
        self
    }
}
