//! What a maintainer asks first: versions, platform, system disk and extensions, over all nodes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::redact::Report;
use crate::report::Fact;
use crate::text::{listed, shorten};

const MAX_VARIANTS: usize = 3;
const MAX_EXTENSIONS: usize = 12;
const MAX_VALUE_BYTES: usize = 80;
/// The Image Factory lists these among the extensions, and nobody has chosen them.
const PSEUDO_EXTENSIONS: [&str; 2] = ["schematic", "modules.dep"];

impl Report {
    /// A label and its values, for each that the input shows. Nodes that disagree are counted.
    pub(super) fn setup(&self) -> Vec<(&'static str, String)> {
        let named = |name: &'static str| self.facts.iter().filter(move |fact| fact.name == name);
        let of_node: HashMap<_, _> =
            self.facts.iter().map(|fact| ((fact.node.as_deref(), fact.name.as_str()), fact.value.as_str())).collect();
        let beside = |fact: &Fact, name: &str| match of_node.get(&(fact.node.as_deref(), name)) {
            Some(detail) => format!("{} ({detail})", fact.value),
            None => fact.value.clone(),
        };
        let disk = |fact: &Fact| beside(fact, &format!("disk {}", fact.value.trim_start_matches("/dev/")));
        let extensions: BTreeSet<&str> = self
            .facts
            .iter()
            .filter_map(|fact| fact.name.strip_prefix("extension "))
            .filter(|name| !PSEUDO_EXTENSIONS.contains(name))
            .collect();
        let extensions: Vec<String> = extensions.into_iter().map(|name| shorten(name, 0, MAX_VALUE_BYTES)).collect();
        let rows = [
            ("Talos", variants(self.nodes.iter().filter_map(|node| node.talos.clone()))),
            ("Kubernetes", variants(self.nodes.iter().filter_map(|node| node.kubernetes.clone()))),
            ("Platform", variants(named("platform").map(|fact| beside(fact, "machine")))),
            ("System disk", variants(named("system disk").map(disk))),
            ("Extensions", listed(&extensions, MAX_EXTENSIONS)),
        ];
        rows.into_iter().filter(|(_, values)| !values.is_empty()).collect()
    }
}

/// `v1.9.0 ×3, v1.8.4 ×1`, or just the value that all have.
fn variants(values: impl Iterator<Item = String>) -> String {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    values.for_each(|value| *counts.entry(shorten(&value, 0, MAX_VALUE_BYTES)).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    let is_unanimous = counts.len() == 1;
    let words = |(value, count)| if is_unanimous { value } else { format!("{value} ×{count}") };
    listed(&counts.into_iter().map(words).collect::<Vec<_>>(), MAX_VARIANTS)
}
