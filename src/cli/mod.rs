//! The command line: arguments, one module for each command, and exit codes.

mod analyse;
mod arguments;
mod batch;
mod cat;
mod choices;
mod diff;
mod get;
mod git;
mod logs;
mod lookup;
mod output;
mod redact;
mod setup;
mod signatures;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::error::{Error, Result};
use crate::report::Contents;
use crate::signature::Signature;
use arguments::{Arguments, Command, SchemaOf};

const FOUND: u8 = 1;
const FAILED: u8 = 2;

/// Runs `talosdiag` with this process's arguments.
pub fn run_command_line() -> ExitCode {
    match mistyped_command().and_then(|()| run(arguments())) {
        Ok(false) => ExitCode::SUCCESS,
        Ok(true) => ExitCode::from(FOUND),
        Err(error) => {
            output::tell(&format!("talosdiag: {error}"));
            ExitCode::from(FAILED)
        }
    }
}

/// A file may have the name of a query, and is the input where the query's own arguments do not follow.
fn arguments() -> Arguments {
    Arguments::try_parse().unwrap_or_else(|error| {
        let is_fault = error.use_stderr();
        is_fault.then(with_query_as_file).flatten().unwrap_or_else(|| error.exit())
    })
}

fn with_query_as_file() -> Option<Arguments> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let first = words.get_mut(1)?;
    if !matches!(first.to_str(), Some("get" | "cat" | "diff")) || !Path::new(first).exists() {
        return None;
    }
    *first = Path::new(".").join(&first).into();
    Arguments::try_parse_from(words).ok()
}

/// A first word that is no file, and is close to a command, was meant as that.
fn mistyped_command() -> Result<()> {
    let Some(word) = std::env::args_os().nth(1).and_then(|word| word.into_string().ok()) else { return Ok(()) };
    if !word.bytes().all(|byte| byte.is_ascii_alphabetic()) || Path::new(&word).exists() {
        return Ok(());
    }
    let command = Arguments::command();
    let distance = |name: &&str| {
        if name.starts_with(&word) {
            usize::from(*name != word)
        } else {
            strsim::damerau_levenshtein(&word.to_lowercase(), name).max(1)
        }
    };
    match command.get_subcommands().map(clap::Command::get_name).chain(["help"]).min_by_key(distance) {
        Some(name) if (1..=name.len().div_ceil(3)).contains(&distance(&name)) => {
            Err(Error::new(format!("`{word}` is no file and no command; did you mean `talosdiag {name}`?")))
        }
        _ => Ok(()),
    }
}

/// Whether the command found what it was told to fail on.
fn run(arguments: Arguments) -> Result<bool> {
    let print = |write: &dyn Fn(&mut dyn Write) -> io::Result<()>| output::to_stdout(write).map(|()| false);
    match arguments.command {
        None => analyse::run(&arguments.analyse),
        Some(Command::Batch(batch)) => batch::run(&batch),
        Some(Command::Get(get)) => get::run(&get).map(|()| false),
        Some(Command::Cat(cat)) => cat::run(&cat).map(|()| false),
        Some(Command::Diff(diff)) => diff::run(&diff).map(|()| false),
        Some(Command::Logs(logs)) => logs::run(&logs).map(|()| false),
        Some(Command::Redact(redact)) => redact::run(&redact).map(|()| false),
        Some(Command::Signatures(command)) => signatures::run(&command),
        Some(Command::Completions { shell }) => {
            // The generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "talosdiag", &mut script);
            print(&|out| out.write_all(&script))
        }
        Some(Command::Man) => print(&|out| clap_mangen::Man::new(Arguments::command()).render(out)),
        Some(Command::Schema { of }) => {
            let schema = match of {
                SchemaOf::Report => schemars::generate::SchemaSettings::default()
                    .for_serialize()
                    .into_generator()
                    .into_root_schema_for::<Contents>(),
                SchemaOf::Signature => schemars::schema_for!(Signature),
            };
            print(&|out| crate::render::json(&schema, out))
        }
    }
}
