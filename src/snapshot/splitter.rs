//! Cuts YAML into single resources and list items, line by line. One at a time keeps memory flat, finds them among
//! prose, and lets a damaged one lose only itself.

use serde_json::Value;

use super::catalogue::short_type;
use super::document::{CONFIG, Document, Sink, Text, text_of};
use super::yaml_event::MAX_DEPTH;
use super::{plain_yaml, yaml};
use crate::record::MAX_LINE_BYTES;

const MAX_DOCUMENT_BYTES: usize = 8 << 20;
/// What stands around the items of a Kubernetes list.
const LIST_KEYS: [&str; 3] = ["apiVersion", "kind", "items"];

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Keys in block style.
    Keys,
    Item,
    /// A machine config's document, or a patch.
    Config,
    /// Flow style or garbage, in a file that should hold only resources.
    Other,
}

struct Chunk {
    first_line: u64,
    next_line: u64,
    text: String,
    indent: usize,
    shape: Shape,
    has_metadata: bool,
    has_cut_line: bool,
    /// The indent of the `managedFields` key that is being passed over.
    skipping: Option<usize>,
}

#[derive(Default)]
pub struct Splitter {
    /// The type that the file's name gives. Without one, the text is a paste and most of it is not YAML.
    resource: Option<String>,
    only_checks: bool,
    chunk: Option<Chunk>,
    /// Just after `items:`.
    expects_item: bool,
}

impl Splitter {
    pub fn of_type(resource: &str) -> Self {
        Self { resource: Some(resource.into()), ..Self::default() }
    }

    /// For a type that nothing reads: it yields no documents, but still refuses the damaged ones.
    pub fn checking(resource: &str) -> Self {
        Self { only_checks: true, ..Self::of_type(resource) }
    }

    pub fn push(&mut self, number: u64, line: &str, sink: &mut dyn Sink) {
        let indent = line.bytes().take_while(|byte| *byte == b' ').count();
        let content = &line[indent..];
        let is_file = self.resource.is_some();
        if let Some(chunk) = &mut self.chunk {
            if chunk.continues_with(indent, content, is_file) {
                return chunk.append(number, indent, line);
            }
            self.expects_item = chunk.shape == Shape::Item && chunk.indent == indent;
            self.finish(sink);
        }
        if is_file && (content.trim().is_empty() || content.starts_with('#')) {
            return;
        }
        let is_item = self.expects_item && content.starts_with("- ");
        self.expects_item = content.trim_end() == "items:";
        let shape = match () {
            () if is_item => Shape::Item,
            () if !is_file && starts_config(content) => Shape::Config,
            () if is_metadata(content) || content.starts_with("node: ") => Shape::Keys,
            () if !is_file || self.expects_item || is_separator(content) => return,
            () if is_key(content) => Shape::Keys,
            () => Shape::Other,
        };
        let chunk = self.chunk.insert(Chunk {
            first_line: number,
            next_line: number,
            text: String::new(),
            indent,
            shape,
            has_metadata: is_metadata(content),
            has_cut_line: false,
            skipping: None,
        });
        chunk.append(number, indent, line);
    }

    /// Whether the line goes on with `managedFields`, which names keys and holds no values.
    pub fn passes_over(&self, line: &[u8]) -> bool {
        let inside = self.chunk.as_ref().and_then(|chunk| line.get(..=chunk.skipping?));
        inside.is_some_and(|indent| indent.iter().all(|byte| *byte == b' '))
    }

    pub fn is_in_config(&self) -> bool {
        self.chunk.as_ref().is_some_and(|chunk| chunk.shape == Shape::Config)
    }

    pub fn finish(&mut self, sink: &mut dyn Sink) {
        let Some(mut chunk) = self.chunk.take() else { return };
        let is_too_large = chunk.text.len() > MAX_DOCUMENT_BYTES;
        // Our own limits are no damage, and take nothing from a type that is not read.
        if self.only_checks
            && (is_too_large || chunk.has_cut_line || (chunk.has_metadata && plain_yaml::is_surely_valid(&chunk.text)))
        {
            return;
        }
        if is_too_large {
            return sink.refused(chunk.first_line, "is larger than 8 MiB, the limit for one YAML document");
        }
        if chunk.shape == Shape::Config {
            return deliver_config(chunk, sink);
        }
        if chunk.shape == Shape::Item {
            chunk.text.replace_range(chunk.indent..=chunk.indent, " ");
        }
        let fault = match yaml::value(&chunk.text) {
            Ok(value) => match self.resource.as_ref().and_then(|_| misfit(&value)) {
                Some(fault) => fault.into(),
                None => return self.deliver(chunk, value, sink),
            },
            Err(yaml::Fault::TooDeep) => format!("is nested more than {} deep, the limit for YAML", MAX_DEPTH),
            Err(yaml::Fault::Malformed) if self.resource.is_some() || names_a_type(&chunk.text) => {
                "is not valid YAML".into()
            }
            Err(yaml::Fault::Malformed) => return,
        };
        sink.refused(chunk.first_line, &fault);
    }

