//! Matches one entry's lines: prefilter first, and decode only what it picks.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::matcher::Claim;
use super::series::Hit;
use super::tally::{Keeping, Tallies};
use super::track::Unknown;
use super::window::{AFTER, Slot, Window};
use super::{At, EPISODE_GAP, Event, EventKind, KeptRecord, Key, Matcher, Owner, Sample, Scanned, Track, lifecycle};
use crate::input::{Entry, Kind};
use crate::record::{Level, Line, Record, Stamp, has_error_word, template};
use crate::secret::Credential;
use crate::signature::{Condition, List, Signature};
use crate::snapshot::Document;
use crate::vocabulary::Source;

const MAX_TRACKS: usize = 1024;
const MAX_DOCUMENTS: usize = 128;
/// How far into a log its first time is looked for.
const OPENING_LINES: u64 = 50;

pub struct LineScanner<'a> {
    matcher: &'a Matcher<'a>,
    entry: &'a Entry,
    source: Option<&'a Source>,
    is_paste: bool,
    window: Window,
    track_of_node: FxHashMap<String, usize>,
    /// The time that a line without one takes from those before it.
    inherited: Option<Stamp>,
    anchors: Vec<usize>,
    tallies: Tallies,
    found: Scanned,
}

impl<'a> LineScanner<'a> {
    pub fn new(matcher: &'a Matcher, entry: &'a Entry) -> Self {
        Self {
            matcher,
            entry,
            source: entry.source.as_ref(),
            is_paste: entry.kind == Kind::Loose,
            window: Window::default(),
            track_of_node: FxHashMap::default(),
            inherited: None,
            anchors: Vec::new(),
            tallies: Tallies::default(),
            found: Scanned::default(),
        }
    }

    pub fn push(&mut self, line: Line) {
        let track = self.track_for(line.node.filter(|_| self.is_paste));
        self.window.push(line, track);
        if self.window.len > AFTER {
            self.examine(self.window.len - AFTER - 1);
        }
    }

    fn track_for(&mut self, node: Option<&str>) -> usize {
        let tracks = &mut self.found.tracks;
        if tracks.is_empty() {
            tracks.push(Track::default());
        }
        let Some(node) = node else { return 0 };
        if tracks.len() < MAX_TRACKS && !self.track_of_node.contains_key(node) {
            self.track_of_node.insert(node.into(), tracks.len());
            tracks.push(Track::for_node(Some(node)));
        }
        self.track_of_node.get(node).copied().unwrap_or(0)
    }

    fn examine(&mut self, order: u64) {
        let slot = self.window.slot(order);
        let may_be_error = self.matcher.pick(&slot.text, self.source, &mut self.anchors) && !slot.is_setting;
        let is_picked = may_be_error || !self.anchors.is_empty();
        let is_last = order + 1 == self.window.len;
        let track = &mut self.found.tracks[slot.track];
        // Lines of one format start alike, so a time is needed only where that changes.
        let ends_format = is_last || {
            let next = self.window.slot(order + 1);
            next.text.first() != slot.text.first() || next.track != slot.track
        };
        let needs_time =
            slot.at.stamp.is_none() && (ends_format || (track.first_stamped.is_none() && order < OPENING_LINES));
        let record = (is_picked || needs_time || is_last || !matches!(self.matcher.keeping, Keeping::Nothing))
            .then(|| Record::decode(&crate::text::lossy(&slot.text)));

        let mut at = At { stamp: slot.at.stamp.or(record.as_ref().and_then(|record| record.stamp)), ..slot.at };
        track.note_stamp(at);
        if self.is_paste && matches!(slot.text.first(), None | Some(b'`' | b'$')) {
            self.inherited = None;
        }
        at.stamp = at.stamp.or(self.inherited);
        self.inherited = at.stamp.filter(|stamp| !matches!(stamp, Stamp::Age(_)));
        track.end = at;
        if self.is_paste && !slot.is_setting {
            self.found.pasted.note(self.matcher, &self.window, at, &self.anchors);
        }
        if slot.follows_reboot {
            let excerpt = self.window.excerpt(order, &crate::text::lossy(&slot.text), 0, false);
            track.add_event(Event { kind: EventKind::Reboot, at, excerpt: Some(excerpt.into()) });
        }
        let Some(record) = record else { return };
        if is_last && crate::text::has_word(&record.message) {
            track.last_line = Some(Sample {
                at,
                excerpt: self.window.excerpt(order, &record.message, 0, true).into(),
                ..Sample::default()
            });
        }
        let has_marker = self.matcher.has_marker(&self.anchors);
        // Only lines that the signatures have no say in, so that the clocks are the same with any database.
        let is_echo = record.from_talos
            && !self.is_paste
            && ((may_be_error && (record.is_error() || has_error_word(&record.message)))
                || (has_marker && lifecycle::is_milestone(&record.message)));
        if let Some(stamp) = at.stamp.filter(|_| is_echo) {
            track.add_echo(FxBuildHasher.hash_one(&record.message), stamp);
        }
        if has_marker {
            self.note_lifecycle(at, &record);
        }
        if is_picked {
            self.note_claims(at, &record, may_be_error && record.is_error());
        }
        if !record.message.is_empty() {
            self.keep(at, record);
        }
    }

