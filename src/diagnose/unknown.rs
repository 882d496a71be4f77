//! Errors that no signature claimed, grouped and ranked.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::candidate::Candidate;
use super::dossier::{Dossier, NodeInput};
use super::episode::{self, Episode};
use super::evidence::Quoted;
use super::file::Log;
use super::filter::Selection;
use super::history::{BootHistory, Recovery};
use super::judge::Claimed;
use crate::record::{Level, Stamp, is_prose};
use crate::report::{Shows, Unknown};
use crate::scan::{self, EPISODE_GAP};
use crate::time::{HOUR, MINUTE, Millis};
use crate::vocabulary::{Severity, Source};

const MAX_LISTED: usize = 50;
const MAX_EVIDENCE: usize = 3;

/// The points that rank an error.
mod points {
    use super::{HOUR, MINUTE, Millis};

    pub const ONGOING: i32 = 10;
    /// For one that has stopped, by how long it has been quiet.
    pub const RECENT: [(Millis, i32); 3] = [(15 * MINUTE, 6), (HOUR, 4), (13 * HOUR, 2)];
    /// One for each doubling of its separate stretches, up to this.
    pub const MOST_FOR_REPEATS: u32 = 3;
    pub const LASTS_MINUTES: i32 = 2;
    pub const FATAL: i32 = 6;
    /// Also for Talos's own lines, whose level dmesg has lost.
    pub const ERROR: i32 = 3;
    pub const NOT_FROM_A_POD: i32 = 2;
    pub const BEGAN_WITH_A_PROBLEM: i32 = 4;
    pub const BOOT_NOISE: i32 = -8;
}

type UnknownLines<'a> = Vec<(&'a Log<'a>, &'a scan::Unknown)>;

struct Group<'a> {
    template: &'a str,
    /// The most pressing first.
    origins: Vec<(Weighed, UnknownLines<'a>)>,
}

struct Weighed {
    score: i32,
    is_ongoing: bool,
    episodes: Vec<Episode>,
}

/// Also gives the number of lines that the list leaves out.
pub fn rank(
    dossier: &Dossier,
    selection: &Selection,
    claimed: &Claimed,
    candidates: &[Candidate],
) -> (Vec<Unknown>, u64) {
    let mut by_template: BTreeMap<&str, BTreeMap<NodeInput, UnknownLines>> = BTreeMap::new();
    let mut histories = HashMap::new();
    let mut omitted = 0;
    for log in dossier.logs.iter().filter(|log| selection.has_node(log.node)) {
        let origin = dossier.origin(log.file, log.node);
        omitted += log.track.dropped_unknown;
        for (template, unknown) in &log.track.unknown {
            let is_listed = dossier.files[log.file].scanned.pasted.is_long || !is_remark(dossier, log, unknown);
            if !dossier.is_superseded(log, &unknown.series)
                && is_listed
                && !unknown.yields_to.iter().any(|signature| claimed.contains(&(*signature, origin)))
            {
                by_template.entry(template).or_default().entry(origin).or_default().push((log, unknown));
                histories.entry(origin).or_insert_with(|| BootHistory::new(dossier, origin));
            }
        }
    }
    let mut open: HashMap<NodeInput, Vec<&Episode>> = HashMap::new();
    let problems = candidates
        .iter()
        .filter(|candidate| candidate.signature.severity >= Severity::Warning)
        .flat_map(|candidate| &candidate.occurrences);
    for occurrence in problems.filter(|occurrence| occurrence.state.is_open()) {
        open.entry(occurrence.origin).or_default().extend(occurrence.episodes.last());
    }

    let by_template: Vec<_> = by_template.into_iter().collect();
    let mut groups: Vec<Group> = by_template
        .into_par_iter()
        .filter_map(|(template, origins)| {
            let weighed = origins.into_iter().filter_map(|(origin, traces)| {
                Some((
                    weigh(&histories[&origin], &traces, selection, open.get(&origin).map_or(&[], Vec::as_slice))?,
                    traces,
                ))
            });
            let mut origins: Vec<_> = weighed.collect();
            origins.sort_by_key(|(weighed, _)| Reverse(weighed.score));
            (!origins.is_empty()).then_some(Group { template, origins })
        })
        .collect();
    groups.sort_by_cached_key(|group| {
        (Reverse(group.origins[0].0.score), Reverse(group.episodes().filter_map(|episode| episode.last.wall()).max()))
    });
    omitted += groups.iter().skip(MAX_LISTED).map(Group::count).sum::<u64>();
    (groups.iter().take(MAX_LISTED).map(|group| group.row(dossier)).collect(), omitted)
}

/// Of all errors, listed or not. Nothing if a log had too many to keep.
pub fn template_hashes(dossier: &Dossier) -> Option<std::collections::HashSet<u64>> {
    let tracks = || dossier.logs.iter().map(|log| log.track);
    let kept = tracks().flat_map(|track| track.unknown.keys()).map(|template| scan::template_hash(template));
    let is_whole = tracks().all(|track| track.dropped_templates.len() < scan::MAX_DROPPED_TEMPLATES);
    is_whole.then(|| kept.chain(tracks().flat_map(|track| track.dropped_templates.iter().copied())).collect())
}

