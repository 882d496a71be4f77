//! What `get` and `cat` share: one pass that keeps the wanted entries and learns every secret.

use std::path::Path;

use super::arguments::{Narrowing, Reading};
use super::{output, setup};
use crate::analysis::Analyser;
use crate::diagnose::filter::Selection;
use crate::diagnose::{Dossier, Filter, exposure};
use crate::error::Result;
use crate::input::Entry;
use crate::redact::Masker;
use crate::signature::Database;

pub fn with_input(
    input: &Path,
    nodes: &[String],
    reading: &Reading,
    keeps: &(dyn Fn(&Entry) -> bool + Sync),
    show: impl FnOnce(&Dossier, &Selection, Masker) -> Result<()>,
) -> Result<()> {
    reading.start_threads()?;
    let database = Database { signatures: Vec::new() };
    let analyser = reading.analyser(&database, &Narrowing::default(), &[])?;
    let scanned = setup::with_progress(|on_entry| {
        Analyser { on_entry, keeps, ..analyser }.scan(&[setup::input(input)], reading.redact)
    })?;
    let dossier = Dossier::new(&scanned);
    let selection = Filter { nodes: nodes.into(), ..Filter::default() }.resolve(&dossier)?;
    let mut masker = Masker::for_report(reading.redact);
    masker.learn(&exposure::secrets(&dossier));
    let mut losses: Vec<String> = scanned.iter().flat_map(|input| &input.reading.losses).take(3).cloned().collect();
    masker.mask_all(&mut losses);
    losses.iter().for_each(output::note);
    show(&dossier, &selection, masker)
}
