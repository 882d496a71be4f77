//! The last steps before a report is shown. Masking comes first, since it must see whole lines.

use super::masker::Masker;
use crate::record::template;
use crate::report::{
    Baseline, Contents, Difference, Draft, Evidence, Fact, Finding, Next, Node, Possible, Step, Unknown, Verdict,
};
use crate::secret::Kind;
use crate::signature::fill;
use crate::text::{inert, inert_line};
use crate::vocabulary::Redact;

const EVIDENCE_BYTES: usize = 1200;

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
        let mut texts = Vec::new();
        contents.for_each_input_text(&mut |text| texts.push(std::mem::take(text)));
        masker.mask_all(&mut texts);
        let mut masked = texts.into_iter();
        contents.for_each_input_text(&mut |text| *text = inert(&masked.next().unwrap_or_default()).into_owned());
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
    fn hide_fields(&mut self, masker: &mut Masker) {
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
                    *value = masker.stand_ins.of(Kind::Part, value);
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

    fn timeline_evidence(&mut self) -> impl Iterator<Item = &mut Evidence> {
        let episodes = self.findings.iter_mut().flat_map(|finding| &mut finding.episodes);
        episodes
            .flat_map(|episode| &mut episode.evidence)
            .chain(self.marks.iter_mut().flat_map(|mark| &mut mark.evidence))
    }

    fn step_evidence(&mut self) -> impl Iterator<Item = &mut Evidence> {
        self.nodes
            .iter_mut()
            .flat_map(|node| &mut node.steps)
            .chain(&mut self.steps)
            .flat_map(|step| &mut step.evidence)
    }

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

    /// The patterns name every field, so that a new one cannot be forgotten here.
    fn for_each_input_text(&mut self, visit: &mut dyn FnMut(&mut String)) {
        let Contents {
            inputs,
            nodes,
            files,
            notices,
            findings,
            possible,
            unmatched,
            unknown,
            facts,
            differences,
            steps,
            next,
            coverage,
            marks,
            baseline,
            releases: _,
            schema: _,
            talosdiag: _,
            verdict: _,
            complete: _,
            captured: _,
            unknown_omitted: _,
            redaction,
            doubt: _,
            ignored: _,
            credentials: _,
        } = self;
        for Node {
            name,
            talos,
            hostname,
            kubernetes,
            stage,
            steps,
            role: _,
            ready: _,
            booted: _,
            captured: _,
            dmesg_offset: _,
        } in nodes
        {
            std::iter::once(name).chain(talos).chain(hostname).chain(kubernetes).chain(stage).for_each(&mut *visit);
            steps.iter_mut().for_each(|step| step.for_each_input_text(visit));
        }
        steps.iter_mut().for_each(|step| step.for_each_input_text(visit));
        for Next { values, command: _, why: _ } in next {
            values.values_mut().for_each(&mut *visit);
        }
        for Difference { name, values, group: _, is_hidden: _ } in differences {
            values
                .iter_mut()
                .flat_map(|variant| variant.value.iter_mut().chain(&mut variant.nodes))
                .chain([name])
                .for_each(&mut *visit);
        }
        for finding in findings {
            let Finding {
                subject,
                nodes,
                evidence,
                episodes,
                values,
                checks,
                by_node,
                outlier,
                measure: _,
                area: _,
                layer: _,
                blocks: _,
                needs_own_fix: _,
                provenance,
                id: _,
                key: _,
                title: _,
                severity: _,
                state: _,
                reason: _,
                cause: _,
                fix: _,
                links: _,
                caused_by: _,
                root: _,
                count: _,
                first: _,
                last: _,
                change: _,
                is_carried_over: _,
                subjects: _,
            } = finding;
            provenance.for_each_input_text(visit);
            evidence.iter_mut().for_each(|evidence| evidence.for_each_input_text(visit));
            checks
                .iter_mut()
                .flat_map(|check| &mut check.evidence)
                .for_each(|evidence| evidence.for_each_input_text(visit));
            by_node
                .iter_mut()
                .flat_map(|tally| tally.worst.iter_mut().chain([&mut tally.node]))
                .chain(outlier)
                .for_each(&mut *visit);
            let episode_nodes = episodes.iter_mut().filter_map(|episode| episode.node.as_mut());
            nodes.iter_mut().chain(subject).chain(values.values_mut()).chain(episode_nodes).for_each(&mut *visit);
        }
        for Possible {
            evidence,
            values,
            id: _,
            title: _,
            severity: _,
            harmless: _,
            cause: _,
            fix: _,
            links: _,
            mismatch: _,
            likeness: _,
        } in possible
        {
            evidence.iter_mut().for_each(|evidence| evidence.for_each_input_text(visit));
            values.values_mut().for_each(&mut *visit);
        }
        // As one block, so that a key that spans lines is seen whole.
        let mut block = unmatched.iter().map(|line| line.text.replace('\n', " ")).collect::<Vec<_>>().join("\n");
        visit(&mut block);
        let mut lines = block.split('\n');
        for evidence in unmatched {
            evidence.text.clear();
            evidence.for_each_input_text(visit);
            evidence.text = lines.next().unwrap_or_default().into();
        }
        for Unknown {
            template,
            nodes,
            evidence,
            provenance,
            count: _,
            ongoing: _,
            first: _,
            last: _,
            change: _,
            template_hash: _,
        } in unknown
        {
            evidence.iter_mut().for_each(|evidence| evidence.for_each_input_text(visit));
            provenance.for_each_input_text(visit);
            nodes.iter_mut().chain([template]).for_each(&mut *visit);
        }
        for Fact { node, name, value, path, line: _, group: _, is_hidden: _, is_volatile: _ } in facts {
            [name, value, path].into_iter().chain(node).for_each(&mut *visit);
        }
        if let Some(Baseline { input, facts }) = baseline {
            visit(input);
            for change in facts {
                [&mut change.name]
                    .into_iter()
                    .chain(&mut change.node)
                    .chain(&mut change.before)
                    .chain(&mut change.after)
                    .for_each(&mut *visit);
            }
        }
        coverage.iter_mut().flat_map(|log| log.node.iter_mut().chain([&mut log.path])).for_each(&mut *visit);
        let paths = files.iter_mut().map(|file| &mut file.path);
        marks
            .iter_mut()
            .filter_map(|mark| mark.node.as_mut())
            .chain(paths)
            .chain(inputs)
            .chain(&mut redaction.unreviewed)
            .chain(notices.iter_mut().map(|notice| &mut notice.text))
            .for_each(&mut *visit);
        self.timeline_evidence().for_each(|evidence| evidence.for_each_input_text(visit));
    }
}

impl Step {
    fn for_each_input_text(&mut self, visit: &mut dyn FnMut(&mut String)) {
        let Step { component, evidence, step: _, status: _ } = self;
        evidence.iter_mut().for_each(|evidence| evidence.for_each_input_text(visit));
        component.iter_mut().for_each(visit);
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

    fn for_each_input_text(&mut self, visit: &mut dyn FnMut(&mut String)) {
        let Evidence {
            path,
            text,
            node,
            input,
            context,
            members,
            focus: _,
            line: _,
            time: _,
            shows: _,
            at: _,
            hidden: _,
        } = self;
        // As one block, so that a key that spans lines is seen whole. Masking keeps line breaks.
        let mut block = context.iter().map(|line| line.text.replace('\n', " ")).collect::<Vec<_>>().join("\n");
        visit(&mut block);
        let mut lines = block.split('\n');
        context.iter_mut().for_each(|line| line.text = lines.next().unwrap_or_default().into());
        [path, text, input].into_iter().chain(node).chain(members.iter_mut().map(|(_, name)| name)).for_each(visit);
    }

    fn shorten(&mut self) {
        self.text = self.glimpse(EVIDENCE_BYTES);
        self.path = inert_line(&self.path);
    }
}
