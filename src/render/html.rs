//! The page: one file that works offline and without scripts.

use std::cell::Cell;
use std::io::{self, Write};

use askama::Template;

use super::advice::{self, Block};
use super::assets::Assets;
use super::changes::{self, Changes};
use super::plot::{self, Plot};
use super::script_data::{self, NodeNumbers};
use super::timeline::{self, Chart};
use super::words::{clock, paragraphs, spans};
use crate::redact::Report;
use crate::report::{Axis, Evidence, Fact, Finding, MarkKind, Node, NoticeKind, State, Status, Step, StepStatus};
use crate::text::counted;

/// Past this, evidence comes without the lines around it, and past twice this only a finding's first line is shown.
const EVIDENCE_BYTES: usize = 2 << 20;
const MAX_FILES: usize = 1000;
const MAX_FACTS: usize = 5000;
const NODES_IN_SIGHT: usize = 6;
/// Of more nodes than fit, this many of those in trouble stay in sight.
const TROUBLED_NODES_IN_SIGHT: usize = 4;
const NAMES_IN_SIGHT: usize = 4;

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    report: &'a Report,
    /// The address of the batch's index.
    index: Option<&'a str>,
    numbers: NodeNumbers<'a>,
    changes: Option<Changes<'a>>,
    assets: Assets,
    causes: Vec<&'a Finding>,
    closed: Vec<&'a Finding>,
    harmless: Vec<&'a Finding>,
    charts: Vec<Chart<'a>>,
    /// JSON for the script.
    data: String,
    spent: Cell<usize>,
}

pub fn write(report: &Report, index: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    let (harmless, closed) = report.other_findings();
    let numbers = NodeNumbers::of(report);
    // Without `<`, nothing in the data can end its script element.
    let data = script_data::of(report, &numbers, super::markdown::comment(report)).to_string().replace('<', "\\u003c");
    let page = Page {
        report,
        index,
        numbers,
        changes: changes::of(report),
        assets: Assets::new(),
        causes: report.causes().collect(),
        closed,
        harmless,
        charts: timeline::charts(report),
        data,
        spent: Cell::new(0),
    };
    out.write_all(page.render().map_err(io::Error::other)?.as_bytes())
}

