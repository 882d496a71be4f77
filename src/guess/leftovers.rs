//! Picks the lines that the findings leave unexplained.

use std::collections::HashSet;

use crate::diagnose::{Dossier, PastedLine};
use crate::record::{is_elided, template};
use crate::report::{Contents, Evidence, Finding, Shows, State};
use crate::signature::Database;

/// Guessing stops here, however much is unexplained.
const MAX_LINES: usize = 100;
/// Of a general finding in a bundle, only the lines this close to its last one are still going on.
const RECENT: chrono::TimeDelta = chrono::TimeDelta::minutes(15);

pub struct Leftover<'a> {
    pub evidence: &'a Evidence,
    pub is_error: bool,
    /// It has a log's time or level, so it is no fragment.
    pub is_whole: bool,
}

/// One for each template, the most pressing first.
pub fn to_guess<'a>(
    database: &Database,
    dossier: &Dossier,
    report: &'a Contents,
    pasted: &'a [PastedLine],
) -> Vec<Leftover<'a>> {
    let is_general = |finding: &&Finding| database.find(&finding.id).is_some_and(|signature| signature.general);
    // What folds under a specific finding is explained already.
    let is_explained = |finding: &Finding| {
        report.findings.iter().any(|root| Some(&root.key) == finding.root.as_ref() && !is_general(&root))
    };
    let active = report.findings.iter().filter(|finding| finding.state == State::Active && !is_explained(finding));
    let vague = active.filter(is_general).flat_map(|finding| {
        finding.evidence.iter().filter(move |evidence| {
            let is_recent = evidence.time.zip(finding.last).is_none_or(|(time, last)| last - time <= RECENT);
            matches!(evidence.shows, Shows::Failure | Shows::LastError) && (is_recent || dossier.is_pasted(evidence))
        })
    });
    let unknown = report.unknown.iter().filter_map(|unknown| {
        unknown.evidence.first().filter(|evidence| unknown.ongoing || dossier.is_pasted(evidence))
    });
    let errors = vague.chain(unknown).map(|evidence| Leftover { evidence, is_error: true, is_whole: true });
    let fragments = pasted
        .iter()
        .filter(|line| !line.is_good_news && (is_elided(&line.evidence.text) || is_unanswered(report, line)))
        .map(|line| Leftover { evidence: &line.evidence, is_error: line.is_error, is_whole: line.is_whole });
    let mut seen = HashSet::new();
    errors.chain(fragments).filter(|line| seen.insert(template(&line.evidence.text))).take(MAX_LINES).collect()
}

/// No finding stands for the line, and its short paste shows no open problem.
pub fn is_unanswered(report: &Contents, line: &PastedLine) -> bool {
    let is_of_paste =
        |evidence: &Evidence| evidence.input == line.evidence.input && evidence.path == line.evidence.path;
    let answers = |finding: &Finding| {
        finding.evidence.iter().any(is_of_paste) && (finding.is_problem() || line.signatures.contains(&finding.id))
    };
    line.is_of_short_paste && !line.is_ignored && !report.findings.iter().any(answers)
}
