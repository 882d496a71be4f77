//! The facts in which nodes differ.

use std::collections::BTreeMap;

use super::facts::Nature::{OfControlPlanes, Shared};
use super::facts::{Fact, Group};
use super::node::Node;

type ByNode<'f> = Vec<(usize, Option<&'f Fact<'f>>)>;

/// The facts on which the nodes are expected to agree and do not: group, name, and each node's value. A node that
/// shows nothing of a fact's kind is left out of it, since unknown is no difference.
pub fn differences<'f>(nodes: &[(&Node, &'f [Fact])]) -> Vec<(Group, &'f str, ByNode<'f>)> {
    let mut by_name: BTreeMap<(Group, &str), BTreeMap<usize, &Fact>> = BTreeMap::new();
    for (index, (_, facts)) in nodes.iter().enumerate() {
        for fact in facts.iter().filter(|fact| matches!(fact.nature, Shared | OfControlPlanes)) {
            by_name.entry((fact.group, &fact.name)).or_default().insert(index, fact);
        }
    }
    let differing = by_name.into_iter().filter_map(|((group, name), facts)| {
        let nature = facts.values().next()?.nature;
        let would_show = |node: &Node| {
            let is_whole = match name.split(' ').next() {
                Some("extension") => node.identity.extensions.is_whole,
                Some("link") => node.network.links.is_whole,
                Some("disk") => node.storage.disks.is_whole,
                Some("volume") => node.storage.volumes.is_whole,
                Some("service") if name != "service subnets" => node.status.services.is_whole,
                Some("unmet" | "diagnostic") => node.status.unmet.is_whole,
                Some("shared") => node.network.shared_addresses.is_whole,
                _ => name == "time sync disabled" && node.network.is_time_sync_disabled.get().is_some(),
            };
            is_whole && (nature == Shared || node.is_control_plane())
        };
        let values: Vec<_> = (0..nodes.len())
            .filter(|index| facts.contains_key(index) || would_show(nodes[*index].0))
            .map(|index| (index, facts.get(&index).copied()))
            .collect();
        let text = |(_, fact): &(usize, Option<&'f Fact>)| fact.map(|fact| &fact.value);
        values.iter().any(|value| text(value) != text(&values[0])).then_some((group, name, values))
    });
    differing.collect()
}
