//! Talos's releases, as far as `data/upstream/releases.toml` knows them.
//!
//! Talos's support matrix ends a release's community support with the next minor release, and its SECURITY.md gives
//! security updates to the latest two. So the table alone tells both, without a clock.

use std::sync::LazyLock;

use semver::{Prerelease, Version};
use serde::Deserialize;

use crate::report::ReleaseNote;
use crate::vocabulary::Release;

#[derive(Default, Deserialize)]
struct Table {
    minors: Vec<Minor>,
}

#[derive(Deserialize)]
struct Minor {
    newest: Version,
    tagged: String,
    released: Option<String>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| crate::embedded::table!("releases"));

/// A version as people type it.
pub fn parse_version(typed: &str) -> Result<Release, &'static str> {
    Release::parse(typed.trim()).ok_or("write the whole version, like v1.9.5, as `talosctl version` shows it")
}

/// The tag that a build was made at or after. It keeps only numbers and known words, so it is safe in a link.
pub fn tagged(release: &Release) -> Version {
    let stage = release.tag.split(['-', '+']).nth(1).filter(|stage| {
        stage
            .split_once('.')
            .is_some_and(|(word, number)| ["alpha", "beta", "rc"].contains(&word) && number.parse::<u8>().is_ok())
    });
    Version { pre: stage.and_then(|stage| Prerelease::new(stage).ok()).unwrap_or_default(), ..release.version.clone() }
}

pub fn minor_of(version: &Version) -> (u64, u64) {
    (version.major, version.minor)
}

/// The highest known tag of the same minor release.
pub fn newest_patch(version: &Version) -> Option<&'static Version> {
    TABLE.minors.iter().map(|minor| &minor.newest).find(|newest| minor_of(newest) == minor_of(version))
}

pub fn note(version: &Version) -> ReleaseNote {
    TABLE.note(version)
}

impl Table {
    fn note(&'static self, version: &Version) -> ReleaseNote {
        let known_until = self.minors.iter().map(|minor| minor.tagged.as_str()).max().unwrap_or_default();
        let series = format!("{}.{}", version.major, version.minor);
        let own = self.minors.iter().find(|minor| minor_of(&minor.newest) == minor_of(version));
        let later_patch = own.map(|minor| &minor.newest).filter(|newest| *newest > version).map(Version::to_string);
        let successors = self.minors.iter().filter(|minor| minor_of(&minor.newest) > minor_of(version));
        let successors: Vec<_> = successors.filter_map(|minor| minor.released.as_deref()).collect();
        let support_ended = own.and(successors.first().copied());

        let patch = match &later_patch {
            Some(patch) => format!("{patch} or later exists"),
            None => "a later patch may exist".into(),
        };
        let since = support_ended.map(|date| format!(" since {date}")).unwrap_or_default();
        let support = match successors.len() {
            0 => String::new(),
            1 => format!(" {series} is no longer supported by the community{since}, security updates aside."),
            _ => format!(" {series} is no longer supported by the community{since}, and gets no security updates."),
        };
        let text = format!("Talos {version}: {patch}.{support} talosdiag's table of releases ends on {known_until}.");
        ReleaseNote { talos: version.clone(), later_patch, support_ended, known_until, text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_says_only_what_the_table_knows() {
        let rows = r#"minors = [
            { newest = "1.1.4", tagged = "2001-09-01", released = "2001-01-01" },
            { newest = "1.2.10", tagged = "2002-09-01", released = "2002-01-01" },
            { newest = "1.3.2", tagged = "2003-09-01", released = "2003-01-01" },
            { newest = "1.4.0-rc.1", tagged = "2003-08-01" }]"#;
        let table: &Table = Box::leak(toml::from_str(rows).unwrap());
        let unsupported = "is no longer supported by the community";
        for (version, expected) in [
            ("0.9.0", format!("a later patch may exist. 0.9 {unsupported}, and gets no security updates.")),
            (
                "1.1.4",
                format!("a later patch may exist. 1.1 {unsupported} since 2002-01-01, and gets no security updates."),
            ),
            ("1.2.9", format!("1.2.10 or later exists. 1.2 {unsupported} since 2003-01-01, security updates aside.")),
            ("1.3.0-beta.1", "1.3.2 or later exists.".into()),
            ("1.3.2", "a later patch may exist.".into()),
            ("1.4.0-alpha.0", "1.4.0-rc.1 or later exists.".into()),
            ("1.4.0", "a later patch may exist.".into()),
            ("2.0.0", "a later patch may exist.".into()),
        ] {
            let text = table.note(&version.parse().unwrap()).text;
            assert_eq!(text, format!("Talos {version}: {expected} talosdiag's table of releases ends on 2003-09-01."));
        }
    }

    #[test]
    fn a_build_belongs_to_its_tag() {
        for (stated, tag) in [
            ("v1.9.5", "1.9.5"),
            ("v1.9.5-3-gabcdef0-dirty", "1.9.5"),
            ("v1.10.0-alpha.2-41-gabcdef0", "1.10.0-alpha.2"),
            ("v1.9.5-rc.1/../x", "1.9.5"),
        ] {
            assert_eq!(tagged(&Release::parse(stated).unwrap()).to_string(), tag);
        }
    }
}
