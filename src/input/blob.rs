//! Random access to an archive from many threads, without loading a file into memory.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

pub enum Blob<'a> {
    File { file: File, len: u64 },
    Memory(&'a [u8]),
}

impl Blob<'_> {
    pub fn len(&self) -> u64 {
        match self {
            Blob::File { len, .. } => *len,
            Blob::Memory(bytes) => bytes.len() as u64,
        }
    }

    pub fn reader(&self, position: u64) -> BufReader<Cursor<'_>> {
        BufReader::new(Cursor { blob: self, position })
    }

    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        match self {
            #[cfg(unix)]
            Blob::File { file, .. } => std::os::unix::fs::FileExt::read_at(file, buffer, position),
            #[cfg(windows)]
            Blob::File { file, .. } => std::os::windows::fs::FileExt::seek_read(file, buffer, position),
            #[cfg(not(any(unix, windows)))]
            Blob::File { .. } => Err(io::ErrorKind::Unsupported.into()),
            Blob::Memory(bytes) => {
                let start = usize::try_from(position).unwrap_or(usize::MAX);
                bytes.get(start..).unwrap_or_default().read(buffer)
            }
        }
    }

    pub fn bytes_at<const N: usize>(&self, position: u64) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        Cursor { blob: self, position }.read_exact(&mut bytes).ok().map(|()| bytes)
    }

    /// The position of the next `marker` at or after `from`.
    pub fn find(&self, marker: &[u8; 4], mut from: u64) -> Option<u64> {
        let mut window = [0; 4096];
        loop {
            let filled = self.read_at(&mut window, from).ok().filter(|&filled| filled >= marker.len())?;
            if let Some(offset) = memchr::memmem::find(&window[..filled], marker) {
                return Some(from + offset as u64);
            }
            from += (filled - marker.len() + 1) as u64;
        }
    }
}

pub struct Cursor<'a> {
    blob: &'a Blob<'a>,
    position: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.blob.read_at(buffer, self.position)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.blob.len().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
