//! Diagnoses Talos Linux support bundles and pasted logs.
//!
//! ```
//! use talosdiag::{Format, Redact};
//!
//! let paste = b"error executing bootstrap: x509: Ed25519 verification failure";
//! let diagnosis = talosdiag::analyse("paste.txt", paste, Redact::Standard)?;
//! assert!(diagnosis.has_problems());
//! diagnosis.write(Format::Markdown, &mut std::io::stdout())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For the findings themselves, read the [`Format::Json`] output: its fields are the stable contract.

#![warn(missing_docs)]
// Much of the core serves commands that the web page lacks.
#![cfg_attr(target_arch = "wasm32", allow(dead_code, unused_imports))]

mod analysis;
mod authoring;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod diagnose;
mod embedded;
mod error;
mod guess;
mod input;
mod investigate;
mod model;
mod query;
mod record;
mod redact;
mod render;
mod report;
mod scan;
mod secret;
mod signature;
mod snapshot;
mod text;
mod time;
mod upstream;
mod vocabulary;
#[cfg(target_arch = "wasm32")]
mod web;

use std::sync::LazyLock;

use analysis::Analyser;
use signature::Database;

#[cfg(not(target_arch = "wasm32"))]
pub use cli::run_command_line;
pub use error::Error;
pub use render::Format;
pub use vocabulary::Redact;

/// The result of [`analyse`].
pub struct Diagnosis(redact::Report);

/// Analyses a bundle or a paste with the built-in signatures. `name` only labels it in the report.
///
/// # Errors
///
/// When nothing in `data` can be analysed. A damaged bundle is no error: it gives what survives.
pub fn analyse(name: &str, data: &[u8], redact: Redact) -> Result<Diagnosis, Error> {
    static DATABASE: LazyLock<Result<Database, Error>> = LazyLock::new(Database::builtin);
    static ANALYSER: LazyLock<Result<Analyser, &Error>> = LazyLock::new(|| DATABASE.as_ref().map(Analyser::new));
    let draft =
        ANALYSER.as_ref().map_err(|error| (*error).clone())?.draft(&[input::Input::Bytes { name, data }], redact)?;
    Ok(Diagnosis(redact::Report::of(draft)))
}

impl Diagnosis {
    /// The verdict, in one sentence.
    pub fn verdict(&self) -> &str {
        &self.0.verdict.text
    }

    /// Whether a warning or worse is open.
    pub fn has_problems(&self) -> bool {
        self.0.verdict.status == report::Status::Problems
    }

    /// Writes the report.
    ///
    /// # Errors
    ///
    /// Those of `output`.
    pub fn write(&self, format: Format, output: &mut dyn std::io::Write) -> std::io::Result<()> {
        render::write(&self.0, format, output)
    }
}
