//! What advice needs to know of the node that it is for.

use crate::diagnose::dossier::Dossier;
use crate::diagnose::file::{NAMELESS, NodeId};
use crate::model::Node;
use crate::signature::{Audience, Captures, NODE_VALUES};
use crate::vocabulary::Role;

pub fn of(dossier: &Dossier, node: NodeId) -> Audience {
    let configs = dossier.cluster.configs.iter().filter(|(of, _)| [node, NAMELESS].contains(of));
    Audience {
        version: dossier.version_for(node),
        is_worker: dossier.cluster.nodes[node].role() == Some(Role::Worker),
        config_parts: configs.flat_map(|(_, config)| config.config_parts.iter().cloned()).collect(),
    }
}

/// Adds those of [`NODE_VALUES`] that the texts name and the input tells.
pub fn add_values<'t>(
    dossier: &Dossier,
    node: NodeId,
    texts: impl Iterator<Item = &'t str> + Clone,
    values: &mut Captures,
) {
    for name in NODE_VALUES {
        let opening = format!("{{{name}");
        if !values.contains_key(name) && texts.clone().any(|text| text.contains(&opening)) {
            values.extend(value(dossier, node, name).map(|value| (name.into(), value)));
        }
    }
}

fn value(dossier: &Dossier, node: NodeId, name: &str) -> Option<String> {
    let own = &dossier.cluster.nodes[node];
    let name_of = |(index, _): (NodeId, &Node)| dossier.nodes[index].owned_name();
    let planes = || dossier.cluster.control_planes();
    // The control plane nodes that only discovery shows, each by an address that is not the shared one.
    let discovered = || {
        let members = dossier.cluster.members().filter(|member| member.is_control_plane());
        let others = members.filter(|member| planes().all(|(_, plane)| plane.hostname() != Some(&member.hostname)));
        let shared = own.kubernetes.endpoint_address().get().copied();
        others.filter_map(move |member| member.own_address(shared.as_ref()).map(ToString::to_string))
    };
    match name {
        "control_plane" if own.is_control_plane() => dossier.nodes[node].owned_name(),
        "control_plane" => planes().filter_map(name_of).chain(discovered()).next(),
        "control_planes" => Some(planes().filter_map(name_of).chain(discovered()).collect::<Vec<_>>().join(","))
            .filter(|all| !all.is_empty()),
        "healthy_control_plane" => {
            planes().filter(|(index, plane)| *index != node && plane.has_healthy_etcd()).find_map(name_of)
        }
        "system_disk" => own.storage.system_disk.get().cloned(),
        "schematic" => Some(own.identity.extensions.iter().find(|extension| extension.0 == "schematic")?.1.clone()),
        "talos" => dossier.nodes[node].version().map(|version| format!("v{version}")),
        _ => None,
    }
}
