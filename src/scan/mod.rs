//! The parallel pass: each entry, on its own, against every signature.

mod lifecycle;
mod lines;
mod matcher;
mod prefilter;
mod series;
mod state;

mod track;
mod window;

use std::collections::BTreeSet;
use std::io::Read;

pub use lifecycle::{Event, EventKind, is_logged_once};
pub use matcher::Matcher;
pub use series::{At, BURST_GAP, Run, Sample, Series};
pub use state::{Observation, Owner};

pub use track::{Key, OTHERS, Track, Unknown};

use crate::input::{Entry, Kind};
use crate::record::{self, HealthChecks, Line, Paste, Record, ServiceLog, Tool};
use crate::snapshot::{Credential, Document, FoundFact, Sink, Splitter, Tables};
use crate::vocabulary::Source;
use lines::LineScanner;
use state::StateScanner;

/// All that one entry says, in its own clock.
#[derive(Default)]
pub struct Scanned {
    /// One for a bundle's log, and one for each node in a paste.
    pub tracks: Vec<Track>,
    pub observations: Vec<Observation>,
    /// With the node that the text names, if it does.
    pub facts: Vec<(Option<String>, FoundFact)>,
    /// The first line of each kind.
    pub credentials: Vec<(u64, &'static Credential)>,
    pub checks: HealthChecks,
    pub tools: BTreeSet<Tool>,
    pub has_zoneless_times: bool,
    pub cut_lines: u64,
    /// The first document that could not be read: its line, and why.
    pub refusal: Option<(u64, String)>,
}

/// A decoded line, for `talosdiag logs`.
pub struct KeptRecord {
    pub at: At,
    pub record: Record,
}

struct Scanner<'a> {
    lines: LineScanner<'a>,
    state: StateScanner<'a>,
    refusal: Option<(u64, String)>,
}

impl Sink for Scanner<'_> {
    fn line(&mut self, line: Line) {
        self.lines.push(line);
    }

    fn document(&mut self, document: Document) {
        self.state.examine(document);
    }

    fn refused(&mut self, line: u64, reason: &str) {
        self.refusal.get_or_insert_with(|| (line, reason.into()));
    }
}

pub fn scan(matcher: &Matcher, entry: &Entry, reader: &mut dyn Read) -> Scanned {
    let mut scanned = Scanned::default();
    let mut scanner =
        Scanner { lines: LineScanner::new(matcher, entry), state: StateScanner::new(matcher), refusal: None };
    match &entry.kind {
        Kind::Log => {
            // The kernel drops whole records, and a pod's log is a file.
            let is_ring_buffer =
                entry.source.as_ref().is_some_and(|source| *source != Source::Dmesg && !source.is_pod());
            scanned.cut_lines = ServiceLog::read(reader, is_ring_buffer, &mut |line| scanner.line(line));
        }
        Kind::Loose | Kind::Table => scan_loose(reader, &mut scanner, &mut scanned),
        Kind::Resource(resource) => {
            scan_resource(resource, matcher.reads(resource), reader, &mut scanner, &mut scanned)
        }
        Kind::Other | Kind::Binary => {}
    }
    scanned.refusal = scanner.refusal;
    scanner.state.finish(&mut scanned);
    scanner.lines.finish(&mut scanned);
    scanned.tracks.shrink_to_fit();
    scanned.observations.shrink_to_fit();
    scanned.facts.shrink_to_fit();
    scanned
}

fn scan_loose(reader: &mut dyn Read, scanner: &mut Scanner, scanned: &mut Scanned) {
    let (mut paste, mut tables, mut yaml) = (Paste::default(), Tables::default(), Splitter::default());
    let mut take = |line: Line| {
        let text = crate::text::lossy(line.text);
        yaml.push(line.number, &text, scanner);
        tables.push(line, &text, scanner);
    };
    scanned.cut_lines = record::for_each_line(reader, |raw| paste.push(raw, &mut take));
    paste.flush(&mut take);
    yaml.finish(scanner);
    tables.finish(scanner);
    (scanned.checks, scanned.tools, scanned.has_zoneless_times) = (paste.checks, paste.tools, paste.has_zoneless_times);
}

/// A resource's text is never matched as log lines, since a manifest can hold any words.
fn scan_resource(resource: &str, is_needed: bool, reader: &mut dyn Read, scanner: &mut Scanner, scanned: &mut Scanned) {
    let may_expose = Credential::may_be_in(resource);
    let mut yaml = if is_needed { Splitter::of_type(resource) } else { Splitter::checking(resource) };
    let cut_lines = record::for_each_line(reader, |raw| {
        if let Some(credential) = may_expose.then(|| Credential::in_resource(resource, raw.text)).flatten() {
            scanned.note_credential(raw.number, credential);
        }
        yaml.push(raw.number, &crate::text::lossy(raw.text), scanner);
    });
    yaml.finish(scanner);
    scanned.cut_lines = if is_needed { cut_lines } else { 0 };
}

impl Scanned {
    fn note_credential(&mut self, line: u64, credential: &'static Credential) {
        if self.credentials.iter().all(|(_, known)| *known != credential) {
            self.credentials.push((line, credential));
        }
    }
}
