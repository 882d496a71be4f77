//! Which Talos version counts for a node whose own the input does not state.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

use super::dossier::Dossier;
use super::file::{NAMELESS, NodeId};
use super::nodes::Node;
use crate::report::{Notice, NoticeKind};
use crate::vocabulary::Release;

impl Dossier<'_> {
    /// For `--talos-version`. Gives a notice if the input says otherwise.
    pub fn assume_version(&mut self, told: &Release) -> Option<Notice> {
        let stated: BTreeSet<Release> = self.nodes.iter().filter_map(|node| node.release.clone()).collect();
        // A version that names no node may be any node's, and lines that name none may be those of the only version.
        let for_named = self.nodes[NAMELESS].release.clone();
        let for_nameless = stated.first().filter(|_| stated.len() == 1);
        for (id, node) in self.nodes.iter_mut().enumerate() {
            let from_input = if id == NAMELESS { for_nameless } else { for_named.as_ref() };
            node.release.get_or_insert_with(|| from_input.unwrap_or(told).clone());
        }
        let others: BTreeSet<_> =
            stated.iter().map(|release| &release.version).filter(|version| **version != told.version).collect();
        let others: Vec<_> = others.iter().map(ToString::to_string).collect();
        (!others.is_empty()).then(|| {
            let others = crate::text::listed(&others, 3);
            NoticeKind::Remark.of(format!("The input states Talos {others}, which --talos-version does not override."))
        })
    }

    /// By the node's name.
    pub fn releases(&self) -> BTreeMap<Option<String>, Release> {
        let present = self.nodes.iter().zip(&self.cluster.nodes).filter(|(node, model)| {
            node.name.is_some() || !node.logs.is_empty() || model.identity.talos.get().is_some()
        });
        present.filter_map(|(node, _)| Some((node.owned_name(), node.release.clone()?))).collect()
    }

    /// Output that went with a bundle names no version, so the bundle's stands in if its nodes agree.
    pub fn version_for(&self, node: NodeId) -> Option<Version> {
        let mut versions = self.nodes.iter().filter_map(Node::version);
        self.nodes[node].version().or_else(|| versions.next().filter(|first| versions.all(|other| other == *first)))
    }
}
