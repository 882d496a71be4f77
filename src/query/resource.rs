//! One resource, masked as text so that its names and values are seen together, and then read again.

use serde_json::Value;

use crate::redact::Masker;
use crate::secret::{self, HiddenLines};
use crate::snapshot::{Document, parse_yaml, text_of};

pub struct Resource {
    pub node: Option<String>,
    pub value: Value,
    text: String,
}

pub fn id_of(value: &Value) -> String {
    ["/metadata/id", "/metadata/name", "/id", "/member"]
        .iter()
        .find_map(|pointer| text_of(value.pointer(pointer)?))
        .unwrap_or_default()
}

impl Resource {
    pub fn masked<'a>(
        found: impl Iterator<Item = (Option<&'a str>, &'a Document, &'a HiddenLines)>,
        masker: &mut Masker,
    ) -> Vec<Self> {
        let mut texts = Vec::new();
        for (node, document, hidden) in found {
            texts.extend([node.unwrap_or_default().to_owned(), shown_text(document, hidden, masker)]);
        }
        masker.mask_all(&mut texts);
        let resource = |pair: &[String]| Self {
            node: Some(pair[0].clone()).filter(|node| !node.is_empty()),
            value: parse_yaml(&pair[1]).unwrap_or_default(),
            text: pair[1].clone(),
        };
        texts.chunks_exact(2).map(resource).collect()
    }

    pub fn is_redacted(&self) -> bool {
        self.value["spec"] == "<REDACTED>"
    }

    /// Kubernetes's objects belong to no node.
    fn node_key(&self) -> Option<&String> {
        self.node.as_ref().filter(|_| self.value["metadata"]["name"].is_null() && self.value["node"].is_null())
    }

    pub fn yaml(&self) -> String {
        self.node_key().map(|node| format!("node: {node}\n")).unwrap_or_default() + &self.text
    }

    pub fn json(&self) -> Value {
        let mut value = self.value.clone();
        value
            .as_object_mut()
            .zip(self.node_key())
            .into_iter()
            .for_each(|(fields, node)| _ = fields.insert("node".into(), node.as_str().into()));
        value
    }
}

fn shown_text(document: &Document, hidden: &HiddenLines, masker: &mut Masker) -> String {
    let mut text = String::new();
    if document.text.is_table() {
        write_yaml(
            &document.value,
            "",
            &|pointer| !masker.is_on() || secret::is_shown(&document.resource, pointer),
            &mut text,
        );
        return text.trim_start().to_owned() + "\n";
    }
    // An item of a list, or a pasted document, stands at some indent.
    let indent = document.text.raw.bytes().take_while(|byte| *byte == b' ').count();
    for (number, line) in (document.text.first_line..).zip(document.text.raw.lines()) {
        let shown = masker.hide(line, hidden.at(number));
        if !shown.is_empty() {
            text.extend([
                shown.get(indent..).filter(|_| shown.len() - shown.trim_start().len() >= indent).unwrap_or(&shown),
                "\n",
            ]);
        }
    }
    text
}

/// For a table's row, which has no YAML of its own. JSON's scalars and lists are YAML too.
fn write_yaml(value: &Value, pointer: &str, is_shown: &dyn Fn(&str) -> bool, text: &mut String) {
    match value.as_object().filter(|fields| !fields.is_empty()) {
        Some(fields) => {
            for (key, inner) in fields.iter().filter(|(_, inner)| !inner.is_null()) {
                text.extend(["\n", &"    ".repeat(pointer.matches('/').count()), key, ":"]);
                write_yaml(inner, &format!("{pointer}/{}", key.replace('/', "~1")), is_shown, text);
            }
        }
        None if value.is_string() && !is_shown(pointer) => text.push_str(" masked-part"),
        None => text.extend([" ", &value.to_string()]),
    }
}
