//! One scanned entry, and what it says about one node.

use crate::input::{Entry, Kind};
use crate::scan::{Scanned, Track};
use crate::snapshot::Document;
use crate::vocabulary::Source;

pub type NodeId = usize;
/// Stands for the lines and facts that name no node.
pub const NAMELESS: NodeId = 0;

pub struct File<'a> {
    pub input: &'a str,
    /// Nothing of its input was lost.
    pub is_input_whole: bool,
    pub entry: &'a Entry,
    pub bytes: u64,
    pub scanned: &'a Scanned,
}

impl<'a> File<'a> {
    pub fn is_paste(&self) -> bool {
        self.entry.kind == Kind::Loose
    }

    pub fn is_from_omni(&self) -> bool {
        self.entry.path.starts_with("omni/")
    }

    /// A paste has no source, so it goes by its name.
    pub fn label(&self) -> &'a str {
        self.source().map_or(&self.entry.path, Source::name)
    }

    pub fn source(&self) -> Option<&'a Source> {
        self.entry.source.as_ref()
    }

    pub fn documents(&self) -> impl Iterator<Item = &'a Document> + use<'a> {
        self.scanned.selection.documents.iter()
    }

    pub fn is_resource(&self, name: &str) -> bool {
        matches!(&self.entry.kind, Kind::Resource(own) if own == name)
    }

    /// The log of a container that has ended.
    pub fn has_exited(&self) -> bool {
        self.entry.path.ends_with("-exited.log")
    }

    pub fn is(&self, source: &Source) -> bool {
        self.source() == Some(source)
    }

    pub fn is_log_of(&self, subject: &str) -> bool {
        self.source().is_some_and(|source| source.is_log_of(subject))
    }
}

/// What one file says about one node.
pub struct Log<'a> {
    pub file: usize,
    pub node: NodeId,
    pub track: &'a Track,
}
