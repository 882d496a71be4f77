//! A signature file. The doc comments become its JSON Schema; `docs/signature-language.md` is the reference.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use semver::Version;
use serde::Deserialize;

use super::Condition;
use super::suspect::Suspect;
use super::values::{Duration, OneOrMany, Pattern, Versions};
use crate::record::Tool;
use crate::time::{MINUTE, Millis};
use crate::vocabulary::{Layer, Role, Severity};

pub const FORMAT: u32 = 1;

/// One failure with one remedy.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    /// The version of the signature language. Default 1.
    pub format: Option<u32>,
    /// Lower-case words joined by `-`. Never renamed or reused.
    pub id: String,
    /// The ids of signatures that were merged into this one. Each works wherever its id does.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// A word for labels and lists. That of a built-in signature is its folder.
    pub area: Option<String>,
    /// The failure as a short sentence without a full stop.
    pub title: String,
    pub severity: Severity,
    /// The part of a node that is broken or stalled while this failure is open.
    pub layer: Option<Layer>,
    /// It says only that something is slow or down, so a failure of an earlier layer may be the reason.
    #[serde(default)]
    pub symptom: bool,
    /// The capture that names the node which the failure is about, if that is not the one that logs it.
    pub about: Option<String>,
    /// Why it happens. With `fix`, under 1,200 characters.
    pub cause: String,
    /// What to do, with commands and keys in backticks.
    #[serde(default)]
    pub fix: String,
    /// The sources behind the message and the advice.
    #[serde(default)]
    pub links: Vec<String>,
    /// The ids of this failure's symptoms. `@name` stands for a built-in list.
    #[serde(default, deserialize_with = "super::lists::explains")]
    pub explains: Vec<String>,
    #[serde(default)]
    pub scope: Scope,
    /// The capture that tells instances apart, or `source` for the log's program.
    #[schemars(with = "Option<String>")]
    pub subject: Option<Subject>,
    /// Regexes that only fill captures.
    #[serde(default)]
    pub capture: OneOrMany<Pattern>,
    /// Chatter that never matters.
    #[serde(default)]
    pub harmless: bool,
    /// Expected during start-up, and a failure only if it goes on.
    #[serde(default)]
    pub startup: bool,
    /// A fallback, which gives way on the lines that a specific signature claims.
    #[serde(default)]
    pub general: bool,
    /// One line proves a condition that holds until it is cleared.
    #[serde(default)]
    pub lasting: bool,
    /// How long silence must last before the failure counts as stopped. Default 15m.
    pub retry: Option<Duration>,
    /// The fewest lines that make an episode.
    pub count: Option<u64>,
    /// The time in which `count` lines must occur.
    pub within: Option<Duration>,
    /// Replaces `count` for loose input.
    pub count_in_paste: Option<u64>,
    /// The Talos versions where it applies.
    pub versions: Option<Versions>,
    /// The roles where it applies.
    #[serde(default)]
    pub roles: Vec<Role>,
    /// Any one of these is the failure.
    #[serde(rename = "match")]
    pub matches: Vec<Condition>,
    /// Any one of these shows recovery.
    #[serde(default)]
    pub clears: Vec<Condition>,
    /// Each of these must also hold.
    #[serde(default)]
    pub with: Vec<Condition>,
    /// None of these may hold.
    #[serde(default)]
    pub unless: Vec<Condition>,
    /// The possible causes, the likeliest first.
    #[serde(default, rename = "suspect")]
    pub suspects: Vec<Suspect>,
    /// Text for one tool or range of versions. The first that fits is used.
    #[serde(default)]
    pub advice: Vec<Advice>,
    #[serde(default, rename = "test")]
    pub tests: Vec<Test>,
}

/// Where a cause's symptoms can be.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Node,
    Cluster,
}

/// The list of a signature that a condition belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum List {
    Match,
    Clears,
    With(usize),
    Unless(usize),
    /// A suspect, and one of its conditions.
    Confirm(usize, usize),
    RuleOut(usize, usize),
}

