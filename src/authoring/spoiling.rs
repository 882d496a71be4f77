//! Shows that a signature's tests bite: each of its parts is spoilt in turn, and one of them must then fail.

use std::mem::take;

use rayon::prelude::*;

use super::trial::run;
use crate::analysis::Analyser;
use crate::error::Result;
use crate::signature::{Condition, Database, Expectation, SignatureId, Test, anchor};

const NONSENSE: &str = "nothing ever prints this";

/// The id, the field and what is missing. Each thread spoils a database of its own.
pub fn unnoticed<'i>(
    load: &(dyn Fn() -> Result<Database> + Sync),
    ids: &[&'i str],
) -> Result<Vec<(&'i str, String, String)>> {
    let of_share = |share: &[&'i str]| {
        let (mut database, mut found) = (load()?, Vec::new());
        for id in share {
            let Some(at) = database.signatures.iter().position(|signature| signature.id == *id) else { continue };
            let cases = database.signatures[at].tests.iter().flat_map(Test::cases).collect();
            let faults = Spoiler { database: &mut database, at, cases }.faults();
            found.extend(faults.into_iter().map(|(field, message)| (*id, field, message)));
        }
        Ok(found)
    };
    let shares = ids.par_chunks(ids.len().div_ceil(2 * rayon::current_num_threads()).max(16));
    Ok(shares.map(of_share).collect::<Result<Vec<_>>>()?.concat())
}

struct Spoiler<'d> {
    database: &'d mut Database,
    at: SignatureId,
    cases: Vec<Test>,
}

impl Spoiler<'_> {
    fn faults(mut self) -> Vec<(String, String)> {
        // A test that fails anyway notices nothing.
        let analyser = Analyser::new(self.database);
        self.cases.retain(|case| run(&analyser, &self.database.signatures[self.at], case).is_ok());
        let conditions = self.database.signatures[self.at].conditions_mut();
        let parts: Vec<_> = conditions.map(|(path, own)| (path, own.contains.to_vec(), own.resource.clone())).collect();
        let mut faults = Vec::new();
        for (path, literals, resource) in parts {
            for (index, literal) in literals.iter().enumerate() {
                self.change(&path, |condition| condition.contains[index] = NONSENSE.into());
                if !self.is_noticed(|case| may_hold(case, literal)) {
                    faults.push((
                        format!("{path}.contains.{index}"),
                        format!("no test needs `{literal}`; add a sample of it, or delete it"),
                    ));
                }
                self.change(&path, |condition| condition.contains[index] = literal.clone());
            }
            if let Some(resource) = resource {
                let mut filter = None;
                self.change(&path, |condition| {
                    filter = condition.filter.replace(String::from("@.nothing_has_this").into())
                });
                if !self.is_noticed(|_| true) {
                    faults.push((
                        path.clone(),
                        format!("no test needs this condition on `{resource}`; add one in which it decides"),
                    ));
                }
                self.change(&path, |condition| condition.filter = filter.take());
            }
        }
        if !self.has_near_miss() {
            let message = "add a near miss that holds a literal, and that only `regex`, `except` or `above` turns away";
            faults.push(("test".into(), message.into()));
        }
        faults
    }

    /// With only the literals left, a test that expects nothing must fail.
    fn has_near_miss(&mut self) -> bool {
        let strip = |own: &mut Condition| (take(&mut own.regex), take(&mut own.except), take(&mut own.above));
        let stripped: Vec<_> = self.database.signatures[self.at].matches.iter_mut().map(strip).collect();
        let has_none =
            stripped.iter().all(|(regex, except, above)| regex.is_empty() && except.is_empty() && above.is_empty());
        let has_near_miss = has_none || self.is_noticed(|case| case.expect == Expectation::None);
        for (own, narrowing) in self.database.signatures[self.at].matches.iter_mut().zip(stripped) {
            (own.regex, own.except, own.above) = narrowing;
        }
        has_near_miss
    }

    fn change(&mut self, path: &str, change: impl FnMut(&mut Condition)) {
        let conditions = self.database.signatures[self.at].conditions_mut();
        conditions.filter(|(own, _)| own == path).map(|(_, condition)| condition).for_each(change);
    }

    fn is_noticed(&self, may_notice: impl Fn(&Test) -> bool) -> bool {
        let mut cases = self.cases.iter().filter(|case| may_notice(case)).peekable();
        cases.peek().is_some() && {
            let analyser = Analyser::new(self.database);
            cases.any(|case| run(&analyser, &self.database.signatures[self.at], case).is_err())
        }
    }
}

/// Decoding changes a line, but not the letters of a word.
pub fn may_hold(case: &Test, literal: &str) -> bool {
    let word = anchor(literal)
        .split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| *word != "service")
        .max_by_key(|word| word.len());
    case.input.iter().chain(case.files.values()).any(|text| text.contains(word.unwrap_or_default()))
}
