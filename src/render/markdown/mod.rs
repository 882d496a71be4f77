//! The comment to paste into a GitHub issue: the answer in plain sight, and the rest folded.

mod layout;
mod parts;
mod syntax;

pub use syntax::plain;

use super::investigation::{is_under_way, path_in_words};
use super::words::clock;
use crate::redact::Report;
use crate::report::{Finding, NoticeKind, Status};
use crate::text::{counted, shorten};
use crate::vocabulary::Redact;
use layout::{Need, Section, lay_out};
use parts::title;
use syntax::{advice, block, code, list, phrase, titled};

/// GitHub refuses a longer comment.
const MAX_BYTES: usize = 65_535;
const PROOF_BYTES: usize = 320;
const MAX_HEADING_WORDS: usize = 30;
/// How many of one kind of thing may stand in plain sight.
const FEW: usize = 3;

/// How many of each thing a comment holds, folded or not.
#[derive(Clone, Copy)]
struct Limits {
    causes: usize,
    quotes: usize,
    symptoms: usize,
    rows: usize,
    unknown: usize,
}

pub fn comment(report: &Report) -> String {
    let limits =
        [(12, 4, 12, 60, 5), (12, 2, 8, 30, 5), (6, 1, 4, 15, 3), (3, 1, 2, 8, 1), (1, 1, 0, 3, 0), (0, 0, 0, 0, 0)];
    let mut attempts = limits.into_iter().map(|(causes, quotes, symptoms, rows, unknown)| {
        within(report, Limits { causes, quotes, symptoms, rows, unknown })
    });
    attempts.find(|comment| comment.len() <= MAX_BYTES).unwrap_or_default()
}

fn within(report: &Report, limits: Limits) -> String {
    let causes: Vec<&Finding> = report.causes().collect();
    let mut sections = vec![overview(report, limits)];
    sections.extend(causes.first().map(|cause| lead(report, cause, limits)));
    sections.push(other_causes(report, &causes, limits));
    // Without a cause, these are all that there is to read. Beside one, they come after what to do.
    let need = causes.is_empty().then_some(Need::Lead);
    let unexplained = [unknown(report, need, limits), guesses(report, need, limits), unmatched(report, need, limits)];
    let (before, after) = if need.is_some() { (Some(unexplained), None) } else { (None, Some(unexplained)) };
    sections.extend(before.into_iter().flatten());
    sections.extend([changes(report, limits), next(report, limits)]);
    sections.extend(after.into_iter().flatten());
    sections.push(background(report, limits));

    let captured = report.captured.map(|time| format!(" Captured {} UTC.", clock(&time))).unwrap_or_default();
    let masking = match report.redaction.level {
        Redact::None => report.redaction_note(),
        level => format!("Redaction: {level}. Masking is by pattern, and can miss."),
    };
    lay_out(sections, &format!("<sub>talosdiag {}.{captured} {masking}</sub>\n", report.talosdiag))
}

fn overview(report: &Report, limits: Limits) -> Section {
    let status = match report.verdict.status {
        Status::Problems => "Problems",
        Status::Inconclusive => "Inconclusive",
        Status::Healthy => "Healthy",
    };
    let mut section = Section::new(&format!("## talosdiag: {status}\n\n"), "Nodes and notes");
    section.offer(Need::Verdict, phrase(&shorten(&report.verdict.text, 0, 2000)) + "\n\n");
    if !report.nodes.is_empty() {
        section.offer(Need::Setup, format!("- **Nodes:** {}\n", report.node_counts()));
    }
    for (label, values) in report.setup() {
        section.offer(Need::Setup, format!("- **{label}:** {}\n", code(&values)));
    }
    for (nodes, path) in report.unfinished_paths().into_iter().take(FEW) {
        section.offer_or_drop(Need::Context, format!("- **Path to Ready** of {}: {}\n", code(&nodes), plain(&path)));
    }
    if let Some(path) = path_in_words(&report.steps).filter(|_| is_under_way(&report.steps)) {
        section.offer(Need::Context, format!("- **Path to Ready:** {}\n", code(&path)));
    }
    let note = |text: &str| format!("**Note:** {}", plain(&shorten(text, 0, 600)));
    // What is missing limits the verdict, so the first such notice is worth its words.
    let gap = report.notices_of(NoticeKind::Gap).next();
    gap.iter().for_each(|gap| section.offer(Need::Context, format!("- {}\n", note(gap))));
    section.fold(&parts::node_table(&report.nodes, limits.rows));
    let notes = report.notices.iter().map(|notice| notice.text.as_str()).filter(|text| Some(*text) != gap).map(note);
    section.fold(&list(notes.chain(report.releases.iter().map(|release| plain(&release.text))), limits.rows));
    section
}

fn lead(report: &Report, cause: &Finding, limits: Limits) -> Section {
    let mut words: Vec<&str> = cause.title.split_whitespace().collect();
    if words.len() > MAX_HEADING_WORDS {
        words.splice(MAX_HEADING_WORDS.., ["…"]);
    }
    let mut section = Section::new(&format!("### 1. {}\n\n", title(&words.join(" "))), "More evidence");
    section.offer(Need::Lead, parts::standing(cause));
    let mut proof = cause.proof(1);
    proof.truncate(FEW);
    for (index, evidence) in proof.iter().enumerate() {
        let need = [Need::Verdict, Need::Context].get(index).copied().unwrap_or(Need::Extra);
        section.offer(need, block([parts::quote(evidence, PROOF_BYTES)]));
    }
    section.offer(Need::Extra, parts::shares(cause));
    section.offer_or_drop(Need::Lead, parts::ruled_out(cause));
    if limits.causes > 0 {
        section.offer_or_fold(Need::Cause, advice("Cause", &cause.cause), "Cause");
        section.offer_or_fold(Need::Fix, advice("Fix", &cause.fix), "Fix: read all of it first");
    } else {
        section.offer(Need::Lead, "Its advice is too long for a comment: use `--format text`.\n\n".into());
    }
    section.offer(Need::Context, parts::links(&cause.links));
    // A quote that is cut above stands in the fold in full.
    proof.retain(|evidence| evidence.text.len() <= PROOF_BYTES);
    section.fold(&parts::background(report, cause, &proof, limits));
    section
}