    fn deliver(&self, chunk: Chunk, value: Value, sink: &mut dyn Sink) {
        if self.only_checks || (self.resource.is_some() && value.get("metadata").is_none()) {
            return;
        }
        let Some(resource) = self.resource.clone().or_else(|| type_of(&value)) else { return };
        // A Kubernetes list has `metadata` of its own, beside its items.
        if matches!(resource.as_str(), "nodes" | "pods")
            && chunk.shape != Shape::Item
            && value.get("spec").or(value.get("status")).is_none()
        {
            return;
        }
        let names_node = match resource.as_str() {
            "nodes" => "/metadata/name",
            "pods" => "/spec/nodeName",
            _ if resource.ends_with(".omni.sidero.dev")
                && resource.contains("machine")
                && !resource.contains("machineset") =>
            {
                let label = "/metadata/labels/omni.sidero.dev~1machine";
                if value.pointer(label).is_some() { label } else { "/metadata/id" }
            }
            _ => "/node",
        };
        let node = value.pointer(names_node).and_then(text_of);
        sink.document(Document { resource, node, value, text: Text::yaml(chunk.first_line, chunk.text) });
    }
}

fn starts_config(content: &str) -> bool {
    let stands_alone = |rest: &str| rest.split(" #").next().unwrap_or_default().trim_end().is_empty();
    let openings = ["machine:", "cluster:", "version: v1alpha1", "apiVersion: v1alpha1"];
    openings.iter().filter_map(|opening| content.strip_prefix(opening)).any(stands_alone)
        || content.strip_prefix("- op: ").is_some_and(|rest| !rest.trim().is_empty())
}

/// Syntax is left to `talosctl validate`, and a paste may show only part of a config, so a fault is no loss.
fn deliver_config(chunk: Chunk, sink: &mut dyn Sink) {
    if let Ok(value) = yaml::value(&chunk.text) {
        sink.document(Document {
            resource: CONFIG.into(),
            node: None,
            value,
            text: Text::yaml(chunk.first_line, chunk.text),
        });
    }
}

/// Why a value that parses has no place in a file of resources.
fn misfit(value: &Value) -> Option<&'static str> {
    let Some(keys) = value.as_object() else { return Some("is not valid YAML for a resource, but loose text") };
    if value["items"].as_array().is_some_and(|items| !items.is_empty()) {
        return Some("is a list in YAML's flow style or in JSON, which is not read");
    }
    let is_fine = value["metadata"].is_object() || keys.keys().all(|key| LIST_KEYS.contains(&key.as_str()));
    (!is_fine).then_some("is not valid YAML for a resource, since it has no metadata")
}

fn is_metadata(content: &str) -> bool {
    content.strip_prefix("metadata:").is_some_and(|rest| matches!(rest.trim_start().bytes().next(), None | Some(b'{')))
}

fn is_separator(content: &str) -> bool {
    let rest = content.strip_prefix("---").or_else(|| content.strip_prefix("..."));
    rest.is_some_and(|rest| rest.trim().is_empty() || rest.starts_with(" #"))
}

fn is_key(content: &str) -> bool {
    let rest = content.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    rest.len() < content.len() && (rest == ":" || rest.starts_with(": "))
}

/// Whether pasted text that does not parse was meant as a resource, and is not prose or some other YAML.
fn names_a_type(text: &str) -> bool {
    let is_group = |name: &str| [".talos.dev", ".sidero.dev", ".cosi.dev"].iter().any(|group| name.contains(group));
    let has_type = text.split("type: ").skip(1).filter_map(|rest| rest.split_whitespace().next()).any(is_group);
    has_type || text.contains(" nodeInfo:") || text.contains(" containerStatuses:")
}

impl Chunk {
    fn continues_with(&mut self, indent: usize, content: &str, is_file: bool) -> bool {
        // An indent of tabs is an error for the parser to find, but in a paste it may also be a stack trace.
        let is_tabbed = content.starts_with('\t') && (is_file || content.contains(':') && self.has_metadata);
        if indent > self.indent || content.is_empty() || is_tabbed || (is_file && content.starts_with('#')) {
            return true;
        }
        let starts_next = is_metadata(content) || content.starts_with("node: ") || content.trim_end() == "items:";
        match self.shape {
            Shape::Item => false,
            Shape::Config if content.starts_with('#') => true,
            Shape::Config => {
                indent == self.indent
                    && (is_key(content) || content.starts_with("- "))
                    && !starts_next
                    && !content.starts_with("Error:")
            }
            Shape::Other => !starts_next && !is_separator(content),
            Shape::Keys if indent < self.indent => false,
            Shape::Keys if is_metadata(content) => !std::mem::replace(&mut self.has_metadata, true),
            Shape::Keys if is_file => !starts_next && (is_key(content) || content.starts_with("- ")),
            Shape::Keys => content.starts_with("spec:") || content.starts_with("status:"),
        }
    }

    /// `managedFields` is half of a pod's text and nothing reads it, so its lines become blank.
    fn append(&mut self, number: u64, indent: usize, line: &str) {
        let content = &line[indent..];
        self.has_cut_line |= line.len() >= MAX_LINE_BYTES;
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
        return Some(short_type(cosi_type));
    }
    [("/status/nodeInfo", "nodes"), ("/spec/containers", "pods")]
        .into_iter()
        .find_map(|(pointer, resource)| document.pointer(pointer).map(|_| resource.into()))
}
