//! The risky procedures of `data/procedures.toml`. A fix names one as `{procedure:NAME}`, and gets its whole text.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::audience::Audience;

const OPENING: &str = "{procedure:";
/// After a name: the node that reports the failure need not be the one to act on, so no node is filled in.
const ELSEWHERE: &str = "@any";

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
    static ALL: LazyLock<BTreeMap<String, Procedure>> = LazyLock::new(|| crate::embedded::table!("procedures"));
    &ALL
}

/// The names that a text refers to, known or not.
pub fn named_in(text: &str) -> impl Iterator<Item = &str> {
    references_in(text).map(|written| written.trim_end_matches(ELSEWHERE))
}

fn references_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(OPENING).skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

impl Procedure {
    /// What is lost comes first, and the commands last.
    fn paragraph(&self, audience: &Audience) -> String {
        let labelled = |parts: &Parts| [&parts.loses, &parts.check, &parts.backup, &parts.steps].map(String::clone);
        let further = if audience.is_worker { Default::default() } else { labelled(&self.control_plane) };
        let labels = ["What is lost", "Check first", "Back up", "Then"];
        let parts = labels.iter().zip(labelled(&self.parts)).zip(further);
        let parts: Vec<String> = parts
            .map(|((label, own), further)| {
                format!("{label}: {}", audience.fitting_sentences(&format!("{own} {further}")))
            })
            .collect();
        audience.tailor(&format!("To {}. {}", self.phrase, parts.join(" ")))
    }
}

/// Each procedure that the fix names follows it once, as a paragraph of its own.
pub fn with_procedures(fix: &str, audience: &Audience) -> String {
    let (mut text, mut paragraphs) = (fix.trim_end().to_owned(), String::new());
    let mut told = Vec::new();
    for (written, name) in references_in(fix).zip(named_in(fix)) {
        let Some(procedure) = procedures().get(name) else { continue };
        let reference = format!("{OPENING}{written}}}");
        if !told.contains(&name) {
            told.push(name);
            let paragraph = match fix.contains(&format!("{OPENING}{name}{ELSEWHERE}}}")) {
                true => procedure
                    .paragraph(&Audience { is_worker: false, ..audience.clone() })
                    .replace("{node}", "<node>")
                    .replace("{healthy_control_plane}", "<healthy-node>"),
                false => procedure.paragraph(audience),
            };
            paragraphs += &format!("\n\n{paragraph}");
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
    fn no_node_is_filled_in_where_the_reporter_may_be_the_healthy_one() {
        let text = with_procedures("On the odd one, {procedure:rejoin-etcd@any}.", &Audience::default());
        assert!(
            text.contains("`talosctl -n <node> reset") && !text.contains("{node}") && !text.contains('@'),
            "{text}"
        );
    }

    #[test]
    fn a_procedure_has_only_the_steps_for_the_node_s_version() {
        let on = |version: &str| {
            with_procedures(
                "{procedure:wipe-disk}.",
                &Audience { version: version.parse().ok(), ..Audience::default() },
            )
        };
        let forms = |text: String| (text.contains("wipe disk <disk>"), text.contains("--wipe-mode user-disks"));
        assert_eq!(["1.8.4", "1.9.0", "unknown"].map(on).map(forms), [(false, true), (true, false), (true, true)]);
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
