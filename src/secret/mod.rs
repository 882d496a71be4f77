//! What a secret looks like, for the scan and for masking. `docs/redaction.md` lists the rules.

mod addresses;
mod credential;
mod fields;
mod found;
mod free_form;
mod hosts;
mod keyed;
mod naming;
mod outline;
mod search;
mod shapes;
mod value;
mod view;
mod watch;

pub use credential::Credential;
pub use fields::{Fields, Hidden, HiddenLines, is_shown};
pub use found::{Found, Kind, ends_word, starts_word};
pub use hosts::find_domains;
pub use outline::Row;
pub use search::{Learned, Search};
pub use view::View;
pub use watch::Watch;
