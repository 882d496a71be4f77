//! Who is who: one machine goes by its address, its host name, its Kubernetes name and its Omni id.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

use semver::Version;

use super::clock::Clock;
use super::file::{File, NAMELESS, NodeId};
use crate::snapshot::Document;
use crate::vocabulary::Release;

#[derive(Default)]
pub struct Node<'a> {
    pub name: Option<&'a str>,
    /// The bundle has files of its own for it.
    pub is_captured: bool,
    /// It is named in Kubernetes's or Omni's lists only.
    pub is_hearsay: bool,
    /// The Talos that the input states for it, or else the one that `--talos-version` lends it.
    pub release: Option<Release>,
    pub files: Vec<usize>,
    pub logs: Vec<usize>,
    pub clock: Clock,
}

impl Node<'_> {
    pub fn owned_name(&self) -> Option<String> {
        self.name.map(str::to_owned)
    }

    pub fn version(&self) -> Option<Version> {
        Some(self.release.as_ref()?.version.clone())
    }
}

pub struct Nodes<'a> {
    all: Vec<Node<'a>>,
    by_name: HashMap<&'a str, NodeId>,
}

/// Another name that a node's own resource gives it.
fn own_name(document: &Document) -> Option<&str> {
    let pointer = match document.resource.as_str() {
        "nodenames.kubernetes" => "/spec/nodename",
        "hostnamestatuses.net" => "/spec/hostname",
        "systeminformations.hardware" => "/spec/uuid",
        _ => return None,
    };
    document.value.pointer(pointer)?.as_str().filter(|name| !name.is_empty())
}

/// All the names that Kubernetes or Omni knows one machine by.
fn listed_names(document: &Document) -> Vec<&str> {
    let others: Vec<_> = match document.resource.as_str() {
        "nodes" => document.value["status"]["addresses"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|entry| entry["address"].as_str())
            .collect(),
        "machinestatuses.omni.sidero.dev" => ["/spec/network/hostname", "/spec/managementaddress"]
            .iter()
            .filter_map(|pointer| document.value.pointer(pointer)?.as_str())
            .collect(),
        _ => return Vec::new(),
    };
    document.node.as_deref().into_iter().chain(others).filter(|name| !name.is_empty()).collect()
}

impl<'a> Nodes<'a> {
    pub fn gather(files: &[File<'a>]) -> Self {
        let mut nodes = Self { all: vec![Node::default()], by_name: HashMap::new() };
        // Omni names its machine logs by id, so those must wait until the ids are known.
        let own_files = || {
            files
                .iter()
                .filter(|file| !file.is_from_omni())
                .filter_map(|file| Some((file.entry.node.as_deref()?, file)))
        };
        for (name, _) in own_files() {
            nodes.named(name);
        }
        for (name, file) in own_files() {
            let node = nodes.named(name);
            file.documents().filter_map(own_name).for_each(|name| _ = nodes.by_name.entry(name).or_insert(node));
        }
        for names in files.iter().flat_map(File::documents).map(listed_names).filter(|names| !names.is_empty()) {
            let node = names.iter().find_map(|name| nodes.find(name)).unwrap_or_else(|| nodes.named(names[0]));
            names.into_iter().for_each(|name| _ = nodes.by_name.entry(name).or_insert(node));
        }
        for (index, file) in files.iter().enumerate() {
            nodes.add_file(index, file);
        }
        nodes
    }

    fn add_file(&mut self, index: usize, file: &File<'a>) {
        if let Some(name) = &file.entry.node {
            let node = self.named(name);
            let node = &mut self.all[node];
            (node.is_captured, node.is_hearsay) = (true, false);
            node.files.push(index);
        }
        for name in file.scanned.tracks.iter().filter_map(|track| track.node.as_deref()) {
            let node = self.named(name);
            self.all[node].is_hearsay = false;
        }
        for name in file.scanned.observations.iter().filter_map(|observation| observation.node.as_deref()) {
            self.named(name);
        }
        for name in file.documents().filter_map(|document| document.node.as_deref()) {
            let node = self.named(name);
            self.all[node].is_hearsay &= !file.is_paste();
        }
    }

    fn named(&mut self, name: &'a str) -> NodeId {
        *self.by_name.entry(name).or_insert_with(|| {
            self.all.push(Node { name: Some(name), is_hearsay: true, ..Node::default() });
            self.all.len() - 1
        })
    }

    /// The node that owns the file, or else the one that its text names.
    pub fn of(&self, file: &File, named: Option<&str>) -> NodeId {
        file.entry.node.as_deref().or(named).and_then(|name| self.find(name)).unwrap_or(NAMELESS)
    }

    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.by_name.get(name).copied()
    }

    pub fn names(&self) -> Vec<&'a str> {
        let mut names: Vec<_> = self.by_name.keys().copied().collect();
        names.sort_unstable();
        names
    }
}

impl<'a> Deref for Nodes<'a> {
    type Target = [Node<'a>];

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

impl DerefMut for Nodes<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.all
    }
}
