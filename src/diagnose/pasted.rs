//! A paste's own lines as evidence.

use super::dossier::Dossier;
use super::evidence::Quoted;
use super::filter::Filter;
use crate::error::Result;
use crate::report::{Evidence, Shows};
use crate::signature::Database;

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

impl Dossier<'_> {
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
}
