//! Collects conflicts as the answers that signatures read.

use super::answer::Answer;
use super::cluster::Cluster;
use super::known::{Cited, Proof};
use crate::text::listed;

pub struct ConflictList<'c, 'a> {
    pub cluster: &'c Cluster<'a>,
    pub machines: Vec<usize>,
    pub all: Vec<Answer<'a>>,
}

impl<'a> ConflictList<'_, 'a> {
    /// `expected` is what the value clashes with, and `others` are the nodes that have that.
    pub fn add(
        &mut self,
        kind: &str,
        node: usize,
        value: &Cited<'a, impl ToString>,
        expected: Option<Cited<'a, String>>,
        others: &[usize],
    ) {
        let names: Vec<&str> = others
            .iter()
            .take(4)
            .map(|&other| {
                if kind == "duplicate-name" {
                    self.cluster.names[other].unwrap_or_default()
                } else {
                    self.cluster.label(other)
                }
            })
            .collect();
        let mut answer = Answer::new("conflict", node);
        answer
            .say("kind", kind)
            .say("host", self.cluster.label(node))
            .set("value", Some(value.proving(value.value.to_string())))
            .set("expected", expected)
            .say("others", Some(listed(&names, 3)).filter(|names| !names.is_empty()));
        self.all.push(answer);
    }

    pub fn add_proof(&mut self, proof: Option<&Proof<'a>>) {
        self.all.last_mut().into_iter().for_each(|answer| _ = answer.add("value", proof));
    }
}
