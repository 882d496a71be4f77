//! The database, indexed for the scan.

use std::collections::HashMap;

use rustc_hash::FxHashMap;

use super::Owner;
use super::lifecycle;
use super::prefilter::Prefilter;
use crate::model;
use crate::secret::Credential;
use crate::signature::{Condition, Database, LineMatch, List, Signature, SignatureId, Subject, anchor};
use crate::vocabulary::Source;

/// One `contains` text of one condition.
struct Literal<'a> {
    owner: Owner,
    condition: &'a Condition,
    text: &'a str,
    /// Its longest word outside the anchor, which the raw line must hold too.
    witness: &'a str,
}

#[derive(Default)]
struct AnchorUse {
    literals: Vec<usize>,
    /// It marks a lifecycle event, a fact or a credential.
    is_marker: bool,
}

pub struct Claim {
    pub owner: Owner,
    /// Tells the kinds of line apart that one signature matches.
    pub wording: usize,
    pub subject: Option<String>,
    pub found: LineMatch,
}

pub struct Matcher<'a> {
    pub database: &'a Database,
    prefilter: Prefilter<'a>,
    literals: Vec<Literal<'a>>,
    /// For each of the prefilter's anchors.
    uses: Vec<AnchorUse>,
    by_resource: HashMap<&'a str, Vec<(Owner, &'a Condition)>>,
    /// The conditions that adopt repeated unrecognised errors.
    pub(super) adopters: Vec<(SignatureId, &'a Condition)>,
    pub keeping: super::Keeping<'a>,
    /// The report may leave out what came before some time.
    pub may_start_later: bool,
}

impl<'a> Matcher<'a> {
    pub fn new(database: &'a Database) -> Self {
        let (mut literals, mut adopters) = (Vec::new(), Vec::new());
        let mut by_resource: HashMap<_, Vec<_>> = HashMap::new();
        let markers = lifecycle::markers().chain(lifecycle::state_markers()).chain(Credential::LOG_MARKERS);
        let mut anchors: FxHashMap<&str, AnchorUse> =
            markers.map(|marker| (anchor(marker), AnchorUse { is_marker: true, ..AnchorUse::default() })).collect();
        for (signature, list, condition) in database.conditions() {
            let owner = Owner { signature, list };
            for text in condition.contains.iter() {
                let anchor = anchor(text);
                let around = (anchor.len() < text.len()).then(|| text.split(anchor)).into_iter().flatten();
                let words = around.flat_map(|rest| rest.split(|c: char| !c.is_ascii_alphabetic()));
                anchors.entry(anchor).or_default().literals.push(literals.len());
                literals.push(Literal {
                    owner,
                    condition,
                    text,
                    witness: words.max_by_key(|word| word.len()).unwrap_or_default(),
                });
            }
            if let Some(resource) = &condition.resource
                && !(condition.is_on_model() && list.is_of_suspect())
            {
                by_resource.entry(resource.as_str()).or_default().push((owner, condition));
            }
            if condition.unrecognised {
                adopters.push((signature, condition));
            }
        }
        let prefilter = Prefilter::new(anchors.keys().copied());
        Self {
            database,
            prefilter,
            literals,
            uses: anchors.into_values().collect(),
            by_resource,
            adopters,
            keeping: super::Keeping::Nothing,
            may_start_later: true,
        }
    }

    #[cfg(test)]
    pub fn without_prefilter(mut self) -> Self {
        self.prefilter.is_on = false;
        self
    }

    pub fn signature(&self, id: SignatureId) -> &'a Signature {
        &self.database.signatures[id]
    }

    pub(super) fn reads(&self, resource: &str) -> bool {
        self.by_resource.contains_key(resource) || model::is_read(resource) || resource == "machineconfigs.config"
    }

    pub fn conditions_on(&self, resource: &str) -> &[(Owner, &'a Condition)] {
        self.by_resource.get(resource).map_or(&[], Vec::as_slice)
    }

    /// Fills `anchors` with those that make a raw line worth decoding, and tells whether it may be an error.
    pub(super) fn pick(&self, line: &[u8], source: Option<&Source>, anchors: &mut Vec<usize>) -> bool {
        let may_be_error = self.prefilter.search(line, anchors);
        // An anchor can be a word that most lines have, such as `endpoint`.
        let may_match = |&index: &usize| {
            let Literal { condition, witness, .. } = self.literals[index];
            condition.looks_in(source)
                && (!self.prefilter.is_on || crate::text::find(line, witness.as_bytes()).is_some())
        };
        anchors.retain(|&anchor| self.uses[anchor].is_marker || self.uses[anchor].literals.iter().any(may_match));
        may_be_error
    }

    pub(super) fn has_marker(&self, anchors: &[usize]) -> bool {
        anchors.iter().any(|&anchor| self.uses[anchor].is_marker)
    }

    /// Each list of each signature claims a line once at most. General signatures are not even tried on a line
    /// that a specific one is sure to keep.
    pub(super) fn claims(&self, anchors: &[usize], message: &str, source: Option<&Source>) -> Vec<Claim> {
        let mut candidates: Vec<usize> =
            anchors.iter().flat_map(|&anchor| &self.uses[anchor].literals).copied().collect();
        let is_fallback = |owner: Owner| owner.list == List::Match && self.signature(owner.signature).general;
        candidates.sort_unstable_by_key(|&index| (is_fallback(self.literals[index].owner), index));
        let mut claims: Vec<Claim> = Vec::new();
        for wording in candidates {
            let Literal { owner, condition, text, .. } = self.literals[wording];
            let is_kept =
                |claim: &Claim| self.is_specific(claim) && !self.signature(claim.owner.signature).is_conditional();
            if claims.iter().any(|claim| claim.owner == owner || (is_fallback(owner) && is_kept(claim)))
                || !condition.looks_in(source)
            {
                continue;
            }
            let signature = self.signature(owner.signature);
            if let Some(found) = condition.test_line(&signature.capture, text, message) {
                let subject = match &signature.subject {
                    Some(Subject::Writer) if !found.captures.contains_key("source") => {
                        source.map(|source| source.program().to_owned())
                    }
                    subject => subject.as_ref().and_then(|subject| found.captures.get(subject.capture()).cloned()),
                };
                claims.push(Claim { owner, wording, subject, found });
            }
        }
        claims
    }

    pub(super) fn is_specific(&self, claim: &Claim) -> bool {
        claim.owner.list == List::Match && !self.signature(claim.owner.signature).general
    }
}
