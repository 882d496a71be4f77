//! Notices a file that changes its encoding part of the way, as PowerShell's `>>` makes it do. Nothing is decoded.

use std::io::{self, Read};

/// In bytes: eight characters.
const UTF16_RUN: usize = 16;
/// Chinese in UTF-16 can look like a few bytes of ASCII, but not like this many.
const UTF8_RUN: usize = 24;
const UTF8_LAST_LINE: usize = 4;

fn is_text(byte: u8) -> bool {
    byte.is_ascii_graphic() || byte.is_ascii_whitespace()
}

/// Follows a stretch in which text and zeros alternate.
#[derive(Default)]
struct Utf16Run {
    length: usize,
    follows_zero: bool,
}

impl Utf16Run {
    fn is_complete_with(&mut self, byte: u8) -> bool {
        let alternates = if self.follows_zero { is_text(byte) } else { byte == 0 };
        self.length = if alternates { self.length + 1 } else { 0 };
        self.follows_zero = byte == 0;
        self.length >= UTF16_RUN
    }
}

/// Whether whole lines of text come first, and UTF-16 after them.
pub fn turns_into_utf16(head: &[u8]) -> bool {
    let Some(zero) = memchr::memchr(0, head) else { return false };
    let lines = memchr::memrchr(b'\n', &head[..zero]).and_then(|end| str::from_utf8(&head[..end]).ok());
    let mut run = Utf16Run::default();
    lines.is_some_and(|lines| !lines.contains(|c: char| c.is_control() && !c.is_whitespace() && c != '\x1b'))
        && head[zero..].iter().any(|byte| run.is_complete_with(*byte))
}

/// Passes bytes through, and watches them for the encoding that the file does not start in.
pub struct Watch<R> {
    inner: R,
    starts_as_utf16: bool,
    utf16: Utf16Run,
    utf8_length: usize,
    last_byte: u8,
    is_mixed: bool,
}

impl<R: Read> Watch<R> {
    pub fn new(inner: R, head: &[u8]) -> Self {
        let starts_as_utf16 = matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        Self { inner, starts_as_utf16, utf16: Utf16Run::default(), utf8_length: 0, last_byte: 0, is_mixed: false }
    }

    pub fn loss(&self, name: &str) -> Option<String> {
        let ends_as_utf8 = self.last_byte == b'\n' && self.utf8_length >= UTF8_LAST_LINE;
        let (first, second) = if self.starts_as_utf16 { ("UTF-16", "UTF-8") } else { ("UTF-8", "UTF-16") };
        (self.is_mixed || ends_as_utf8).then(|| {
            format!(
                "{name} starts as {first} and goes on as {second}, and the {second} part was not read. Appending with \
                 another shell does that, such as PowerShell's >>; save each part to a file of its own"
            )
        })
    }

    fn look_at(&mut self, bytes: &[u8]) {
        if self.starts_as_utf16 {
            for &byte in bytes {
                self.utf8_length = if is_text(byte) { self.utf8_length + 1 } else { 0 };
                self.is_mixed |= self.utf8_length >= UTF8_RUN;
                self.last_byte = byte;
            }
        } else if self.utf16.length > 0 || memchr::memchr(0, bytes).is_some() {
            self.is_mixed |= bytes.iter().any(|byte| self.utf16.is_complete_with(*byte));
        }
    }
}

impl<R: Read> Read for Watch<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.look_at(&buffer[..count]);
        Ok(count)
    }
}
