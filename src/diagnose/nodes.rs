//! Who is who: one machine goes by its address, its host name, its Kubernetes name and its Omni id.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Deref, DerefMut};

use semver::Version;

use super::clock::Clock;
use super::file::{File, NAMELESS, NodeId};
use crate::snapshot::FoundFact;
use crate::vocabulary::{Release, Role};

#[derive(Default)]
pub struct Node<'a> {
    pub name: Option<&'a str>,
    /// The bundle has files of its own for it.
    pub is_captured: bool,
    /// It is named in Kubernetes' lists only.
    pub is_hearsay: bool,
    /// By name, with the index of the file.
    pub facts: BTreeMap<&'a str, (usize, &'a FoundFact)>,
    pub files: Vec<usize>,
    pub logs: Vec<usize>,
    pub clock: Clock,
    /// The version that counts if the input states none.
    pub assumed: Option<Release>,
}

impl<'a> Node<'a> {
    pub fn fact(&self, name: &str) -> Option<&'a str> {
        self.facts.get(name).map(|(_, fact)| fact.value.as_str())
    }

    pub fn owned_name(&self) -> Option<String> {
        self.name.map(str::to_owned)
    }

    pub fn talos(&self) -> Option<&'a str> {
        self.fact("talos").or_else(|| self.fact("os image")?.strip_prefix("Talos (")?.strip_suffix(')'))
    }

    pub fn release(&self) -> Option<Release> {
        self.talos().and_then(Release::parse).or_else(|| self.assumed.clone())
    }

    pub fn version(&self) -> Option<Version> {
        Some(self.release()?.version)
    }

    pub fn role(&self) -> Option<Role> {
        match self.fact("role") {
            Some("controlplane" | "init") => Some(Role::Controlplane),
            Some("worker" | "join") => Some(Role::Worker),
            _ => self.fact("service etcd").map(|_| Role::Controlplane),
        }
    }

    pub fn is_ready(&self) -> Option<bool> {
        self.fact("ready").or(self.fact("kubernetes ready")).map(|ready| ready.eq_ignore_ascii_case("true"))
    }
}

pub struct Nodes<'a> {
    all: Vec<Node<'a>>,
    by_name: HashMap<&'a str, NodeId>,
}

impl<'a> Nodes<'a> {
    pub fn gather(files: &[File<'a>]) -> Self {
        let mut nodes = Self { all: vec![Node::default()], by_name: HashMap::new() };
        // Omni names its machine logs by id, so those must wait until the ids are known.
        let own_files = || {
            files
                .iter()
                .filter(|file| !file.entry.path.starts_with("omni/"))
                .filter_map(|file| Some((file.entry.node.as_deref()?, file)))
        };
        for (name, _) in own_files() {
            nodes.named(name);
        }
        for (name, file) in own_files() {
            let node = nodes.named(name);
            for (_, fact) in file
                .scanned
                .facts
                .iter()
                .filter(|(_, fact)| ["node name", "host name", "machine id"].contains(&fact.name.as_str()))
            {
                nodes.by_name.entry(&fact.value).or_insert(node);
            }
        }
        for (name, fact) in
            files.iter().flat_map(|file| &file.scanned.facts).filter(|(_, fact)| fact.name == "addresses")
        {
            let Some(name) = name.as_deref() else { continue };
            let names = || std::iter::once(name).chain(fact.value.split(", "));
            let node = names().find_map(|name| nodes.by_name.get(name).copied()).unwrap_or_else(|| nodes.named(name));
            names().for_each(|name| _ = nodes.by_name.entry(name).or_insert(node));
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
        for (name, fact) in &file.scanned.facts {
            name.iter().for_each(|name| _ = self.named(name));
            let node = self.of(file, name.as_deref());
            let node = &mut self.all[node];
            node.is_hearsay &= !file.is_paste();
            // What a node says of itself outranks what Kubernetes says of it.
            if file.entry.node.is_some() || file.is_paste() || !node.facts.contains_key(fact.name.as_str()) {
                node.facts.insert(&fact.name, (index, fact));
            }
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
