//! The comment to paste into a GitHub issue.

use std::collections::HashSet;
use std::fmt::Write;

use super::investigation::{is_under_way, path_in_words};
use super::words::{clock, extent, spans};
use crate::record::template;
use crate::redact::Report;
use crate::report::{Evidence, Finding, Node, Shows, State, Status};
use crate::text::{counted, inert_line, shorten};

/// GitHub refuses a longer comment.
const MAX_BYTES: usize = 65_535;

/// How many of each thing a comment shows.
#[derive(Clone, Copy)]
struct Budget {
    causes: usize,
    quotes: usize,
    symptoms: usize,
    rows: usize,
    unknown: usize,
}

pub fn comment(report: &Report) -> String {
    let budgets =
        [(30, 4, 12, 60, 10), (30, 2, 8, 30, 5), (15, 1, 4, 15, 3), (6, 1, 2, 8, 0), (2, 1, 0, 3, 0), (0, 0, 0, 0, 0)];
    let mut attempts = budgets.into_iter().map(|(causes, quotes, symptoms, rows, unknown)| {
        within(report, Budget { causes, quotes, symptoms, rows, unknown })
    });
    attempts.find(|comment| comment.len() <= MAX_BYTES).unwrap_or_default()
}

/// Text that Markdown and GitHub leave alone. A backslash stops markup, but only a code span stops a mention, an
/// issue reference, an emoji or a link.
pub fn plain(text: &str) -> String {
    let is_live = |word: &str| {
        word.contains(['@', '#', '$'])
            || word.contains("://")
            || word.contains("www.")
            || word.contains("GH-")
            || word.matches(':').count() > 1
    };
    let word = |word: &str| match is_live(word) {
        true => code(word),
        false => {
            word.chars().flat_map(|c| "\\`*_[]<>|~&!".contains(c).then_some('\\').into_iter().chain([c])).collect()
        }
    };
    inert_line(text).split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn code(text: &str) -> String {
    let text = inert_line(&shorten(text, 0, 600));
    let (fence, pad) = ("`".repeat(longest_backticks(&text) + 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A bar ends a table's cell even inside a code span.
fn cell(text: &str) -> String {
    code(&shorten(text, 0, 100)).replace('|', "\\|")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn advice(text: &str) -> String {
    spans(text).map(|(is_code, part)| if is_code { code(part) } else { plain(part) }).collect()
}

fn block(lines: impl Iterator<Item = String>) -> String {
    let text = lines.collect::<Vec<_>>().join("\n\n");
    let fence = "`".repeat(longest_backticks(&text).max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n")
}

fn quote(evidence: &Evidence) -> String {
    format!(
        "{}{}\n{}",
        evidence.place(),
        evidence.purpose().map(|purpose| format!(" ({purpose})")).unwrap_or_default(),
        evidence.glimpse(700) + &evidence.member_names().map(|names| format!("\n[{names}]")).unwrap_or_default()
    )
}

fn folded(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}\n</details>\n\n")
}

/// A list of at most `limit` items, which says how many it leaves out.
fn list(items: impl Iterator<Item = String>, limit: usize) -> String {
    let mut items: Vec<String> = items.collect();
    if items.len() > limit {
        let more = items.drain(limit..).count();
        items.push(format!("{more} more, left out to fit a comment"));
    }
    items.iter().map(|item| format!("- {item}\n")).collect()
}

fn finding_row(finding: &Finding) -> String {
    let place = finding.place().map(|place| format!(" on {}", code(&place))).unwrap_or_default();
    let traced = finding.provenance.source.as_ref().map(|_| finding.provenance.items(plain, code)).unwrap_or_default();
    let traced: String = traced.lines().flat_map(|item| ["\n  ", item]).collect();
    format!("{}{place} ({}; {}){traced}", advice(&finding.title), finding.standing(), finding.reason)
}

fn within(report: &Report, budget: Budget) -> String {
    let status = match report.verdict.status {
        Status::Problems => "Problems",
        Status::Inconclusive => "Inconclusive",
        Status::Healthy => "Healthy",
    };
    let mut page = format!("## talosdiag: {status}\n\n{}\n\n", advice(&shorten(&report.verdict.text, 0, 2000)));
    page += &node_table(&report.nodes, budget.rows);
    page.extend(
        path_in_words(&report.steps)
            .filter(|_| is_under_way(&report.steps))
            .map(|words| format!("Path to Ready: {}\n\n", code(&words))),
    );
    page += &list(report.releases.iter().map(|release| plain(&release.text)), budget.rows);
    page += &list(
        report.notices.iter().map(|notice| format!("**Note:** {}", plain(&shorten(&notice.text, 0, 600)))),
        budget.rows,
    );
    if let Some(baseline) = &report.baseline {
        let _ = write!(page, "\n### Since {}\n\n{}.\n\n", code(&baseline.input), report.changes());
        page += &list(baseline.facts.iter().map(|change| code(&change.sentence())), budget.rows);
    }
    page.push('\n');
    let causes: Vec<_> = report.causes().collect();
    for (index, cause) in causes.iter().take(budget.causes).enumerate() {
        page += &cause_section(report, index + 1, cause, budget);
    }
    if causes.len() > budget.causes {
        let _ =
            write!(page, "{} left out to fit a comment.\n\n", counted(causes.len() - budget.causes, "more open cause"));
    }
    page += &guesses(report, budget.unknown, budget.rows);
    if !report.next.is_empty() {
        let commands = report.next.iter().map(|next| format!("# {}\n{}", next.why, next.command));
        let _ = write!(page, "### What to send next\n\n{}\n", block(commands));
    }
    if !report.differences.is_empty() {
        let rows = report.differences.iter().map(|difference| {
            let variants = difference
                .variants()
                .into_iter()
                .take(4)
                .map(|(value, nodes)| format!("{} on {}", code(&value), code(&nodes)));
            format!("{}: {}", code(&difference.name), variants.collect::<Vec<_>>().join("; "))
        });
        page +=
            &folded(&format!("Where the nodes differ ({})", report.differences.len()), &list(rows, budget.rows / 3));
    }
    let (harmless, others): (Vec<_>, Vec<_>) =
        report.other_findings().into_iter().partition(|finding| finding.state == State::Harmless);
    if !others.is_empty() {
        page += &folded(
            &format!("Resolved or informational ({})", others.len()),
            &list(others.into_iter().map(finding_row), budget.rows),
        );
    }
    if !report.unknown.is_empty() && budget.unknown > 0 {
        let rows = report.unknown.iter().take(budget.unknown).flat_map(|unknown| {
            let change = unknown.change.map(|change| format!("{change}, ")).unwrap_or_default();
            let lead = format!(
                "{change}{}{}",
                if unknown.ongoing { "still going on, " } else { "" },
                extent(unknown.count, unknown.first, unknown.last)
            );
            let quoted = unknown.evidence.first().map(|evidence| format!("{lead}\n{}", quote(evidence)));
            quoted.map(|quoted| format!("{}\n{}\n", block([quoted].into_iter()), unknown.provenance.items(plain, code)))
        });
        page += &folded(
            &format!("Unrecognised errors ({} of {})", report.unknown.len().min(budget.unknown), report.unknown.len()),
            &rows.collect::<String>(),
        );
    }
    let captured = report.captured.map(|time| format!(" Captured {} UTC.", clock(&time))).unwrap_or_default();
    let _ = writeln!(
        page,
        "<sub>talosdiag {}.{captured} {} not shown. {}</sub>",
        report.talosdiag,
        counted(harmless.len(), "harmless finding"),
        report.redaction_note()
    );
    page
}

/// At most `guesses` guesses and `lines` lines.
fn guesses(report: &Report, guesses: usize, lines: usize) -> String {
    let mut page = String::new();
    for (index, guess) in report.possible.iter().take(guesses).enumerate() {
        if index == 0 {
            page += "### Possible matches\n\nThese are guesses, not findings.\n\n";
        }
        let _ = write!(
            page,
            "#### {}\n\n**{}** `{}`. {}\n\n",
            advice(&guess.title),
            guess.label(),
            guess.id,
            advice(&guess.mismatch)
        );
        let _ = write!(page, "{}\n**Cause.** {}\n\n", block(guess.evidence.iter().map(quote)), advice(&guess.cause));
        if !guess.fix.is_empty() {
            let _ = write!(page, "**Fix.** {}\n\n", advice(&guess.fix));
        }
    }
    if !report.unmatched.is_empty() && lines > 0 {
        let shown = report.unmatched.iter().take(lines).map(|line| format!("{}: {}", line.place(), line.glimpse(700)));
        let more = (report.unmatched.len() > lines).then(|| format!("and {} more", report.unmatched.len() - lines));
        let text = shown.chain(more).collect::<Vec<_>>().join("\n");
        let _ = write!(page, "### Lines that no signature matches\n\n{}\n", block([text].into_iter()));
    }
    page
}

fn node_table(nodes: &[Node], limit: usize) -> String {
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

fn cause_section(report: &Report, number: usize, cause: &Finding, budget: Budget) -> String {
    let place = cause.place().map(|place| format!(" on {}", code(&place))).unwrap_or_default();
    let mut section = format!(
        "### {number}. {}\n\n**{}**{place}: {}; {}. `{}`\n\n",
        advice(&cause.title),
        cause.standing(),
        cause.reason,
        cause.extent(),
        cause.id
    );
    let _ = write!(section, "**Cause.** {}\n\n**Fix.** {}\n\n", advice(&cause.cause), advice(&cause.fix));
    section.extend(cause.shares().map(|shares| format!("**Nodes.** {}\n\n", code(&shares))));
    let ruled_out = list(
        cause
            .ruled_out()
            .into_iter()
            .map(|(suspect, proof)| format!("{}: {}", advice(suspect), code(&proof.in_a_line(120)))),
        budget.symptoms,
    );
    if !ruled_out.is_empty() {
        let _ = write!(section, "**Ruled out:**\n\n{ruled_out}\n");
    }
    let symptoms = list(report.symptoms(cause).map(finding_row), budget.symptoms);
    if !symptoms.is_empty() {
        let _ = write!(section, "**Leads to:**\n\n{symptoms}\n");
    }
    section.extend(
        report
            .further_fixes(cause)
            .take(budget.quotes / 2)
            .map(|symptom| format!("**Then:** {}. {}\n\n", advice(&symptom.title), advice(&symptom.fix))),
    );
    // In a code span, so that posting a report does not leave a reference in each linked issue.
    let sources = list(cause.links.iter().take(3).map(|link| code(link)), 3) + &cause.provenance.items(plain, code);
    // Mirrored logs would fill the few places with one line.
    let mut kinds = HashSet::new();
    let distinct = cause.evidence.iter().filter(|evidence| kinds.insert(template(&evidence.text)));
    let (last_errors, others): (Vec<_>, Vec<_>) = distinct.partition(|evidence| evidence.shows == Shows::LastError);
    let quotes = others.into_iter().take(budget.quotes).chain(last_errors.into_iter().rev().take(budget.quotes).rev());
    section + &folded("Evidence and sources", &format!("{}\n{sources}", block(quotes.map(quote))))
}
