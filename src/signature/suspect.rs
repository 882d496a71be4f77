//! One possible cause of a symptom, with the tests that decide it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Condition;
use super::values::OneOrMany;
use crate::vocabulary::Layer;

/// One of a failure's possible causes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Suspect {
    /// In place of all other keys: the name of a built-in group of suspects.
    #[serde(rename = "use")]
    pub group: Option<String>,
    /// A short clause, such as `the disk is full`.
    #[serde(default)]
    pub name: String,
    /// The finding's title once this is confirmed. Default: the signature's, then the name.
    pub title: Option<String>,
    /// The finding's cause once this is confirmed.
    #[serde(default)]
    pub cause: String,
    /// What to do about this cause.
    #[serde(default)]
    pub fix: String,
    /// The command whose output would decide it.
    pub command: Option<String>,
    /// Its fix rests on what confirms it, so it is left out while this is undecided.
    #[serde(default)]
    pub needs_proof: bool,
    /// Confirmed, it only narrows the failure down, so another finding may still tell why.
    #[serde(default)]
    pub symptom: bool,
    /// A step of the path to Ready. Blocked, it confirms this suspect; passed, it rules it out.
    pub step: Option<Layer>,
    /// The ids of findings. One that is open at the time confirms this suspect, and becomes the cause.
    #[serde(default)]
    pub finding: OneOrMany<String>,
    /// Any one of these confirms it.
    #[serde(default)]
    pub confirm: Vec<Condition>,
    /// Any one of these rules it out, whatever confirms it.
    #[serde(default)]
    pub rule_out: Vec<Condition>,
}

/// The groups of `data/suspects.toml`, which many signatures share.
pub fn groups() -> &'static BTreeMap<String, Vec<Suspect>> {
    static GROUPS: LazyLock<BTreeMap<String, Vec<Suspect>>> = LazyLock::new(|| crate::embedded::table!("suspects"));
    &GROUPS
}

impl Suspect {
    /// Itself, or the group that it stands for.
    pub fn members(&self) -> &[Suspect] {
        self.group.as_ref().map_or(std::slice::from_ref(self), |name| groups().get(name).map_or(&[], Vec::as_slice))
    }

    pub fn reads_the_line(&self) -> bool {
        self.confirm.iter().any(|condition| !condition.line.is_empty())
    }

    /// Only the finding's own line can show it, so a line that does not is proof against it.
    pub fn rests_on_the_line(&self) -> bool {
        let is_line = |condition: &Condition| condition.contains.is_empty() && condition.resource.is_none();
        self.step.is_none()
            && self.finding.is_empty()
            && self.command.is_none()
            && !self.confirm.is_empty()
            && self.confirm.iter().all(is_line)
    }
}
