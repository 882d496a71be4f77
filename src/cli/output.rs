//! Writing to stdout, stderr and files.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::redact::Report;

const DEFAULT_WIDTH: usize = 100;

/// A reader that has closed the pipe has all that it wants.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    finish(BufWriter::new(io::stdout().lock()), write)
}

/// `write` is told whether it may use colours.
pub fn to_terminal(write: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>) -> Result<()> {
    match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => to_stdout(|out| write(out, false)),
        _ => finish(BufWriter::new(anstream::stdout().lock()), |out| write(out, true)),
    }
}

fn finish(mut out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::about("stdout", error)),
        _ => Ok(()),
    }
}

/// Columns and rows.
pub fn screen() -> (usize, usize) {
    let measured = terminal_size::terminal_size_of(io::stdout())
        .map(|(width, height)| (usize::from(width.0), usize::from(height.0)));
    let columns = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    measured.unwrap_or((columns.unwrap_or(DEFAULT_WIDTH), 40))
}

pub fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{}", crate::text::inert(message));
}

pub fn note(text: impl std::fmt::Display) {
    tell(&format!("note: {text}"));
}

/// What the user must know before trusting or posting anything: the first gaps, and any credential.
pub fn tell_notices(report: &Report) {
    report.urgent_notices().into_iter().for_each(note);
}

/// For the commands that only show the input.
pub fn tell_losses(report: &Report) {
    report.notices_of(crate::report::NoticeKind::Gap).filter(|_| !report.complete).for_each(note);
}

pub fn tell_credentials(report: &Report) {
    report.credential_places().iter().for_each(note);
}

/// The file appears whole or not at all.
pub fn to_file<T>(path: &Path, write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>) -> Result<T> {
    let attempt = || {
        // Renaming over a device such as /dev/null would replace it.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return write(&mut std::fs::OpenOptions::new().write(true).open(path)?);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // A draft without a name is gone with the process, however that ends.
        let mut draft = tempfile::tempfile_in(folder)?;
        let mut out = BufWriter::new(&mut draft);
        let result = write(&mut out)?;
        out.into_inner()?;
        publish(&mut draft, folder, path)?;
        Ok(result)
    };
    attempt().map_err(|error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Error::about(path.display(), "cannot be written, since its folder does not exist"),
        _ => Error::about(path.display(), format!("cannot be written: {error}")),
    })
}

/// A link cannot replace a file, so that takes a temporary name for a moment.
fn publish(draft: &mut File, folder: &Path, path: &Path) -> io::Result<()> {
    if link(draft, path).is_ok() {
        return Ok(());
    }
    let mut named = tempfile::Builder::new()
        .prefix(".talosdiag-")
        .make_in(folder, |name| link(draft, name).map(|()| None).or_else(|_| File::create_new(name).map(Some)))?;
    if let Some(copy) = named.as_file_mut() {
        draft.rewind()?;
        io::copy(draft, copy)?;
    }
    named.persist(path)?;
    Ok(())
}

#[cfg(target_os = "linux")]
fn link(draft: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    use std::os::fd::AsRawFd;
    Ok(linkat(CWD, format!("/proc/self/fd/{}", draft.as_raw_fd()), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_draft: &File, _name: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn refuse_to_overwrite<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    // In an input folder only an earlier report may be replaced.
    let is_report =
        target.extension().is_some_and(|extension| ["html", "md", "json"].iter().any(|known| extension == *known));
    let is_overwritten = |input: PathBuf| input == target || (target.starts_with(input) && !is_report);
    if inputs.into_iter().filter_map(|input| input.canonicalize().ok()).any(is_overwritten) {
        return Err(Error::about(
            output.display(),
            "this is an input, and inputs are never changed; choose another output",
        ));
    }
    Ok(())
}

/// `support.zip.age` gives `support`.
pub fn stem(name: &str) -> &str {
    let mut stem = name;
    while let Some((rest, extension)) = stem.rsplit_once('.') {
        let is_extension = extension.len() <= 5 && extension.starts_with(|c: char| c.is_ascii_alphabetic());
        if rest.is_empty()
            || !is_extension
            || (stem != name && !["zip", "tar", "log", "age", "txt"].contains(&extension))
        {
            break;
        }
        stem = rest;
    }
    stem
}
