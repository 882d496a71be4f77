//! The timeline: a static chart for each kind of clock.

use std::collections::BTreeSet;

use chrono::DateTime;

use super::words::clock;
use crate::redact::Report;
use crate::report::{Axis, Contents, Finding, MarkKind, Span, State};
use crate::time::spoken;

/// Past this many episodes in the report, those of a finding on one node are drawn as one.
const MAX_EPISODES: usize = 60_000;
/// In per cent of the width, so that a single line shows.
const THINNEST_BAR: f64 = 0.35;
const SIGN_WIDTH: f64 = 2.0;
const TICKS: i64 = 4;

pub const MARKS: [(MarkKind, &str, &str); 9] = [
    (MarkKind::Boot, "▲", "boot"),
    (MarkKind::Ready, "●", "ready"),
    (MarkKind::Bootstrap, "★", "bootstrap"),
    (MarkKind::ConfigChange, "◆", "config change"),
    (MarkKind::Upgrade, "↑", "upgrade"),
    (MarkKind::Shutdown, "■", "shutdown or reboot"),
    (MarkKind::Restart, "↻", "service restart"),
    (MarkKind::ClockStep, "±", "clock step"),
    (MarkKind::Capture, "▼", "capture"),
];

/// Left edge and width, in per cent.
pub type Bar = (f64, f64);

pub struct Chart<'a> {
    pub range: Span,
    pub ticks: Vec<(f64, String)>,
    pub marks: Vec<(f64, &'static str, &'static str)>,
    pub lanes: Vec<(&'a Finding, Vec<Bar>)>,
    /// For each log name: what it covers on every node.
    pub logs: Vec<(&'a str, Vec<Bar>)>,
}

pub fn charts(report: &Report) -> Vec<Chart<'_>> {
    let drawn = || report.findings.iter().filter(|finding| finding.state != State::Harmless);
    let axes: BTreeSet<Axis> = drawn()
        .flat_map(|finding| &finding.episodes)
        .map(|episode| episode.span.axis)
        .chain(report.captured.map(|_| Axis::Utc))
        .collect();
    let chart = |axis: Axis| {
        let range = range_of(report, axis)?;
        let lane = |finding| Some((finding, bars(range, Finding::spans(finding)))).filter(|(_, bars)| !bars.is_empty());
        let mark = |mark: &crate::report::Mark| {
            let (_, sign, name) = MARKS.iter().find(|(kind, ..)| *kind == mark.kind && mark.span.axis == axis)?;
            Some((percent(range, mark.span.start).round(), *sign, *name))
        };
        let mut marks: Vec<_> = report.marks.iter().filter_map(mark).collect();
        marks.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)));
        marks.dedup();
        // Different signs on one spot stand side by side.
        let mut free = 0.0_f64;
        for (left, ..) in &mut marks {
            *left = left.max(free.min(*left + 2.0 * SIGN_WIDTH));
            free = *left + SIGN_WIDTH;
        }
        let names: BTreeSet<&str> =
            report.coverage.iter().filter(|log| log.span.axis == axis).map(|log| log_name(&log.path)).collect();
        let covered = |name| {
            (name, bars(range, report.coverage.iter().filter(|log| log_name(&log.path) == name).map(|log| log.span)))
        };
        Some(Chart {
            range,
            ticks: ticks(range),
            marks,
            lanes: drawn().filter_map(lane).collect(),
            logs: names.into_iter().take(40).map(covered).collect(),
        })
    };
    axes.into_iter().filter_map(chart).collect()
}

impl Finding {
    fn spans(&self) -> impl Iterator<Item = Span> {
        self.episodes.iter().map(|episode| episode.span)
    }
}

impl Chart<'_> {
    pub fn caption(&self) -> &'static str {
        match self.range.axis {
            Axis::Utc => "UTC",
            Axis::Uptime => "Time since boot",
            Axis::Line => "In order of line, since these have no times",
        }
    }
}

pub fn log_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// What the logs and marks cover. A state that is months old is drawn from the left edge instead of widening it.
fn range_of(report: &Report, axis: Axis) -> Option<Span> {
    let context = report.coverage.iter().map(|log| log.span).chain(report.marks.iter().map(|mark| mark.span));
    let ends = report
        .findings
        .iter()
        .flat_map(Finding::spans)
        .map(|span| if axis == Axis::Utc { Span { start: span.end, ..span } } else { span });
    let spans =
        context.chain(ends).chain([Span { axis: Axis::Line, start: 1, end: 1 }]).filter(|span| span.axis == axis);
    let whole = spans.reduce(|a, b| Span { axis, start: a.start.min(b.start), end: a.end.max(b.end) })?;
    let margin = ((whole.end - whole.start) / 50).max(if axis == Axis::Line { 1 } else { 1000 });
    Some(Span { axis, start: whole.start - margin, end: whole.end + margin })
}

fn percent(range: Span, value: i64) -> f64 {
    ((value - range.start) as f64 * 100.0 / (range.end - range.start) as f64).clamp(0.0, 100.0)
}

/// Bars that touch are joined, which bounds their number however many nodes there are.
fn bars(range: Span, spans: impl Iterator<Item = Span>) -> Vec<Bar> {
    let mut spans: Vec<_> = spans.filter(|span| span.axis == range.axis).collect();
    spans.sort_by_key(|span| span.start);
    let mut bars: Vec<Bar> = Vec::new();
    for span in spans {
        let left = percent(range, span.start);
        let right = percent(range, span.end).max(left + THINNEST_BAR);
        match bars.last_mut() {
            Some((start, width)) if left <= *start + *width => *width = width.max(right - *start),
            _ => bars.push((left, right - left)),
        }
    }
    bars
}

fn ticks(range: Span) -> Vec<(f64, String)> {
    let tick = |index: i64| {
        let value = range.start + (range.end - range.start) / (2 * TICKS) * (2 * index + 1);
        let label = match range.axis {
            Axis::Utc => DateTime::from_timestamp_millis(value)
                .and_then(|time| Some(clock(&time).get(5..16)?.to_owned()))
                .unwrap_or_default(),
            Axis::Uptime => spoken(value),
            Axis::Line => format!("line {}", value.max(1)),
        };
        (percent(range, value), label)
    };
    let mut ticks: Vec<_> = (0..TICKS).map(tick).collect();
    ticks.dedup_by(|a, b| a.1 == b.1);
    ticks
}

pub fn is_thinned(report: &Contents) -> bool {
    report.findings.iter().map(|finding| finding.episodes.len()).sum::<usize>() > MAX_EPISODES
}
