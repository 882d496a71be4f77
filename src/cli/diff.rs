//! `talosdiag diff`.

use super::arguments::{Diff, Narrowing};
use super::{output, setup};
use crate::analysis::Analyser;
use crate::error::Result;
use crate::redact::Report;
use crate::render;
use crate::signature::Database;

pub fn run(arguments: &Diff) -> Result<()> {
    arguments.reading.start_threads()?;
    let database = Database { signatures: Vec::new() };
    let analyser = arguments.reading.analyser(
        &database,
        &Narrowing { node: arguments.node.clone(), ..Narrowing::default() },
        &[],
    )?;
    let draft = setup::with_progress(|on_entry| {
        Analyser { on_entry, ..analyser }.draft(&setup::inputs(&arguments.inputs), arguments.reading.redact)
    })?;
    let report = Report::of(draft);
    output::tell_losses(&report);
    output::to_stdout(|out| render::differences(&report, out))
}
