//! What can still be said of the lines that no specific signature explains: possible matches, and the lines themselves.

mod index;
mod leftovers;
mod likeness;
mod marks;
mod mismatch;
mod words;

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::diagnose::{Dossier, Filter, Setting};
use crate::error::Result;
use crate::record::is_elided;
use crate::report::{Contents, Evidence, Possible};
use crate::signature::{Captures, Database, Signature};
use index::{Index, Wording};
use leftovers::Leftover;
use likeness::{CLOSE, Query};

const MAX_FOR_A_LINE: usize = 3;
const MAX_IN_ALL: usize = 5;
/// A further guess for a line must be nearly as close as the first.
const NEARLY: f32 = 0.8;

pub struct Guesser<'a> {
    database: &'a Database,
    /// Built for the first line that needs it.
    index: OnceLock<Index>,
}

impl<'a> Guesser<'a> {
    pub fn new(database: &'a Database) -> Self {
        Self { database, index: OnceLock::new() }
    }

    /// Fills `possible` and `unmatched`.
    pub fn complete(&self, report: &mut Contents, dossier: &Dossier, filter: &Filter) -> Result<()> {
        let pasted = dossier.pasted_lines(self.database, filter)?;
        let lines = leftovers::to_guess(self.database, dossier, report, &pasted);
        let mut possible: Vec<Possible> =
            lines.iter().flat_map(|line| self.guess(line, dossier, report, filter)).collect();
        // What may be wrong comes before what may not matter.
        possible.sort_by(|a, b| a.harmless.cmp(&b.harmless).then(b.likeness.total_cmp(&a.likeness)));
        let mut seen = HashSet::new();
        possible.retain(|guess| seen.insert(guess.id.clone()));
        possible.truncate(MAX_IN_ALL);
        let unanswered = pasted.into_iter().filter(|line| leftovers::is_unanswered(report, line));
        report.unmatched = unanswered.map(|line| line.evidence.without_context()).collect();
        report.possible = possible;
        Ok(())
    }

    fn guess(&self, line: &Leftover, dossier: &Dossier, report: &Contents, filter: &Filter) -> Vec<Possible> {
        let setting = &dossier.setting(line.evidence);
        let index = self.index.get_or_init(|| Index::new(self.database));
        let mut query = Query::new(&line.evidence.text, line.is_error, line.is_whole);
        let is_settled = |signature: &Signature| {
            filter.ignored.contains(&signature.id) || report.findings.iter().any(|finding| finding.id == signature.id)
        };
        let mut is_claimed = false;
        for signature in self.database.signatures.iter().filter(|signature| is_settled(signature)) {
            let Some(literal) = claiming_literal(signature, query.text, setting) else { continue };
            if !signature.general && !is_elided(query.text) {
                return Vec::new();
            }
            is_claimed = true;
            query.claimed.extend(index::stems(literal));
        }
        // A general signature is better than nothing, but adds nothing to a finding unless a cut hid it.
        let wants_general = is_elided(query.text) || (!is_claimed && report.causes().next().is_none());
        let is_eligible = |wording: &Wording| {
            (wants_general || !wording.signature.general)
                && wording.condition.looks_in(setting.source)
                && setting.allows(wording.signature)
        };
        let mut seen = HashSet::new();
        let mut close = likeness::nearest(index, self.database, &query, is_eligible);
        close.retain(|(wording, likeness)| {
            *likeness >= CLOSE && !is_ruled_out(wording, line, setting) && seen.insert(&wording.signature.id)
        });
        // A general finding on a shortened line leaves the question open, so it sets no bar.
        close.retain(|(wording, _)| !(wording.signature.general && is_settled(wording.signature)));
        let best = close.first().map_or(0.0, |(_, likeness)| *likeness);
        close.retain(|(wording, likeness)| *likeness >= NEARLY * best && !is_settled(wording.signature));
        let offer = |(wording, likeness): &(Wording, f32)| offer(wording, *likeness, &query, line.evidence, dossier);
        close.iter().take(MAX_FOR_A_LINE).map(offer).collect()
    }
}

fn claiming_literal<'a>(signature: &'a Signature, message: &str, setting: &Setting) -> Option<&'a String> {
    let mut conditions = signature.matches.iter().filter(|condition| condition.looks_in(setting.source));
    conditions
        .find_map(|condition| condition.contains.iter().find(|text| condition.test_line(&[], text, message).is_some()))
}

/// The signature itself says that this line is something else, or is nothing to worry about.
fn is_ruled_out(wording: &Wording, line: &Leftover, setting: &Setting) -> bool {
    let (Wording { signature, condition, .. }, message) = (*wording, line.evidence.text.as_str());
    if condition.test_line(&[], wording.literal, message).is_none() {
        return condition.excepts(message) || condition.falls_short(&signature.capture, message);
    }
    // The line matches, so the rest of the input kept it from being a finding. Only a paste may just lack that rest.
    let may_lack_proof = setting.is_paste && signature.unless.is_empty() && !signature.harmless;
    !(may_lack_proof && (line.is_error || is_elided(message)))
}

fn offer(wording: &Wording, likeness: f32, query: &Query, evidence: &Evidence, dossier: &Dossier) -> Possible {
    let (signature, setting) = (wording.signature, dossier.setting(evidence));
    // A value from a field that may not be shown would escape with it.
    let mut values = match evidence.hidden.is_empty() {
        true => wording.condition.captures_in(&signature.capture, query.text),
        false => Captures::new(),
    };
    values.extend(evidence.node.clone().map(|node| ("node".into(), node)));
    values.extend(evidence.node.as_ref().map(|_| ("host".into(), dossier.cluster.label(setting.node).into())));
    values.insert("input".into(), evidence.input.clone());
    values.extend(setting.source.map(|source| ("source".into(), source.program().into())));
    let advice = signature.advice_for(&setting.tools, setting.version.as_ref());
    let texts = crate::investigate::untested(dossier, setting.node, signature, advice, &mut values);
    let focus = query.text.find(wording.literal).map_or(evidence.focus.as_str(), |_| wording.literal);
    Possible {
        id: signature.id.clone(),
        title: texts.title,
        severity: signature.severity,
        harmless: signature.harmless,
        cause: texts.cause,
        fix: texts.fix,
        links: signature.links.clone(),
        mismatch: mismatch::describe(wording, query, signature.needed_count(setting.is_paste)),
        evidence: vec![Evidence { focus: focus.into(), ..evidence.clone() }],
        likeness,
        values,
    }
}

#[cfg(test)]
mod tests;
