//! A machine config or patch, in the old form or in documents, becomes the resources that Talos would make of it. So
//! the model and the signatures read one shape.

use serde_json::{Value, json};

use crate::snapshot::{CONFIG, Document, Splitter, Text};

/// A resource's field, and where the old form and a newer document keep it.
const SETTINGS: [(&str, &str, &str, &str); 24] = [
    ("machinetypes.config", "", "/machine/type", ""),
    ("infos.cluster", "/clusterName", "/cluster/clusterName", "KubeClusterConfig/clusterName"),
    ("hostnamespecs.net", "/hostname", "/machine/network/hostname", "HostnameConfig/hostname"),
    ("timeserverstatuses.net", "/timeServers", "/machine/time/servers", "TimeSyncConfig/ntp/servers"),
    ("resolverstatuses.net", "/dnsServers", "/machine/network/nameservers", ""),
    ("resolverstatuses.net", "/nameServers", "", "ResolverConfig/nameservers"),
    ("systemdisks.block", "/devPath", "/machine/install/disk", ""),
    (
        "apiserverconfigs.kubernetes",
        "/controlPlaneEndpoint",
        "/cluster/controlPlane/endpoint",
        "KubeClusterConfig/endpoint",
    ),
    ("apiserverconfigs.kubernetes", "/image", "/cluster/apiServer/image", "KubeAPIServerConfig/image"),
    ("apiserverconfigs.kubernetes", "/extraArgs", "/cluster/apiServer/extraArgs", "KubeAPIServerConfig/extraArgs"),
    (
        "apiserverconfigs.kubernetes",
        "/serviceCIDR",
        "/cluster/network/serviceSubnets",
        "KubeNetworkConfig/serviceSubnets",
    ),
    (
        "bootstrapmanifestsconfigs.kubernetes",
        "/podCIDRs",
        "/cluster/network/podSubnets",
        "KubeNetworkConfig/podSubnets",
    ),
    ("kubeletconfigs.kubernetes", "/image", "/machine/kubelet/image", "KubeletConfig/image"),
    ("kubeletconfigs.kubernetes", "/extraArgs", "/machine/kubelet/extraArgs", "KubeletConfig/extraArgs"),
    ("kubeletconfigs.kubernetes", "/extraConfig", "/machine/kubelet/extraConfig", "KubeletConfig/config"),
    ("kubeletconfigs.kubernetes", "/clusterDNS", "/machine/kubelet/clusterDNS", "KubeletConfig/clusterDNS"),
    ("kubeletconfigs.kubernetes", "/clusterDomain", "/cluster/network/dnsDomain", "KubeNetworkConfig/dnsDomain"),
    (
        "kubeletconfigs.kubernetes",
        "/skipNodeRegistration",
        "/machine/kubelet/skipNodeRegistration",
        "KubeNodeConfig/skipNodeRegistration",
    ),
    (
        "nodeipconfigs.kubernetes",
        "/validSubnets",
        "/machine/kubelet/nodeIP/validSubnets",
        "KubeNodeConfig/nodeIP/validSubnets",
    ),
    ("etcdconfigs.etcd", "/extraArgs", "/cluster/etcd/extraArgs", ""),
    ("kubernetesaccessconfigs.cluster", "/enabled", "/machine/features/kubernetesTalosAPIAccess/enabled", ""),
    (
        "kubernetesaccessconfigs.cluster",
        "/allowedAPIRoles",
        "/machine/features/kubernetesTalosAPIAccess/allowedRoles",
        "KubeTalosAPIAccessConfig/allowedRoles",
    ),
    (
        "kubernetesaccessconfigs.cluster",
        "/allowedKubernetesNamespaces",
        "/machine/features/kubernetesTalosAPIAccess/allowedKubernetesNamespaces",
        "KubeTalosAPIAccessConfig/allowedKubernetesNamespaces",
    ),
    ("etcdconfigs.etcd", "/advertiseValidSubnets", "/cluster/etcd/advertisedSubnets", ""),
];
const MANIFESTS: &str = "bootstrapmanifestsconfigs.kubernetes";

