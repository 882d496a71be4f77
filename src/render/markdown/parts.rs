//! Findings, guesses and nodes in Markdown.

use std::collections::HashSet;
use std::fmt::Write;

use super::Limits;
use super::syntax::{advice, block, cell, code, link, list, phrase, plain, titled};
use crate::record::template;
use crate::redact::Report;
use crate::render::investigation::path_in_words;
use crate::render::provenance::Part;
use crate::render::words::extent;
use crate::report::{Evidence, Finding, Node, Possible, Provenance, Shows, Unknown};
use crate::text::shorten;

const QUOTE_BYTES: usize = 700;
const MAX_LINKS: usize = 3;

pub fn quote(evidence: &Evidence, bytes: usize) -> String {
    let purpose = evidence.purpose().map(|purpose| format!(" ({purpose})")).unwrap_or_default();
    let names = evidence.member_names().map(|names| format!("\n[{}]", shorten(&names, 0, 200))).unwrap_or_default();
    let place = evidence.place();
    format!("{}{purpose}\n{}{names}", shorten(&place, place.len(), 200), evidence.glimpse(bytes))
}

pub fn title(text: &str) -> String {
    phrase(&shorten(text, 0, 400))
}

fn place(finding: &Finding) -> String {
    finding.place().map(|place| format!(" on {}", code(&place))).unwrap_or_default()
}

pub fn headline(finding: &Finding) -> String {
    format!("{}{} ({})", title(&finding.title), place(finding), finding.standing())
}

pub fn standing(finding: &Finding) -> String {
    let (standing, place) = (finding.standing(), place(finding));
    format!("**{standing}**{place}: {}; {}. {}\n\n", finding.reason, finding.extent(), code(&finding.id))
}

/// An item of a list. `under` is the cause whose list it is.
pub fn row(report: &Report, finding: &Finding, under: Option<&Finding>) -> String {
    let explained = report.explanation(finding, under).map(|cause| format!("; explained by: {}", title(cause)));
    let traced = provenance(&finding.provenance).filter(|_| finding.provenance.source.is_some());
    let traced: String = traced.map(|item| format!("\n  - {item}")).collect();
    format!("{}: {}{}{traced}", headline(finding), finding.reason, explained.unwrap_or_default())
}

fn provenance(provenance: &Provenance) -> impl Iterator<Item = String> {
    let part = |part: &Part| match part {
        Part::Words(words) => plain(words),
        Part::Code(text) => code(text),
        Part::Link(url) => link(url),
    };
    provenance
        .rows()
        .into_iter()
        .map(move |row| format!("{}: {}", row.label, row.parts.iter().map(part).collect::<Vec<_>>().join(" ")))
}

pub fn links(links: &[String]) -> String {
    let links: Vec<String> = links.iter().take(MAX_LINKS).map(|url| link(url)).collect();
    if links.is_empty() { String::new() } else { format!("**See:** {}\n\n", links.join(", ")) }
}

pub fn shares(finding: &Finding) -> String {
    finding.shares().map(|shares| format!("**Nodes:** {}\n\n", code(&shares))).unwrap_or_default()
}

/// The suspects, without their proof.
pub fn ruled_out(finding: &Finding) -> String {
    let suspects: Vec<String> = finding.ruled_out().into_iter().map(|(suspect, _)| title(suspect)).collect();
    if suspects.is_empty() { String::new() } else { format!("**Ruled out:** {}.\n\n", suspects.join("; ")) }
}

