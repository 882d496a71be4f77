//! A finding's measure over time: a row for each node, all on one scale.

use crate::report::{Axis, Finding, Measure, Span};

const MAX_ROWS: usize = 12;
/// Values closer than one such part of the width share a stem.
const COLUMNS: f64 = 200.0;
/// So that the first and last stem are not taken for a frame.
const MARGIN: f64 = 5.0;

pub struct Plot<'a> {
    pub name: &'a str,
    pub range: Span,
    pub top: String,
    /// The worst node first.
    pub rows: Vec<Row<'a>>,
    pub rows_omitted: usize,
}

pub struct Row<'a> {
    pub node: Option<&'a str>,
    pub worst: String,
    /// A path in a box of 200 by 100.
    pub stems: String,
}

/// Nothing for a single value, which its quote shows better.
pub fn of(finding: &Finding) -> Option<Plot<'_>> {
    let measure = finding.measure.as_ref()?;
    let axis: Axis = finding.episodes.iter().find(|episode| !episode.peaks.is_empty())?.span.axis;
    let mut by_node = std::collections::BTreeMap::<_, Vec<(i64, f64)>>::new();
    for episode in finding.episodes.iter().filter(|episode| episode.span.axis == axis && !episode.peaks.is_empty()) {
        by_node.entry(episode.node.as_deref()).or_default().extend(&episode.peaks);
    }
    let times = || by_node.values().flatten().map(|(at, _)| *at);
    times().nth(1)?;
    let range = Span { axis, start: times().min()?, end: times().max()? };
    let worst = |peaks: &[(i64, f64)]| peaks.iter().map(|(_, value)| *value).fold(f64::MIN, f64::max);
    let mut nodes: Vec<_> = by_node.iter().map(|(node, peaks)| (*node, worst(peaks), peaks)).collect();
    nodes.sort_by(|a, b| b.1.total_cmp(&a.1));
    let top = Some(nodes.first()?.1).filter(|top| *top > 0.0)?;
    let rows = nodes.iter().take(MAX_ROWS).map(|&(node, worst, peaks)| Row {
        node,
        worst: amount(measure, worst),
        stems: stems(peaks, range, top),
    });
    Some(Plot {
        name: &measure.name,
        range,
        top: amount(measure, top),
        rows: rows.collect(),
        rows_omitted: nodes.len().saturating_sub(MAX_ROWS),
    })
}

fn stems(peaks: &[(i64, f64)], range: Span, top: f64) -> String {
    let mut heights = std::collections::BTreeMap::<i64, i64>::new();
    for (at, value) in peaks {
        let share = (at - range.start) as f64 / (range.end - range.start).max(1) as f64;
        let height = heights.entry((MARGIN + share * (COLUMNS - 2.0 * MARGIN)) as i64).or_default();
        *height = ((value / top * 100.0) as i64).max(*height).max(4);
    }
    heights.iter().map(|(column, height)| format!("M{column} 100v-{height}")).collect()
}

fn amount(measure: &Measure, value: f64) -> String {
    match value {
        _ if !measure.is_duration => format!("{}", (value * 100.0).round() / 100.0),
        ..1.0 => format!("{:.0} ms", value * 1000.0),
        ..120.0 => format!("{value:.1} s"),
        _ => crate::time::spoken((value * 1000.0) as i64),
    }
}
