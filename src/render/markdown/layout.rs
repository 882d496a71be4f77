//! Decides what stands in plain sight. A piece is shown whole or folded whole, so no advice is ever cut in two.

use super::syntax::folded;

/// One less than the 350 words that a comment stays under, markup included.
const MAX_WORDS: usize = 349;
/// For text that has few spaces.
const MAX_BYTES: usize = 5000;

/// Who gets the room first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Verdict,
    Lead,
    Setup,
    Next,
    Context,
    Fix,
    Cause,
    Extra,
}

struct Piece {
    need: Need,
    text: String,
    /// What stands in its place if it does not fit. Without this, it goes to its section's fold.
    fallback: Option<String>,
    is_shown: bool,
}

/// A heading, the pieces that fit, and one fold for all else.
pub struct Section {
    heading: String,
    pieces: Vec<Piece>,
    fold_title: String,
    fold: String,
}

impl Section {
    /// The heading is always shown, so it must be short whatever the input.
    pub fn new(heading: &str, fold_title: impl Into<String>) -> Self {
        Self { heading: heading.into(), pieces: Vec::new(), fold_title: fold_title.into(), fold: String::new() }
    }

    pub fn offer(&mut self, need: Need, text: String) {
        self.add(need, text, None);
    }

    pub fn offer_or_fold(&mut self, need: Need, text: String, title: &str) {
        let fallback = folded(title, &text);
        self.offer_or(need, text, fallback);
    }

    /// `fallback` is a fold.
    pub fn offer_or(&mut self, need: Need, text: String, fallback: String) {
        self.add(need, text, Some(fallback));
    }

    /// For a short form of something that the fold holds in full.
    pub fn offer_or_drop(&mut self, need: Need, text: String) {
        self.add(need, text, Some(String::new()));
    }

    fn add(&mut self, need: Need, text: String, fallback: Option<String>) {
        if !text.is_empty() {
            self.pieces.push(Piece { need, text, fallback, is_shown: false });
        }
    }

    pub fn fold(&mut self, text: &str) {
        self.fold.push_str(text);
    }

    fn is_empty(&self) -> bool {
        self.pieces.is_empty() && self.fold.is_empty()
    }

    /// What it takes with no piece shown.
    fn least_words(&self) -> usize {
        let fallbacks = self.pieces.iter().map(Piece::fallback_words).sum::<usize>();
        words(&self.heading) + words(&self.fold_title) + 1 + fallbacks
    }

    fn write(&self, page: &mut String) {
        let mut hidden = String::new();
        append(page, &self.heading);
        for piece in &self.pieces {
            match &piece.fallback {
                _ if piece.is_shown => append(page, &piece.text),
                Some(fallback) => append(page, fallback),
                None => append(&mut hidden, &piece.text),
            }
        }
        append(&mut hidden, &self.fold);
        append(page, &folded(&self.fold_title, &hidden));
    }
}

impl Piece {
    /// A fold shows its first line, and its closing tag counts as a word.
    fn fallback_words(&self) -> usize {
        self.fallback.as_deref().and_then(|fallback| fallback.lines().next()).map_or(0, |title| words(title) + 1)
    }
}

fn words(text: &str) -> usize {
    text.split_whitespace().count()
}

/// A list's items end in one line break, and whatever follows the last needs a second.
/// Code blocks in a row become one.
fn append(page: &mut String, text: &str) {
    const CLOSING: &str = "\n```\n\n";
    if let Some(lines) = text.strip_prefix("```text\n").filter(|_| page.ends_with(CLOSING)) {
        page.truncate(page.len() - CLOSING.len());
        return page.extend(["\n\n", lines]);
    }
    if !page.is_empty() && !page.ends_with("\n\n") && !text.is_empty() && !text.starts_with("- ") {
        page.push('\n');
    }
    page.push_str(text);
}

pub fn lay_out(mut sections: Vec<Section>, footer: &str) -> String {
    sections.retain(|section| !section.is_empty());
    let taken = sections.iter().map(Section::least_words).sum::<usize>() + words(footer);
    let (mut words_left, mut bytes_left) = (MAX_WORDS.saturating_sub(taken), MAX_BYTES);
    let mut pieces: Vec<&mut Piece> = sections.iter_mut().flat_map(|section| &mut section.pieces).collect();
    pieces.sort_by_key(|piece| piece.need);
    for piece in pieces {
        let left = (words_left + piece.fallback_words()).checked_sub(words(&piece.text));
        if let Some(left) = left.zip(bytes_left.checked_sub(piece.text.len())) {
            (words_left, bytes_left) = left;
            piece.is_shown = true;
        }
    }
    let mut page = String::new();
    sections.iter().for_each(|section| section.write(&mut page));
    append(&mut page, footer);
    page
}
