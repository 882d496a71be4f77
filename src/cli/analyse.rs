//! The main command: inputs in, one report out.

use std::path::{Path, PathBuf};

use super::arguments::Analyse;
use super::{output, setup};
use crate::analysis::Analyser;
use crate::error::{Error, Result};
use crate::redact::{Masker, Report};
use crate::render::{self, Format, Terminal};

pub fn run(arguments: &Analyse) -> Result<bool> {
    let (format, file) = destination(arguments)?;
    if let Some(file) = &file {
        output::refuse_to_overwrite(
            file,
            arguments.inputs.iter().chain(&arguments.baseline).chain(&arguments.reading.identity),
        )?;
    } else if arguments.judging.open {
        return Err(Error::new("--open needs a file; name one with --output"));
    }
    arguments.reading.start_threads()?;
    // Freeing the database piece by piece would take a tenth of the time of a short run.
    let database = std::mem::ManuallyDrop::new(setup::database(&arguments.judging.signatures)?);
    rayon::spawn(Masker::warm_up);
    let analyser = arguments.reading.analyser(&database, &arguments.narrowing, &arguments.judging.ignore)?;
    let tree = arguments.judging.source_tree()?;
    let analyser = Analyser { talos: arguments.judging.talos_version.clone(), source: tree.as_ref(), ..analyser };
    // On one of the pool's threads, which then reuses the memory that it freed and need not be woken for each step.
    let report =
        setup::with_progress(|on_entry| rayon::scope(|_| analyse(Analyser { on_entry, ..analyser }, arguments)))?;

    if file.is_some() || format != Format::Text {
        output::tell_notices(&report);
    } else {
        output::tell_credentials(&report);
    }
    let (width, height) = output::screen();
    match &file {
        Some(file) => {
            output::to_file(file, |out| render::write(&report, format, out))?;
            output::to_terminal(|out, has_colour| {
                render::summary(&report, Terminal { width, has_colour }, height, file, out)
            })?;
            arguments.judging.open_if_asked(file);
        }
        None if format == Format::Text => {
            output::to_terminal(|out, has_colour| render::text(&report, Terminal { width, has_colour }, out))?
        }
        None => output::to_stdout(|out| render::write(&report, format, out))?,
    }
    Ok(arguments.judging.fails(&report))
}

fn analyse(mut analyser: Analyser, arguments: &Analyse) -> Result<Report> {
    let level = arguments.reading.redact;
    let mut draft = analyser.draft(&setup::inputs(&arguments.inputs), level)?;
    if let Some(baseline) = &arguments.baseline {
        // The times were chosen for the new input, and the baseline may lack a node.
        (analyser.filter.since, analyser.filter.until, analyser.filter.is_baseline) = (None, None, true);
        analyser.source = None;
        draft.compare_with(
            analyser.draft(&[setup::input(baseline)], level).map_err(|error| Error::about("--baseline", error))?,
        );
    }
    Ok(Report::of(draft))
}

/// The format, and the file unless it is stdout.
fn destination(arguments: &Analyse) -> Result<(Format, Option<PathBuf>)> {
    Ok(match (&arguments.output, arguments.format) {
        (Some(path), format) if setup::is_dash(path) => (format.unwrap_or(Format::Html), None),
        (Some(path), Some(format)) => (format, Some(path.clone())),
        (Some(path), None) => (format_of(path)?, Some(path.clone())),
        (None, None | Some(Format::Html)) => {
            let name = arguments.inputs.first().map(|path| setup::input(path).name()).unwrap_or_default();
            (Format::Html, Some(format!("{}-report.html", output::stem(&name)).into()))
        }
        (None, Some(format)) => (format, None),
    })
}

fn format_of(path: &Path) -> Result<Format> {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "html" | "htm" | "" => Ok(Format::Html),
        "md" | "markdown" => Ok(Format::Markdown),
        "json" => Ok(Format::Json),
        "txt" | "text" => Ok(Format::Text),
        _ => Err(Error::about(
            path.display(),
            "its extension names no format; use .html, .md, .json or .txt, or give --format",
        )),
    }
}
