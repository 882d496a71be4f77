//! Tells what a program reports from what stands around it: a person's words and cuts, headers and lead-ins.

use std::sync::LazyLock;

use memchr::memmem::Finder;

/// Someone left part of the line out. Programs, unlike people, put their dots straight after a word, as in `Creating...`.
pub fn is_elided(line: &(impl AsRef<[u8]> + ?Sized)) -> bool {
    static DOTS: LazyLock<Finder> = LazyLock::new(|| Finder::new("..."));
    let line = line.as_ref();
    let is_cut = |at: usize| !line[..at].ends_with(b".") && !is_progress(&line[..at], &line[at + 3..]);
    DOTS.find_iter(line).any(is_cut) || crate::text::find(line, "…".as_bytes()).is_some()
}

/// `Still creating... [10s elapsed]`, `Loading...` and `waiting for etcd: ...`, which talosctl prints before a result.
fn is_progress(before: &[u8], after: &[u8]) -> bool {
    let is_pending = before.starts_with(b"waiting for ") && before.ends_with(b": ") && after.is_empty();
    is_pending || (before.ends_with(b"ing") && after.first().is_none_or(|next| matches!(next, b' ' | b'"')))
}

/// `2 errors occurred:` and no more. The errors themselves follow it.
pub fn is_lead_in(message: &str) -> bool {
    let Some(rest) = message.trim_end().strip_suffix(" occurred:") else { return false };
    let mut words = rest.split_whitespace().rev();
    matches!(words.next(), Some("error" | "errors" | "error(s)"))
        && words.next().is_some_and(|count| count.bytes().all(|byte| byte.is_ascii_digit()))
        && words.all(|word| ["error:", "warning:", "*"].iter().any(|label| label.eq_ignore_ascii_case(word)))
}

/// Three or more columns, each named in capitals.
pub fn is_table_header(message: &str) -> bool {
    message.bytes().all(|byte| byte.is_ascii_uppercase() || b" -_/()%".contains(&byte))
        && message.split("  ").filter(|column| !column.trim().is_empty()).count() >= 3
}

/// A person's sentence: one in the first person, or one that has none of a log line's punctuation.
pub fn is_prose(message: &str) -> bool {
    const PERSONAL: [&str; 15] = [
        "i", "i'm", "i've", "i'd", "my", "me", "we", "we're", "we've", "our", "anyone", "hi", "hello", "thanks",
        "here's",
    ];
    const OPENINGS: [&str; 16] = [
        "the", "this", "that", "it", "after", "when", "since", "then", "here", "but", "and", "now", "also", "any",
        "is", "why",
    ];
    let is_among = |word: &str, known: &[&str]| {
        let word = word.trim_matches([',', '.', '!', '?']).replace('’', "'");
        known.iter().any(|known| known.eq_ignore_ascii_case(&word))
    };
    let (lead, quoted) = message.split_once(": ").unwrap_or((message, ""));
    let mut words = lead.split_whitespace();
    let Some(first) = words.next().filter(|_| lead.contains(' ') && !lead.contains(['=', '[', '{'])) else {
        return false;
    };
    let opens_as_error = super::errors::has_error_word(first) || is_among(first, &["could", "can't", "couldn't"]);
    let is_personal = is_among(first, &PERSONAL) || words.any(|word| is_among(word, &PERSONAL));
    let is_sentence = quoted.is_empty()
        && !lead.trim_end_matches(':').contains([':', '"'])
        && (lead.ends_with('?') || (lead.ends_with(['.', ':', '!']) && is_among(first, &OPENINGS)));
    !opens_as_error && (is_personal || is_sentence)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_is_told_from_progress() {
        let cuts =
            ["failed to ... refused", "rpc error: [...] EOF", "dial tcp…", "...: refused", "error adding rou..."];
        let others =
            ["a.this: Still creating... [10s elapsed]", "Loading...", "waiting for apid to be ready: ...", "1.2.3"];
        cuts.iter().for_each(|line| assert!(is_elided(line), "{line}"));
        others.iter().for_each(|line| assert!(!is_elided(line), "{line}"));
    }

    #[test]
    fn prose_is_told_from_errors() {
        let prose = [
            "After the upgrade my second node fails to boot",
            "I get this error: something odd",
            "The install fails with the following error:",
            "Does that error matter?",
        ];
        let errors = [
            "failed to find my config",
            "read: I/O error",
            "The connection to the server localhost:8080 was refused - did you specify the right host or port?",
            "Unable to locate the widget.",
            "widget sync failed: we ran out of retries",
        ];
        prose.iter().for_each(|line| assert!(is_prose(line), "{line}"));
        errors.iter().for_each(|line| assert!(!is_prose(line), "{line}"));
    }

    #[test]
    fn only_bare_lead_ins_and_headers_say_nothing() {
        assert!(is_lead_in("1 error occurred:") && is_lead_in("Error: 12 error(s) occurred:"));
        assert!(!is_lead_in("error listing disks: 1 error occurred:") && !is_lead_in("an error occurred:"));
        assert!(is_table_header("NODE   DB SIZE   ERRORS") && !is_table_header("FATAL  BOOT FAILED"));
    }
}
