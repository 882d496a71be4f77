//! Paths and bytes become entries: zip, cut-off zip, age, tar, gzip, folder or loose file, told apart by content.

mod allowance;
mod archive;
mod blob;
mod container;
mod folder;
mod guard;
mod identity;
mod layout;
mod mixed;
mod own_copy;
mod own_text;
mod reading;
mod salvage;
mod sniff;
mod unpack;

use std::fs::File;
use std::io;
use std::path::PathBuf;

pub use guard::Limits;
pub use identity::Identities;
pub use layout::{Entry, INCOMPLETE_MARK, Kind};
pub use reading::{Reading, Visitor};
pub use unpack::Access;

use crate::error::{Error, Result};
use blob::Blob;
use container::{Place, Unpack};
use unpack::Unpacker;

#[derive(Clone)]
pub enum Input<'a> {
    Path(PathBuf),
    Stdin,
    Bytes {
        name: &'a str,
        data: &'a [u8],
    },
    /// The entries of a bundle, as a signature's test gives them.
    Files(Vec<(String, &'a str)>),
}

impl Input<'_> {
    /// The last part of the path only, since the folders above it can name the user.
    pub fn name(&self) -> String {
        match self {
            Input::Path(path) => {
                let named = if path.file_name().is_some() { None } else { path.canonicalize().ok() };
                let name = named.as_ref().unwrap_or(path).file_name();
                name.map_or("input".into(), |name| name.to_string_lossy().into_owned())
            }
            Input::Stdin => "stdin".into(),
            Input::Bytes { name, .. } => (*name).into(),
            Input::Files(_) => "bundle".into(),
        }
    }

    /// An error about this input, as a report may quote it.
    pub fn without_folders(&self, error: &Error) -> String {
        error.to_string().replacen(&self.as_typed(), &self.name(), 1)
    }

    fn as_typed(&self) -> String {
        match self {
            Input::Path(path) => path.display().to_string(),
            _ => self.name(),
        }
    }
}

/// Visits every entry of the input. Fails only when it holds nothing to analyse, unless that is because it is our own
/// output: beside other inputs, nothing is missing then.
pub fn read<T: Send>(input: &Input, access: &Access, visitor: Visitor<T>) -> Result<Reading<T>> {
    let unpacker = Unpacker::new(access, visitor);
    let place = Place::top(input.name());
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Error::about(input.as_typed(), "there is no such file or folder"),
        _ => Error::about(input.as_typed(), format!("cannot be read: {error}")),
    };
    let reading = match input {
        Input::Path(path) if path.is_dir() => folder::read(&unpacker, path, &place),
        Input::Path(path) => unpacker.file(File::open(path).map_err(unreadable)?, &place),
        Input::Stdin => unpacker.stream(&mut io::stdin().lock(), &place),
        Input::Bytes { data, .. } => unpacker.blob(&Blob::Memory(data), &place),
        Input::Files(files) => {
            files.iter().map(|(path, text)| unpacker.stream(&mut text.as_bytes(), &place.entry(path))).collect()
        }
    };
    if reading.only_own_output().is_some()
        || reading.entries.iter().any(|visited| visited.bytes > 0 && visited.entry.kind != Kind::Binary)
    {
        return Ok(reading);
    }
    Err(match reading.losses.first().or(reading.notes.first()) {
        Some(cause) if cause.starts_with(&input.name()) => Error::new(cause),
        Some(cause) => Error::about(input.as_typed(), format!("nothing in it can be analysed: {cause}")),
        None => Error::about(input.as_typed(), "it holds no logs or resources"),
    })
}
