//! What has changed since an earlier input.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Contents, Finding, State};
use crate::record::template;

/// These differ between any two captures.
const VOLATILE_FACTS: [&str; 4] = ["usage of ", "statistics updated", "machined started", "pod "];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    New,
    Unchanged,
    Gone,
}

#[derive(Serialize, JsonSchema)]
pub struct Baseline {
    pub input: String,
    /// Only those that differ.
    pub facts: Vec<FactChange>,
}

#[derive(Serialize, JsonSchema)]
pub struct FactChange {
    pub node: Option<String>,
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Contents {
    /// Both reports must be unmasked, since stand-ins differ between reports.
    pub fn compare_with(&mut self, earlier: Contents) {
        let is_same = |a: &Finding, b: &Finding| a.id == b.id && a.subject == b.subject;
        for finding in &mut self.findings {
            let before = earlier.findings.iter().find(|before| is_same(before, finding));
            finding.change = Some(match before.map(|before| (before.state.is_open(), finding.state.is_open())) {
                None | Some((false, true)) => Change::New,
                Some((true, false)) => Change::Gone,
                Some(_) => Change::Unchanged,
            });
        }
        let input = earlier.inputs.join(", ");
        let vanished = earlier
            .findings
            .iter()
            .filter(|before| before.state.is_open() && !self.findings.iter().any(|now| is_same(before, now)));
        let gone: Vec<_> = vanished.map(|before| gone(before, &input)).collect();
        let closed = self.findings.iter().position(|finding| !finding.state.is_open()).unwrap_or(self.findings.len());
        self.findings.splice(closed..closed, gone);

        let known: HashSet<String> = earlier.unknown.iter().map(|unknown| template(&unknown.template)).collect();
        for unknown in &mut self.unknown {
            unknown.change =
                Some(if known.contains(&template(&unknown.template)) { Change::Unchanged } else { Change::New });
        }
        if !earlier.complete {
            self.notices.push(
                super::NoticeKind::Remark
                    .of("the baseline is incomplete, so a finding may be new only because the baseline lacks it"),
            );
        }
        self.baseline = Some(Baseline { facts: changed_facts(&earlier, self), input });
    }
}

fn gone(before: &Finding, input: &str) -> Finding {
    let mut finding = Finding {
        key: format!("gone-{}", before.key),
        state: State::Resolved,
        reason: "open in the baseline, and absent now".into(),
        change: Some(Change::Gone),
        caused_by: Vec::new(),
        root: None,
        episodes: Vec::new(),
        ..before.clone()
    };
    finding.evidence.iter_mut().for_each(|evidence| evidence.input = format!("baseline {input}"));
    finding
}

fn changed_facts(earlier: &Contents, now: &Contents) -> Vec<FactChange> {
    type Facts<'a> = BTreeMap<(Option<&'a str>, &'a str), &'a str>;
    fn stable(report: &Contents) -> Facts<'_> {
        let facts = report.facts.iter().filter(|fact| !VOLATILE_FACTS.iter().any(|start| fact.name.starts_with(start)));
        facts.map(|fact| ((fact.node.as_deref(), fact.name.as_str()), fact.value.as_str())).collect()
    }
    let (before, after) = (stable(earlier), stable(now));
    // Of a node that only one input has, its version says enough.
    let has_node =
        |report: &Contents, node: Option<&str>| report.nodes.iter().any(|known| Some(known.name.as_str()) == node);
    let is_comparable =
        |&&(node, name): &&(Option<&str>, &str)| has_node(earlier, node) == has_node(now, node) || name == "talos";
    let keys: BTreeSet<_> = before.keys().chain(after.keys()).filter(is_comparable).collect();
    let differing = keys.into_iter().filter(|key| before.get(key) != after.get(key));
    let owned = |value: Option<&&str>| value.map(|value| (*value).to_owned());
    differing
        .map(|key| FactChange {
            node: owned(key.0.as_ref()),
            name: key.1.into(),
            before: owned(before.get(key)),
            after: owned(after.get(key)),
        })
        .collect()
}
