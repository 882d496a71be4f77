//! Knows the reports and logs that talosdiag itself has written, in any release. They quote errors and describe
//! failures, so reading one as a paste would raise alarms.
//!
//! Only a file that is such an output from end to end counts: an issue may quote a report among real logs.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::IgnoredAny;

use crate::record::Record;

/// A longer file is judged by this much of it.
pub const JUDGED_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Html,
    Json,
    Markdown,
    Terminal,
    Log,
}

impl Output {
    /// The output that starts like this.
    pub fn suspected(head: &str) -> Option<Self> {
        let text = without_notes(head);
        let first = text.lines().next()?;
        let is_verdict = ["PROBLEMS: ", "INCONCLUSIVE: ", "HEALTHY: "].iter().any(|word| first.starts_with(word));
        Some(match () {
            () if first.starts_with("<!") && text.contains("<title>talosdiag: ") => Output::Html,
            () if starts_json_report(text) => Output::Json,
            () if first.starts_with("## talosdiag: ") => Output::Markdown,
            () if is_verdict || is_batch_row(first) => Output::Terminal,
            () if is_log_line(first) => Output::Log,
            () => return None,
        })
    }

    /// Whether the rest of the file belongs to the output too.
    pub fn fills(self, text: &str, is_whole: bool) -> bool {
        let text = without_notes(text).trim_end();
        let (body, last) = text.rsplit_once('\n').unwrap_or(("", text));
        match self {
            Output::Html => text.find("</html>").is_none_or(|end| text.len() - end == "</html>".len()),
            Output::Json => serde_json::from_str::<IgnoredAny>(text).map_or_else(|error| error.is_eof(), |_| true),
            Output::Markdown => last.starts_with("<sub>talosdiag ") && !body.contains("\n<sub>talosdiag "),
            Output::Terminal => {
                let is_foreign = |line: &str| !line.starts_with(' ') && Record::decode(line).stamp.is_some();
                let names_file = last.starts_with("Report: ") || last.starts_with("Index: ");
                (names_file || ends_text_report(text)) && !text.lines().any(is_foreign)
            }
            Output::Log => body.lines().all(is_log_line) && (!is_whole || is_log_line(last)),
        }
    }

    pub fn description(self) -> &'static str {
        if self == Output::Log { "the output of `talosdiag logs`" } else { "a report that talosdiag wrote" }
    }
}

/// `2>&1` puts our notices before the output.
fn without_notes(mut text: &str) -> &str {
    while let Some((_, rest)) = text.strip_prefix("note: ").and_then(|note| note.split_once('\n')) {
        text = rest;
    }
    text.trim_start()
}

fn starts_json_report(text: &str) -> bool {
    if !text.starts_with('{') {
        return false;
    }
    let packed: String = text.chars().filter(|c| !c.is_whitespace()).take(40).collect();
    let version = packed.strip_prefix("{\"schema\":");
    version.is_some_and(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(",\"talosdiag\":"))
}

fn is_batch_row(line: &str) -> bool {
    let standing = line.get(..20).unwrap_or_default().trim_end();
    ["healthy", "inconclusive", "nothing recognised", "unreadable"].contains(&standing)
        || standing.ends_with(", active")
        || standing.ends_with(", recurring")
}

/// The last paragraph counts what was left out, and then speaks only of masking.
fn ends_text_report(text: &str) -> bool {
    let Some((_, ending)) = text.rsplit_once("\nLeft out: ") else { return false };
    let masking = ending.split_once('.').map_or("", |(_, rest)| rest);
    masking.ends_with('.') && masking.lines().all(|line| !Record::decode(line).is_error())
}

fn is_log_line(line: &str) -> bool {
    const LEVELS: [&str; 5] = [" debug   ", " info    ", " warning ", " error   ", " fatal   "];
    static COLUMNS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let one_line = r"[0-9-]{10}T[0-9:]{8}\.[0-9]{3}Z|\+[0-9]+\.[0-9]{3}s|-";
        let summary = r" *[0-9]+( +([0-9-]{10}T[0-9:]{8}Z|\+[0-9]+s|-)){2} *";
        Regex::new(&format!("^({one_line}|{summary}) [^ ]+ +[^ ]+ *$")).ok()
    });
    if line.starts_with("{\"") {
        return ["uptime_ms\":", "\"source", "\"path\":", "\"line\":"].iter().all(|key| line.contains(key));
    }
    if line.split_whitespace().eq(["COUNT", "FIRST", "LAST", "NODES", "SOURCES", "LEVEL", "TEMPLATE"]) {
        return true;
    }
    let level = LEVELS.iter().filter_map(|level| line.find(level)).min();
    level.is_some_and(|at| COLUMNS.as_ref().is_some_and(|columns| columns.is_match(&line[..at])))
}
