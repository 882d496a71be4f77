//! Finds where an editor, a pager or a person has broken lines between words.

use super::cuts::Joint;
use super::opening;
use super::seam::{Seam, seam};
use super::shape::{self, NARROWEST, Nesting};
use super::{klog, prefix};

/// How far ahead the end of an open quote or bracket is looked for.
const MAX_PARTS: usize = 64;
/// The weight of evidence at which a paragraph counts as wrapped.
const ENOUGH: usize = 2;
/// No message ends with one of these.
const LEADING: [&str; 36] = [
    "=", "->", "a", "an", "and", "are", "as", "at", "because", "but", "by", "can", "can't", "cannot", "could", "did",
    "does", "for", "from", "has", "have", "in", "is", "may", "must", "no", "not", "of", "or", "such", "than", "the",
    "to", "was", "while", "with",
];
/// No message starts with one of these.
const TRAILING: [&str; 25] = [
    "=",
    "->",
    "and",
    "are",
    "because",
    "but",
    "by",
    "does",
    "doesn't",
    "failed:",
    "occurred:",
    "not",
    "due",
    "for",
    "from",
    "has",
    "in",
    "is",
    "of",
    "on",
    "or",
    "such",
    "to",
    "was",
    "with",
];

/// For each line of a paragraph, how it continues the one before it, if it does.
pub fn joints(lines: &[&str]) -> Vec<Option<Joint>> {
    let mut continues = vec![false; lines.len()];
    if (1..lines.len()).any(|at| may_continue(lines[at - 1], lines[at])) {
        mark_closed(lines, &mut continues);
        mark_wrapped(lines, &mut continues);
        spare_yaml_blocks(lines, &mut continues);
    }
    let joint = |at: usize| {
        let (line, next) = (lines[at - 1], lines[at].trim_start());
        let is_split = seam(line, next) == Seam::InsideWord && !next.starts_with(['}', ']']);
        if is_split { Joint::Glued } else { Joint::Spaced }
    };
    (0..lines.len()).map(|at| continues[at].then(|| joint(at))).collect()
}

fn may_continue(line: &str, next: &str) -> bool {
    let opens_block = klog::opens_block(line.as_bytes()) || line.ends_with(['{', '[', '(', '|']);
    (!shape::starts_record(next) || shape::completes_prefix(line, next)) && !opens_block
}

/// The line breaks under `key: |` are part of the value.
fn spare_yaml_blocks(lines: &[&str], continues: &mut [bool]) {
    let mut key_depth = None;
    for (line, continues) in lines.iter().zip(continues) {
        key_depth = key_depth.filter(|depth| shape::indent(line) > *depth);
        if key_depth.is_some() {
            *continues = false;
        } else if line.trim_end_matches(['-', '+']).ends_with(": |") {
            key_depth = Some(shape::indent(line));
        }
    }
}

/// A quote or bracket that a later line closes holds the lines together, however they were broken.
fn mark_closed(lines: &[&str], continues: &mut [bool]) {
    let mut start = 0;
    while start + 1 < lines.len() {
        let end = closing_line(lines, start).unwrap_or(start);
        continues[start + 1..=end].fill(true);
        start = end + 1;
    }
}

fn closing_line(lines: &[&str], start: usize) -> Option<usize> {
    let first = lines[start];
    if memchr::memchr3(b'"', b'{', b'(', first.as_bytes()).is_none() || opening::is_prompt(first) {
        return None;
    }
    let mut nesting = may_continue(first, lines[start + 1]).then(|| Nesting::of(first))?;
    for at in (start + 1..lines.len()).take(MAX_PARTS) {
        let (line, next) = (lines[at - 1], lines[at]);
        let is_listed = next.trim_start().starts_with("* ") && line.ends_with("occurred:");
        if !nesting.is_open() || !may_continue(line, next) || is_listed || shape::is_sibling(first, next) {
            return None;
        }
        nesting.read(next);
        if !nesting.is_open() {
            return (!nesting.is_unpaired).then_some(at);
        }
    }
    None
}

