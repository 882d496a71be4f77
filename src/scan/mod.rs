//! The parallel pass: each entry, on its own, against every signature.

mod batch;
mod grams;
mod lifecycle;
mod lines;
mod matcher;
mod pasted;
mod peaks;
mod prefilter;
mod relay;
mod series;
mod state;
mod tally;
mod track;
mod window;

use std::collections::BTreeSet;
use std::io::Read;

pub use lifecycle::{Event, EventKind, is_logged_once};
pub use matcher::Matcher;
pub use series::{At, BURST_GAP, EPISODE_GAP, Run, Sample, Series};
pub use state::{Observation, Owner, Quotes, quoted};
pub use tally::{Keeping, Sieve, Tally};
pub use track::{Key, MAX_DROPPED_TEMPLATES, OTHERS, Track, Unknown, template_hash};

use crate::input::{Entry, Kind};
use crate::model::Selection;
use crate::record::{self, HealthChecks, Line, Paste, Record, ServiceLog, Tool};
use crate::secret::{Credential, Fields, HiddenLines, Learned, Search, View, Watch};
use crate::snapshot::{Document, Sink, Splitter, Tables};
use crate::vocabulary::{Redact, Source};
use batch::Batch;
use lines::LineScanner;
use relay::relay;
use state::StateScanner;

/// All that one entry says, in its own clock.
#[derive(Default)]
pub struct Scanned {
    /// One for a bundle's log, and one for each node in a paste.
    pub tracks: Vec<Track>,
    pub observations: Vec<Observation>,
    /// What the model is built from.
    pub selection: Selection,
    /// Talos has withheld the content of its resources.
    pub is_redacted: bool,
    /// All of it, if a command asked for that.
    pub bytes: Option<Vec<u8>>,
    /// The first line of each kind.
    pub credentials: Vec<(u64, Credential)>,
    pub secrets: Learned,
    pub hidden: HiddenLines,
    /// The types in which lines are hidden because they have not been reviewed.
    pub unreviewed: BTreeSet<String>,
    pub pasted: pasted::Pasted,
    pub checks: HealthChecks,
    pub tools: BTreeSet<Tool>,
    pub has_zoneless_times: bool,
    pub cut_lines: u64,
    /// Lines of rare templates that `logs --summary` had no room for.
    pub untallied_lines: u64,
    /// The first document that could not be read: its line, and why.
    pub refusal: Option<(u64, String)>,
}

/// A decoded line, for `talosdiag logs`.
pub struct KeptRecord {
    pub at: At,
    pub record: Record,
}

struct Scanner<'a, L> {
    lines: L,
    state: StateScanner<'a>,
    refusal: Option<(u64, String)>,
}

impl<L: FnMut(Line)> Sink for Scanner<'_, L> {
    fn line(&mut self, line: Line) {
        (self.lines)(line);
    }

    fn document(&mut self, document: Document) {
        self.state.examine(document);
    }

    fn refused(&mut self, line: u64, reason: &str) {
        self.refusal.get_or_insert_with(|| (line, reason.into()));
    }
}

/// `level` says which secrets to learn on the way.
pub fn scan(matcher: &Matcher, entry: &Entry, reader: &mut dyn Read, level: Redact) -> Scanned {
    if level == Redact::None || entry.kind == Kind::Binary {
        return scan_text(matcher, entry, reader);
    }
    let search = Search { is_strict: level == Redact::Strict, may_be_cut: entry.kind == Kind::Loose };
    let mut learned = Learned::default();
    let learn = |block: Vec<u8>| search.learn(&crate::text::lossy(&block), &mut learned);
    let mut scanned = relay(entry.kind == Kind::Loose, learn, |learn| {
        let mut watch = Watch::new(crate::text::decoded(reader), learn);
        let scanned = scan_text(matcher, entry, &mut watch);
        watch.finish();
        scanned
    });
    scanned.secrets.append(learned);
    scanned
}

/// A bundle's entries keep all threads busy. A loose file may be all there is, so its stages share them.
fn scan_text(matcher: &Matcher, entry: &Entry, reader: &mut dyn Read) -> Scanned {
    let mut scanned = Scanned::default();
    let mut lines = LineScanner::new(matcher, entry);
    match &entry.kind {
        Kind::Log => {
            // The kernel drops whole records, and a pod's log is a file.
            let is_ring_buffer =
                entry.source.as_ref().is_some_and(|source| *source != Source::Dmesg && !source.is_pod());
            scanned.cut_lines = ServiceLog::read(reader, is_ring_buffer, &mut |line| lines.push(line));
        }
        Kind::Binary => {}
        kind => relay(
            *kind == Kind::Loose,
            |batch: Batch| batch.lines().for_each(|line| lines.push(line)),
            |hand| {
                let mut batch = Batch::default();
                scan_mixed(matcher, entry, reader, &mut scanned, |line| {
                    batch.push(line).into_iter().for_each(&mut *hand)
                });
                hand(batch);
            },
        ),
    }
    lines.finish(&mut scanned);
    scanned.tracks.shrink_to_fit();
    scanned.observations.shrink_to_fit();
    scanned.selection.documents.shrink_to_fit();
    scanned
}

