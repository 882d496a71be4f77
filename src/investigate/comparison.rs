//! A finding on several nodes: each one's share, and the node that stands out.

use std::collections::BTreeMap;

use super::case::Case;
use crate::diagnose::dossier::Dossier;
use crate::report::NodeTally;
use crate::signature::Captures;

/// How many times worse than every other node an outlier is.
const FACTOR: f64 = 3.0;
/// Fewer lines than this differ by chance.
const ENOUGH_LINES: u64 = 10;

/// Adds the values for `advice::OUTLIER`.
pub fn of(dossier: &Dossier, case: &Case, values: &mut Captures) -> (Vec<NodeTally>, Option<String>) {
    let mut rows: Vec<(Option<f64>, NodeTally)> = Vec::new();
    let mut places = BTreeMap::new();
    for occurrence in &case.occurrences {
        let Some(node) = dossier.nodes[occurrence.node()].owned_name() else { continue };
        let place = *places.entry(occurrence.node()).or_insert(rows.len());
        rows.extend((place == rows.len()).then_some((None, NodeTally { node, count: 0, worst: None })));
        let (worst, tally) = &mut rows[place];
        tally.count += occurrence.count();
        if let Some((measure, _, sample)) = occurrence.worst().filter(|(measure, ..)| Some(*measure) > *worst) {
            (*worst, tally.worst) =
                (Some(measure), case.signature.measures().find_map(|name| sample.capture(name)).cloned());
        }
    }
    let Some(((measure, first), others)) = rows.split_first().filter(|(_, others)| !others.is_empty()) else {
        return (Vec::new(), None);
    };
    let next_worst = others
        .iter()
        .filter_map(|(measure, tally)| Some(((*measure)?, tally.worst.as_ref()?)))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let next_count = others.iter().map(|(_, tally)| tally.count).max().unwrap_or(0);
    // A node that shows it only in its state has no lines to compare.
    let are_all_logged = case.occurrences.iter().all(|occurrence| !occurrence.episodes.is_empty());
    let contrast = match (measure.zip(first.worst.as_ref()), next_worst) {
        (Some((own, written)), Some((next, next_written))) if own >= FACTOR * next => {
            Some(format!("{written} at worst, against at most {next_written}"))
        }
        _ if are_all_logged && first.count >= ENOUGH_LINES && first.count as f64 >= FACTOR * next_count as f64 => {
            Some(format!("{} lines, against at most {next_count}", first.count))
        }
        _ => None,
    };
    let outlier = contrast.map(|contrast| {
        values.extend([
            ("outlier".into(), dossier.cluster.label(case.occurrences[0].node()).into()),
            ("contrast".into(), contrast),
        ]);
        first.node.clone()
    });
    (rows.into_iter().map(|(_, tally)| tally).collect(), outlier)
}
