//! Every place in a report that holds input. The patterns name every field, so that a new one cannot be forgotten.

use crate::report::{Baseline, Contents, Difference, Evidence, Fact, Finding, Next, Node, Possible, Step, Unknown};

impl Contents {
    pub(super) fn timeline_evidence(&mut self) -> impl Iterator<Item = &mut Evidence> {
        let episodes = self.findings.iter_mut().flat_map(|finding| &mut finding.episodes);
        episodes
            .filter_map(|episode| episode.evidence.as_deref_mut())
            .chain(self.marks.iter_mut().flat_map(|mark| &mut mark.evidence))
    }

    pub(super) fn step_evidence(&mut self) -> impl Iterator<Item = &mut Evidence> {
        self.nodes
            .iter_mut()
            .flat_map(|node| &mut node.steps)
            .chain(&mut self.steps)
            .flat_map(|step| &mut step.evidence)
    }

    pub(super) fn for_each_input_text(&mut self, visit: &mut dyn FnMut(&mut String)) {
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
}
