//! `--node`, `--since`, `--until` and `--ignore`.

use std::str::FromStr;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};

use super::clock::Point;
use super::dossier::Dossier;
use super::file::{NAMELESS, NodeId};
use super::nodes::Node;
use crate::error::{Error, Result};
use crate::time::{self, DAY, Millis};
use crate::{record, text};

/// A time as people type it.
#[derive(Clone, Copy)]
pub enum Moment {
    At(Millis),
    /// The whole day: its start for `--since`, its end for `--until`.
    Day(Millis),
    BeforeCapture(Millis),
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(typed: &str) -> std::result::Result<Self, String> {
        let typed = typed.trim();
        let millis = |time: NaiveDateTime| time.and_utc().timestamp_millis();
        let zoneless = typed.trim_end_matches(" UTC").trim_end_matches('Z').replace('T', " ");
        let in_utc = || {
            ["%F %T%.f", "%F %R"]
                .iter()
                .find_map(|format| NaiveDateTime::parse_from_str(&zoneless, format).ok())
                .map(millis)
        };
        let day =
            || NaiveDate::parse_from_str(typed, "%F").ok().map(|day| Self::Day(millis(day.and_time(NaiveTime::MIN))));
        let age = || {
            time::duration(&typed.trim_end_matches("ago").replace(' ', "").replace("min", "m"))
                .map(|age| Self::BeforeCapture(age.abs()))
        };
        record::rfc3339(typed).or_else(in_utc).map(Self::At).or_else(day).or_else(age).ok_or_else(|| {
            "write a time like 2025-02-27T02:00:00Z or \"2025-02-27 02:00\" (UTC), a date like 2025-02-27, or an age before capture like 2h".into()
        })
    }
}

#[derive(Clone, Default)]
pub struct Filter {
    pub nodes: Vec<String>,
    pub since: Option<Moment>,
    pub until: Option<Moment>,
    pub ignored: Vec<String>,
    /// It may lack a node that is asked for, and is compared subject by subject.
    pub is_baseline: bool,
}

/// A [`Filter`] as it applies to one input.
pub struct Selection {
    nodes: Vec<NodeId>,
    since: Millis,
    until: Millis,
}

impl Filter {
    pub fn is_narrowing(&self) -> bool {
        !self.nodes.is_empty() || self.since.is_some() || self.until.is_some()
    }

    pub fn resolve(&self, dossier: &Dossier) -> Result<Selection> {
        let find = |name: &String| {
            let unknown = || {
                Error::new(format!("the input has no node `{name}`{}", text::suggestion(name, dossier.nodes.names())))
            };
            dossier.nodes.find(name).or(self.is_baseline.then_some(NAMELESS)).ok_or_else(unknown)
        };
        let last_lines = || {
            dossier
                .logs
                .iter()
                .filter_map(|log| dossier.point(log.file, log.node, log.track.last_stamped?).wall())
                .max()
        };
        let resolve = |moment: Option<Moment>, open: Millis, into_day: Millis| match moment {
            None => Ok(open),
            Some(moment) => {
                let end = dossier.last_capture().or_else(last_lines);
                let end = end.ok_or_else(|| Error::new("--since and --until need dates, and the input has none"))?;
                Ok(match moment {
                    Moment::At(time) => time,
                    Moment::Day(start) => start + into_day,
                    Moment::BeforeCapture(age) => end - age,
                })
            }
        };
        let (since, until) = (resolve(self.since, Millis::MIN, 0)?, resolve(self.until, Millis::MAX, DAY - 1)?);
        if since > until {
            return Err(Error::new("--since is later than --until, so nothing is left"));
        }
        Ok(Selection { nodes: self.nodes.iter().map(find).collect::<Result<_>>()?, since, until })
    }
}

impl Selection {
    pub fn has_node(&self, node: NodeId) -> bool {
        self.nodes.is_empty() || node == NAMELESS || self.nodes.contains(&node)
    }

    pub fn nodes<'a>(&'a self, dossier: &'a Dossier) -> impl Iterator<Item = (NodeId, &'a Node<'a>)> {
        dossier.nodes.iter().enumerate().filter(|(id, _)| self.has_node(*id))
    }

    /// What has no time cannot be ruled out.
    pub fn touches(&self, first: Point, last: Point) -> bool {
        last.wall().is_none_or(|last| last >= self.since) && first.wall().is_none_or(|first| first <= self.until)
    }

    pub fn has_time(&self, time: Millis) -> bool {
        (self.since..=self.until).contains(&time)
    }
}
