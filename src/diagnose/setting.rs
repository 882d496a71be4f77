//! What is known about the place that a quote comes from.

use std::collections::BTreeSet;

use semver::Version;

use super::dossier::Dossier;
use super::file::{File, NAMELESS, NodeId};
use crate::record::Tool;
use crate::report::Evidence;
use crate::signature::Signature;
use crate::vocabulary::{Role, Source};

pub struct Setting<'a> {
    pub source: Option<&'a Source>,
    pub is_paste: bool,
    pub node: NodeId,
    pub tools: BTreeSet<Tool>,
    pub version: Option<Version>,
    role: Option<Role>,
}

impl Setting<'_> {
    /// A limit excludes only what is known to lie outside it.
    pub fn allows(&self, signature: &Signature) -> bool {
        signature.versions.as_ref().zip(self.version.as_ref()).is_none_or(|(range, version)| range.include(version))
            && (signature.roles.is_empty() || self.role.is_none_or(|role| signature.roles.contains(&role)))
    }
}

impl<'a> Dossier<'a> {
    fn file_of(&self, evidence: &Evidence) -> Option<&File<'a>> {
        self.files.iter().find(|file| file.entry.path == evidence.path && file.input == evidence.input)
    }

    pub fn is_pasted(&self, evidence: &Evidence) -> bool {
        self.file_of(evidence).is_some_and(File::is_paste)
    }

    pub fn setting(&self, evidence: &Evidence) -> Setting<'a> {
        let file = self.file_of(evidence);
        let node = evidence.node.as_ref().and_then(|name| self.nodes.find(name)).unwrap_or(NAMELESS);
        let from_omni = self.files.iter().any(|file| file.entry.path.starts_with("omni/")).then_some(Tool::Omni);
        // Output that went with a bundle names no version, so the bundle's stands in if its nodes agree.
        let versions: BTreeSet<_> = self.nodes.iter().filter_map(|node| node.version()).collect();
        Setting {
            source: file.and_then(File::source),
            is_paste: file.is_some_and(File::is_paste),
            tools: file.into_iter().flat_map(|file| &file.scanned.tools).copied().chain(from_omni).collect(),
            node,
            version: self.nodes[node].version().or_else(|| versions.first().cloned().filter(|_| versions.len() == 1)),
            role: self.cluster.nodes[node].role(),
        }
    }
}
