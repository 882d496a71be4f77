//! The parts of a report that describe the input: nodes, files and facts.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::clock::utc;
use super::dossier::Dossier;
use super::file::{NAMELESS, NodeId};
use super::filter::Selection;
use super::nodes::Node;
use crate::model;
use crate::report::{self, Difference, Fact, Variant};

pub fn nodes(
    dossier: &Dossier,
    selection: &Selection,
    steps: impl Fn(NodeId) -> Vec<report::Step> + Sync,
) -> Vec<report::Node> {
    let row = |(id, node): (NodeId, &Node)| {
        let model = &dossier.cluster.nodes[id];
        Some(report::Node {
            name: node.owned_name().filter(|_| !node.is_hearsay)?,
            talos: model.identity.talos.get().map(|release| release.tag.clone()),
            role: model.role(),
            hostname: model.hostname().map(str::to_owned),
            kubernetes: model.kubernetes.kubelet_version.get().map(|release| release.tag.clone()),
            stage: model.status.stage.get().cloned(),
            ready: model.is_ready().get().copied(),
            booted: node.clock.boot.and_then(utc),
            captured: node.clock.capture.and_then(utc),
            dmesg_offset: node.clock.dmesg_offset(),
            steps: steps(id),
        })
    };
    selection.nodes(dossier).collect::<Vec<_>>().into_par_iter().filter_map(row).collect()
}

pub fn files(dossier: &Dossier) -> Vec<report::File> {
    dossier.files.iter().map(|file| report::File { path: file.entry.path.clone(), bytes: file.bytes }).collect()
}

/// Each node's facts, and those in which the nodes differ.
pub fn facts(dossier: &Dossier, selection: &Selection) -> (Vec<Fact>, Vec<Difference>) {
    let cluster = &dossier.cluster;
    let ids: Vec<NodeId> = selection.nodes(dossier).map(|(id, _)| id).collect();
    let of_node = |&id: &NodeId| {
        let configs = cluster
            .configs
            .iter()
            .filter(|(node, _)| *node == id && !dossier.nodes[id].is_captured)
            .map(|(_, config)| config);
        std::iter::once(&cluster.nodes[id])
            .chain(configs)
            .flat_map(|node| node.facts(&dossier.etcd_names))
            .collect::<Vec<_>>()
    };
    let found: Vec<_> = ids.par_iter().map(of_node).collect();
    let row = |id: NodeId, fact: &model::Fact| {
        let (file, line) = (&dossier.files[fact.proof.file], fact.proof.document.text.line_of(&fact.proof.pointer));
        Fact {
            node: dossier.nodes[id].owned_name(),
            group: fact.group,
            name: fact.name.clone(),
            value: fact.value.clone(),
            path: file.entry.path.clone(),
            line,
            is_hidden: file.scanned.hidden.at(line).is_some(),
            is_volatile: fact.is_volatile(),
        }
    };
    let facts =
        ids.par_iter().zip(&found).flat_map_iter(|(&id, facts)| facts.iter().map(move |fact| row(id, fact))).collect();

    let (compared, sheets): (Vec<NodeId>, Vec<_>) = ids
        .iter()
        .zip(&found)
        .filter(|(id, _)| **id != NAMELESS && !dossier.nodes[**id].is_hearsay)
        .map(|(&id, facts)| (id, (&cluster.nodes[id], facts.as_slice())))
        .unzip();
    let difference = |(group, name, values): (_, &str, Vec<(usize, Option<&model::Fact>)>)| {
        let is_hidden = values.iter().find_map(|(_, fact)| *fact).is_some_and(|fact| row(NAMELESS, fact).is_hidden);
        let mut by_value: BTreeMap<_, Vec<String>> = BTreeMap::new();
        values.into_iter().for_each(|(index, fact)| {
            by_value
                .entry(fact.map(|fact| fact.value.clone()))
                .or_default()
                .extend(dossier.nodes[compared[index]].owned_name())
        });
        let mut values: Vec<_> = by_value.into_iter().map(|(value, nodes)| Variant { value, nodes }).collect();
        values.sort_by_key(|variant| std::cmp::Reverse(variant.nodes.len()));
        Difference { group, name: name.into(), values, is_hidden }
    };
    (facts, model::differences(&sheets).into_iter().map(difference).collect())
}
