//! Learns a stream's secrets as it is read, so that one named anywhere is masked everywhere.

use std::io::{self, Read};

use super::search::{Learned, Search};

const BLOCK_BYTES: usize = 60 * 1024;
/// Searched again with the next block, for a value that the block's end divides from its name.
const OVERLAP_BYTES: usize = 2048;

pub struct Watch<R> {
    text: R,
    search: Search,
    block: Vec<u8>,
    learned: Learned,
}

impl<R: Read> Watch<R> {
    pub fn new(text: R, search: Search) -> Self {
        Self { text, search, block: Vec::new(), learned: Learned::default() }
    }

    pub fn finish(mut self) -> Learned {
        let _ends_early = io::copy(&mut self, &mut io::sink());
        self.search.learn(&crate::text::lossy(&self.block), &mut self.learned);
        self.learned
    }
}

impl<R: Read> Read for Watch<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        self.block.extend_from_slice(&buffer[..count]);
        // Blocks of one size make the result independent of how the source delivers its bytes.
        while self.block.len() >= BLOCK_BYTES {
            let line_start =
                |from: usize, to: usize| memchr::memrchr(b'\n', &self.block[from..to]).map_or(to, |at| from + at + 1);
            let end = line_start(BLOCK_BYTES / 2, BLOCK_BYTES);
            let kept = line_start(end - 2 * OVERLAP_BYTES, end - OVERLAP_BYTES);
            self.search.learn(&crate::text::lossy(&self.block[..end]), &mut self.learned);
            self.block.drain(..kept);
        }
        Ok(count)
    }
}
