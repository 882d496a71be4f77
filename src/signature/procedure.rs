//! The risky procedures of `data/procedures.toml`. A fix names one as `{procedure:NAME}`, and gets its whole text.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::audience::Audience;

const OPENING: &str = "{procedure:";

#[derive(Deserialize)]
pub struct Procedure {
    /// An imperative phrase that stands where the fix names it.
    phrase: String,
    #[serde(flatten)]
    parts: Parts,
    #[serde(default)]
    control_plane: Parts,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Parts {
    loses: String,
    check: String,
    backup: String,
    steps: String,
}

pub fn procedures() -> &'static BTreeMap<String, Procedure> {
    static ALL: LazyLock<BTreeMap<String, Procedure>> =
        LazyLock::new(|| toml::from_str(include_str!("../../data/procedures.toml")).unwrap_or_default());
    &ALL
}

/// The names that a text refers to, known or not.
pub fn named_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(OPENING).skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

impl Procedure {
    /// What is lost comes first, and the commands last.
    fn paragraph(&self, audience: &Audience) -> String {
        let labelled = |parts: &Parts| [&parts.loses, &parts.check, &parts.backup, &parts.steps].map(String::clone);
        let further = if audience.is_worker { Default::default() } else { labelled(&self.control_plane) };
        let labels = ["What is lost", "Check first", "Back up", "Then"];
        let parts = labels.iter().zip(labelled(&self.parts)).zip(further);
        let parts: Vec<String> =
            parts.map(|((label, own), further)| format!("{label}: {}", format!("{own} {further}").trim())).collect();
        audience.tailor(&format!("To {}. {}", self.phrase, parts.join(" ")))
    }
}

/// Each procedure that the fix names follows it once, as a paragraph of its own.
pub fn with_procedures(fix: &str, audience: &Audience) -> String {
    let (mut text, mut paragraphs) = (fix.trim_end().to_owned(), String::new());
    for (name, procedure) in named_in(fix).filter_map(|name| Some((name, procedures().get(name)?))) {
        let reference = format!("{OPENING}{name}}}");
        if text.contains(&reference) {
            paragraphs += &format!("\n\n{}", procedure.paragraph(audience));
        }
        while let Some(at) = text.find(&reference) {
            let mut phrase = format!("{} (steps below)", procedure.phrase);
            if at == 0 || text[..at].ends_with(". ") {
                phrase.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            }
            text.replace_range(at..at + reference.len(), &phrase);
        }
    }
    text + &paragraphs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_procedure_has_its_loss_its_check_and_its_backup() {
        let all: BTreeMap<String, Procedure> = toml::from_str(include_str!("../../data/procedures.toml")).unwrap();
        for (name, Procedure { parts, .. }) in &all {
            assert!(
                [&parts.loses, &parts.check, &parts.backup, &parts.steps].iter().all(|part| !part.is_empty()),
                "{name}"
            );
        }
    }

    #[test]
    fn a_procedure_follows_once_and_speaks_of_etcd_only_to_a_possible_control_plane() {
        let fix = "{procedure:wipe-var}. If that fails, {procedure:wipe-var} again.";
        let text = with_procedures(fix, &Audience::default());
        assert!(
            text.starts_with("Wipe EPHEMERAL (steps below). If that fails, wipe EPHEMERAL (steps below) again.\n\n")
        );
        assert_eq!((text.matches("What is lost").count(), text.contains("etcd snapshot")), (1, true));
        assert!(!with_procedures(fix, &Audience { is_worker: true, ..Audience::default() }).contains("etcd snapshot"));
    }
}
