//! When things happened.

use schemars::JsonSchema;
use serde::Serialize;

use super::Evidence;
use crate::vocabulary::display_as_json;

display_as_json!(Axis, MarkKind);

/// What a span's numbers count: milliseconds since 1970, milliseconds since the first boot shown, or lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    Utc,
    Uptime,
    Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Span {
    pub axis: Axis,
    pub start: i64,
    pub end: i64,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Episode {
    pub node: Option<String>,
    pub span: Span,
    pub count: u64,
    /// Start, end and count of each stretch without a pause.
    pub runs: Vec<(i64, i64, u64)>,
    /// Its first line, or the captured state that it stands for. Of hundreds of harmless episodes, only each node's first.
    pub evidence: Option<Box<Evidence>>,
    /// Place and value of the finding's measure. Of many lines, the largest in each stretch.
    pub peaks: Vec<(i64, f64)>,
}

/// The value in a finding's lines that its signature compares with a threshold.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Measure {
    /// As the signature calls it.
    pub name: String,
    /// Durations count in seconds.
    pub is_duration: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Coverage {
    pub node: Option<String>,
    pub path: String,
    pub span: Span,
    /// Its start was overwritten, so it proves nothing about earlier times.
    pub wrapped: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Mark {
    pub node: Option<String>,
    pub kind: MarkKind,
    pub span: Span,
    /// Nothing for the capture, and for a boot that is older than the logs.
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MarkKind {
    Boot,
    Ready,
    Bootstrap,
    ConfigChange,
    Upgrade,
    Shutdown,
    Restart,
    ClockStep,
    Capture,
}
