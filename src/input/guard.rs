//! Limits on unpacking, and the reader that enforces them on the bytes really produced.

use std::io::{self, Read};

use super::allowance::Allowance;
use crate::text;

pub const MAX_NESTING: u8 = 3;

#[derive(Clone, Copy)]
pub struct Limits {
    pub entry_bytes: u64,
    pub archive_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self::for_entries_of(1 << 30)
    }
}

impl Limits {
    pub fn for_entries_of(entry_bytes: u64) -> Self {
        Self { entry_bytes, archive_bytes: entry_bytes.saturating_mul(64) }
    }

    pub(super) fn entry_refusal(&self, name: &str) -> String {
        format!(
            "{name} unpacks to more than {}, the limit for one entry; --max-size raises it",
            text::bytes(self.entry_bytes)
        )
    }

    pub(super) fn archive_refusal(&self, name: &str) -> String {
        format!(
            "{name} unpacks to more than {}, the limit for an archive; --max-size raises it",
            text::bytes(self.archive_bytes)
        )
    }
}

/// Why a [`Guard`] stopped.
pub enum Stop {
    End,
    CutOff,
    Damaged(io::Error),
    EntryLimit,
    ArchiveLimit,
}

/// Ends the stream at a fault or a limit and remembers why, so that what came before it is still used.
pub struct Guard<'a> {
    inner: &'a mut dyn Read,
    limit: u64,
    allowance: Option<&'a Allowance>,
    pub bytes: u64,
    pub stop: Option<Stop>,
}

impl<'a> Guard<'a> {
    pub fn new(inner: &'a mut dyn Read, limit: u64, allowance: Option<&'a Allowance>) -> Self {
        Self { inner, limit, allowance, bytes: 0, stop: None }
    }

    /// Reads to the end, because a checksum is only tested there.
    pub fn drain(&mut self) {
        let mut scratch = [0; 32 * 1024];
        while self.read(&mut scratch).is_ok_and(|count| count > 0) {}
    }

    fn admit(&mut self, count: u64) -> u64 {
        if self.allowance.is_some_and(|allowance| !allowance.take_bytes(count)) {
            self.stop = Some(Stop::ArchiveLimit);
            return 0;
        }
        let admitted = count.min(self.limit - self.bytes);
        if admitted < count {
            self.stop = Some(Stop::EntryLimit);
        }
        self.bytes += admitted;
        admitted
    }
}

impl Read for Guard<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.stop.is_none() && !buffer.is_empty() {
            match self.inner.read(buffer) {
                Ok(0) => self.stop = Some(Stop::End),
                Ok(count) => return Ok(self.admit(count as u64) as usize),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => self.stop = Some(Stop::CutOff),
                Err(error) => self.stop = Some(Stop::Damaged(error)),
            }
        }
        Ok(0)
    }
}
