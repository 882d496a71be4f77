//! The strings of one version of Talos, and which of them printed each link of a message.

use std::collections::BTreeSet;
use std::ops::Range;

use super::controllers::FOLDER;
use super::format::{Format, link_starts, single_spaced};
use super::go;
use crate::report::Site;

const MODULE: &str = "github.com/siderolabs/talos/";
const MAX_LINK_STARTS: usize = 200;
const MAX_ALTERNATIVES: usize = 5;
/// Fewer letters prove nothing, unless the string stands in a file that is known to be involved.
const TELLING_LETTERS: usize = 10;
const MIN_LETTERS: usize = 4;

/// Many files say `error listing links: %w`, so a string counts for more, in letters, near the link before it.
mod nearness {
    pub const FILE: usize = 12;
    pub const PACKAGE: usize = 4;
    pub const IMPORTED: usize = 3;
}

#[derive(Default)]
pub struct Strings {
    files: Vec<File>,
    messages: Vec<Message>,
}

struct File {
    path: String,
    imports: Vec<String>,
    /// The controllers whose names it holds.
    controllers: Vec<String>,
}

struct Message {
    file: usize,
    line: usize,
    text: String,
    format: Format,
}

/// Whether the file is part of a node or of talosctl.
pub fn is_shipped(path: &str) -> bool {
    path.ends_with(".go")
        && !["_test.go", ".pb.go"].iter().any(|end| path.ends_with(end))
        && !["hack/", "tools/", "internal/integration/"].iter().any(|start| path.starts_with(start))
        && !path.contains("/testdata/")
}

impl File {
    fn package(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(package, _)| package)
    }

    /// Whether the other is in its package, or in one below.
    fn holds(&self, other: &File) -> bool {
        other.path.strip_prefix(self.package()).is_some_and(|rest| rest.starts_with('/'))
    }

    fn nearness(&self, other: &File) -> usize {
        match () {
            () if self.path == other.path => nearness::FILE,
            () if self.holds(other) => nearness::PACKAGE,
            () if self.imports.iter().any(|import| import == other.package()) => nearness::IMPORTED,
            () => 0,
        }
    }

    /// A controller runs none of talosctl's code, nor that of another package's controllers.
    fn may_call(&self, other: &File) -> bool {
        let is_foreign = other.path.starts_with("cmd/")
            || other.path.starts_with("pkg/provision/")
            || (other.package().starts_with(FOLDER) && !self.holds(other));
        !is_foreign || self.nearness(other) > 0
    }
}

impl Strings {
    pub fn add(&mut self, path: &str, code: &str) {
        let mut file = File { path: path.into(), imports: Vec::new(), controllers: Vec::new() };
        for go::Literal { line, text } in go::literals(code) {
            if text.contains(' ') {
                let format = Format::parse(&text);
                let message = Message { file: self.files.len(), line, text, format };
                self.messages.extend(Some(message).filter(|message| message.format.letters >= MIN_LETTERS));
            } else if let Some(package) = text.strip_prefix(MODULE) {
                file.imports.push(package.into());
            } else if text.ends_with("Controller") {
                file.controllers.push(text);
            }
        }
        self.files.push(file);
    }

    /// `known_file` stands in where the controller composes its name, so that no file holds it.
    pub fn sites(&self, message: &str, controller: Option<&str>, known_file: Option<&str>) -> Vec<Site> {
        let message = single_spaced(message);
        let naming = self.files.iter().find(|file| file.controllers.iter().any(|name| Some(&**name) == controller));
        let home = self.files.iter().find(|file| Some(&*file.path) == known_file).or(naming);
        let candidates: Vec<&Message> = (self.messages.iter())
            .filter(|candidate| candidate.format.may_be_in(&message))
            .filter(|candidate| home.is_none_or(|home| home.may_call(&self.files[candidate.file])))
            .collect();
        let (mut sites, mut taken, mut previous) = (Vec::new(), Vec::<Range<usize>>::new(), None::<&Message>);
        let mut starts: BTreeSet<usize> = link_starts(&message).take(MAX_LINK_STARTS).collect();
        while let Some(start) = starts.pop_first() {
            let is_free =
                |range: &Range<usize>| taken.iter().all(|own| own.end <= range.start || range.end <= own.start);
            let fitting = candidates.iter().filter_map(|candidate| {
                let ranges = candidate.format.matches(&message, start).filter(|ranges| ranges.iter().all(is_free))?;
                let neighbours = home.into_iter().chain(previous.map(|previous| &self.files[previous.file]));
                let near = neighbours.map(|file| file.nearness(&self.files[candidate.file])).max().unwrap_or(0);
                let letters = candidate.format.letters;
                (letters >= TELLING_LETTERS || near == nearness::FILE).then_some((letters + near, *candidate, ranges))
            });
            let mut fitting: Vec<_> = fitting.collect();
            let best = fitting.iter().map(|(score, ..)| *score).max();
            fitting.retain(|(score, ..)| Some(*score) == best);
            let Some(((_, first, ranges), others)) = fitting.split_first() else { continue };
            let place = |other: &Message| format!("{}:{}", self.files[other.file].path, other.line);
            sites.push(Site {
                file: self.files[first.file].path.clone(),
                line: first.line,
                format: first.text.clone(),
                alternatives: others.iter().take(MAX_ALTERNATIVES).map(|(_, other, _)| place(other)).collect(),
            });
            taken.extend(ranges.iter().cloned());
            // Not every wrapper puts `: ` before what it wraps.
            starts.extend(ranges.iter().map(|range| range.end).filter(|end| *end > start));
            previous = Some(first);
        }
        sites
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_string_wins_and_ties_are_listed() {
        let mut strings = Strings::default();
        strings.add("far/a.go", r#"E("the gear is stuck"); E("no oil")"#);
        strings.add("home/a.go", "N(\"x.OwnController\")\nE(\"cannot turn %w\")\nE(\"no grip\")\nE(\"no grip\")");
        strings.add("home/inner/a.go", r#"E("the gear is stuck")"#);
        let places = |message| {
            let sites = strings.sites(message, Some("x.OwnController"), None).into_iter();
            sites.map(|site| format!("{}:{} {:?}", site.file, site.line, site.alternatives)).collect::<Vec<_>>()
        };
        assert_eq!(places("error=cannot turn the gear is stuck"), ["home/a.go:2 []", "home/inner/a.go:1 []"]);
        assert_eq!(places("error=no oil: no grip"), [r#"home/a.go:3 ["home/a.go:4"]"#]);
    }
}
