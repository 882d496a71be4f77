//! What two messages can disagree on, however many words they share: who speaks, and how it ended.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

/// Each row is one way to end.
const ENDINGS: [&[&str]; 20] = [
    &["no such file"],
    &["permission denied", "operation not permitted"],
    &["connection refused", "actively refused"],
    &["connection reset", "broken pipe"],
    &["timeout", "timed out", "deadline exceeded"],
    &["context canceled"],
    &["no route to host", "network is unreachable", "host is down"],
    &["address already in use"],
    &["no space left"],
    &["quota exceeded"],
    &["read-only file system"],
    &["input/output error", "i/o error"],
    &["resource busy"],
    &["invalid argument"],
    &["file exists"],
    &["cannot allocate memory"],
    &["too many open files"],
    &["not supported"],
    &["no such host"],
    &["no such device"],
];

/// A bit for each of [`ENDINGS`] that the text holds.
pub fn endings(text: &str) -> u32 {
    static SEARCH: LazyLock<(Option<AhoCorasick>, Vec<usize>)> = LazyLock::new(|| {
        let search = AhoCorasick::builder().ascii_case_insensitive(true).build(ENDINGS.concat());
        (search.ok(), ENDINGS.iter().enumerate().flat_map(|(row, texts)| texts.iter().map(move |_| row)).collect())
    });
    let (search, rows) = &*SEARCH;
    search.iter().flat_map(|search| search.find_iter(text)).fold(0, |bits, found| bits | 1 << rows[found.pattern()])
}

/// The Talos controller or service that a message names as its own.
pub fn component(message: &str) -> Option<&str> {
    let controller = || {
        message.split(|c: char| !c.is_ascii_alphanumeric()).find(|word| {
            word.strip_suffix("Controller").is_some_and(|name| name.starts_with(|c: char| c.is_ascii_uppercase()))
        })
    };
    controller().or_else(|| Some(message.split_once("service[")?.1.split_once(']')?.0))
}

pub fn tells_of_success(message: &str) -> bool {
    const WORDS: [&str; 9] =
        ["ok", "done", "success", "successful", "successfully", "succeeded", "passed", "complete", "completed"];
    message
        .split(|c: char| !c.is_ascii_alphabetic())
        .any(|word| WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)))
}
