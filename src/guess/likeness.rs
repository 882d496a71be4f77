//! How close a line is to a wording. Both must explain each other, and by more than a shared errno text.

use super::index::{Index, Wording, is_failing, patterns_of, stems};
use super::marks::{component, endings, tells_of_success};
use super::words::{Kind, Stem, Word, words};
use crate::record::is_elided;
use crate::signature::{Database, Signature};

/// Below this, a wording is not close.
pub const CLOSE: f32 = 0.5;
/// A wording is not even weighed with less of its key in the line.
const LEAST_OF_KEY: f32 = 0.3;
const MOST_WEIGHED: usize = 60;
/// The shared rarity that is proof enough: about four words that few signatures have.
const AMPLE: f32 = 2.0;
/// The same for the key alone, which can be one common word.
const AMPLE_KEY: f32 = 1.0;
/// Where a shortened line has the literal itself: the share of the key that it is taken to hold, and the proof that it adds.
const KEY_AROUND_A_CUT: f32 = 0.85;
const EXACT_LITERAL: f32 = 1.0;
/// A literal this long, which hardly another signature has, makes a shortened line close whatever else stands in it.
const TELLING_BYTES: usize = 16;
const MOST_SHARING: usize = 2;
const TOLD_BY_LITERAL: f32 = 0.55;
const LEAST_BEYOND_GENERAL: f32 = 0.6;
const STOCK_WEIGHT: f32 = 0.3;
const NAME_WEIGHT: f32 = 0.4;
/// For a word of the line that only the signature's cause has.
const CAUSE_CREDIT: f32 = 0.5;
const OTHER_COMPONENT: f32 = 0.7;
const OTHER_TONE: f32 = 0.8;
const OTHER_ENDING: f32 = 0.6;

pub struct Query<'a> {
    pub text: &'a str,
    /// Each stem once, and only those with a meaning.
    pub words: Vec<Word<'a>>,
    /// The words by which general signatures claim it.
    pub claimed: Vec<Stem>,
    /// Its text less any dots, if that is enough to be told in a literal.
    piece: Option<&'a str>,
    is_elided: bool,
    sounds_bad: bool,
    /// If it does not sound bad, that is not for having been cut.
    is_benign: bool,
    endings: u32,
}

impl<'a> Query<'a> {
    /// `is_whole` says that the line is as a program wrote it, and no fragment.
    pub fn new(text: &'a str, is_error: bool, is_whole: bool) -> Self {
        let mut words = words(text);
        let (is_elided, endings) = (is_elided(text), endings(text));
        let sounds_bad = is_error || endings != 0 || text.contains("n't ") || is_failing(&words);
        words.retain(Word::has_meaning);
        words.sort_by_key(|word| (word.stem, word.kind == Kind::Name));
        words.dedup_by_key(|word| word.stem);
        let is_benign = (is_whole && !is_elided) || tells_of_success(text);
        let piece = Some(text.trim_matches(['.', '…', ' ']))
            .filter(|piece| piece.matches(' ').count() >= 3 && words.iter().any(|word| word.kind == Kind::Plain));
        Self { text, words, piece, claimed: Vec::new(), is_elided, sounds_bad, is_benign, endings }
    }

    /// The line has the literal or is a piece of it, so the cut may have taken all that is missing.
    fn is_cut_around(&self, wording: &Wording) -> bool {
        (self.is_elided && wording.literal.trim().contains(' ') && self.text.contains(wording.literal))
            || self.piece.is_some_and(|piece| wording.literal.contains(piece))
    }

    /// The rarity of those of the stems that it has, and of all of them.
    fn held<'s>(&self, index: &Index, stems: impl Iterator<Item = &'s Stem>) -> (f32, f32) {
        stems.fold((0.0, 0.0), |(held, all), stem| {
            let (rarity, is_held) =
                (index.rarity(*stem), self.words.binary_search_by_key(stem, |word| word.stem).is_ok());
            (held + if is_held { rarity } else { 0.0 }, all + rarity)
        })
    }
}

