//! A type's names and columns: the bundle's own where it has them, and else the catalogue's.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use serde_json_path::JsonPath;

use super::kubernetes::{NODE_COLUMNS, POD_COLUMNS, node_row, pod_row};
use super::resource::{Resource, id_of};
use crate::error::{Error, Result};
use crate::snapshot::{Document, ResourceType, short_type, text_of};
use crate::text::suggestion;

pub const DEFINITIONS: &str = "resourcedefinitions.meta.cosi.dev";
const KUBERNETES: [(&str, [&str; 3]); 2] = [("pods", ["pods", "pod", "po"]), ("nodes", ["nodes", "node", "no"])];

#[derive(Default)]
pub struct Definition {
    kind: String,
    aliases: Vec<String>,
    /// Title and JSONPath.
    columns: Vec<(String, String)>,
}

/// The types that a word may mean, before the input is read.
pub fn builtin_types(word: &str) -> Vec<&'static str> {
    let word = short_type(word);
    let of_kubernetes =
        KUBERNETES.iter().filter(|(_, aliases)| aliases.contains(&word.as_str())).map(|(name, _)| *name);
    let by_name = ResourceType::all().map(|(name, _)| name).filter(|name| *name == word);
    of_kubernetes.chain(ResourceType::with_alias(&word)).chain(by_name).collect()
}

impl Definition {
    pub fn all<'a>(documents: impl Iterator<Item = &'a Document>) -> BTreeMap<String, Self> {
        let known = ResourceType::all().map(|(name, known)| {
            (
                name.to_owned(),
                Self { kind: known.kind.clone(), aliases: known.aliases.clone(), columns: known.columns.clone() },
            )
        });
        let of_kubernetes = KUBERNETES.map(|(name, aliases)| {
            (name.to_owned(), Self { aliases: aliases.map(String::from).into(), ..Self::default() })
        });
        let mut all: BTreeMap<_, _> = known.chain(of_kubernetes).collect();
        for document in documents {
            let stated = Self::stated(&document.value["spec"]).filter(|_| document.resource == DEFINITIONS);
            all.entry(document.resource.clone()).or_default();
            all.extend(stated);
        }
        all
    }

    fn stated(spec: &Value) -> Option<(String, Self)> {
        let list = |key: &str| spec[key].as_array().into_iter().flatten();
        let column = |column: &Value| {
            Some((
                text_of(&column["name"])?.to_uppercase(),
                text_of(&column["jsonPath"])?.trim_matches(['{', '}']).trim_start_matches('.').to_owned(),
            ))
        };
        let definition = Self {
            kind: text_of(&spec["displayType"])?,
            aliases: list("allAliases").filter_map(text_of).collect(),
            columns: list("printColumns").filter_map(column).collect(),
        };
        Some((short_type(spec["type"].as_str()?), definition))
    }

    pub fn short_aliases(&self) -> String {
        self.aliases
            .iter()
            .filter(|alias| !alias.contains('.'))
            .skip(1)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// With the header.
    pub fn rows(&self, name: &str, resources: &[Resource]) -> Vec<Vec<String>> {
        let with_header = |header: &[&str], row: &dyn Fn(&Resource) -> Vec<String>| {
            [header.iter().map(|title| (*title).to_owned()).collect()]
                .into_iter()
                .chain(resources.iter().map(row))
                .collect()
        };
        match name {
            "pods" => return with_header(&POD_COLUMNS, &|pod| pod_row(&pod.value)),
            "nodes" => return with_header(&NODE_COLUMNS, &|node| node_row(&node.value)),
            _ => {}
        }
        // A pasted table of another command, such as `etcd status`, has fields of its own.
        if let Some(fields) = resources
            .first()
            .and_then(|first| first.value.as_object())
            .filter(|fields| !fields.contains_key("metadata"))
        {
            let titles: Vec<String> = fields.keys().map(|key| key.to_uppercase()).collect();
            let header: Vec<&str> = ["NODE"].into_iter().chain(titles.iter().map(String::as_str)).collect();
            return with_header(&header, &|row| {
                [row.node.clone().unwrap_or_default()]
                    .into_iter()
                    .chain(fields.keys().map(|key| cell(&row.value[key])))
                    .collect()
            });
        }
        let paths: Vec<_> = self
            .columns
            .iter()
            .map(|(_, path)| JsonPath::parse(&if path == "@" { "$".into() } else { format!("$.{path}") }).ok())
            .collect();
        let header: Vec<&str> = ["NODE", "NAMESPACE", "TYPE", "ID", "VERSION"]
            .into_iter()
            .chain(self.columns.iter().map(|(title, _)| title.as_str()))
            .collect();
        with_header(&header, &|resource| {
            let (metadata, spec) = (&resource.value["metadata"], &resource.value["spec"]);
            let kind = if self.kind.is_empty() { name } else { &self.kind };
            let fixed = [
                resource.node.clone().unwrap_or_default(),
                cell(&metadata["namespace"]),
                kind.into(),
                id_of(&resource.value),
                cell(&metadata["version"]),
            ];
            let own = paths.iter().map(|path| match path {
                _ if resource.is_redacted() => cell(spec),
                path => path.iter().flat_map(|path| path.query(spec).all()).map(cell).collect::<Vec<_>>().join(" "),
            });
            fixed.into_iter().chain(own).collect()
        })
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Where an alias fits several types, those that the input has are meant.
pub fn resolve<'a>(
    word: &str,
    definitions: &'a BTreeMap<String, Definition>,
    present: &BTreeSet<&str>,
) -> Result<(&'a str, &'a Definition)> {
    let typed = short_type(word);
    let mut fitting: Vec<_> = definitions
        .iter()
        .filter(|(name, definition)| {
            **name == typed
                || definition.aliases.contains(&typed)
                || (definition.aliases.is_empty() && name.split('.').next() == Some(&typed))
        })
        .collect();
    if fitting.iter().any(|(name, _)| present.contains(name.as_str())) {
        fitting.retain(|(name, _)| present.contains(name.as_str()));
    }
    match fitting[..] {
        [(name, definition)] => Ok((name, definition)),
        [] => {
            let is_offered = |name: &str| present.is_empty() || present.contains(name);
            let aliases = definitions.iter().filter(|(name, _)| is_offered(name)).flat_map(|(name, definition)| {
                definition.aliases.iter().filter(|alias| !alias.contains('.')).chain([name])
            });
            let nearest = aliases.map(String::as_str).min_by_key(|alias| strsim::damerau_levenshtein(&typed, alias));
            Err(Error::new(format!("there is no resource type `{word}`{}", suggestion(&typed, nearest))))
        }
        _ => Err(Error::new(format!(
            "`{word}` can mean {}; name one",
            fitting.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" or ")
        ))),
    }
}
