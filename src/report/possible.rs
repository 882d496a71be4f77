//! A signature that a line is close to, but does not match.

use schemars::JsonSchema;
use serde::Serialize;

use super::Evidence;
use crate::signature::Captures;
use crate::vocabulary::Severity;

/// A guess: a signature that a line is close to, but does not match.
#[derive(Serialize, JsonSchema)]
pub struct Possible {
    /// The signature's id.
    pub id: String,
    pub title: String,
    /// What it would have as a finding.
    pub severity: Severity,
    /// The guess is that the line is chatter that never matters.
    pub harmless: bool,
    pub cause: String,
    pub fix: String,
    pub links: Vec<String>,
    /// What did not match, in one sentence.
    pub mismatch: String,
    /// The line that it is a guess for.
    pub evidence: Vec<Evidence>,
    /// From 0 to 1. It ranks guesses, and is no probability.
    #[serde(skip)]
    pub likeness: f32,
    /// For the placeholders in the texts, which are filled after masking.
    #[serde(skip)]
    pub values: Captures,
}
