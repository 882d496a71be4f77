//! Secrets that their shape gives away: PEM blocks, long random base64, and tokens of well-known forms.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::found::{Found, Kind, ends_word, run_end, run_start, starts_word};

const SHORTEST_BLOB: usize = 32;
/// PEM, OpenSSH and MIME.
const BLOCK_WIDTHS: [usize; 3] = [64, 70, 76];

static PREFIXED: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r"(?x) eyJ[\w-]{8,}\.[\w.-]+
        | (?:gh[pousr]_|github_pat_|glpat-|tskey-|xox[abp]-|dckr_pat_|hvs\.|AGE-SECRET-KEY-|AKIA|ASIA|sk_live_)[\w-]{12,}
        | (?:[Bb]earer|Basic)\x20[\w.~+/=-]{12,} | /dev/disk/by-id/[\w.:-]+ | -----(?:BEGIN|END)\x20[A-Z0-9\x20]+-----";
    RegexBuilder::new(pattern).unicode(false).build().ok()
});

pub fn find(text: &str, found: &mut Found) {
    for hit in PREFIXED.iter().flat_map(|regex| regex.find_iter(text.as_bytes())) {
        let value = &text[hit.range()];
        let after = |separator: char| hit.start() + value.rfind(separator).map_or(0, |at| at + 1)..hit.end();
        match value.split([' ', '/']).next().unwrap_or_default() {
            "-----BEGIN" => block_body(text, hit.end(), found),
            "-----END" => found.extend(last_body_word(text, hit.start()).map(|word| (word, Kind::Key))),
            "" => found.push((after('/'), Kind::Serial)),
            "Bearer" | "bearer" | "Basic" if text[after(' ')].bytes().skip(1).all(|byte| byte.is_ascii_lowercase()) => {
            }
            "Bearer" | "bearer" | "Basic" => found.push((after(' '), Kind::Secret)),
            _ if starts_word(text, hit.start()) => found.push((hit.range(), Kind::Secret)),
            _ => {}
        }
    }
    cluster_tokens(text, found);
    blobs(text, found);
}

/// Talos and Kubernetes join tokens: `abcdef.0123456789abcdef`.
fn cluster_tokens(text: &str, found: &mut Found) {
    let bytes = text.as_bytes();
    for dot in memchr::memchr_iter(b'.', bytes).filter(|dot| *dot >= 6 && dot + 17 <= bytes.len()) {
        let token = dot - 6..dot + 17;
        let is_token_byte = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
        if ends_word(text, token.end)
            && bytes[dot + 1..token.end].iter().chain(&bytes[token.start..dot]).all(is_token_byte)
            && starts_word(text, token.start)
            && bytes[token.clone()].iter().any(u8::is_ascii_digit)
            && !is_event_name(text, &token)
        {
            found.push((token, Kind::Secret));
        }
    }
}

