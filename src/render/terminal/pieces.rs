//! The parts of a report that both the summary and the full text show.

use anstyle::AnsiColor;

use super::page::{BOLD, DIM, PLAIN, Page};
use crate::redact::Report;
use crate::render::investigation::{is_under_way, path_in_words};
use crate::render::provenance::Part;
use crate::report::{Evidence, Finding, Node, Provenance, Shows, Status, Step};
use crate::vocabulary::Severity;

impl Page {
    pub(super) fn head(&mut self, report: &Report, max_nodes: usize) {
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

    pub(super) fn proof(&mut self, evidence: &Evidence, bytes: usize) {
        let lead = if evidence.shows == Shows::LastError { "   Before: " } else { "   Proof: " };
        let names = evidence.member_names().map(|names| format!(" [{names}]")).unwrap_or_default();
        self.paragraph(lead, &format!("{}: {}{names}", evidence.place(), evidence.glimpse(bytes)), DIM);
    }

    pub(super) fn shares(&mut self, finding: &Finding) {
        finding.shares().iter().for_each(|shares| self.paragraph("   Nodes: ", shares, PLAIN));
    }

    pub(super) fn next(&mut self, report: &Report, limit: usize) {
        if !report.next.is_empty() && limit > 0 {
            self.blank();
            self.paragraph("", "What to send next", BOLD);
        }
        for next in report.next.iter().take(limit) {
            // Unwrapped, so that the block can be pasted into a shell.
            self.unwrapped("  # ", &next.why, PLAIN);
            self.unwrapped("  ", &next.command, PLAIN);
        }
    }

    pub(super) fn title(&mut self, lead: &str, finding: &Finding) {
        let style = match finding.severity {
            _ if !finding.state.is_open() => PLAIN,
            Severity::Critical | Severity::Error => AnsiColor::Red.on_default().bold(),
            Severity::Warning => AnsiColor::Yellow.on_default().bold(),
            Severity::Info => BOLD,
        };
        self.paragraph(lead, &format!("{} [{}]", finding.title, finding.standing()), style);
    }

    pub(super) fn details(&mut self, lead: &str, finding: &Finding) {
        let place = finding.place().map(|place| format!(" on {place}")).unwrap_or_default();
        self.paragraph(lead, &format!("{}{place}: {}; {}", finding.id, finding.reason, finding.extent()), DIM);
    }

    pub(super) fn provenance(&mut self, provenance: &Provenance, indent: &str) {
        for row in provenance.rows() {
            let parts: Vec<&str> = row.parts.iter().map(Part::text).collect();
            let lead = format!("{indent}{}: ", row.label);
            match row.parts[..] {
                // A command or a link must survive being copied.
                [Part::Code(_) | Part::Link(_)] => self.unwrapped(&lead, &parts.concat(), DIM),
                _ => self.paragraph(&lead, &parts.join(" "), DIM),
            }
        }
    }

    /// The first `explained` guesses come with their advice.
    pub(super) fn guesses(&mut self, report: &Report, explained: usize, listed: usize) {
        for (index, guess) in report.possible.iter().take(listed).enumerate() {
            if index == 0 {
                self.blank();
                self.paragraph("", "Possible matches (guesses, not findings)", BOLD);
            }
            self.paragraph("?  ", &format!("{} [{}; {}]", guess.title, guess.label(), guess.id), PLAIN);
            if index >= explained {
                continue;
            }
            for evidence in &guess.evidence {
                self.paragraph("   Line:  ", &format!("{}: {}", evidence.place(), evidence.glimpse(240)), DIM);
            }
            self.paragraph("   But:   ", &guess.mismatch, DIM);
            self.advice("   Cause: ", &guess.cause);
            self.advice("   Fix:   ", &guess.fix);
        }
    }

    pub(super) fn unmatched(&mut self, lines: &[&Evidence], listed: usize, bytes: usize) {
        if lines.is_empty() {
            return;
        }
        self.blank();
        self.paragraph("", "Lines that no signature matches", BOLD);
        for line in lines.iter().take(listed) {
            self.paragraph(&format!("{:>3}  ", line.line), &line.glimpse(bytes), PLAIN);
        }
        if lines.len() > listed {
            self.paragraph("     ", &format!("and {} more", lines.len() - listed), DIM);
        }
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
