//! Each controller's source file by version, from `data/upstream/controllers.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use semver::Version;

use super::releases::newest_patch;

pub const FOLDER: &str = "internal/app/machined/pkg/controllers/";

/// First version, last version and file, lowest first.
type Runs = Vec<(Version, Version, String)>;

pub static TABLE: LazyLock<BTreeMap<String, Runs>> = LazyLock::new(|| crate::embedded::table!("controllers"));

/// The file, and a version that has it: the given one if that can be told, or else the nearest.
pub fn file(name: &str, version: Option<&Version>) -> Option<(String, Version)> {
    let runs = TABLE.get(name)?;
    // A patch that is newer than the table is taken to move no files.
    let known = version.and_then(|version| Some(version.min(newest_patch(version)?)));
    let own = runs.iter().find(|(first, last, _)| known.is_some_and(|known| (first..=last).contains(&known)));
    let earlier = || runs.iter().rfind(|(_, last, _)| version.is_none_or(|version| last < version));
    let (file, version) = match own.zip(version) {
        Some(((.., file), version)) => (file, version),
        None => earlier().map(|(_, last, file)| (file, last)).or(runs.first().map(|(first, _, file)| (file, first)))?,
    };
    Some((format!("{FOLDER}{file}"), version.clone()))
}

pub fn link(name: &str, version: Option<&Version>) -> Option<String> {
    file(name, version).map(|(file, version)| format!("https://github.com/siderolabs/talos/blob/v{version}/{file}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_names_a_version_that_has_the_file() {
        for (name, version, expected) in [
            ("k8s.KubeletStaticPodController", "1.2.3", "1.2.3 k8s/kubelet_static_pod_controller.go"),
            ("k8s.KubeletStaticPodController", "1.9.5", "1.9.5 k8s/kubelet_static_pod.go"),
            ("k8s.KubeletStaticPodController", "1.9.99", "1.9.99 k8s/kubelet_static_pod.go"),
            ("cri.RuncMemFDBindController", "1.9.6", "1.9.5 cri/runc_memfd_bind.go"),
            ("cri.RuncMemFDBindController", "1.6.0", "1.8.0-alpha.2 cri/runc_memfd_bind.go"),
            ("cri.RuncMemFDBindController", "7.0.0", "1.10.0-alpha.3 cri/runc_memfd_bind.go"),
            ("RouteMergeControllers.net.talos.dev", "1.11.2", "1.11.2 network/route_merge.go"),
        ] {
            let (file, version) = file(name, Some(&version.parse().unwrap())).unwrap();
            assert_eq!(format!("{version} {}", file.strip_prefix(FOLDER).unwrap()), expected);
        }
    }
}
