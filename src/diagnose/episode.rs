//! Runs from all of a node's logs, joined into bursts and episodes.

use std::collections::BTreeMap;

use super::clock::Point;
use super::dossier::Dossier;
use super::file::Log;
use super::filter::Selection;
use crate::record::Stamp;
use crate::scan::{EPISODE_GAP, Run, Series};
use crate::time::Millis;

#[derive(Clone)]
pub struct Episode {
    pub first: Point,
    pub last: Point,
    /// The last pause between two attempts.
    pub pause: Option<Millis>,
    pub is_dense: bool,
    /// First, last and count.
    pub runs: Vec<(Point, Point, u64)>,
}

impl Episode {
    pub fn of_series<'a>(
        dossier: &'a Dossier,
        selection: &'a Selection,
        log: &'a Log,
        series: &'a Series,
    ) -> impl Iterator<Item = Self> {
        let of_run = move |run: &Run| {
            let (first, last) =
                (dossier.point(log.file, log.node, run.first), dossier.point(log.file, log.node, run.last));
            let pause = run.pause.filter(|pause| *pause <= EPISODE_GAP);
            selection.touches(first, last).then(|| Self {
                first,
                last,
                pause,
                is_dense: run.is_dense,
                runs: vec![(first, last, run.count)],
            })
        };
        series.runs.iter().filter_map(of_run)
    }

    /// The file with the most lines, and their number: an event that several logs mirror counts once.
    pub fn fullest_file(&self) -> (usize, u64) {
        let mut by_file = BTreeMap::new();
        self.runs.iter().for_each(|(first, _, count)| *by_file.entry(first.file).or_default() += count);
        by_file.into_iter().max_by_key(|(_, count)| *count).unwrap_or_default()
    }

    pub fn count(&self) -> u64 {
        self.fullest_file().1
    }

    pub fn duration(&self) -> Option<Millis> {
        self.last.since(self.first)
    }

    /// Its first and its last line, each as an episode.
    pub fn ends(&self) -> [Self; 2] {
        [self.first, self.last].map(|end| Self { first: end, last: end, runs: Vec::new(), ..*self })
    }

    pub fn holds(&self, point: Point) -> bool {
        self.runs
            .iter()
            .any(|(first, last, _)| first.file == point.file && (first.order..=last.order).contains(&point.order))
    }

    /// Nothing when the times cannot be compared.
    pub fn is_within(&self, margin: Millis, first: Point, last: Point) -> Option<bool> {
        Some(first.since(self.last)? <= margin && self.first.since(last)? <= margin)
    }
}

/// Oldest first, and those without a time last.
pub fn join(mut parts: Vec<Episode>, gap: Millis) -> Vec<Episode> {
    parts.sort_by_key(|part| {
        let time = match part.first.time {
            Some(Stamp::Uptime(time)) => (0, time),
            Some(Stamp::Yearless(time)) => (1, time),
            Some(Stamp::Wall(time)) => (2, time),
            Some(Stamp::Age(time)) => (3, time),
            None => (4, 0),
        };
        (time, part.first.file, part.first.order)
    });
    let mut joined: Vec<Episode> = Vec::new();
    for part in parts {
        match joined.last_mut() {
            Some(episode) if part.first.since(episode.last).is_some_and(|pause| pause <= gap) => {
                if part.last.since(episode.last).is_none_or(|later| later >= 0) {
                    (episode.last, episode.pause) = (part.last, part.pause.or(episode.pause));
                }
                episode.is_dense |= part.is_dense;
                episode.runs.extend(part.runs);
            }
            _ => joined.push(part),
        }
    }
    // A large bundle has a great many of these lists, and most hold one item.
    joined.iter_mut().for_each(|episode| episode.runs.shrink_to_fit());
    joined.shrink_to_fit();
    joined
}
