//! A paste's own lines as evidence, and what is known about the place that a quote comes from.

use std::collections::BTreeSet;

use semver::Version;

use super::dossier::Dossier;
use super::evidence::Quoted;
use super::file::{File, NAMELESS, NodeId};
use super::filter::Filter;
use crate::error::Result;
use crate::record::Tool;
use crate::report::{Evidence, Shows};
use crate::signature::{Database, Signature};
use crate::vocabulary::{Role, Source};

pub struct PastedLine {
    pub evidence: Evidence,
    /// The ids of those whose `match` fits it, whether or not they became findings.
    pub signatures: Vec<String>,
    pub is_ignored: bool,
    pub is_of_short_paste: bool,
    pub is_error: bool,
    /// It has a log's time or level.
    pub is_whole: bool,
    /// A recovery or a milestone.
    pub is_good_news: bool,
}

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
    /// All lines of the short pastes, and the shortened lines of the others.
    pub fn pasted_lines(&self, database: &Database, filter: &Filter) -> Result<Vec<PastedLine>> {
        let selection = filter.resolve(self)?;
        let mut lines = Vec::new();
        for logs in self.logs.chunk_by(|a, b| a.file == b.file) {
            let pasted = &self.files[logs[0].file].scanned.pasted;
            for (line, log) in pasted.lines.iter().filter_map(|line| Some((line, logs.get(line.track)?))) {
                let point = self.point(log.file, log.node, line.sample.at);
                let signatures: Vec<_> = line.signatures.iter().map(|id| database.signatures[*id].id.clone()).collect();
                if selection.has_node(log.node) && selection.touches(point, point) {
                    lines.push(PastedLine {
                        evidence: Quoted::from_log(log, &line.sample, Shows::Failure).evidence(self),
                        is_ignored: signatures.iter().any(|id| filter.ignored.contains(id)),
                        signatures,
                        is_of_short_paste: !pasted.is_long,
                        is_error: line.is_error,
                        is_whole: line.is_whole,
                        is_good_news: line.is_good_news,
                    });
                }
            }
        }
        Ok(lines)
    }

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
