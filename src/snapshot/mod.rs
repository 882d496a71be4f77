//! Captured state: resources, machine configs, Kubernetes lists and tables become documents with line numbers.

mod catalogue;
mod columns;
mod document;
mod plain_yaml;
mod rows;
mod splitter;
mod tables;
mod yaml;
mod yaml_event;

pub use catalogue::{ResourceType, short_type};
pub use document::{CONFIG, Document, Sink, Text, text_of};
pub use splitter::Splitter;
pub use tables::Tables;
pub use yaml::value as parse_yaml;
