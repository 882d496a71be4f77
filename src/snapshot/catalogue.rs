//! The resource types of Talos and Omni that have been reviewed. `data/talos-resources.toml` explains the fields.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

/// Sorted by name, each with its JSON.
const TYPES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/resource_types.rs"));

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ResourceType {
    pub kind: String,
    pub aliases: Vec<String>,
    pub columns: Vec<(String, String)>,
    pub safe: Vec<String>,
    pub secret: Vec<String>,
    pub credentials: BTreeMap<String, String>,
}

impl ResourceType {
    /// A run needs few of them, so each is parsed when it is first asked for.
    pub fn named(name: &str) -> Option<&'static Self> {
        static PARSED: [OnceLock<Option<ResourceType>>; TYPES.len()] = [const { OnceLock::new() }; TYPES.len()];
        let index = TYPES.binary_search_by_key(&name, |(name, _)| name).ok()?;
        PARSED[index].get_or_init(|| serde_json::from_str(TYPES[index].1).ok()).as_ref()
    }

    /// The types that `talosctl get` prints so. A type's name starts with its kind, less a plural's ending.
    pub fn of_kind(kind: &str) -> impl Iterator<Item = (&'static str, &'static Self)> {
        let stem = kind.to_lowercase().trim_end_matches('y').to_owned();
        let names = TYPES.iter().map(|(name, _)| *name).filter(move |name| name.starts_with(&stem));
        names.filter_map(|name| Some((name, Self::named(name)?))).filter(move |(_, known)| known.kind == kind)
    }

    /// The names of the types that `talosctl get` would take the word for.
    pub fn with_alias(word: &str) -> impl Iterator<Item = &'static str> {
        let word = word.to_lowercase();
        let quoted = format!("\"{word}\"");
        let mentioning = TYPES.iter().filter(move |(_, json)| json.contains(&quoted)).map(|(name, _)| *name);
        mentioning.filter(move |name| Self::named(name).is_some_and(|known| known.aliases.contains(&word)))
    }

    pub fn all() -> impl Iterator<Item = (&'static str, &'static Self)> {
        TYPES.iter().filter_map(|(name, _)| Some((*name, Self::named(name)?)))
    }
}

/// `RouteStatuses.net.talos.dev` as signatures and the catalogue name it.
pub fn short_type(full: &str) -> String {
    full.trim_end_matches(".talos.dev").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_reviewed_type_loads() {
        assert_eq!(ResourceType::all().count(), TYPES.len());
        assert_eq!(ResourceType::named("routestatuses.net").unwrap().kind, "RouteStatus");
    }
}
