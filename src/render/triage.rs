//! The index of a batch: inputs ranked, likely duplicates grouped, and errors that want a signature.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use askama::Template;

use super::assets::Assets;
use super::html::status_sign;
use super::terminal::{PLAIN, Page, Terminal};
use super::words::spans;
use crate::redact::Report;
use crate::report::{State, Status};
use crate::text::counted;
use crate::vocabulary::Severity;

const MAX_SHARED_ERRORS: usize = 30;

struct Cause {
    id: String,
    key: String,
    title: String,
    /// The worst of itself and its open symptoms.
    severity: Severity,
    state: State,
}

/// What the index keeps of a report.
#[derive(Default)]
pub struct TriageRow {
    label: String,
    /// Nothing for an input that could not be analysed.
    page: Option<String>,
    status: Status,
    /// The verdict, or why there is none.
    text: String,
    is_complete: bool,
    /// Nothing in it is a node, a log, an error or a known line.
    is_blank: bool,
    nodes: usize,
    blocked_nodes: usize,
    versions: String,
    causes: Vec<Cause>,
    /// Template and example.
    unknown: BTreeMap<String, String>,
}

impl TriageRow {
    pub fn of(label: String, page: String, report: &Report) -> Self {
        let cause = |root: &crate::report::Finding| {
            let open = report.symptoms(root).filter(|symptom| symptom.state.is_open());
            let severity = open.map(|symptom| symptom.severity).fold(root.severity, Severity::max);
            Cause { id: root.id.clone(), key: root.key.clone(), title: root.title.clone(), severity, state: root.state }
        };
        Self {
            label,
            page: Some(page),
            status: report.verdict.status,
            text: report.verdict.text.clone(),
            is_complete: report.complete,
            is_blank: report.nodes.is_empty()
                && report.findings.is_empty()
                && report.unknown.is_empty()
                && report.possible.is_empty()
                && report.coverage.is_empty()
                && report.facts.is_empty()
                && report.steps.is_empty(),
            nodes: report.nodes.len(),
            blocked_nodes: report.nodes.iter().filter(|node| node.is_blocked()).count(),
            versions: report.talos_versions().join(", "),
            causes: report.causes().map(cause).collect(),
            unknown: report
                .unknown
                .iter()
                .filter_map(|unknown| Some((unknown.template.clone(), unknown.evidence.first()?.glimpse(600))))
                .collect(),
        }
    }

    pub fn unreadable(label: String, reason: String) -> Self {
        Self { label, text: reason, ..Self::default() }
    }

    fn worst(&self) -> Option<&Cause> {
        self.causes.iter().min_by_key(|cause| (Reverse(cause.severity), cause.state))
    }

    /// The index states this order in words, and `reason` gives a row's values.
    fn rank(&self) -> impl Ord + use<> {
        let worst = self.worst().map(|cause| (Reverse(cause.severity), Reverse(self.blocked_nodes), cause.state));
        (self.page.is_none(), self.is_blank, self.status, worst, Reverse(self.causes.len()))
    }

    fn reason(&self) -> String {
        let Some(worst) = self.worst() else {
            return if self.page.is_none() || self.is_blank { "nothing to judge" } else { "no open cause" }.into();
        };
        let blocked = (self.blocked_nodes > 0).then(|| format!("{} blocked", counted(self.blocked_nodes, "node")));
        let state = if worst.state == State::Active { "going on now" } else { "comes and goes" };
        let parts = [Some(format!("{} at worst", worst.severity)), blocked, Some(state.into())];
        parts.into_iter().flatten().chain([counted(self.causes.len(), "open cause")]).collect::<Vec<_>>().join(", ")
    }

    fn summary(&self) -> &str {
        if self.is_blank { "Nothing in it looks like a bundle, a log or an error." } else { &self.text }
    }

    fn standing(&self) -> String {
        match (&self.page, self.worst()) {
            (None, _) => "unreadable".into(),
            _ if self.is_blank => "nothing recognised".into(),
            (_, Some(cause)) => format!("{}, {}", cause.severity, cause.state),
            (_, None) => self.status.to_string(),
        }
    }
}

#[derive(Template)]
#[template(path = "index.html", whitespace = "minimize")]
pub struct Triage {
    rows: Vec<TriageRow>,
    assets: Assets,
}

impl Triage {
    pub fn new(mut rows: Vec<TriageRow>) -> Self {
        rows.sort_by_key(TriageRow::rank);
        Self { rows, assets: Assets::new() }
    }

    pub fn has_no_report(&self) -> bool {
        self.rows.iter().all(|row| row.page.is_none())
    }

    /// Inputs whose first root cause is the same.
    fn duplicates(&self) -> Vec<(&Cause, Vec<&TriageRow>)> {
        let firsts = self.rows.iter().filter_map(|row| row.causes.first().map(|cause| (cause.id.as_str(), cause, row)));
        shared(firsts)
    }

    fn shared_errors(&self) -> Vec<((&String, &String), Vec<&TriageRow>)> {
        let errors =
            self.rows.iter().flat_map(|row| row.unknown.iter().map(move |error| (error.0.as_str(), error, row)));
        shared(errors).into_iter().take(MAX_SHARED_ERRORS).collect()
    }

    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.render().map_err(io::Error::other)?.as_bytes())
    }

    pub fn write_text(&self, width: usize, out: &mut dyn Write) -> io::Result<()> {
        let mut page = Page::new(Terminal { width, has_colour: false });
        for row in &self.rows {
            page.paragraph(&format!("{:20}", row.standing()), &format!("{}: {}", row.label, row.summary()), PLAIN);
        }
        page.write(out)
    }
}

/// The things that more than one row has, the most widespread first.
fn shared<'a, T>(items: impl Iterator<Item = (&'a str, T, &'a TriageRow)>) -> Vec<(T, Vec<&'a TriageRow>)> {
    let mut groups = BTreeMap::new();
    items.for_each(|(key, item, row)| groups.entry(key).or_insert((item, Vec::new())).1.push(row));
    let mut groups: Vec<_> = groups.into_values().filter(|(_, rows)| rows.len() > 1).collect();
    groups.sort_by_key(|(_, rows)| Reverse(rows.len()));
    groups
}