impl List {
    pub fn is_of_suspect(self) -> bool {
        matches!(self, List::Confirm(..) | List::RuleOut(..))
    }
}

/// What tells the instances of a failure apart. A program's own log can say why it failed.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(from = "String")]
pub enum Subject {
    Service,
    Pod,
    /// The program that wrote the line.
    Writer,
    Other(String),
}

impl From<String> for Subject {
    fn from(name: String) -> Self {
        [Self::Service, Self::Pod, Self::Writer]
            .into_iter()
            .find(|known| known.capture() == name)
            .unwrap_or(Self::Other(name))
    }
}

impl Subject {
    pub fn capture(&self) -> &str {
        match self {
            Self::Service => "service",
            Self::Pod => "pod",
            Self::Writer => "source",
            Self::Other(name) => name,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Advice {
    pub tool: Option<Tool>,
    pub versions: Option<Versions>,
    pub cause: Option<String>,
    pub fix: Option<String>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub expect: Expectation,
    /// A paste.
    pub input: Option<String>,
    /// Samples, each of which is tested on its own, as a paste that follows `input`.
    #[serde(default)]
    pub each: Vec<String>,
    /// How many times each of those samples stands there. Default 1.
    pub repeat: Option<u16>,
    /// One node's bundle, by path.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    /// The subject that the finding must have.
    pub subject: Option<String>,
    /// Words in the name of the suspect that must be confirmed, or `none` for no suspect.
    pub confirmed: Option<String>,
    /// Words in the names of suspects that must be ruled out.
    #[serde(default)]
    pub ruled_out: OneOrMany<String>,
    /// Where the message was seen. Without it, the sample is invented.
    #[expect(dead_code, reason = "only people read it")]
    pub origin: Option<String>,
}

/// The finding's state, or `none` for no finding.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Expectation {
    Active,
    Recurring,
    Resolved,
    Harmless,
    None,
}

impl Test {
    /// Itself, or one test for each of its samples.
    pub fn cases(&self) -> Vec<Test> {
        let with = |sample: &String| {
            let samples = vec![sample.trim_end(); self.repeat.unwrap_or(1).into()];
            let parts: Vec<&str> = self.input.iter().map(|input| input.trim_end()).chain(samples).collect();
            Test { input: Some(parts.join("\n") + "\n"), each: Vec::new(), ..self.clone() }
        };
        if self.each.is_empty() { vec![self.clone()] } else { self.each.iter().map(with).collect() }
    }
}

impl Signature {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.id].into_iter().chain(&self.aliases)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    /// In the order of [`Self::conditions`], each with the dotted path of its table.
    pub fn conditions_mut(&mut self) -> impl Iterator<Item = (String, &mut Condition)> {
        let own = [
            ("match", &mut self.matches),
            ("clears", &mut self.clears),
            ("with", &mut self.with),
            ("unless", &mut self.unless),
        ];
        let of_suspects = self.suspects.iter_mut().enumerate().flat_map(|(at, suspect)| {
            [
                (format!("suspect.{at}.confirm"), &mut suspect.confirm),
                (format!("suspect.{at}.rule_out"), &mut suspect.rule_out),
            ]
        });
        let lists = own.map(|(name, list)| (name.to_owned(), list)).into_iter().chain(of_suspects);
        lists.flat_map(|(name, list)| {
            list.iter_mut().enumerate().map(move |(at, condition)| (format!("{name}.{at}"), condition))
        })
    }

    /// A list starts with room for four conditions and mostly holds one, and touching that memory is start-up time.
    pub(super) fn shrunk(mut self) -> Self {
        let of_suspects = self.suspects.iter_mut().flat_map(|suspect| [&mut suspect.confirm, &mut suspect.rule_out]);
        let own = [&mut self.matches, &mut self.clears, &mut self.with, &mut self.unless];
        own.into_iter().chain(of_suspects).for_each(Vec::shrink_to_fit);
        self.suspects.shrink_to_fit();
        self
    }

    /// What it tells people to do, each with the dotted path of its field.
    pub fn fixes(&self) -> impl Iterator<Item = (String, &str)> {
        let variants = self
            .advice
            .iter()
            .enumerate()
            .filter_map(|(at, advice)| Some((format!("advice.{at}.fix"), advice.fix.as_deref()?)));
        let of_suspects =
            self.suspects.iter().enumerate().map(|(at, suspect)| (format!("suspect.{at}.fix"), suspect.fix.as_str()));
        [("fix".to_owned(), self.fix.as_str())].into_iter().chain(variants).chain(of_suspects)
    }

    pub fn conditions(&self) -> impl Iterator<Item = (List, &Condition)> {
        let matches = self.matches.iter().map(|condition| (List::Match, condition));
        let clears = self.clears.iter().map(|condition| (List::Clears, condition));
        matches
            .chain(clears)
            .chain((0..).map(List::With).zip(&self.with))
            .chain((0..).map(List::Unless).zip(&self.unless))
            .chain(self.suspects.iter().enumerate().flat_map(|(at, suspect)| {
                let confirm = (0..).map(move |index| List::Confirm(at, index)).zip(&suspect.confirm);
                confirm.chain((0..).map(move |index| List::RuleOut(at, index)).zip(&suspect.rule_out))
            }))
    }

    /// Mending its cause does not undo it.
    pub fn leaves_damage(&self) -> bool {
        self.lasting || self.layer == Some(Layer::Filesystem)
    }

    pub fn is_symptom(&self) -> bool {
        self.symptom || self.general
    }

    /// It stands for a blocked step, when no other signature does.
    pub fn is_of_step(&self) -> bool {
        self.matches.iter().any(|condition| condition.resource.as_deref() == Some("step"))
    }

    /// A step's own signature, which gives way to any that says more.
    pub fn is_step_fallback(&self) -> bool {
        self.is_of_step() && self.general
    }

    /// With each group's members in its place.
    pub fn all_suspects(&self) -> impl Iterator<Item = &Suspect> {
        self.suspects.iter().flat_map(Suspect::members)
    }

    /// The captures that a match compares with a threshold.
    pub fn measures(&self) -> impl Iterator<Item = &String> {
        self.matches.iter().flat_map(|condition| condition.above.keys())
    }

    /// The lines of the tests that it fires in. A built-in signature is loaded without its tests.
    pub fn sample_lines(&self) -> impl Iterator<Item = &str> {
        let firing = self.tests.iter().filter(|test| test.expect != Expectation::None);
        firing
            .flat_map(|test| test.input.iter().chain(&test.each).chain(test.files.values()))
            .flat_map(|text| text.lines())
    }

    pub fn retry_period(&self) -> Millis {
        self.retry.map_or(15 * MINUTE, |retry| retry.0)
    }

    pub fn needed_count(&self, in_paste: bool) -> u64 {
        self.count_in_paste.filter(|_| in_paste).or(self.count).unwrap_or(1)
    }

    /// A limit excludes only what is known to lie outside it.
    pub fn applies_to(&self, version: Option<&Version>, role: Option<Role>) -> bool {
        self.versions.as_ref().zip(version).is_none_or(|(range, version)| range.include(version))
            && (self.roles.is_empty() || role.is_none_or(|role| self.roles.contains(&role)))
    }

    /// Whether something outside a matching line decides if it counts.
    pub fn is_conditional(&self) -> bool {
        !(self.with.is_empty() && self.unless.is_empty() && self.roles.is_empty() && self.versions.is_none())
    }

    /// It says only that a service or pod is down, and leaves the reason to that program's log.
    pub fn names_failed_program(&self) -> bool {
        self.general && matches!(self.subject, Some(Subject::Service | Subject::Pod))
    }

    /// It matches a program's own dying words, such as a panic, whatever they are.
    pub fn is_crash(&self) -> bool {
        self.general && self.subject == Some(Subject::Writer)
    }

    pub fn explains(&self, symptom: &str) -> bool {
        self.explains.iter().any(|id| id == symptom)
    }
}
