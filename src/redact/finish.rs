//! The last steps before a report is shown. Masking comes first, since it must see whole lines.

use super::Masker;
use crate::record::template;
use crate::report::{Baseline, Contents, Draft, Evidence, Fact, Finding, Node, Unknown, Verdict};
use crate::signature::fill;
use crate::text::{inert, inert_line};
use crate::vocabulary::Redact;

const EVIDENCE_BYTES: usize = 1200;

/// A diagnosis that is masked as the user asked. Only this file can make one.
pub struct Report(Contents);

impl Report {
    pub fn of(mut draft: Draft, level: Redact) -> Self {
        draft.contents.finish(level);
        Self(draft.contents)
    }
}

impl std::ops::Deref for Report {
    type Target = Contents;
    fn deref(&self) -> &Contents {
        &self.0
    }
}

impl Contents {
    fn finish(&mut self, level: Redact) {
        let mut masker = Masker::for_report(level);
        self.teach_names(&mut masker);
        let mut texts = Vec::new();
        self.for_each_input_text(&mut |text| texts.push(std::mem::take(text)));
        masker.mask_all(&mut texts);
        let mut masked = texts.into_iter();
        self.for_each_input_text(&mut |text| *text = inert(&masked.next().unwrap_or_default()).into_owned());
        self.redaction.level = level;
        self.redaction.masked = masker.counts();

        for finding in &mut self.findings {
            for text in [&mut finding.title, &mut finding.cause, &mut finding.fix] {
                *text = inert(&fill(text, &finding.values)).into_owned();
            }
            finding.evidence.iter_mut().for_each(Evidence::shorten);
        }
        for unknown in &mut self.unknown {
            unknown.template = template(&unknown.template);
            unknown.evidence.iter_mut().for_each(Evidence::shorten);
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

    /// Names that no pattern would know.
    pub fn teach_names(&self, masker: &mut Masker) {
        let nodes =
            self.nodes.iter().map(|node| &node.name).chain(self.facts.iter().filter_map(|fact| fact.node.as_ref()));
        nodes.chain(self.findings.iter().flat_map(|finding| &finding.nodes)).for_each(|name| masker.learn_host(name));
        let changes = self.baseline.iter().flat_map(|baseline| &baseline.facts);
        let former = changes.map(|change| (&change.name, change.before.as_ref()));
        for (name, value) in self.facts.iter().map(|fact| (&fact.name, Some(&fact.value))).chain(former) {
            match (name.as_str(), value) {
                ("cluster name", Some(value)) => masker.learn_cluster(value),
                ("node name" | "host name" | "domain name", Some(value)) => masker.learn_host(value),
                _ => name
                    .strip_prefix("member ")
                    .or(name.strip_prefix("KubeSpan peer "))
                    .into_iter()
                    .for_each(|host| masker.learn_host(host)),
            }
        }
        let gone_nodes =
            self.baseline.iter().flat_map(|baseline| &baseline.facts).filter_map(|change| change.node.as_ref());
        gone_nodes.for_each(|name| masker.learn_host(name));
    }

    /// The patterns name every field, so that a new one cannot be forgotten here.
    fn for_each_input_text(&mut self, visit: &mut dyn FnMut(&mut String)) {
        let Contents {
            inputs,
            nodes,
            files,
            notices,
            findings,
            unknown,
            facts,
            coverage,
            marks,
            baseline,
            schema: _,
            talosdiag: _,
            verdict: _,
            complete: _,
            captured: _,
            unknown_omitted: _,
            redaction: _,

            doubt: _,
        } = self;
        for Node {
            name,
            talos,
            hostname,
            kubernetes,
            stage,
            role: _,
            ready: _,
            booted: _,
            captured: _,
            dmesg_offset: _,
        } in nodes
        {
            std::iter::once(name).chain(talos).chain(hostname).chain(kubernetes).chain(stage).for_each(&mut *visit);
        }
        for finding in findings {
            let Finding {
                subject,
                nodes,
                evidence,
                episodes,
                values,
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
            } = finding;
            evidence.iter_mut().for_each(|evidence| evidence.for_each_input_text(visit));
            let episode_nodes = episodes.iter_mut().filter_map(|episode| episode.node.as_mut());
            nodes.iter_mut().chain(subject).chain(values.values_mut()).chain(episode_nodes).for_each(&mut *visit);
        }
        for Unknown { template, nodes, evidence, count: _, ongoing: _, first: _, last: _, change: _ } in unknown {
            evidence.iter_mut().for_each(|evidence| evidence.for_each_input_text(visit));
            nodes.iter_mut().chain([template]).for_each(&mut *visit);
        }
        for Fact { node, name, value, path, line: _ } in facts {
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
            .chain(notices.iter_mut().map(|notice| &mut notice.text))
            .for_each(visit);
    }
}

impl Evidence {
    fn for_each_input_text(&mut self, visit: &mut dyn FnMut(&mut String)) {
        let Evidence { path, text, node, input, context, focus: _, line: _, time: _, shows: _, at: _ } = self;
        // As one block, so that a key that spans lines is seen whole. Masking keeps line breaks.
        let mut block = context.iter().map(|line| line.text.replace('\n', " ")).collect::<Vec<_>>().join("\n");
        visit(&mut block);
        let mut lines = block.split('\n');
        context.iter_mut().for_each(|line| line.text = lines.next().unwrap_or_default().into());
        [path, text, input].into_iter().chain(node).for_each(visit);
    }

    fn shorten(&mut self) {
        self.text = self.glimpse(EVIDENCE_BYTES);
        self.path = inert_line(&self.path);
    }
}
