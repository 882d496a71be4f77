//! What has changed since an earlier input.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::draft::Draft;
use super::holdings::Holdings;
use super::{Contents, Finding, NoticeKind, State};
use crate::scan::OTHERS;
use crate::text::{counted, listed};
use crate::vocabulary::display_as_json;

display_as_json!(Change);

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

impl Draft {
    /// Before masking, since stand-ins differ between reports. The baseline's subjects must not be folded.
    pub fn compare_with(&mut self, earlier: Draft) {
        let (now, before) = (&mut self.contents, &earlier.contents);
        let (held_now, held_before) = (Holdings::of(now), Holdings::of(before));
        let input = before.inputs.join(", ");
        let mut uncompared: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        let mut is_compared = |old: &Finding, lack: Option<String>| {
            lack.map(|lack| uncompared.entry(lack).or_default().insert(old.id.clone())).is_none()
        };

        for finding in &mut now.findings {
            let open_before = |subject: &Option<String>| {
                before
                    .findings
                    .iter()
                    .find(|old| old.id == finding.id && old.subject == *subject)
                    .map(|old| (old, old.state.is_open()))
            };
            let changes = finding.subjects.iter().map(|(subject, is_open)| match (open_before(subject), is_open) {
                (None, _) | (Some((_, false)), true) => Some(Change::New),
                (Some((old, true)), false) => {
                    is_compared(old, held_now.lack_for(old, &held_before)).then_some(Change::Gone)
                }
                (Some(_), _) => Some(Change::Unchanged),
            });
            let changes: Vec<_> = changes.collect();
            let in_order = [Some(Change::New), None, Some(Change::Gone), Some(Change::Unchanged)];
            let possible = in_order
                .into_iter()
                .filter(|change| !finding.state.is_open() || matches!(change, Some(Change::New | Change::Unchanged)));
            finding.change = possible.into_iter().find(|change| changes.contains(change)).flatten();
        }

        let mut absent = Vec::new();
        for old in before.findings.iter().filter(|old| old.state.is_open()) {
            let subjects =
                || now.findings.iter().filter(|finding| finding.id == old.id).flat_map(|finding| &finding.subjects);
            if subjects().all(|(subject, _)| *subject != old.subject) {
                let is_crowded = subjects().any(|(subject, _)| subject.as_deref() == Some(OTHERS));
                let lack = held_now
                    .lack_for(old, &held_before)
                    .or_else(|| is_crowded.then(|| "there are too many subjects to tell them all apart".into()));
                absent.push(carried_over(old, &input, lack.as_deref()));
                is_compared(old, lack);
            }
        }
        let closed = now.findings.iter().position(|finding| !finding.state.is_open()).unwrap_or(now.findings.len());
        now.findings.splice(closed..closed, absent);

        for unknown in &mut now.unknown {
            unknown.change = earlier
                .templates
                .as_ref()
                .map(|known| if known.contains(&unknown.template_hash) { Change::Unchanged } else { Change::New });
        }
        let facts = changed_facts(before, now, &held_before, &held_now);
        if !uncompared.is_empty() {
            now.doubt.get_or_insert("findings that were open in the baseline could not be compared");
        }
        let mut gaps: Vec<_> = uncompared
            .iter()
            .map(|(lack, ids)| {
                format!(
                    "not compared with the baseline, since {lack}: {} ({})",
                    counted(ids.len(), "open finding"),
                    listed(&Vec::from_iter(ids), 5)
                )
            })
            .collect();
        gaps.extend(
            facts.uncompared.iter().take(3).map(|(lack, count)| {
                format!("not compared with the baseline, since {lack}: {}", counted(*count, "fact"))
            }),
        );
        gaps.extend(
            earlier
                .templates
                .is_none()
                .then(|| "unrecognised errors are not compared, since the baseline has too many kinds of them".into()),
        );
        gaps.extend(
            (!before.complete).then(|| {
                "the baseline is incomplete, so a finding may be new only because the baseline lacks it".into()
            }),
        );
        let after_gaps = now.notices_of(NoticeKind::Gap).count();
        now.notices.splice(after_gaps..after_gaps, gaps.into_iter().map(|text| NoticeKind::Gap.of(text)));
        now.baseline = Some(Baseline { facts: facts.changed, input });
        self.secrets.append(earlier.secrets);
    }
}

/// A finding that only the baseline has: gone, unless the input lacks what would show it.
fn carried_over(before: &Finding, input: &str, lack: Option<&str>) -> Finding {
    let mut finding = Finding { caused_by: Vec::new(), root: None, episodes: Vec::new(), ..before.clone() };
    finding.evidence.iter_mut().for_each(|evidence| evidence.input = format!("baseline {input}"));
    match lack {
        None => Finding {
            key: format!("gone-{}", before.key),
            state: State::Resolved,
            reason: "open in the baseline, and absent now".into(),
            change: Some(Change::Gone),
            ..finding
        },
        Some(_) => Finding {
            key: format!("baseline-{}", before.key),
            reason: "open in the baseline, and not compared".into(),
            is_carried_over: true,
            ..finding
        },
    }
}

#[derive(Default)]
struct Facts {
    changed: Vec<FactChange>,
    /// How many of the baseline's facts each lack hides.
    uncompared: BTreeMap<String, usize>,
}

fn changed_facts(earlier: &Contents, now: &Contents, held_before: &Holdings, held_now: &Holdings) -> Facts {
    fn stable(report: &Contents) -> BTreeMap<(Option<&str>, &str), &super::Fact> {
        let facts = report.facts.iter().filter(|fact| !fact.is_hidden && !fact.is_volatile);
        facts.map(|fact| ((fact.node.as_deref(), fact.name.as_str()), fact)).collect()
    }
    let (before, after) = (stable(earlier), stable(now));
    let mut facts = Facts::default();
    for key @ (node, name) in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let (old, new) = (before.get(key), after.get(key));
        match (old, new) {
            (Some(old), Some(new)) if old.value == new.value => continue,
            (Some(old), None) if let Some(lack) = held_now.lack(*node, &old.path, held_before) => {
                *facts.uncompared.entry(lack).or_default() += 1;
                continue;
            }
            // Of a node that is new, its version says enough.
            (None, Some(new)) if *name != "talos" && held_before.lack(*node, &new.path, held_now).is_some() => continue,
            _ => {}
        }
        let value = |fact: Option<&&super::Fact>| fact.map(|fact| fact.value.clone());
        facts.changed.push(FactChange {
            node: node.map(str::to_owned),
            name: (*name).into(),
            before: value(old),
            after: value(new),
        });
    }
    facts
}
