//! Every line of every log on one clock, for `talosdiag logs`.

use std::collections::HashMap;

use super::dossier::Dossier;
use super::filter::Filter;
use crate::error::Result;
use crate::record::Record;
use crate::report::Time;
use crate::time::{Millis, SECOND};
use crate::vocabulary::Source;

/// After correction, two logs still differ by about the second that service events are rounded to.
pub const MIRROR_TOLERANCE: Millis = 3 * SECOND;

/// How many printings of one message are kept to compare with.
const MAX_PRINTINGS: usize = 64;

/// When a message was printed, and the files that this printing already stands for.
type Printing = (Millis, Vec<usize>);

pub struct LogLine<'a> {
    pub time: Option<Time>,
    pub uptime: Option<Millis>,
    pub node: Option<&'a str>,
    pub source: &'a str,
    pub path: &'a str,
    pub line: u64,
    pub record: &'a Record,
    pub hidden: Option<crate::secret::Hidden>,
}

/// Tables are read as lines, but are no logs.
pub fn is_printed(file: &super::file::File) -> bool {
    !matches!(file.source(), Some(Source::Summary | Source::Mounts))
}

/// Lines with a date come first, by time. The others follow in their own order, unless a time limit rules them out.
pub fn merged_log<'a>(
    dossier: &'a Dossier,
    filter: &Filter,
    is_wanted_source: impl Fn(&str) -> bool,
) -> Result<Vec<LogLine<'a>>> {
    let selection = filter.resolve(dossier)?;
    let has_time_limit = filter.since.is_some() || filter.until.is_some();
    let mut lines = Vec::new();
    for log in dossier.logs.iter().filter(|log| selection.has_node(log.node)) {
        let file = &dossier.files[log.file];
        let source = file.label();
        if !is_wanted_source(source) || !is_printed(file) {
            continue;
        }
        for kept in &log.track.records {
            let point = dossier.point(log.file, log.node, kept.at);
            if point.wall().map_or(!has_time_limit, |time| selection.has_time(time)) {
                let (node, path) = (dossier.nodes[log.node].name, file.entry.path.as_str());
                lines.push((
                    point,
                    LogLine {
                        time: point.utc(),
                        uptime: point.uptime(),
                        node,
                        source,
                        path,
                        line: point.line,
                        record: &kept.record,
                        hidden: file.scanned.hidden.at(point.line),
                    },
                ));
            }
        }
    }
    lines.sort_by_key(|(point, _)| point.merged_order());

    let mut printed: HashMap<_, Vec<Printing>> = HashMap::new();
    lines.retain(|(point, line)| {
        let Some(time) = point.wall().filter(|_| line.record.from_talos) else { return true };
        let recent = printed.entry((line.node, &line.record.message)).or_default();
        recent.retain(|(at, _)| time - at <= MIRROR_TOLERANCE);
        match recent.iter_mut().rev().find(|(_, files)| !files.contains(&point.file)) {
            Some((_, files)) => {
                files.push(point.file);
                false
            }
            None => {
                recent.drain(..recent.len().saturating_sub(MAX_PRINTINGS));
                recent.push((time, vec![point.file]));
                true
            }
        }
    });
    Ok(lines.into_iter().map(|(_, line)| line).collect())
}