impl<'a> Page<'a> {
    fn quotes<'e>(&self, evidence: &'e [Evidence]) -> &'e [Evidence] {
        if self.spent.get() > 2 * EVIDENCE_BYTES { &evidence[..evidence.len().min(1)] } else { evidence }
    }

    /// Each node's first line, unless the finding quotes it anyway.
    fn first_lines(&self, finding: &'a Finding) -> Vec<&'a Evidence> {
        let mut episodes: Vec<_> = finding.episodes.iter().filter(|_| finding.state != State::Harmless).collect();
        episodes.sort_by_key(|episode| (episode.span.axis, episode.span.start));
        let mut nodes = std::collections::HashSet::new();
        let is_new = |line: &&Evidence| finding.evidence.iter().all(|known| known.place() != line.place());
        let lines = episodes.into_iter().filter_map(|episode| Some((&episode.node, episode.evidence.as_deref()?)));
        // Captured state may date from before the logs, and is not their first line.
        let logged = lines.filter(|(_, line)| line.shows == crate::report::Shows::Failure);
        logged.filter(|(node, _)| nodes.insert(*node)).map(|(_, line)| line).filter(is_new).collect()
    }

    /// Of several findings with the id of a cause, those on the same nodes.
    fn explanations(&self, finding: &'a Finding) -> Vec<&'a Finding> {
        let with_id = |id: &'a String| {
            let all = self.report.findings.iter().filter(|other| other.id == *id && other.key != finding.key);
            all.min_by_key(|other| {
                let is_in_tree =
                    finding.root.is_some() && [other.root.as_ref(), Some(&other.key)].contains(&finding.root.as_ref());
                (!is_in_tree, !other.nodes.iter().any(|node| finding.nodes.contains(node)))
            })
        };
        finding.caused_by.iter().filter_map(with_id).collect()
    }

    /// A cause without a measure shows that of its first symptom that has one.
    fn plot(&self, finding: &'a Finding) -> Option<(&'a Finding, Plot<'a>)> {
        std::iter::once(finding)
            .chain(self.report.symptoms(finding))
            .find_map(|measured| Some((measured, plot::of(measured)?)))
    }

    /// Those in sight, and those that are folded.
    fn nodes(&self) -> (Vec<&'a Node>, Vec<&'a Node>) {
        let nodes = &self.report.nodes;
        let mut troubled = 0;
        nodes.iter().partition(|node| {
            let is_troubled = node.ready == Some(false) || node.is_blocked();
            troubled += usize::from(is_troubled);
            nodes.len() <= NODES_IN_SIGHT || (is_troubled && troubled <= TROUBLED_NODES_IN_SIGHT)
        })
    }

    /// Charges the evidence to the page's size.
    fn shows_context(&self, evidence: &Evidence) -> bool {
        let shows = self.spent.get() < EVIDENCE_BYTES && evidence.context.len() > 1;
        let context: usize = evidence.context.iter().map(|line| line.text.len() + 40).sum();
        self.spent.set(self.spent.get() + evidence.text.len() + 300 + if shows { context } else { 0 });
        shows
    }

    fn facts_by_node(&self) -> impl Iterator<Item = &'a [Fact]> {
        self.report.facts[..self.report.facts.len().min(MAX_FACTS)].chunk_by(|a, b| a.node == b.node)
    }

    fn notes(&self) -> Vec<&'a str> {
        self.report.notices_of(NoticeKind::Credential).chain(self.report.notices_of(NoticeKind::Remark)).collect()
    }

    fn in_groups(&self, facts: &'a [Fact]) -> impl Iterator<Item = &'a [Fact]> {
        facts.chunk_by(|a, b| a.group == b.group)
    }

    fn has_mark(&self, kind: MarkKind) -> bool {
        self.report.marks.iter().any(|mark| mark.kind == kind)
    }

    fn left_out(&self) -> String {
        let report = self.report;
        let some = |count: usize, noun: &str| (count > 0).then(|| counted(count, noun));
        let parts = [
            Some("all but a sample of each finding's lines".into()),
            (self.spent.get() >= EVIDENCE_BYTES)
                .then(|| "some evidence and its context, to keep the page small".into()),
            timeline::is_thinned(report).then(|| "the gaps between some episodes".into()),
            (report.unknown_omitted > 0)
                .then(|| format!("{} of lower-ranked unrecognised errors", counted(report.unknown_omitted, "line"))),
            some(report.facts.len().saturating_sub(MAX_FACTS), "fact"),
            some(report.files.len().saturating_sub(MAX_FILES), "file name"),
        ];
        parts.into_iter().flatten().collect::<Vec<String>>().join("; ")
    }
}

fn count_steps(steps: &[Step], status: StepStatus) -> usize {
    steps.iter().filter(|step| step.status == status).count()
}

fn utc(millis: i64) -> String {
    chrono::DateTime::from_timestamp_millis(millis).as_ref().map(clock).unwrap_or_default()
}

/// A user's own signature could give any scheme.
fn is_web_link(link: &str) -> bool {
    link.starts_with("https://") || link.starts_with("http://")
}

fn link_label(link: &str) -> String {
    let parts: Vec<&str> = link.trim_end_matches('/').split('/').skip(2).collect();
    match parts[..] {
        ["github.com", _, repository, "issues" | "pull" | "discussions", number] => format!("{repository} #{number}"),
        ["github.com", _, repository, .., file] => format!("{repository}: {file}"),
        [host, .., page] => format!("{host}: {page}"),
        _ => parts.concat(),
    }
}

pub fn status_sign(status: Status) -> &'static str {
    match status {
        Status::Problems => "✕",
        Status::Inconclusive => "?",
        Status::Healthy => "✓",
    }
}
