//! What one log says about one node.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::series::Hit;
use super::{At, Event, KeptRecord, Owner, Sample, Series};
use crate::record::{Level, Stamp};
use crate::signature::{List, SignatureId};

/// The subject that stands for all those past the cap.
pub const OTHERS: &str = "others";
const MAX_SUBJECTS: usize = 64;
/// A recovery whose subject is folded away would be missed, so more of them are kept.
const MAX_RECOVERY_SUBJECTS: usize = 1024;
const MAX_TEMPLATES: usize = 256;
const KEPT_TEMPLATES: usize = 48;
pub const MAX_DROPPED_TEMPLATES: usize = 4096;
const MAX_EVENTS: usize = 2000;
const MAX_ECHOES: usize = 400;
const LAST_ERRORS: usize = 5;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub owner: Owner,
    pub subject: Option<String>,
    /// The specific signatures that own these lines, unless their further conditions fail.
    pub yields_to: Vec<SignatureId>,
}

#[derive(Default)]
pub struct Unknown {
    pub series: Series,
    pub level: Option<Level>,
    pub from_talos: bool,
    pub yields_to: Vec<SignatureId>,
}

#[derive(Default)]
pub struct Track {
    /// Only when the lines themselves name it.
    pub node: Option<String>,
    /// The first and last line that have a time.
    pub first_stamped: Option<At>,
    pub last_stamped: Option<At>,
    pub end: At,
    pub series: FxHashMap<Key, Box<Series>>,
    /// By template.
    pub unknown: FxHashMap<String, Unknown>,
    /// Lines of rare, old templates that were let go.
    pub dropped_unknown: u64,
    /// Their templates' hashes, so that a baseline still knows them.
    pub dropped_templates: Vec<u64>,
    pub events: Vec<Event>,
    /// Hashes of Talos's own messages, which other logs repeat on their own clocks.
    pub echoes: Vec<(u64, Stamp)>,
    /// With a hash of the kind of each, oldest first.
    pub last_errors: VecDeque<(u64, Sample)>,
    pub last_line: Option<Sample>,
    pub records: Vec<KeptRecord>,
    pub tallies: Vec<super::Tally>,
    subjects: FxHashMap<Owner, usize>,
}

impl Track {
    pub(super) fn for_node(node: Option<&str>) -> Self {
        Self { node: node.map(str::to_owned), ..Self::default() }
    }

    pub(super) fn note_stamp(&mut self, at: At) {
        if at.stamp.is_some() {
            self.first_stamped.get_or_insert(at);
            self.last_stamped = Some(at);
        }
    }

    /// `share` is how many tracks divide the entry's memory among them.
    pub(super) fn series_for(&mut self, mut key: Key, share: usize) -> &mut Series {
        if key.subject.is_some() && !self.series.contains_key(&key) {
            let cap = if key.owner.list == List::Match { MAX_SUBJECTS } else { MAX_RECOVERY_SUBJECTS };
            let subjects = self.subjects.entry(key.owner).or_default();
            *subjects += 1;
            if *subjects > shared(cap, share) {
                key.subject = Some(OTHERS.into());
            }
        }
        self.series.entry(key).or_default()
    }

    pub(super) fn add_unknown(&mut self, template: String, new: Unknown, hit: Hit, share: usize) {
        let cap = shared(MAX_TEMPLATES, share);
        if self.unknown.len() >= cap {
            self.keep_templates(cap / 2);
        }
        let level = new.level;
        let unknown = self.unknown.entry(template).or_insert(new);
        unknown.level = unknown.level.max(level);
        unknown.series.add(hit);
    }

    /// Half are the newest, and half the most frequent.
    fn keep_templates(&mut self, count: usize) {
        let mut ranked: Vec<_> = self.unknown.drain().collect();
        ranked.sort_unstable_by_key(|(_, unknown)| Reverse(unknown.series.last.at.order));
        let newest = (count / 2).min(ranked.len());
        ranked[newest..].sort_by_key(|(_, unknown)| Reverse(unknown.series.count()));
        self.dropped_unknown += ranked.iter().skip(count).map(|(_, unknown)| unknown.series.count()).sum::<u64>();
        let room = MAX_DROPPED_TEMPLATES - self.dropped_templates.len();
        self.dropped_templates
            .extend(ranked.iter().skip(count).take(room).map(|(template, _)| template_hash(template)));
        self.unknown.extend(ranked.into_iter().take(count));
    }

    pub(super) fn add_event(&mut self, event: Event) {
        keep_both_ends(&mut self.events, event, MAX_EVENTS);
    }

    pub(super) fn add_echo(&mut self, hash: u64, stamp: Stamp) {
        keep_both_ends(&mut self.echoes, (hash, stamp), MAX_ECHOES);
    }

    pub(super) fn add_error(&mut self, kind: u64, sample: Sample) {
        self.last_errors.retain(|(known, _)| *known != kind);
        if self.last_errors.len() == LAST_ERRORS {
            self.last_errors.pop_front();
        }
        self.last_errors.push_back((kind, sample));
    }

    pub(super) fn finish(&mut self) {
        self.keep_templates(KEPT_TEMPLATES);
        self.unknown.shrink_to_fit();
        // Only a signature's lines are drawn, and those that one has adopted are no longer here.
        self.unknown.values_mut().for_each(|unknown| unknown.series.openings.clear());
        self.last_errors.shrink_to_fit();
        self.events.shrink_to_fit();
        self.echoes.shrink_to_fit();
        self.series
            .values_mut()
            .map(Box::as_mut)
            .chain(self.unknown.values_mut().map(|unknown| &mut unknown.series))
            .for_each(Series::shrink);
        self.subjects = FxHashMap::default();
    }
}

pub fn template_hash(template: &str) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, template)
}

/// A paste of a few nodes gives each the whole cap; one of hundreds cannot.
fn shared(cap: usize, tracks: usize) -> usize {
    (cap * 16 / tracks.max(16)).max(8)
}

/// The start of a log has the boot, and its end the present.
fn keep_both_ends<T>(items: &mut Vec<T>, item: T, cap: usize) {
    if items.len() == cap {
        items.drain(cap / 2..cap * 3 / 4);
    }
    items.push(item);
}
