//! Runs the patterns on each view of a text, and keeps the values that must be masked wherever else they stand.

use std::collections::BTreeMap;
use std::ops::Range;

use super::found::{Found, Kind, line_end};
use super::view::View;
use super::{addresses, free_form, hosts, keyed, shapes};
use crate::record::unescape;
use crate::text::STAND_IN_PREFIX;

/// For one file. Past this, a secret is still masked wherever its name or its shape shows it.
const MAX_LEARNED: usize = 20_000;

#[derive(Clone, Copy)]
pub struct Search {
    /// Also private addresses, and host and cluster names.
    pub is_strict: bool,
    /// A terminal may have cut its lines, as it has not those in a bundle.
    pub may_be_cut: bool,
}

impl Search {
    /// All that patterns can find. A value that a colour code or a cut divides is found in pieces.
    pub fn everything(self, text: &str) -> Found {
        self.everything_in_messages(text, &[])
    }

    /// A line that had a time stamp of its own is not the rest of the line before it.
    pub fn everything_in_messages(self, text: &str, stamped: &[bool]) -> Found {
        let mut all = Found::new();
        let find = |text: &str, found: &mut Found| {
            self.find_named(text, found);
            shapes::find(text, found);
            find_undecoded(text, found);
            free_form::find(text, found);
            addresses::find(text, self.is_strict, found);
        };
        self.in_each_view(text, stamped, find, |_, kind, pieces| {
            all.extend(pieces.into_iter().map(|piece| (piece, kind)))
        });
        all
    }

    pub fn addresses(self, text: &str) -> Found {
        let mut found = Found::new();
        addresses::find(text, self.is_strict, &mut found);
        found
    }

    /// Only what a name or a place gives away. A shape does so wherever the value stands.
    pub fn learn(self, text: &str, learned: &mut Learned) {
        self.in_each_view(
            text,
            &[],
            |text, found| self.find_named(text, found),
            |value, kind, pieces| {
                learned.add(value, kind);
                if pieces.len() > 1 {
                    pieces.into_iter().for_each(|piece| learned.add(&text[piece], kind));
                }
            },
        );
    }

    fn find_named(self, text: &str, found: &mut Found) {
        keyed::find(text, self.is_strict, found);
        addresses::find_credentials(text, found);
        if self.is_strict {
            hosts::find(text, found);
        }
    }

    fn in_each_view(
        self,
        text: &str,
        stamped: &[bool],
        find: impl Fn(&str, &mut Found),
        mut take: impl FnMut(&str, Kind, Vec<Range<usize>>),
    ) {
        let found_in = |view: &View| {
            let mut found = Found::new();
            find(&view.text, &mut found);
            found.retain(|(range, _)| {
                view.text
                    .get(range.clone())
                    .is_some_and(|value| !value.is_empty() && !value.starts_with(STAND_IN_PREFIX))
            });
            found
        };
        let plain = View::colourless(text);
        for (range, kind) in found_in(&plain) {
            take(&plain.text[range.clone()], kind, plain.pieces(range));
        }
        let Some(joined) = self.may_be_cut.then(|| View::rejoined(&plain.text, stamped)).flatten() else { return };
        // Hosts are told by columns and word edges, which a join destroys.
        for (range, kind) in
            found_in(&joined).into_iter().filter(|(_, kind)| !matches!(kind, Kind::Host | Kind::Cluster))
        {
            let pieces = joined.pieces(range.clone()).into_iter().flat_map(|piece| plain.pieces(piece));
            take(&joined.text[range], kind, pieces.collect());
        }
    }
}

/// UTF-16 inside a UTF-8 file is not decoded, so no pattern can judge it, but a reader can.
fn find_undecoded(text: &str, found: &mut Found) {
    let mut resume = 0;
    for at in memchr::memchr_iter(0, text.as_bytes()) {
        if at >= resume && text.as_bytes().get(at + 2) == Some(&0) && text.as_bytes()[at + 1] != 0 {
            resume = line_end(text, at);
            found.push((text.floor_char_boundary(at.saturating_sub(1))..resume, Kind::Part));
        }
    }
}

/// Values that were given away once.
#[derive(Default)]
pub struct Learned {
    pub values: BTreeMap<String, Kind>,
    pub is_full: bool,
}

impl Learned {
    pub fn append(&mut self, mut other: Self) {
        self.values.append(&mut other.values);
        self.is_full |= other.is_full;
    }

    pub fn add(&mut self, value: &str, kind: Kind) {
        // A short word or a small number would be masked in every sentence that has it.
        let is_plain =
            value.bytes().all(|byte| byte.is_ascii_alphabetic()) || value.bytes().all(|byte| byte.is_ascii_digit());
        let is_distinct = match kind {
            Kind::Secret => value.len() >= 6 || (value.len() >= 3 && !is_plain),
            Kind::Serial => value.len() >= 6,
            Kind::Host | Kind::Cluster => hosts::is_telling(value),
            Kind::Part => value.len() >= 2,
            _ => false,
        };
        if !is_distinct || self.values.contains_key(value) {
            return;
        }
        self.is_full |= self.values.len() >= MAX_LEARNED;
        if !self.is_full {
            self.values.insert(value.into(), kind);
            // A decoded message has lost the escapes.
            self.add(&unescape(value.into()), kind);
            // Without quotes, the value may be only the first of these words.
            let first = value
                .split(' ')
                .next()
                .filter(|word| kind == Kind::Secret && !word.bytes().all(|byte| byte.is_ascii_alphabetic()));
            first.into_iter().for_each(|word| self.add(word, kind));
        }
    }
}
