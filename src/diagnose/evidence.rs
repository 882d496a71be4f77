//! A kept line or value becomes a report's evidence.

use super::answered;
use super::dossier::Dossier;
use super::file::{Log, NodeId};
use crate::model::Proof;
use crate::report::{ContextLine, Evidence, Shows};
use crate::scan::Sample;
use crate::signature::Captures;

#[derive(Clone, Copy)]
pub struct Quoted<'a> {
    pub file: usize,
    pub node: NodeId,
    pub sample: &'a Sample,
    pub shows: Shows,
}

impl<'a> Quoted<'a> {
    pub fn from_log(log: &Log, sample: &'a Sample, shows: Shows) -> Self {
        Self { file: log.file, node: log.node, sample, shows }
    }

    pub fn evidence(&self, dossier: &Dossier) -> Evidence {
        let (file, excerpt) = (&dossier.files[self.file], &self.sample.excerpt);
        let point = dossier.point(self.file, self.node, self.sample.at);
        let context = excerpt.context();
        let lines = context.iter().map(|(line, _)| *line).chain((point.line..).take(excerpt.text.lines().count()));
        Evidence {
            hidden: lines.filter_map(|line| Some((line, file.scanned.hidden.at(line)?))).collect(),
            members: members_in(dossier, &excerpt.text),
            path: file.entry.path.clone(),
            line: point.line,
            time: point.utc(),
            text: excerpt.text.clone(),
            node: dossier.nodes[self.node].owned_name(),
            input: file.input.into(),
            shows: self.shows,
            context: context.into_iter().map(|(line, text)| ContextLine { line, text }).collect(),
            at: point.span_to(point),
            focus: excerpt.text.get(excerpt.focus..).unwrap_or_default().chars().take(16).collect(),
        }
    }
}

/// What the model cites.
pub fn of_proof(dossier: &Dossier, node: NodeId, proof: &Proof) -> Evidence {
    let sample = answered::quote(proof, &Captures::new());
    Quoted { file: proof.file, node, sample: &sample, shows: Shows::CapturedState }.evidence(dossier)
}

/// The etcd members whose ids stand in the text, with their host names.
fn members_in(dossier: &Dossier, text: &str) -> Vec<(String, String)> {
    let words =
        text.split(|c: char| !c.is_ascii_hexdigit()).filter(|word| word.len() >= 12 && !dossier.etcd_names.is_empty());
    let named: std::collections::BTreeMap<_, _> =
        words.filter_map(|id| dossier.etcd_names.get_key_value(id.trim_start_matches('0'))).collect();
    named.into_iter().map(|(id, name)| (id.clone(), name.clone())).collect()
}
