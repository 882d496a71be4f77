//! `--source`: follows a message into a clone of Talos.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

use semver::Version;

use super::chain::{Strings, is_shipped};
use super::releases::minor_of;
use super::repository::Repository;
use super::writer::Writer;
use super::{controllers, fixes};
use crate::error::{Error, Result};
use crate::report::{Evidence, Fix, Printed};
use crate::text::counted;

const MAX_FIXES: usize = 20;

pub struct SourceTree {
    repository: Box<dyn Repository>,
    commits: BTreeMap<Version, String>,
    /// Each is read on first use, and serves a whole batch.
    tags: BTreeMap<Version, OnceLock<Tag>>,
}

struct Tag {
    strings: Strings,
    fixes: Vec<Fix>,
    /// What could not be read.
    remarks: Vec<String>,
}

impl SourceTree {
    pub fn new(repository: Box<dyn Repository>) -> Result<Self> {
        let commits: BTreeMap<_, _> = repository.tags()?.into_iter().collect();
        if commits.is_empty() {
            return Err(Error::new("it has no release tag such as v1.9.5; run `git fetch --tags` in a clone of Talos"));
        }
        let tags = commits.keys().map(|version| (version.clone(), OnceLock::new())).collect();
        Ok(Self { repository, commits, tags })
    }

    /// Nothing for the line of another program, whose words could only match by chance.
    pub(super) fn trace(
        &self,
        quote: &Evidence,
        index: usize,
        wanted: Option<&Version>,
        remarks: &mut Vec<String>,
    ) -> Option<Printed> {
        let writer = Writer::of(quote);
        if writer.as_ref().is_some_and(|writer| !writer.is_talos()) {
            return None;
        }
        let version = self.nearest(wanted)?;
        remarks.extend(match wanted {
            Some(wanted) if wanted == version => None,
            Some(wanted) => Some(format!(
                "--source: the clone has no tag v{wanted}, so v{version} is used instead; `git fetch --tags` may bring it."
            )),
            None => Some(format!(
                "--source: the node's Talos version is not known, so v{version} is used; name it with --talos-version."
            )),
        });
        let tag = self.tags.get(version)?.get_or_init(|| self.read(version));
        remarks.extend(tag.remarks.iter().cloned());

        let name = writer.as_ref().map(|writer| writer.name.as_str());
        let file = name.and_then(|name| controllers::file(name, Some(version))).map(|(file, _)| file);
        let sites = tag.strings.sites(&quote.text, name, file.as_deref());
        let mut seen = HashSet::new();
        let mut fixes = (tag.fixes.iter())
            .filter(|fix| sites.iter().any(|site| site.file == fix.file))
            .filter(|fix| seen.insert(&fix.commit));
        let listed = fixes.by_ref().take(MAX_FIXES).cloned().collect();
        let fixes_omitted = fixes.count();
        Some(Printed { tag: format!("v{version}"), evidence: index, sites, fixes: listed, fixes_omitted })
    }

    /// The wanted tag, or the nearest of its minor release, or of any. An earlier one goes first, since it hides no fix.
    fn nearest(&self, wanted: Option<&Version>) -> Option<&Version> {
        let all = || self.commits.keys();
        let Some(wanted) = wanted else { return all().rfind(|version| version.pre.is_empty()).or(all().next_back()) };
        let (earlier, later) = (all().rfind(|version| *version <= wanted), all().find(|version| *version > wanted));
        let of_same_minor = earlier.into_iter().chain(later).find(|version| minor_of(version) == minor_of(wanted));
        of_same_minor.or(earlier).or(later)
    }

    fn read(&self, version: &Version) -> Tag {
        let (mut strings, mut remarks) = (Strings::default(), Vec::new());
        let commit = self.commits.get(version).map_or("", String::as_str);
        match self.repository.read(commit, is_shipped, &mut |path, code| strings.add(path, code)) {
            Ok(0) => {}
            Ok(missing) => remarks.push(format!(
                "--source: the clone lacks {} of v{version}, and nothing is fetched; check that tag out once, or use a \
                 full clone.",
                counted(missing, "Go file")
            )),
            Err(error) => remarks.push(format!("--source: the files of v{version} cannot be read: {error}")),
        }
        if self.repository.is_shallow() {
            remarks.push("--source: the clone is shallow, so later fixes may be missing.".into());
        }
        let fixes = fixes::after(&*self.repository, &self.commits, version).unwrap_or_else(|error| {
            remarks.push(format!("--source: the commits after v{version} cannot be read: {error}"));
            Vec::new()
        });
        Tag { strings, fixes, remarks }
    }
}
