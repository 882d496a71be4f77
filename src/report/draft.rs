//! A diagnosis that still holds the input's secrets. No renderer takes one.

use std::collections::HashSet;

use super::Contents;
use crate::secret::Learned;
use crate::vocabulary::Redact;

/// Its texts are unmasked and their placeholders unfilled. `redact::Report::of` makes it fit to show.
pub struct Draft {
    pub contents: Contents,
    /// What the scan learned secrets for.
    pub level: Redact,
    /// All that the input gives away, quoted or not.
    pub secrets: Learned,
    /// Where the input holds each credential. For stderr only, since a report is public.
    pub credential_places: Vec<String>,
    /// The hashes of all unrecognised errors' templates, listed or not. Nothing if there were too many to keep.
    pub templates: Option<HashSet<u64>>,
}
