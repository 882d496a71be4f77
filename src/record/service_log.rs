//! One program's log from a bundle. Its lines stay bytes, so that those of no interest are never decoded.

use std::io::Read;
use std::ops::RangeInclusive;

use super::lines::{MAX_LINE_BYTES, RawLine, for_each_line, without_colours};
use super::{Line, Record, klog};

/// Service logs are ring buffers of about 1 MiB, so only a log of this size has wrapped.
pub const WRAPPED_LOG_BYTES: RangeInclusive<u64> = 960 * 1024..=1100 * 1024;

#[derive(Default)]
pub struct ServiceLog {
    /// For stdout and stderr: the number and text of a pod's line that the runtime split.
    fragments: [Option<(u64, Vec<u8>)>; 2],
    has_wrapped: bool,
    /// The number and text of a record whose klog block is still open.
    block: Option<(u64, Vec<u8>)>,
}

impl ServiceLog {
    /// Returns how many lines were cut for their length.
    pub fn read(reader: &mut dyn Read, is_ring_buffer: bool, emit: &mut impl FnMut(Line)) -> u64 {
        let mut opening = Vec::new();
        if is_ring_buffer {
            opening.reserve_exact(*WRAPPED_LOG_BYTES.end() as usize + 1);
            let _ends_early = reader.take(WRAPPED_LOG_BYTES.end() + 1).read_to_end(&mut opening);
        }
        let mut log = Self { has_wrapped: WRAPPED_LOG_BYTES.contains(&(opening.len() as u64)), ..Self::default() };
        let cut_lines = for_each_line(&mut opening.as_slice().chain(reader), |raw| log.push(raw, emit));
        log.finish(emit);
        cut_lines
    }

    pub(super) fn push(&mut self, raw: RawLine, emit: &mut impl FnMut(Line)) {
        let text = if raw.may_have_colours { without_colours(raw.text) } else { raw.text.into() };
        // A ring buffer that has wrapped starts in the middle of a line.
        if raw.number == 1 && self.has_wrapped && Record::decode(&String::from_utf8_lossy(&text)).stamp.is_none() {
            return;
        }
        let Some((stream, is_partial, payload)) = pod_frame(&text) else {
            return self.take(raw.number, &text, emit);
        };
        let pending = &mut self.fragments[stream];
        match pending {
            Some((_, joined)) if joined.len() < MAX_LINE_BYTES => joined.extend_from_slice(payload),
            Some(_) => {}
            None if is_partial => *pending = Some((raw.number, text.to_vec())),
            None => return self.take(raw.number, &text, emit),
        }
        if let Some((number, joined)) = pending.take_if(|_| !is_partial) {
            self.take(number, &joined, emit);
        }
    }

    fn take(&mut self, number: u64, text: &[u8], emit: &mut impl FnMut(Line)) {
        if let Some((first, mut record)) = self.block.take() {
            let payload = without_pod_frame(text);
            let continuation = klog::continuation(record.len(), payload);
            if let Some((part, _)) = continuation {
                klog::append(&mut record, part);
            }
            match continuation {
                Some((_, true)) => self.block = Some((first, record)),
                _ => emit(Line { number: first, text: &record, ..Line::default() }),
            }
            if continuation.is_some() {
                return;
            }
        }
        if klog::opens_block(text) {
            self.block = Some((number, text.to_vec()));
        } else {
            emit(Line { number, text, ..Line::default() });
        }
    }

    fn finish(self, emit: &mut impl FnMut(Line)) {
        for (number, joined) in std::iter::once(self.block).chain(self.fragments).flatten() {
            emit(Line { number, text: &joined, ..Line::default() });
        }
    }
}

pub fn without_pod_frame(line: &[u8]) -> &[u8] {
    pod_frame(line).map_or(line, |(.., payload)| payload)
}

/// `TIME stdout F payload`: the stream, whether more follows, and the payload.
pub fn pod_frame(line: &[u8]) -> Option<(usize, bool, &[u8])> {
    const SHORTEST_TIME: usize = 20;
    let after_time = line.get(SHORTEST_TIME..).filter(|_| line[10] == b'T')?;
    // Most times have all nine digits of their fraction.
    let end = if after_time.get(9..11) == Some(b"Z ") {
        10
    } else {
        after_time.iter().take(16).position(|byte| *byte == b' ')?
    };
    match &after_time[end..] {
        [b' ', b's', b't', b'd', stream @ (b'o' | b'e'), _, _, b' ', tag @ (b'F' | b'P'), payload @ ..] => {
            Some((usize::from(*stream == b'e'), *tag == b'P', payload.strip_prefix(b" ").unwrap_or(payload)))
        }
        _ => None,
    }
}
