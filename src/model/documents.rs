//! The documents about one node, by type.

use std::collections::{HashMap, HashSet};
use std::str::FromStr;

use super::known::{Cited, Known, List, Proof};
use crate::snapshot::Document;

/// Types that every supported Talos has, but of which a node can have no instance, and so no file.
const MAY_BE_EMPTY: [&str; 8] = [
    "extensionstatuses.runtime",
    "members.cluster",
    "nodestatuses.kubernetes",
    "nodeips.kubernetes",
    "staticpodstatuses.kubernetes",
    "etcdmembers.etcd",
    "routespecs.net",
    "operatorspecs.net",
];

#[derive(Clone, Default)]
pub struct Documents<'a> {
    by_type: HashMap<&'a str, Vec<(usize, &'a Document)>>,
    /// The types of which the input shows every instance.
    pub whole: HashSet<&'a str>,
    /// All the node's resources were collected.
    pub is_complete: bool,
}

impl<'a> Documents<'a> {
    pub fn add(&mut self, file: usize, document: &'a Document) {
        self.by_type.entry(&document.resource).or_default().push((file, document));
    }

    /// Takes the other's documents as a second source.
    pub fn fall_back_on(&mut self, other: &Self, resources: &[&'a str]) {
        for resource in resources {
            self.by_type.entry(resource).or_default().extend(other.by_type.get(resource).into_iter().flatten());
        }
    }

    pub fn each(&self, resource: &str) -> impl DoubleEndedIterator<Item = Proof<'a>> {
        self.by_type.get(resource).into_iter().flatten().map(|&(file, document)| Proof {
            file,
            document,
            pointer: String::new(),
        })
    }

    pub fn is_whole(&self, resource: &str) -> bool {
        self.whole.contains(resource) || (self.is_complete && MAY_BE_EMPTY.contains(&resource))
    }

    /// From the first document that has it.
    pub fn value<T: FromStr>(&self, resource: &str, path: &str) -> Known<'a, T> {
        match self.each(resource).map(|document| document.known(path)).find(|value| value.cited().is_some()) {
            Some(value) => value,
            None if self.is_whole(resource) && self.each(resource).next().is_none() => Known::Absent,
            None => Known::Unknown,
        }
    }

    /// From the first document that has any.
    pub fn values<T: FromStr>(&self, resource: &str, path: &str) -> List<'a, T> {
        let none =
            List { items: Vec::new(), is_whole: self.is_whole(resource) && self.each(resource).next().is_none() };
        self.each(resource)
            .map(|document| document.list(path))
            .reduce(|first, other| first.or(|| other))
            .unwrap_or(none)
    }

    /// An item for each document that `read` accepts.
    pub fn list<T>(&self, resource: &str, read: impl Fn(&Proof<'a>) -> Option<Cited<'a, T>>) -> List<'a, T> {
        List {
            items: self.each(resource).filter_map(|document| read(&document)).collect(),
            is_whole: self.is_whole(resource),
        }
    }
}
