//! The words and levels that make a line an error, and how to see in its raw bytes that it may be one.

const ERROR_WORDS: [&str; 12] = [
    "error", "errors", "fail", "fails", "failed", "failure", "fatal", "panic", "unable", "cannot", "refused", "denied",
];
pub const ERROR_LEVELS: [&str; 9] =
    ["err", "erro", "error", "crit", "critical", "alert", "emerg", "emergency", "severe"];
pub const FATAL_LEVELS: [&str; 4] = ["fatal", "fata", "panic", "dpanic"];
/// The first word of `timed out`.
const TIMED: &str = "timed";
/// With the space or the escape after it, since most lines have `time`.
const TIMED_MARKERS: [&str; 3] = ["timed ", "timed\\", "timed\t"];
/// Keys that can hold a syslog severity as a number.
const LEVEL_KEYS: [&str; 2] = ["level", "severity"];
/// Each of the kubelet's lines has it, and those without a verbosity are errors.
const CALLER: &str = "caller";

pub fn has_error_word(message: &str) -> bool {
    // Further on, such a word is more likely part of some data that the line dumps.
    const OPENING_BYTES: usize = 200;
    // Paths, flags and keys such as `--fail-swap-on` and `panic=30` are not words.
    let ends_word = |byte: &u8| !(byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'/' | b'='));
    let is = |word: &[u8], known: &str| word.eq_ignore_ascii_case(known.as_bytes());
    let (mut start, mut previous) = (0, &b""[..]);
    for word in message.as_bytes().split(ends_word) {
        if start >= OPENING_BYTES {
            break;
        }
        if ERROR_WORDS.iter().any(|known| is(word, known))
            || (is(previous, TIMED) && is(word, "out") && message.as_bytes()[start - 1] == b' ')
        {
            return true;
        }
        (start, previous) = (start + word.len() + 1, word);
    }
    message.contains(" error=")
}

/// Every error line holds one of these in some letter case, or a klog header. None starts with another.
pub fn error_markers() -> Vec<&'static str> {
    let mut words = [&ERROR_WORDS[..], &ERROR_LEVELS, &FATAL_LEVELS, &LEVEL_KEYS, &TIMED_MARKERS, &[CALLER]].concat();
    words.sort_unstable();
    words.dedup_by(|longer, kept| longer.starts_with(*kept));
    words
}

/// Whether the marker at `at` in a raw line may make it an error.
pub fn marks_error(line: &[u8], at: usize) -> bool {
    // Escapes such as `\n` and `\u003e` end in a letter, but part words once they are decoded.
    let before = &line[at.saturating_sub(6)..at];
    if before.last().is_some_and(u8::is_ascii_alphabetic) && !before.contains(&b'\\') {
        return false;
    }
    let (word, rest) = line[at..].split_at(line[at..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let is_among = |known: &[&str]| known.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(word));
    match () {
        () if is_among(&LEVEL_KEYS) => number_after_key(rest).is_some_and(|severity| severity < 4.0),
        () if is_among(&[CALLER]) => lacks_verbosity(line),
        () => is_among(&ERROR_WORDS) || is_among(&ERROR_LEVELS) || is_among(&FATAL_LEVELS) || is_among(&[TIMED]),
    }
}

fn number_after_key(rest: &[u8]) -> Option<f64> {
    let value = &rest[rest.iter().position(|byte| !matches!(byte, b'"' | b' ' | b':' | b'='))?..];
    let length = value.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
    let digits = (length > 0 && value.get(length) != Some(&b'-')).then(|| &value[..length])?;
    str::from_utf8(digits).ok()?.parse().ok()
}

fn lacks_verbosity(line: &[u8]) -> bool {
    let after = |at: usize| line.get(at + 1..).unwrap_or_default();
    let is_epoch = |at: usize| after(at).strip_prefix(b"s").and_then(number_after_key).is_some();
    let Some(object) = memchr::memchr(b'{', line).map(after) else {
        return memchr::memchr_iter(b't', line).any(is_epoch);
    };
    let own_fields = &object[..memchr::memchr(b'{', object).unwrap_or(object.len())];
    let is_verbosity = |at: usize| own_fields[..at].ends_with(b"\"") && own_fields[at..].starts_with(b"v\":");
    !memchr::memchr_iter(b'v', own_fields).any(is_verbosity) && memchr::memchr_iter(b't', line).any(is_epoch)
}

/// klog's `E0226 ` and `F0226 `, behind any other prefixes.
pub fn has_klog_error(raw: &[u8]) -> bool {
    let is_header = |at: usize| {
        raw.get(at + 1..at + 9)
            .is_some_and(|rest| rest[..4].iter().all(u8::is_ascii_digit) && rest[4] == b' ' && rest[7] == b':')
    };
    memchr::memchr2_iter(b'E', b'F', raw).any(is_header)
}
