//! Reads a zip that has lost its central directory, by walking its local headers.

use std::io::{self, Read, Seek};

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;

use super::blob::Blob;
use super::container::{Place, Unpack};
use super::guard::Guard;
use super::reading::Reading;

const LOCAL_HEADER: &[u8; 4] = b"PK\x03\x04";
const DESCRIPTOR: &[u8; 4] = b"PK\x07\x08";
const STORED: u16 = 0;
const DEFLATED: u16 = 8;

struct Header {
    name: String,
    method: u16,
    /// Size and checksum follow the data, as Go writes them.
    has_descriptor: bool,
    crc: u32,
    size: u32,
    data_start: u64,
}

pub fn read<T: Send>(unpacker: &dyn Unpack<T>, blob: &Blob, archive: &Place) -> Reading<T> {
    let mut reading = Reading::default();
    let mut position = 0;
    while let Some(header) = blob.find(LOCAL_HEADER, position).and_then(|start| header_at(blob, start)) {
        if let Err(refusal) = unpacker.admit(1, archive) {
            reading.losses.push(refusal);
            return reading;
        }
        let place = archive.entry(&header.name);
        position = header.data_start;
        if place.name.ends_with('/') {
            continue;
        }
        if !matches!(header.method, STORED | DEFLATED) {
            reading.losses.push(format!("{} is damaged, or packed by a method other than deflate", place.name));
        } else if header.size != u32::MAX && u64::from(header.size) > unpacker.limits().entry_bytes {
            reading.append(unpacker.refuse(&place, unpacker.limits().entry_refusal(&place.name)));
        } else {
            let (entry, end) = read_entry(unpacker, blob, &header, &place);
            reading.append(entry);
            position = end;
        }
    }
    if !reading.losses.last().is_some_and(|loss| loss.starts_with("the archive ends inside")) {
        reading.losses.push(cut_off(&reading, archive));
    }
    reading
}

pub fn cut_off<T>(reading: &Reading<T>, archive: &Place) -> String {
    match reading.entries.last() {
        Some(last) => format!("{} is cut off: anything after {} is lost", archive.name, last.entry.path),
        None => format!("{} is an archive that is cut off before its first entry", archive.name),
    }
}

fn header_at(blob: &Blob, start: u64) -> Option<Header> {
    let fixed: [u8; 30] = blob.bytes_at(start)?;
    let short = |at: usize| u16::from_le_bytes([fixed[at], fixed[at + 1]]);
    let long = |at: usize| u32::from(short(at)) | u32::from(short(at + 2)) << 16;
    let mut name = vec![0; usize::from(short(26))];
    blob.reader(start + 30).read_exact(&mut name).ok()?;
    Some(Header {
        name: String::from_utf8_lossy(&name).into_owned(),
        method: short(8),
        has_descriptor: short(6) & 8 != 0,
        crc: long(14),
        size: long(22),
        data_start: start + 30 + u64::from(short(26)) + u64::from(short(28)),
    })
}

/// Also gives the position where the entry's data ended.
fn read_entry<T: Send>(unpacker: &dyn Unpack<T>, blob: &Blob, header: &Header, place: &Place) -> (Reading<T>, u64) {
    let mut packed = blob.reader(header.data_start);
    let unpacked: Box<dyn Read> = match header.method {
        STORED => Box::new(Exactly::new(&mut packed, stored_size(blob, header))),
        _ => Box::new(DeflateDecoder::new(&mut packed)),
    };
    let mut data = CrcReader::new(unpacked);
    let mut reading = unpacker.stream(&mut data, place);
    if reading.losses.is_empty() {
        Guard::new(&mut data, unpacker.limits().entry_bytes, None).drain();
    }
    let actual_crc = data.crc().sum();
    drop(data);
    let end = packed.stream_position().unwrap_or(blob.len());
    let stored_crc = match blob.bytes_at::<4>(end) {
        _ if !header.has_descriptor => Some(header.crc),
        Some(marker) if &marker == DESCRIPTOR => blob.bytes_at(end + 4).map(u32::from_le_bytes),
        unmarked => unmarked.map(u32::from_le_bytes),
    };
    if reading.losses.is_empty() && stored_crc.is_some_and(|crc| crc != actual_crc) {
        reading.losses.push(format!("{} is damaged (wrong checksum), so part of it may be wrong", place.name));
    }
    (reading, end)
}

fn stored_size(blob: &Blob, header: &Header) -> u64 {
    let size_at = |position: u64| blob.bytes_at(position).map(|bytes| u64::from(u32::from_le_bytes(bytes)));
    if !header.has_descriptor {
        // Zip64 puts the size in an extra field, whose last eight bytes hold it for a stored entry.
        let zip64 = || blob.bytes_at(header.data_start - 8).map_or(u64::MAX, u64::from_le_bytes);
        return if header.size == u32::MAX { zip64() } else { header.size.into() };
    }
    let mut from = header.data_start;
    while let Some(found) = blob.find(DESCRIPTOR, from) {
        if size_at(found + 8).is_none_or(|size| size == found - header.data_start) {
            return found - header.data_start;
        }
        from = found + 1;
    }
    u64::MAX
}

/// Reads a stated number of bytes, and fails if there are fewer.
pub struct Exactly<R>(io::Take<R>);

impl<R: Read> Exactly<R> {
    pub fn new(reader: R, size: u64) -> Self {
        Self(reader.take(size))
    }
}

impl<R: Read> Read for Exactly<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if self.0.limit() > 0 && !buffer.is_empty() => Err(io::ErrorKind::UnexpectedEof.into()),
            count => Ok(count),
        }
    }
}
