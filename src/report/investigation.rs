//! What the investigation adds to a report: steps, checks, comparisons and requests.

use schemars::JsonSchema;
use serde::Serialize;

use super::Evidence;
use crate::signature::Captures;
use crate::vocabulary::{Layer, display_as_json};

display_as_json!(StepStatus, Outcome);

#[derive(Serialize, JsonSchema)]
pub struct Step {
    pub step: Layer,
    pub status: StepStatus,
    /// The service, pod, link or volume that is not up.
    pub component: Option<String>,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StepStatus {
    Ok,
    Blocked,
    /// For an earlier step.
    Waiting,
    /// In its normal time after a boot or a restart.
    Starting,
    Unknown,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Check {
    pub suspect: String,
    pub outcome: Outcome,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Confirmed,
    RuledOut,
    Unknown,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct NodeTally {
    pub node: String,
    pub count: u64,
    /// The largest value that passed the signature's threshold, as its line writes it.
    pub worst: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Next {
    pub command: String,
    pub why: String,
    /// For the placeholders in both, which are filled after masking.
    #[serde(skip)]
    pub values: Captures,
}
