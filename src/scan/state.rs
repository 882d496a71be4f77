//! Tests signatures on captured state, one document at a time.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::window::Excerpt;
use super::{At, Matcher, OTHERS, Sample, Scanned};
use crate::record::{self, Record, Stamp};
use crate::signature::{Captures, Condition, List, SignatureId};
use crate::snapshot::{Document, Text, text_of};
use crate::{model, secret, time};

const MAX_FAILURES: usize = 256;
const MAX_OTHER_OBSERVATIONS: usize = 20_000;
const MAX_QUOTES: usize = 4;

/// Finding a value's lines takes a second parse, and most suspects that a healthy pod would rule out are never tested.
pub type Quotes = std::sync::LazyLock<Vec<Sample>, Box<dyn FnOnce() -> Vec<Sample> + Send>>;

/// The list of a signature that a line or a document satisfied.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Owner {
    pub signature: SignatureId,
    pub list: List,
}

pub struct Observation {
    pub owner: Owner,
    /// The node that the document names, perhaps by its Kubernetes name.
    pub node: Option<String>,
    pub subject: Option<String>,
    /// Stamped with the time when the state began. Only a failure or a suspect has any.
    pub quotes: Quotes,
    pub count: u64,
}

pub struct StateScanner<'a> {
    matcher: &'a Matcher<'a>,
    /// What filters run on: `{"first": DOCUMENT, "each": [DOCUMENT]}`.
    frame: Value,
    resource: String,
    /// For each owner: how many observations it has, and where the one for all further subjects is.
    tallies: HashMap<Owner, (usize, usize)>,
    found: Scanned,
}

impl<'a> StateScanner<'a> {
    pub fn new(matcher: &'a Matcher) -> Self {
        Self {
            matcher,
            frame: Value::Null,
            resource: String::new(),
            tallies: HashMap::new(),
            found: Scanned::default(),
        }
    }

    pub fn examine(&mut self, document: Document) {
        let settings = model::settings_of(&document);
        model::memory_of(&document).into_iter().for_each(|mut memory| self.test(&mut memory));
        for mut document in settings.into_iter().chain([document]) {
            // kubectl's rows say too little for conditions on whole objects, and have patterns of their own.
            if !(document.text.is_table() && ["nodes", "pods"].contains(&document.resource.as_str())) {
                self.test(&mut document);
            }
            self.found.selection.offer(document);
        }
    }

    fn test(&mut self, document: &mut Document) {
        let conditions = self.matcher.conditions_on(&document.resource);
        if conditions.is_empty() {
            return;
        }
        if self.resource != document.resource {
            self.resource.clone_from(&document.resource);
            self.frame = json!({ "first": document.value, "each": [null] });
        }
        let mut frame = self.frame.take();
        frame["each"][0] = document.value.take();
        let value = &frame["each"][0];
        let matched = conditions
            .iter()
            .filter_map(|&(owner, condition)| Some((owner, condition, condition.test_document(&frame, value)?)));
        let mut matched: Vec<_> = matched.collect();
        matched.dedup_by_key(|(owner, ..)| *owner);
        // One document can show several unrelated failures, so a general match gives way only to one that covers it.
        let failure = |owner: &Owner| (owner.list == List::Match).then(|| self.matcher.signature(owner.signature));
        let specific: Vec<_> = matched
            .iter()
            .filter_map(|(owner, ..)| failure(owner))
            .filter(|found| !found.general && !found.is_conditional())
            .collect();
        matched.retain(|(owner, ..)| {
            failure(owner).is_none_or(|found| {
                !found.general || !specific.iter().any(|other| other.harmless || other.explains(&found.id))
            })
        });
        for (owner, condition, captures) in matched {
            self.observe(owner, condition, captures, value, document);
        }
        document.value = frame["each"][0].take();
        self.frame = frame;
    }

