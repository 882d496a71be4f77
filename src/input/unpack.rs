//! Peels one container after another until an entry is left, and hands that to the visitor.

use std::fs::File;
use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::allowance::{Allowance, MAX_ENTRIES};
use super::archive;
use super::blob::Blob;
use super::container::{Place, Unpack};
use super::guard::{Guard, Limits, MAX_NESTING, Stop};
use super::identity::Identities;
use super::layout::{Entry, INCOMPLETE_MARK, Kind};
use super::mixed::Watch;
use super::own_text::{self, Output};
use super::reading::{Reading, Visited, Visitor};
use super::sniff::{self, Content};
use crate::record;

const EMPTY: &str = "is empty. If it is a support bundle: talosctl 1.7 to 1.13 writes zero bytes when any node is \
                     unreachable, so run `talosctl support` again with only the reachable nodes";

/// What it takes to open an input.
#[derive(Default)]
pub struct Access {
    pub limits: Limits,
    pub identities: Identities,
}

pub struct Unpacker<'a, T> {
    access: &'a Access,
    visitor: Visitor<'a, T>,
    allowance: Allowance,
}

impl<'a, T: Send> Unpacker<'a, T> {
    pub fn new(access: &'a Access, visitor: Visitor<'a, T>) -> Self {
        Self { access, visitor, allowance: Allowance::new(access.limits.archive_bytes) }
    }

    pub fn file(&self, mut file: File, place: &Place) -> Reading<T> {
        match file.metadata() {
            Ok(metadata) if metadata.is_file() => self.blob(&Blob::File { file, len: metadata.len() }, place),
            _ => self.stream(&mut file, place),
        }
    }

    pub fn blob(&self, blob: &Blob, place: &Place) -> Reading<T> {
        match blob.bytes_at::<4>(0).map(|head| sniff::content(&head)) {
            Some(Content::Zip) => self.nested(place, |inside| archive::zip(self, blob, inside)),
            _ => self.stream(&mut blob.reader(0), place),
        }
    }

    fn nested(&self, place: &Place, read: impl FnOnce(&Place) -> Reading<T>) -> Reading<T> {
        if place.archives >= MAX_NESTING {
            return Reading::lost(too_deep(place));
        }
        read(&Place { archives: place.archives + 1, ..place.clone() })
    }

    /// A zip's directory is at its end, and nothing may be unpacked to disk.
    fn zip_in_memory(&self, reader: &mut dyn Read, place: &Place) -> Reading<T> {
        let mut guard = Guard::new(reader, self.limits().entry_bytes, Some(&self.allowance));
        let mut bytes = Vec::new();
        if let Err(error) = guard.read_to_end(&mut bytes) {
            return Reading::lost(format!("{} cannot be read: {error}", place.name));
        }
        let mut reading = Reading { losses: Vec::from_iter(self.loss(guard.stop, place)), ..Reading::default() };
        reading.append(archive::zip(self, &Blob::Memory(&bytes), place));
        reading
    }

    fn text(&self, head: &[u8], reader: &mut dyn Read, place: &Place) -> Reading<T> {
        let entry = text_entry(place, head);
        let mut opening = Vec::new();
        // An excerpt of `talosdiag logs` that someone asks about is a log like any other.
        let suspect = (entry.kind == Kind::Loose).then(|| Output::suspected(&readable(head))).flatten();
        if let Some(output) = suspect.filter(|output| *output != Output::Log || place.is_entry) {
            let _never_fails = reader.take(own_text::JUDGED_BYTES).read_to_end(&mut opening);
            let length = opening.len() as u64;
            if output.fills(&readable(&opening), length < own_text::JUDGED_BYTES) {
                if place.is_packed() && !self.allowance.take_bytes(length) {
                    return Reading::lost(self.limits().archive_refusal("the archive"));
                }
                return Reading::skipped_own(&place.name, output.description());
            }
        }
        let mut watch = Watch::new(opening.as_slice().chain(reader), head);
        let mut reading = self.visit(entry, &mut watch, place);
        reading.losses.extend(watch.loss(&place.name));
        reading
    }

    fn visit(&self, entry: Entry, reader: &mut dyn Read, place: &Place) -> Reading<T> {
        let mut guard = if place.is_packed() {
            Guard::new(reader, self.limits().entry_bytes, Some(&self.allowance))
        } else {
            Guard::new(reader, u64::MAX, None)
        };
        let value = (self.visitor)(&entry, &mut guard);
        guard.drain();
        let entries = vec![Visited { entry, bytes: guard.bytes, value }];
        Reading { entries, losses: Vec::from_iter(self.loss(guard.stop, place)), ..Reading::default() }
    }

