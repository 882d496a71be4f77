//! The investigation in words, for every format.

use crate::report::{Check, Difference, Evidence, Finding, Outcome, Shows, Step, StepStatus};
use crate::text::{counted, listed};

/// `blocked at route; waiting: time, kubelet`. Nothing when the input shows no step.
pub fn path_in_words(steps: &[Step]) -> Option<String> {
    let with = |status: StepStatus| steps.iter().filter(move |step| step.status == status);
    let named = |step: &Step| match step.component.as_ref().filter(|component| **component != step.step.to_string()) {
        Some(component) if step.status == StepStatus::Blocked => format!("{} ({component})", step.step),
        _ => step.step.to_string(),
    };
    let part = |(lead, status): (&str, StepStatus)| {
        let names: Vec<String> = with(status).map(named).collect();
        (!names.is_empty()).then(|| format!("{lead} {}", listed(&names, 6)))
    };
    let parts: Vec<_> =
        [("blocked at", StepStatus::Blocked), ("starting:", StepStatus::Starting), ("waiting:", StepStatus::Waiting)]
            .into_iter()
            .filter_map(part)
            .collect();
    match (with(StepStatus::Ok).count(), with(StepStatus::Unknown).count()) {
        _ if steps.is_empty() => None,
        _ if !parts.is_empty() => Some(parts.join("; ")),
        (_, 0) => Some("every step ok".into()),
        (ok, unknown) => Some(format!("{} ok, {unknown} unknown", counted(ok, "step"))),
    }
}

pub fn is_under_way(steps: &[Step]) -> bool {
    steps.iter().any(|step| !matches!(step.status, StepStatus::Ok | StepStatus::Unknown))
}

impl crate::redact::Report {
    /// Each path that is blocked or under way, after the nodes that share it. Blocked ones come first.
    pub(super) fn unfinished_paths(&self) -> Vec<(String, String)> {
        let mut nodes_by_path: std::collections::BTreeMap<String, Vec<&str>> = Default::default();
        for node in self.nodes.iter().filter(|node| is_under_way(&node.steps)) {
            nodes_by_path.entry(path_in_words(&node.steps).unwrap_or_default()).or_default().push(&node.name);
        }
        nodes_by_path.into_iter().map(|(path, nodes)| (listed(&nodes, 3), path)).collect()
    }
}

impl Step {
    pub(super) fn sign(&self) -> &'static str {
        match self.status {
            StepStatus::Ok => "✓",
            StepStatus::Blocked => "✕",
            StepStatus::Waiting => "…",
            StepStatus::Starting => "↻",
            StepStatus::Unknown => "?",
        }
    }

    pub(super) fn hint(&self) -> String {
        let proof = self
            .evidence
            .first()
            .map(|evidence| format!(": {} ({})", evidence.glimpse(120), evidence.place()))
            .unwrap_or_default();
        format!("{}{proof}", self.status)
    }
}

impl Finding {
    pub(super) fn checks_with(&self, outcome: Outcome) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(move |check| check.outcome == outcome)
    }

    /// Those that the finding's own line rules out would only repeat its proof.
    pub(super) fn ruled_out(&self) -> Vec<(&str, &Evidence)> {
        let proved = self
            .checks_with(Outcome::RuledOut)
            .filter_map(|check| Some((check.suspect.as_str(), check.evidence.first()?)));
        proved.filter(|(_, proof)| proof.shows != Shows::Failure).collect()
    }

    /// What stands in plain sight: the most telling lines, the state that proves it, and the program's last words.
    pub(super) fn proof(&self, last_errors: usize) -> Vec<&Evidence> {
        let confirming = self.checks_with(Outcome::Confirmed).next().map_or(0, |check| check.evidence.len());
        let mut shown: Vec<&Evidence> = self.evidence.iter().take(1 + confirming).collect();
        let state =
            self.evidence.iter().find(|evidence| evidence.shows == Shows::CapturedState).filter(|_| self.blocks);
        let errors: Vec<&Evidence> =
            self.evidence.iter().filter(|evidence| evidence.shows == Shows::LastError).collect();
        for evidence in state.into_iter().chain(errors[errors.len().saturating_sub(last_errors)..].iter().copied()) {
            if shown.iter().all(|known| known.text != evidence.text) {
                shown.push(evidence);
            }
        }
        shown
    }

    /// `a: 320 lines, worst 4.1s; b: 12 lines`
    pub(super) fn shares(&self) -> Option<String> {
        let share = |tally: &crate::report::NodeTally| {
            format!(
                "{}: {}{}",
                tally.node,
                counted(tally.count, "line"),
                tally.worst.as_ref().map(|worst| format!(", worst {worst}")).unwrap_or_default()
            )
        };
        let shares: Vec<String> = self.by_node.iter().take(6).map(share).collect();
        let more = (self.by_node.len() > shares.len()).then(|| format!("{} more", self.by_node.len() - shares.len()));
        self.by_node
            .iter()
            .any(|tally| tally.count > 1)
            .then(|| shares.into_iter().chain(more).collect::<Vec<_>>().join("; "))
    }
}

impl Evidence {
    /// `c42a… is cp-1`
    pub(super) fn member_names(&self) -> Option<String> {
        let names: Vec<String> = self.members.iter().map(|(id, name)| format!("{id} is {name}")).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }

    /// Its place, its text on one line, and the names of the etcd members in it.
    pub(super) fn in_a_line(&self, bytes: usize) -> String {
        let names = self.member_names().map(|names| format!(" [{names}]")).unwrap_or_default();
        format!("{} ({}){names}", self.glimpse(bytes).replace('\n', "; "), self.place())
    }
}

impl Difference {
    /// Each value with its nodes. Of kernel arguments, only those that not all nodes have.
    pub(super) fn variants(&self) -> Vec<(String, String)> {
        let is_common = |word: &str| {
            self.values
                .iter()
                .all(|variant| variant.value.as_ref().is_some_and(|value| value.split(' ').any(|other| other == word)))
        };
        let shown = |value: &String| match self.name.as_str() {
            "kernel arguments" => Some(value.split(' ').filter(|word| !is_common(word)).collect::<Vec<_>>().join(" "))
                .filter(|own| !own.is_empty()),
            _ => Some(value.clone()),
        };
        self.values
            .iter()
            .map(|variant| {
                (variant.value.as_ref().and_then(shown).unwrap_or("(none)".into()), listed(&variant.nodes, 6))
            })
            .collect()
    }
}
