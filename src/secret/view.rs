//! Text as its reader sees it: without colour codes, and with the lines that a terminal cut put together again.

use std::borrow::Cow;
use std::ops::Range;

use crate::record::{is_stamped, starts_with_time};

const NARROWEST_TERMINAL: usize = 40;
const USUAL_WIDTHS: [usize; 5] = [80, 100, 120, 132, 160];

pub struct View<'a> {
    pub text: Cow<'a, str>,
    /// Where in the view something is left out, and how many bytes have been by then.
    gaps: Vec<(usize, usize)>,
}

impl<'a> View<'a> {
    pub fn colourless(text: &'a str) -> Self {
        Self::without(text, colour_codes(text))
    }

    /// Nothing if no line seems to be cut. `stamped` tells the lines whose own time stamp has been taken off.
    pub fn rejoined(text: &'a str, stamped: &[bool]) -> Option<Self> {
        let breaks: Vec<_> = line_breaks(text).collect();
        let starts = std::iter::once(0).chain(breaks.iter().map(|range| range.end));
        let ends = breaks.iter().map(|range| range.start).chain([text.len()]);
        let lines: Vec<&str> = starts.zip(ends).map(|(start, end)| &text[start..end]).collect();
        let width_of = |at: usize| lines[at].chars().count();
        let is_cut = |&(at, _): &(usize, &Range<usize>)| {
            let (line, next) = (lines[at], lines[at + 1]);
            if starts_anew(next) || stamped.get(at + 1) == Some(&true) {
                return false;
            }
            let width = width_of(at);
            let is_usual = USUAL_WIDTHS.contains(&width);
            let is_shared = || width_of(at + 1) == width || (at > 0 && width_of(at - 1) == width);
            let is_column =
                || (is_usual || (is_shared() && !next.starts_with("  "))) && !(is_field(line) && is_field(next));
            width >= NARROWEST_TERMINAL && width_of(at + 1) <= width && continues(next, is_column())
        };
        let cuts: Vec<_> = breaks.iter().enumerate().filter(is_cut).map(|(_, range)| range.clone()).collect();
        (!cuts.is_empty()).then(|| Self::without(text, cuts.into_iter()))
    }

    /// For values that are known exactly, where a wrong join can do no harm.
    pub fn as_one_line(text: &'a str) -> Self {
        Self::without(text, line_breaks(text))
    }

    fn without(text: &'a str, omitted: impl Iterator<Item = Range<usize>>) -> Self {
        let (mut kept, mut gaps, mut done) = (String::new(), Vec::new(), 0);
        for range in omitted {
            kept.push_str(&text[done..range.start]);
            gaps.push((kept.len(), range.end - kept.len()));
            done = range.end;
        }
        Self { text: if gaps.is_empty() { text.into() } else { (kept + &text[done..]).into() }, gaps }
    }

    /// The stretches of the original that a range of the view stands for.
    pub fn pieces(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let first = self.gaps.partition_point(|(at, _)| *at <= range.start);
        let mut shift = first.checked_sub(1).map_or(0, |before| self.gaps[before].1);
        let (mut pieces, mut start) = (Vec::new(), range.start);
        for &(at, omitted) in self.gaps[first..].iter().take_while(|(at, _)| *at < range.end) {
            pieces.extend((start < at).then_some(start + shift..at + shift));
            (start, shift) = (at, omitted);
        }
        pieces.push(start + shift..range.end + shift);
        pieces
    }
}

fn starts_anew(line: &str) -> bool {
    let openings = ["$ ", "```", "{\"", "time="];
    line.is_empty() || starts_with_time(line) || openings.iter().any(|opening| line.starts_with(opening))
}

/// At a terminal's width anything but a new record goes on. Elsewhere only what cannot be a word of its own does.
fn continues(next: &str, is_column: bool) -> bool {
    let word = next.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();

    let is_fragment = word.chars().any(char::is_alphabetic)
        && word.chars().skip(1).any(|c| c.is_ascii_digit() || (c.is_uppercase() && word.contains(char::is_lowercase)));
    (is_fragment || is_column) && !is_stamped(next)
}

fn is_field(line: &str) -> bool {
    let key = line.trim_start_matches([' ', '-']).split(' ').next().and_then(|first| first.strip_suffix(':'));
    key.is_some_and(|key| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

fn line_breaks(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at - usize::from(text[..at].ends_with('\r'))..at + 1)
}

/// `ESC [ … letter`, also as JSON and Go write the escape.
fn colour_codes(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr_iter(b'[', text.as_bytes()).filter_map(|bracket| {
        text.as_bytes()[..bracket].last().filter(|last| matches!(last, 0x1b | b'b'))?;
        text.as_bytes().get(bracket + 1).filter(|next| next.is_ascii_digit() || next.is_ascii_alphabetic())?;
        let escape = ["\x1b", "\\u001b", "\\x1b"].into_iter().find(|escape| text[..bracket].ends_with(escape))?;
        // Each level of quoting doubles its backslash.
        let start = bracket - escape.len();
        let start = if escape.len() > 1 { text[..start].trim_end_matches('\\').len() } else { start };
        let length = text.as_bytes()[bracket + 1..].iter().position(|byte| !byte.is_ascii_digit() && *byte != b';')?;
        text.as_bytes()[bracket + 1 + length].is_ascii_alphabetic().then(|| start..bracket + length + 2)
    })
}