    fn observe(
        &mut self,
        mut owner: Owner,
        condition: &Condition,
        mut captures: Captures,
        value: &Value,
        document: &Document,
    ) {
        let is_failure = owner.list == List::Match;
        let (count, last) = self.tallies.entry(owner).or_default();
        // Of what is no failure, only the first about a node and a subject is ever asked for.
        let is_repeat = |earlier: &Observation| {
            let subject = self.matcher.signature(owner.signature).subject.as_ref();
            earlier.node == document.node
                && earlier.subject.as_ref() == subject.and_then(|name| captures.get(name.capture()))
        };
        if !is_failure && *count > 0 && is_repeat(&self.found.observations[*last]) {
            return;
        }
        let cap = if is_failure { MAX_FAILURES } else { MAX_OTHER_OBSERVATIONS };
        if *count > cap {
            self.found.observations[*last].count += 1;
            return;
        }
        (*count, *last) = (*count + 1, self.found.observations.len());
        let is_overflow = *count > cap;

        // A captured value goes into the title, where no line number tells that its field is hidden.
        for path in condition
            .values
            .values()
            .flat_map(|paths| paths.iter())
            .filter_map(|path| path.compiled().ok())
            .filter(|_| is_failure)
        {
            let hidden = path
                .query_located(value)
                .all()
                .into_iter()
                .filter(|found| !secret::is_shown(&document.resource, &found.location().to_json_pointer()));
            hidden
                .filter_map(|found| text_of(found.node()))
                .for_each(|text| self.found.secrets.add(&text, secret::Kind::Part));
        }
        let cited = if is_failure || owner.list.is_of_suspect() { quoted_values(condition, value) } else { Vec::new() };
        if is_failure && !is_overflow && self.matcher.signature(owner.signature).general {
            let specific =
                cited.iter().filter_map(|(_, value)| text_of(value)).find_map(|text| self.specific_claim(&text));
            if let Some((specific, own_captures)) = specific {
                owner = specific;
                captures.extend(own_captures);
            }
        }
        let subject = self.matcher.signature(owner.signature).subject.as_ref();
        let subject = subject
            .and_then(|name| if is_overflow { Some(OTHERS.into()) } else { captures.get(name.capture()).cloned() });
        let stamp = since(condition, value);
        let (text, pointers): (_, Vec<_>) =
            (document.text.clone(), cited.into_iter().map(|(pointer, _)| pointer).collect());
        let quotes = Quotes::new(Box::new(move || {
            pointers.iter().map(|pointer| quoted(&text, pointer, stamp, &captures)).collect()
        }));
        // Only a suspect's may wait, since that keeps the document's text.
        if !owner.list.is_of_suspect() {
            Quotes::force(&quotes);
        }
        self.found.observations.push(Observation { owner, node: document.node.clone(), subject, quotes, count: 1 });
    }

    /// The state holds an error message, which a signature for log lines may know.
    fn specific_claim(&self, text: &str) -> Option<(Owner, Captures)> {
        let message = Record::decode(text).message;
        let mut anchors = Vec::new();
        self.matcher.pick(message.as_bytes(), None, &mut anchors);
        let claims = self.matcher.claims(&anchors, &message, None).into_iter();
        let mut failures = claims.filter(|claim| {
            let signature = self.matcher.signature(claim.owner.signature);
            self.matcher.is_specific(claim) && !signature.harmless && !signature.is_conditional()
        });
        failures.next().map(|claim| (claim.owner, claim.found.captures))
    }

    pub fn finish(self, scanned: &mut Scanned) {
        (scanned.observations, scanned.selection, scanned.secrets) =
            (self.found.observations, self.found.selection, self.found.secrets);
    }
}

/// Each with its JSON pointer.
fn quoted_values<'a>(condition: &Condition, document: &'a Value) -> Vec<(String, &'a Value)> {
    let paths = condition.quote.iter().filter_map(|path| path.compiled().ok());
    let located = paths.flat_map(|path| path.query_located(document).all());
    let quoted: Vec<_> =
        located.take(MAX_QUOTES).map(|found| (found.location().to_json_pointer(), found.node())).collect();
    if !quoted.is_empty() {
        return quoted;
    }
    let name = ["/metadata/id", "/metadata/name", "/id", ""]
        .into_iter()
        .find_map(|pointer| Some((pointer.into(), document.pointer(pointer)?)));
    Vec::from_iter(name)
}

fn since(condition: &Condition, document: &Value) -> Option<Stamp> {
    let value = match &condition.since {
        Some(path) => path.compiled().ok()?.query(document).first(),
        None => document.pointer("/metadata/updated"),
    };
    let age = || time::from_seconds(document.get("seconds")?.as_f64()?).map(|age| Stamp::Age(-age));
    value.and_then(Value::as_str).and_then(record::rfc3339).map(Stamp::Wall).or_else(age)
}

pub fn quoted(text: &Text, pointer: &str, stamp: Option<Stamp>, captures: &Captures) -> Sample {
    let quote = text.quote(pointer);
    let excerpt = Excerpt::new(&quote.text, 0, quote.context.iter().map(|(number, line)| (*number, line.as_bytes())));
    Sample {
        at: At { order: quote.line, line: quote.line, stamp },
        excerpt: excerpt.into(),
        captures: captures.clone().into_iter().collect(),
    }
}
