//! What a paste holds besides its matches: all its lines if it is short, those that were shortened, and how it ended.

use std::collections::VecDeque;

use super::lifecycle;
use super::matcher::Matcher;
use super::series::{At, Sample};
use super::window::Window;
use crate::record::{Outcome, Record, is_elided, is_lead_in};
use crate::signature::{List, SignatureId};
use crate::text::{has_word, lossy};

/// A paste with more lines that say something is a log.
const SHORT_PASTE: usize = 40;

pub struct KeptLine {
    pub track: usize,
    pub sample: Sample,
    /// Those whose `match` fits it, whatever their further conditions.
    pub signatures: Vec<SignatureId>,
    pub is_error: bool,
    /// It has a log's time or level.
    pub is_whole: bool,
    /// A recovery or a milestone.
    pub is_good_news: bool,
}

#[derive(Default)]
pub struct Pasted {
    /// Of a long paste, only the last ones that were shortened.
    pub lines: VecDeque<KeptLine>,
    pub is_long: bool,
    pub outcome: Outcome,
}

impl Pasted {
    pub(super) fn note(&mut self, matcher: &Matcher, window: &Window, at: At, anchors: &[usize]) {
        let slot = window.slot(at.order);
        self.outcome.observe(at.order, &slot.text);
        if self.is_long && !is_elided(&slot.text) {
            return;
        }
        let record = Record::decode(&lossy(&slot.text));
        let message = &record.message;
        if !has_word(message) || message.starts_with("```") || is_lead_in(message) {
            return;
        }
        let claims = matcher.claims(anchors, message, None);
        let failures = claims.iter().filter(|claim| claim.owner.list == List::Match);
        let is_recovery = claims.iter().any(|claim| claim.owner.list == List::Clears);
        self.lines.push_back(KeptLine {
            track: slot.track,
            sample: Sample { at, excerpt: window.excerpt(at.order, message, 0, true).into(), ..Sample::default() },
            signatures: failures.map(|claim| claim.owner.signature).collect(),
            is_error: record.is_error(),
            is_whole: record.stamp.is_some() || record.level.is_some(),
            is_good_news: !record.is_error()
                && (is_recovery || (matcher.has_marker(anchors) && lifecycle::is_milestone(message))),
        });
        if self.lines.len() > SHORT_PASTE && !std::mem::replace(&mut self.is_long, true) {
            self.lines.retain(|line| is_elided(&line.sample.excerpt.text));
        }
        if self.lines.len() > SHORT_PASTE {
            self.lines.pop_front();
        }
    }
}
