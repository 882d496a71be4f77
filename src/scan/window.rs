//! A ring of recent lines. A line is examined only once those after it have arrived, so that its context is at hand.

use super::At;
use crate::record::{CheckStatus, Line};
use crate::text::{last_link, whole_words};

const BEFORE: u64 = 2;
pub const AFTER: u64 = 3;
const SLOTS: u64 = BEFORE + 1 + AFTER;
const CONTEXT_LINE_BYTES: usize = 600;
/// Far more than a report shows, so that masks see a secret whole before the text is shortened.
const KEPT_BYTES: usize = 4000;

#[derive(Default)]
pub struct Slot {
    pub at: At,
    pub track: usize,
    pub text: Vec<u8>,
    pub quote: Option<String>,
    pub check: Option<CheckStatus>,
    pub follows_reboot: bool,
    pub is_setting: bool,
}

/// A line's words, and the raw lines around it.
#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    /// Where in the text the reader should look.
    pub focus: usize,
    context: Vec<u8>,
    /// For each context line: its number, and where it ends.
    ends: Vec<(u64, usize)>,
}

impl Excerpt {
    pub fn new<'a>(text: &str, focus: usize, context: impl Iterator<Item = (u64, &'a [u8])> + Clone) -> Self {
        let start = text.floor_char_boundary(focus.saturating_sub(KEPT_BYTES / 2));
        let kept = match whole_words(&text.as_bytes()[start..], KEPT_BYTES) {
            [] => &text[start..text.floor_char_boundary(start + KEPT_BYTES)],
            words => &text[start..start + words.len()],
        };
        let size = context.clone().map(|(_, line)| line.len().min(CONTEXT_LINE_BYTES + 4)).sum();
        let mut excerpt = Self {
            text: with_chain_end(kept, &text[start + kept.len()..]),
            focus: focus - start,
            context: Vec::with_capacity(size),
            ends: Vec::with_capacity(context.clone().count()),
        };
        for (number, line) in context {
            let shown = whole_words(line, CONTEXT_LINE_BYTES);
            excerpt.context.extend_from_slice(shown);
            if shown.len() < line.len() {
                excerpt.context.extend(" …".bytes().chain(innermost_words(&line[shown.len()..]).iter().copied()));
            }
            excerpt.ends.push((number, excerpt.context.len()));
        }
        excerpt
    }

    pub fn without_context(&self) -> Self {
        Self { text: self.text.clone(), focus: self.focus, ..Self::default() }
    }

    pub fn context(&self) -> Vec<(u64, String)> {
        let starts = std::iter::once(0).chain(self.ends.iter().map(|(_, end)| *end));
        let line = |(start, &(number, end)): (usize, &(u64, usize))| {
            (number, crate::text::lossy(&self.context[start..end]).into_owned())
        };
        let mut lines: Vec<_> = starts.zip(&self.ends).map(line).collect();
        lines.sort();
        lines
    }
}

/// Adds the end of an error chain that goes on in `rest`, with more on both sides than a report shows.
fn with_chain_end(kept: &str, rest: &str) -> String {
    if rest.len() <= KEPT_BYTES / 2 {
        return [kept, rest].concat();
    }
    let Some(link) = last_link(rest) else { return kept.into() };
    let earliest = rest.floor_char_boundary(link.saturating_sub(KEPT_BYTES / 4));
    let start = rest[earliest..link].find(' ').map_or(link, |space| earliest + space);
    let end = start + whole_words(&rest.as_bytes()[start..], KEPT_BYTES / 2).len();
    [kept, " …", &rest[start..end], if end < rest.len() { " …" } else { "" }].concat()
}

/// The last link in the rest of a raw line, as far as it is plain words. Without its key, a value could escape the masks.
fn innermost_words(rest: &[u8]) -> &[u8] {
    const MAX_BYTES: usize = 120;
    let starts_words = |at: &usize| rest.get(at + 2).is_some_and(u8::is_ascii_alphabetic);
    let Some(link) = memchr::memmem::rfind_iter(rest, ": ").find(starts_words) else { return b"" };
    let text = whole_words(&rest[link + 2..], MAX_BYTES);
    let text = &text[..text.iter().position(|byte| b"\"\\,".contains(byte)).unwrap_or(text.len())];
    let is_plain =
        |word: &&[u8]| word.iter().all(|byte| byte.is_ascii_lowercase() || b"/-".contains(byte)) || word == b"EOF";
    let lengths: Vec<usize> =
        text.split(|byte| *byte == b' ').take_while(is_plain).map(|word| word.len() + 1).collect();
    if lengths.len() > 1 || text == b"EOF" { &rest[link..=link + lengths.iter().sum::<usize>()] } else { b"" }
}

#[derive(Default)]
pub struct Window {
    slots: [Slot; SLOTS as usize],
    pub len: u64,
}

impl Window {
    pub fn push(&mut self, line: Line, track: usize) {
        let slot = &mut self.slots[(self.len % SLOTS) as usize];
        slot.at = At { order: self.len, line: line.number, stamp: line.stamp };
        slot.text.clear();
        slot.text.extend_from_slice(line.text);
        (slot.track, slot.quote) = (track, line.quote.map(str::to_owned));
        (slot.check, slot.follows_reboot, slot.is_setting) = (line.check, line.follows_reboot, line.is_setting);
        self.len += 1;
    }

    pub fn slot(&self, order: u64) -> &Slot {
        &self.slots[(order % SLOTS) as usize]
    }

    pub fn excerpt(&self, order: u64, message: &str, focus: usize, with_context: bool) -> Excerpt {
        let around = (order.saturating_sub(BEFORE)..self.len.min(order + AFTER + 1))
            .filter(|_| with_context)
            .map(|order| self.slot(order));
        let context =
            around.map(|slot| (slot.at.line, slot.quote.as_ref().map_or(slot.text.as_slice(), String::as_bytes)));
        match &self.slot(order).quote {
            Some(quote) => Excerpt::new(quote, 0, context),
            None => Excerpt::new(message, focus, context),
        }
    }
}
