//! Hands a stream on in blocks as it is read, so that a secret named anywhere in it can be masked everywhere.

use std::io::{self, Read};

const BLOCK_BYTES: usize = 60 * 1024;
/// Searched again with the next block, for a value that the block's end divides from its name.
const OVERLAP_BYTES: usize = 2048;

pub struct Watch<'a, R> {
    text: R,
    block: Vec<u8>,
    learn: &'a mut dyn FnMut(Vec<u8>),
}

impl<'a, R: Read> Watch<'a, R> {
    pub fn new(text: R, learn: &'a mut dyn FnMut(Vec<u8>)) -> Self {
        Self { text, block: Vec::new(), learn }
    }

    pub fn finish(mut self) {
        let _ends_early = io::copy(&mut self, &mut io::sink());
        (self.learn)(self.block);
    }
}

impl<R: Read> Read for Watch<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        let mut rest = &buffer[..count];
        // Blocks of one size make the result independent of how the source delivers its bytes.
        while let Some(part) = rest.split_off(..BLOCK_BYTES - self.block.len()) {
            self.block.extend_from_slice(part);
            let line_start =
                |from: usize, to: usize| memchr::memrchr(b'\n', &self.block[from..to]).map_or(to, |at| from + at + 1);
            let end = line_start(BLOCK_BYTES / 2, BLOCK_BYTES);
            let kept = line_start(end - 2 * OVERLAP_BYTES, end - OVERLAP_BYTES);
            let mut next = Vec::with_capacity(BLOCK_BYTES);
            next.extend_from_slice(&self.block[kept..]);
            self.block.truncate(end);
            (self.learn)(std::mem::replace(&mut self.block, next));
        }
        self.block.extend_from_slice(rest);
        Ok(count)
    }
}