/// The wordings that pass `is_eligible`, closest first, with a likeness from 0 to 1.
pub fn nearest<'a>(
    index: &'a Index,
    database: &'a Database,
    query: &Query,
    is_eligible: impl Fn(&Wording) -> bool,
) -> Vec<(Wording<'a>, f32)> {
    let mut touched = Vec::new();
    for (wording, of_key) in index.touched_by(database, &query.words) {
        let of_key = if query.is_cut_around(&wording) { of_key.max(KEY_AROUND_A_CUT) } else { of_key };
        if of_key >= LEAST_OF_KEY && is_eligible(&wording) {
            touched.push((of_key * shared(index, query, &wording), wording, of_key));
        }
    }
    touched.sort_by(|a, b| b.0.total_cmp(&a.0));
    let is_told = |wording: &Wording| {
        let looks_for_it = |signature: &&Signature| {
            signature.matches.iter().flat_map(|condition| condition.contains.iter()).any(|own| own == wording.literal)
        };
        query.is_elided
            && wording.literal.len() >= TELLING_BYTES
            && query.text.contains(wording.literal)
            && database.signatures.iter().filter(looks_for_it).count() <= MOST_SHARING
    };
    let weigh = |(_, wording, of_key)| {
        let least = if is_told(&wording) { TOLD_BY_LITERAL } else { 0.0 };
        let likeness = likeness(index, query, &wording, of_key).max(least) * doubt(index, query, &wording);
        (wording, likeness)
    };
    let mut weighed: Vec<_> = touched.into_iter().take(MOST_WEIGHED).map(weigh).collect();
    weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
    weighed
}

fn weight(index: &Index, word: &Word) -> f32 {
    index.rarity(word.stem)
        * match word.kind {
            Kind::Plain => 1.0,
            Kind::Name => NAME_WEIGHT,
            Kind::Stock => STOCK_WEIGHT,
            Kind::Code | Kind::Failing | Kind::Filler => 0.0,
        }
}

/// The weight of the line's words that the signature has too. A name or port that it asks for is not the user's own.
fn shared(index: &Index, query: &Query, wording: &Wording) -> f32 {
    let vocabulary = &wording.profile.vocabulary;
    let of = |word: &Word| match word.kind {
        Kind::Name | Kind::Code if wording.key.contains(&word.stem) => index.rarity(word.stem),
        _ => weight(index, word),
    };
    query.words.iter().filter(|word| vocabulary.contains(&word.stem)).map(of).sum()
}

/// How much of the key the line holds, how much of the line the signature explains, and whether that is much at all.
fn likeness(index: &Index, query: &Query, wording: &Wording, of_key: f32) -> f32 {
    let cause = stems(&wording.signature.cause);
    let uncredited =
        |word: &Word| weight(index, word) * if cause.contains(&word.stem) { 1.0 - CAUSE_CREDIT } else { 1.0 };
    let unexplained: f32 =
        query.words.iter().filter(|word| !wording.profile.vocabulary.contains(&word.stem)).map(uncredited).sum();
    let shared = shared(index, query, wording);
    let of_line = shared / (shared + unexplained).max(f32::EPSILON);
    let held_key = query.held(index, wording.key.iter()).0;
    let exactness = if query.is_cut_around(wording) { EXACT_LITERAL } else { 0.0 };
    let amount = ((shared + exactness) / AMPLE).min(1.0).sqrt() * ((held_key + exactness) / AMPLE_KEY).min(1.0);
    // What was left out of a line may well be the rest of the key.
    of_key.powf(if query.is_elided { 0.35 } else { 0.75 }) * of_line * amount
}

/// A factor for each thing that speaks against the wording, however alike the words are.
fn doubt(index: &Index, query: &Query, wording: &Wording) -> f32 {
    let mut speakers = wording.profile.samples.iter().filter_map(|sample| component(sample)).peekable();
    let is_other_component =
        component(query.text).is_some_and(|own| speakers.peek().is_some() && speakers.all(|speaker| speaker != own));
    let accepted = endings(wording.literal) | endings(&patterns_of(wording.condition));
    let is_other_ending =
        query.endings != 0 && accepted & endings(wording.sample) != 0 && accepted & query.endings == 0;
    let is_other_tone = !query.sounds_bad && is_failing(&words(wording.sample));
    let (of_literal, literal) = query.held(index, stems(wording.literal).iter());
    // A specific signature shares its opening with the general one, and is told from it by the rest.
    let (of_rest, rest) = query.held(index, wording.key.iter().filter(|stem| !query.claimed.contains(stem)));
    let adds_nothing = !query.claimed.is_empty() && !query.is_elided && of_rest <= rest * LEAST_BEYOND_GENERAL;
    let doubts = [
        (is_other_component, OTHER_COMPONENT),
        (is_other_ending, OTHER_ENDING),
        (is_other_tone && !query.is_elided, OTHER_TONE),
        (is_other_tone && query.is_benign, 0.0),
        (of_literal < literal * LEAST_OF_KEY, 0.0),
        (adds_nothing, 0.0),
    ];
    doubts.iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product()
}
