//! A disk that has dropped out logs nothing more, so its silence is no recovery while its effects go on.

use super::{layers, timing};
use crate::diagnose::occurrence::Occurrence;
use crate::report::State;
use crate::signature::Database;
use crate::vocabulary::{Layer, Severity};

pub fn reopen(database: &Database, occurrences: &mut [Occurrence]) {
    let storage_layer = |occurrence: &Occurrence| {
        let signature = &database.signatures[occurrence.signature];
        signature.layer.filter(|layer| *layer <= Layer::Filesystem && signature.severity >= Severity::Error)
    };
    let of_storage: Vec<_> = occurrences
        .iter()
        .enumerate()
        .filter_map(|(index, found)| Some((index, found, storage_layer(found)?)))
        .collect();
    let effects: Vec<_> = of_storage.iter().filter(|(_, effect, _)| effect.state == State::Active).collect();
    let goes_on = |cause: &Occurrence, layer: Layer| {
        effects.iter().any(|(_, effect, upper)| {
            let is_its = layers::stands_on(*upper, layer)
                || database.signatures[cause.signature].explains(&database.signatures[effect.signature].id);
            is_its && effect.origin == cause.origin && timing::began_as_it_ended(cause, effect)
        })
    };
    let is_silent = |cause: &Occurrence| {
        let can_show_recovery =
            database.signatures[cause.signature].clears.iter().any(|clear| clear.resource.is_some());
        matches!(cause.state, State::Resolved | State::Recurring) && cause.recovery.is_none() && !can_show_recovery
    };
    let reopened: Vec<usize> = of_storage
        .iter()
        .filter(|(_, cause, layer)| is_silent(cause) && goes_on(cause, *layer))
        .map(|(index, ..)| *index)
        .collect();
    for index in reopened {
        (occurrences[index].state, occurrences[index].reason) =
            (State::Active, "what began with it is still going on".into());
    }
}
