//! Replaces what patterns find, and what the input gave away elsewhere, with stand-ins.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, MatchKind};
use rayon::prelude::*;

use super::stand_ins::StandIns;
use crate::secret::{Found, Hidden, Kind, Learned, Row, Search, View, ends_word, starts_word};
use crate::signature::MATCHED_TEXT;
use crate::vocabulary::Redact;

pub struct Masker {
    level: Redact,
    /// Values that were given away once, and that are therefore masked wherever they stand.
    known: BTreeMap<String, Kind>,
    searcher: Option<(AhoCorasick, Vec<Kind>)>,
    pub(super) stand_ins: StandIns,
}

impl Masker {
    pub fn for_report(level: Redact) -> Self {
        Self { level, known: BTreeMap::new(), searcher: None, stand_ins: StandIns::default() }
    }

    /// Its addresses still parse, so that the copy reads like the original.
    pub fn for_bundle(level: Redact) -> Self {
        Self { stand_ins: StandIns::keeping_shape(), ..Self::for_report(level) }
    }

    /// Builds the patterns that every masking needs, for a thread that has nothing else to do.
    pub fn warm_up() {
        Self::for_report(Redact::Standard).mask_all(&mut ["password=sample".into()]);
    }

    pub fn is_on(&self) -> bool {
        self.level != Redact::None
    }

    pub fn learn(&mut self, learned: &Learned) {
        for (value, &kind) in &learned.values {
            let is_name = matches!(kind, Kind::Host | Kind::Cluster);
            let is_wanted = !is_name || self.level == Redact::Strict;
            if is_wanted && !self.known.contains_key(value) && (kind == Kind::Part || !is_common(value, kind)) {
                self.known.insert(value.clone(), kind);
                self.searcher = None;
            }
        }
    }

    /// Masks the texts together, so that what one of them gives away is hidden in all. Line breaks are kept.
    pub fn mask_all(&mut self, texts: &mut [String]) {
        self.mask_messages(texts, |_| &[]);
    }

