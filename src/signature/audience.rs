//! Advice is written with the old config key and the newest command. `data/versions.toml` fits it to the node at hand.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use semver::Version;
use serde::Deserialize;

use super::values::OneOrMany;

/// What is known of the node that advice is for.
#[derive(Clone, Default)]
pub struct Audience {
    pub version: Option<Version>,
    pub is_worker: bool,
    /// The kinds of document in its machine config, and the old form's keys.
    pub config_parts: BTreeSet<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    key: Vec<Key>,
    command: Vec<Command>,
}

/// Without a document, it stays in the old form although its parent has moved.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Key {
    old: String,
    since: Option<Minor>,
    document: Option<String>,
    field: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Command {
    new: OneOrMany<String>,
    since: Option<Minor>,
    before: Option<String>,
    until: Option<Minor>,
    after: Option<String>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Deserialize)]
#[serde(try_from = "String")]
struct Minor(u64, u64);

impl TryFrom<String> for Minor {
    type Error = semver::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Version::parse(&format!("{text}.0")).map(|version| Self(version.major, version.minor))
    }
}

impl std::fmt::Display for Minor {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}.{}", self.0, self.1)
    }
}

fn table() -> &'static Table {
    static TABLE: LazyLock<Table> = LazyLock::new(|| crate::embedded::table!("versions"));
    &TABLE
}

impl Audience {
    /// An alternative is named once, and not at all if the text speaks of it itself.
    pub fn tailor(&self, text: &str) -> String {
        let mut tailored = String::new();
        for (index, part) in text.split('`').enumerate() {
            if index % 2 == 0 {
                tailored += part;
                continue;
            }
            let (own, aside) = match self.command(part) {
                Some((command, aside)) => (format!("`{command}`"), aside),
                None => self.key(part, text).unwrap_or_else(|| (format!("`{part}`"), None)),
            };
            let aside = aside.filter(|aside| !tailored.contains(aside.as_str()));
            tailored += &aside.map_or(own.clone(), |aside| format!("{own} ({aside})"));
        }
        tailored
    }

    /// For a command that stands alone.
    pub fn own_command(&self, command: &str) -> String {
        self.command(command).map_or_else(|| command.into(), |(own, _)| own)
    }

    /// Less the sentences that open by naming versions which the node does not have.
    pub fn fitting_sentences(&self, text: &str) -> String {
        let bound = |sentence: &str, opening: &str| {
            Minor::try_from(sentence.strip_prefix(opening)?.split_once(',')?.0.to_owned()).ok().zip(self.minor())
        };
        let fits = |sentence: &&str| {
            bound(sentence, "From Talos ").is_none_or(|(since, own)| own >= since)
                && bound(sentence, "Before Talos ").is_none_or(|(until, own)| own < until)
        };
        text.split_inclusive(". ").filter(fits).collect::<String>().trim().into()
    }

    fn minor(&self) -> Option<Minor> {
        self.version.as_ref().map(|version| Minor(version.major, version.minor))
    }

    /// The node's own form, and the other one if its version is unknown.
    fn command(&self, code: &str) -> Option<(String, Option<String>)> {
        let mut rest = code.strip_prefix("talosctl ")?;
        while let Some(value) = ["-n ", "-e "].iter().find_map(|flag| rest.strip_prefix(flag)) {
            rest = value.split_once(' ')?.1;
        }
        let is_meant =
            |words: &String| rest.strip_prefix(words).is_some_and(|end| end.is_empty() || end.starts_with(' '));
        let length = |entry: &'static Command| Some((entry.new.iter().find(|words| is_meant(words))?.len(), entry));
        let (_, entry) = table().command.iter().filter_map(length).max_by_key(|(length, _)| *length)?;
        let with = |words: &str| format!("{}{words}", &code[..code.len() - rest.len()]);
        let (older, newer) = (entry.since.zip(entry.before.as_ref()), entry.until.zip(entry.after.as_ref()));
        Some(match (self.minor(), older, newer) {
            (Some(own), Some((since, before)), _) if own < since => (with(before), None),
            (Some(own), _, Some((until, after))) if own >= until => (with(after), None),
            (None, Some((since, before)), _) => {
                (code.into(), Some(format!("before Talos {since}, `{}`", with(before))))
            }
            (None, _, Some((until, after))) => (code.into(), Some(format!("from Talos {until}, `{}`", with(after)))),
            _ => (code.into(), None),
        })
    }

