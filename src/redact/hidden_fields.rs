//! Takes the fields that may not be shown out of a report, and the values that were captured from them.

use super::masker::Masker;
use crate::report::{Contents, Evidence};
use crate::secret::Kind;

impl Contents {
    pub(super) fn hide_fields(&mut self, masker: &mut Masker) {
        for finding in &mut self.findings {
            for evidence in
                finding.evidence.iter_mut().chain(finding.checks.iter_mut().flat_map(|check| &mut check.evidence))
            {
                let before = evidence.text.clone();
                evidence.hide_fields(masker);
                let values = finding
                    .values
                    .iter_mut()
                    .filter(|(name, _)| *name != "node")
                    .map(|(_, value)| value)
                    .chain(&mut finding.subject);
                for value in
                    values.filter(|value| before.contains(value.as_str()) && !evidence.text.contains(value.as_str()))
                {
                    let stand_in = masker.stand_ins.of(Kind::Part, value);
                    let asked = self.next.iter_mut().flat_map(|next| next.values.values_mut());
                    asked.filter(|asked| *asked == value).for_each(|asked| asked.clone_from(&stand_in));
                    *value = stand_in;
                }
            }
        }
        for unknown in &mut self.unknown {
            unknown.evidence.iter_mut().for_each(|evidence| evidence.hide_fields(masker));
            unknown.template = unknown.evidence.first().map(|evidence| evidence.text.clone()).unwrap_or_default();
        }
        let guessed = self.possible.iter_mut().flat_map(|guess| &mut guess.evidence);
        guessed.chain(&mut self.unmatched).for_each(|evidence| evidence.hide_fields(masker));
        let facts = self.facts.iter_mut().filter(|fact| fact.is_hidden).map(|fact| &mut fact.value);
        let variants = self
            .differences
            .iter_mut()
            .filter(|difference| difference.is_hidden)
            .flat_map(|difference| &mut difference.values);
        for value in facts.chain(variants.filter_map(|variant| variant.value.as_mut())) {
            *value = masker.stand_ins.of(Kind::Part, value);
        }
        self.step_evidence().for_each(|evidence| evidence.hide_fields(masker));
        self.timeline_evidence().for_each(|evidence| evidence.hide_fields(masker));
    }
}

impl Evidence {
    fn hide_fields(&mut self, masker: &mut Masker) {
        if self.hidden.is_empty() {
            return;
        }
        let hidden = |number: u64| self.hidden.iter().find(|(line, _)| *line == number).map(|(_, hidden)| *hidden);
        let lines: Vec<_> =
            (self.line..).zip(self.text.lines()).map(|(number, line)| masker.hide(line, hidden(number))).collect();
        self.text = Some(lines.join("\n").trim().to_owned())
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| masker.stand_ins.fresh(Kind::Part));
        self.context.iter_mut().for_each(|line| line.text = masker.hide(&line.text, hidden(line.line)));
    }
}
