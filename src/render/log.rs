//! The merged log, masked, as text or as JSON lines.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use chrono::SecondsFormat;
use serde_json::json;

use super::terminal::{DIM, PLAIN};
use crate::diagnose::LogLine;
use crate::record::{Level, Record};
use crate::redact::Masker;
use crate::text::{inert, inert_line};

/// Lines are masked in blocks, so that a key that spans several is seen whole.
const BLOCK_LINES: usize = 4096;
pub(super) const MAX_COLUMN_WIDTH: usize = 24;

pub struct MaskedLog<'a> {
    lines: Vec<(&'a LogLine<'a>, String)>,
    /// Nodes, sources and paths.
    labels: HashMap<&'a str, String>,
}

impl<'a> MaskedLog<'a> {
    /// `all` holds the records of `lines` and any others, each log's in its own order.
    pub fn new(lines: &'a [LogLine<'a>], all: impl Iterator<Item = &'a Record>, masker: &mut Masker) -> Self {
        let all: Vec<&Record> = all.collect();
        let labels = lines.iter().flat_map(|line| [line.node.unwrap_or("-"), line.source, line.path]).collect();
        let messages: Vec<&str> = all.iter().map(|record| record.message.as_str()).collect();
        let stamped: Vec<bool> = all.iter().map(|record| record.stamp.is_some()).collect();
        let (labels, messages) = masked_lines(labels, &messages, &stamped, masker);
        let mut messages: HashMap<*const Record, String> =
            all.iter().map(|record| std::ptr::from_ref(*record)).zip(messages).collect();
        let mut message = |line: &LogLine| {
            let message = messages.remove(&std::ptr::from_ref(line.record)).unwrap_or_default();
            inert(&masker.hide(&message, line.hidden)).into_owned()
        };
        Self { lines: lines.iter().map(|line| (line, message(line))).collect(), labels }
    }

    /// Finds a value by its stand-in as well as by itself.
    pub fn keep_matching(&mut self, pattern: &regex::Regex) {
        self.lines.retain(|(line, message)| pattern.is_match(message) || pattern.is_match(&line.record.message));
    }

    pub fn write_text(&self, has_colour: bool, out: &mut dyn Write) -> io::Result<()> {
        let node = |line: &LogLine| &self.labels[line.node.unwrap_or("-")];
        let width = |label: &dyn Fn(&LogLine) -> usize| {
            self.lines.iter().map(|(line, _)| label(line)).max().unwrap_or(0).min(MAX_COLUMN_WIDTH)
        };
        let (node_width, source_width) =
            (width(&|line| node(line).len()), width(&|line| self.labels[line.source].len()));
        for (line, message) in &self.lines {
            let time = match (line.time, line.uptime) {
                (Some(time), _) => time.to_rfc3339_opts(SecondsFormat::Millis, true),
                (None, Some(uptime)) => format!("+{}.{:03}s", uptime / 1000, uptime % 1000),
                (None, None) => "-".into(),
            };
            let level = line.record.effective_level();
            let (dim, style) = styles(level, has_colour);
            let (node, source, level) = (node(line), &self.labels[line.source], level.to_string());
            writeln!(
                out,
                "{dim}{time} {node:node_width$} {source:source_width$}{dim:#} {style}{level:7} {message}{style:#}"
            )?;
        }
        Ok(())
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.lines.iter().try_for_each(|(line, message)| {
            let row = json!({
                "time": line.time, "uptime_ms": line.uptime, "node": line.node.map(|node| &self.labels[node]), "source": self.labels[line.source],
                "level": line.record.effective_level(), "message": message, "path": self.labels[line.path], "line": line.line,
            });
            writeln!(out, "{row}")
        })
    }
}

/// Masks labels and messages together, and puts each message on one line.
pub(super) fn masked_lines<'a>(
    labels: BTreeSet<&'a str>,
    messages: &[&str],
    stamped: &[bool],
    masker: &mut Masker,
) -> (HashMap<&'a str, String>, Vec<String>) {
    let block = |lines: &[&str]| lines.iter().map(|line| line.replace('\n', " ")).collect::<Vec<_>>().join("\n");
    let mut texts: Vec<String> =
        labels.iter().map(|label| (*label).to_owned()).chain(messages.chunks(BLOCK_LINES).map(block)).collect();
    let stamped_in = |text: usize| stamped.chunks(BLOCK_LINES).nth(text.checked_sub(labels.len())?);
    masker.mask_messages(&mut texts, |text| stamped_in(text).unwrap_or_default());
    let blocks = texts.split_off(labels.len());
    let mut lines = Vec::with_capacity(messages.len());
    blocks.into_iter().for_each(|block| lines.extend(block.split('\n').map(String::from)));
    (labels.into_iter().zip(texts.iter().map(|label| inert_line(label))).collect(), lines)
}

/// For a line's columns, and for its message.
pub(super) fn styles(level: Level, has_colour: bool) -> (Style, Style) {
    match level {
        _ if !has_colour => (PLAIN, PLAIN),
        Level::Fatal | Level::Error => (DIM, AnsiColor::Red.on_default()),
        Level::Warning => (DIM, AnsiColor::Yellow.on_default()),
        Level::Info | Level::Debug => (DIM, PLAIN),
    }
}
