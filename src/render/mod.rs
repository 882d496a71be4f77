//! A finished report as text, Markdown, JSON or HTML. Nothing here opens an input.

mod advice;
mod assets;
mod changes;
mod diff;
mod html;
mod investigation;
mod log;
mod log_summary;
mod markdown;
mod plot;
mod provenance;
mod script_data;
mod setup;
mod signatures;
mod table;
mod terminal;
mod timeline;
mod triage;
mod words;

use std::io::{self, Write};

pub use diff::differences;
pub use html::write as page;
pub use log::MaskedLog;
pub use log_summary::LogSummary;
pub use markdown::plain as markdown_text;
pub use signatures::{signature_json, signature_page, signature_table};
pub use table::table;
pub use terminal::{Terminal, summary, text};
pub use triage::{Triage, TriageRow};
pub use words::{masked_counts, unreviewed_note};

use crate::redact::Report;

/// The form of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One self-contained page, with a timeline
    Html,
    /// A comment for a GitHub issue
    Markdown,
    /// Everything, for programs
    Json,
    /// Every finding, for a terminal
    Text,
}

pub fn write(report: &Report, format: Format, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Html => html::write(report, None, out),
        Format::Markdown => out.write_all(markdown::comment(report).as_bytes()),
        Format::Json => json(&**report, out),
        Format::Text => text(report, Terminal { width: 100, has_colour: false }, out),
    }
}

pub fn json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
