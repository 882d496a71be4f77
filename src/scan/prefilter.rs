//! Finds, in one pass over a raw line, which signatures' literals it holds and whether it may be an error.
//!
//! Thousands of literals make an automaton slow to build and to run. So they go in tables of hashed grams that are
//! probed at every fourth byte, and only the few that are too short for that go to aho-corasick's SIMD search.
//! Both run on the line in lower case, since an error counts in any letter case; an anchor is then checked as it is.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, Input, MatchKind};
use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use crate::record;

const STRIDE: usize = 4;

/// Wherever `GRAM + STRIDE - 1` bytes of a needle lie in a line, one of their grams starts on a probed byte.
struct Grams<const GRAM: usize, const TABLE_WORDS: usize> {
    /// One bit for each hash of a gram.
    table: Box<[u64; TABLE_WORDS]>,
    /// Each gram's last entry.
    heads: FxHashMap<u64, usize>,
    /// A needle, the gram's offset in it, and the gram's entry before this one.
    entries: Vec<(usize, usize, Option<usize>)>,
}

impl<const GRAM: usize, const TABLE_WORDS: usize> Grams<GRAM, TABLE_WORDS> {
    fn with_capacity(needles: usize) -> Self {
        let heads = FxHashMap::with_capacity_and_hasher(STRIDE * needles, Default::default());
        Self { table: Box::new([0; TABLE_WORDS]), heads, entries: Vec::with_capacity(STRIDE * needles) }
    }

    /// Fails for a needle that is too short.
    fn add(&mut self, index: usize, needle: &[u8]) -> Option<()> {
        // Grams that span two words are far rarer in logs than those inside one, such as `ontainer`.
        let spans_words = |gram: &&[u8]| gram[GRAM / 4..GRAM - GRAM / 4].iter().any(|byte| !byte.is_ascii_lowercase());
        let scores = needle.windows(GRAM + STRIDE - 1).map(|window| window.windows(GRAM).filter(spans_words).count());
        let (start, _) = scores.enumerate().max_by_key(|(_, score)| *score)?;
        for offset in start..start + STRIDE {
            let gram = Self::gram(needle[offset..].first_chunk()?);
            self.table[Self::slot(gram) / 64] |= 1 << (Self::slot(gram) % 64);
            let earlier = self.heads.insert(gram, self.entries.len());
            self.entries.push((index, offset, earlier));
        }
        Some(())
    }

    fn gram(bytes: &[u8; GRAM]) -> u64 {
        let mut word = [0; 8];
        word[..GRAM].copy_from_slice(bytes);
        u64::from_le_bytes(word)
    }

    fn slot(gram: u64) -> usize {
        (gram.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (58 - TABLE_WORDS.ilog2())) as usize
    }

    /// Reports each needle that may start at a position of the line.
    fn search(&self, line: &[u8], candidate: &mut impl FnMut(usize, usize)) {
        let mut rest = line;
        while let Some(bytes) = rest.first_chunk() {
            let gram = Self::gram(bytes);
            if self.table[Self::slot(gram) / 64] >> (Self::slot(gram) % 64) & 1 == 1 {
                self.report(gram, line.len() - rest.len(), candidate);
            }
            rest = &rest[STRIDE..];
        }
    }

    #[cold]
    fn report(&self, gram: u64, at: usize, candidate: &mut impl FnMut(usize, usize)) {
        let mut next = self.heads.get(&gram).copied();
        while let Some((needle, offset, earlier)) = next.map(|entry| self.entries[entry]) {
            if let Some(start) = at.checked_sub(offset) {
                candidate(needle, start);
            }
            next = earlier;
        }
    }
}

pub struct Prefilter<'a> {
    /// The anchors, then the error markers.
    needles: Vec<&'a [u8]>,
    anchors: usize,
    long: Grams<8, 16384>,
    /// Few needles, so its table fits the first cache.
    medium: Grams<4, 1024>,
    /// For each of its patterns, the needles that start so.
    short: Option<(AhoCorasick, Vec<Vec<usize>>)>,
    /// Apart, since a single pattern of three bytes would make that search three times slower.
    tiny: Vec<(usize, Finder<'static>)>,
    /// Off only in tests: then every line is decoded, and tried against everything.
    pub is_on: bool,
}

impl<'a> Prefilter<'a> {
    pub fn new(anchors: impl Iterator<Item = &'a str>) -> Self {
        let mut needles: Vec<&[u8]> = anchors.map(str::as_bytes).collect();
        let anchors = needles.len();
        needles.extend(record::error_markers().into_iter().map(str::as_bytes));
        let folded = |index: usize| needles[index].to_ascii_lowercase();
        let (mut long, mut medium) = (Grams::with_capacity(needles.len()), Grams::with_capacity(0));
        let is_short = |&index: &usize| {
            let needle = folded(index);
            long.add(index, &needle).or_else(|| medium.add(index, &needle)).is_none()
        };
        let (mut short, mut tiny) = (BTreeMap::<_, Vec<usize>>::new(), Vec::new());
        for index in (0..needles.len()).filter(is_short) {
            match folded(index).first_chunk::<4>() {
                Some(start) => short.entry(*start).or_default().push(index),
                None => tiny.push((index, Finder::new(&folded(index)).into_owned())),
            }
        }
        let automaton = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(short.keys());
        let short = automaton.ok().zip(Some(short.into_values().collect()));
        Self { anchors, needles, long, medium, short, tiny, is_on: true }
    }

