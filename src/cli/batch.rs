//! `talosdiag batch`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::arguments::{Batch, Narrowing};
use super::{output, setup};
use crate::analysis::Analyser;
use crate::error::{Error, Result};
use crate::redact::{Masker, Report};
use crate::render::{self, Triage, TriageRow};
use crate::text::inert_line;
use crate::vocabulary::Redact;

const INDEX: &str = "index.html";

pub fn run(arguments: &Batch) -> Result<bool> {
    arguments.reading.start_threads()?;
    let folder = &arguments.output;
    let labels = labels(&arguments.inputs, arguments);
    let pages = page_names(&labels);
    let index = folder.join(INDEX);
    pages
        .iter()
        .map(|page| folder.join(page))
        .chain([index.clone()])
        .try_for_each(|page| output::refuse_to_overwrite(&page, &arguments.inputs))?;
    let database = setup::database(&arguments.judging.signatures)?;
    let analyser = arguments.reading.analyser(&database, &Narrowing::default(), &arguments.judging.ignore)?;
    let tree = arguments.judging.source_tree()?;
    let analyser = Analyser { talos: arguments.judging.talos_version.clone(), source: tree.as_ref(), ..analyser };
    std::fs::create_dir_all(folder)
        .map_err(|error| Error::about(folder.display(), format!("cannot be created: {error}")))?;

    let outcomes = setup::with_progress(|on_entry| {
        let analyser = Analyser { on_entry, ..analyser };
        let each = arguments.inputs.par_iter().zip(labels).zip(pages).with_max_len(1);
        each.map(|((path, label), page)| one_report(&analyser, arguments, path, label, page))
            .collect::<Result<Vec<_>>>()
    })?;
    let fails = outcomes.iter().any(|(_, fails)| *fails);
    let triage = Triage::new(outcomes.into_iter().map(|(row, _)| row).collect());
    output::to_file(&index, |out| triage.write_html(out))?;
    output::to_stdout(|out| {
        triage.write_text(output::screen().0, out)?;
        writeln!(out, "Index: {}", inert_line(&index.to_string_lossy()))
    })?;
    arguments.judging.open_if_asked(&index);
    if triage.has_no_report() {
        return Err(Error::new("none of the inputs could be analysed"));
    }
    Ok(fails)
}

/// Also tells whether the report trips `--fail-on`.
fn one_report(
    analyser: &Analyser,
    arguments: &Batch,
    path: &Path,
    label: String,
    page: String,
) -> Result<(TriageRow, bool)> {
    let input = setup::input(path);
    match analyser.draft(std::slice::from_ref(&input), arguments.reading.redact) {
        Ok(draft) => {
            let report = Report::of(draft);
            report.credential_places().iter().for_each(|notice| output::note(format!("{label}: {notice}")));
            output::to_file(&arguments.output.join(&page), |out| render::page(&report, Some(INDEX), out))?;
            Ok((TriageRow::of(label, page, &report), arguments.judging.fails(&report)))
        }
        Err(error) => {
            let sentence = input.without_folders(&error);
            let mut reason =
                [sentence.strip_prefix(&input.name()).unwrap_or(&sentence).trim_start_matches([':', ' ']).to_owned()];
            Masker::for_report(arguments.reading.redact).mask_all(&mut reason);
            Ok((TriageRow::unreadable(label, inert_line(&reason[0])), false))
        }
    }
}

/// Each path without the folders that all of them share, since those tell nothing apart and may name the user.
fn labels(paths: &[PathBuf], arguments: &Batch) -> Vec<String> {
    // A path can hold a cluster's name, which is not known before its bundle is read.
    if arguments.reading.redact == Redact::Strict {
        return (1..=paths.len()).map(|number| format!("input {number}")).collect();
    }
    let folders =
        |path: &'_ PathBuf| path.parent().unwrap_or(Path::new("")).iter().map(ToOwned::to_owned).collect::<Vec<_>>();
    let first = paths.first().map(folders).unwrap_or_default();
    let shared = paths
        .iter()
        .map(|path| folders(path).iter().zip(&first).take_while(|(a, b)| a == b).count())
        .min()
        .unwrap_or(0);
    let mut labels: Vec<String> =
        paths.iter().map(|path| inert_line(&path.iter().skip(shared).collect::<PathBuf>().to_string_lossy())).collect();
    Masker::for_report(arguments.reading.redact).mask_all(&mut labels);
    labels
}

/// Safe in a link, and distinct even where the file system ignores case.
fn page_names(labels: &[String]) -> Vec<String> {
    const MAX_NAME_CHARS: usize = 80;
    let mut taken = HashSet::new();
    let name = |label: &String| {
        let safe: Vec<char> =
            output::stem(label).chars().map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' }).collect();
        let stem: String = safe[safe.len().saturating_sub(MAX_NAME_CHARS)..].iter().collect();
        let stem = Some(stem.trim_matches(['-', '.'])).filter(|stem| !stem.is_empty()).unwrap_or("input");
        let candidates =
            (1..).map(
                |number| {
                    if number == 1 { format!("{stem}-report.html") } else { format!("{stem}-{number}-report.html") }
                },
            );
        candidates.take(labels.len()).find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    labels.iter().map(name).collect()
}
