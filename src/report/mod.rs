//! The diagnosis as one value. Its JSON form is a contract: fields are added, never changed or removed.

mod baseline;
mod draft;
mod evidence;
mod facts;
mod finding;
mod gist;
mod holdings;
mod investigation;
mod notice;
mod possible;
mod timeline;
mod upstream;
mod verdict;

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::Serialize;

pub use baseline::{Baseline, Change, FactChange};
pub use draft::Draft;
pub use evidence::{ContextLine, Evidence, Shows};
pub use facts::{Difference, Fact, Variant};
pub use finding::{Finding, State, Unknown};
pub use investigation::{Check, Next, NodeTally, Outcome, Step, StepStatus};
pub use notice::{Notice, NoticeKind};
pub use possible::Possible;
pub use timeline::{Axis, Coverage, Episode, Mark, MarkKind, Measure, Span};
pub use upstream::{Component, ComponentKind, Fix, Printed, Provenance, ReleaseNote, Site};
pub use verdict::{Status, Verdict};

use crate::time::Millis;
use crate::vocabulary::{Redact, Role};

pub type Time = DateTime<Utc>;

/// What talosdiag found. Anything that is not known is `null`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Report")]
pub struct Contents {
    /// The version of this format.
    pub schema: u32,
    /// The version of talosdiag.
    pub talosdiag: &'static str,
    pub verdict: Verdict,
    /// False when an entry or archive was cut off, damaged or refused.
    pub complete: bool,
    /// When the bundle was collected.
    pub captured: Option<Time>,
    pub inputs: Vec<String>,
    pub nodes: Vec<Node>,
    /// One for each Talos version among the nodes, lowest first.
    pub releases: Vec<ReleaseNote>,
    /// A row for every entry, repeated names included.
    pub files: Vec<File>,
    #[schemars(with = "Vec<String>")]
    pub notices: Vec<Notice>,
    /// Most important first.
    pub findings: Vec<Finding>,
    /// Guesses for lines that no specific signature claims, likeliest first. They never count in the verdict.
    pub possible: Vec<Possible>,
    /// The lines that no signature matches, of each short paste that shows no open problem.
    pub unmatched: Vec<Evidence>,
    /// Errors that no signature knows, most important first.
    pub unknown: Vec<Unknown>,
    /// Lines of further unrecognised errors, which are not listed.
    pub unknown_omitted: u64,
    pub facts: Vec<Fact>,
    /// The facts on which the nodes are expected to agree, and do not.
    pub differences: Vec<Difference>,
    /// The path to Ready as far as pasted output shows it without naming a node.
    pub steps: Vec<Step>,
    /// What to send next: what is missing, or would decide between the suspects that remain.
    pub next: Vec<Next>,
    /// The time that each log covers.
    pub coverage: Vec<Coverage>,
    pub marks: Vec<Mark>,
    pub redaction: Redaction,
    /// The kinds of credential that the input holds in clear. Where they are is told only on stderr.
    pub credentials: Vec<Exposed>,
    pub baseline: Option<Baseline>,
    /// Why a bundle without problems still cannot be called healthy.
    #[serde(skip)]
    pub doubt: Option<&'static str>,
    /// The ids of the open problems that `--ignore` left out.
    #[serde(skip)]
    pub ignored: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Node {
    pub name: String,
    pub talos: Option<String>,
    pub role: Option<Role>,
    pub hostname: Option<String>,
    pub kubernetes: Option<String>,
    pub stage: Option<String>,
    pub ready: Option<bool>,
    pub booted: Option<Time>,
    pub captured: Option<Time>,
    /// How far dmesg runs ahead of the service logs, in milliseconds. All times are corrected for it.
    pub dmesg_offset: Option<Millis>,
    /// Its path to Ready, in order. Empty if the input shows none of it.
    pub steps: Vec<Step>,
}

#[derive(Serialize, JsonSchema)]
pub struct File {
    pub path: String,
    pub bytes: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct Exposed {
    pub what: &'static str,
    /// What to do if the input has been posted.
    pub remedy: &'static str,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Redaction {
    pub level: Redact,
    /// How many different values of each kind were masked. Masking is by pattern, and can miss.
    pub masked: BTreeMap<&'static str, usize>,
    /// The input's resource types and config kinds with fields that have not been reviewed. Their strings are masked.
    pub unreviewed: Vec<String>,
}

impl Contents {
    pub fn notices_of(&self, kind: NoticeKind) -> impl Iterator<Item = &str> {
        self.notices.iter().filter(move |notice| notice.kind == kind).map(|notice| notice.text.as_str())
    }

    pub fn symptoms<'a>(&'a self, root: &'a Finding) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(|finding| finding.root.as_ref() == Some(&root.key))
    }

    /// The symptoms that stay when their cause is mended, such as a damaged file system.
    pub fn further_fixes<'a>(&'a self, root: &'a Finding) -> impl Iterator<Item = &'a Finding> {
        self.symptoms(root).filter(|symptom| symptom.is_problem() && symptom.needs_own_fix).take(2)
    }

    /// The open root causes that are, or lead to, a warning or worse.
    pub fn causes(&self) -> impl Iterator<Item = &Finding> {
        let matters = |root: &&Finding| root.is_problem() || self.symptoms(root).any(Finding::is_problem);
        self.findings.iter().filter(|finding| finding.root.is_none() && finding.is_open()).filter(matters)
    }
}
