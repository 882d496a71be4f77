//! What an input holds, and so what its silence can prove.

use std::collections::{BTreeSet, HashMap};

use super::{Contents, Finding};
use crate::input::{Entry, Kind};

pub struct Holdings {
    is_complete: bool,
    /// Each node's kinds of file. Under no node stand the pastes and the cluster's lists.
    files: HashMap<Option<String>, BTreeSet<String>>,
    /// A node's host name by its name, since it may be reached in another way next time.
    hostnames: HashMap<String, String>,
}

impl Holdings {
    pub fn of(report: &Contents) -> Self {
        let mut files: HashMap<_, BTreeSet<_>> = HashMap::new();
        for entry in report.files.iter().filter(|file| file.bytes > 0).map(|file| Entry::classify(&file.path)) {
            files.entry(entry.node.clone()).or_default().insert(kind_of(&entry));
        }
        let hostnames = report.nodes.iter().filter_map(|node| Some((node.name.clone(), node.hostname.clone()?)));
        Self { is_complete: report.complete, files, hostnames: hostnames.collect() }
    }

    /// Why this input could not show a finding of the `other`.
    pub fn lack_for(&self, finding: &Finding, other: &Self) -> Option<String> {
        let nodes: Vec<_> = finding
            .nodes
            .iter()
            .map(|node| Some(node.as_str()))
            .chain(finding.nodes.is_empty().then_some(None))
            .collect();
        nodes
            .iter()
            .find_map(|node| finding.evidence.iter().find_map(|evidence| self.lack(*node, &evidence.path, other)))
    }

    /// Why this input could not show what a file of the `other` shows about a node.
    pub fn lack(&self, node: Option<&str>, path: &str, other: &Self) -> Option<String> {
        if !self.is_complete {
            return Some("the input is incomplete".into());
        }
        let entry = Entry::classify(path);
        let kind = kind_of(&entry);
        let Some(node) = node.filter(|_| entry.node.is_some()) else {
            let is_held = self.files.get(&None).is_some_and(|kinds| kinds.contains(&kind));
            return (!is_held).then(|| format!("the input lacks {kind}"));
        };
        let by_hostname = || {
            self.hostnames
                .iter()
                .filter(|(_, hostname)| other.hostnames.get(node) == Some(hostname))
                .map(|(name, _)| name)
                .min()
        };
        match self
            .files
            .get(&Some(node.into()))
            .or_else(|| self.files.get(&by_hostname().cloned().or(Some(node.into()))))
        {
            None => Some(format!("the input lacks the node {node}")),
            // A type without instances has no file.
            Some(kinds) if is_transient(&entry) && kinds.contains("the resource machinestatuses.runtime") => None,
            Some(kinds) => (!kinds.contains(&kind)).then(|| format!("the input lacks {kind} of {node}")),
        }
    }
}

/// Types that have instances only while something is wrong.
fn is_transient(entry: &Entry) -> bool {
    matches!(&entry.kind, Kind::Resource(name) if ["diagnostics.runtime", "lvmvalidationerrors.storage"].contains(&name.as_str()))
}

fn kind_of(entry: &Entry) -> String {
    match (&entry.kind, &entry.source) {
        (Kind::Resource(name), _) if entry.node.is_none() && !name.contains('.') => format!("Kubernetes's {name}"),
        (Kind::Resource(name), _) => format!("the resource {name}"),
        (Kind::Log, Some(source)) if source.is_pod() => {
            format!("the log of {}", without_random_parts(source.program()))
        }
        (Kind::Loose, _) => "pasted output like the baseline's".into(),
        _ => entry.path.rsplit('/').next().unwrap_or_default().into(),
    }
}

/// A pod that is replaced gets another ending, which Kubernetes draws from consonants and digits.
fn without_random_parts(pod: &str) -> &str {
    let is_random = |part: &str| part.len() >= 5 && !part.contains(['a', 'e', 'i', 'o', 'u']);
    match pod.rsplit_once('-') {
        Some((rest, last)) if is_random(last) => without_random_parts(rest),
        _ => pod,
    }
}