/// A wrap moves a word down only when it does not fit. The longest line always passes that test, so the paragraph must
/// also show that it was wrapped at all.
fn mark_wrapped(lines: &[&str], continues: &mut [bool]) {
    let margin = shape::widest(lines, |line| line.trim().contains(' '));
    let mut moved_down = Vec::new();
    let (mut start, mut nesting) = (0, Nesting::default());
    for at in 1..lines.len() {
        let (first, line, next) = (lines[start], lines[at - 1], lines[at]);
        let word = next.split_whitespace().next().map_or(0, shape::width);
        let is_full = shape::width(line) + 1 + word > margin && shape::width(line) + 1 + word > NARROWEST;
        let mut weight = None;
        if continues[at] || (is_full && may_continue(line, next)) {
            nesting.read(line);
            weight = if continues[at] { Some(ENOUGH) } else { evidence(first, line, next, nesting, at > start + 1) };
        }
        match weight {
            Some(weight) if is_full => moved_down.push((at, weight, shape::indent(next))),
            Some(_) => {}
            None => (start, nesting) = (at, Nesting::default()),
        }
    }
    let total: usize = moved_down.iter().map(|(_, weight, _)| weight).sum();
    if total < ENOUGH {
        return;
    }
    // One program wrapped them all, so they are indented alike.
    let is_indented_so = |depth: usize| moved_down.iter().any(|&(_, weight, known)| weight > 0 && known == depth);
    for &(at, weight, depth) in &moved_down {
        continues[at] |= is_indented_so(depth) && (weight > 0 || total > ENOUGH || !shape::opens_message(lines[at]));
    }
}

/// How much suggests that `next` continues the full `line`, in the record that starts with `first`. Nothing if it cannot.
fn evidence(first: &str, line: &str, next: &str, nesting: Nesting, is_continued: bool) -> Option<usize> {
    let part = next.trim_start();
    let (last_word, first_word) = (line.rsplit(' ').next()?, part.split(' ').next()?);
    let is_record = first.trim().contains(' ') && !opening::is_prompt(first) && !shape::is_prose(first);
    let is_yaml = shape::is_yaml_key(first) || first.trim_start().starts_with("- ");
    let is_outer_key = is_yaml && shape::is_yaml_key(next) && shape::indent(first) > 0;
    if !is_record || shape::is_sibling(first, next) || (is_outer_key && !line.ends_with(':')) {
        return None;
    }
    let lacks_object =
        line.strip_suffix(last_word).is_some_and(|rest| rest.ends_with("ailed to ") || rest.ends_with("able to "))
            && last_word.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_unfinished = LEADING.contains(&last_word)
        || (lacks_object && !shape::opens_message(part))
        || (line.ends_with(',') && !shape::is_json_member(first));
    if is_unfinished && !shape::has_columns(next) || shape::completes_prefix(line, next) {
        return Some(ENOUGH);
    }
    let is_finished = !nesting.is_open() && line.ends_with("\"}");
    if shape::starts_item(next) || shape::has_columns(next) || is_finished {
        return None;
    }
    let is_heading = part.starts_with(char::is_uppercase) && first_word.ends_with(':') && !line.ends_with(':');
    let is_hanging = shape::indent(next) > 0 && shape::indent(next) != shape::indent(first) && !is_heading;
    let is_field = |word: &str| word.split_once('=').is_some_and(|(key, _)| key.starts_with(char::is_alphabetic));
    let is_tail =
        part.starts_with("{\"") || TRAILING.contains(&first_word) || (is_field(first_word) && is_field(last_word));
    if is_hanging || is_tail || (nesting.is_open() && !shape::opens_message(part) && !nesting.is_unpaired) {
        return Some(ENOUGH);
    }
    if shape::is_prose(next) {
        return None;
    }
    let is_cut_short = line.ends_with(char::is_alphanumeric) || line.ends_with(':');
    let is_lone_word =
        part.bytes().all(|byte| byte.is_ascii_lowercase()) || (part == first_word && part.starts_with('/'));
    let is_leftover = part.starts_with(['"', '(']) || is_lone_word;
    // Every line of a log has its prefix. What follows one without is its rest, or another program's error.
    let is_in_log = shape::starts_record(first) && !prefix::peel(first).rest.is_empty();
    if (is_cut_short && is_leftover) || (is_in_log && !shape::opens_message(part)) {
        return Some(ENOUGH);
    }
    Some(usize::from(is_in_log) + usize::from(is_continued))
}