/// What backs a cause, less the quotes that are `shown` already.
pub fn background(report: &Report, cause: &Finding, shown: &[&Evidence], limits: Limits) -> String {
    // Mirrored logs would fill the few places with one line.
    let mut kinds: HashSet<String> = shown.iter().map(|evidence| template(&evidence.text)).collect();
    let distinct = cause.evidence.iter().filter(|evidence| kinds.insert(template(&evidence.text)));
    let (last_errors, others): (Vec<_>, Vec<_>) = distinct.partition(|evidence| evidence.shows == Shows::LastError);
    let quotes = others.into_iter().take(limits.quotes).chain(last_errors.into_iter().rev().take(limits.quotes).rev());
    let disproof = |(suspect, proof): (&str, &Evidence)| format!("{}: {}", title(suspect), code(&proof.in_a_line(160)));
    let symptoms = report.symptoms(cause).map(|symptom| row(report, symptom, Some(cause)));
    let further_fixes = report.further_fixes(cause).take(limits.quotes / 2);
    [
        block(quotes.map(|evidence| quote(evidence, QUOTE_BYTES))),
        list(provenance(&cause.provenance), limits.rows),
        titled("**Ruled out by:**", list(cause.ruled_out().into_iter().map(disproof), limits.symptoms)),
        titled("**Leads to:**", list(symptoms, limits.symptoms)),
        further_fixes.map(|symptom| advice("Then", &format!("{}. {}", symptom.title, symptom.fix))).collect(),
    ]
    .concat()
}

pub fn whole_cause(report: &Report, number: usize, cause: &Finding, limits: Limits) -> String {
    [
        format!("#### {number}. {}\n\n", title(&cause.title)),
        standing(cause),
        shares(cause),
        advice("Cause", &cause.cause),
        advice("Fix", &cause.fix),
        background(report, cause, &[], limits),
        links(&cause.links),
    ]
    .concat()
}

pub fn whole_guess(guess: &Possible) -> String {
    [
        format!("#### {}\n\n", title(&guess.title)),
        format!("**{}** {}. {}\n\n", guess.label(), code(&guess.id), phrase(&guess.mismatch)),
        block(guess.evidence.iter().map(|evidence| quote(evidence, QUOTE_BYTES))),
        advice("Cause", &guess.cause),
        advice("Fix", &guess.fix),
        links(&guess.links),
    ]
    .concat()
}

pub fn unknown_quote(unknown: &Unknown, bytes: usize) -> String {
    let change = unknown.change.map(|change| format!("{change}, ")).unwrap_or_default();
    let ongoing = if unknown.ongoing { "still going on, " } else { "" };
    let extent = extent(unknown.count, unknown.first, unknown.last);
    block(unknown.evidence.first().map(|evidence| format!("{change}{ongoing}{extent}\n{}", quote(evidence, bytes))))
}

pub fn whole_unknown(unknown: &Unknown) -> String {
    unknown_quote(unknown, QUOTE_BYTES) + &list(provenance(&unknown.provenance), usize::MAX)
}

pub fn node_table(nodes: &[Node], limit: usize) -> String {
    if nodes.is_empty() {
        return String::new();
    }
    let mut shown: Vec<&Node> = nodes.iter().collect();
    shown.sort_by_key(|node| node.ready != Some(false));
    let mut table = String::from(
        "| Node | Role | Talos | Kubernetes | Uptime | State | Path to Ready |\n|---|---|---|---|---|---|---|\n",
    );
    for node in shown.iter().take(limit) {
        let name = [Some(&node.name), node.other_name()]
            .into_iter()
            .flatten()
            .map(|name| cell(name))
            .collect::<Vec<_>>()
            .join(" ");
        let cells = [
            Some(name),
            node.role.map(|role| role.to_string()),
            node.talos.as_deref().map(cell),
            node.kubernetes.as_deref().map(cell),
            node.uptime(),
            node.readiness().as_deref().map(cell),
            path_in_words(&node.steps).as_deref().map(cell),
        ];
        let _ = writeln!(table, "| {} |", cells.map(|cell| cell.unwrap_or("?".into())).join(" | "));
    }
    if nodes.len() > limit {
        let _ = writeln!(table, "| {} more | | | | | | |", nodes.len() - limit);
    }
    table + "\n"
}
