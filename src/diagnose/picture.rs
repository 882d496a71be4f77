//! Sorts the scan's documents by node, and builds the model from them.

use rayon::prelude::*;

use super::file::{File, NAMELESS, NodeId};
use super::nodes::Nodes;
use crate::input::Kind;
use crate::model::{self, Cluster, Documents};
use crate::vocabulary::Source;

/// Newer bundles redact these, so a machine config beside one stands in.
const REDACTED: [&str; 3] =
    ["apiserverconfigs.kubernetes", "kubeletconfigs.kubernetes", "bootstrapmanifestsconfigs.kubernetes"];
const MAX_CONFIGS: usize = 200;

pub fn of<'a>(files: &[File<'a>], nodes: &Nodes<'a>) -> Cluster<'a> {
    let mut documents = vec![Documents::default(); nodes.len()];
    let mut configs: Vec<(NodeId, usize, Documents)> = Vec::new();
    for (index, file) in files.iter().enumerate() {
        for document in file.documents() {
            let node = nodes.of(file, document.node.as_deref());
            if !document.is_setting() {
                documents[node].add(index, document);
                // A table lists every instance, but kubectl's may be of one namespace or one name.
                let is_listing = file.is_paste()
                    && document.text.is_table()
                    && (document.resource.contains('.') || document.resource == "etcd-members");
                documents[node].whole.extend(is_listing.then_some(document.resource.as_str()));
                continue;
            }
            let goes_on = configs.last().is_some_and(|(of, from, config)| {
                (*of, *from) == (node, index)
                    && !(document.resource == "machinetypes.config" && config.each(&document.resource).next().is_some())
            });
            if !goes_on && configs.len() < MAX_CONFIGS {
                configs.push((node, index, Documents::default()));
            }
            configs
                .last_mut()
                .filter(|(_, from, _)| *from == index)
                .into_iter()
                .for_each(|(_, _, config)| config.add(index, document));
        }
        note_wholeness(file, nodes, &mut documents);
    }
    let read: Vec<_> = configs.iter().map(|(node, _, config)| (*node, model::Node::read(config))).collect();
    let with_settings = |(node, mut own): (usize, Documents<'a>)| {
        let plain = model::Node::read(&own);
        let agrees = |config: &model::Node| {
            config.role().is_none_or(|role| plain.role() == Some(role))
                && config.hostname().is_none_or(|name| plain.hostname() == Some(name))
        };
        let mut fitting = read
            .iter()
            .zip(&configs)
            .filter(|((of, config), _)| nodes[node].is_captured && (*of == node || (*of == NAMELESS && agrees(config))))
            .peekable();
        if fitting.peek().is_none() {
            return plain;
        }
        fitting.for_each(|(_, (_, _, config))| own.fall_back_on(config, &REDACTED));
        model::Node::read(&own)
    };
    let models = documents.into_par_iter().enumerate().map(with_settings).collect();
    Cluster::new(models, nodes.iter().map(|node| node.name).collect(), read)
}

/// A bundle's file that was read to its end holds every instance of its type.
fn note_wholeness<'a>(file: &File<'a>, nodes: &Nodes, documents: &mut [Documents<'a>]) {
    let resource = match (&file.entry.kind, file.source()) {
        _ if !file.is_input_whole
            || file.bytes == 0
            || file.scanned.refusal.is_some()
            || file.scanned.selection.is_partial =>
        {
            return;
        }
        (Kind::Resource(resource), _) => resource.as_str(),
        (_, Some(Source::ServiceEvents)) => "service",
        (_, Some(Source::Processes)) => "processes",
        _ => return,
    };
    if matches!(resource, "nodes" | "pods") {
        return documents.iter_mut().for_each(|own| _ = own.whole.insert(resource));
    }
    let own = &mut documents[nodes.of(file, None)];
    own.whole.insert(resource);
    own.is_complete |= resource == "resourcedefinitions.meta.cosi.dev";
}
