//! A copy of a bundle that is safe to attach.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Mutex, PoisonError};

use flate2::{Compression, write::DeflateEncoder};
use rawzip::path::EntryPath;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::masker::Masker;
use crate::error::{Error, Result};
use crate::input::{self, Access, Entry, Input, Kind};
use crate::secret::{self, Fields, Found, View};
use crate::vocabulary::{Redact, Source};

const NOT_TEXT: &str = "talosdiag redact left this file's content out: it is not text, so it cannot be masked.\n";
const INCOMPLETE: &str = "This is a copy of a bundle that was cut off or damaged.\n";
/// A block ends after this much where a new record starts, and after four times this anywhere.
const BLOCK_BYTES: usize = 1 << 20;

pub struct Copied {
    pub entries: usize,
    /// The types whose strings were masked because they have not been reviewed.
    pub unreviewed: BTreeSet<String>,
}

/// Reads the input twice, a block at a time: first for its subnets, then to write it. The masker must have learned its
/// secrets. Call it in a pool of one thread, which keeps the order of entries, and so the stand-ins, the same in every run.
pub fn write_copy(
    input: &Input,
    access: &Access,
    masker: &mut Masker,
    is_complete: bool,
    output: &mut (dyn Write + Send),
) -> Result<Copied> {
    let failed = |error: &dyn std::fmt::Display| Error::new(format!("the copy cannot be written: {error}"));
    // zip's own writer refuses a name that repeats.
    let state = Mutex::new((masker, ZipArchiveWriter::new(output)));
    let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
    input::read(input, access, &|_, reader| {
        let (masker, _) = &mut *lock();
        for_each_block(reader, |block| {
            let found = masker.search(false).addresses(block);
            masker.stand_ins.learn_subnets(block, &found);
            Ok(())
        })
    })?;
    let reading = input::read(input, access, &|entry, reader| {
        let (masker, archive) = &mut *lock();
        add_entry(archive, &masker.mask(&entry.path, false, Found::new()), |out| {
            masked_entry(entry, reader, masker, out)
        })
    })?;
    let mut copied = Copied { entries: reading.entries.len(), unreviewed: BTreeSet::new() };
    for visited in reading.entries {
        copied.unreviewed.extend(visited.value.map_err(|error| failed(&error))?);
    }
    let (_, mut archive) = state.into_inner().unwrap_or_else(PoisonError::into_inner);
    if !is_complete {
        add_entry(&mut archive, input::INCOMPLETE_MARK, |out| out.write_all(INCOMPLETE.as_bytes()))
            .map_err(|error| failed(&error))?;
    }
    archive.finish().map_err(|error| failed(&error))?;
    Ok(copied)
}

/// Writes one entry with its line numbers kept. Gives the types in it that have not been reviewed.
pub fn masked_entry(
    entry: &Entry,
    reader: &mut dyn Read,
    masker: &mut Masker,
    out: &mut dyn Write,
) -> io::Result<BTreeSet<String>> {
    let mut fields = match &entry.kind {
        Kind::Binary => return out.write_all(NOT_TEXT.as_bytes()).map(|()| BTreeSet::new()),
        Kind::Resource(resource) => Some(Fields::new(Some(resource))),
        Kind::Loose => Some(Fields::new(None)),
        _ => None,
    };
    for_each_block(reader, |block| {
        let shown = fields.as_mut().map(|fields| without_hidden_fields(block, fields, masker));
        let text = shown.as_deref().unwrap_or(block);
        let mut looked_up = Found::new();
        if entry.source == Some(Source::DnsCache) {
            secret::find_domains(text, &mut looked_up);
        }
        out.write_all(masker.mask(text, entry.kind == Kind::Loose, looked_up).as_bytes())
    })?;
    Ok(fields.map(|fields| fields.unreviewed).unwrap_or_default())
}

/// A short paste as a copy at the standard level has it.
pub fn masked_paste(text: &str) -> String {
    let mut masker = Masker::for_bundle(Redact::Standard);
    let mut texts = [without_hidden_fields(text, &mut Fields::new(None), &mut masker)];
    masker.mask_all(&mut texts);
    texts.concat()
}

fn without_hidden_fields(block: &str, fields: &mut Fields, masker: &mut Masker) -> String {
    let mut shown = String::with_capacity(block.len());
    for line in block.split_inclusive('\n') {
        let content = line.trim_end_matches(['\r', '\n']);
        let plain = View::colourless(content).text;
        match fields.look(0, &plain) {
            None => shown.push_str(line),
            hidden => shown.extend([&masker.hide(&plain, hidden), &line[content.len()..]]),
        }
    }
    shown
}

fn for_each_block(reader: &mut dyn Read, mut visit: impl FnMut(&str) -> io::Result<()>) -> io::Result<()> {
    let mut reader = BufReader::new(crate::text::decoded(reader));
    let mut block = Vec::new();
    loop {
        let start = block.len();
        let is_end = reader.by_ref().take(BLOCK_BYTES as u64).read_until(b'\n', &mut block)? == 0;
        let starts_record =
            || block[..start].ends_with(b"\n") && crate::record::is_stamped(&crate::text::lossy(&block[start..]));
        if is_end || start >= 4 * BLOCK_BYTES || (start >= BLOCK_BYTES && starts_record()) {
            // A line too long for a block is divided after a comma, since half a secret escapes the masks.
            let end = block[..start]
                .iter()
                .rposition(|byte| matches!(byte, b'\n' | b','))
                .filter(|_| !is_end)
                .map_or(start, |at| at + 1);
            visit(&crate::text::lossy(&block[..end]))?;
            block.drain(..end);
        }
        if is_end {
            return Ok(());
        }
    }
}

fn add_entry<W: Write, T>(
    archive: &mut ZipArchiveWriter<W>,
    path: &str,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> std::result::Result<T, rawzip::Error> {
    // The writer's own cleaning would take an IPv6 address for a drive letter.
    let path = path.split('/').filter(|part| !matches!(*part, "" | "..")).collect::<Vec<_>>().join("/");
    let path = if path.contains(':') { EntryPath::verbatim(path.as_bytes()) } else { EntryPath::conformant(&path) };
    let (mut entry, config) = archive.new_file(path).compression_method(CompressionMethod::DEFLATE).start()?;
    let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
    let written = write(&mut writer)?;
    let (encoder, descriptor) = writer.finish()?;
    encoder.finish()?;
    entry.finish(descriptor).map(|_| written)
}