    /// `stamped` tells, for the text at an index, which of its lines had a time stamp of their own.
    pub(crate) fn mask_messages<'a>(&mut self, texts: &mut [String], stamped: impl Fn(usize) -> &'a [bool] + Sync) {
        if !self.is_on() {
            return;
        }
        let search = self.search(true);
        let search_all = || {
            texts.par_iter().enumerate().map(|(at, text)| search.everything_in_messages(text, stamped(at))).collect()
        };
        // The texts seldom give away what the scan has not, so this searcher is mostly the final one.
        let ((), mut found): ((), Vec<Found>) = rayon::join(|| self.prepare(), search_all);
        let mut learned = Learned::default();
        for (text, found) in texts.iter().zip(&found) {
            found
                .iter()
                .filter(|(_, kind)| *kind != Kind::Part)
                .for_each(|(range, kind)| learned.add(&text[range.clone()], *kind));
            self.stand_ins.learn_subnets(text, found);
        }
        self.learn(&learned);
        self.prepare();
        found.par_iter_mut().zip(&*texts).for_each(|(found, text)| self.find_known(text, true, found));
        for (text, found) in texts.iter_mut().zip(found).filter(|(_, found)| !found.is_empty()) {
            *text = self.replace(text, found);
        }
    }

    /// One of many texts, after all have been learned from. `found` is what the caller has found itself.
    pub(super) fn mask(&mut self, text: &str, may_be_cut: bool, mut found: Found) -> String {
        if !self.is_on() {
            return text.into();
        }
        self.prepare();
        found.extend(self.search(may_be_cut).everything(text));
        self.find_known(text, may_be_cut, &mut found);
        self.replace(text, found)
    }

    /// What is left of a line of a field that may not be shown.
    pub fn hide(&mut self, line: &str, hidden: Option<Hidden>) -> String {
        let row = Row::of(line);
        match hidden.filter(|_| self.is_on()) {
            None => line.into(),
            Some(Hidden::Line) => String::new(),
            Some(Hidden::Value) => {
                let stand_in = if row.opens() {
                    self.stand_ins.fresh(Kind::Part)
                } else {
                    self.stand_ins.of(Kind::Part, row.scalar())
                };
                let lead = line[..row.value_at].trim_end();
                let is_json = lead.ends_with("\":") || row.value.ends_with("\",");
                let (quote, comma) =
                    (if is_json { "\"" } else { "" }, if is_json && row.value.ends_with(',') { "," } else { "" });
                let lead = if lead.is_empty() { line[..row.value_at].to_owned() } else { format!("{lead} ") };
                format!("{lead}{quote}{stand_in}{quote}{comma}")
            }
        }
    }

    pub fn counts(&self) -> BTreeMap<&'static str, usize> {
        self.stand_ins.counts()
    }

    pub(super) fn search(&self, may_be_cut: bool) -> Search {
        Search { is_strict: self.level == Redact::Strict, may_be_cut }
    }

    fn prepare(&mut self) {
        if self.searcher.is_none() && !self.known.is_empty() {
            let automaton = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(self.known.keys());
            self.searcher = automaton.ok().map(|automaton| (automaton, self.known.values().copied().collect()));
        }
    }

    fn find_known(&self, text: &str, may_be_cut: bool, found: &mut Found) {
        let Some((automaton, kinds)) = &self.searcher else { return };
        let plain = View::colourless(text);
        let hits = |view: &View| -> Found {
            let is_whole = |hit: &aho_corasick::Match| {
                let is_unmistakable =
                    kinds[hit.pattern()] == Kind::Secret && hit.len() >= 8 && !is_plain(&view.text[hit.range()]);
                is_unmistakable || (starts_word(&view.text, hit.start()) && ends_word(&view.text, hit.end()))
            };
            automaton
                .find_iter(view.text.as_ref())
                .filter(is_whole)
                .map(|hit| (hit.range(), kinds[hit.pattern()]))
                .collect()
        };
        let mut all = hits(&plain);
        if may_be_cut && text.contains('\n') {
            let joined = View::as_one_line(&plain.text);
            all.extend(
                hits(&joined)
                    .into_iter()
                    .flat_map(|(range, kind)| joined.pieces(range).into_iter().map(move |piece| (piece, kind))),
            );
        }
        found.extend(
            all.into_iter().flat_map(|(range, kind)| plain.pieces(range).into_iter().map(move |piece| (piece, kind))),
        );
    }

    fn replace(&mut self, text: &str, mut found: Found) -> String {
        found.retain(|(range, kind)| {
            !matches!(kind, Kind::Host | Kind::Cluster)
                || self.known.contains_key(&text[range.clone()])
                || !is_common(&text[range.clone()], *kind)
        });
        found.sort_by_key(|(range, kind)| (range.start, std::cmp::Reverse(range.end), *kind));
        let mut masked = String::with_capacity(text.len());
        let mut done = 0;
        for (range, kind) in found {
            // What overlaps the last value is hidden with it.
            if range.start >= done {
                masked.push_str(&text[done..range.start]);
                masked.push_str(&self.stand_ins.at(kind, text, range.clone()));
            }
            done = done.max(range.end);
        }
        masked + &text[done..]
    }
}

fn is_plain(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_lowercase()) || value.bytes().all(|byte| byte.is_ascii_digit())
}

/// A word that the built-in signatures look for is public, and masking it in every line would lose their findings.
fn is_common(value: &str, kind: Kind) -> bool {
    let may_be_words =
        value.len() <= 40 && (kind == Kind::Host || value.bytes().filter(u8::is_ascii_digit).count() <= 3);
    let places = || memchr::memmem::find_iter(MATCHED_TEXT.as_bytes(), value);
    may_be_words && places().any(|at| starts_word(&MATCHED_TEXT, at) && ends_word(&MATCHED_TEXT, at + value.len()))
}