fn other_causes(report: &Report, causes: &[&Finding], limits: Limits) -> Section {
    let others = causes.get(1..).unwrap_or_default();
    let mut section = Section::new("### Also open\n\n", format!("{}, in full", counted(others.len(), "problem")));
    for (index, cause) in others.iter().enumerate().take(2 * FEW) {
        let need = if index < FEW { Need::Context } else { Need::Extra };
        section.offer_or_drop(need, format!("- {} ({})\n", title(&cause.title), cause.standing()));
    }
    let (explained, named) = others.split_at(others.len().min(limits.causes.saturating_sub(1)));
    for (number, cause) in (2..).zip(explained) {
        section.fold(&parts::whole_cause(report, number, cause, limits));
    }
    let heading = format!("#### {} left out to fit a comment", counted(named.len(), "more open cause"));
    section.fold(&titled(&heading, list(named.iter().map(|cause| parts::headline(cause)), limits.rows)));
    section
}

fn guesses(report: &Report, need: Option<Need>, limits: Limits) -> Section {
    let heading = if need.is_some() { "### Possible matches\n\n" } else { "" };
    let mut section = Section::new(heading, "Possible matches in full (guesses, not findings)");
    for guess in report.possible.iter().take(FEW).filter(|_| need.is_some()) {
        section.offer_or_drop(Need::Context, format!("- {} ({})\n", title(&guess.title), guess.label()));
    }
    report.possible.iter().take(limits.unknown).for_each(|guess| section.fold(&parts::whole_guess(guess)));
    section
}

fn unmatched(report: &Report, need: Option<Need>, limits: Limits) -> Section {
    const TITLE: &str = "Lines that no signature matches";
    let all = report.unmatched_besides_errors(if need.is_some() { FEW } else { 0 });
    let shown = all.iter().take(limits.rows).map(|line| format!("{}: {}", line.place(), line.glimpse(700)));
    let more = (all.len() > limits.rows).then(|| format!("and {} more", all.len() - limits.rows));
    let lines = block([shown.chain(more).collect::<Vec<_>>().join("\n")]);
    let mut section = Section::new("", "");
    let fallback = syntax::folded(TITLE, &lines);
    section.offer_or(Need::Extra, titled(&format!("### {TITLE}"), lines), fallback);
    section
}

fn unknown(report: &Report, need: Option<Need>, limits: Limits) -> Section {
    let ongoing: Vec<_> = report.unknown.iter().filter(|unknown| unknown.ongoing && need.is_some()).collect();
    let held = report.unknown.len().min(limits.unknown);
    let mut section = Section::new(
        if ongoing.is_empty() { "" } else { "### Unrecognised, and still going on\n\n" },
        format!("Unrecognised errors ({held} of {})", report.unknown.len()),
    );
    for (unknown, need) in ongoing.into_iter().zip([Need::Lead, Need::Context, Need::Extra]) {
        section.offer_or_drop(need, parts::unknown_quote(unknown, PROOF_BYTES));
    }
    report.unknown.iter().take(held).for_each(|unknown| section.fold(&parts::whole_unknown(unknown)));
    section
}

fn changes(report: &Report, limits: Limits) -> Section {
    let mut section = Section::new("### Since the baseline\n\n", "Changed facts");
    if let Some(baseline) = &report.baseline {
        section.offer(Need::Next, format!("{}: {}.\n\n", code(&baseline.input), report.changes()));
        section.fold(&list(baseline.facts.iter().map(|change| code(&change.sentence())), limits.rows));
    }
    section
}

fn next(report: &Report, limits: Limits) -> Section {
    let mut section = Section::new("### What to send next\n\n", "More commands");
    let mut commands = report.next.iter().take(limits.rows).map(|next| format!("# {}\n{}", next.why, next.command));
    section.offer(Need::Next, block(commands.by_ref().take(2)));
    section.offer(Need::Extra, block(commands));
    section
}

fn background(report: &Report, limits: Limits) -> Section {
    let (harmless, others) = report.other_findings();
    let title = match (others.is_empty(), report.differences.is_empty()) {
        (true, true) => "What is masked or left out",
        (true, false) => "Where the nodes differ",
        (false, true) => "Resolved findings",
        (false, false) => "Resolved findings, and where the nodes differ",
    };
    let mut section = Section::new("", title);
    let rows = others.into_iter().map(|finding| parts::row(report, finding, None));
    section.fold(&titled("#### Resolved or informational", list(rows, limits.rows)));
    let differences = report.differences.iter().map(|difference| {
        let variants = difference.variants().into_iter().take(4);
        let variants: Vec<_> = variants.map(|(value, nodes)| format!("{} on {}", code(&value), code(&nodes))).collect();
        format!("{}: {}", code(&difference.name), variants.join("; "))
    });
    section.fold(&titled("#### Where the nodes differ", list(differences, limits.rows / 3)));
    let masking = plain(&shorten(&report.redaction_note(), 0, 2000));
    section.fold(&format!("{} not shown. {masking}", counted(harmless.len(), "harmless finding")));
    section
}
