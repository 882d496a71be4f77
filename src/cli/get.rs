//! `talosdiag get`.

use std::collections::{BTreeMap, BTreeSet};

use super::arguments::{Get, GetFormat};
use super::{lookup, output};
use crate::diagnose::Dossier;
use crate::diagnose::file::{File, NAMELESS};
use crate::diagnose::filter::Selection;
use crate::error::{Error, Result};
use crate::input::{Entry, Kind};
use crate::query::{self, Definition, Resource};
use crate::redact::Masker;
use crate::render::{self, unreviewed_note};
use crate::scan;
use crate::snapshot::{Document, ResourceType};
use crate::text::{self, inert};

pub fn run(arguments: &Get) -> Result<()> {
    let likely: Vec<&str> = arguments.kind.iter().flat_map(|word| query::builtin_types(word)).collect();
    let keeps = |entry: &Entry| match &entry.kind {
        // Only the bundle's own definitions know a type that is newer than the catalogue.
        Kind::Resource(name) => {
            name == query::DEFINITIONS
                || likely.contains(&name.as_str())
                || (name.contains('.') && ResourceType::named(name).is_none())
        }
        kind => *kind == Kind::Loose,
    };
    lookup::with_input(&arguments.input, &arguments.node, &arguments.reading, &keeps, |dossier, selection, masker| {
        show(arguments, dossier, selection, masker)
    })
}

fn show(arguments: &Get, dossier: &Dossier, selection: &Selection, mut masker: Masker) -> Result<()> {
    let documents = documents_of(dossier);
    let definitions = Definition::all(documents.iter().map(|(_, document)| document));
    let from_files = dossier
        .files
        .iter()
        .filter_map(|file| if let Kind::Resource(name) = &file.entry.kind { Some(name.as_str()) } else { None });
    let present: BTreeSet<&str> =
        from_files.chain(documents.iter().map(|(_, document)| document.resource.as_str())).collect();
    let Some(word) = &arguments.kind else { return list_types(&present, &definitions) };
    let (name, definition) = query::resolve(word, &definitions, &present)?;
    if arguments.not_ready && !["pods", "nodes"].contains(&name) {
        return Err(Error::new("--not-ready is for pods and nodes"));
    }

    let of_type = documents
        .iter()
        .filter(|(_, document)| document.resource == name)
        .map(|(file, document)| (file, document, dossier.nodes.of(file, document.node.as_deref())));
    let on_nodes = of_type.filter(|&(.., node)| {
        arguments.node.is_empty() || (node != NAMELESS && selection.has_node(node)) || dossier.nodes.len() == 1
    });
    let chosen = on_nodes.filter(|(_, document, _)| !arguments.not_ready || query::is_not_ready(document));
    let chosen: Vec<_> = chosen
        .filter(|(_, document, _)| arguments.id.as_ref().is_none_or(|id| query::id_of(&document.value) == *id))
        .collect();
    if let Some(id) = arguments.id.as_ref().filter(|_| chosen.is_empty() && !arguments.not_ready) {
        let mut ids: Vec<String> = documents
            .iter()
            .filter(|(_, document)| document.resource == name)
            .map(|(_, document)| query::id_of(&document.value))
            .collect();
        masker.mask_all(&mut ids);
        return Err(Error::new(format!(
            "the input has no {name} `{id}`{}",
            text::suggestion(id, ids.iter().map(String::as_str))
        )));
    }
    let resources = Resource::masked(
        chosen.iter().map(|&(file, document, node)| (dossier.nodes[node].name, document, &file.scanned.hidden)),
        &mut masker,
    );

    let unreviewed: BTreeSet<_> = chosen
        .iter()
        .flat_map(|(file, ..)| &file.scanned.unreviewed)
        .filter(|unreviewed| *unreviewed == name && masker.is_on())
        .cloned()
        .collect();
    let notes = [
        (!present.contains(name))
            .then(|| format!("the input has no {name}: there are none, or they were not collected")),
        resources
            .iter()
            .any(Resource::is_redacted)
            .then(|| format!("{name} is sensitive, so Talos has redacted its content in the bundle")),
        (!unreviewed.is_empty()).then(|| unreviewed_note(&Vec::from_iter(unreviewed)).trim().to_owned()),
    ];
    notes.into_iter().flatten().for_each(output::note);
    output::to_stdout(|out| match arguments.output {
        GetFormat::Table => render::table(&definition.rows(name, &resources), out),
        GetFormat::Yaml => {
            write!(out, "{}", inert(&resources.iter().map(Resource::yaml).collect::<Vec<_>>().join("---\n")))
        }
        GetFormat::Json => {
            resources.iter().try_for_each(|resource| writeln!(out, "{}", inert(&format!("{:#}", resource.json()))))
        }
    })
}

fn documents_of<'a>(dossier: &'a Dossier) -> Vec<(&'a File<'a>, Document)> {
    let kept = dossier.files.iter().filter_map(|file| Some((file, file.scanned.bytes.as_deref()?)));
    // Every node of one version has the same definitions.
    let mut seen = BTreeSet::new();
    let distinct = kept.filter(|(file, bytes)| !file.is_resource(query::DEFINITIONS) || seen.insert(bytes.len()));
    distinct
        .flat_map(|(file, bytes)| scan::documents(file.entry, bytes).into_iter().map(move |document| (file, document)))
        .collect()
}

fn list_types(present: &BTreeSet<&str>, definitions: &BTreeMap<String, Definition>) -> Result<()> {
    let row = |name: &&str| {
        vec![(*name).to_owned(), definitions.get(*name).map(Definition::short_aliases).unwrap_or_default()]
    };
    let rows: Vec<_> = [vec!["TYPE".into(), "ALIASES".into()]].into_iter().chain(present.iter().map(row)).collect();
    output::to_stdout(|out| render::table(&rows, out))
}
