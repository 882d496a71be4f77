//! Where an error comes from, as labelled rows that each format sets in its own way.

use crate::report::{Component, ComponentKind, Printed, Provenance};
use crate::text::counted;

const SITES: usize = 6;
const FIXES: usize = 3;

pub struct Row {
    pub label: &'static str,
    pub parts: Vec<Part>,
}

/// Only `Words` are our own.
pub enum Part {
    Words(String),
    Code(String),
    Link(String),
}

use Part::{Code, Link, Words};

impl Provenance {
    pub(super) fn rows(&self) -> Vec<Row> {
        self.component.iter().flat_map(component_rows).chain(self.source.iter().flat_map(source_rows)).collect()
    }
}

impl Part {
    pub fn text(&self) -> &str {
        let (Words(text) | Code(text) | Link(text)) = self;
        text
    }
}

fn component_rows(component: &Component) -> Vec<Row> {
    let label = match component.kind {
        ComponentKind::Controller => "Controller",
        ComponentKind::Service => "Service",
        ComponentKind::Pod => "Pod",
        ComponentKind::Kernel => "Kernel",
    };
    let mut rows = vec![
        Row { label, parts: vec![Code(component.name.clone()), Words(format!("- {}", component.does))] },
        Row { label: "More", parts: vec![Code(component.command.clone())] },
    ];
    rows.extend(component.link.clone().map(|link| Row { label: "Code", parts: vec![Link(link)] }));
    rows
}

fn source_rows(printed: &Printed) -> Vec<Row> {
    let mut rows = Vec::new();
    if printed.sites.is_empty() {
        let words = format!("not found in Talos {}; a library or another program may print it", printed.tag);
        rows.push(Row { label: "Printed at", parts: vec![Words(words)] });
    }
    // The innermost links say the most.
    for site in &printed.sites[printed.sites.len().saturating_sub(SITES)..] {
        let mut parts = vec![Code(format!("{}:{}", site.file, site.line)), Words(format!("in {}", printed.tag))];
        for other in &site.alternatives {
            let short = other.strip_prefix(&site.file).filter(|line| line.starts_with(':')).unwrap_or(other);
            parts.extend([Words("or".into()), Code(short.into())]);
        }
        rows.push(Row { label: "Printed at", parts });
    }
    for fix in printed.fixes.iter().take(FIXES) {
        let commit = format!("{} {}", fix.commit.get(..9).unwrap_or_default(), fix.subject);
        rows.push(Row { label: "Later fix", parts: vec![Code(commit), Words(format!("in {}", fix.release))] });
    }
    let more = printed.fixes.len().saturating_sub(FIXES) + printed.fixes_omitted;
    if more > 0 {
        rows.push(Row { label: "Later fix", parts: vec![Words(counted(more, "more commit"))] });
    }
    rows
}
