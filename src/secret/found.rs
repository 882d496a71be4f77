//! What was found where, and the edges of words.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Key,
    Secret,
    /// Follows `secret`, but reads like the name of a Kubernetes Secret, so it is masked only there.
    SecretName,
    Email,
    Serial,
    Mac,
    Address,
    Host,
    Cluster,
    /// A whole field.
    Part,
}

pub type Found = Vec<(Range<usize>, Kind)>;

/// In a raw line, the letter of an escape such as `\n` or `%3D` does not join the word after it.
pub fn starts_word(text: &str, at: usize) -> bool {
    match text.as_bytes()[..at] {
        [.., b'\\', b'n' | b't'] | [.., b'%', _, _] | [.., b'\\', b'u', _, _, _, _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

pub fn ends_word(text: &str, at: usize) -> bool {
    !text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric)
}

/// The end of the run of bytes from `start` that `belongs` accepts.
pub fn run_end(text: &str, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
    start + text.as_bytes()[start..].iter().take_while(|byte| belongs(**byte)).count()
}

/// The start of such a run that ends at `end`, at most `limit` bytes back.
pub fn run_start(text: &str, end: usize, limit: usize, belongs: impl Fn(u8) -> bool) -> usize {
    end - text.as_bytes()[..end].iter().rev().take(limit).take_while(|byte| belongs(**byte)).count()
}

pub fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}
