//! The report for a terminal: a summary that fits the screen, or all of it.

mod full;
mod page;
mod pieces;
mod summary;

pub use full::text;
pub use page::{BOLD, DIM, PLAIN, Page, Terminal};
pub use summary::summary;
