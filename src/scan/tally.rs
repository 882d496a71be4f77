//! Counts one entry's lines by template, in bounded memory, for `talosdiag logs --summary`.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::window::Excerpt;
use super::{At, Track, template_hash};
use crate::input::Entry;
use crate::record::{Level, Record, template};

/// For one entry. Past this, its rarest templates are let go.
const MAX_BYTES: usize = 8 << 20;

/// Whether a line of an entry counts. The name is that of its node, where the line itself gives one.
pub type Sieve<'a> = &'a (dyn Fn(&Entry, Option<&str>, At, &Record) -> bool + Sync);

/// What is kept of the lines that no signature asks for.
#[derive(Clone, Copy)]
pub enum Keeping<'a> {
    Nothing,
    Records,
    Tallies(Sieve<'a>),
}

/// One log's lines of one template.
pub struct Tally {
    pub count: u64,
    pub first: At,
    pub last: At,
    /// The worst.
    pub level: Level,
    pub from_talos: bool,
    /// The first line's message, which is masked before it becomes a template.
    pub example: String,
    /// A hash of the message, while all lines have the same.
    pub sole_message: Option<u64>,
}

impl Tally {
    /// Roughly, with its room in a table.
    fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.example.len()
    }
}

#[derive(Default)]
pub struct Tallies {
    /// By track and template.
    all: FxHashMap<(usize, u64), Tally>,
    bytes: usize,
    dropped_lines: u64,
}

impl Tallies {
    pub fn add(&mut self, track: usize, at: At, record: &Record) {
        if self.bytes > MAX_BYTES {
            self.drop_rarest();
        }
        let (level, message) = (record.effective_level(), Some(FxBuildHasher.hash_one(&record.message)));
        let tally = self.all.entry((track, template_hash(&template(&record.message)))).or_insert_with(|| {
            let example = Excerpt::new(&record.message, 0, std::iter::empty()).text;
            let from_talos = record.from_talos;
            let tally = Tally { count: 0, first: at, last: at, level, from_talos, example, sole_message: message };
            self.bytes += tally.bytes();
            tally
        });
        tally.count += 1;
        tally.level = tally.level.max(level);
        tally.sole_message = tally.sole_message.filter(|known| Some(*known) == message);
        // A paste may hold logs one after another, so the order of lines is not that of time.
        if at.since(&tally.first).map_or(tally.first.stamp.is_none() && at.stamp.is_some(), |gap| gap < 0) {
            tally.first.stamp = at.stamp;
        }
        if at.since(&tally.last).map_or(at.stamp.is_some(), |gap| gap >= 0) {
            tally.last = at;
        }
    }

    fn drop_rarest(&mut self) {
        let mut ranked: Vec<_> = self.all.drain().collect();
        ranked.sort_unstable_by_key(|(_, tally)| (Reverse((tally.count, tally.level)), tally.first.order));
        self.bytes = 0;
        for (key, tally) in ranked {
            if self.bytes < MAX_BYTES / 2 {
                self.bytes += tally.bytes();
                self.all.insert(key, tally);
            } else {
                self.dropped_lines += tally.count;
            }
        }
    }

    /// Gives each track its tallies, in the order of their first lines. Returns how many lines were let go.
    pub fn hand_to(self, tracks: &mut [Track]) -> u64 {
        self.all.into_iter().for_each(|((track, _), tally)| tracks[track].tallies.push(tally));
        tracks.iter_mut().for_each(|track| track.tallies.sort_unstable_by_key(|tally| tally.first.order));
        self.dropped_lines
    }
}
