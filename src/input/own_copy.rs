//! Knows the zip that `talosdiag redact` writes.
//!
//! A copy carries no label, and its headers equal talosctl's. But no other program joins those headers with our
//! compressor, so packing an entry again gives the same bytes only in a copy.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use zip::ZipReadOptions;
use zip::read::{ArchiveOffset, Config};
use zip::unstable::read::ZipIterable;

use super::allowance::MAX_ENTRIES;
use super::blob::Blob;

/// Version 2.0, a data descriptor, deflate and no date. The byte between them has the flag for UTF-8.
const HEADER: (&[u8], &[u8]) = (b"PK\x03\x04\x14\0\x08", b"\x08\0\0\0\0\0");
const MAX_TESTED_BYTES: u64 = 2 << 20;

/// The last part of each entry's name, if the file is a copy.
pub fn file_names(blob: &Blob) -> Option<Vec<String>> {
    blob.bytes_at::<14>(0).filter(|header| header.starts_with(HEADER.0) && header.ends_with(HEADER.1))?;
    let config = Config { archive_offset: ArchiveOffset::Known(0) };
    let mut archive = ZipIterable::try_new(blob.reader(0), config).ok().filter(|zip| zip.len() <= MAX_ENTRIES)?;
    let entries: Vec<_> = archive.files().ok()?.collect::<Result<_, _>>().ok()?;
    let names = entries.iter().map(|entry| file_name(&String::from_utf8_lossy(entry.name_raw())).into()).collect();

    // The more text, the surer it is that two compressors differ.
    let tested =
        entries.into_iter().filter(|entry| entry.size() <= MAX_TESTED_BYTES).max_by_key(|entry| entry.size())?;
    let mut reader = blob.reader(0);
    let file = tested.with_reader(&mut reader, ZipReadOptions::new()).ok()?;
    let (mut packed, mut plain) = (Vec::new(), Vec::new());
    blob.reader(file.data_start()?).take(file.compressed_size().min(MAX_TESTED_BYTES)).read_to_end(&mut packed).ok()?;
    DeflateDecoder::new(packed.as_slice()).take(MAX_TESTED_BYTES).read_to_end(&mut plain).ok()?;
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&plain).ok()?;
    // The zip writer flushes an entry before it ends it.
    encoder.flush().ok()?;
    (encoder.finish().ok()? == packed).then_some(names)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
