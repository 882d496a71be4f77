//! The parts of a node. `data/upstream/components.toml` explains the fields.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::report::ComponentKind;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    controller: Vec<Row>,
    service: Vec<Row>,
    pod: Vec<Row>,
    kernel: Vec<Row>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Row {
    pub names: Vec<String>,
    pub title: Option<String>,
    pub does: String,
    pub command: Option<String>,
    pub callers: Vec<String>,
    pub marks: Vec<String>,
}

pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| crate::embedded::table!("components"));

impl Catalogue {
    pub fn rows(&self, kind: ComponentKind) -> &[Row] {
        match kind {
            ComponentKind::Controller => &self.controller,
            ComponentKind::Service => &self.service,
            ComponentKind::Pod => &self.pod,
            ComponentKind::Kernel => &self.kernel,
        }
    }

    pub fn row(&self, kind: ComponentKind, name: &str) -> Option<&Row> {
        self.rows(kind).iter().find(|row| row.names.iter().any(|pattern| fits(pattern, name)))
    }

    /// Whether it has more to say of this name than of any.
    pub fn knows(&self, kind: ComponentKind, name: &str) -> bool {
        self.row(kind, name).is_some_and(|row| row.names != ["*"])
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(end), _) => name.ends_with(end),
        (_, Some(start)) => name.starts_with(start),
        _ => name == pattern,
    }
}

#[cfg(test)]
mod tests {
    use super::super::controllers::TABLE;
    use super::*;

    #[test]
    fn every_controller_has_a_sentence_and_every_sentence_a_controller() {
        assert!(TABLE.len() > 200);
        for name in TABLE.keys() {
            assert!(CATALOGUE.knows(ComponentKind::Controller, name), "{name}");
        }
        for pattern in CATALOGUE.controller.iter().flat_map(|row| &row.names) {
            assert!(TABLE.keys().any(|name| fits(pattern, name)), "{pattern}");
        }
    }
}