/// Nothing for any other document.
pub fn settings_of(document: &Document) -> Vec<Document> {
    let of = |value: &Value, text: &Text, root: &str| {
        Config { value, text, root, node: &document.node, made: Vec::new() }.resources()
    };
    match (document.resource.as_str(), &document.value) {
        (CONFIG, Value::Array(operations)) => {
            let patched =
                operations.iter().enumerate().filter_map(|(index, operation)| patch(operation, index, &document.text));
            patched.flat_map(|(value, text)| of(&value, &text, "")).collect()
        }
        (CONFIG, value) => of(value, &document.text, ""),
        ("machineconfigs.config", value) => match &value["spec"] {
            Value::String(text) => documents_in(text, document.text.line_of("/spec") + 1)
                .iter()
                .flat_map(|inner| of(&inner.value, &inner.text, ""))
                .collect(),
            spec => of(spec, &document.text, "/spec"),
        },
        _ => Vec::new(),
    }
}

/// An operation of a JSON patch, as the config that it would make of an empty one.
fn patch(operation: &Value, index: usize, text: &Text) -> Option<(Value, Text)> {
    let path = operation["path"].as_str().filter(|path| operation["op"] != "remove" && path.len() < 200)?;
    let is_index = |key: &str| key == "-" || key.parse::<usize>().is_ok();
    let keys = || path.split('/').skip(1);
    let value = keys().collect::<Vec<_>>().into_iter().rfold(operation.get("value")?.clone(), |inner, key| {
        if is_index(key) { json!([inner]) } else { json!({ key: inner }) }
    });
    let mut text = text.clone();
    let place: String = keys().flat_map(|key| ["/", if is_index(key) { "0" } else { key }]).collect();
    text.origins = vec![(String::new(), format!("/{index}/value")), (place, format!("/{index}/value"))];
    Some((value, text))
}

fn documents_in(text: &str, first_line: u64) -> Vec<Document> {
    let (mut splitter, mut all) = (Splitter::default(), Vec::new());
    let mut sink = |document: Document| all.push(document);
    (first_line..).zip(text.lines()).for_each(|(number, line)| splitter.push(number, line, &mut sink));
    splitter.finish(&mut sink);
    all
}

struct Config<'a> {
    value: &'a Value,
    text: &'a Text,
    /// Where the config starts in its text.
    root: &'a str,
    node: &'a Option<String>,
    made: Vec<Document>,
}

