//! `talosdiag logs`.

use std::collections::BTreeSet;

use super::arguments::{LogFormat, Logs};
use super::{output, setup};
use crate::analysis::Analyser;
use crate::diagnose::{self, Dossier, merged_log};
use crate::error::{Error, Result};
use crate::redact::{Masker, Report};
use crate::render::MaskedLog;

use crate::signature::{Database, fits_source};
use crate::text::suggestion;

pub fn run(arguments: &Logs) -> Result<()> {
    arguments.reading.start_threads()?;
    let database = Database { signatures: Vec::new() };
    let mut analyser = arguments.reading.analyser(&database, &arguments.narrowing, &[])?;
    analyser.matcher.keeps_records = true;
    let filter = analyser.filter.clone();
    let scanned = setup::with_progress(|on_entry| {
        Analyser { on_entry, ..analyser }.scan(&setup::inputs(&arguments.inputs), arguments.reading.redact)
    })?;
    let dossier = Dossier::new(&scanned);

    let fits = |pattern: &String, source: &str| {
        fits_source(pattern, source) || fits_source(pattern, source.trim_start_matches("pod/"))
    };
    let sources: BTreeSet<&str> = dossier.logs.iter().map(|log| dossier.files[log.file].label()).collect();
    if let Some(unknown) = arguments.source.iter().find(|pattern| !sources.iter().any(|source| fits(pattern, source))) {
        return Err(Error::new(format!("the input has no log `{unknown}`{}", suggestion(unknown, sources))));
    }
    let mut lines = merged_log(&dossier, &filter, |source| {
        arguments.source.is_empty() || arguments.source.iter().any(|pattern| fits(pattern, source))
    })?;
    lines.retain(|line| arguments.level.is_none_or(|least| line.record.effective_level() >= least));

    let overview = crate::investigate::investigate(
        &crate::scan::Matcher::new(&database),
        &dossier,
        &diagnose::Filter::default(),
        arguments.reading.redact,
    )?;
    let mut masker = Masker::for_report(arguments.reading.redact);
    masker.learn(&overview.secrets);
    // A filter must not hide from the masks the line that shows a value to be a secret.
    let mut log = MaskedLog::new(
        &lines,
        dossier.logs.iter().flat_map(|log| &log.track.records).map(|kept| &kept.record),
        &mut masker,
    );
    if let Some(pattern) = &arguments.grep {
        log.keep_matching(pattern);
    }
    let overview = Report::of(overview);
    output::tell_losses(&overview);
    output::to_terminal(|out, has_colour| match arguments.format {
        LogFormat::Text => log.write_text(has_colour, out),
        LogFormat::Json => log.write_json(out),
    })
}
