//! As much of a report as fits the screen.

use std::io::{self, Write};
use std::path::Path;

use super::page::{DIM, PLAIN, Page, Terminal};
use crate::redact::Report;
use crate::report::State;
use crate::text::{counted, inert_line};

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
            page.provenance(&unknown.provenance, "    ");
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
