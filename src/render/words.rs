//! Phrases that the formats share.

use std::collections::{BTreeMap, BTreeSet};

use crate::redact::Report;
use crate::report::{
    Change, Evidence, FactChange, Finding, Node, NoticeKind, Possible, Shows, State, StepStatus, Time,
};
use crate::text::{counted, listed};
use crate::time::spoken;
use crate::vocabulary::{Redact, Role};

pub fn clock(time: &Time) -> String {
    time.naive_utc().to_string().chars().take(19).collect()
}

/// `12 lines, FIRST to LAST UTC`
pub fn extent(count: u64, first: Option<Time>, last: Option<Time>) -> String {
    let times = match (first.as_ref().map(clock), last.as_ref().map(clock)) {
        (Some(first), Some(last)) if first == last => format!(", {first} UTC"),
        (Some(first), Some(last)) if first.get(..10) == last.get(..10) => {
            format!(", {first} to {} UTC", last.get(11..).unwrap_or_default())
        }
        (Some(first), Some(last)) => format!(", {first} to {last} UTC"),
        _ => String::new(),
    };
    match times.strip_prefix(", ").filter(|times| times.contains(" to ")) {
        // A captured state has one line, and may have lasted.
        Some(times) if count == 1 => format!("from {times}"),
        _ => format!("seen {}{times}", if count == 1 { "once".into() } else { counted(count, "time") }),
    }
}

pub fn masked_counts(counts: &BTreeMap<&'static str, usize>) -> String {
    let noun = |kind: &'static str, count: usize| match (kind, count) {
        ("ip", 1) => "1 IP address".into(),
        ("ip", _) => format!("{count} IP addresses"),
        ("mac", _) => counted(count, "MAC"),
        ("email", _) => counted(count, "e-mail"),
        ("part", _) => counted(count, "whole resource field"),
        ("serial", _) => counted(count, "serial number"),
        ("host" | "cluster", _) => counted(count, &format!("{kind} name")),
        _ => counted(count, kind),
    };
    let kinds: Vec<String> = counts.iter().map(|(kind, count)| noun(kind, *count)).collect();
    let masked =
        if kinds.is_empty() { "Nothing needed masking".into() } else { format!("Masked {}", kinds.join(", ")) };
    format!("{masked}. Masking is by pattern, and can miss.")
}

/// Starts with a space, unless it is empty.
pub fn unreviewed_note(types: &[String]) -> String {
    let is_word = |name: &&String| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.');
    let names: Vec<&String> = types.iter().filter(is_word).collect();
    if types.is_empty() {
        String::new()
    } else {
        format!(" Strings that have not been reviewed are masked, in: {}.", listed(&names, 20))
    }
}

/// Splits advice into prose (`false`) and code (`true`).
pub fn spans(text: &str) -> impl Iterator<Item = (bool, &str)> {
    [false, true].into_iter().cycle().zip(text.split('`')).filter(|(_, part)| !part.is_empty())
}

/// A blank line divides them.
pub fn paragraphs(text: &str) -> impl Iterator<Item = &str> {
    text.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty())
}

impl Report {
    /// The title of the finding that explains this one, unless that is the one that it stands `under`.
    pub(super) fn explanation(&self, finding: &Finding, under: Option<&Finding>) -> Option<&str> {
        let root =
            finding.root.as_ref().filter(|_| under.is_none_or(|under| !finding.caused_by.contains(&under.id)))?;
        let is_kin = |other: &&Finding| other.root.as_ref().unwrap_or(&other.key) == root && other.key != finding.key;
        let cause = self.findings.iter().filter(is_kin).find(|other| finding.caused_by.contains(&other.id))?;
        Some(&cause.title)
    }

    pub(super) fn redaction_note(&self) -> String {
        match self.redaction.level {
            Redact::None => "Nothing is masked, so this report may hold secrets.".into(),
            level => format!(
                "Redaction: {level}. {}{}",
                masked_counts(&self.redaction.masked),
                unreviewed_note(&self.redaction.unreviewed)
            ),
        }
    }

    /// For stderr: the first few gaps, and each credential with its place.
    pub fn urgent_notices(&self) -> Vec<&str> {
        self.notices_of(NoticeKind::Gap).take(3).chain(self.credential_places().iter().map(String::as_str)).collect()
    }

