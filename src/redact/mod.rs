//! Masks what should not be posted, in a report or in a copy of a bundle. `docs/redaction.md` lists the rules.

mod bundle;
mod finish;
mod hidden_fields;
mod input_texts;
mod masker;
mod provenance;
mod stand_ins;
mod subnets;

pub use bundle::{masked_entry, masked_paste, write_copy};
pub use finish::Report;
pub use masker::Masker;

#[cfg(test)]
mod tests;
