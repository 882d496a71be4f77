//! A copy of a bundle that is safe to attach.

use std::io::{self, Read, Write};
use std::sync::Mutex;

use flate2::{Compression, write::DeflateEncoder};
use rawzip::path::EntryPath;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::{Found, Masker, names, resources};
use crate::error::{Error, Result};
use crate::input::{self, Access, Entry, Input, Kind};

const NOT_TEXT: &str = "talosdiag redact left this file's content out: it is not text, so it cannot be masked.\n";
const INCOMPLETE: &str = "This is a copy of a bundle that was cut off or damaged.\n";
const MAX_ENTRY_BYTES: u64 = 4 << 30;

/// Reads the input twice, one entry at a time: first to learn its secrets, then to write it without them.
/// Gives the number of entries. Call it in a pool of one thread, which keeps the order of entries, and so the numbers
/// of stand-ins, the same in every run.
pub fn write_copy(
    input: &Input,
    access: &Access,
    masker: &mut Masker,
    is_complete: bool,
    output: &mut (dyn Write + Send),
) -> Result<usize> {
    let failed = |error: &dyn std::fmt::Display| Error::new(format!("the copy cannot be written: {error}"));

    // zip's own writer refuses a name that repeats.
    let state = Mutex::new((masker, ZipArchiveWriter::new(output)));
    let each_entry =
        |visit: &(dyn Fn(&Entry, String, &mut Masker, &mut ZipArchiveWriter<_>) -> io::Result<()> + Sync)| {
            let visitor = |entry: &Entry, reader: &mut dyn Read| {
                let (masker, archive) = &mut *state.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
                visit(entry, text_of(entry, reader)?, masker, archive)
            };
            let reading = input::read(input, access, &visitor)?;
            reading
                .entries
                .into_iter()
                .try_fold(0, |count, visited| visited.value.map(|()| count + 1))
                .map_err(|error| failed(&error))
        };

    each_entry(&|_, text, masker, _| {
        masker.learn(&text, &masker.find(&text));
        Ok(())
    })?;
    state.lock().unwrap_or_else(std::sync::PoisonError::into_inner).0.finish_learning();
    let count = each_entry(&|entry, text, masker, archive| {
        let text = match &entry.kind {
            Kind::Resource(resource) => resources::without_opaque_parts(resource, &text, masker),
            _ => text,
        };
        let mut looked_up = Found::new();
        if entry.source == Some(crate::vocabulary::Source::DnsCache) {
            names::find(&text, &mut looked_up);
        }
        add_entry(archive, &masker.mask(&entry.path, Found::new()), &masker.mask(&text, looked_up))
            .map_err(io::Error::other)
    })?;
    let (_, mut archive) = state.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
    if !is_complete {
        add_entry(&mut archive, input::INCOMPLETE_MARK, INCOMPLETE).map_err(|error| failed(&error))?;
    }
    archive.finish().map_err(|error| failed(&error))?;
    Ok(count)
}

impl Masker {
    fn mask(&mut self, text: &str, mut found: Found) -> String {
        found.extend(self.find(text));
        self.find_known(text, &mut found);
        self.replace(text, found)
    }
}

fn text_of(entry: &Entry, reader: &mut dyn Read) -> io::Result<String> {
    if entry.kind == Kind::Binary {
        return Ok(NOT_TEXT.into());
    }
    let mut bytes = Vec::new();
    if crate::text::decoded(reader).take(MAX_ENTRY_BYTES).read_to_end(&mut bytes)? as u64 == MAX_ENTRY_BYTES {
        return Err(io::Error::other(format!("{} is larger than 4 GiB, the limit for redact", entry.path)));
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

fn add_entry<W: Write>(
    archive: &mut ZipArchiveWriter<W>,
    path: &str,
    text: &str,
) -> std::result::Result<(), rawzip::Error> {
    // The writer's own cleaning would take an IPv6 address for a drive letter.
    let path = path.split('/').filter(|part| !matches!(*part, "" | "..")).collect::<Vec<_>>().join("/");
    let path = if path.contains(':') { EntryPath::verbatim(path.as_bytes()) } else { EntryPath::conformant(&path) };
    let (mut entry, config) = archive.new_file(path).compression_method(CompressionMethod::DEFLATE).start()?;
    let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
    writer.write_all(text.as_bytes())?;
    let (encoder, descriptor) = writer.finish()?;
    encoder.finish()?;
    entry.finish(descriptor).map(drop)
}
