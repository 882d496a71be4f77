//! Small helpers for text that comes from the input.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

/// Starts whatever stands in for a masked value.
pub const STAND_IN_PREFIX: &str = "masked-";

/// UTF-8, or UTF-16 when a byte order mark says so.
pub fn decoded<R: Read>(bytes: R) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// `String::from_utf8_lossy`, but several times faster on valid text.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

/// For a needle that is sought once in a line, where `memmem` would take longer to prepare than to search.
pub fn find(line: &[u8], needle: &[u8]) -> Option<usize> {
    let Some(first) = needle.first() else { return Some(0) };
    let is_at = |&at: &usize| line.get(at + needle.len() - 1) == needle.last() && line[at..].starts_with(needle);
    memchr::memchr_iter(*first, line).find(is_at)
}

/// The text up to its first space, tab or carriage return, and the rest.
pub fn first_word(text: &str) -> (&str, &str) {
    text.split_at(memchr::memchr3(b' ', b'\t', b'\r', text.as_bytes()).unwrap_or(text.len()))
}

/// Shows control and text-direction characters, which could drive a terminal or disguise a line, as visible signs.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let is_printable_ascii = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
    if is_printable_ascii || !text.contains(is_active) {
        return Cow::Borrowed(text);
    }
    let visible = |c: char| match c {
        _ if !is_active(c) => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => char::REPLACEMENT_CHARACTER,
    };
    Cow::Owned(text.chars().map(visible).collect())
}

/// [`inert`], on one line.
pub fn inert_line(text: &str) -> String {
    inert(text).replace(['\n', '\t'], " ")
}

/// At most `limit` bytes, with `…` where something is left out. It keeps what stands at the byte `focus`, and the end
/// of an error chain after it, since the innermost error is the one that decides.
pub fn shorten(text: &str, focus: usize, limit: usize) -> String {
    if text.len() <= limit {
        return text.into();
    }
    let around_focus = |limit: usize, before: usize, slack: usize| {
        let start = if focus < slack { 0 } else { focus - before };
        let start = text.floor_char_boundary(start.min(text.len().saturating_sub(limit)));
        start..text.floor_char_boundary(start + limit)
    };
    let whole = around_focus(limit, limit / 3, limit * 2 / 3);
    let kept = match last_link(text).filter(|link| whole.end < text.len() && *link >= whole.start) {
        None => vec![whole],
        Some(link) => {
            let ends = chain_end(text, link, limit * 2 / 5);
            let room = limit - ends.iter().map(Range::len).sum::<usize>();
            let mut head = around_focus(room, room / 4, room / 2);
            // What the two would share goes to the head, so that nothing of the limit is wasted.
            if ends[0].start < head.end {
                head.end = text.floor_char_boundary(head.end + ends[0].len().min(head.end - ends[0].start));
            }
            [vec![head], ends].concat()
        }
    };
    let (mut short, mut done) = (String::new(), 0);
    for part in kept {
        if part.end > done {
            short.extend([if part.start > done { "…" } else { "" }, &text[part.start.max(done)..part.end]]);
            done = part.end;
        }
    }
    short + if done < text.len() { "…" } else { "" }
}

/// Where the last link of a Go error chain starts, with its `: `.
pub fn last_link(text: &str) -> Option<usize> {
    text.trim_end().rfind(": ")
}

/// As many whole links as fit in `room`, or both ends of a last link that does not: fields may follow the error.
fn chain_end(text: &str, link: usize, room: usize) -> Vec<Range<usize>> {
    let earliest = text.ceil_char_boundary(text.len().saturating_sub(room));
    match text[earliest..].find(": ").filter(|_| link >= earliest) {
        Some(offset) => std::iter::once(earliest + offset..text.len()).collect(),
        None => vec![
            link..text.floor_char_boundary(link + room * 2 / 3),
            text.ceil_char_boundary(text.len() - room / 3)..text.len(),
        ],
    }
}

/// The first `limit` bytes at most, less a last word that the cut would split: half a secret escapes the masks.
pub fn whole_words(text: &[u8], limit: usize) -> &[u8] {
    if text.len() <= limit {
        return text;
    }
    let end = text[..=limit].iter().rposition(|byte| matches!(byte, b' ' | b'\t' | b',' | b'"'));
    &text[..end.unwrap_or(0)]
}

/// A line such as `}` or an empty kernel record says nothing.
pub fn has_word(text: &str) -> bool {
    text.as_bytes()
        .windows(3)
        .any(|letters| letters.iter().all(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()))
}

pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A size in binary units: `512 B`, `1.50 KiB`.
pub fn bytes(count: u64) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match count.checked_ilog(1024).unwrap_or(0) {
        0 => format!("{count} B"),
        power => format!("{:.2} {}", count as f64 / 1024_u64.pow(power) as f64, UNITS[power as usize]),
    }
}

/// The first few names, and how many more there are.
pub fn listed(names: &[impl AsRef<str>], limit: usize) -> String {
    let shown: Vec<&str> = names.iter().take(limit).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `; did you mean …?`, or nothing when there is no candidate.
pub fn suggestion<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(typed, name) + f64::from(name.contains(typed));
    let nearest = candidates.into_iter().min_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_become_visible() {
        assert_eq!(inert("a\x1b]0;x\x07\u{202e}b"), "a␛]0;x␇\u{fffd}b");
    }

    #[test]
    fn shortening_keeps_the_focus() {
        let text = format!("{}needle{}", "é".repeat(500), "b".repeat(500));
        let short = shorten(&text, 1000, 90);
        assert!(short.starts_with('…') && short.contains("needle") && short.ends_with('…'));
        assert_eq!(shorten("short", 3, 90), "short");
    }

    #[test]
    fn shortening_keeps_the_end_of_a_chain() {
        let text = format!("{}needle: {}open /a: permission denied", "outer: ".repeat(40), "wrapped: ".repeat(40));
        let short = shorten(&text, 280, 90);
        assert!(short.contains("needle") && short.ends_with("…: open /a: permission denied"), "{short}");
        let with_fields = shorten(&format!("{text}{} last=one", " key=value".repeat(30)), 0, 120);
        assert!(with_fields.starts_with("outer: ") && with_fields.contains("…: permission denied"), "{with_fields}");
        assert!(with_fields.ends_with("last=one"), "{with_fields}");
    }

    #[test]
    fn any_shortening_fits_and_only_leaves_out() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: String =
                (0..random.usize(..60)).map(|_| ["a", "é", ": ", " ", "word"][random.usize(..5)]).collect();
            let limit = random.usize(..80);
            let short = shorten(&text, random.usize(..=text.len()), limit);
            assert!(short.replace('…', "").len() <= limit, "{text:?} in {limit}: {short:?}");
            assert!(text.len() > limit || short == text, "{text:?} in {limit}: {short:?}");
            let in_order = short.split('…').try_fold(text.as_str(), |rest, part| Some(rest.split_once(part)?.1));
            assert!(in_order.is_some(), "{text:?} in {limit}: {short:?}");
        }
    }

    #[test]
    fn sizes_take_the_largest_unit_that_fits() {
        assert_eq!(
            [0, 1023, 1536, 1 << 30, u64::MAX].map(bytes),
            ["0 B", "1023 B", "1.50 KiB", "1.00 GiB", "16.00 EiB"]
        );
    }

    #[test]
    fn a_cut_drops_the_split_word() {
        assert_eq!(whole_words(b"token abcdef.0123456789", 12), b"token");
    }
}
