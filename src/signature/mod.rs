//! The database of known failures: its language, loading and validation.

mod advice;
mod condition;
mod language;
mod load;
mod suspect;
mod validate;
mod values;

use std::collections::HashMap;

use rayon::prelude::*;

pub use advice::fill;
pub use condition::{Captures, Condition, LineMatch, anchor, fits_source};
pub use language::{Expectation, List, Scope, Signature, Subject, Test};
pub use load::{BUILTIN_SOURCES, MATCHED_TEXT, SignatureFile, parse, read_folder};
pub use suspect::Suspect;
pub use values::Duration;

use crate::error::{Error, Result};

/// A signature's index in the [`Database`].
pub type SignatureId = usize;

pub struct Database {
    pub signatures: Vec<Signature>,
}

impl Database {
    pub fn builtin() -> Result<Self> {
        let lines: Vec<&str> = include_str!(concat!(env!("OUT_DIR"), "/signatures.jsonl")).lines().collect();
        let signatures: serde_json::Result<_> = lines.into_par_iter().map(serde_json::from_str).collect();
        Ok(Self { signatures: signatures.map_err(|error| Error::about("a built-in signature", error))? })
    }

    /// A signature with a known id replaces it.
    pub fn add(&mut self, signatures: impl IntoIterator<Item = Signature>) {
        let mut index: HashMap<String, SignatureId> =
            self.signatures.iter().map(|known| known.id.clone()).zip(0..).collect();
        for signature in signatures {
            let position = *index.entry(signature.id.clone()).or_insert(self.signatures.len());
            match self.signatures.get_mut(position) {
                Some(known) => *known = signature,
                None => self.signatures.push(signature),
            }
        }
    }

    pub fn find(&self, id: &str) -> Option<&Signature> {
        self.signatures.iter().find(|signature| signature.id == id)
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