    fn loss(&self, stop: Option<Stop>, place: &Place) -> Option<String> {
        let name = &place.name;
        Some(match stop? {
            Stop::End => return None,
            Stop::CutOff if place.is_entry => format!("the archive ends inside {name}"),
            Stop::CutOff => format!("{name} is cut off"),
            Stop::Damaged(error) => format!("{name} is damaged ({error}), so part of it may be missing or wrong"),
            Stop::EntryLimit => self.limits().entry_refusal(name),
            Stop::ArchiveLimit => self.limits().archive_refusal("the archive"),
        })
    }
}

impl<T: Send> Unpack<T> for Unpacker<'_, T> {
    fn limits(&self) -> &Limits {
        &self.access.limits
    }

    fn allowance(&self) -> &Allowance {
        &self.allowance
    }

    fn admit(&self, count: usize, archive: &Place) -> Result<(), String> {
        if !self.allowance.has_bytes() {
            return Err(self.limits().archive_refusal(&archive.name));
        }
        if !self.allowance.take_entries(count) {
            return Err(format!("{} has more than {MAX_ENTRIES} entries, the limit for an archive", archive.name));
        }
        Ok(())
    }

    fn stream(&self, reader: &mut dyn Read, place: &Place) -> Reading<T> {
        let mut source = Guard::new(reader, u64::MAX, None);
        let mut head = Vec::with_capacity(sniff::HEAD_BYTES as usize);
        let _never_fails = source.by_ref().take(sniff::HEAD_BYTES).read_to_end(&mut head);
        let whole = &mut head.as_slice().chain(&mut source);
        let wrapped = Place { wrappers: place.wrappers + 1, ..place.clone() };
        let mut reading = match sniff::content(&head) {
            _ if place.name.ends_with(INCOMPLETE_MARK) => {
                Reading::lost("this is a copy of a bundle that was cut off or damaged".into())
            }
            Content::Gzip | Content::Age if place.wrappers >= 2 * MAX_NESTING => Reading::lost(too_deep(place)),
            Content::Gzip => self.stream(&mut MultiGzDecoder::new(whole), &wrapped),
            Content::Age => match self.access.identities.decrypt(whole) {
                Ok(mut plain) => self.stream(&mut plain, &wrapped),
                Err(cause) => Reading::lost(format!("{} {cause}", place.name)),
            },
            Content::Tar => self.nested(place, |inside| archive::tar(self, whole, inside)),
            Content::Zip => self.nested(place, |inside| self.zip_in_memory(whole, inside)),
            Content::Empty if !place.is_entry && place.is_packed() => Reading::default(),
            Content::Empty if !place.is_entry => Reading::lost(format!("{} {EMPTY}", place.name)),
            Content::Binary(what) if !place.is_entry => Reading::lost(format!("{} is {what}", place.name)),
            Content::Binary(what) => match Entry::classify(&place.name) {
                entry if entry.kind == Kind::Loose => {
                    let mut reading = self.visit(Entry { kind: Kind::Binary, ..entry }, whole, place);
                    reading.notes.push(format!("{} is {what}", place.name));
                    reading
                }
                entry => self.visit(entry, whole, place),
            },
            Content::Empty | Content::Text => self.text(&head, whole, place),
        };
        reading.losses.extend(self.loss(source.stop, place));
        reading.losses.dedup();
        reading
    }

    fn refuse(&self, place: &Place, loss: String) -> Reading<T> {
        Reading { losses: vec![loss], ..self.visit(Entry::classify(&place.name), &mut std::io::empty(), place) }
    }
}

fn readable(bytes: &[u8]) -> String {
    let mut text = Vec::new();
    let _never_fails = crate::text::decoded(bytes).read_to_end(&mut text);
    crate::text::lossy(&record::without_colours(&text)).into_owned()
}

fn too_deep(place: &Place) -> String {
    format!("{} is nested more than {MAX_NESTING} archives deep, which is the limit", place.name)
}

fn text_entry(place: &Place, head: &[u8]) -> Entry {
    if !place.is_entry {
        return Entry::plain(&place.name, Kind::Loose);
    }
    match Entry::classify(place.name.trim_end_matches(".gz")) {
        // `logs/dmesg.log` has a bundle's shape, but is saved `talosctl dmesg` output if its lines name a node.
        Entry { kind: Kind::Log, .. } if record::starts_with_node(head) => Entry::plain(&place.name, Kind::Loose),
        entry => entry,
    }
}