/// An entry that can hold documents beside its lines.
fn scan_mixed(matcher: &Matcher, entry: &Entry, reader: &mut dyn Read, scanned: &mut Scanned, lines: impl FnMut(Line)) {
    let mut scanner = Scanner { lines, state: StateScanner::new(matcher), refusal: None };
    match &entry.kind {
        Kind::Loose | Kind::Table => scan_loose(reader, &mut scanner, scanned),
        Kind::Resource(resource) => scan_resource(resource, matcher.reads(resource), reader, &mut scanner, scanned),
        Kind::Other if entry.source.is_some() => read_table(reader, &mut scanner),
        _ => {}
    }
    scanned.refusal = scanner.refusal;
    scanner.state.finish(scanned);
}

fn scan_loose(reader: &mut dyn Read, scanner: &mut dyn Sink, scanned: &mut Scanned) {
    let (mut paste, mut tables, mut yaml) = (Paste::default(), Tables::default(), Splitter::default());
    let mut take = |line: Line, text: &str| {
        yaml.push(line.number, text, scanner);
        tables.push(Line { is_setting: yaml.is_in_config() && text.starts_with([' ', '#']), ..line }, text, scanner);
    };
    let (mut fields, mut follows_logged) = (Fields::new(None), false);
    scanned.cut_lines = record::for_each_line(reader, |raw| {
        let text = crate::text::lossy(raw.text);
        // A log line ends any document, and a second changes nothing. Its credentials are found with its matches.
        let is_logged = record::starts_with_time(&text) && !crate::text::first_word(&text).0.ends_with(':');
        if !(std::mem::replace(&mut follows_logged, is_logged) && is_logged) {
            scanned.note_field(&mut fields, raw.number, &View::colourless(&text).text);
        }
        paste.push(raw.number, &text, &mut take);
    });
    scanned.close_fields(fields);
    let remarks = paste.flush(&mut take);
    yaml.finish(scanner);
    tables.finish(scanner);
    (scanned.checks, scanned.tools, scanned.has_zoneless_times) =
        (remarks.checks, remarks.tools, remarks.has_zoneless_times);
}

/// Only its rows are read, since a process's arguments are no log line.
fn read_table(reader: &mut dyn Read, scanner: &mut dyn Sink) {
    let (mut tables, mut sink) = (Tables::default(), |document: Document| scanner.document(document));
    record::for_each_line(reader, |raw| {
        tables.push(Line { number: raw.number, ..Line::default() }, &crate::text::lossy(raw.text), &mut sink)
    });
}

/// Every document of an entry, for `talosdiag get`.
pub fn documents(entry: &Entry, mut bytes: &[u8]) -> Vec<Document> {
    let mut all = Vec::new();
    let mut sink = |document: Document| all.push(document);
    if let Kind::Resource(resource) = &entry.kind {
        let mut yaml = Splitter::of_type(resource);
        record::for_each_line(&mut bytes, |raw| yaml.push(raw.number, &crate::text::lossy(raw.text), &mut sink));
        yaml.finish(&mut sink);
    } else {
        scan_loose(&mut bytes, &mut sink, &mut Scanned::default());
    }
    all
}

/// A resource's text is never matched as log lines, since a manifest can hold any words.
fn scan_resource(
    resource: &str,
    is_needed: bool,
    reader: &mut dyn Read,
    scanner: &mut dyn Sink,
    scanned: &mut Scanned,
) {
    let mut yaml = if is_needed { Splitter::of_type(resource) } else { Splitter::checking(resource) };
    let (mut fields, is_kubernetes_list) = (Fields::new(Some(resource)), matches!(resource, "nodes" | "pods"));
    let cut_lines = record::for_each_line(reader, |raw| {
        if is_kubernetes_list && yaml.passes_over(raw.text) {
            return;
        }
        let line = crate::text::lossy(raw.text);
        scanned.note_field(&mut fields, raw.number, &line);
        scanned.is_redacted |= line == "spec: <REDACTED>";
        yaml.push(raw.number, &line, scanner);
    });
    scanned.close_fields(fields);
    yaml.finish(scanner);
    scanned.cut_lines = if is_needed { cut_lines } else { 0 };
}

impl Scanned {
    fn note_field(&mut self, fields: &mut Fields, number: u64, line: &str) {
        if let Some(hidden) = fields.look(number, line) {
            self.hidden.add(number, hidden);
        }
    }

    fn close_fields(&mut self, fields: Fields) {
        fields.credentials.into_iter().for_each(|(line, credential)| self.note_credential(line, credential));
        self.unreviewed = fields.unreviewed;
    }

    fn note_credential(&mut self, line: u64, credential: Credential) {
        if self.credentials.iter().all(|(_, known)| *known != credential) {
            self.credentials.push((line, credential));
        }
    }
}
