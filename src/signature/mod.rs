//! The database of known failures: its language, loading and validation.

mod advice;
mod audience;
mod condition;
mod language;
mod lists;
mod load;
mod path_functions;
mod procedure;
mod suspect;
mod validate;
mod values;

use std::collections::HashMap;

use rayon::prelude::*;

pub use advice::{NODE_VALUES, fill};
pub use audience::Audience;
pub use condition::{Captures, Condition, LineMatch, anchor, fits_source};
pub use language::{Expectation, List, Scope, Signature, Subject, Test};
pub use lists::lists;
pub use load::{MATCHED_TEXT, SignatureFile, builtin_files, parse, read_folder};
pub use procedure::{named_in as procedures_in, procedures, with_procedures};
pub use suspect::Suspect;
pub use validate::unknown_fields;
pub use values::Duration;

use crate::embedded;
use crate::error::{Error, Result};

/// A signature's index in the [`Database`].
pub type SignatureId = usize;

pub struct Database {
    pub signatures: Vec<Signature>,
}

impl Database {
    pub fn builtin() -> Result<Self> {
        static PARTS: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/signatures.rs"));
        let parsed = |part: &&'static [u8]| {
            embedded::inflated_lines(part).map(|line| serde_json::from_str(&line).map(Signature::shrunk))
        };
        let signatures: serde_json::Result<_> = PARTS.par_iter().flat_map_iter(parsed).collect();
        let mut database =
            Self { signatures: signatures.map_err(|error| Error::about("a built-in signature", error))? };
        database.resolve_aliases();
        Ok(database)
    }

    /// A signature with a known id or alias replaces that one, and answers to its names.
    pub fn add(&mut self, signatures: impl IntoIterator<Item = Signature>) {
        let numbered = self.signatures.iter().zip(0..);
        let mut index: HashMap<String, SignatureId> =
            numbered.flat_map(|(known, at)| known.names().map(move |name| (name.clone(), at))).collect();
        for mut signature in signatures {
            let position = *index.entry(signature.id.clone()).or_insert(self.signatures.len());
            match self.signatures.get_mut(position) {
                Some(known) => {
                    let further: Vec<String> =
                        known.names().filter(|name| !signature.is_called(name)).cloned().collect();
                    signature.aliases.extend(further);
                    signature.area = signature.area.or(known.area.take());
                    *known = signature
                }
                None => self.signatures.push(signature),
            }
        }
        self.resolve_aliases();
    }

    /// From here on, signatures name each other only by id.
    fn resolve_aliases(&mut self) {
        let pairs = self
            .signatures
            .iter()
            .flat_map(|known| known.aliases.iter().map(|alias| (alias.clone(), known.id.clone())));
        let mut ids: HashMap<String, String> = pairs.collect();
        ids.retain(|alias, _| self.signatures.iter().all(|known| known.id != *alias));
        for signature in self.signatures.iter_mut().filter(|_| !ids.is_empty()) {
            let of_suspects = signature.suspects.iter_mut().flat_map(|suspect| suspect.finding.iter_mut());
            for name in signature.explains.iter_mut().chain(of_suspects) {
                ids.get(name).into_iter().for_each(|id| name.clone_from(id));
            }
        }
    }

    /// By its id, or else by an alias.
    pub fn find(&self, name: &str) -> Option<&Signature> {
        let by_id = self.signatures.iter().find(|signature| signature.id == name);
        by_id.or_else(|| self.signatures.iter().find(|signature| signature.is_called(name)))
    }

    pub fn require(&self, id: &str) -> Result<&Signature> {
        self.find(id).ok_or_else(|| Error::new(format!("no signature has the id `{id}`{}", self.suggest(id))))
    }

    pub fn suggest(&self, id: &str) -> String {
        crate::text::suggestion(id, self.signatures.iter().map(|signature| signature.id.as_str()))
    }

    pub fn conditions(&self) -> impl Iterator<Item = (SignatureId, List, &Condition)> {
        let of = |(id, signature)| Signature::conditions(signature).map(move |(list, condition)| (id, list, condition));
        self.signatures.iter().enumerate().flat_map(of)
    }
}
