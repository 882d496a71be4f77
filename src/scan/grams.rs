//! Finds where any of thousands of needles may stand in a text, in any letter case.
//!
//! An automaton of that size is slow to build and to run, and SIMD search drowns in false hits past a few needles. So a
//! few grams of each needle go into a table of hashes, which is probed at every fourth byte for the long needles and at
//! every second for the short. Wherever a needle lies, one of its grams starts on a probed byte.

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Makes capitals and small letters alike, and leaves 64 values for a byte.
const FOLD: u8 = 0x5f;
const FOLD_WORD: u64 = u64::from_le_bytes([FOLD; 8]);

/// In bits of a hash. The table of long grams has a bit for each value, and that of short ones a byte, which is
/// quicker to test.
const LONG_HASH: u32 = 20;
const SHORT_HASH: u32 = 17;

/// The needles that each gram is from.
#[derive(Default)]
struct Owners {
    /// Each gram's last entry.
    heads: FxHashMap<u64, u32>,
    entries: Vec<Entry>,
}

struct Entry {
    needle: u32,
    /// Of the gram in the needle.
    offset: i32,
    /// The gram's entry before this one.
    earlier: Option<u32>,
}

impl Owners {
    fn with_capacity(grams: usize) -> Self {
        Self { heads: FxHashMap::with_capacity_and_hasher(grams, FxBuildHasher), entries: Vec::with_capacity(grams) }
    }

    fn add(&mut self, gram: u64, needle: usize, offset: i32) {
        let earlier = self.heads.insert(gram, self.entries.len() as u32);
        self.entries.push(Entry { needle: needle as u32, offset, earlier });
    }

    fn report(&self, gram: u64, at: usize, candidate: &mut impl FnMut(usize, usize)) {
        let mut next = self.heads.get(&gram).copied();
        while let Some(entry) = next.map(|entry| &self.entries[entry as usize]) {
            if let Some(start) = at.checked_add_signed(-entry.offset as isize) {
                candidate(entry.needle as usize, start);
            }
            next = entry.earlier;
        }
    }
}

pub struct Grams {
    /// Grams of eight bytes.
    long: Owners,
    has_long: Box<[u64; 1 << (LONG_HASH - 6)]>,
    /// Grams of four bytes.
    short: Owners,
    has_short: Box<[bool; 1 << SHORT_HASH]>,
}

impl Grams {
    /// A needle needs three bytes.
    pub fn new(needles: &[&[u8]]) -> Self {
        let counts = Counts::of(needles);
        let mut grams = Self {
            long: Owners::with_capacity(4 * needles.len()),
            has_long: Box::new([0; _]),
            short: Owners::default(),
            has_short: Box::new([false; _]),
        };
        for (index, needle) in needles.iter().enumerate() {
            if needle.len() >= 11 {
                for (offset, gram) in (0..4).filter_map(|first| counts.rarest::<8>(needle, first)) {
                    grams.has_long[hash(gram, LONG_HASH) / 64] |= 1 << (hash(gram, LONG_HASH) % 64);
                    grams.long.add(gram, index, offset as i32);
                }
                continue;
            }
            for first in 0..2 {
                match counts.rarest::<4>(needle, first) {
                    Some((offset, gram)) => grams.add_short(gram, index, offset as i32),
                    None => grams.add_with_any_neighbour(index, word_of(needle.get(..3).unwrap_or(needle)), first == 1),
                }
            }
        }
        grams
    }

    fn add_short(&mut self, gram: u64, needle: usize, offset: i32) {
        self.has_short[short_hash(gram)] = true;
        self.short.add(gram, needle, offset);
    }

    /// For a needle that is too short to have a gram at both an even and an odd byte.
    fn add_with_any_neighbour(&mut self, needle: usize, start: u64, is_before: bool) {
        for any in (0..=u64::from(FOLD)).filter(|byte| byte & FOLD_WORD == *byte) {
            let (gram, offset) = if is_before { (start << 8 | any, -1) } else { (start | any << 24, 0) };
            self.add_short(gram, needle, offset);
        }
    }

    /// Reports each needle and where it may start, in no order. The caller must check that it does.
    pub fn search(&self, text: &[u8], mut candidate: impl FnMut(usize, usize)) {
        let mut rest = text;
        loop {
            rest = self.skip_misses(rest);
            let at = text.len() - rest.len();
            let word = rest.first_chunk().map_or_else(|| word_of(rest), |bytes| u64::from_le_bytes(*bytes) & FOLD_WORD);
            if self.may_have_long(word) {
                self.long.report(word, at, &mut candidate);
            }
            for step in [0, 2].into_iter().filter(|step| self.has_short[short_hash(word >> (8 * step))]) {
                self.short.report(word >> (8 * step) & u64::from(u32::MAX), at + step, &mut candidate);
            }
            let Some(next) = rest.get(4..).filter(|next| next.len() >= 3) else { return };
            rest = next;
        }
    }

    /// Stops at a hit, or where less than a word is left. It is a function of its own to keep all in registers.
    #[inline(never)]
    fn skip_misses<'t>(&self, mut text: &'t [u8]) -> &'t [u8] {
        let is_hit = |bytes: &[u8]| {
            let word = bytes.first_chunk().map_or(0, |word| u64::from_le_bytes(*word)) & FOLD_WORD;
            self.may_have_long(word) || self.has_short[short_hash(word)] || self.has_short[short_hash(word >> 16)]
        };
        while let Some(bytes) = text.first_chunk::<20>() {
            if let Some(at) = [0, 4, 8, 12].into_iter().find(|&at| is_hit(&bytes[at..])) {
                return &text[at..];
            }
            text = &text[16..];
        }
        while text.len() >= 8 && !is_hit(text) {
            text = &text[4..];
        }
        text
    }

    fn may_have_long(&self, gram: u64) -> bool {
        self.has_long[hash(gram, LONG_HASH) / 64] >> (hash(gram, LONG_HASH) % 64) & 1 == 1
    }
}

/// Of eight bytes at most.
fn word_of(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(byte & FOLD))
}

/// How many needles have each gram, by its hash. One that many have, such as `ontainer`, is common in logs too.
struct Counts(Vec<u8>);

impl Counts {
    fn of(needles: &[&[u8]]) -> Self {
        let mut counts = vec![0_u8; 1 << 18];
        for needle in needles {
            for (_, gram) in grams_of::<8>(needle).chain(grams_of::<4>(needle)) {
                counts[hash(gram, 18)] = counts[hash(gram, 18)].saturating_add(1);
            }
        }
        Self(counts)
    }

    /// Among the grams that are probed together with the one at `first`.
    fn rarest<const GRAM: usize>(&self, needle: &[u8], first: usize) -> Option<(usize, u64)> {
        grams_of::<GRAM>(needle).skip(first).step_by(GRAM / 2).min_by_key(|(_, gram)| self.0[hash(*gram, 18)])
    }
}

/// Each with its offset.
fn grams_of<const GRAM: usize>(needle: &[u8]) -> impl Iterator<Item = (usize, u64)> {
    let gram = |bytes: &[u8; GRAM]| {
        let mut word = [0; 8];
        word[..GRAM].copy_from_slice(bytes);
        u64::from_le_bytes(word) & FOLD_WORD
    };
    needle.array_windows().map(gram).enumerate()
}

fn hash(gram: u64, bits: u32) -> usize {
    (gram.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize
}

/// Of the first four bytes.
fn short_hash(gram: u64) -> usize {
    ((gram as u32).wrapping_mul(0x9e37_79b1) >> (32 - SHORT_HASH)) as usize
}
