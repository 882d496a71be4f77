//! The logs as one line for each template, masked, as text or as JSON lines.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Write};

use chrono::SecondsFormat;
use serde_json::json;

use super::log::{MAX_COLUMN_WIDTH, masked_lines, styles};
use crate::diagnose::clock::Point;
use crate::diagnose::{Dossier, file::Log};
use crate::record::{Level, template};
use crate::redact::Masker;
use crate::scan::Tally;
use crate::text::{inert_line, shorten};
use crate::time::Millis;

const MAX_MESSAGE_BYTES: usize = 400;

/// One log's share of a template.
struct Share<'a> {
    log: &'a Log<'a>,
    tally: &'a Tally,
    first: Point,
    last: Point,
    example: String,
}

struct Row {
    template: String,
    /// The masked message of the first line.
    example: String,
    is_uniform: bool,
    count: u64,
    level: Level,
    first: Point,
    last: Point,
    nodes: Vec<String>,
    sources: Vec<String>,
    path: String,
}

pub struct LogSummary {
    /// By their first lines.
    rows: Vec<Row>,
}

impl LogSummary {
    pub fn new<'a>(dossier: &'a Dossier, logs: &[&'a Log<'a>], masker: &mut Masker) -> Self {
        let tallies = || logs.iter().flat_map(|log| log.track.tallies.iter().map(move |tally| (*log, tally)));
        let labels_of = |log: &Log| {
            let file = &dossier.files[log.file];
            [dossier.nodes[log.node].name.unwrap_or("-"), file.label(), file.entry.path.as_str()]
        };
        let labels: BTreeSet<&str> = logs.iter().flat_map(|log| labels_of(log)).collect();
        let examples: Vec<&str> = tallies().map(|(_, tally)| tally.example.as_str()).collect();
        let (labels, examples) = masked_lines(labels, &examples, &[], masker);

        let mut shares: HashMap<String, Vec<Share>> = HashMap::new();
        for ((log, tally), example) in tallies().zip(examples) {
            let hidden = dossier.files[log.file].scanned.hidden.at(tally.first.line);
            let example = inert_line(&masker.hide(&example, hidden));
            let [first, last] = [tally.first, tally.last].map(|at| dossier.point(log.file, log.node, at));
            if !example.is_empty() {
                shares.entry(template(&example)).or_default().push(Share { log, tally, first, last, example });
            }
        }
        let row = |(template, mut shares): (String, Vec<Share>)| {
            shares.sort_by_key(|share| share.first.merged_order());
            let distinct = |column: usize| {
                let names: BTreeSet<&str> = shares.iter().map(|share| labels_of(share.log)[column]).collect();
                names.into_iter().filter(|name| *name != "-").map(|name| labels[name].clone()).collect()
            };
            let earliest = shares.first()?;
            let message = earliest.tally.sole_message;
            Some(Row {
                template,
                example: shorten(&earliest.example, 0, MAX_MESSAGE_BYTES),
                is_uniform: message.is_some() && shares.iter().all(|share| share.tally.sole_message == message),
                count: count(&shares),
                level: shares.iter().map(|share| share.tally.level).max()?,
                first: earliest.first,
                last: shares.iter().map(|share| share.last).max_by_key(|last| (last.wall(), last.uptime()))?,
                nodes: distinct(0),
                sources: distinct(1),
                path: labels[labels_of(earliest.log)[2]].clone(),
            })
        };
        let mut rows: Vec<Row> = shares.into_iter().filter_map(row).collect();
        rows.sort_by_key(|row| row.first.merged_order());
        Self { rows }
    }

    pub fn write_text(&self, has_colour: bool, out: &mut dyn Write) -> io::Result<()> {
        let names = |names: &[String]| match names {
            [] => "-".into(),
            [_] | [_, _] => names.join(","),
            [first, others @ ..] => format!("{first},+{}", others.len()),
        };
        let cells = |row: &Row| {
            [row.count.to_string(), time(row.first), time(row.last), names(&row.nodes), names(&row.sources)]
        };
        let header = ["COUNT", "FIRST", "LAST", "NODES", "SOURCES"].map(String::from);
        let mut widths = header.each_ref().map(String::len);
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(cells(row)) {
                *width = cell.len().clamp(*width, MAX_COLUMN_WIDTH);
            }
        }
        let columns = |[count, first, last, nodes, sources]: [String; 5]| {
            let [a, b, c, d, e] = widths;
            format!("{count:>a$} {first:b$} {last:c$} {nodes:d$} {sources:e$}")
        };
        writeln!(out, "{} LEVEL   TEMPLATE", columns(header))?;
        self.rows.iter().try_for_each(|row| {
            let ((dim, style), level) = (styles(row.level, has_colour), row.level.to_string());
            let text = if row.is_uniform { &row.example } else { &row.template };
            writeln!(out, "{dim}{}{dim:#} {style}{level:7} {text}{style:#}", columns(cells(row)))
        })
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.rows.iter().try_for_each(|row| {
            let row = json!({
                "template": row.template, "count": row.count, "level": row.level, "nodes": row.nodes, "sources": row.sources,
                "first": row.first.utc(), "last": row.last.utc(), "first_uptime_ms": row.first.uptime(), "last_uptime_ms": row.last.uptime(),
                "example": row.example, "path": row.path, "line": row.first.line,
            });
            writeln!(out, "{row}")
        })
    }
}

fn time(point: Point) -> String {
    match (point.utc(), point.uptime()) {
        (Some(time), _) => time.to_rfc3339_opts(SecondsFormat::Secs, true),
        (None, Some(uptime)) => format!("+{}s", uptime / 1000),
        (None, None) => "-".into(),
    }
}

/// Talos copies its own lines to several logs. Of a node's logs that have them at the same time, the fullest counts.
fn count(shares: &[Share]) -> u64 {
    let mut total = 0;
    // For each node: until when the current stretch of copies goes, and each file's lines in it.
    let mut stretches: HashMap<usize, (Millis, BTreeMap<usize, u64>)> = HashMap::new();
    let fullest = |files: &BTreeMap<usize, u64>| files.values().copied().max().unwrap_or(0);
    for share in shares {
        let Some((first, last)) = share.first.wall().zip(share.last.wall()).filter(|_| share.tally.from_talos) else {
            total += share.tally.count;
            continue;
        };
        let (end, files) = stretches.entry(share.log.node).or_insert((last, BTreeMap::new()));
        if first - *end > crate::diagnose::MIRROR_TOLERANCE {
            total += fullest(&std::mem::take(files));
        }
        *end = last.max(*end);
        *files.entry(share.log.file).or_default() += share.tally.count;
    }
    total + stretches.values().map(|(_, files)| fullest(files)).sum::<u64>()
}
