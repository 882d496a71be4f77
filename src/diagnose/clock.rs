//! A node's logs disagree about the time. This puts them all on the clock that its service logs had at capture.

use chrono::{DateTime, Datelike};

use super::file::File;
use crate::model::BootTimes;
use crate::record::Stamp;
use crate::report::{Axis, Span, Time};
use crate::time::{DAY, MINUTE, Millis};
use crate::vocabulary::Source;

/// dmesg drifts by seconds. A larger difference from service events is the client's clock, which their ages use.
pub const MAX_DRIFT: Millis = 2 * MINUTE;

/// A place in the input, with its corrected time.
#[derive(Clone, Copy)]
pub struct Point {
    pub file: usize,
    pub order: u64,
    pub line: u64,
    pub time: Option<Stamp>,
}

impl Point {
    pub fn since(self, earlier: Point) -> Option<Millis> {
        self.time?.since(earlier.time?)
    }

    /// Within a file its order decides, since stamps step back and may be missing.
    pub fn is_after(self, other: Point) -> bool {
        if self.file == other.file { self.order > other.order } else { self.since(other).is_some_and(|gap| gap > 0) }
    }

    pub fn wall(self) -> Option<Millis> {
        wall(self.time?)
    }

    pub fn uptime(self) -> Option<Millis> {
        if let Some(Stamp::Uptime(uptime)) = self.time { Some(uptime) } else { None }
    }

    /// Its place among the lines of all logs. What has no date comes last.
    pub fn merged_order(self) -> (Millis, usize, u64) {
        (self.wall().unwrap_or(Millis::MAX), self.file, self.order)
    }

    pub fn utc(self) -> Option<Time> {
        utc(self.wall()?)
    }

    pub fn span_to(self, last: Point) -> Span {
        let (axis, from, to) = match (self.time, last.time) {
            (Some(Stamp::Wall(from)), Some(Stamp::Wall(to))) => (Axis::Utc, from, to),
            (Some(Stamp::Uptime(from)), Some(Stamp::Uptime(to))) => (Axis::Uptime, from, to),
            _ => (Axis::Line, self.line.cast_signed(), last.line.cast_signed()),
        };
        Span { axis, start: from.min(to), end: from.max(to) }
    }
}

/// Only years of four digits, which is what RFC 3339 allows.
pub fn utc(time: Millis) -> Option<Time> {
    DateTime::from_timestamp_millis(time).filter(|time| (0..=9999).contains(&time.year()))
}

pub fn wall(stamp: Stamp) -> Option<Millis> {
    if let Stamp::Wall(time) = stamp { Some(time) } else { None }
}

#[derive(Default)]
pub struct Clock {
    pub capture: Option<Millis>,
    pub boot: Option<Millis>,
    /// dmesg's time, and how far it ran ahead of the corrected clock then.
    pub offsets: Vec<(Millis, Millis)>,
    /// NTP steps, by dmesg's time.
    pub steps: Vec<(Millis, Millis)>,
    /// How far the ages of service events put them behind.
    pub client_skew: Millis,
    /// What lends klog lines their year.
    pub latest: Option<Millis>,
}

impl Clock {
    pub fn times(&self) -> BootTimes {
        BootTimes { capture: self.capture, boot: self.boot }
    }

    pub fn uptime(&self) -> Option<Millis> {
        self.times().uptime()
    }

    pub fn dmesg_offset(&self) -> Option<Millis> {
        self.offsets.last().map(|(_, offset)| *offset)
    }

    pub fn until_capture(&self, time: Stamp) -> Option<Millis> {
        match time {
            Stamp::Age(age) => Some(-age),
            _ => Some(self.capture? - wall(time)?),
        }
    }

    pub fn correct(&self, stamp: Stamp, file: &File) -> Stamp {
        match stamp {
            Stamp::Yearless(time) => self.latest.and_then(|latest| with_year(time, latest)).map_or(stamp, Stamp::Wall),
            _ if file.is_paste() => stamp,
            Stamp::Wall(time) if file.is(&Source::Dmesg) => Stamp::Wall(time - self.offset_at(time)),
            Stamp::Wall(time) => Stamp::Wall(self.after_steps(time)),
            Stamp::Age(age) => self
                .capture
                .map_or(stamp, |capture| Stamp::Wall(self.after_steps(capture + age + self.client_skew).min(capture))),
            Stamp::Uptime(uptime) => self.boot.map_or(stamp, |boot| Stamp::Wall(boot + uptime)),
        }
    }

    pub fn offset_at(&self, time: Millis) -> Millis {
        let next = self.offsets.partition_point(|(at, _)| *at < time);
        let neighbours = self.offsets[next.saturating_sub(1)..].iter().take(2);
        neighbours.min_by_key(|(at, _)| (at - time).abs()).map_or(0, |(_, offset)| *offset)
    }

    /// A step forward leaves a hole in the service logs' times, and what lies before the hole is early by the step.
    /// After a step back the times overlap, and only those past the capture can be told apart.
    pub fn after_steps(&self, time: Millis) -> Millis {
        self.steps.iter().fold(time, |time, &(at, step)| {
            let is_before = if step > 0 {
                time < at - self.offset_at(at) - step / 2
            } else {
                self.capture.is_some_and(|capture| time > capture + MINUTE)
            };
            // Pod logs outlive a reboot, and theirs was another clock.
            let is_this_boot = self.boot.is_none_or(|boot| time + step >= boot - MAX_DRIFT);
            if is_before && is_this_boot { time + step } else { time }
        })
    }
}

/// The latest year that does not put the line in the future.
fn with_year(yearless: Millis, latest: Millis) -> Option<Millis> {
    let (time, year) = (utc(yearless)?, utc(latest + DAY)?.year());
    (year - 4..=year)
        .rev()
        .filter_map(|year| Some(time.with_year(year)?.timestamp_millis()))
        .find(|time| *time <= latest + DAY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn klog_lines_from_december_belong_to_last_year() {
        let time = |text| crate::record::rfc3339(text).unwrap();
        assert_eq!(
            with_year(time("2000-12-31T23:00:00Z"), time("2025-01-01T01:00:00Z")),
            Some(time("2024-12-31T23:00:00Z"))
        );
        assert_eq!(
            with_year(time("2000-01-01T00:30:00Z"), time("2025-01-01T01:00:00Z")),
            Some(time("2025-01-01T00:30:00Z"))
        );
    }
}
