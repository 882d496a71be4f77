//! The whole report as text.

use std::io::{self, Write};

use super::page::{BOLD, DIM, PLAIN, Page, Terminal};
use crate::redact::Report;
use crate::render::words::extent;
use crate::text::counted;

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
        page.provenance(&cause.provenance, "   ");
        cause.links.iter().take(LINKS).for_each(|link| page.unwrapped("   See:   ", link, DIM));
        for symptom in report.symptoms(cause) {
            page.paragraph("   Leads to: ", &format!("{} [{}]", symptom.title, symptom.standing()), PLAIN);
            page.provenance(&symptom.provenance, "     ");
        }
        for symptom in report.further_fixes(cause) {
            page.advice("   Then:  ", &format!("{}. {}", symptom.title, symptom.fix));
        }
    }
    page.guesses(report, usize::MAX, usize::MAX);
    page.unmatched(&report.unmatched_besides_errors(0), usize::MAX, 400);
    page.next(report, usize::MAX);
    let (harmless, others) = report.other_findings();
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
            page.provenance(&finding.provenance, "  ");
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
            page.provenance(&unknown.provenance, "  ");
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
