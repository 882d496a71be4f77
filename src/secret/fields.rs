//! Which lines of a resource or a config may be shown. A resource's strings are hidden unless their type and field
//! have been reviewed; a config's are shown unless their field is free-form or their document kind is new.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use super::credential::Credential;
use super::found::run_end;
use super::free_form;
use super::outline::Row;
use crate::snapshot::{ResourceType, short_type};

const MAX_DEPTH: usize = 256;
const MAX_UNREVIEWED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hidden {
    /// The key stays.
    Value,
    Line,
}

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Fields,
    /// The rest of a text that may be shown.
    ShownText,
    Hidden,
}

struct Open {
    indent: usize,
    /// Where its key is in `Fields::keys`.
    key: Range<usize>,
    inside: Inside,
}

#[derive(Clone)]
struct Resource {
    name: String,
    known: Option<&'static ResourceType>,
    /// The depth of its top keys.
    top: usize,
}

impl Resource {
    fn new(name: String, top: usize) -> Self {
        Self { known: ResourceType::named(&name), name, top }
    }
}

#[derive(Default)]
pub struct Fields {
    /// The type that the file's name gives.
    file_type: Option<Resource>,
    resource: Option<Resource>,
    /// The kind of the config document at hand, and the indent of its top keys.
    config_kind: Option<(String, usize)>,
    follows_config_version: bool,
    follows_patch_path: bool,
    open: Vec<Open>,
    /// The open keys, end to end.
    keys: String,
    /// The types and kinds in which something was hidden only because it has not been reviewed.
    pub unreviewed: BTreeSet<String>,
    /// The first line of each kind.
    pub credentials: Vec<(u64, Credential)>,
}

impl Fields {
    pub fn new(file_type: Option<&str>) -> Self {
        // Kubernetes's own lists are no COSI resources.
        let file_type =
            file_type.filter(|name| !["nodes", "pods"].contains(name)).map(|name| Resource::new(name.into(), 0));
        Self { resource: file_type.clone(), file_type, ..Self::default() }
    }

    pub fn look(&mut self, number: u64, line: &str) -> Option<Hidden> {
        let row = Row::of(line);
        if row.key.is_none() && row.value.is_empty() {
            return self.open.last().filter(|open| open.inside == Inside::Hidden).map(|_| Hidden::Line);
        }
        while self.open.pop_if(|open| open.indent >= row.indent).is_some() {}
        let inside = self.open.last().map_or(Inside::Fields, |open| open.inside);
        if let Some(credential) =
            self.credential_in(&row).filter(|new| self.credentials.iter().all(|(_, known)| known != new))
        {
            self.credentials.push((number, credential));
        }
        let (hidden, inside) = match inside {
            Inside::Hidden => (Some(Hidden::Line), inside),
            Inside::ShownText => (None, inside),
            Inside::Fields => {
                self.note_document(&row);
                let inside = self.judge(&row);
                let keeps_bracket = matches!(row.value, "{" | "[");
                ((inside == Inside::Hidden && !keeps_bracket).then_some(Hidden::Value), inside)
            }
        };
        // A list's text item goes on at its own indent.
        let indent = row.indent - usize::from(row.key.is_none() && row.is_item && row.opens_text());
        if self.open.len() < MAX_DEPTH && (row.key.is_some() || (inside != Inside::Fields && row.opens_text())) {
            let start = self.open.last().map_or(0, |open| open.key.end);
            self.keys.truncate(start);
            self.keys.push_str(row.key.unwrap_or_default());
            self.open.push(Open { indent, key: start..self.keys.len(), inside });
        }
        hidden
    }

    fn key(&self, open: &Open) -> &str {
        &self.keys[open.key.clone()]
    }

    fn note_document(&mut self, row: &Row) {
        let depth = self.open.len();
        let starts_anew = row.value == "---"
            || (row.key == Some("metadata") && self.resource.as_ref().is_some_and(|resource| depth <= resource.top));
        if starts_anew {
            self.resource = self.file_type.clone();
        }
        self.config_kind.take_if(|(_, indent)| {
            starts_anew
                || row.indent < *indent
                || (row.key.is_none() && row.indent == *indent && !row.value.starts_with('#'))
        });
        let in_metadata = || self.open.last().is_some_and(|open| self.key(open) == "metadata");
        match row.key {
            Some("type") if in_metadata() && row.scalar().ends_with(".dev") && self.spec_depth().is_none() => {
                self.resource = Some(Resource::new(short_type(row.scalar()), depth - 1));
            }
            Some("kind") if self.follows_config_version || free_form::is_reviewed_kind(row.scalar()) => {
                self.config_kind = Some((row.scalar().into(), row.indent));
            }
            _ => {}
        }
        self.follows_config_version = row.key == Some("apiVersion") && row.scalar() == "v1alpha1";
    }

    /// How many of the open keys lead up to the resource's fields, if the row is among those.
    fn spec_depth(&self) -> Option<usize> {
        let top = self.resource.as_ref()?.top;
        self.open.get(top).filter(|open| self.key(open) == "spec").map(|_| top + 1)
    }

