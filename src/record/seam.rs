//! Whether the break between two lines falls inside a word, judged by the characters on either side.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// The common words of error messages. One that is missing only weakens the evidence.
static WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("words.txt").split_ascii_whitespace().collect());

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seam {
    InsideWord,
    BetweenWords,
    Unknown,
}

pub fn seam(line: &str, next: &str) -> Seam {
    let (Some(last), Some(first)) = (line.chars().next_back(), next.chars().next()) else { return Seam::Unknown };
    if last.is_whitespace() || first.is_whitespace() {
        return Seam::Unknown;
    }
    let (left, right) = (last_letters(line), first_letters(next));
    let is_part_of_id = line[..line.len() - left.len()].ends_with(|c: char| c.is_ascii_digit());
    let (left_is_word, right_is_word) = (is_word(left), is_word(right));
    if !left.is_empty()
        && !right.is_empty()
        && !is_part_of_id
        && first.is_lowercase()
        && is_word(&[left, right].concat())
    {
        return if left_is_word && right_is_word { Seam::Unknown } else { Seam::InsideWord };
    }
    let second = next.chars().nth(1);
    let cannot_start = matches!(first, ',' | ')' | ']' | '}') && !matches!(last, ')' | ']' | '}' | ',');
    let is_glued = last.is_alphanumeric()
        && match first {
            ':' => true,
            '"' => matches!(second, Some(':' | ',' | '}')),
            '@' | ';' => second != Some(first),
            '=' | '_' => second.is_some_and(|second| second != ' ' && second != first),
            _ => false,
        };
    let ends_on_hyphen = line.strip_suffix(['-', '_']).is_some_and(|stem| stem.ends_with(char::is_alphanumeric));
    // Two halves that are no words, where a line would end with one or the next start with a program's name.
    let stands_alone = line[..line.len() - left.len()].ends_with([' ', '"']);
    let are_halves = stands_alone
        && !left_is_word
        && !right_is_word
        && first.is_ascii_lowercase()
        && last.is_ascii_lowercase()
        && right.len() < 6
        && next[right.len()..].starts_with(' ');
    if cannot_start || is_glued || are_halves || (ends_on_hyphen && first.is_alphanumeric()) {
        return Seam::InsideWord;
    }
    let ends_clause = matches!(last, ':' | ',' | ';') || line.ends_with(" =");
    let ends_phrase = line.strip_suffix(['"', '.']).is_some_and(|phrase| phrase.ends_with(char::is_alphanumeric));
    let right_starts_word = right_is_word
        && ((ends_phrase && next[right.len()..].starts_with(' '))
            || !matches!(last, '/' | '.' | '=' | '"' | '(' | '[' | '{' | '\\'));
    if right_starts_word
        || (left_is_word
            && stands_alone
            && (first.is_alphanumeric() || matches!(first, '"' | '(' | '{' | '[' | '/' | '=')))
        || (ends_clause && (first.is_alphabetic() || first == '"'))
    {
        return Seam::BetweenWords;
    }
    Seam::Unknown
}

fn is_word(letters: &str) -> bool {
    let word = letters.to_ascii_lowercase();
    let stems = ["s", "es", "d", "ed", "ing", "ly"].iter().filter_map(|ending| word.strip_suffix(ending));
    WORDS.contains(word.as_str()) || stems.filter(|stem| stem.len() > 3).any(|stem| WORDS.contains(stem))
}

/// A capital starts a word, as in `FailedMount`.
fn last_letters(text: &str) -> &str {
    let stem = text.trim_end_matches(|c: char| c.is_ascii_lowercase());
    &text[stem.strip_suffix(|c: char| c.is_ascii_uppercase()).unwrap_or(stem).len()..]
}

fn first_letters(text: &str) -> &str {
    let tail = text.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or(text);
    &text[..text.len() - tail.trim_start_matches(|c: char| c.is_ascii_lowercase()).len()]
}
