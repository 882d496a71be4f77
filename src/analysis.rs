//! The whole path from inputs to a report.

use std::io::Read;

use crate::diagnose::{Analysed, Dossier, Filter};
use crate::error::{Error, Result};
use crate::guess::Guesser;
use crate::input::{self, Access, Entry, Input, Reading};
use crate::report::Draft;
use crate::scan::{self, Matcher};
use crate::signature::Database;
use crate::upstream::{self, SourceTree};
use crate::vocabulary::{Redact, Release};

pub struct Analyser<'a> {
    pub matcher: Matcher<'a>,
    pub guesser: Guesser<'a>,
    pub access: Access,
    pub filter: Filter,
    /// For the nodes whose version the input does not state.
    pub talos: Option<Release>,
    pub source: Option<&'a SourceTree>,
    /// Called from any thread, after each entry.
    pub on_entry: &'a (dyn Fn() + Sync),
    /// The entries whose bytes a command wants to show.
    pub keeps: &'a (dyn Fn(&Entry) -> bool + Sync),
}

impl<'a> Analyser<'a> {
    pub fn new(database: &'a Database) -> Self {
        Self {
            matcher: Matcher::new(database),
            guesser: Guesser::new(database),
            access: Access::default(),
            filter: Filter::default(),
            talos: None,
            source: None,
            on_entry: &|| {},
            keeps: &|_| false,
        }
    }

    /// An input that cannot be read is a loss, unless none can.
    pub fn scan(&self, inputs: &[Input], level: Redact) -> Result<Vec<Analysed>> {
        self.scan_telling(inputs, level, self.on_entry)
    }

    /// With another `on_entry`.
    pub fn scan_telling(&self, inputs: &[Input], level: Redact, on_entry: &(dyn Fn() + Sync)) -> Result<Vec<Analysed>> {
        let visitor = |entry: &Entry, reader: &mut dyn Read| {
            let mut bytes = Vec::new();
            let scanned = match (self.keeps)(entry) && reader.read_to_end(&mut bytes).is_ok() {
                true => {
                    let scanned = scan::scan(&self.matcher, entry, &mut bytes.as_slice(), level);
                    scan::Scanned { bytes: Some(bytes), ..scanned }
                }
                false => scan::scan(&self.matcher, entry, reader, level),
            };
            on_entry();
            scanned
        };
        let readings: Vec<_> = inputs.iter().map(|input| input::read(input, &self.access, &visitor)).collect();
        let refusal = |reading: &Result<Reading<_>>| match reading {
            Ok(reading) => reading.only_own_output(),
            Err(error) => Some(error.to_string()),
        };
        if let Some(causes) = readings.iter().map(refusal).collect::<Option<Vec<_>>>() {
            return Err(Error::new(causes.join("; ")));
        }
        let analysed = |(input, reading): (&Input, Result<_>)| {
            let lost = |error: Error| Reading { losses: vec![input.without_folders(&error)], ..Reading::default() };
            Analysed { name: input.name(), reading: reading.unwrap_or_else(lost) }
        };
        Ok(inputs.iter().zip(readings).map(analysed).collect())
    }

    pub fn draft(&self, inputs: &[Input], level: Redact) -> Result<Draft> {
        self.draft_with(&self.filter, inputs, level)
    }

    pub fn draft_with(&self, filter: &Filter, inputs: &[Input], level: Redact) -> Result<Draft> {
        let scanned = self.scan(inputs, level)?;
        let mut dossier = Dossier::new(&scanned);
        let disagreement = self.talos.as_ref().and_then(|told| dossier.assume_version(told));
        let mut draft = crate::investigate::investigate(&self.matcher, &dossier, filter, level)?;
        draft.contents.notices.extend(disagreement);
        upstream::annotate(&mut draft.contents, self.matcher.database, &dossier.releases(), self.source);
        if !filter.is_baseline {
            self.guesser.complete(&mut draft.contents, &dossier, filter)?;
        }
        drop(dossier);
        // A great many small blocks. The web page has no other thread to free them.
        #[cfg(not(target_arch = "wasm32"))]
        rayon::spawn(|| drop(scanned));
        Ok(draft)
    }
}
