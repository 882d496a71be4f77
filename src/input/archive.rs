//! Whole zip and tar archives.

use std::cmp::Reverse;
use std::io::{self, BufReader, Read, Take};

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use rayon::prelude::*;
use zip::read::{ArchiveOffset, Config, ZipFileEntry};
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, ZipReadOptions};

use super::allowance::Order;
use super::blob::{Blob, Cursor};
use super::container::{Place, Unpack};
use super::guard::{Guard, Stop};
use super::reading::Reading;
use super::salvage;

const NO_ENTRIES: &str = "is a zip without entries. If it is a support bundle: talosctl 1.14 writes that when no node \
                          answered, so check --nodes, --endpoints and the talosconfig with `talosctl version`";

pub fn zip<T: Send>(unpacker: &dyn Unpack<T>, blob: &Blob, place: &Place) -> Reading<T> {
    unpacker.allowance().share(|order| zip_in_order(unpacker, blob, place, order))
}

/// Uses `ZipIterable` because `ZipArchive` keeps one entry for each name, and names repeat in real bundles.
fn zip_in_order<T: Send>(unpacker: &dyn Unpack<T>, blob: &Blob, place: &Place, order: Order) -> Reading<T> {
    // With a guessed offset, a cut-off archive would be taken for a stored zip inside it.
    let config = Config { archive_offset: ArchiveOffset::Known(0) };
    let Ok(mut archive) = ZipIterable::try_new(blob.reader(0), config) else {
        return salvage::read(unpacker, blob, place);
    };
    if let Err(refusal) = unpacker.admit(archive.len(), place) {
        return Reading::lost(refusal);
    }
    let Ok(mut entries) = archive.files().and_then(Iterator::collect::<Result<Vec<_>, _>>) else {
        return salvage::read(unpacker, blob, place);
    };
    if entries.is_empty() {
        return Reading::lost(format!("{} {NO_ENTRIES}", place.name));
    }
    entries.retain(|entry| !entry.is_dir() && !entry.is_symlink());

    let limits = unpacker.limits();
    let mut declared = 0_u64;
    let fitting = entries.iter().take_while(|entry| {
        declared = declared.saturating_add(if entry.size() > limits.entry_bytes { 0 } else { entry.size() });
        declared <= limits.archive_bytes
    });
    let fitting = fitting.count();
    let refusal = (fitting < entries.len()).then(|| limits.archive_refusal(&place.name));

    entries.truncate(fitting);
    let mut reading = zip_entries(unpacker, blob, entries, place, order);
    reading.losses.extend(refusal);
    reading
}

fn zip_entries<T: Send>(
    unpacker: &dyn Unpack<T>,
    blob: &Blob,
    entries: Vec<ZipFileEntry>,
    archive: &Place,
    order: Order,
) -> Reading<T> {
    let new_inflater = || Inflater::new(blob.reader(0).take(0));
    if order == Order::Stored {
        let mut inflater = new_inflater();
        return entries.into_iter().map(|entry| zip_entry(unpacker, blob, &mut inflater, entry, archive)).collect();
    }
    // Largest first, so that no thread is left with a big log at the end.
    let mut tasks: Vec<_> = entries.into_iter().enumerate().collect();
    tasks.sort_by_key(|(_, entry)| Reverse(entry.size()));
    let read = |inflater: &mut _, (index, entry)| (index, zip_entry(unpacker, blob, inflater, entry, archive));
    let mut parts: Vec<_> = tasks.into_iter().par_bridge().map_init(new_inflater, read).collect();
    parts.sort_by_key(|(index, _)| *index);
    parts.into_iter().map(|(_, part)| part).collect()
}

/// A thread keeps one for all its entries. With a new one for each, as zip would make, glibc fails to reuse their
/// aligned memory, and a large bundle takes twice as much.
type Inflater<'a> = DeflateDecoder<Take<BufReader<Cursor<'a>>>>;

fn zip_entry<'a, T: Send>(
    unpacker: &dyn Unpack<T>,
    blob: &'a Blob,
    inflater: &mut Inflater<'a>,
    entry: ZipFileEntry,
    archive: &Place,
) -> Reading<T> {
    let place = archive.entry(&String::from_utf8_lossy(entry.name_raw()));
    if entry.size() > unpacker.limits().entry_bytes {
        return unpacker.refuse(&place, unpacker.limits().entry_refusal(&place.name));
    }
    let mut reader = blob.reader(0);
    let mut file = match entry.with_reader(&mut reader, ZipReadOptions::new()) {
        Ok(file) => file,
        Err(error) => return unpacker.refuse(&place, format!("{} cannot be unpacked: {error}", place.name)),
    };
    let Some(start) = file.data_start().filter(|_| file.compression() == CompressionMethod::Deflated) else {
        return unpacker.stream(&mut file, &place);
    };
    inflater.reset(blob.reader(start).take(file.compressed_size()));
    unpacker.stream(&mut Verified { data: CrcReader::new(inflater), crc: file.crc32() }, &place)
}

struct Verified<R> {
    data: CrcReader<R>,
    crc: u32,
}

impl<R: Read> Read for Verified<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.data.read(buffer) {
            Ok(0) if self.data.crc().sum() != self.crc => Err(io::Error::other("wrong checksum")),
            // The directory is there, so data that ends early is damaged, not cut off.
            outcome => outcome.map_err(io::Error::other),
        }
    }
}

pub fn tar<T: Send>(unpacker: &dyn Unpack<T>, reader: &mut dyn Read, place: &Place) -> Reading<T> {
    let mut source = Guard::new(reader, unpacker.limits().archive_bytes, None);
    let mut reading = Reading::default();
    let outcome = tar_entries(unpacker, &mut source, place, &mut reading);
    // A whole tar ends with a block of zeros, which is read before the stream's own end is.
    let loss = match (&source.stop, outcome) {
        (Some(Stop::EntryLimit), _) => Some(unpacker.limits().archive_refusal(&place.name)),
        (Some(_), _) => Some(salvage::cut_off(&reading, place)),
        (None, outcome) => outcome.err(),
    };
    if loss.is_none() {
        source.drain();
    }
    reading.losses.extend(loss);
    reading
}

fn tar_entries<T: Send>(
    unpacker: &dyn Unpack<T>,
    source: &mut Guard,
    archive: &Place,
    reading: &mut Reading<T>,
) -> Result<(), String> {
    let damaged = |error: io::Error| format!("{} is damaged ({error}), and its later entries are lost", archive.name);
    for entry in tar::Archive::new(source).entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        unpacker.admit(1, archive)?;
        let place = archive.entry(&String::from_utf8_lossy(&entry.path_bytes()));
        if entry.size() > unpacker.limits().entry_bytes {
            reading.append(unpacker.refuse(&place, unpacker.limits().entry_refusal(&place.name)));
        } else if entry.header().entry_type().is_file() {
            let size = entry.size();
            reading.append(unpacker.stream(&mut salvage::Exactly::new(&mut entry, size), &place));
        }
    }
    Ok(())
}
