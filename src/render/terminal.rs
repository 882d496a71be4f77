//! The report for a terminal: a summary that fits the screen, or all of it.

use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::investigation::{is_under_way, path_in_words};
use super::words::extent;
use crate::redact::Report;
use crate::report::{Finding, Node, Shows, State, Status, Step};
use crate::text::{counted, inert_line, shorten};
use crate::vocabulary::Severity;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

#[derive(Clone, Copy)]
pub struct Terminal {
    pub width: usize,
    pub has_colour: bool,
}

/// Wrapped lines, kept until it is known that they fit.
pub struct Page {
    terminal: Terminal,
    lines: Vec<String>,
}

impl Page {
    pub fn new(terminal: Terminal) -> Self {
        Self { terminal: Terminal { width: terminal.width.clamp(30, 120), ..terminal }, lines: Vec::new() }
    }

    /// Later lines are indented as far as `lead` is long.
    pub fn paragraph(&mut self, lead: &str, text: &str, style: Style) {
        let (text, hanging) = (inert_line(text), " ".repeat(lead.chars().count()));
        let options = textwrap::Options::new(self.terminal.width)
            .initial_indent(lead)
            .subsequent_indent(&hanging)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let style = if self.terminal.has_colour { style } else { PLAIN };
        self.lines.extend(textwrap::wrap(&text, options).iter().map(|line| format!("{style}{line}{style:#}")));
    }

    pub fn unwrapped(&mut self, lead: &str, text: &str, style: Style) {
        let style = if self.terminal.has_colour { style } else { PLAIN };
        self.lines.push(format!("{style}{lead}{}{style:#}", inert_line(text)));
    }

    fn one_line(&mut self, lead: &str, text: &str, style: Style) {
        let room = self.terminal.width.saturating_sub(lead.chars().count() + 3);
        self.paragraph(lead, &shorten(&inert_line(text), 0, room), style);
    }

    pub fn blank(&mut self) {
        self.lines.push(String::new());
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.lines.iter().try_for_each(|line| writeln!(out, "{line}"))
    }

    fn head(&mut self, report: &Report, max_nodes: usize) {
        let colour = match report.verdict.status {
            Status::Problems => AnsiColor::Red,
            Status::Inconclusive => AnsiColor::Yellow,
            Status::Healthy => AnsiColor::Green,
        };
        let status = report.verdict.status.to_string().to_uppercase();
        self.paragraph("", &format!("{status}: {}", report.verdict.text), colour.on_default().bold());
        if report.nodes.len() > max_nodes {
            self.paragraph("  ", &report.node_totals(), DIM);
        } else {
            for node in &report.nodes {
                self.paragraph("  ", &node_line(node), DIM);
                self.path("    Path to Ready: ", &node.steps, max_nodes == usize::MAX);
            }
        }
        for node in report
            .nodes
            .iter()
            .filter(|node| report.nodes.len() > max_nodes && is_under_way(&node.steps))
            .take(max_nodes)
        {
            self.path(&format!("    {}: ", inert_line(&node.name)), &node.steps, false);
        }
        self.path("  Path to Ready: ", &report.steps, false);
        if let Some(baseline) = &report.baseline {
            self.paragraph("  ", &format!("Since {}: {}", baseline.input, report.changes()), PLAIN);
        }
    }

    fn path(&mut self, lead: &str, steps: &[Step], is_always_shown: bool) {
        path_in_words(steps)
            .filter(|_| is_always_shown || is_under_way(steps))
            .iter()
            .for_each(|words| self.paragraph(lead, words, PLAIN));
    }

    fn checks(&mut self, finding: &Finding, bytes: usize) {
        finding.shares().iter().for_each(|shares| self.paragraph("   Nodes: ", shares, PLAIN));
        for (suspect, proof) in finding.ruled_out() {
            self.paragraph("   Ruled out: ", &format!("{suspect}: {}", proof.in_a_line(bytes)), DIM);
        }
    }

    fn next(&mut self, report: &Report, limit: usize) {
        if !report.next.is_empty() && limit > 0 {
            self.blank();
            self.paragraph("", "What to send next", BOLD);
        }
        for next in report.next.iter().take(limit) {
            // Unwrapped, so that the block can be pasted into a shell.
            self.lines.push(format!("  # {}", inert_line(&next.why)));
            self.lines.push(format!("  {}", next.command));
        }
    }

