//! Every wording that the signatures look for, by its words.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::{Kind, Stem, Word, text_of_pattern, words};
use crate::record::Record;
use crate::signature::{Condition, Database, Signature};

/// One `contains` text, with what its condition asks for besides.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub signature: &'a Signature,
    pub profile: &'a Profile,
    pub condition: &'a Condition,
    pub literal: &'a str,
    /// A line that it fires on, or else the literal.
    pub sample: &'a str,
    /// The words of the literal, and those of the regexes that the sample has.
    pub key: &'a [Stem],
}

/// A [`Wording`] by its places in the database.
struct Entry {
    signature: usize,
    condition: usize,
    literal: usize,
    sample: Option<usize>,
    key: Vec<Stem>,
}

/// What one signature talks about.
pub struct Profile {
    /// The decoded lines that its tests fire on.
    pub samples: Vec<String>,
    /// Of its id, title, conditions and samples.
    pub vocabulary: FxHashSet<Stem>,
}

pub struct Index {
    profiles: Vec<Profile>,
    wordings: Vec<Entry>,
    by_key: FxHashMap<Stem, Vec<usize>>,
    /// How many signatures have each word.
    spread: FxHashMap<Stem, u32>,
}

impl Index {
    pub fn new(database: &Database) -> Self {
        let mut builtin: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        // A signature's id, a tab and a line of its tests, since the built-in signatures come without those.
        let samples = crate::embedded::text!("samples");
        for (id, line) in samples.lines().filter_map(|row| row.split_once('\t')) {
            builtin.entry(id).or_default().push(line);
        }
        let read = |(place, signature): (usize, &Signature)| {
            let builtin = builtin.get(signature.id.as_str()).into_iter().flatten().copied();
            profile(place, signature, signature.sample_lines().chain(builtin))
        };
        let (profiles, wordings): (Vec<_>, Vec<_>) = database.signatures.par_iter().enumerate().map(read).unzip();
        let wordings: Vec<Entry> = wordings.into_iter().flatten().collect();
        let (mut by_key, mut spread) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for (place, wording) in wordings.iter().enumerate() {
            wording.key.iter().for_each(|stem| by_key.entry(*stem).or_default().push(place));
        }
        profiles.iter().flat_map(|profile| &profile.vocabulary).for_each(|stem| *spread.entry(*stem).or_default() += 1);
        Self { profiles, wordings, by_key, spread }
    }

    /// From near 0 for a word that every signature has, to 1 for one that none has.
    pub fn rarity(&self, stem: Stem) -> f32 {
        let all = self.profiles.len() as f32 + 2.0;
        (all / (self.spread.get(&stem).copied().unwrap_or(0) as f32 + 1.0)).ln() / all.ln()
    }

    /// Each wording that shares a word with these, and the share of its key that they hold, by rarity.
    pub fn touched_by<'a>(
        &'a self,
        database: &'a Database,
        words: &[Word],
    ) -> impl Iterator<Item = (Wording<'a>, f32)> {
        let mut held = vec![0.0; self.wordings.len()];
        for word in words {
            let rarity = self.rarity(word.stem);
            self.by_key.get(&word.stem).into_iter().flatten().for_each(|&place| held[place] += rarity);
        }
        let touched = self.wordings.iter().zip(held).filter(|(_, held)| *held > 0.0);
        touched.map(|(entry, held)| {
            let (signature, profile) = (&database.signatures[entry.signature], &self.profiles[entry.signature]);
            let condition = &signature.matches[entry.condition];
            let literal = &condition.contains[entry.literal];
            let sample = entry.sample.map_or(literal, |at| &profile.samples[at]);
            let whole: f32 = entry.key.iter().map(|stem| self.rarity(*stem)).sum();
            (Wording { signature, profile, condition, literal, sample, key: &entry.key }, held / whole)
        })
    }
}

fn profile<'l>(place: usize, signature: &Signature, lines: impl Iterator<Item = &'l str>) -> (Profile, Vec<Entry>) {
    let holds = |sample: &str, condition: &Condition| condition.contains.iter().any(|text| sample.contains(text));
    let samples: Vec<String> = lines
        .map(|line| Record::decode(line).message)
        .filter(|sample| signature.matches.iter().any(|condition| holds(sample, condition)))
        .collect();
    let sample_stems: Vec<Vec<Stem>> = samples.iter().map(|sample| stems(sample)).collect();
    let mut vocabulary: FxHashSet<Stem> = sample_stems.iter().flatten().copied().collect();
    vocabulary.extend(stems(&signature.id).into_iter().chain(stems(&signature.title)));
    let mut wordings = Vec::new();
    for (nth_condition, condition) in signature.matches.iter().enumerate() {
        let asked = stems(&patterns_of(condition));
        vocabulary.extend(&asked);
        for (nth_literal, literal) in condition.contains.iter().enumerate() {
            let own = stems(literal);
            vocabulary.extend(&own);
            // Only a sample shows which of a regex's alternatives go together.
            let mut fitting: Vec<_> =
                (0..samples.len()).filter(|&at| samples[at].contains(literal)).map(Some).collect();
            if fitting.is_empty() {
                fitting.push(samples.iter().position(|sample| holds(sample, condition)));
            }
            for sample in fitting {
                let is_shown = |stem: &&Stem| sample.is_none_or(|at| sample_stems[at].contains(stem));
                let mut key: Vec<Stem> = own.iter().chain(asked.iter().filter(is_shown)).copied().collect();
                key.sort_unstable();
                key.dedup();
                wordings.push(Entry { signature: place, condition: nth_condition, literal: nth_literal, sample, key });
            }
        }
    }
    (Profile { samples, vocabulary }, wordings)
}

/// The plain text of a condition's regexes.
pub fn patterns_of(condition: &Condition) -> String {
    condition.regex.iter().map(|pattern| text_of_pattern(pattern.source())).collect::<Vec<_>>().join(" ")
}

pub fn stems(text: &str) -> Vec<Stem> {
    words(text).iter().filter(|word| word.has_meaning()).map(|word| word.stem).collect()
}

pub fn is_failing(words: &[Word]) -> bool {
    words.iter().any(|word| word.kind == Kind::Failing)
}
