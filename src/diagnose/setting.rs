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
    pub fn allows(&self, signature: &Signature) -> bool {
        signature.applies_to(self.version.as_ref(), self.role)
    }
}

impl<'a> Dossier<'a> {
    fn file_of(&self, evidence: &Evidence) -> Option<&File<'a>> {
        self.files.iter().find(|file| file.entry.path == evidence.path && file.input == evidence.input)
    }

    pub fn is_pasted(&self, evidence: &Evidence) -> bool {
        self.file_of(evidence).is_some_and(File::is_paste)
    }

    /// The tools that printed these files, and Omni if the bundle is Omni's.
    pub fn tools_behind<'f>(&self, files: impl IntoIterator<Item = &'f File<'f>>) -> BTreeSet<Tool> {
        let omni = self.files.iter().any(File::is_from_omni).then_some(Tool::Omni);
        files.into_iter().flat_map(|file| &file.scanned.tools).copied().chain(omni).collect()
    }

    pub fn setting(&self, evidence: &Evidence) -> Setting<'a> {
        let file = self.file_of(evidence);
        let node = evidence.node.as_ref().and_then(|name| self.nodes.find(name)).unwrap_or(NAMELESS);
        Setting {
            source: file.and_then(File::source),
            is_paste: file.is_some_and(File::is_paste),
            tools: self.tools_behind(file),
            node,
            version: self.version_for(node),
            role: self.cluster.nodes[node].role(),
        }
    }
}
