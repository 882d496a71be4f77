//! Every command and flag. The doc comments are the help text.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::diagnose::Moment;
use crate::record::Level;
use crate::render::Format;
use crate::vocabulary::{Redact, Release, Severity};

const EXAMPLES: &str = "\
Examples:
  talosdiag support.zip                         print a summary, write support-report.html
  talosdiag support.zip -f markdown             the comment to paste into an issue
  talosctl dmesg | talosdiag -                  read any pasted or piped output
  talosdiag new.zip --baseline old.zip          what has changed
  talosdiag logs support.zip --since 2h | less  every log, merged by time
  talosdiag get support.zip routes              the captured state, as talosctl get prints it
  talosdiag batch inbox/*/support.zip -o triage

Exit status: 0 analysed, even in part; 1 a finding at or above --fail-on is open; 2 nothing could be analysed, or wrong usage.";

/// Diagnose a Talos Linux support bundle or pasted output, offline
#[derive(Parser)]
#[command(name = "talosdiag", version, after_help = EXAMPLES, max_term_width = 120)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, arg_required_else_help = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub analyse: Analyse,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a report for each input, and an index that ranks and groups them
    Batch(Batch),
    /// Print captured resources, as talosctl get does; without TYPE, list the types
    Get(Get),
    /// Print an entry, or the lines around PATH:LINE; without PATH, list the entries
    Cat(Cat),
    /// Print the facts in which the nodes differ
    Diff(Diff),
    /// Print every log line, merged by time, or one line for each template
    Logs(Logs),
    /// Write a copy of a bundle that is safe to attach
    Redact(RedactBundle),
    /// List, show, check and start signatures
    Signatures(Signatures),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
    /// Print the JSON Schema of the report, or of a signature file
    Schema { of: SchemaOf },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SchemaOf {
    Report,
    Signature,
}

#[derive(Args)]
pub struct Analyse {
    /// Bundles, folders, logs, or - for stdin; all go into one report
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Where to write, or - for stdout; without --format, the extension picks the format
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// The report's format [default: html, with a summary on the terminal]
    #[arg(short, long)]
    pub format: Option<Format>,
    /// Show what has changed since this earlier input
    #[arg(long, value_name = "INPUT")]
    pub baseline: Option<PathBuf>,
    #[command(flatten)]
    pub judging: Judging,
    #[command(flatten)]
    pub narrowing: Narrowing,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Judging {
    /// More signatures; one with a built-in id replaces it. Repeatable
    #[arg(long, value_name = "DIR")]
    pub signatures: Vec<PathBuf>,
    /// Leave out a signature's findings. Repeatable
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub ignore: Vec<String>,
    /// The Talos version, such as v1.9.5, for input that does not state it
    #[arg(long, value_name = "VERSION", value_parser = crate::upstream::parse_version)]
    pub talos_version: Option<Release>,
    /// A git clone of Talos: show the lines that print each unexplained error, and later fixes to them
    #[arg(long, value_name = "CLONE")]
    pub source: Option<PathBuf>,
    /// Exit with 1 when a finding of this severity or worse is open
    #[arg(long, value_name = "SEVERITY")]
    pub fail_on: Option<Severity>,
    /// Open the result in the browser
    #[arg(long)]
    pub open: bool,
}

#[derive(Args, Default)]
pub struct Narrowing {
    /// Only this node, by address or name. Repeatable
    #[arg(short, long, value_name = "NAME", value_delimiter = ',')]
    pub node: Vec<String>,
    /// From this time: RFC 3339, a date, or an age before capture such as 2h
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub since: Option<Moment>,
    /// Up to this time
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    pub until: Option<Moment>,
}

#[derive(Args)]
pub struct Reading {
    /// How much to mask
    #[arg(long, value_name = "LEVEL", default_value = "standard")]
    pub redact: Redact,
    /// An age or SSH private key, for an encrypted bundle. Repeatable
    #[arg(short, long, value_name = "FILE")]
    pub identity: Vec<PathBuf>,
    /// The limit for one unpacked entry, such as 4GiB; an archive may hold 64 times that [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| parse_size::parse_size(text).map_err(|_| "write a size like 500MB or 4GiB"))]
    pub max_size: Option<u64>,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct Batch {
    /// Bundles, folders or logs; each gets a report of its own
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The folder for the reports and index.html
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub judging: Judging,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Logs {
    /// Bundles, folders, logs, or - for stdin
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Only this log, such as dmesg, etcd or 'pod/kube-apiserver*'. Repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub source: Vec<String>,
    /// Only this level or worse; a line without one counts as an error if its words say so
    #[arg(long)]
    pub level: Option<Level>,
    /// Only messages that match this regex
    #[arg(short = 'e', long, visible_alias = "pattern", value_name = "REGEX", allow_hyphen_values = true)]
    pub grep: Option<regex::Regex>,
    /// One line for each template, with its count, first and last time, and nodes
    #[arg(long)]
    pub summary: bool,
    /// Only the minutes before a finding began: its id, or a cause's number in the report
    #[arg(long, value_name = "FINDING", conflicts_with_all = ["since", "until"])]
    pub before: Option<String>,
    /// How many minutes --before takes
    #[arg(long, value_name = "N", default_value = "5", requires = "before")]
    pub minutes: u32,
    /// More signatures, for --before. Repeatable
    #[arg(long, value_name = "DIR", requires = "before")]
    pub signatures: Vec<PathBuf>,
    /// Text, or one JSON object a line
    #[arg(short, long, default_value = "text")]
    pub format: LogFormat,
    #[command(flatten)]
    pub narrowing: Narrowing,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum LogFormat {
    Text,
    #[value(alias = "jsonl")]
    Json,
}

#[derive(Args)]
pub struct Get {
    /// A bundle, folder, paste, or - for stdin
    pub input: PathBuf,
    /// A resource type or alias such as routes, or pods or nodes
    #[arg(value_name = "TYPE")]
    pub kind: Option<String>,
    /// Only the resource with this id or name
    pub id: Option<String>,
    /// Only this node, by address or name. Repeatable
    #[arg(short, long, alias = "nodes", value_name = "NAME", value_delimiter = ',')]
    pub node: Vec<String>,
    /// How to print them
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    pub output: GetFormat,
    /// Only the pods or nodes that are not ready
    #[arg(long)]
    pub not_ready: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum GetFormat {
    Table,
    Yaml,
    Json,
}

#[derive(Args)]
pub struct Cat {
    /// A bundle, folder, paste, or - for stdin
    pub input: PathBuf,
    /// An entry's path or its end, such as etcd.log, and perhaps a line, as a report cites them
    #[arg(value_name = "PATH[:LINE]")]
    pub place: Option<String>,
    /// Only this node's entries, by address or name. Repeatable
    #[arg(short, long, value_name = "NAME", value_delimiter = ',')]
    pub node: Vec<String>,
    /// How many lines to print before and after LINE
    #[arg(short = 'C', long, value_name = "LINES", default_value = "10")]
    pub context: u64,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Diff {
    /// Bundles, folders, pastes, or - for stdin
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Only this node, by address or name. Repeatable
    #[arg(short, long, value_name = "NAME", value_delimiter = ',')]
    pub node: Vec<String>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct RedactBundle {
    /// The bundle to copy; it is never changed
    #[arg(value_name = "BUNDLE")]
    pub input: PathBuf,
    /// The zip to write
    #[arg(short, long, value_name = "ZIP")]
    pub output: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Signatures {
    #[command(subcommand)]
    pub command: SignatureCommand,
    /// More signatures; one with a built-in id replaces it. Repeatable
    #[arg(long, value_name = "DIR", global = true)]
    pub signatures: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub enum SignatureCommand {
    /// List all signatures
    List {
        #[arg(short, long, default_value = "text")]
        format: ListFormat,
    },
    /// Print one signature's cause and fix
    Show {
        id: String,
        /// Print its file, as a start for your own version
        #[arg(long)]
        toml: bool,
    },
    /// Validate signatures and run their tests; exits with 1 on a fault
    Check {
        /// A folder or file [default: the built-in signatures]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
        /// Also require a sample for every literal and state condition, near misses that bite, and safe advice
        #[arg(long)]
        strict: bool,
    },
    /// Turn a pasted line into a signature file
    New {
        id: String,
        /// The line [default: read from stdin]
        #[arg(allow_hyphen_values = true)]
        line: Option<String>,
        /// The file or folder to write, or - for stdout [default: ID.toml]
        #[arg(short, long, value_name = "PATH")]
        output: Option<PathBuf>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ListFormat {
    Text,
    Json,
    Markdown,
}
