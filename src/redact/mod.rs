//! Masks what should not be posted, in a report or in a copy of a bundle. `docs/redaction.md` lists the patterns.

mod addresses;
mod bundle;
mod finish;
mod keyed;
mod keys;
mod names;
mod resources;
mod stand_ins;

use std::collections::BTreeMap;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use rayon::prelude::*;

use crate::text::STAND_IN_PREFIX;
use crate::vocabulary::Redact;
pub use bundle::write_copy;
pub use finish::Report;
use stand_ins::StandIns;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Kind {
    Key,
    Secret,
    Email,
    Serial,
    Mac,
    Address,
    Host,
    Cluster,
    /// A whole part of a resource.
    Part,
}

type Found = Vec<(Range<usize>, Kind)>;

pub struct Masker {
    level: Redact,
    /// Values that a pattern found once, and that are therefore masked wherever they stand.
    known: BTreeMap<String, Kind>,
    searcher: Option<(AhoCorasick, Vec<Kind>)>,
    stand_ins: StandIns,
}

impl Masker {
    pub fn for_report(level: Redact) -> Self {
        Self { level, known: BTreeMap::new(), searcher: None, stand_ins: StandIns::default() }
    }

    /// Its addresses still parse, so that the copy reads like the original.
    pub fn for_bundle(level: Redact) -> Self {
        Self { stand_ins: StandIns::keeping_shape(), ..Self::for_report(level) }
    }

    pub fn learn_host(&mut self, name: &str) {
        self.learn_name(name, Kind::Host);
        self.learn_name(
            name.split('.').next().filter(|first| first.contains(|c: char| c.is_ascii_alphabetic())).unwrap_or(name),
            Kind::Host,
        );
    }

    pub fn learn_cluster(&mut self, name: &str) {
        self.learn_name(name, Kind::Cluster);
    }

    fn learn_name(&mut self, name: &str, kind: Kind) {
        if self.level == Redact::Strict && names::is_telling(name) {
            self.known.entry(name.into()).or_insert(kind);
        }
    }

    /// Masks the texts together, so that what one of them gives away is hidden in all. Line breaks are kept.
    pub fn mask_all(&mut self, texts: &mut [String]) {
        if self.level == Redact::None {
            return;
        }
        let mut found: Vec<Found> = texts.par_iter().map(|text| self.find(text)).collect();
        texts.iter().zip(&found).for_each(|(text, found)| self.learn(text, found));
        self.finish_learning();
        found.par_iter_mut().zip(&*texts).for_each(|(found, text)| self.find_known(text, found));
        for (text, found) in texts.iter_mut().zip(found).filter(|(_, found)| !found.is_empty()) {
            *text = self.replace(text, found);
        }
    }

    pub fn counts(&self) -> BTreeMap<&'static str, usize> {
        self.stand_ins.counts()
    }

    fn find(&self, text: &str) -> Found {
        let is_strict = self.level == Redact::Strict;
        let mut found = Found::new();
        keyed::find(text, is_strict, &mut found);
        keys::find(text, &mut found);
        addresses::find(text, is_strict, &mut found);
        if is_strict {
            names::find(text, &mut found);
        }
        found.retain(|(range, _)| {
            text.get(range.clone()).is_some_and(|value| !value.is_empty() && !value.starts_with(STAND_IN_PREFIX))
        });
        found
    }

    fn learn(&mut self, text: &str, found: &Found) {
        for (range, kind) in found {
            let value = &text[range.clone()];
            // A plain word or a small number would be masked in every sentence that has it.
            let is_distinct =
                value.len() >= 12 || (value.len() >= 6 && !value.bytes().all(|byte| byte.is_ascii_alphabetic()));
            match kind {
                Kind::Secret | Kind::Serial if is_distinct => _ = self.known.entry(value.into()).or_insert(*kind),
                Kind::Host | Kind::Cluster => self.learn_name(value, *kind),
                _ => {}
            }
        }
    }

    fn finish_learning(&mut self) {
        let automaton = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(self.known.keys());
        self.searcher = automaton
            .ok()
            .filter(|_| !self.known.is_empty())
            .map(|automaton| (automaton, self.known.values().copied().collect()));
    }

    fn find_known(&self, text: &str, found: &mut Found) {
        let Some((automaton, kinds)) = &self.searcher else { return };
        for hit in automaton.find_iter(text) {
            let kind = kinds[hit.pattern()];
            let needs_boundaries = matches!(kind, Kind::Host | Kind::Cluster) || hit.len() < 8;
            if !needs_boundaries || (starts_word(text, hit.start()) && ends_word(text, hit.end())) {
                found.push((hit.range(), kind));
            }
        }
    }

    fn replace(&mut self, text: &str, mut found: Found) -> String {
        found.sort_by_key(|(range, kind)| (range.start, std::cmp::Reverse(range.end), *kind));
        let mut masked = String::with_capacity(text.len());
        let mut done = 0;
        for (range, kind) in found {
            // What overlaps the last value is hidden with it.
            if range.start >= done {
                masked.push_str(&text[done..range.start]);
                masked.push_str(&self.stand_ins.of(kind, &text[range.clone()]));
            }
            done = done.max(range.end);
        }
        masked + &text[done..]
    }
}

/// In a raw line, the letter of an escape such as `\n` or `%3D` does not join the word after it.
fn starts_word(text: &str, at: usize) -> bool {
    match text.as_bytes()[..at] {
        [.., b'\\', b'n' | b't'] | [.., b'%', _, _] | [.., b'\\', b'u', _, _, _, _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

fn ends_word(text: &str, at: usize) -> bool {
    !text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric)
}

/// The end of the run of bytes from `start` that `belongs` accepts.
fn run_end(text: &str, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
    start + text.as_bytes()[start..].iter().take_while(|byte| belongs(**byte)).count()
}

/// The start of such a run that ends at `end`, at most `limit` bytes back.
fn run_start(text: &str, end: usize, limit: usize, belongs: impl Fn(u8) -> bool) -> usize {
    end - text.as_bytes()[..end].iter().rev().take(limit).take_while(|byte| belongs(**byte)).count()
}

#[cfg(test)]
mod tests;
