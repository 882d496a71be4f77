//! The `fix:` commits that releases after a given one have, and it lacks.

use std::collections::{BTreeMap, HashMap, HashSet};

use semver::Version;

use super::releases::minor_of;
use super::repository::{Commit, Repository};
use crate::error::Result;
use crate::report::Fix;

/// One for each file of each commit, lowest release first. `tags` holds each version's commit.
pub fn after(repository: &dyn Repository, tags: &BTreeMap<Version, String>, own: &Version) -> Result<Vec<Fix>> {
    // Nobody should be sent to a beta once its release is out.
    let is_superseded = |version: &Version| {
        !version.pre.is_empty() && tags.keys().any(|other| other.pre.is_empty() && minor_of(other) == minor_of(version))
    };
    let later: Vec<_> = tags.iter().filter(|(version, _)| *version > own && !is_superseded(version)).collect();
    let (Some(base), Some((_, newest))) = (tags.get(own), later.last()) else { return Ok(Vec::new()) };
    let tips: Vec<&str> = later.iter().map(|(_, commit)| commit.as_str()).collect();
    let commits = repository.commits(&tips, base)?;
    // A backport is another commit with the same subject.
    let backported = repository.commits(&[base], newest)?;
    let mut subjects: HashSet<&str> = backported.iter().map(|commit| commit.subject.as_str()).collect();

    let mut unreached: HashMap<&str, &Commit> = commits.iter().map(|commit| (commit.id.as_str(), commit)).collect();
    let mut fixes = Vec::new();
    for (version, tip) in later {
        let (mut pending, mut own_fixes) = (vec![tip.as_str()], Vec::new());
        while let Some(id) = pending.pop() {
            let Some(commit) = unreached.remove(id) else { continue };
            pending.extend(commit.parents.iter().map(String::as_str));
            own_fixes.extend((is_fix(&commit.subject) && !subjects.contains(&*commit.subject)).then_some(commit));
        }
        subjects.extend(own_fixes.iter().map(|commit| commit.subject.as_str()));
        fixes.extend(own_fixes.into_iter().rev().map(|commit| (version, commit)));
    }

    let ids: Vec<&str> = fixes.iter().map(|(_, commit)| commit.id.as_str()).collect();
    let mut files: HashMap<String, Vec<String>> = HashMap::new();
    repository.changes(&ids)?.into_iter().for_each(|(id, file)| files.entry(id).or_default().push(file));
    let rows = fixes.into_iter().flat_map(|(version, commit)| {
        files.remove(&commit.id).into_iter().flatten().map(move |file| Fix {
            commit: commit.id.clone(),
            release: format!("v{version}"),
            subject: commit.subject.clone(),
            file,
        })
    });
    Ok(rows.collect())
}

/// `fix: `, `fix(scope): ` or `fix!: `.
fn is_fix(subject: &str) -> bool {
    subject.split_once(':').is_some_and(|(kind, _)| kind.split(['(', '!']).next() == Some("fix"))
}
