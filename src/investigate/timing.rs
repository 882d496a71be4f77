//! Whether the times allow one failure to be the cause of another.

use crate::diagnose::episode::Episode;
use crate::diagnose::occurrence::Occurrence;
use crate::report::State;
use crate::time::{MINUTE, Millis};
use crate::vocabulary::Severity;

/// A symptom can be logged a little before its cause is, since clocks differ and causes are noticed late.
const LEAD: Millis = 2 * MINUTE;
/// Retries and back-off keep a symptom going after its cause has ended.
const LAG: Millis = 10 * MINUTE;
const OPENING_LINES: u64 = 50;

/// For a cause that its signature declares. It is enough that both are going on.
pub fn overlap(cause: &Occurrence, symptom: &Occurrence) -> bool {
    (cause.state == State::Active && symptom.state == State::Active) || began_during(cause, symptom)
}

/// For a cause that only the layers suggest. Where one side has no times, the cause must be grave, and still there.
pub fn supports(cause: &Occurrence, severity: Severity, symptom: &Occurrence) -> bool {
    let are_active = cause.state == State::Active && symptom.state == State::Active;
    let is_one_paste = cause.origin.paste.is_some() && cause.origin.paste == symptom.origin.paste;
    match cause.episodes.last().zip(symptom.episodes.last()) {
        Some((from, to)) if to.first.since(from.first).is_some() => began_during(cause, symptom),
        _ => are_active && (is_one_paste || severity >= Severity::Error),
    }
}

pub fn began_as_it_ended(cause: &Occurrence, symptom: &Occurrence) -> bool {
    let gap = cause.episodes.last().zip(symptom.episodes.last()).and_then(|(from, to)| to.first.since(from.last));
    gap.is_some_and(|gap| gap.abs() <= LEAD)
}

fn began_during(cause: &Occurrence, symptom: &Occurrence) -> bool {
    let Some(effect) = symptom.episodes.last().filter(|_| cause.state.is_open() || !symptom.state.is_open()) else {
        return false;
    };
    // An episode at the very start of a log may have begun before it.
    let began_earlier = |episode: &Episode| {
        episode.first.order < OPENING_LINES && effect.last.since(episode.first).is_some_and(|gap| gap >= 0)
    };
    let leads_to = |episode: &Episode| match (effect.first.since(episode.first), effect.first.since(episode.last)) {
        (Some(after_start), Some(after_end)) => (after_start >= -LEAD || began_earlier(episode)) && after_end <= LAG,
        _ => episode.first.file == effect.first.file && cause.state == symptom.state,
    };
    cause.episodes.iter().any(leads_to)
}
