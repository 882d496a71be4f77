//! Active, recurring, resolved or harmless, and why.

use super::clock::Point;
use super::episode::Episode;
use super::history::BootHistory;
use super::index::Trace;
use super::occurrence::Occurrence;
use crate::report::State;
use crate::signature::Signature;
use crate::text::counted;
use crate::time::{HOUR, Millis, spoken};

/// The reason of whatever is active because a resource or a table says so.
pub const OBSERVED: &str = "the captured state shows it";
/// A little over half a day, so that a nightly incident still counts the next afternoon.
const RECENT: Millis = 13 * HOUR;

pub fn decide<'a>(
    signature: &Signature,
    occurrence: &mut Occurrence<'a>,
    is_boot_noise: bool,
    clears: &[Trace<'a>],
    history: &BootHistory,
) {
    (occurrence.state, occurrence.reason) = match history.young_age().filter(|_| signature.startup) {
        _ if signature.harmless => (State::Harmless, "known chatter".into()),
        Some(age) => (
            State::Harmless,
            format!("expected during start-up, and the node booted only {} before capture", spoken(age)),
        ),
        None if is_boot_noise => (State::Harmless, "a start-up error that stopped as the boot moved on".into()),
        None if occurrence.is_observed() => (State::Active, OBSERVED.into()),
        None => from_episodes(signature, occurrence, clears, history),
    };
}

fn from_episodes<'a>(
    signature: &Signature,
    occurrence: &mut Occurrence<'a>,
    clears: &[Trace<'a>],
    history: &BootHistory,
) -> (State, String) {
    let dossier = history.dossier;
    let episodes = &occurrence.episodes;
    let last_in = |file: usize| {
        episodes
            .iter()
            .flat_map(|episode| &episode.runs)
            .map(|(_, last, _)| *last)
            .filter(|last| last.file == file)
            .max_by_key(|last| last.order)
    };
    let lasts: Vec<Point> = occurrence.traces.iter().filter_map(|trace| last_in(trace.file())).collect();
    // Each log needs only some recovery after its own last failure, since the clocks of two logs differ a little.
    let recovery_after = |last: &Point| {
        clears
            .iter()
            .filter_map(Trace::lines)
            .find(|(log, series)| dossier.point(log.file, log.node, series.last.at).is_after(*last))
    };
    let recoveries: Option<Vec<_>> = lasts.iter().map(recovery_after).collect();
    let is_same_input = |clear: &&Trace| {
        lasts.iter().all(|last| std::ptr::eq(dossier.files[last.file].input, dossier.files[clear.file()].input))
    };
    let state_is_well = clears.iter().filter(is_same_input).any(|clear| clear.lines().is_none());
    let is_superseded = |trace: &Trace| trace.lines().is_some_and(|(log, series)| dossier.is_superseded(log, series));
    let ended = if state_is_well {
        Some("the captured state shows recovery")
    } else if let Some(recoveries) = recoveries {
        occurrence.recovery = recoveries.first().map(|&(log, series)| (log, &series.last));
        Some("a later line shows recovery")
    } else {
        occurrence.traces.iter().all(is_superseded).then_some("a later status of the same health check replaces it")
    };

    if ended.is_none() {
        let is_lasting = signature.lasting && lasts.iter().any(|last| !history.is_before_boot(*last));
        let going_on = episodes.iter().rev().find_map(|episode| history.going_on(episode, signature.retry_period()));
        if let Some(reason) =
            going_on.or_else(|| is_lasting.then(|| "nothing since shows that it was put right".into()))
        {
            return (State::Active, reason);
        }
    }
    self::ended(episodes, history, ended.map(String::from), state_is_well)
}

/// Recurring or resolved, for what is not going on. `proof` is what shows its end, if anything does.
pub fn ended(
    episodes: &[Episode],
    history: &BootHistory,
    proof: Option<String>,
    state_is_well: bool,
) -> (State, String) {
    let dossier = history.dossier;
    let timed: Vec<&Episode> = episodes.iter().filter(|episode| episode.last.time.is_some()).collect();
    let Some((last, quiet)) =
        timed.last().and_then(|last| Some((last, dossier.time_after(history.origin, last.last)?)))
    else {
        return (State::Resolved, proof.unwrap_or("its log has no times, and went on without it".into()));
    };
    let end = if history.origin.paste.is_some() { "the input ends" } else { "capture" };
    let mut intervals: Vec<Millis> = timed.windows(2).filter_map(|pair| pair[1].first.since(pair[0].first)).collect();
    intervals.sort_unstable();
    let is_due = intervals.len() >= 2 && quiet <= intervals[(intervals.len() - 1) / 2] * 3 / 2;
    let repeats = intervals.len() > usize::from(state_is_well) && (quiet <= RECENT || is_due);
    match proof {
        _ if repeats && !history.is_before_boot(last.last) => {
            (State::Recurring, format!("{}, the last {} before {end}", counted(timed.len(), "episode"), spoken(quiet)))
        }
        Some(reason) => (State::Resolved, reason),
        None if history.is_before_boot(last.last) => (State::Resolved, "not seen since the last boot".into()),
        None => (State::Resolved, format!("last seen {} before {end}", spoken(quiet))),
    }
}
