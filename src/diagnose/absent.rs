//! The nodes of the cluster that the bundle lacks.

use super::dossier::Dossier;

/// A node that discovery or Kubernetes knows of, and of which the bundle has no files.
pub struct Absent {
    pub name: String,
    pub address: Option<String>,
    pub is_ready: Option<bool>,
    pub is_control_plane: bool,
}

pub fn absent_nodes(dossier: &Dossier) -> Vec<Absent> {
    let cluster = &dossier.cluster;
    if !dossier.nodes.iter().any(|node| node.is_captured) {
        return Vec::new();
    }
    let listed =
        dossier.nodes.iter().zip(&cluster.nodes).filter(|(node, _)| !node.is_captured).filter_map(|(_, model)| {
            Some(Absent {
                name: model.kubernetes.node.get()?.name.clone(),
                address: model.node_ip().get().map(ToString::to_string),
                is_ready: model.is_ready().get().copied(),
                is_control_plane: model.is_control_plane(),
            })
        });
    let is_known = |name: &str| {
        dossier
            .nodes
            .find(name)
            .is_some_and(|node| dossier.nodes[node].is_captured || cluster.nodes[node].kubernetes.node.get().is_some())
    };
    let unlisted = cluster.members().filter(|member| {
        let short = member.hostname.split('.').next().unwrap_or_default();
        !is_known(&member.hostname)
            && !is_known(short)
            && !member.addresses.iter().any(|address| is_known(&address.to_string()))
    });
    let discovered = unlisted.map(|member| {
        let endpoint =
            cluster.nodes[dossier.nodes.of(&dossier.files[member.proof.file], None)].kubernetes.endpoint_address();
        Absent {
            name: member.hostname.clone(),
            address: member.own_address(endpoint.get()).map(ToString::to_string),
            is_ready: None,
            is_control_plane: member.is_control_plane(),
        }
    });
    let mut absent: Vec<_> = listed.chain(discovered).collect();
    absent.sort_by_key(|node| (node.is_ready == Some(true), node.is_ready.is_none()));
    absent
}
