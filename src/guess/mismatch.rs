//! Says what keeps a line from matching, in the signature's words only.

use super::index::{Wording, patterns_of};
use super::likeness::Query;
use super::words::words;
use crate::text::listed;

const MAX_WORDS: usize = 6;

pub fn describe(wording: &Wording, query: &Query, needed_count: u64) -> String {
    let literal = wording.literal.trim().replace('`', "'");
    if wording.condition.test_line(&[], wording.literal, query.text).is_some() {
        return match needed_count {
            2.. if wording.signature.with.is_empty() => {
                format!("The line has `{literal}`, but it takes {needed_count} such lines.")
            }
            _ => format!("The line has `{literal}`, but the other lines or state that would confirm it are missing."),
        };
    }
    let asked = format!("{} {}", wording.literal, patterns_of(wording.condition));
    let mut wanted = wording.key.to_vec();
    wanted.retain(|stem| query.words.iter().all(|word| word.stem != *stem));
    let mut lacking = Vec::new();
    for word in words(&asked) {
        if let Some(at) = wanted.iter().position(|stem| *stem == word.stem) {
            wanted.swap_remove(at);
            lacking.push(format!("`{}`", word.text));
        }
    }
    match (query.text.contains(wording.literal), listed(&lacking, MAX_WORDS)) {
        (true, _) if lacking.is_empty() => format!("The line has `{literal}`, but the rest is not in the known form."),
        (true, lacking) => format!("The line has `{literal}`, but lacks {lacking}."),
        (false, _) if lacking.is_empty() => {
            format!("The known wording is `{literal}`, and the line words it differently.")
        }
        (false, lacking) => format!("The known wording is `{literal}`, and the line lacks {lacking}."),
    }
}
