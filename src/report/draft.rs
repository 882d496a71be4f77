//! A diagnosis that still holds the input's secrets. No renderer takes one.

use super::Contents;

/// Its texts are unmasked and their placeholders unfilled. `redact::Report::of` makes it fit to show.
pub struct Draft {
    pub contents: Contents,
}