/// Recent, persistent, severe, and near an open finding. A bare count earns nothing.
fn weigh(history: &BootHistory, traces: &UnknownLines, selection: &Selection, open: &[&Episode]) -> Option<Weighed> {
    let (dossier, origin) = (history.dossier, history.origin);
    let runs = traces.iter().flat_map(|(log, unknown)| Episode::of_series(dossier, selection, log, &unknown.series));
    let episodes = episode::join(runs.collect(), EPISODE_GAP);
    let last = episodes.last()?;
    let is_boot_noise = history.is_boot_noise(last, &Recovery::default());
    let repeats = last.count() >= 3 && last.duration().is_none_or(|duration| duration >= MINUTE);
    let may_go_on = |(log, unknown): &(&Log, &scan::Unknown)| {
        !is_remark(dossier, log, unknown) && !is_overcome(dossier, log, unknown)
    };
    let is_ongoing = !is_boot_noise
        && traces.iter().any(may_go_on)
        && (repeats || origin.paste.is_some())
        && history.going_on(last, 5 * MINUTE).is_some();

    let began_with = |problem: &&Episode| {
        episodes.iter().any(|episode| episode.first.since(problem.first).is_some_and(|gap| gap.abs() <= 2 * MINUTE))
    };
    let stretches: usize = episodes.iter().map(|episode| episode.runs.len()).sum();
    let bonuses = [
        (last.duration().is_some_and(|duration| duration > 5 * MINUTE), points::LASTS_MINUTES),
        (open.iter().any(began_with), points::BEGAN_WITH_A_PROBLEM),
        (is_boot_noise, points::BOOT_NOISE),
    ];
    let score = if is_ongoing { points::ONGOING } else { recency(dossier.time_after(origin, last.last)) }
        + stretches.ilog2().min(points::MOST_FOR_REPEATS).cast_signed()
        + traces.iter().map(|(log, unknown)| gravity(dossier.files[log.file].source(), unknown)).max()?
        + bonuses.iter().filter(|(applies, _)| *applies).map(|(_, points)| points).sum::<i32>();
    Some(Weighed { score, is_ongoing, episodes })
}

/// The reporter's own words. In a long paste they are still listed, since a log can hold such a sentence too.
fn is_remark(dossier: &Dossier, log: &Log, unknown: &scan::Unknown) -> bool {
    dossier.files[log.file].is_paste()
        && unknown.level.is_none()
        && !unknown.from_talos
        && is_prose(&unknown.series.last.excerpt.text)
}

/// The tool went on to succeed. That says nothing about a node's own log, pasted beside its output.
fn is_overcome(dossier: &Dossier, log: &Log, unknown: &scan::Unknown) -> bool {
    let at = unknown.series.last.at;
    let is_from_node = unknown.from_talos || matches!(at.stamp, Some(Stamp::Uptime(_)));
    !is_from_node && dossier.files[log.file].scanned.pasted.outcome.succeeds_after(at.order)
}

fn recency(quiet: Option<Millis>) -> i32 {
    points::RECENT
        .iter()
        .find(|(within, _)| quiet.is_some_and(|quiet| quiet <= *within))
        .map_or(0, |(_, points)| *points)
}

fn gravity(source: Option<&Source>, unknown: &scan::Unknown) -> i32 {
    let level = match unknown.level {
        Some(Level::Fatal) => points::FATAL,
        level if level == Some(Level::Error) || unknown.from_talos => points::ERROR,
        _ => 0,
    };
    level + if source.is_some_and(Source::is_pod) { 0 } else { points::NOT_FROM_A_POD }
}

impl Group<'_> {
    fn episodes(&self) -> impl Iterator<Item = &Episode> {
        self.origins.iter().flat_map(|(weighed, _)| &weighed.episodes)
    }

    fn count(&self) -> u64 {
        self.episodes().map(Episode::count).sum()
    }

    fn row(&self, dossier: &Dossier) -> Unknown {
        let traces = || self.origins.iter().flat_map(|(_, traces)| traces);
        let lasts = traces().map(|(log, unknown)| Quoted::from_log(log, &unknown.series.last, Shows::Failure));
        let repeated = traces().filter(|(_, unknown)| unknown.series.count() > 1);
        let firsts = repeated
            .filter_map(|(log, unknown)| Some(Quoted::from_log(log, unknown.series.samples().next()?, Shows::Failure)));
        let evidence: Vec<_> =
            lasts.take(MAX_EVIDENCE - 1).chain(firsts.take(1)).map(|quoted| quoted.evidence(dossier)).collect();
        let mut nodes: Vec<_> = traces().map(|(log, _)| log.node).collect();
        nodes.sort_unstable();
        nodes.dedup();
        Unknown {
            // A whole line until it is masked, and only then reduced to its template.
            template: evidence.first().map(|evidence| evidence.text.clone()).unwrap_or_default(),
            count: self.count(),
            ongoing: self.origins.iter().any(|(weighed, _)| weighed.is_ongoing),
            nodes: nodes.into_iter().filter_map(|node| dossier.nodes[node].owned_name()).collect(),
            first: self.episodes().filter_map(|episode| episode.first.utc()).min(),
            last: self.episodes().filter_map(|episode| episode.last.utc()).max(),
            evidence,
            provenance: Default::default(),
            change: None,
            template_hash: scan::template_hash(self.template),
        }
    }
}
