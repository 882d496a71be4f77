//! Runs, not hits: what is kept of any number of lines about one thing in one log.

use std::collections::VecDeque;
use std::sync::Arc;

use super::peaks::Peaks;
use super::window::Excerpt;
use crate::record::{CheckStatus, Stamp};
use crate::time::{MINUTE, Millis};

const RUN_GAP: Millis = MINUTE;
/// Longer than any retry of a Talos controller or a crash-looping pod.
pub const BURST_GAP: Millis = 6 * MINUTE;
pub const EPISODE_GAP: Millis = 30 * MINUTE;
/// Lines closer than this come from one attempt.
const SAME_ATTEMPT: Millis = 200;
const MAX_RUNS: usize = 96;
const MAX_BURST_SAMPLES: usize = 6;
const MAX_WORDINGS: usize = 6;

#[derive(Clone, Copy, Debug, Default)]
pub struct At {
    /// Rises with time even where line numbers do not, as in service events.
    pub order: u64,
    pub line: u64,
    pub stamp: Option<Stamp>,
}

impl At {
    pub fn since(&self, earlier: &At) -> Option<Millis> {
        self.stamp?.since(earlier.stamp?)
    }
}

#[derive(Clone, Copy)]
pub struct Run {
    pub first: At,
    pub last: At,
    pub count: u64,
    /// The last pause between two attempts.
    pub pause: Option<Millis>,
    /// The signature's count was reached within its window.
    pub is_dense: bool,
}

#[derive(Clone, Default)]
pub struct Sample {
    pub at: At,
    pub excerpt: Arc<Excerpt>,
    /// A list, since even the smallest map weighs more than most lines.
    pub captures: Box<[(String, String)]>,
}

impl Sample {
    pub fn capture(&self, name: &str) -> Option<&String> {
        self.captures.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// A run within a burst opens a bar only where `--since` cuts the burst, so its context is not worth the memory.
    fn as_opening(&self, gap: Option<Millis>) -> Self {
        let excerpt = match gap {
            Some(0..=BURST_GAP) => Arc::new(self.excerpt.without_context()),
            _ => Arc::clone(&self.excerpt),
        };
        Self { at: self.at, excerpt, captures: Box::default() }
    }
}

#[derive(Default)]
pub struct Hit {
    pub sample: Sample,
    pub wording: usize,
    pub magnitude: Option<f64>,
    pub check: Option<CheckStatus>,
    /// A number of lines, and the time in which they must occur.
    pub density: Option<(u64, Millis)>,
    /// Whether more than the first and last line are worth keeping.
    pub is_notable: bool,
    /// If it may open a bar on the timeline: the least pause before it that lets it.
    pub opens_after: Option<Millis>,
}

#[derive(Default)]
pub struct Series {
    pub runs: Vec<Run>,
    pub last: Sample,
    /// The health check report that the last line belongs to.
    pub check: Option<CheckStatus>,
    /// The program's errors just before the last line.
    pub earlier_errors: Vec<Sample>,
    wordings: Vec<(usize, Sample)>,
    bursts: Vec<Sample>,
    /// The line with the largest measure.
    pub worst: Option<(f64, Sample)>,
    pub peaks: Peaks,
    /// The first line of each run.
    pub openings: Vec<Sample>,
    recent: VecDeque<At>,
}

impl Series {
    pub fn add(&mut self, hit: Hit) {
        let at = hit.sample.at;
        let is_dense = hit.density.is_none_or(|density| self.reaches(at, density));
        let gap = self.runs.last().and_then(|run| at.since(&run.last));
        let pause = gap.filter(|gap| *gap >= SAME_ATTEMPT);
        let turns_dense = is_dense && self.runs.last().is_some_and(|run| !run.is_dense);
        match self.runs.last_mut() {
            Some(run) if gap.is_none_or(|gap| gap.abs() <= RUN_GAP) => {
                *run = Run {
                    last: at,
                    count: run.count + 1,
                    pause: pause.or(run.pause),
                    is_dense: is_dense || run.is_dense,
                    ..*run
                };
            }
            _ => {
                self.start_run(Run { first: at, last: at, count: 1, pause, is_dense });
                let opens = hit.opens_after.is_some_and(|least| gap.is_none_or(|gap| !(0..least).contains(&gap)));
                self.openings.extend(opens.then(|| hit.sample.as_opening(gap)));
            }
        }
        if let Some(magnitude) = hit.magnitude {
            self.peaks.add(at, magnitude);
        }
        if hit.is_notable && (turns_dense || (is_dense && gap.is_some_and(|gap| gap > BURST_GAP))) {
            if self.bursts.len() == MAX_BURST_SAMPLES {
                self.bursts.remove(1);
            }
            self.bursts.push(hit.sample.clone());
        }
        let wanted_wordings = if hit.is_notable { MAX_WORDINGS } else { 1 };
        if self.wordings.len() < wanted_wordings && self.wordings.iter().all(|(known, _)| *known != hit.wording) {
            self.wordings.push((hit.wording, hit.sample.clone()));
        }
        if let Some(magnitude) =
            hit.magnitude.filter(|magnitude| self.worst.as_ref().is_none_or(|(worst, _)| magnitude > worst))
        {
            self.worst = Some((magnitude, hit.sample.clone()));
        }
        (self.last, self.check) = (hit.sample, hit.check);
    }

    fn reaches(&mut self, at: At, (count, window): (u64, Millis)) -> bool {
        self.recent.push_back(at);
        if (self.recent.len() as u64) < count {
            return false;
        }
        self.recent.pop_front().is_some_and(|oldest| at.since(&oldest).is_none_or(|span| span <= window))
    }

    fn start_run(&mut self, run: Run) {
        if self.runs.len() == MAX_RUNS {
            let gap_before =
                |index: &usize| self.runs[*index].first.since(&self.runs[index - 1].last).map_or(0, Millis::abs);
            let closest = (1..MAX_RUNS).min_by_key(gap_before).unwrap_or(1);
            let later = self.runs.remove(closest);
            self.openings.retain(|opening| opening.at.order != later.first.order);
            let earlier = &mut self.runs[closest - 1];
            *earlier = Run {
                first: earlier.first,
                count: earlier.count + later.count,
                is_dense: earlier.is_dense || later.is_dense,
                ..later
            };
        }
        self.runs.push(run);
    }

    /// Most series hold one run and one sample, and a large bundle has a great many of them.
    pub fn shrink(&mut self) {
        self.runs.shrink_to_fit();
        self.wordings.shrink_to_fit();
        self.bursts.shrink_to_fit();
        self.openings.shrink_to_fit();
        self.peaks.finish();
        self.recent = VecDeque::new();
    }

    pub fn count(&self) -> u64 {
        self.runs.iter().map(|run| run.count).sum()
    }

    /// The most telling first: each kind of line, the last, the worst, then the latest bursts.
    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        let wordings = self.wordings.iter().map(|(_, sample)| sample);
        wordings.chain([&self.last]).chain(self.worst.iter().map(|(_, sample)| sample)).chain(self.bursts.iter().rev())
    }
}
