//! Splits a stream into numbered lines in bounded memory.

use std::borrow::Cow;
use std::io::Read;

pub const MAX_LINE_BYTES: usize = 1 << 20;
const CHUNK_BYTES: usize = 64 * 1024;
const ESCAPE: u8 = 0x1b;

#[derive(Clone, Copy)]
pub struct RawLine<'a> {
    pub number: u64,
    pub text: &'a [u8],
    /// Looking once in each chunk is far cheaper than looking in each line.
    pub may_have_colours: bool,
}

/// Returns how many lines were cut at [`MAX_LINE_BYTES`].
pub fn for_each_line(reader: &mut dyn Read, mut visit: impl FnMut(RawLine)) -> u64 {
    let mut reader = crate::text::decoded(reader);
    let mut chunk = vec![0; CHUNK_BYTES];
    let mut filled = fill(&mut reader, &mut chunk);
    let only_returns =
        memchr::memchr(b'\n', chunk[..filled].trim_ascii_end()).is_none() && chunk[..filled].contains(&b'\r');
    let terminator = if only_returns { b'\r' } else { b'\n' };

    let (mut number, mut cut_lines) = (0, 0);
    let mut emit = |mut text: &[u8], may_have_colours| {
        number += 1;
        if text.len() > MAX_LINE_BYTES {
            cut_lines += 1;
            text = &text[..MAX_LINE_BYTES];
        }
        while let [line @ .., b'\r' | b'\n'] = text {
            text = line;
        }
        visit(RawLine { number, text, may_have_colours });
    };
    let mut carried = Vec::new();
    let carry = |carried: &mut Vec<u8>, part: &[u8]| {
        carried.extend_from_slice(&part[..part.len().min(MAX_LINE_BYTES + 1 - carried.len())]);
    };
    while filled > 0 {
        let (mut start, has_escape) = (0, memchr::memchr(ESCAPE, &chunk[..filled]).is_some());
        for end in memchr::memchr_iter(terminator, &chunk[..filled]) {
            if carried.is_empty() {
                emit(&chunk[start..end], has_escape);
            } else {
                carry(&mut carried, &chunk[start..end]);
                emit(&carried, true);
                carried.clear();
            }
            start = end + 1;
        }
        carry(&mut carried, &chunk[start..filled]);
        filled = fill(&mut reader, &mut chunk);
    }
    if !carried.is_empty() {
        emit(&carried, true);
    }
    cut_lines
}

/// Whole chunks make the result independent of how the source happens to deliver its bytes.
fn fill(reader: &mut impl Read, chunk: &mut [u8]) -> usize {
    let mut filled = 0;
    while filled < chunk.len() {
        match reader.read(&mut chunk[filled..]) {
            Ok(0) | Err(_) => break,
            Ok(count) => filled += count,
        }
    }
    filled
}

/// Removes colour and cursor codes (`ESC [ … letter`).
pub fn without_colours(line: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(ESCAPE, line).is_none() {
        return Cow::Borrowed(line);
    }
    let mut plain = Vec::with_capacity(line.len());
    let mut rest = line;
    while let Some(at) = memchr::memchr(ESCAPE, rest) {
        let parameters = rest[at + 1..].strip_prefix(b"[");
        let length = parameters.and_then(|tail| tail.iter().position(|byte| !(0x20..0x40).contains(byte)));
        let (kept, skipped) = length.map_or((at + 1, 0), |length| (at, length + 3));
        plain.extend_from_slice(&rest[..kept]);
        rest = &rest[kept + skipped..];
    }
    plain.extend_from_slice(rest);
    Cow::Owned(plain)
}