    /// Fills `found` with the anchors in the line, in order, and tells whether it may be an error.
    pub fn search(&self, line: &[u8], found: &mut Vec<usize>) -> bool {
        found.clear();
        if !self.is_on {
            found.extend(0..self.anchors);
            return true;
        }
        let folded = line.to_ascii_lowercase();
        let mut may_be_error = record::has_klog_error(line);
        let mut candidate = |needle: usize, at: usize| {
            let is_in =
                |line: &[u8]| line[at] == self.needles[needle][0] && line[at..].starts_with(self.needles[needle]);
            if needle >= self.anchors {
                may_be_error = may_be_error || (is_in(&folded) && record::marks_error(&folded, at));
            } else if is_in(line)
                && let Err(position) = found.binary_search(&needle)
            {
                found.insert(position, needle);
            }
        };
        self.long.search(&folded, &mut candidate);
        self.medium.search(&folded, &mut candidate);
        if let Some((automaton, needles)) = &self.short {
            let mut from = 0;
            while let Some(hit) = automaton.find(Input::new(&folded).range(from..)) {
                needles[hit.pattern()].iter().for_each(|&needle| candidate(needle, hit.start()));
                from = hit.start() + 1;
            }
        }
        for (needle, finder) in &self.tiny {
            finder.find_iter(&folded).for_each(|at| candidate(*needle, at));
        }
        may_be_error
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_exactly_what_a_plain_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text =
            |length: usize| (0..length).map(|_| random.choice(['a', 'A', 'b', ' ']).unwrap()).collect::<String>();
        let anchors: Vec<String> = (0..200).map(|index| text(4 + index % 14)).collect();
        let prefilter = Prefilter::new(anchors.iter().map(String::as_str));
        let mut found = Vec::new();
        for (index, anchor) in anchors.iter().enumerate() {
            let line = format!("{}{anchor}{}", text(index % 9), text(index % 5));
            prefilter.search(line.as_bytes(), &mut found);
            assert_eq!(found, (0..anchors.len()).filter(|&other| line.contains(&anchors[other])).collect::<Vec<_>>());
        }
    }

    #[test]
    fn no_line_that_decodes_to_an_error_is_passed_over() {
        let frames = [
            "",
            "2025-03-03T12:00:00.123456789Z stderr F ",
            "[pod/a-rather-long-name-of-a-pod-5d8f7/and-of-its-container] 2025-03-03T12:00:00Z ",
        ];
        let forms = [
            "@ the loom stopped",
            "[@] the loom stopped",
            "kern: @: [2025-03-03T12:00:00Z]: the loom stopped",
            "Access @",
            "loom\\n@ here",
            "loom\\u003e@",
            "level=@ msg=loom",
            "ts=@ caller=a.go:1 msg=loom",
            "@0303 12:00:00.1 1 a.go:1] loom",
            r#"{"level":"@","msg":"loom"}"#,
            r#"{"msg":"loom","severity": @}"#,
            r#"{"msg":"loom","talos-level":"@"}"#,
            r#"{"clock":1,"msg":"loom","priority":"@"}"#,
            r#"{"caller":"a.go:1","ts":@,"msg":"loom","thread":{"a":1,"v":2}}"#,
            r#"[talos] loom {"@": "stopped"}"#,
        ];
        let words = "err erro error errors crit critical alert emerg emergency severe fatal panic dpanic fail fails failed \
                     failure unable cannot refused denied timed_out e f 0 3 1740668525108.9";
        let (prefilter, mut random, mut errors) = (Prefilter::new(std::iter::empty()), fastrand::Rng::with_seed(2), 0);
        for word in words.split(' ').map(|word| word.replace('_', " ")) {
            let mixed = word.chars().map(|c| if random.bool() { c.to_ascii_uppercase() } else { c }).collect();
            for word in [word.to_uppercase(), mixed, word] {
                let lines =
                    frames.iter().flat_map(|frame| forms.map(|form| format!("{frame}{}", form.replace('@', &word))));
                for line in lines.filter(|line| record::Record::decode(line).is_error()) {
                    errors += 1;
                    assert!(prefilter.search(line.as_bytes(), &mut Vec::new()), "{line}");
                }
            }
        }
        assert!(errors > 1500, "{errors}");
    }

    #[test]
    fn routine_lines_are_not_decoded() {
        let prefilter = Prefilter::new(std::iter::empty());
        for line in [
            r#"{"ts":1740668525108.9,"caller":"a.go:1","msg":"loom","v":0,"pod":{"name":"a"}}"#,
            r#"{"level":"info","ts":"2025-03-03T12:00:00Z","caller":"a.go:1","msg":"loom"}"#,
            "2025-03-03T12:00:00Z stderr F an interrupt",
        ] {
            assert!(!prefilter.search(line.as_bytes(), &mut Vec::new()), "{line}");
        }
    }

    #[test]
    fn markers_are_not_found_inside_upper_case_words() {
        let prefilter = Prefilter::new(std::iter::empty());
        assert!(!prefilter.search(b"status: NOERROR", &mut Vec::new()));
        assert!(prefilter.search(b"status: NOERROR, then an error", &mut Vec::new()));
    }
}
