//! What the page's script draws from. `templates/data.js` describes its shape.

use std::borrow::Borrow;
use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::timeline::{MARKS, is_thinned, log_name};
use crate::report::{Contents, Evidence, Finding, State};

/// The lines of bars and milestones come without context past the first, and are shortened past the second.
/// Those of harmless findings are always short.
const CONTEXT_BYTES: usize = 500_000;
const FULL_QUOTE_BYTES: usize = 1_000_000;
const SHORT_QUOTE_BYTES: usize = 300;

/// The page names a node by its place in this list, which keeps it small and an attribute free of input.
pub struct NodeNumbers<'a> {
    names: Vec<&'a str>,
    numbers: HashMap<&'a str, usize>,
}

impl<'a> NodeNumbers<'a> {
    pub fn of(report: &'a Contents) -> Self {
        let mut names: Vec<&str> = report.nodes.iter().map(|node| node.name.as_str()).collect();
        let mut numbers: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
        let of_findings = report.findings.iter().flat_map(|finding| &finding.nodes);
        for name in of_findings.chain(report.unknown.iter().flat_map(|unknown| &unknown.nodes)) {
            numbers.entry(name).or_insert_with(|| {
                names.push(name);
                names.len() - 1
            });
        }
        Self { names, numbers }
    }

    /// -1 for none.
    pub fn one<'n>(&self, name: impl Borrow<Option<&'n str>>) -> i64 {
        name.borrow().map_or(-1, |name| self.named(name))
    }

    pub fn named(&self, name: &str) -> i64 {
        self.numbers.get(name).map_or(-1, |number| *number as i64)
    }

    /// A node's files lie in a folder of its name.
    pub fn of_path(&self, path: &str) -> i64 {
        self.one(path.split('/').find(|folder| self.numbers.contains_key(folder)))
    }

    pub fn all(&self, names: &[String]) -> String {
        names.iter().map(|name| self.named(name).to_string()).collect::<Vec<_>>().join(" ")
    }
}

struct Writer<'a> {
    nodes: &'a NodeNumbers<'a>,
    is_thinned: bool,
    spent: usize,
}

pub fn of(report: &Contents, nodes: &NodeNumbers, markdown: String) -> Value {
    let mut writer = Writer { nodes, is_thinned: is_thinned(report), spent: 0 };
    let node = |(number, name): (usize, &&str)| {
        let node = report.nodes.get(number);
        let booted = node.and_then(|node| node.booted).map(|time| time.timestamp_millis());
        json!({ "name": name, "hostname": node.and_then(|node| node.other_name()), "booted": booted })
    };
    let findings: Vec<Value> = report.findings.iter().map(|finding| writer.finding(finding)).collect();
    let marks = report.marks.iter().map(|mark| {
        let quote = writer.quote(mark.evidence.as_ref(), true);
        json!([nodes.one(mark.node.as_deref()), mark.span.axis, mark.span.start, mark.kind, quote])
    });
    let coverage = report.coverage.iter().map(|log| {
        json!([nodes.one(log.node.as_deref()), log.span.axis, log.span.start, log.span.end, log_name(&log.path)])
    });
    let signs = MARKS.iter().map(|(kind, sign, name)| (kind.to_string(), json!([sign, name])));
    json!({
        "markdown": markdown,
        "nodes": nodes.names.iter().enumerate().map(node).collect::<Vec<_>>(),
        "findings": findings,
        "coverage": coverage.collect::<Vec<_>>(),
        "marks": marks.collect::<Vec<_>>(),
        "signs": signs.collect::<serde_json::Map<_, _>>(),
    })
}

impl Writer<'_> {
    fn finding(&mut self, finding: &Finding) -> Value {
        let is_thinned = self.is_thinned;
        let groups = finding.episodes.chunk_by(|a, b| is_thinned && a.node == b.node && a.span.axis == b.span.axis);
        let episodes = groups.map(|group| {
            let first = &group[0];
            json!([
                self.nodes.one(first.node.as_deref()),
                first.span.axis,
                group.iter().map(|episode| episode.span.start).min(),
                group.iter().map(|episode| episode.span.end).max(),
                group.iter().map(|episode| episode.count).sum::<u64>(),
                if group.len() == 1 { first.runs.as_slice() } else { &[] },
                self.quote(first.evidence.as_deref(), finding.state != State::Harmless),
            ])
        });
        json!({
            "key": finding.key,
            "title": finding.title.replace('`', ""),
            "severity": finding.severity,
            "state": finding.state,
            "root": finding.root,
            "logs": finding.evidence.iter().map(|evidence| log_name(&evidence.path)).collect::<BTreeSet<_>>(),
            "episodes": episodes.collect::<Vec<_>>(),
        })
    }

    fn quote(&mut self, evidence: Option<&Evidence>, is_notable: bool) -> Option<Value> {
        let evidence = evidence?;
        let text = if is_notable && self.spent < FULL_QUOTE_BYTES {
            evidence.text.clone()
        } else {
            evidence.glimpse(SHORT_QUOTE_BYTES)
        };
        let has_context = is_notable && self.spent < CONTEXT_BYTES && evidence.context.len() > 1;
        let context: Vec<_> =
            evidence.context.iter().filter(|_| has_context).map(|line| (line.line, &line.text)).collect();
        self.spent += evidence.path.len() + text.len() + context.iter().map(|(_, text)| text.len()).sum::<usize>();
        Some(json!([evidence.path, evidence.line, text, context]))
    }
}
