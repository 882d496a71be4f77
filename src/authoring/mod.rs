//! For people who write signatures: checking them, starting one, and the catalogue.

mod catalogue;
mod check;
mod scaffold;
mod spoiling;
mod strict;
mod trial;

pub use catalogue::catalogue;
pub use check::check;
pub use scaffold::scaffold;
