//! The diagnosis as one value. Its JSON form is a contract: fields are added, never changed or removed.

mod baseline;
mod draft;
mod facts;
mod gist;
mod holdings;
mod investigation;
mod possible;
mod timeline;
mod upstream;
mod verdict;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

pub use baseline::{Baseline, Change, FactChange};
pub use draft::Draft;
pub use facts::{Difference, Fact, Variant};
pub use investigation::{Check, Next, NodeTally, Outcome, Step, StepStatus};
pub use possible::Possible;
pub use timeline::{Axis, Coverage, Episode, Mark, MarkKind, Measure, Span};
pub use upstream::{Component, ComponentKind, Fix, Printed, Provenance, ReleaseNote, Site};

use crate::secret::Hidden;
use crate::signature::Captures;
use crate::time::Millis;
use crate::vocabulary::{Layer, Redact, Role, Severity, display_as_json};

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

#[derive(Serialize)]
#[serde(transparent)]
pub struct Notice {
    #[serde(skip)]
    pub kind: NoticeKind,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NoticeKind {
    /// Something is missing from the input, or could not be compared.
    Gap,
    /// The input holds a credential.
    Credential,
    Remark,
}

impl NoticeKind {
    pub fn of(self, text: impl Into<String>) -> Notice {
        Notice { kind: self, text: text.into() }
    }
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Verdict {
    pub status: Status,
    /// One sentence.
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Problems,
    #[default]
    Inconclusive,
    Healthy,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Active,
    Recurring,
    Resolved,
    Harmless,
}

/// One signature about one subject, across the nodes where it occurs.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Finding {
    /// The signature's id.
    pub id: String,
    /// Unique in the report, and the finding's anchor in the page.
    pub key: String,
    pub title: String,
    pub subject: Option<String>,
    pub severity: Severity,
    pub state: State,
    /// Why it has that state.
    pub reason: String,
    pub cause: String,
    pub fix: String,
    pub links: Vec<String>,
    #[serde(flatten)]
    pub provenance: Provenance,
    /// The ids of the findings that explain this one.
    pub caused_by: Vec<String>,
    /// The key of the root cause that this one folds under.
    pub root: Option<String>,
    pub nodes: Vec<String>,
    pub count: u64,
    pub first: Option<Time>,
    pub last: Option<Time>,
    /// The signature's area, such as `etcd` or `network`.
    pub area: Option<String>,
    /// The part of the node that it is about.
    pub layer: Option<Layer>,
    /// It stands for a blocked step of the path to Ready, or leads to one.
    pub blocks: bool,
    /// It stays until it is mended itself, whatever caused it.
    #[serde(skip)]
    pub needs_own_fix: bool,
    /// Its suspects, and what became of each.
    pub checks: Vec<Check>,
    /// On several nodes: each one's share, the worst first.
    pub by_node: Vec<NodeTally>,
    /// The node that is far worse than the others.
    pub outlier: Option<String>,
    /// The most telling line comes first.
    pub evidence: Vec<Evidence>,
    pub episodes: Vec<Episode>,
    /// What the episodes' peaks are values of.
    pub measure: Option<Measure>,
    /// Only with a baseline, and not where the two cannot be compared.
    pub change: Option<Change>,
    /// Only the baseline has it, and the input cannot show whether it is gone. It does not count in the verdict.
    #[serde(skip)]
    pub is_carried_over: bool,
    /// Each subject that it stands for, and whether that is open.
    #[serde(skip)]
    pub subjects: Vec<(Option<String>, bool)>,
    /// For the placeholders in the texts, which are filled after masking.
    #[serde(skip)]
    pub values: Captures,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Evidence {
    pub path: String,
    /// From 1.
    pub line: u64,
    pub time: Option<Time>,
    /// The decoded message.
    pub text: String,
    pub node: Option<String>,
    /// The id and host name of each etcd member that the text names.
    pub members: Vec<(String, String)>,
    /// The input that holds the path.
    pub input: String,
    pub shows: Shows,
    /// The lines around it, as they stand in the input.
    pub context: Vec<ContextLine>,
    /// Where it lies on the timeline.
    pub at: Span,
    /// The words that shortening must keep.
    #[serde(skip)]
    pub focus: String,
    /// Those of its lines that belong to a field that may not be shown.
    #[serde(skip)]
    pub hidden: Vec<(u64, Hidden)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shows {
    Failure,
    CapturedState,
    /// What the program logged before it died.
    LastError,
    /// What a signature's `with` asks for.
    Circumstance,
    Recovery,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct ContextLine {
    pub line: u64,
    pub text: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Unknown {
    /// The message, with `<*>` for what varies.
    pub template: String,
    pub count: u64,
    /// Still going on when the input ends.
    pub ongoing: bool,
    #[serde(flatten)]
    pub provenance: Provenance,
    pub nodes: Vec<String>,
    pub first: Option<Time>,
    pub last: Option<Time>,
    pub evidence: Vec<Evidence>,
    /// Only with a baseline.
    pub change: Option<Change>,
    #[serde(skip)]
    pub template_hash: u64,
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

impl State {
    pub fn is_open(self) -> bool {
        self <= State::Recurring
    }
}

impl Finding {
    pub fn is_problem(&self) -> bool {
        self.is_open() && self.severity >= Severity::Warning
    }

    pub fn is_open(&self) -> bool {
        self.state.is_open() && !self.is_carried_over
    }
}

impl Evidence {
    /// The text, less the words that matter least.
    pub fn glimpse(&self, bytes: usize) -> String {
        gist::gist(&self.text, self.text.find(&self.focus).unwrap_or(0), bytes)
    }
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

display_as_json!(Status, State, Change, Axis, MarkKind);
