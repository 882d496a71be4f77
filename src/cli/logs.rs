//! `talosdiag logs`.

use std::collections::{BTreeSet, HashMap};
use std::io::Read;

use super::arguments::{LogFormat, Logs};
use super::{output, setup};
use crate::analysis::Analyser;
use crate::diagnose::{Analysed, Dossier, Filter, Moment, is_printed, merged_log};
use crate::error::{Error, Result};
use crate::input::{Entry, Input};
use crate::record::Record;
use crate::redact::{Masker, Report};
use crate::render::{LogSummary, MaskedLog};
use crate::report::Draft;
use crate::scan::{At, Keeping, Matcher, Sieve};
use crate::signature::{Database, fits_source};
use crate::text::{counted, suggestion};
use crate::time::MINUTE;

pub fn run(arguments: &Logs) -> Result<()> {
    arguments.reading.start_threads()?;
    let database = match arguments.before {
        Some(_) => setup::database(&arguments.signatures)?,
        None => Database { signatures: Vec::new() },
    };
    let analyser = arguments.reading.analyser(&database, &arguments.narrowing, &[])?;
    if arguments.summary { summary(arguments, analyser) } else { every_line(arguments, analyser) }
}

fn every_line(arguments: &Logs, mut analyser: Analyser) -> Result<()> {
    analyser.matcher.keeping = Keeping::Records;
    let scanned = scan(arguments, &analyser, &setup::inputs(&arguments.inputs))?;
    let dossier = Dossier::new(&scanned);
    arguments.check_sources(&dossier)?;
    let (overview, mut masker) = overview(arguments, &analyser.matcher, &dossier)?;
    let filter = arguments.filter(&analyser.filter, &overview)?;
    let mut lines = merged_log(&dossier, &filter, |source| arguments.wants_source(source))?;
    lines.retain(|line| arguments.wants_level(line.record));
    // A filter must not hide from the masks the line that shows a value to be a secret.
    let all = dossier.logs.iter().flat_map(|log| &log.track.records).map(|kept| &kept.record);
    let mut log = MaskedLog::new(&lines, all, &mut masker);
    if let Some(pattern) = &arguments.grep {
        log.keep_matching(pattern);
    }
    output::tell_losses(&Report::of(overview));
    output::to_terminal(|out, has_colour| match arguments.format {
        LogFormat::Text => log.write_text(has_colour, out),
        LogFormat::Json => log.write_json(out),
    })
}

/// A line's corrected time is known only when all logs have been read, so a time limit takes a pass of its own.
fn summary(arguments: &Logs, analyser: Analyser) -> Result<()> {
    let mut inputs = setup::inputs(&arguments.inputs);
    if arguments.before.is_none() && analyser.filter.since.is_none() && analyser.filter.until.is_none() {
        return tally(arguments, analyser, &inputs, &|_, _, _, _| true);
    }
    let piped = inputs.iter().map(read_if_piped).collect::<Result<Vec<_>>>()?;
    for (input, piped) in inputs.iter_mut().zip(&piped) {
        piped.iter().for_each(|(name, data)| *input = Input::Bytes { name, data });
    }
    let scanned = scan(arguments, &analyser, &inputs)?;
    let dossier = Dossier::new(&scanned);
    let (overview, _) = overview(arguments, &analyser.matcher, &dossier)?;
    let selection = arguments.filter(&analyser.filter, &overview)?.resolve(&dossier)?;
    let mut logs: HashMap<&str, HashMap<&str, _>> = HashMap::new();
    for log in &dossier.logs {
        let of_file = logs.entry(&dossier.files[log.file].entry.path).or_default();
        of_file.insert(log.track.node.as_deref().unwrap_or_default(), log);
    }
    let is_in_time = |entry: &Entry, node: Option<&str>, at: At, _: &Record| {
        let log = logs.get(entry.path.as_str()).and_then(|of_file| of_file.get(node.unwrap_or_default()));
        log.and_then(|log| dossier.point(log.file, log.node, at).wall()).is_some_and(|time| selection.has_time(time))
    };
    tally(arguments, analyser, &inputs, &is_in_time)
}