    fn keep(&mut self, at: At, record: Record) {
        let index = self.window.slot(at.order).track;
        let track = &mut self.found.tracks[index];
        match self.matcher.keeping {
            Keeping::Records => track.records.push(KeptRecord { at, record }),
            Keeping::Tallies(counts) if counts(self.entry, track.node.as_deref(), at, &record) => {
                self.tallies.add(index, at, &record)
            }
            _ => {}
        }
    }

    fn note_lifecycle(&mut self, at: At, record: &Record) {
        let track = self.window.slot(at.order).track;
        if let Some(credential) = Credential::in_log(&record.message) {
            self.found.note_credential(at.line, credential);
        }
        if self.source.is_some_and(Source::is_workload) {
            return;
        }
        let track = &mut self.found.tracks[track];
        if let Some(kind) = lifecycle::event_in(&record.message) {
            let is_marked = !matches!(kind, EventKind::Progress | EventKind::SequenceDone);
            let excerpt = is_marked.then(|| self.window.excerpt(at.order, &record.message, 0, false).into());
            track.add_event(Event { kind, at, excerpt });
        }
        let is_table_row = self.window.slot(at.order).quote.is_some();
        if let Some((resource, value)) = lifecycle::state_in(&record.message, self.is_paste && !is_table_row) {
            let document = Document::row(resource, track.node.as_deref(), value, at.line, &record.message);
            // The later word on one thing replaces the earlier.
            let key = |document: &Document| {
                (
                    document.node.clone(),
                    document.value.get("id").cloned(),
                    document.value.as_object().and_then(|fields| fields.keys().next().cloned()),
                )
            };
            let known = &mut self.found.selection.documents;
            known.retain(|earlier| key(earlier) != key(&document));
            known.extend((known.len() < MAX_DOCUMENTS).then_some(document));
        }
    }