    /// The resource, and the row's path in its spec.
    fn spec_path<'a>(&'a self, row: &Row<'a>) -> Option<(&'a Resource, impl Iterator<Item = &'a str> + Clone)> {
        let resource = self.resource.as_ref()?;
        let (parents, key) = match self.spec_depth() {
            Some(depth) => (&self.open[depth..], row.key),
            None if self.open.len() == resource.top && row.key == Some("spec") => (&[][..], None),
            None => return None,
        };
        Some((resource, parents.iter().map(|open| self.key(open)).chain(key)))
    }

    fn judge(&mut self, row: &Row) -> Inside {
        let holds_nothing = row.is_empty() && (!row.opens() || row.key.is_none());
        // In a list, numbers can be the bytes of a text.
        let is_number = || row.key.is_some() && row.value.trim_end_matches(',').parse::<f64>().is_ok();
        let follows_patch_path = self.follows_patch_path;
        if let Some(key) = row.key {
            self.follows_patch_path = key == "path" && free_form::is_patch_path(row.scalar());
        }
        let unreviewed = match self.spec_path(row).filter(|(resource, _)| resource.name != "machineconfigs.config") {
            _ if holds_nothing || row.value.starts_with('#') && row.key.is_none() => return Inside::Fields,
            Some((resource, path)) => match review(resource.known, path) {
                Review::Secret => return Inside::Hidden,
                _ if is_number() || (row.opens() && !row.opens_text()) => return Inside::Fields,
                Review::Safe => return Inside::ShownText,
                Review::Lacking => resource.name.clone(),
            },
            None if self.is_free_form(row, follows_patch_path) => return Inside::Hidden,
            None => match self.config_kind.as_ref().filter(|(kind, _)| !free_form::is_reviewed_kind(kind)) {
                Some(_)
                    if is_number()
                        || (row.opens() && !row.opens_text())
                        || matches!(row.key, Some("kind" | "name" | "apiVersion")) =>
                {
                    return Inside::Fields;
                }
                Some((kind, _)) => kind.clone(),
                None => return Inside::Fields,
            },
        };
        if self.unreviewed.len() < MAX_UNREVIEWED {
            self.unreviewed.insert(unreviewed);
        }
        Inside::Hidden
    }

    fn is_free_form(&self, row: &Row, follows_patch_path: bool) -> bool {
        let Some(key) = row.key else { return false };
        let parent = self.open.last().map(|open| self.key(open));
        let place = match &self.config_kind {
            Some((kind, indent)) if *indent == row.indent => Some(kind.as_str()),
            _ => parent,
        };
        // The id of Omni's join token is the token.
        let is_token =
            key == "id" && self.resource.as_ref().is_some_and(|resource| resource.name.starts_with("jointoken"));
        is_token
            || (key == "value" && follows_patch_path)
            || place.is_some_and(|place| free_form::is_free_form_in(place, key))
            || (free_form::is_collection(key) && (row.opens() || row.value.starts_with(['{', '['])))
            || (free_form::is_text(key) && (row.opens() || row.is_item || place.is_some()))
    }

    fn credential_in(&self, row: &Row) -> Option<Credential> {
        if row.value.len() < Credential::SHORTEST || row.is_empty() {
            return None;
        }
        let reviewed = self.spec_path(row).and_then(|(resource, path)| {
            let (_, kind) =
                resource.known?.credentials.iter().find(|(pattern, _)| leads_to(pattern, path.clone()) == Some(0))?;
            Credential::named(kind)
        });
        let parent = |up: usize| self.open.iter().rev().nth(up).map_or("", |open| self.key(open));
        Credential::in_field(reviewed, [parent(1), parent(0)], row)
    }
}

#[derive(PartialEq)]
enum Review {
    Safe,
    Secret,
    Lacking,
}

fn review<'a>(known: Option<&ResourceType>, path: impl Iterator<Item = &'a str> + Clone) -> Review {
    let initial = path.clone().next().and_then(|key| key.bytes().next());
    let keys_left = |pattern: &String| match pattern.bytes().next() {
        Some(first) if first.is_ascii_alphabetic() && Some(first) != initial => None,
        _ => leads_to(pattern, path.clone()),
    };
    match known {
        Some(known) if known.secret.iter().any(|pattern| keys_left(pattern).is_some()) => Review::Secret,
        Some(known) if known.safe.iter().any(|pattern| keys_left(pattern) == Some(0)) => Review::Safe,
        _ => Review::Lacking,
    }
}

/// How many keys of the path are left after the pattern, if it leads there.
fn leads_to<'a>(mut pattern: &str, mut keys: impl Iterator<Item = &'a str>) -> Option<usize> {
    while !pattern.is_empty() {
        let (step, rest) = pattern.split_at(run_end(pattern, 0, |byte| byte != b'.'));
        match step {
            "" => {}
            "**" => return Some(0),
            _ => _ = keys.next().filter(|key| step == "*" || step == *key)?,
        }
        pattern = rest.get(1..).unwrap_or_default();
    }
    Some(keys.count())
}

/// Whether the value at a JSON pointer of a document may be shown.
pub fn is_shown(resource: &str, pointer: &str) -> bool {
    let path: Vec<&str> = pointer.split('/').skip(1).filter(|key| key.parse::<usize>().is_err()).collect();
    match path.split_first() {
        Some((&"spec", path)) if resource.contains('.') || ResourceType::named(resource).is_some() => {
            review(ResourceType::named(resource), path.iter().copied()) == Review::Safe
        }
        _ => !path.iter().any(|key| free_form::is_collection(key) || free_form::is_text(key)),
    }
}

/// The hidden lines of one file, in order.
#[derive(Default)]
pub struct HiddenLines(Vec<(RangeInclusive<u64>, Hidden)>);

impl HiddenLines {
    pub fn add(&mut self, line: u64, hidden: Hidden) {
        match self.0.last_mut() {
            Some((lines, last)) if *last == hidden && lines.end() + 1 == line => *lines = *lines.start()..=line,
            _ => self.0.push((line..=line, hidden)),
        }
    }

    pub fn at(&self, line: u64) -> Option<Hidden> {
        let (lines, hidden) = self.0.get(self.0.partition_point(|(lines, _)| *lines.end() < line))?;
        lines.contains(&line).then_some(*hidden)
    }
}