    /// It holds none of the input's words.
    pub(super) fn node_counts(&self) -> String {
        let count = |holds: fn(&Node) -> bool| self.nodes.iter().filter(|node| holds(node)).count();
        let counts = [
            (count(|node| node.role == Some(Role::Controlplane)), "control plane", true),
            (count(|node| node.role == Some(Role::Worker)), "worker", true),
            (count(|node| node.role.is_none()), "of unknown role", false),
            (count(|node| node.ready == Some(true)), "ready", false),
            (count(|node| node.ready == Some(false)), "not ready", false),
        ];
        let words = |(count, words, is_noun)| if is_noun { counted(count, words) } else { format!("{count} {words}") };
        counts.into_iter().filter(|(count, ..)| *count > 0).map(words).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn talos_versions(&self) -> Vec<&str> {
        self.nodes.iter().filter_map(|node| node.talos.as_deref()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// For when there are too many nodes to list.
    pub(super) fn node_totals(&self) -> String {
        let count = |holds: fn(&Node) -> bool| self.nodes.iter().filter(|node| holds(node)).count();
        let versions = self.talos_versions();
        let parts = [
            Some(format!("{} nodes", self.nodes.len())),
            Some(count(|node| node.role == Some(Role::Controlplane)))
                .filter(|count| *count > 0)
                .map(|count| counted(count, "control plane")),
            (!versions.is_empty()).then(|| format!("Talos {}", listed(&versions, 3))),
            Some(format!("{} ready", count(|node| node.ready == Some(true)))),
            Some(count(|node| node.ready == Some(false)))
                .filter(|count| *count > 0)
                .map(|count| format!("{count} not ready")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    pub(super) fn changes(&self) -> String {
        let count = |change| {
            self.findings
                .iter()
                .filter(|finding| finding.change == Some(change) && (finding.state.is_open() || change == Change::Gone))
                .count()
        };
        let new_errors = self.unknown.iter().filter(|unknown| unknown.change == Some(Change::New)).count();
        let facts = self.baseline.as_ref().map_or(0, |baseline| baseline.facts.len());
        let uncompared = match self.findings.iter().filter(|finding| finding.change.is_none()).count() {
            0 => String::new(),
            count => format!(", {count} not compared"),
        };
        let (new, unchanged, gone) = (count(Change::New), count(Change::Unchanged), count(Change::Gone));
        format!(
            "open findings: {new} new, {unchanged} unchanged, {gone} gone{uncompared}; {}; {}",
            counted(new_errors, "new unrecognised error"),
            counted(facts, "changed fact")
        )
    }

    /// The unmatched lines, less those of the first `shown` ongoing errors, which the summary has named already.
    pub(super) fn unmatched_besides_errors(&self, shown: usize) -> Vec<&Evidence> {
        let quoted =
            || self.unknown.iter().filter(|unknown| unknown.ongoing).take(shown).flat_map(|unknown| &unknown.evidence);
        let is_quoted = |line: &Evidence| quoted().any(|quote| quote.is_same_line(line));
        self.unmatched.iter().filter(|line| !is_quoted(line)).collect()
    }

    /// Findings that are neither an open cause nor folded under one: the harmless ones, and the rest.
    pub(super) fn other_findings(&self) -> (Vec<&Finding>, Vec<&Finding>) {
        let causes: Vec<&str> = self.causes().map(|cause| cause.key.as_str()).collect();
        self.findings
            .iter()
            .filter(|finding| !causes.contains(&finding.root.as_ref().unwrap_or(&finding.key).as_str()))
            .partition(|finding| finding.state == State::Harmless)
    }
}

impl Node {
    pub(super) fn is_blocked(&self) -> bool {
        self.steps.iter().any(|step| step.status == StepStatus::Blocked)
    }

    pub(super) fn uptime(&self) -> Option<String> {
        Some(spoken((self.captured? - self.booted?).num_milliseconds()))
    }

    pub(super) fn readiness(&self) -> Option<String> {
        let stage = self
            .stage
            .as_ref()
            .filter(|stage| *stage != "running")
            .map(|stage| format!(", {stage}"))
            .unwrap_or_default();
        Some(format!("{}{stage}", if self.ready? { "ready" } else { "not ready" }))
    }

    pub(super) fn other_name(&self) -> Option<&String> {
        self.hostname.as_ref().filter(|hostname| **hostname != self.name)
    }
}

impl Finding {
    pub(super) fn place(&self) -> Option<String> {
        (!self.nodes.is_empty()).then(|| listed(&self.nodes, 4))
    }

    pub(super) fn extent(&self) -> String {
        extent(self.count, self.first, self.last)
    }

    /// `error, active`, and how it compares with the baseline.
    pub(super) fn standing(&self) -> String {
        if self.is_carried_over {
            return format!("{}, not compared", self.severity);
        }
        format!(
            "{}, {}{}",
            self.severity,
            self.state,
            self.change.map(|change| format!(", {change}")).unwrap_or_default()
        )
    }
}

impl Possible {
    pub(super) fn label(&self) -> &'static str {
        if self.harmless { "guess: probably harmless" } else { "guess" }
    }
}

impl Evidence {
    pub(super) fn place(&self) -> String {
        let input = if self.input.starts_with("baseline ") { "baseline: " } else { "" };
        format!("{input}{}:{}", self.path, self.line)
    }

    pub(super) fn purpose(&self) -> Option<&'static str> {
        match self.shows {
            Shows::Failure => None,
            Shows::CapturedState => Some("captured state"),
            Shows::LastError => Some("the program's last words"),
            Shows::Circumstance => Some("circumstance"),
            Shows::Recovery => Some("recovery"),
        }
    }
}

impl FactChange {
    pub(super) fn sentence(&self) -> String {
        let node = self.node.as_ref().map(|node| format!("{node}: ")).unwrap_or_default();
        let change = match (&self.before, &self.after) {
            (Some(before), Some(after)) if self.name == "kernel arguments" => {
                let only_in = |these: &'_ str, those: &str, sign: char| {
                    these
                        .split(' ')
                        .filter(|word| !those.split(' ').any(|other| other == *word))
                        .map(|word| format!("{sign}{word}"))
                        .collect::<Vec<_>>()
                };
                [only_in(before, after, '-'), only_in(after, before, '+')].concat().join(" ")
            }
            (Some(before), Some(after)) => format!("{before} → {after}"),
            (Some(before), None) => format!("removed (was {before})"),
            (None, after) => format!("added ({})", after.as_deref().unwrap_or_default()),
        };
        format!("{node}{}: {change}", self.name)
    }
}
