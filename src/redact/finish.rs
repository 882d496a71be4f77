//! The last steps before a report is shown. Masking comes first, since it must see whole lines.

use rustc_hash::FxHashMap;

use super::masker::Masker;
use crate::record::template;
use crate::report::{Contents, Draft, Evidence, Verdict};
use crate::signature::fill;
use crate::text::{inert, inert_line};
use crate::vocabulary::Redact;

const EVIDENCE_BYTES: usize = 1200;
/// Every quote repeats a path and some names, so texts this short are masked once.
const NAME_BYTES: usize = 80;

/// A diagnosis that is masked as the user asked. Only this file can make one.
pub struct Report {
    contents: Contents,
    credential_places: Vec<String>,
}

impl Report {
    pub fn of(draft: Draft) -> Self {
        let Draft { mut contents, level, secrets, mut credential_places, templates: _ } = draft;
        let mut masker = Masker::for_report(level);
        masker.learn(&secrets);
        if level != Redact::None {
            contents.hide_fields(&mut masker);
        }
        let (mut texts, mut places, mut place_of) = (Vec::new(), Vec::new(), FxHashMap::default());
        contents.for_each_input_text(&mut |text| {
            let text = std::mem::take(text);
            let place = if text.len() <= NAME_BYTES {
                *place_of.entry(text.clone()).or_insert(texts.len())
            } else {
                texts.len()
            };
            texts.extend((place == texts.len()).then_some(text));
            places.push(place);
        });
        masker.mask_all(&mut texts);
        let mut masked = places.into_iter().map(|place| inert(&texts[place]).into_owned());
        contents.for_each_input_text(&mut |text| *text = masked.next().unwrap_or_default());
        contents.redaction.masked = masker.counts();
        contents.finish();
        masker.mask_all(&mut credential_places);
        Self { contents, credential_places }
    }

    /// For stderr, and never for the report itself.
    pub fn credential_places(&self) -> &[String] {
        &self.credential_places
    }
}

impl std::ops::Deref for Report {
    type Target = Contents;
    fn deref(&self) -> &Contents {
        &self.contents
    }
}

impl Contents {
    fn finish(&mut self) {
        for finding in &mut self.findings {
            let suspects = finding.checks.iter_mut().map(|check| &mut check.suspect);
            for text in [&mut finding.title, &mut finding.cause, &mut finding.fix].into_iter().chain(suspects) {
                *text = inert(&fill(text, &finding.values)).into_owned();
            }
            finding
                .evidence
                .iter_mut()
                .chain(finding.checks.iter_mut().flat_map(|check| &mut check.evidence))
                .for_each(Evidence::shorten);
            finding.provenance.finish();
        }
        self.step_evidence().for_each(Evidence::shorten);
        self.timeline_evidence().for_each(Evidence::shorten);
        for next in &mut self.next {
            next.command = inert_line(fill(&format!("`{}`", next.command), &next.values).trim_matches('`'));
            next.why = inert_line(&fill(&next.why, &next.values));
        }
        let mut asked = std::collections::HashSet::new();
        self.next.retain(|next| asked.insert(next.command.clone()));
        for guess in &mut self.possible {
            for text in [&mut guess.title, &mut guess.cause, &mut guess.fix] {
                *text = inert(&fill(text, &guess.values)).into_owned();
            }
            guess.mismatch = inert_line(&guess.mismatch);
            guess.evidence.iter_mut().for_each(Evidence::shorten);
        }
        self.unmatched.iter_mut().for_each(Evidence::shorten);
        for unknown in &mut self.unknown {
            unknown.template = template(&unknown.template);
            unknown.evidence.iter_mut().for_each(Evidence::shorten);
            unknown.provenance.finish();
        }
        for label in self
            .notices
            .iter_mut()
            .map(|notice| &mut notice.text)
            .chain(&mut self.inputs)
            .chain(self.nodes.iter_mut().map(|node| &mut node.name))
        {
            *label = inert_line(label);
        }
        self.verdict = Verdict::of(self);
    }
}

impl Evidence {
    fn shorten(&mut self) {
        self.text = self.glimpse(EVIDENCE_BYTES);
        self.path = inert_line(&self.path);
    }
}
