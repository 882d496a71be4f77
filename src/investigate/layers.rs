//! How the layers of a node depend on each other, from `data/layers.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

use crate::diagnose::occurrence::Occurrence;
use crate::signature::{Duration, Signature, Subject, fits_source};
use crate::vocabulary::{Layer, Severity};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Traits {
    pub needs: Vec<Layer>,
    pub normal: Option<Duration>,
    pub degrades: bool,
    pub shared: bool,
    subjects: Vec<String>,
    /// All that it needs, directly or not.
    #[serde(skip)]
    stands_on: BTreeSet<Layer>,
}

static TABLE: LazyLock<BTreeMap<Layer, Traits>> = LazyLock::new(|| {
    let mut table: BTreeMap<Layer, Traits> = crate::embedded::table!("layers");
    for layer in table.keys().copied().collect::<Vec<_>>() {
        let indirect = table[&layer].needs.iter().filter_map(|need| table.get(need)).flat_map(|need| &need.stands_on);
        let all = indirect.chain(&table[&layer].needs).copied().collect();
        table.entry(layer).or_default().stands_on = all;
    }
    table
});

pub fn traits(layer: Layer) -> &'static Traits {
    static NONE: LazyLock<Traits> = LazyLock::new(Traits::default);
    TABLE.get(&layer).unwrap_or(&NONE)
}

pub fn steps() -> impl Iterator<Item = Layer> {
    TABLE.keys().copied().filter(|layer| layer.is_step())
}

pub fn stands_on(later: Layer, earlier: Layer) -> bool {
    traits(later).stands_on.contains(&earlier)
}

/// A general signature about a service, pod or controller belongs where that does.
pub fn of(signature: &Signature, subject: Option<&str>) -> Option<Layer> {
    let by_subject =
        || subject.and_then(of_program).or((signature.subject == Some(Subject::Pod)).then_some(Layer::Pods));
    signature.layer.or_else(|| by_subject().filter(|_| signature.general))
}

pub fn of_program(name: &str) -> Option<Layer> {
    let name = name.trim_start_matches("kube-system/");
    // The operator and the proxy of a CNI are add-ons like any other.
    let is_add_on = name.contains("-operator") || name.contains("-envoy");
    TABLE
        .iter()
        .find(|(_, traits)| !is_add_on && traits.subjects.iter().any(|pattern| fits_source(pattern, name)))
        .map(|(layer, _)| *layer)
}

/// The step that it says is down, not merely slow or unsteady.
pub fn step_down(signature: &Signature, occurrence: &Occurrence) -> Option<Layer> {
    let is_about_density = signature.within.is_some() && !signature.startup;
    let says_down = signature.severity >= Severity::Error && !is_about_density && !is_image_of_add_on(occurrence);
    says_down.then(|| of(signature, occurrence.subject))?.filter(|layer| layer.is_step())
}

/// The kubelet's own back-off shows that it runs, so the node lacks that image only if a step needs the pod.
fn is_image_of_add_on(occurrence: &Occurrence) -> bool {
    occurrence.last_sample().is_some_and(|sample| {
        let text = &sample.excerpt.text;
        let mut programs = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter_map(of_program);
        ["ImagePullBackOff", "ErrImagePull", "Back-off pulling"].iter().any(|words| text.contains(words))
            && !programs.any(|layer| matches!(layer, Layer::StaticPods | Layer::Cni))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layer_stands_only_on_earlier_ones() {
        assert_eq!((TABLE.len(), steps().count()), (22, 16));
        assert!(TABLE.iter().all(|(layer, traits)| traits.needs.iter().all(|need| need < layer)
            && layer.is_step() == traits.normal.is_some()));
        assert!(
            stands_on(Layer::Pods, Layer::Hardware)
                && stands_on(Layer::Cni, Layer::StaticPods)
                && !stands_on(Layer::Etcd, Layer::Kubelet)
        );
    }
}
