//! Cuts YAML into single resources and list items, line by line. One at a time keeps memory flat, finds them among
//! prose, and lets a damaged one lose only itself.

use serde_json::Value;

use super::text_of;
use super::{Document, Sink, Source, yaml};

const MAX_DOCUMENT_BYTES: usize = 8 << 20;

struct Chunk {
    first_line: u64,
    next_line: u64,
    text: String,
    indent: usize,
    is_item: bool,
    has_metadata: bool,
    /// The indent of the `managedFields` key that is being passed over.
    skipping: Option<usize>,
}

#[derive(Default)]
pub struct Splitter {
    /// The type that the file's name gives.
    resource: Option<String>,
    chunk: Option<Chunk>,
    /// Just after `items:`.
    expects_item: bool,
}

impl Splitter {
    pub fn of_type(resource: &str) -> Self {
        Self { resource: Some(resource.into()), ..Self::default() }
    }

    pub fn push(&mut self, number: u64, line: &str, sink: &mut dyn Sink) {
        let content = line.trim_start_matches(' ');
        let indent = line.len() - content.len();
        if let Some(chunk) = &mut self.chunk {
            if chunk.continues_with(indent, content) {
                return chunk.append(number, indent, line);
            }
            self.expects_item = chunk.is_item && chunk.indent == indent;
            self.finish(sink);
        }
        let is_item = self.expects_item && content.starts_with("- ");
        self.expects_item = content == "items:";
        if is_item || content == "metadata:" || content.starts_with("node: ") {
            let has_metadata = content == "metadata:";
            let mut chunk = Chunk {
                first_line: number,
                next_line: number,
                text: String::new(),
                indent,
                is_item,
                has_metadata,
                skipping: None,
            };
            chunk.append(number, indent, line);
            self.chunk = Some(chunk);
        }
    }

    pub fn finish(&mut self, sink: &mut dyn Sink) {
        let Some(Chunk { first_line, mut text, indent, is_item, .. }) = self.chunk.take() else { return };
        if text.len() > MAX_DOCUMENT_BYTES {
            return sink.refused(first_line, "is larger than 8 MiB, the limit for one YAML document");
        }
        if is_item {
            text.replace_range(indent..=indent, " ");
        }
        match yaml::value(&text) {
            Ok(value) => {
                let Some(resource) = self.resource.clone().or_else(|| type_of(&value)) else { return };
                let names_node = match resource.as_str() {
                    "nodes" => "/metadata/name",
                    "pods" => "/spec/nodeName",
                    _ => "/node",
                };
                let node = value.pointer(names_node).and_then(text_of);
                sink.document(Document { resource, node, value, source: Source::yaml(first_line, text) });
            }
            Err(yaml::Fault::TooDeep) => {
                sink.refused(first_line, &format!("is nested more than {} deep, the limit for YAML", yaml::MAX_DEPTH))
            }
            Err(yaml::Fault::Malformed) if self.resource.is_some() => sink.refused(first_line, "is not valid YAML"),
            Err(yaml::Fault::Malformed) => {}
        }
    }
}

impl Chunk {
    fn continues_with(&mut self, indent: usize, content: &str) -> bool {
        if indent > self.indent || content.is_empty() {
            return true;
        }
        let is_first_metadata = content == "metadata:" && !std::mem::replace(&mut self.has_metadata, true);
        !self.is_item
            && indent == self.indent
            && (is_first_metadata || content.starts_with("spec:") || content.starts_with("status:"))
    }

    /// `managedFields` is half of a pod's text and nothing reads it, so its lines become blank.
    fn append(&mut self, number: u64, indent: usize, line: &str) {
        let content = &line[indent..];
        self.skipping = match self.skipping {
            Some(key) if indent > key || (indent == key && content.starts_with("- ")) => return,
            _ if content == "managedFields:" => Some(indent),
            _ => None,
        };
        if self.skipping.is_none() && self.text.len() <= MAX_DOCUMENT_BYTES {
            self.text.extend((self.next_line..number).take(MAX_DOCUMENT_BYTES).map(|_| '\n'));
            self.text.extend([line, "\n"]);
            self.next_line = number + 1;
        }
    }
}

fn type_of(document: &Value) -> Option<String> {
    if let Some(cosi_type) = document.pointer("/metadata/type").and_then(Value::as_str) {
        return Some(super::short_type(cosi_type));
    }
    [("/status/nodeInfo", "nodes"), ("/spec/containers", "pods")]
        .into_iter()
        .find_map(|(pointer, resource)| document.pointer(pointer).map(|_| resource.into()))
}