    fn title(&mut self, lead: &str, finding: &Finding) {
        let style = match finding.severity {
            _ if !finding.state.is_open() => PLAIN,
            Severity::Critical | Severity::Error => AnsiColor::Red.on_default().bold(),
            Severity::Warning => AnsiColor::Yellow.on_default().bold(),
            Severity::Info => BOLD,
        };
        self.paragraph(lead, &format!("{} [{}]", finding.title, finding.standing()), style);
    }

    fn advice(&mut self, finding: &Finding) {
        self.paragraph("   Cause: ", &finding.cause, PLAIN);
        self.paragraph("   Fix:   ", &finding.fix, PLAIN);
    }

    fn details(&mut self, lead: &str, finding: &Finding) {
        let place = finding.place().map(|place| format!(" on {place}")).unwrap_or_default();
        self.paragraph(lead, &format!("{}{place}: {}; {}", finding.id, finding.reason, finding.extent()), DIM);
    }
}

fn node_line(node: &Node) -> String {
    let parts = [
        Some(node.name.clone()),
        node.other_name().cloned(),
        node.role.map(|role| role.to_string()),
        node.talos.as_ref().map(|version| format!("Talos {version}")),
        node.uptime().map(|uptime| format!("up {uptime}")),
        node.readiness(),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ")
}

/// Shows the most that fits: causes with their advice and a quote, then a line for each further one. The first one's
/// fix is always there.
pub fn summary(report: &Report, terminal: Terminal, height: usize, path: &Path, out: &mut dyn Write) -> io::Result<()> {
    // For the shell's prompt, and the notices on stderr.
    let room = height.saturating_sub(
        1 + report.urgent_notices().into_iter().map(|notice| notice.len() / terminal.width.max(1) + 1).sum::<usize>(),
    );
    let attempts = [(3, 8), (2, 6), (1, 6), (1, 3), (0, 6), (0, 3), (0, 1)]
        .into_iter()
        .map(|(explained, listed)| summary_page(report, terminal, explained, listed));
    let mut page = Page::new(terminal);
    for attempt in attempts {
        page = attempt;
        if page.lines.len() < room {
            break;
        }
    }
    page.write(out)?;
    writeln!(out, "Report: {}", inert_line(&path.to_string_lossy()))
}

fn summary_page(report: &Report, terminal: Terminal, explained: usize, listed: usize) -> Page {
    let mut page = Page::new(terminal);
    page.head(report, 4);
    let causes: Vec<_> = report.causes().collect();
    for (index, cause) in causes.iter().take(listed).enumerate() {
        if index <= explained.max(1) {
            page.blank();
        }
        page.title(&format!("{}. ", index + 1), cause);
        if index < explained {
            page.advice(cause);
            let bytes = page.terminal.width * 3 / 2;
            cause
                .proof(1)
                .iter()
                .take(if index == 0 { 3 } else { 1 })
                .for_each(|evidence| page.paragraph("   Proof: ", &evidence.glimpse(bytes), DIM));
            if index == 0 && explained > 1 {
                page.checks(cause, bytes / 3);
            }
        } else if index == 0 {
            page.paragraph("   Fix: ", &cause.fix, PLAIN);
        }
    }
    if causes.is_empty() {
        report.unknown.iter().filter(|unknown| unknown.ongoing).take(3).enumerate().for_each(|(index, unknown)| {
            page.one_line("  ? ", &unknown.template, PLAIN);
            if index < explained {
                unknown.provenance.write(&mut page, "    ");
            }
        });
    }
    page.guesses(report, usize::from(causes.is_empty() && explained > 0), listed.min(3));
    page.unmatched(
        &report.unmatched_besides_errors(if causes.is_empty() { 3 } else { 0 }),
        listed,
        page.terminal.width * 3 / 2,
    );
    page.next(report, if listed > 3 { 2 } else { 0 });
    let in_state = |state| report.findings.iter().filter(|finding| finding.state == state).count();
    let symptoms = report.findings.iter().filter(|finding| finding.is_open() && finding.root.is_some()).count();
    let rest = [
        (causes.len().saturating_sub(listed), "more open cause"),
        (symptoms, "symptom"),
        (in_state(State::Resolved), "resolved finding"),
        (in_state(State::Harmless), "harmless finding"),
        (report.unknown.len(), "unrecognised error"),
    ];
    let rest: Vec<String> =
        rest.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    page.blank();
    if !rest.is_empty() {
        page.paragraph("", &format!("Also in the report: {}.", rest.join(", ")), DIM);
    }
    page
}

pub fn text(report: &Report, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    const LAST_ERRORS: usize = 4;
    const DIFFERENCES: usize = 15;
    const UNKNOWN_ROWS: usize = 10;
    let mut page = Page::new(terminal);
    page.head(report, usize::MAX);
    report.releases.iter().for_each(|release| page.paragraph("  ", &release.text, DIM));
    report.notices.iter().for_each(|notice| page.paragraph("  Note: ", &notice.text, PLAIN));
    for (index, cause) in report.causes().enumerate() {
        page.blank();
        page.title(&format!("{}. ", index + 1), cause);
        page.details("   ", cause);
        page.advice(cause);
        for evidence in cause.proof(LAST_ERRORS) {
            let lead = if evidence.shows == Shows::LastError { "   Before: " } else { "   Proof: " };
            let names = evidence.member_names().map(|names| format!(" [{names}]")).unwrap_or_default();
            page.paragraph(lead, &format!("{}: {}{names}", evidence.place(), evidence.glimpse(400)), DIM);
        }
        page.checks(cause, 160);
        cause.provenance.write(&mut page, "   ");
        report.symptoms(cause).for_each(|symptom| {
            page.paragraph("   Leads to: ", &format!("{} [{}]", symptom.title, symptom.standing()), PLAIN);
            symptom.provenance.write(&mut page, "     ");
        });
        report
            .further_fixes(cause)
            .for_each(|symptom| page.paragraph("   Then: ", &format!("{}. {}", symptom.title, symptom.fix), PLAIN));
    }
    page.guesses(report, usize::MAX, usize::MAX);
    page.unmatched(&report.unmatched_besides_errors(0), usize::MAX, 400);
    page.next(report, usize::MAX);
    let (harmless, others): (Vec<_>, Vec<_>) =
        report.other_findings().into_iter().partition(|finding| finding.state == State::Harmless);
    let mut section = |title: &str, is_empty: bool, fill: &dyn Fn(&mut Page)| {
        if !is_empty {
            page.blank();
            page.paragraph("", title, BOLD);
            fill(&mut page);
        }
    };
    section("Resolved or informational", others.is_empty(), &|page| {
        for finding in &others {
            page.title("- ", finding);
            page.details("  ", finding);
            finding.provenance.write(page, "  ");
        }
    });
    let changes = report.baseline.as_ref().map_or(&[][..], |baseline| &baseline.facts);
    section("Changed facts", changes.is_empty(), &|page| {
        changes.iter().for_each(|change| page.paragraph("- ", &change.sentence(), PLAIN))
    });
    section("Where the nodes differ", report.differences.is_empty(), &|page| {
        for difference in report.differences.iter().take(DIFFERENCES) {
            let variants: Vec<String> =
                difference.variants().into_iter().map(|(value, nodes)| format!("{value} on {nodes}")).collect();
            page.paragraph(
                "- ",
                &format!("{}: {}", difference.name, variants[..variants.len().min(4)].join("; ")),
                PLAIN,
            );
        }
    });
    section("Unrecognised errors", report.unknown.is_empty(), &|page| {
        for unknown in report.unknown.iter().take(UNKNOWN_ROWS) {
            page.paragraph("- ", &unknown.template, PLAIN);
            let place = unknown.evidence.first().map(|evidence| evidence.place()).unwrap_or_default();
            let change = unknown.change.map(|change| format!("{change}; ")).unwrap_or_default();
            let ongoing = if unknown.ongoing { "still going on; " } else { "" };
            page.paragraph(
                "  ",
                &format!("{change}{ongoing}{}; {place}", extent(unknown.count, unknown.first, unknown.last)),
                DIM,
            );
            unknown.provenance.write(page, "  ");
        }
    });
    page.blank();
    let hidden = format!(
        "{} and {}",
        counted(harmless.len(), "harmless finding"),
        counted(report.unknown.len().saturating_sub(UNKNOWN_ROWS), "more unrecognised error")
    );
    page.paragraph("", &format!("Left out: {hidden}. {}", report.redaction_note()), DIM);
    page.write(out)
}

/// `talosdiag diff`
pub fn differences(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if report.differences.is_empty() {
        let nodes = counted(report.nodes.len(), "node");
        return writeln!(
            out,
            "The input shows {nodes}, {}.",
            if report.nodes.len() > 1 { "and no fact in which they differ" } else { "so there is nothing to compare" }
        );
    }
    let mut rows = vec![["FACT", "VALUE", "NODES"].map(String::from).to_vec()];
    for difference in &report.differences {
        let names = std::iter::once(difference.name.clone()).chain(std::iter::repeat(String::new()));
        rows.extend(names.zip(difference.variants()).map(|(name, (value, nodes))| vec![name, value, nodes]));
    }
    super::table::table(&rows, out)
}
