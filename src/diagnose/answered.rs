//! Tests signatures on what the model has worked out.

use serde_json::json;

use super::file::NodeId;
use crate::model::{Answer, Proof};
use crate::record::Stamp;
use crate::scan::{self, Matcher, Observation, Owner, Quotes, Sample};
use crate::signature::{Captures, Condition, Subject};

const MAX_QUOTES: usize = 4;

/// An answer that satisfied a condition. Its proofs can lie in several files, so each is an observation of its own.
pub struct Answered {
    pub owner: Owner,
    pub node: NodeId,
    pub quotes: Vec<(usize, Observation)>,
}

pub fn all(matcher: &Matcher, answers: &[Answer]) -> Vec<Answered> {
    let of_answer = |answer: &Answer| {
        let frame = frame(answer);
        let matched = matcher.conditions_on(answer.resource).iter().filter_map(|&(owner, condition)| {
            let (captures, proofs) = test(condition, &frame, answer)?;
            let subject = matcher
                .signature(owner.signature)
                .subject
                .as_ref()
                .map(Subject::capture)
                .and_then(|name| captures.get(name));
            let observation = |proof: &&Proof| {
                let sample = quote(proof, &captures);
                (
                    proof.file,
                    Observation {
                        owner,
                        node: None,
                        subject: subject.cloned(),
                        quotes: Quotes::new(Box::new(|| vec![sample])),
                        count: 1,
                    },
                )
            };
            Some(Answered { owner, node: answer.node, quotes: proofs.iter().map(observation).collect() })
        });
        matched.collect::<Vec<_>>()
    };
    answers.iter().flat_map(of_answer).collect()
}

/// What a condition's `where` runs on.
pub fn frame(answer: &Answer) -> serde_json::Value {
    json!({ "first": answer.value, "each": [answer.value] })
}

/// A condition whose fields have no proof quotes the answer's first, so that nothing is claimed without a quote.
pub fn test<'p, 'a>(
    condition: &Condition,
    frame: &serde_json::Value,
    answer: &'p Answer<'a>,
) -> Option<(Captures, Vec<&'p Proof<'a>>)> {
    let captures = condition.test_document(frame, &answer.value)?;
    let is_whole = matches!(answer.resource, "conflict" | "step") && condition.quote.is_empty();
    let mut proofs: Vec<&Proof> = Vec::new();
    for (_, proof) in answer.proofs.iter().filter(|(field, _)| is_whole || condition.quotes_field(field)) {
        if proofs.len() < MAX_QUOTES
            && !proofs
                .iter()
                .any(|known| std::ptr::eq(known.document, proof.document) && known.pointer == proof.pointer)
        {
            proofs.push(proof);
        }
    }
    if proofs.is_empty() {
        proofs.push(&answer.proofs.first()?.1);
    }
    Some((captures, proofs))
}

pub fn quote(proof: &Proof, captures: &Captures) -> Sample {
    let age = || Some(Stamp::Age(-crate::time::from_seconds(proof.document.value.get("seconds")?.as_f64()?)?));
    let since = proof.root().time("/metadata/updated").map(Stamp::Wall).or_else(age);
    scan::quoted(&proof.document.text, &proof.pointer, since, captures)
}
