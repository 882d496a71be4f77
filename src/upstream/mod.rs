//! Adds to a draft what is known of Talos itself: its components, its releases and, given a clone, its source.

mod catalogue;
mod chain;
mod component;
mod controllers;
mod fixes;
mod format;
mod go;
mod releases;
mod repository;
mod source;
mod writer;

use std::collections::BTreeMap;

use semver::Version;

pub use releases::parse_version;
pub use repository::{Commit, Repository};
pub use source::SourceTree;

use crate::report::{ComponentKind, Contents, Evidence, NoticeKind, Provenance, Shows};
use crate::signature::Database;
use crate::vocabulary::Release;
use writer::Writer;

/// A finding's later quotes mostly repeat its first.
const TRACED_QUOTES: usize = 4;

/// Each node's version by its name. Lines that name no node have the one without a name.
pub type Releases = BTreeMap<Option<String>, Release>;

pub fn annotate(contents: &mut Contents, database: &Database, releases: &Releases, tree: Option<&SourceTree>) {
    let versions: BTreeMap<_, _> = releases.iter().map(|(node, release)| (node, releases::tagged(release))).collect();
    let mut distinct: Vec<&Version> = versions.values().collect();
    distinct.sort();
    distinct.dedup();
    let common = distinct.first().copied().filter(|_| distinct.len() == 1);
    let version_of = |evidence: &Evidence| versions.get(&evidence.node).or(common);

    let mut remarks = Vec::new();
    let mut provenance = |evidence: &[Evidence]| {
        let first = evidence.first();
        let component = first.and_then(|first| component::describe(&Writer::of(first)?, first, version_of(first)));
        let quotes = evidence.iter().enumerate().filter(|(_, quote)| quote.shows != Shows::Recovery);
        let quotes = quotes.filter(|(_, quote)| quote.shows != Shows::Circumstance).take(TRACED_QUOTES);
        let mut source = None;
        for (index, quote) in quotes {
            let Some(printed) = tree.and_then(|tree| tree.trace(quote, index, version_of(quote), &mut remarks)) else {
                continue;
            };
            if !printed.sites.is_empty() {
                source = Some(printed);
                break;
            }
            // A resource's field need not be a message at all, so its absence from the source says nothing.
            if quote.shows != Shows::CapturedState {
                source.get_or_insert(printed);
            }
        }
        Provenance { component, source }
    };
    for finding in &mut contents.findings {
        if database.find(&finding.id).is_some_and(|signature| signature.general) {
            finding.provenance = provenance(&finding.evidence);
            // For the other kinds, the finding's own text says as much.
            finding.provenance.component.take_if(|component| component.kind != ComponentKind::Controller);
        }
    }
    for unknown in &mut contents.unknown {
        unknown.provenance = provenance(&unknown.evidence);
    }
    remarks.sort();
    remarks.dedup();
    contents.notices.extend(remarks.into_iter().map(|remark| NoticeKind::Remark.of(remark)));

    let is_shown =
        |node: &Option<String>| node.as_ref().is_none_or(|name| contents.nodes.iter().any(|shown| shown.name == *name));
    distinct.retain(|version| versions.iter().any(|(node, own)| own == *version && is_shown(node)));
    contents.releases = distinct.into_iter().map(releases::note).collect();
}
