//! A quote from the input, with its place.

use schemars::JsonSchema;
use serde::Serialize;

use super::gist::gist;
use super::{Span, Time};
use crate::secret::Hidden;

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

impl Evidence {
    pub fn is_same_line(&self, other: &Self) -> bool {
        self.path == other.path && self.line == other.line
    }

    pub fn without_context(self) -> Self {
        Self { context: Vec::new(), ..self }
    }

    /// The text, less the words that matter least.
    pub fn glimpse(&self, bytes: usize) -> String {
        gist(&self.text, self.text.find(&self.focus).unwrap_or(0), bytes)
    }
}
