//! What the input gives away: its secrets, its names, and the credentials that would need rotating.

use std::collections::{BTreeMap, BTreeSet};

use super::dossier::Dossier;
use crate::report::Exposed;
use crate::secret::{Credential, Kind, Learned};
use crate::text::listed;

/// With the names of nodes and of the cluster, which no pattern would know.
pub fn secrets(dossier: &Dossier) -> Learned {
    let mut all = Learned::default();
    let mut hosts = dossier.nodes.names();
    for node in dossier.cluster.nodes.iter().chain(dossier.cluster.configs.iter().map(|(_, config)| config)) {
        let identity = &node.identity;
        identity.cluster_name.get().into_iter().for_each(|name| all.add(name, Kind::Cluster));
        let own = [&identity.hostname, &identity.node_name, &identity.domain].into_iter().filter_map(|name| name.get());
        let known = node.network.peers.iter().map(|peer| &peer.0).chain(
            node.etcd.members.iter().chain(node.etcd.mentioned.iter()).filter_map(|member| member.hostname.as_ref()),
        );
        hosts.extend(own.chain(known).map(String::as_str));
    }
    hosts.extend(dossier.cluster.members().map(|member| member.hostname.as_str()));
    hosts.sort_unstable();
    hosts.dedup();
    for host in hosts {
        all.add(host, Kind::Host);
        all.add(host.split('.').next().unwrap_or(host), Kind::Host);
    }
    for learned in dossier.files.iter().map(|file| &file.scanned.secrets) {
        all.values.extend(learned.values.iter().map(|(value, kind)| (value.clone(), *kind)));
    }
    all
}

pub fn unreviewed(dossier: &Dossier) -> Vec<String> {
    let types: BTreeSet<_> = dossier.files.iter().flat_map(|file| &file.scanned.unreviewed).collect();
    types.into_iter().cloned().collect()
}

fn places(dossier: &Dossier) -> BTreeMap<Credential, Vec<String>> {
    let mut places: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for file in &dossier.files {
        for (line, credential) in &file.scanned.credentials {
            places.entry(*credential).or_default().push(format!("{}:{line}", file.entry.path));
        }
    }
    places
}

fn warning(credential: Credential, place: &str) -> String {
    let (what, remedy) = credential.described();
    format!(
        "the input holds, in clear{place}, {what}; post only a masked report, or a copy from talosdiag redact. If you have posted it already, {remedy}"
    )
}

/// For the report, which must not tell the public where to look.
pub fn credentials(dossier: &Dossier) -> impl Iterator<Item = String> {
    places(dossier).into_keys().map(|credential| warning(credential, ""))
}

pub fn to_rotate(dossier: &Dossier) -> Vec<Exposed> {
    places(dossier).into_keys().map(Credential::described).map(|(what, remedy)| Exposed { what, remedy }).collect()
}

pub fn credentials_with_places(dossier: &Dossier) -> Vec<String> {
    places(dossier)
        .into_iter()
        .map(|(credential, places)| warning(credential, &format!(", at {}", listed(&places, 1))))
        .collect()
}
