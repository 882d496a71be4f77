//! The named lists of `data/lists.toml`, which `"@name"` stands for in `sources` and `explains`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer};

type Named = BTreeMap<String, Vec<String>>;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lists {
    pub sources: Named,
    pub explains: Named,
    /// The logs that exist. A pod's name is only the start of its log's.
    pub logs: Vec<String>,
}

pub fn lists() -> &'static Lists {
    static LISTS: LazyLock<Lists> = LazyLock::new(|| crate::embedded::table!("lists"));
    &LISTS
}

pub fn sources<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(expand(Vec::deserialize(deserializer)?, &lists().sources))
}

pub fn explains<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(expand(Vec::deserialize(deserializer)?, &lists().explains))
}

/// An unknown name stays as it is, for `signatures check` to report.
fn expand(entries: Vec<String>, named: &Named) -> Vec<String> {
    let members =
        |entry: String| entry.strip_prefix('@').and_then(|name| named.get(name)).cloned().unwrap_or(vec![entry]);
    entries.into_iter().flat_map(members).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stands_for_its_list() {
        let named = toml::from_str::<Lists>(include_str!("../../data/lists.toml")).unwrap().sources;
        let expanded = expand(vec!["@not-workloads".into(), "!etcd".into(), "@nothing".into()], &named);
        assert_eq!(expanded, ["!pod/*", "!ext-*", "!etcd", "@nothing"]);
    }
}
