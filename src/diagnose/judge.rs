//! Decides which matches count: versions, roles, `with` and `unless`, counts, and start-up noise.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::dossier::{Dossier, NodeInput};
use super::episode::{self, Episode};
use super::file::Log;
use super::filter::Selection;
use super::history::{BootHistory, Recovery};
use super::index::{ConditionMatch, Index, Trace};
use super::occurrence::Occurrence;
use super::state;
use crate::scan::{BURST_GAP, EPISODE_GAP, Sample, is_logged_once};
use crate::signature::{Condition, Database, List, Signature, SignatureId};

/// The signatures whose conditions held for each node of each input, and which therefore keep their lines.
pub type Claimed = HashSet<(SignatureId, NodeInput)>;

pub fn find<'a>(
    database: &'a Database,
    dossier: &'a Dossier,
    index: &Index<'a>,
    selection: &Selection,
) -> (Vec<Occurrence<'a>>, Claimed) {
    let mut claimed = Claimed::new();
    let mut occurrences = Vec::new();
    let mut histories = HashMap::new();
    // Specific signatures go first, since general ones get only the lines that those leave.
    for is_general in [false, true] {
        let owners = index.0.iter().filter(|(owner, _)| {
            owner.list == List::Match && database.signatures[owner.signature].general == is_general
        });
        let on_nodes = owners.flat_map(|(owner, by_node)| {
            by_node.iter().filter(|(node, _)| selection.has_node(**node)).map(|(_, seen)| (owner.signature, seen))
        });
        let candidates: Vec<_> = on_nodes.flat_map(|(signature, seen)| by_subject(signature, seen, &claimed)).collect();
        for candidate in &candidates {
            histories.entry(candidate.origin).or_insert_with(|| BootHistory::new(dossier, candidate.origin));
        }
        let judge = |candidate: Occurrence<'a>| {
            let (signature, history) = (&database.signatures[candidate.signature], &histories[&candidate.origin]);
            judge(signature, candidate, index, history, selection)
        };
        let judged: Vec<_> = candidates.into_par_iter().filter_map(judge).collect();
        claimed.extend(judged.iter().map(|occurrence| (occurrence.signature, occurrence.origin)));
        occurrences.extend(judged.into_iter().filter(|occurrence| !occurrence.traces.is_empty()));
    }
    (occurrences, claimed)
}

fn by_subject<'a>(signature: SignatureId, seen: &[ConditionMatch<'a>], claimed: &Claimed) -> Vec<Occurrence<'a>> {
    let kept = || {
        seen.iter().filter(|seen| !seen.yields_to.iter().any(|specific| claimed.contains(&(*specific, seen.origin))))
    };
    // A wording that does not name the subject is about the only one that others name.
    let subjects: HashSet<_> = kept().filter_map(|seen| seen.subject).collect();
    let only_subject = subjects.iter().next().copied().filter(|_| subjects.len() == 1);
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    kept().for_each(|seen| groups.entry((seen.origin, seen.subject.or(only_subject))).or_default().push(seen.trace));
    let candidate = |((origin, subject), traces)| Occurrence::new(signature, subject, origin, traces);
    groups.into_iter().map(candidate).collect()
}

