//! What has changed since the baseline, in the order that a reader needs it.

use crate::report::{Baseline, Change, Contents, FactChange, Finding};

/// The facts that are versions, the one that brings the others along first.
const VERSIONS: [&str; 4] = ["talos", "kubernetes", "API server", "kernel"];

pub struct Changes<'a> {
    pub input: &'a str,
    pub new: Vec<&'a Finding>,
    /// Each with the nodes that had it.
    pub upgrades: Vec<(String, Vec<String>)>,
    pub gone: Vec<&'a Finding>,
    pub facts: Vec<&'a FactChange>,
}

pub fn of(report: &Contents) -> Option<Changes<'_>> {
    let Baseline { input, facts } = report.baseline.as_ref()?;
    let with = |change| report.findings.iter().filter(move |finding| finding.change == Some(change));
    let mut upgrades = std::collections::BTreeMap::<_, Vec<String>>::new();
    let mut others = Vec::new();
    for fact in facts {
        match (VERSIONS.iter().position(|name| *name == fact.name), &fact.before, &fact.after) {
            (Some(rank), Some(before), Some(after)) => {
                let words = format!("{}: {before} → {after}", fact.name);
                upgrades.entry((rank, words)).or_default().extend(fact.node.clone());
            }
            _ => others.push(fact),
        }
    }
    Some(Changes {
        input,
        new: with(Change::New).filter(|finding| finding.is_open()).collect(),
        upgrades: upgrades.into_iter().map(|((_, words), nodes)| (words, nodes)).collect(),
        gone: with(Change::Gone).collect(),
        facts: others,
    })
}
