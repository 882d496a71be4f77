//! The report for a terminal: a summary that fits the screen, or all of it.

use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::investigation::{is_under_way, path_in_words};
use super::words::{extent, paragraphs};
use crate::redact::Report;
use crate::report::{Evidence, Finding, Node, Shows, State, Status, Step};
use crate::text::{counted, inert_line};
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
        let style = if self.terminal.has_colour { style } else { PLAIN };
        let lines = self.wrap(lead, &inert_line(text), true);
        self.lines.extend(lines.iter().map(|line| format!("{style}{line}{style:#}")));
    }

    /// A cause or a fix, in its paragraphs. A command stays on one line, since half of one can do harm.
    pub fn advice(&mut self, lead: &str, text: &str) {
        // No inert text has it, and it is as wide as a space.
        const GLUE: &str = "\u{2028}";
        let hanging = " ".repeat(lead.chars().count());
        for (index, paragraph) in paragraphs(text).enumerate() {
            if index > 0 {
                self.blank();
            }
            let glue = |(index, part): (usize, &str)| part.replace(' ', if index % 2 == 1 { GLUE } else { " " });
            let glued = inert_line(paragraph).split('`').enumerate().map(glue).collect::<Vec<_>>().join("`");
            let lines = self.wrap(if index == 0 { lead } else { &hanging }, &glued, false);
            self.lines.extend(lines.iter().map(|line| line.replace(GLUE, " ")));
        }
    }

    fn wrap(&self, lead: &str, text: &str, breaks_words: bool) -> Vec<String> {
        let hanging = " ".repeat(lead.chars().count());
        let options = textwrap::Options::new(self.terminal.width)
            .initial_indent(lead)
            .subsequent_indent(&hanging)
            .break_words(breaks_words)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(text, options).into_iter().map(Into::into).collect()
    }

    /// The terminal itself wraps a command that is too long for it.
    fn rows(&self) -> usize {
        self.lines.iter().map(|line| textwrap::core::display_width(line).div_ceil(self.terminal.width).max(1)).sum()
    }

    pub fn unwrapped(&mut self, lead: &str, text: &str, style: Style) {
        let style = if self.terminal.has_colour { style } else { PLAIN };
        self.lines.push(format!("{style}{lead}{}{style:#}", inert_line(text)));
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
        for (nodes, path) in report.unfinished_paths().iter().filter(|_| report.nodes.len() > max_nodes).take(3) {
            self.paragraph("    ", &format!("{nodes}: {path}"), PLAIN);
        }
        let setup = report.setup().into_iter().filter(|(label, _)| *label != "Talos");
        let setup: Vec<String> = setup.map(|(label, values)| format!("{label}: {values}.")).collect();
        if !setup.is_empty() {
            self.paragraph("  ", &setup.join(" "), DIM);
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

    fn proof(&mut self, evidence: &Evidence, bytes: usize) {
        let lead = if evidence.shows == Shows::LastError { "   Before: " } else { "   Proof: " };
        let names = evidence.member_names().map(|names| format!(" [{names}]")).unwrap_or_default();
        self.paragraph(lead, &format!("{}: {}{names}", evidence.place(), evidence.glimpse(bytes)), DIM);
    }

    fn shares(&mut self, finding: &Finding) {
        finding.shares().iter().for_each(|shares| self.paragraph("   Nodes: ", shares, PLAIN));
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

/// How much a summary shows, beside the verdict and the lead's first proof and whole fix.
#[derive(Clone, Copy)]
struct Detail {
    nodes: usize,
    quotes: usize,
    causes: usize,
    commands: usize,
    has_cause: bool,
}

/// Shows the most that fits of what the Markdown shows unfolded. A fix is never cut, even if it does not fit.
pub fn summary(report: &Report, terminal: Terminal, height: usize, path: &Path, out: &mut dyn Write) -> io::Result<()> {
    // For the shell's prompt, and the notices on stderr.
    let room = height.saturating_sub(
        1 + report.urgent_notices().into_iter().map(|notice| notice.len() / terminal.width.max(1) + 1).sum::<usize>(),
    );
    let attempts =
        [(4, 3, 8, 3, true), (1, 2, 6, 2, true), (1, 1, 4, 1, true), (1, 1, 4, 1, false), (1, 1, 1, 0, false)]
            .into_iter()
            .map(|(nodes, quotes, causes, commands, has_cause)| Detail { nodes, quotes, causes, commands, has_cause })
            .map(|detail| summary_page(report, terminal, detail));
    let mut page = Page::new(terminal);
    for attempt in attempts {
        page = attempt;
        if page.rows() < room {
            break;
        }
    }
    page.write(out)?;
    writeln!(out, "Report: {}", inert_line(&path.to_string_lossy()))
}

fn summary_page(report: &Report, terminal: Terminal, detail: Detail) -> Page {
    const QUOTE_BYTES: usize = 240;
    let mut page = Page::new(terminal);
    page.head(report, detail.nodes);
    let causes: Vec<_> = report.causes().collect();
    if let Some(lead) = causes.first() {
        page.blank();
        page.title("1. ", lead);
        lead.proof(1).iter().take(detail.quotes).for_each(|evidence| page.proof(evidence, QUOTE_BYTES));
        if detail.quotes > 1 {
            page.shares(lead);
        }
        let suspects: Vec<&str> = lead.ruled_out().into_iter().map(|(suspect, _)| suspect).collect();
        page.advice("   Ruled out: ", &suspects.join("; "));
        if detail.has_cause {
            page.advice("   Cause: ", &lead.cause);
        }
        page.advice("   Fix:   ", &lead.fix);
    }
    for (index, cause) in causes.iter().enumerate().take(detail.causes).skip(1) {
        if index == 1 {
            page.blank();
        }
        page.title(&format!("{}. ", index + 1), cause);
    }
    let errors = if causes.is_empty() { 3 } else { 0 };
    for (index, unknown) in report.unknown.iter().filter(|unknown| unknown.ongoing).take(errors).enumerate() {
        unknown.evidence.iter().take(1).for_each(|line| page.paragraph("  ? ", &line.glimpse(QUOTE_BYTES), PLAIN));
        if index < detail.quotes && detail.has_cause {
            unknown.provenance.write(&mut page, "    ");
        }
    }
    page.guesses(report, usize::from(causes.is_empty() && detail.has_cause), detail.causes.min(3));
    page.unmatched(&report.unmatched_besides_errors(errors), detail.causes, QUOTE_BYTES);
    page.next(report, detail.commands);
    let in_state = |state| report.findings.iter().filter(|finding| finding.state == state).count();
    let symptoms = report.findings.iter().filter(|finding| finding.is_open() && finding.root.is_some()).count();
    let rest = [
        (causes.len().saturating_sub(detail.causes), "more open cause"),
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
    const LINKS: usize = 3;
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
        cause.proof(LAST_ERRORS).into_iter().for_each(|evidence| page.proof(evidence, 400));
        page.shares(cause);
        for (suspect, proof) in cause.ruled_out() {
            page.paragraph("   Ruled out: ", &format!("{suspect}: {}", proof.in_a_line(160)), DIM);
        }
        page.advice("   Cause: ", &cause.cause);
        page.advice("   Fix:   ", &cause.fix);
        cause.provenance.write(&mut page, "   ");
        cause.links.iter().take(LINKS).for_each(|link| page.unwrapped("   See:   ", link, DIM));
        for symptom in report.symptoms(cause) {
            page.paragraph("   Leads to: ", &format!("{} [{}]", symptom.title, symptom.standing()), PLAIN);
            symptom.provenance.write(&mut page, "     ");
        }
        for symptom in report.further_fixes(cause) {
            page.advice("   Then:  ", &format!("{}. {}", symptom.title, symptom.fix));
        }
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
            report.explanation(finding, None).iter().for_each(|title| page.paragraph("  Explained by: ", title, DIM));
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
            let quote = unknown.evidence.first().map(|evidence| evidence.glimpse(400));
            page.paragraph("- ", quote.as_ref().unwrap_or(&unknown.template), PLAIN);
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
