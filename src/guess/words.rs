//! A message as the stems of its words, without what varies or says nothing.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// The first letters of a word, less its ending, packed into a number.
pub type Stem = u64;
const STEM_BYTES: usize = 7;

/// Ways to say that something went wrong. People and versions swap them freely.
const FAILING: &str =
    "error err fail failure fatal unable cannot cant couldn not no isn doesn didn wasn won invalid bad";
const FILLER: &str = "a an the to of for in on at by with from as is are was were be been being has have had do does did \
    it its this that and or but while when because can could will would may might must should please says got get keeps \
    than there about msg level desc code rpc occurred talos";
/// The words of errno texts and the like, in which any program's error can end.
const STOCK: &str = "such file directory permission denied operation permitted supported connection connect refused reset \
    peer timeout out deadline exceeded context canceled route host network unreachable address already use space left \
    device read only system filesystem input output resource busy argument exists allocate memory too many open broken \
    pipe eof unexpected found dial tcp write closed unknown";
/// Each is read as the first.
const SYNONYMS: [&str; 14] = [
    "certificate cert certs",
    "config configuration configure configured configuring configs",
    "directory dir folder",
    "kubernetes k8s",
    "argument arg args",
    "timeout timed",
    "canceled cancelled",
    "verify verification",
    "validate validation",
    "sync synchronization synchronize",
    "resolve resolution",
    "database db",
    "parameter param params",
    "authentication authenticate auth",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Plain,
    /// Part of a quoted text, a path or a host name, so most likely the user's own.
    Name,
    /// A port, or a word such as `Ed25519`. It counts only where a signature asks for it.
    Code,
    Stock,
    Failing,
    Filler,
}

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub stem: Stem,
    pub kind: Kind,
}

impl Word<'_> {
    pub fn has_meaning(&self) -> bool {
        !matches!(self.kind, Kind::Failing | Kind::Filler)
    }
}

/// For the stems that are not simply themselves: what they are read as, and their kind.
static SPECIAL: LazyLock<FxHashMap<Stem, (Stem, Kind)>> = LazyLock::new(|| {
    let mut special = FxHashMap::default();
    for (list, kind) in [(STOCK, Kind::Stock), (FILLER, Kind::Filler), (FAILING, Kind::Failing)] {
        special.extend(list.split_whitespace().map(|word| (stem(word), (stem(word), kind))));
    }
    for group in SYNONYMS {
        let first = group.split(' ').next().map_or(0, stem);
        let meaning = special.get(&first).copied().unwrap_or((first, Kind::Plain));
        special.extend(group.split(' ').map(|word| (stem(word), meaning)));
    }
    special
});

fn stem(word: &str) -> Stem {
    let mut letters = word.as_bytes();
    for endings in [&["s"][..], &["ation", "ion", "ing", "ied", "ie", "ed", "e", "y"]] {
        let fits = |ending: &&&str| {
            letters.len() >= ending.len() + 3
                && letters[letters.len() - ending.len()..].eq_ignore_ascii_case(ending.as_bytes())
        };
        letters = &letters[..letters.len() - endings.iter().find(fits).map_or(0, |ending| ending.len())];
    }
    // As in `skipped` and `setting`.
    if letters.len() > 3 && letters[letters.len() - 1] == letters[letters.len() - 2] {
        letters = &letters[..letters.len() - 1];
    }
    letters.iter().take(STEM_BYTES).fold(0, |stem, letter| stem << 8 | Stem::from(letter.to_ascii_lowercase()))
}

pub fn words(text: &str) -> Vec<Word<'_>> {
    let mut found = Vec::new();
    for chunk in text.split_ascii_whitespace() {
        let value = chunk.split_once('=').map_or(chunk, |(_, value)| value);
        let is_name = value.starts_with(['"', '\'']) || value.trim_end_matches('.').contains(['/', '.']);
        let kind = if is_name && !chunk.contains("Controller") { Kind::Name } else { Kind::Plain };
        for run in chunk.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| run.len() > 1) {
            let (letters, rest) = run.split_at(run.bytes().take_while(u8::is_ascii_alphabetic).count());
            let is_numbered = rest.bytes().all(|byte| byte.is_ascii_digit());
            match letters.len() {
                0 if is_numbered && matches!(run.len(), 4 | 5) => found.push(word(run, Kind::Code)),
                1 if matches!(run, "x509" | "k8s") => found.push(word(run, kind)),
                _ if rest.is_empty() => found.extend(humps(run).map(|hump| word(hump, kind))),
                3.. if is_numbered => found.push(word(letters, Kind::Name)),
                1.. if run.len() > 4 && !run.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                    found.push(word(run, Kind::Code))
                }
                _ => {}
            }
        }
    }
    found
}

fn word(text: &str, kind: Kind) -> Word<'_> {
    let own = text.parse().unwrap_or_else(|_| stem(text));
    match SPECIAL.get(&own) {
        Some(&(stem, special)) => Word { text, stem, kind: if special == Kind::Plain { kind } else { special } },
        None => Word { text, stem: own, kind },
    }
}

/// `CIDRNotAvailable` is three words.
fn humps(mut run: &str) -> impl Iterator<Item = &str> {
    let parts = std::iter::from_fn(move || {
        let letters = run.as_bytes();
        let starts_word = |&at: &usize| {
            let is_lower = |at: usize| letters.get(at).is_some_and(u8::is_ascii_lowercase);
            letters[at].is_ascii_uppercase() && (is_lower(at - 1) || (is_lower(at + 1) && is_lower(at + 2)))
        };
        let hump;
        (hump, run) = run.split_at((1..letters.len()).find(starts_word).unwrap_or(letters.len()));
        (!hump.is_empty()).then_some(hump)
    });
    parts.filter(|hump| hump.len() > 1)
}

/// A regex's plain text, with a space for each class, escape and group name.
pub fn text_of_pattern(pattern: &str) -> String {
    let mut text = String::with_capacity(pattern.len());
    let mut rest = pattern.chars();
    while let Some(character) = rest.next() {
        match character {
            '\\' => _ = rest.next(),
            '[' => _ = rest.find(|c| *c == ']'),
            '(' if rest.as_str().starts_with("?P<") => _ = rest.find(|c| *c == '>'),
            _ => {
                text.push(character);
                continue;
            }
        }
        text.push(' ');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stems(text: &str) -> Vec<Stem> {
        words(text).iter().filter(|word| word.has_meaning()).map(|word| word.stem).collect()
    }

    #[test]
    fn two_wordings_have_the_same_stems() {
        assert_eq!(stems("error caching node identities 4be1"), stems("could not cache the NodeIdentity"));
        assert_eq!(stems("cert verification skipped for bond0"), stems("certificates: verify: skipping bond1"));
        assert_ne!(stems("dial :6443"), stems("dial :50000"));
    }

    #[test]
    fn a_pattern_gives_its_plain_words() {
        assert_eq!(stems(&text_of_pattern(r"\brepo (?P<name>[a-z]+)\smissing")), stems("repo missing"));
    }
}