fn tally(arguments: &Logs, analyser: Analyser, inputs: &[Input], is_in_time: Sieve) -> Result<()> {
    let sieve = |entry: &Entry, node: Option<&str>, at: At, record: &Record| {
        is_in_time(entry, node, at, record)
            && arguments.wants_level(record)
            && arguments.grep.as_ref().is_none_or(|pattern| pattern.is_match(&record.message))
    };
    let database = Database { signatures: Vec::new() };
    let mut analyser = Analyser { access: analyser.access, filter: analyser.filter, ..Analyser::new(&database) };
    analyser.matcher.keeping = Keeping::Tallies(&sieve);
    let scanned = scan(arguments, &analyser, inputs)?;
    let dossier = Dossier::new(&scanned);
    arguments.check_sources(&dossier)?;
    let selection = analyser.filter.resolve(&dossier)?;
    let logs: Vec<_> = (dossier.logs.iter().filter(|log| selection.has_node(log.node)))
        .filter(|log| is_printed(&dossier.files[log.file]) && arguments.wants_source(dossier.files[log.file].label()))
        .collect();
    let (overview, mut masker) = overview(arguments, &analyser.matcher, &dossier)?;
    let summary = LogSummary::new(&dossier, &logs, &mut masker);
    output::tell_losses(&Report::of(overview));
    let files: BTreeSet<usize> = logs.iter().map(|log| log.file).collect();
    let uncounted: u64 = files.into_iter().map(|file| dossier.files[file].scanned.untallied_lines).sum();
    if uncounted > 0 {
        let lines = counted(uncounted, "line");
        output::note(format!("too many templates: {lines} of the rarest are not counted; narrow the search"));
    }
    output::to_terminal(|out, has_colour| match arguments.format {
        LogFormat::Text => summary.write_text(has_colour, out),
        LogFormat::Json => summary.write_json(out),
    })
}

fn scan(arguments: &Logs, analyser: &Analyser, inputs: &[Input]) -> Result<Vec<Analysed>> {
    setup::with_progress(|on_entry| analyser.scan_telling(inputs, arguments.reading.redact, on_entry))
}

/// The findings and losses, and a masker that knows the input's secrets.
fn overview(arguments: &Logs, matcher: &Matcher, dossier: &Dossier) -> Result<(Draft, Masker)> {
    let overview = crate::investigate::investigate(matcher, dossier, &Filter::default(), arguments.reading.redact)?;
    let mut masker = Masker::for_report(arguments.reading.redact);
    masker.learn(&overview.secrets);
    Ok((overview, masker))
}

/// The name and bytes of an input that cannot be read twice.
fn read_if_piped(input: &Input) -> Result<Option<(String, Vec<u8>)>> {
    let mut bytes = Vec::new();
    let read = match input {
        Input::Stdin => std::io::stdin().read_to_end(&mut bytes),
        Input::Path(path) if path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) => {
            std::fs::File::open(path).and_then(|mut pipe| pipe.read_to_end(&mut bytes))
        }
        _ => return Ok(None),
    };
    read.map_err(|error| Error::about(input.name(), format!("cannot be read: {error}")))?;
    Ok(Some((input.name(), bytes)))
}

fn fits(pattern: &str, source: &str) -> bool {
    fits_source(pattern, source) || fits_source(pattern, source.trim_start_matches("pod/"))
}

impl Logs {
    fn wants_source(&self, source: &str) -> bool {
        self.source.is_empty() || self.source.iter().any(|pattern| fits(pattern, source))
    }

    fn wants_level(&self, record: &Record) -> bool {
        self.level.is_none_or(|least| record.effective_level() >= least)
    }

    fn check_sources(&self, dossier: &Dossier) -> Result<()> {
        let sources: BTreeSet<&str> = dossier.logs.iter().map(|log| dossier.files[log.file].label()).collect();
        match self.source.iter().find(|pattern| !sources.iter().any(|source| fits(pattern, source))) {
            Some(unknown) => {
                Err(Error::new(format!("the input has no log `{unknown}`{}", suggestion(unknown, sources))))
            }
            None => Ok(()),
        }
    }

    /// `typed`, with the times that `--before` stands for.
    fn filter(&self, typed: &Filter, overview: &Draft) -> Result<Filter> {
        let Some(name) = &self.before else { return Ok(typed.clone()) };
        let report = &overview.contents;
        let finding = match name.parse::<usize>() {
            Ok(number) => number.checked_sub(1).and_then(|index| report.causes().nth(index)).ok_or_else(|| {
                format!("the report has {}, so none is number {number}", counted(report.causes().count(), "open cause"))
            }),
            Err(_) => report.findings.iter().find(|finding| finding.key == *name).ok_or_else(|| {
                let keys = report.findings.iter().map(|finding| finding.key.as_str());
                format!("the input has no finding `{name}`{}", suggestion(name, keys))
            }),
        };
        let finding = finding.map_err(|reason| Error::about("--before", reason))?;
        let undated = || Error::about("--before", format!("the input does not show when `{}` began", finding.key));
        let began = finding.first.ok_or_else(undated)?;
        let (time, minutes) =
            (began.to_rfc3339_opts(chrono::SecondsFormat::Secs, true), counted(self.minutes, "minute"));
        output::note(format!("the {minutes} up to {time}, when {} was first seen", finding.key));
        let until = began.timestamp_millis();
        let since = until - i64::from(self.minutes) * MINUTE;
        Ok(Filter { since: Some(Moment::At(since)), until: Some(Moment::At(until)), ..typed.clone() })
    }
}
