//! A finding's title, cause and fix, once its suspects have been tested.

use super::case::Case;
use super::chain::innermost;
use super::{audience, held};
use crate::diagnose::dossier::Dossier;
use crate::diagnose::file::NodeId;
use crate::report::{Evidence, Outcome, Shows};
use crate::signature::{Captures, Signature, Suspect, with_procedures};

const OUTLIER: &str = "{outlier} stands out, with {contrast} on the other nodes. ";

/// They keep their capital in the middle of a sentence.
const NAMES: [&str; 8] = ["Talos", "Omni", "Kube", "Cilium", "Flannel", "Calico", "Longhorn", "Proxmox"];

pub struct Texts {
    pub title: String,
    pub cause: String,
    pub fix: String,
}

/// `own` are the signature's cause and fix for the tool and version at hand.
pub fn compose(
    dossier: &Dossier,
    case: &Case,
    own: (&str, &str),
    has_outlier: bool,
    evidence: &[Evidence],
    values: &mut Captures,
) -> Texts {
    let title = &case.signature.title;
    let mut texts = match case.confirmed().map(|tested| tested.suspect) {
        Some(suspect) if !suspect.fix.is_empty() => Texts {
            title: suspect.title.clone().unwrap_or_else(|| format!("{title}: {}", suspect.name)),
            cause: if suspect.cause.is_empty() {
                format!("{} Here, {}.", own.0, suspect.name)
            } else {
                suspect.cause.clone()
            },
            fix: suspect.fix.clone(),
        },
        Some(suspect) => {
            Texts { title: title.clone(), cause: format!("{} Here, {}.", own.0, suspect.name), fix: own.1.into() }
        }
        None => undecided(case, own, evidence, values),
    };
    if has_outlier {
        texts.cause.insert_str(0, OUTLIER);
    }
    let commands = case.tested.iter().filter_map(|tested| tested.suspect.command.as_deref());
    audience::add_values(dossier, case.occurrences[0].node(), commands, values);
    fit_to_node(dossier, case.occurrences[0].node(), texts, values)
}

/// For a guess, of whose suspects none has been tested.
pub fn untested(
    dossier: &Dossier,
    node: NodeId,
    signature: &Signature,
    (cause, fix): (&str, &str),
    values: &mut Captures,
) -> Texts {
    let suspects: Vec<&Suspect> = signature.all_suspects().collect();
    let texts = Texts { title: signature.title.clone(), cause: cause.trim_end().into(), fix: fix.trim_end().into() };
    fit_to_node(dossier, node, with_suspects(texts, &suspects, suspects.len()), values)
}

fn fit_to_node(dossier: &Dossier, node: NodeId, mut texts: Texts, values: &mut Captures) -> Texts {
    if runs_etcd(dossier, node) {
        texts.fix = sentences(&texts.fix).filter(|sentence| !offers_bootstrap(sentence)).collect();
    }
    let audience = audience::of(dossier, node);
    let fix: String =
        sentences(&audience.tailor(&texts.fix)).map(|sentence| with_local_commands(dossier, node, sentence)).collect();
    // Added last, since the checks before a risky step must be made on the cluster as it is then.
    texts.fix = with_procedures(&fix, &audience);
    audience::add_values(
        dossier,
        node,
        [&texts.title, &texts.cause, &texts.fix].map(String::as_str).into_iter(),
        values,
    );
    texts
}

/// The suspects that remain are named as such, each with its fix.
fn undecided(case: &Case, (cause, fix): (&str, &str), evidence: &[Evidence], values: &mut Captures) -> Texts {
    let open: Vec<&Suspect> =
        case.tested.iter().filter(|tested| tested.outcome == Outcome::Unknown).map(|tested| tested.suspect).collect();
    let mut texts =
        Texts { title: case.signature.title.clone(), cause: cause.trim_end().into(), fix: fix.trim_end().into() };
    // With one known end, the others are just the failure's usual forms.
    let known_ends = case.tested.iter().filter(|tested| tested.suspect.reads_the_line()).count();
    let reads_the_chain = known_ends > 1 && case.signature.is_symptom();
    let line = evidence.iter().find(|evidence| evidence.shows == Shows::Failure).filter(|_| reads_the_chain);
    if let Some(end) = line.and_then(|line| innermost(&line.text)) {
        values.insert("innermost".into(), end.into());
        texts.cause += " The error ends in “{innermost}”, which matches none of the known causes, so the cause is not established.";
    }
    with_suspects(texts, &open, case.tested.len())
}

fn with_suspects(mut texts: Texts, open: &[&Suspect], all: usize) -> Texts {
    if !open.is_empty() {
        let names: Vec<&str> = open.iter().map(|suspect| suspect.name.as_str()).collect();
        texts.cause +=
            &format!(" {}: {}.", if open.len() < all { "Still possible" } else { "Possible causes" }, names.join("; "));
    }
    for suspect in open.iter().filter(|suspect| !suspect.fix.is_empty() && !suspect.needs_proof) {
        let mut letters = suspect.fix.chars();
        let is_word = letters.clone().nth(1).is_some_and(|second| second.is_lowercase() || second == ' ')
            && !NAMES.iter().any(|name| suspect.fix.starts_with(name));
        let first: String =
            letters.next().into_iter().map(|first| if is_word { first.to_ascii_lowercase() } else { first }).collect();
        texts.fix += &format!(" If {}: {first}{}", suspect.name, letters.as_str());
    }
    texts
}

/// Each with the space after it. A full stop inside a command ends nothing.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut is_code = false;
    let mut previous = ' ';
    text.split_inclusive(move |c: char| {
        is_code ^= c == '`';
        let is_end = !is_code && c == ' ' && previous == '.';
        previous = c;
        is_end
    })
}

/// A second bootstrap would found a second cluster.
fn runs_etcd(dossier: &Dossier, node: NodeId) -> bool {
    dossier.cluster.is_etcd_running_elsewhere(node).is(true).is_some() || dossier.cluster.has_api_server().is_some()
}

fn offers_bootstrap(sentence: &str) -> bool {
    let is_bootstrap = |code: &str| {
        code.starts_with("talosctl")
            && code.split(' ').any(|word| word == "bootstrap")
            && !code.contains("--recover-from")
    };
    let warns = ["not run", "not bootstrap", "ever run"].iter().any(|words| sentence.contains(words));
    sentence.split('`').skip(1).step_by(2).any(is_bootstrap) && !warns
}

/// A command that checks the result of a change must still be run on the cluster.
fn with_local_commands(dossier: &Dossier, node: NodeId, sentence: &str) -> String {
    let is_afterwards = sentence
        .to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| ["afterwards", "until", "again", "watch", "once"].contains(&word));
    let part = |(index, part): (usize, &str)| {
        held::local_command(dossier, node, part)
            .filter(|_| index % 2 == 1 && !is_afterwards)
            .unwrap_or_else(|| part.into())
    };
    if dossier.nodes[node].is_captured {
        sentence.split('`').enumerate().map(part).collect::<Vec<_>>().join("`")
    } else {
        sentence.into()
    }
}