impl Config<'_> {
    fn resources(mut self) -> Vec<Document> {
        let (value, kind) = (self.value, self.value["kind"].as_str().unwrap_or_default());
        for (resource, field, old, new) in SETTINGS {
            let path = if kind.is_empty() { old } else { new.strip_prefix(kind).unwrap_or_default() };
            if let Some(setting) = value.pointer(path).filter(|_| !path.is_empty()) {
                self.set(resource, "", field, setting.clone(), path);
            }
        }
        let parts = if kind.is_empty() { keys_in(value, 3) } else { vec![kind.into()] };
        self.set("config-parts", "", "/parts", parts.into(), "");
        match kind {
            "" => self.old_form(),
            "KubeFlannelCNIConfig" => self.set(MANIFESTS, "", "/flannelEnabled", true.into(), "/kind"),
            "KubeProxyConfig" => {
                self.set(MANIFESTS, "", "/proxyEnabled", (value["enabled"] != false).into(), "/enabled")
            }
            "KubeTalosAPIAccessConfig" => {
                self.set("kubernetesaccessconfigs.cluster", "", "/enabled", true.into(), "/kind")
            }
            "Layer2VIPConfig" | "HCloudVIPConfig" => {
                self.shared_address(value["link"].as_str().unwrap_or_default(), "/name")
            }
            "DHCPv4Config" | "DHCPv6Config" => self.dhcp(value["name"].as_str().unwrap_or_default(), "/name"),
            _ if kind.ends_with("Config") && kind != "RoutingRuleConfig" => {
                self.link(value["name"].as_str().unwrap_or_default(), "")
            }
            _ => {}
        }
        self.made
    }

    fn old_form(&mut self) {
        let value = self.value;
        // A patch says nothing about what it leaves out, but a whole config has the defaults.
        let is_whole = value["version"] == "v1alpha1" && value.pointer("/cluster/network").is_some();
        let cni = value.pointer("/cluster/network/cni/name").map(|name| name == "flannel").or(is_whole.then_some(true));
        cni.into_iter().for_each(|is_flannel| {
            self.set(MANIFESTS, "", "/flannelEnabled", is_flannel.into(), "/cluster/network/cni/name")
        });
        if let Some(disabled) = value.pointer("/cluster/proxy/disabled") {
            self.set(MANIFESTS, "", "/proxyEnabled", (disabled != true).into(), "/cluster/proxy/disabled");
        }
        for path in self.items("/machine/network/interfaces") {
            let name = value
                .pointer(&format!("{path}/interface"))
                .and_then(Value::as_str)
                .map_or_else(|| format!("interface {}", path.rsplit('/').next().unwrap_or_default()), str::to_owned);
            let vlans = self.items(&format!("{path}/vlans")).into_iter().map(|vlan| {
                (format!("{name}.{}", value.pointer(&format!("{vlan}/vlanId")).unwrap_or(&Value::Null)), vlan)
            });
            for (name, path) in vlans.chain([(name.clone(), path)]) {
                self.link(&name, &path);
                self.shared_address(&name, &format!("{path}/vip/ip"));
                if value.pointer(&format!("{path}/dhcp")).is_some_and(|dhcp| dhcp == true) {
                    self.dhcp(&name, &format!("{path}/dhcp"));
                }
            }
        }
    }

    fn link(&mut self, name: &str, path: &str) {
        let value = self.value;
        let first_of = |item: &str, keys: &[&str]| {
            keys.iter()
                .map(|key| format!("{item}{key}"))
                .find_map(|path| Some((value.pointer(&path).filter(|found| found.is_string())?.clone(), path)))
        };
        for item in self.items(&format!("{path}/addresses")) {
            if let Some((address, place)) = first_of(&item, &["", "/address"]) {
                self.set("addressspecs.net", &item, "/address", address, &place);
                self.set("addressspecs.net", &item, "/linkName", name.into(), &place);
            }
        }
        for item in self.items(&format!("{path}/routes")) {
            self.set("routespecs.net", &item, "/outLinkName", name.into(), &item);
            for (field, keys) in [("/dst", ["/network", "/destination"]), ("/gateway", ["/gateway"; 2])] {
                first_of(&item, &keys)
                    .into_iter()
                    .for_each(|(setting, place)| self.set("routespecs.net", &item, field, setting, &place));
            }
        }
    }

    fn shared_address(&mut self, link: &str, path: &str) {
        if let Some(address) = self.value.pointer(path) {
            self.set("operatorspecs.net", &format!("vip/{link}"), "/vip", json!({ "ip": address }), path);
        }
    }

    fn dhcp(&mut self, link: &str, path: &str) {
        self.set("operatorspecs.net", &format!("dhcp/{link}"), "/linkName", link.into(), path);
    }

    fn items(&self, path: &str) -> Vec<String> {
        (0..self.value.pointer(path).and_then(Value::as_array).map_or(0, Vec::len).min(256))
            .map(|index| format!("{path}/{index}"))
            .collect()
    }

    /// Gives a resource's field the setting at `origin`.
    fn set(&mut self, resource: &str, id: &str, field: &str, setting: Value, origin: &str) {
        let origin = self.text.origin_of(&format!("{}{origin}", self.root));
        if !self.made.iter().any(|made| made.resource == resource && made.value["metadata"]["id"] == id) {
            let mut text = self.text.clone();
            text.origins = vec![(String::new(), origin.clone())];
            let value = json!({ "metadata": { "id": id }, "spec": {} });
            self.made.push(Document { resource: resource.into(), node: self.node.clone(), value, text });
        }
        for made in self.made.iter_mut().filter(|made| made.resource == resource && made.value["metadata"]["id"] == id)
        {
            *field.split('/').skip(1).fold(&mut made.value["spec"], |parent, key| &mut parent[key]) =
                as_arguments(field, setting.clone());
            made.text.origins.push((format!("/spec{field}"), origin.clone()));
        }
    }
}

/// Dotted, down to a depth.
fn keys_in(value: &Value, depth: usize) -> Vec<String> {
    let entries = value.as_object().filter(|_| depth > 0).into_iter().flatten();
    let with_inner = |(key, inner): (&String, &Value)| {
        let below = keys_in(inner, depth - 1).into_iter().map(|below| format!("{key}.{below}"));
        below.chain([key.clone()]).collect::<Vec<_>>()
    };
    entries.flat_map(with_inner).collect()
}

/// Talos holds every argument as text, however YAML reads it.
fn as_arguments(field: &str, mut setting: Value) -> Value {
    for argument in setting
        .as_object_mut()
        .filter(|_| field == "/extraArgs")
        .into_iter()
        .flat_map(|arguments| arguments.values_mut())
    {
        *argument = crate::snapshot::text_of(argument).into();
    }
    setting
}
