//! What reading an input gives.

use std::io::Read;

use super::layout::Entry;

/// Called for each entry, from any thread. Its reader never fails: damage ends it early and becomes a loss.
/// With several threads, an input that passes its limits is visited a second time, and only that visit counts.
pub type Visitor<'a, T> = &'a (dyn Fn(&Entry, &mut dyn Read) -> T + Sync);

pub struct Visited<T> {
    pub entry: Entry,
    pub bytes: u64,
    pub value: T,
}

/// The entries of an input in their stored order, whatever order they were visited in.
pub struct Reading<T> {
    pub entries: Vec<Visited<T>>,
    /// What was cut off, damaged or refused.
    pub losses: Vec<String>,
    /// What was passed over without harm.
    pub notes: Vec<String>,
    /// How many of the notes are about talosdiag's own outputs.
    pub own_outputs: usize,
}

impl<T> Default for Reading<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), losses: Vec::new(), notes: Vec::new(), own_outputs: 0 }
    }
}

impl<T> Reading<T> {
    pub(super) fn lost(loss: String) -> Self {
        Self { losses: vec![loss], ..Self::default() }
    }

    pub(super) fn skipped_own(name: &str, description: &str) -> Self {
        Self { notes: vec![format!("{name} is {description}, so it was skipped")], own_outputs: 1, ..Self::default() }
    }

    /// Why there is nothing to analyse, if all that was found is talosdiag's own output.
    pub fn only_own_output(&self) -> Option<String> {
        let is_all = self.entries.is_empty() && self.losses.is_empty() && self.own_outputs == self.notes.len();
        self.notes.first().filter(|_| is_all).map(|note| format!("{note}; give the bundle or the logs instead"))
    }

    pub(super) fn append(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.losses.extend(other.losses);
        self.notes.extend(other.notes);
        self.own_outputs += other.own_outputs;
    }
}

impl<T> FromIterator<Reading<T>> for Reading<T> {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let parts = parts.into_iter();
        let mut whole = Self { entries: Vec::with_capacity(parts.size_hint().0), ..Self::default() };
        parts.for_each(|part| whole.append(part));
        whole
    }
}
