//! `talosdiag signatures`.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::arguments::{ListFormat, SignatureCommand, Signatures};
use super::{output, setup};
use crate::authoring;
use crate::error::{Error, Result};
use crate::render::{self, Terminal};
use crate::signature::{self, Database, SignatureFile, builtin_files};
use crate::text::{self, counted, inert};

const MAX_SAMPLE_BYTES: u64 = 64 * 1024;

pub fn run(arguments: &Signatures) -> Result<bool> {
    let database = setup::database(&arguments.signatures)?;
    let width = output::screen().0;
    match &arguments.command {
        SignatureCommand::List { format } => output::to_stdout(|out| match format {
            ListFormat::Text => render::signature_table(&database, out),
            ListFormat::Json => render::signature_json(&database, out),
            ListFormat::Markdown => out.write_all(authoring::catalogue(&database).as_bytes()),
        })?,
        SignatureCommand::Show { id, toml: false } => {
            let signature = database.require(id)?;
            output::to_terminal(|out, has_colour| {
                render::signature_page(signature, Terminal { width, has_colour }, out)
            })?;
        }
        SignatureCommand::Show { id, toml: true } => {
            let id = &database.require(id)?.id;
            let own =
                arguments.signatures.iter().map(|folder| signature::read_folder(folder)).collect::<Result<Vec<_>>>()?;
            let mut files = builtin_files().into_iter().chain(own.into_iter().flatten()).rev();
            let file = files.find(|file| {
                file.text.contains(id) && signature::parse(file).is_ok_and(|signature| signature.id == *id)
            });
            output::to_stdout(|out| out.write_all(file.map(|file| file.text).unwrap_or_default().as_bytes()))?;
        }
        SignatureCommand::Check { folder, strict } => return check(folder.as_slice(), &arguments.signatures, *strict),
        SignatureCommand::New { id, line, output } => start(&database, id, line.as_deref(), output.as_deref())?,
    }
    Ok(false)
}

fn check(named: &[PathBuf], added: &[PathBuf], is_strict: bool) -> Result<bool> {
    let files = match named.first().or(added.last()) {
        Some(folder) => Some(signature::read_folder(folder)?)
            .filter(|files| !files.is_empty())
            .ok_or_else(|| Error::about(folder.display(), "it holds no .toml file"))?,
        None => builtin_files(),
    };
    let checked = authoring::check(&|| setup::database(added), &files, is_strict)?;
    output::to_stdout(|out| {
        checked.faults.iter().try_for_each(|fault| writeln!(out, "{}", inert(fault)))?;
        writeln!(
            out,
            "{}, {}, {}",
            counted(checked.signatures, "signature"),
            counted(checked.tests, "test"),
            counted(checked.faults.len(), "fault")
        )
    })?;
    Ok(!checked.faults.is_empty())
}

fn start(database: &Database, id: &str, line: Option<&str>, output: Option<&Path>) -> Result<()> {
    if database.find(id).is_some() {
        return Err(Error::new(format!(
            "`{id}` exists already; to change it, start from `talosdiag signatures show {id} --toml`"
        )));
    }
    let mut sample = line.map_or_else(read_sample, |line| Ok(line.into()))?;
    // The file is meant to be shared.
    sample = crate::redact::masked_paste(&sample);
    let path = match output {
        Some(path) if !path.is_dir() => path.to_owned(),
        folder => folder.unwrap_or(Path::new("")).join(format!("{id}.toml")),
    };
    let file = SignatureFile { path: path.display().to_string(), text: authoring::scaffold(id, &sample)? };
    signature::parse(&file).map_err(|faults| Error::new(faults.join("\n")))?;
    if setup::is_dash(&path) {
        return output::to_stdout(|out| out.write_all(file.text.as_bytes()));
    }
    if path.exists() {
        return Err(Error::about(path.display(), "this file exists already; choose another with --output"));
    }
    output::to_file(&path, |out| out.write_all(file.text.as_bytes()))?;
    output::to_stdout(|out| {
        writeln!(
            out,
            "Wrote {}. Fill in its TODOs; `talosdiag signatures check` on it says what is still missing.",
            inert(&file.path)
        )
    })
}

fn read_sample() -> Result<String> {
    if std::io::stdin().is_terminal() {
        output::tell("Paste the log line, then press Enter and Ctrl-D (Ctrl-Z on Windows):");
    }
    let mut bytes = Vec::new();
    text::decoded(std::io::stdin())
        .take(MAX_SAMPLE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Error::about("stdin", error))?;
    if bytes.len() as u64 > MAX_SAMPLE_BYTES {
        return Err(Error::new("the sample is longer than 64 KiB, the limit; paste only the line with the error"));
    }
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
}