/// Kubernetes names an event after its object and, in hex, the nanoseconds since 1970: here, those of 2020 to 2033.
/// A token could have that form too, so the line must also speak of an event before it.
fn is_event_name(text: &str, name: &Range<usize>) -> bool {
    let time = u64::from_str_radix(&text[name.end - 16..name.end], 16);
    let before = &text.as_bytes()[run_start(text, name.start, 400, |byte| byte != b'\n')..name.start];
    time.is_ok_and(|time| (0x16..=0x1b).contains(&(time >> 56)))
        && before.windows(5).any(|word| word.eq_ignore_ascii_case(b"event"))
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

fn blobs(text: &str, found: &mut Found) {
    let in_blob = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_');
    // Only every 32nd byte need be tried, since a blob must cover one of them.
    let mut probe = SHORTEST_BLOB - 1;
    let mut block_end = 0;
    while probe < text.len() {
        let end = run_end(text, probe, in_blob);
        let start = if end == probe { probe } else { run_start(text, probe, SHORTEST_BLOB, in_blob) };
        let start = start + usize::from(start < end && text[..start].ends_with('\\'));
        if end - start >= SHORTEST_BLOB && end > block_end {
            let padded = run_end(text, end, |byte| byte == b'=').min(end + 2);
            if is_random(&text[start..end]) {
                found.push((start..padded, Kind::Key));
                if BLOCK_WIDTHS.contains(&(end - start)) && text[end..].starts_with('\n') {
                    block_body(text, end, found);
                    block_end = found.last().map_or(0, |(range, _)| range.end);
                }
            } else {
                let parts = text[start..end].split('/').scan(start, |at, part| {
                    Some(std::mem::replace(at, *at + part.len() + 1)).map(|from| from..from + part.len())
                });
                found.extend(
                    parts
                        .filter(|part| part.len() >= SHORTEST_BLOB && is_random(&text[part.clone()]))
                        .map(|part| (part, Kind::Key)),
                );
            }
        }
        probe = end + SHORTEST_BLOB;
    }
}

/// Digests have one case, and paths and CamelCase names change case far less often.
fn is_random(word: &str) -> bool {
    const ENCODED_PEM: &str = "LS0tLS1CRUdJT";
    let bytes = word.as_bytes();
    let share = |count: usize| count * 100 / bytes.len();
    let (upper, lower) = (
        bytes.iter().filter(|byte| byte.is_ascii_uppercase()).count(),
        bytes.iter().filter(|byte| byte.is_ascii_lowercase()).count(),
    );
    if share(upper) < 15 || share(lower) < 10 {
        return word.starts_with(ENCODED_PEM);
    }
    let class = |byte: u8| u8::from(byte.is_ascii_uppercase()) + 2 * u8::from(byte.is_ascii_lowercase());
    let changes = bytes.windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    let has_digit = bytes.iter().any(u8::is_ascii_digit);
    let dashes = bytes.iter().filter(|byte| matches!(byte, b'-' | b'_')).count();
    (share(changes) >= 35 && (has_digit || share(upper) >= 30) && share(dashes) < 14) || word.starts_with(ENCODED_PEM)
}

/// The base64 words that follow, on this line or at the ends of the next, where a log's prefix may stand before them.
fn block_body(text: &str, mut at: usize, found: &mut Found) {
    loop {
        let gap = run_end(text, at, |byte| matches!(byte, b' ' | b'\r' | b'\\'));
        let word = if text[gap..].starts_with('\n') {
            let line_end = run_end(text, gap + 1, |byte| byte != b'\n');
            let end = run_start(text, line_end, 8, |byte| matches!(byte, b' ' | b'\r'));
            run_start(text, end, usize::MAX, is_base64)..end
        } else {
            let start = gap + usize::from(text[..gap].ends_with('\\') && text[gap..].starts_with('n'));
            start..run_end(text, start, is_base64)
        };
        if !is_body(&text[word.clone()]) {
            return;
        }
        at = word.end;
        found.push((word.clone(), Kind::Key));
        if word.len() < BLOCK_WIDTHS[0] {
            return;
        }
    }
}

fn is_body(word: &str) -> bool {
    word.len() >= 4
        && (word.len() >= SHORTEST_BLOB
            || word.ends_with('=')
            || word.bytes().skip(1).any(|byte| byte.is_ascii_uppercase()))
}

/// A block's short last line, for when its start is out of sight.
fn last_body_word(text: &str, marker: usize) -> Option<Range<usize>> {
    let line_start = run_start(text, marker, 200, |byte| byte != b'\n');
    let ends = [
        text[..marker].trim_end_matches(' ').trim_end_matches("\\n").len(),
        text[..text.floor_char_boundary(line_start)].trim_end().len(),
    ];
    ends.into_iter()
        .map(|end| run_start(text, end, BLOCK_WIDTHS[2], is_base64)..end)
        .find(|word| is_body(&text[word.clone()]))
}
