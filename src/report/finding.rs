//! What was found: the failures that a signature knows, and the errors that none does.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Change, Check, Episode, Evidence, Measure, NodeTally, Provenance, Time};
use crate::signature::Captures;
use crate::vocabulary::{Layer, Severity, display_as_json};

display_as_json!(State);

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