    fn key(&self, code: &str, text: &str) -> Option<(String, Option<String>)> {
        let rest_after = |key: &'static Key| {
            Some((
                key,
                code.strip_prefix(&key.old).filter(|rest| rest.is_empty() || rest.starts_with(['.', ':', '[']))?,
            ))
        };
        let (key, rest) = table().key.iter().filter_map(rest_after).max_by_key(|(key, _)| key.old.len())?;
        let (since, document) = key.since.zip(key.document.as_ref())?;
        let mut siblings = table().key.iter().filter(|other| other.document == key.document);
        let has_old_form = siblings.any(|other| self.config_parts.contains(&other.old));
        if has_old_form || self.minor().is_some_and(|own| own < since) || text.contains(document.as_str()) {
            return None;
        }
        // A value, or a key below this one, may be written otherwise in the document.
        let new = match key.field.as_ref().filter(|_| rest.is_empty()) {
            Some(field) => format!("`{field}` in `{document}`"),
            None => format!("`{document}`"),
        };
        let old = format!("`{code}`");
        Some(match () {
            () if !self.config_parts.contains(document) && self.version.is_none() => {
                (old, Some(format!("from Talos {since}, {new} if the config has that document")))
            }
            () if !self.config_parts.contains(document) => {
                (old, Some(format!("or {new}, if the config has that document")))
            }
            () if rest.is_empty() => (new, None),
            () => (old, Some(format!("this config has it in {new}"))),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tailored(version: Option<&str>, parts: &[&str], text: &str) -> String {
        let config_parts = parts.iter().map(|part| (*part).into()).collect();
        Audience { version: version.map(|version| version.parse().unwrap()), config_parts, is_worker: false }
            .tailor(text)
    }

    #[test]
    fn the_table_is_valid() {
        let table: Table = toml::from_str(include_str!("../../data/versions.toml")).unwrap();
        assert!(table.key.iter().all(|key| key.since.is_some() == key.document.is_some()));
        for command in &table.command {
            assert!(
                command.since.is_some() == command.before.is_some()
                    && command.until.is_some() == command.after.is_some()
            );
        }
    }

    #[test]
    fn a_key_is_named_in_the_form_that_the_node_has() {
        let text = "Mend `machine.kubelet.extraConfig`.";
        assert_eq!(tailored(Some("1.13.2"), &[], text), text);
        assert_eq!(tailored(Some("1.14.0"), &["machine.kubelet"], text), text);
        assert_eq!(tailored(Some("1.14.0"), &["KubeletConfig"], text), "Mend `config` in `KubeletConfig`.");
        assert_eq!(
            tailored(Some("1.14.0"), &[], text),
            "Mend `machine.kubelet.extraConfig` (or `config` in `KubeletConfig`, if the config has that document)."
        );
        assert!(tailored(None, &[], text).contains("(from Talos 1.14, `config` in `KubeletConfig`"));
    }

    #[test]
    fn a_command_is_one_that_the_node_knows() {
        let text = "Run `talosctl -n {node} get volumestatus -o yaml`.";
        assert_eq!(tailored(Some("1.8.0"), &[], text), text);
        assert_eq!(tailored(Some("1.6.7"), &[], text), "Run `talosctl -n {node} mounts`.");
        assert!(tailored(None, &[], text).ends_with("-o yaml` (before Talos 1.8, `talosctl -n {node} mounts`)."));
    }
}