    fn note_claims(&mut self, at: At, record: &Record, is_error: bool) {
        let matcher = self.matcher;
        let claims = matcher.claims(&self.anchors, &record.message, self.source);
        if claims.is_empty() && !is_error {
            return;
        }
        let failures = || claims.iter().filter(|claim| claim.owner.list == List::Match);
        let signatures = || failures().map(|claim| matcher.signature(claim.owner.signature));
        let is_chatter = signatures().any(|signature| signature.harmless);
        let is_unknown = is_error && signatures().all(Signature::is_conditional);
        // Context is most of what a sample weighs, and nobody opens chatter or a recovery.
        let needs_context = is_unknown || signatures().any(|signature| !signature.harmless);
        let focus = failures().next().map_or(0, |claim| claim.found.position);
        let excerpt = Arc::new(self.window.excerpt(at.order, &record.message, focus, needs_context));
        let &Slot { track, check, .. } = self.window.slot(at.order);
        let plain_hit = || Hit {
            sample: Sample { at, excerpt: Arc::clone(&excerpt), captures: Box::default() },
            check,
            ..Hit::default()
        };
        let share = self.found.tracks.len();
        let track = &mut self.found.tracks[track];

        let specific: Vec<_> =
            failures().filter(|claim| matcher.is_specific(claim)).map(|claim| claim.owner.signature).collect();
        let mut error_kind = failures().next().map_or(0, |claim| claim.wording as u64);
        if is_unknown {
            let template = template(&record.message);
            error_kind = FxBuildHasher.hash_one(&template);
            let yields_to = failures().map(|claim| claim.owner.signature).collect();
            let unknown =
                Unknown { level: record.level, from_talos: record.from_talos, yields_to, ..Unknown::default() };
            track.add_unknown(template, unknown, Hit { opens_after: Some(0), ..plain_hit() }, share);
        }
        for Claim { owner, wording, subject, found } in claims {
            let signature = matcher.signature(owner.signature);
            let is_failure = owner.list == List::Match;
            let is_fallback = is_failure && signature.general;
            let is_crash = is_failure && (signature.is_crash() || record.level == Some(Level::Fatal));
            let earlier_errors =
                track.last_errors.iter().filter(|_| is_crash).map(|(_, error)| error.clone()).collect();
            let yields_to = if is_fallback { specific.clone() } else { Vec::new() };
            let density =
                signature.within.filter(|_| is_failure).map(|window| (signature.needed_count(self.is_paste), window.0));
            // Chatter has a great many runs, and unless some are left out, those of an episode make one bar.
            let is_one_bar =
                signature.harmless && !signature.is_conditional() && !signature.startup && !matcher.may_start_later;
            let mut hit = Hit {
                wording,
                magnitude: found.magnitude,
                density,
                is_notable: is_failure && !signature.harmless,
                opens_after: is_failure.then_some(if is_one_bar { EPISODE_GAP } else { 0 }),
                ..plain_hit()
            };
            hit.sample.captures = found.captures.into_iter().collect();
            let series = track.series_for(Key { owner, subject, yields_to }, share);
            series.add(hit);
            series.earlier_errors = earlier_errors;
        }
        if is_error && !is_chatter {
            track.add_error(error_kind, plain_hit().sample);
        }
    }

    /// Hands the latest fitting unrecognised error to a signature that asks for such errors from this source.
    fn adopt_repeated_error(&self, track: &mut Track) {
        // Any error would do in a paste, which has no source, so a condition that wants certain ones passes it over.
        let applies = |condition: &Condition| match self.source {
            Some(_) => condition.looks_in(self.source),
            None => condition.sources.iter().all(|pattern| pattern.starts_with('!')) && condition.level.is_some(),
        };
        for &(id, condition) in self.matcher.adopters.iter().filter(|(_, condition)| applies(condition)) {
            let signature = self.matcher.signature(id);
            let candidates = track.unknown.iter().filter(|(_, unknown)| {
                unknown.level >= condition.level
                    && unknown.series.count() >= signature.needed_count(self.is_paste)
                    && !condition.excepts(&unknown.series.last.excerpt.text)
            });
            let template = candidates
                .max_by_key(|(_, unknown)| unknown.series.last.at.order)
                .map(|(template, _)| template.clone());
            if let Some(unknown) = template.and_then(|template| track.unknown.remove(&template)) {
                let subject = signature.subject.as_ref().and(self.source).map(|source| source.program().to_owned());
                let key =
                    Key { owner: Owner { signature: id, list: List::Match }, subject, yields_to: unknown.yields_to };
                track.series.entry(key).or_insert(unknown.series.into());
            }
        }
    }

    pub fn finish(mut self, scanned: &mut Scanned) {
        for order in self.window.len.saturating_sub(AFTER)..self.window.len {
            self.examine(order);
        }
        for mut track in std::mem::take(&mut self.found.tracks) {
            self.adopt_repeated_error(&mut track);
            track.finish();
            scanned.tracks.push(track);
        }
        scanned.untallied_lines = self.tallies.hand_to(&mut scanned.tracks);
        scanned.selection.documents.splice(0..0, self.found.selection.documents);
        scanned.pasted = self.found.pasted;
        self.found.credentials.into_iter().for_each(|(line, credential)| scanned.note_credential(line, credential));
    }
}
