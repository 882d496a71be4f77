//! One undated line of what every boot prints may be a failure, or the first minute of a good boot.

use crate::diagnose::Dossier;
use crate::report::{Axis, Evidence, Finding, Shows, State};
use crate::scan::is_logged_once;
use crate::signature::Database;

/// Such a finding stays open, since people paste the one line that worries them.
pub fn add_caveats(database: &Database, dossier: &Dossier, findings: &mut [Finding]) {
    for finding in findings.iter_mut().filter(|finding| finding.state == State::Active && finding.count == 1) {
        let is_lone =
            |line: &&Evidence| line.shows == Shows::Failure && line.at.axis == Axis::Line && dossier.is_pasted(line);
        let is_startup = || database.find(&finding.id).is_some_and(|signature| signature.startup);
        if let Some(line) = finding.evidence.first().filter(is_lone).filter(|_| is_startup()) {
            finding.reason = "one undated line, which a normal boot prints too".into();
            finding.fix = format!(
                "It matters only if it goes on: five minutes after the boot, {}. {}",
                how_to_tell(&line.text),
                finding.fix
            );
        }
    }
}

fn how_to_tell(message: &str) -> &'static str {
    match () {
        () if message.contains("service[") || is_logged_once(message) => {
            "see whether `talosctl -n {node} services` shows all as running and healthy"
        }
        () if message.contains("controller failed") => {
            "see whether `talosctl -n {node} logs controller-runtime --tail 20` has new lines of it"
        }
        () => "see whether the same log or command still gives it",
    }
}