/// Nothing if the signature does not apply. If it applies but too little was seen, no traces are left.
fn judge<'a>(
    signature: &'a Signature,
    mut occurrence: Occurrence<'a>,
    index: &Index<'a>,
    history: &BootHistory,
    selection: &Selection,
) -> Option<Occurrence<'a>> {
    let dossier = history.dossier;
    let node = &dossier.nodes[occurrence.origin.node];
    if !signature.applies_to(node.version().as_ref(), dossier.cluster.nodes[occurrence.origin.node].role()) {
        return None;
    }

    let circumstances = Circumstances::of(signature, &occurrence, index);
    let lines = occurrence.traces.iter().filter_map(Trace::lines);
    let runs = lines.flat_map(|(log, series)| Episode::of_series(dossier, selection, log, series));
    let mut bursts = episode::join(runs.collect(), BURST_GAP);
    bursts.retain(|burst| circumstances.allow(dossier, Some(burst)));
    let state_counts =
        circumstances.allow(dossier, None) && node.clock.capture.is_none_or(|capture| selection.has_time(capture));
    occurrence.traces.retain(|trace| state_counts || trace.lines().is_some());
    if bursts.is_empty() && !occurrence.is_observed() {
        return None;
    }
    occurrence.circumstances = circumstances.quotes();

    let clears: Vec<Trace> = occurrence.related(index, List::Clears).iter().map(|found| found.trace).collect();
    let is_noise = |burst: &Episode| {
        signature.startup && history.is_boot_noise(burst, &recovery(signature, &occurrence, &clears, dossier, burst))
    };
    let (noise, real): (Vec<_>, Vec<_>) = bursts.into_iter().partition(is_noise);
    occurrence.episodes = counting_episodes(signature, &occurrence, real);
    let is_only_noise = occurrence.episodes.is_empty() && !occurrence.is_observed();
    if is_only_noise {
        occurrence.episodes = counting_episodes(signature, &occurrence, noise);
    }

    let episodes = &occurrence.episodes;
    let is_kept =
        |log: &Log| episodes.iter().flat_map(|episode| &episode.runs).any(|(first, ..)| first.file == log.file);
    occurrence.traces.retain(|trace| trace.lines().is_none_or(|(log, _)| is_kept(log)));
    if !occurrence.traces.is_empty() {
        state::decide(signature, &mut occurrence, is_only_noise, &clears, history);
    }
    occurrence.about =
        signature.about.as_ref().and_then(|name| dossier.find_node(occurrence.last_sample()?.capture(name)?));
    Some(occurrence)
}

fn recovery(
    signature: &Signature,
    occurrence: &Occurrence,
    clears: &[Trace],
    dossier: &Dossier,
    burst: &Episode,
) -> Recovery {
    let mut logged = clears.iter().filter_map(Trace::lines);
    let mut failures = occurrence.traces.iter().filter_map(Trace::lines);
    Recovery {
        is_logged: logged.any(|(log, series)| dossier.point(log.file, log.node, series.last.at).is_after(burst.last)),
        is_awaited: !signature.clears.is_empty()
            && clears.iter().all(|clear| clear.lines().is_some())
            && failures.all(|(_, series)| is_logged_once(&series.last.excerpt.text)),
    }
}

/// Those that reach the signature's count. With captured state behind them, all do.
fn counting_episodes(signature: &Signature, occurrence: &Occurrence, bursts: Vec<Episode>) -> Vec<Episode> {
    let needed = signature.needed_count(occurrence.origin.paste.is_some());
    let mut episodes = episode::join(bursts, EPISODE_GAP);
    episodes.retain(|episode| occurrence.is_observed() || (episode.is_dense && episode.count() >= needed));
    episodes
}

/// What satisfies one `with` or `unless`, and how near it must be.
type Related<'a> = (&'a Condition, Vec<ConditionMatch<'a>>);

struct Circumstances<'a> {
    with: Vec<Related<'a>>,
    unless: Vec<Related<'a>>,
}

impl<'a> Circumstances<'a> {
    fn of(signature: &'a Signature, occurrence: &Occurrence<'a>, index: &Index<'a>) -> Self {
        let related = |list: fn(usize) -> List, conditions: &'a [Condition]| {
            let numbered = conditions.iter().enumerate();
            numbered.map(|(at, condition)| (condition, occurrence.related(index, list(at)))).collect()
        };
        Self { with: related(List::With, &signature.with), unless: related(List::Unless, &signature.unless) }
    }

    /// For one burst of lines, or else for the captured state.
    fn allow(&self, dossier: &Dossier, burst: Option<&Episode>) -> bool {
        let is_met = |(condition, found): &Related| {
            let Some((burst, near)) = burst.zip(condition.near) else { return !found.is_empty() };
            let is_near = |part: &Episode| found.iter().any(|found| found.trace.is_near(dossier, part, near.0));
            if condition.throughout { burst.ends().iter().all(is_near) } else { is_near(burst) }
        };
        self.with.iter().all(is_met) && !self.unless.iter().any(is_met)
    }

    fn quotes(&self) -> Vec<(&'a Log<'a>, &'a Sample)> {
        let first_lines = self.with.iter().filter_map(|(_, found)| found.iter().find_map(|found| found.trace.lines()));
        first_lines.map(|(log, series)| (log, &series.last)).collect()
    }
}
