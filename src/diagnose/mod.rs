//! Clocks, episodes and states of what the scan matched. `docs/diagnosis.md` has the rules.

pub mod absent;
pub mod answered;
mod calibrate;
pub mod candidate;
pub mod clock;
pub mod dossier;
pub mod episode;
pub mod evidence;
pub mod exposure;
pub mod file;
pub mod filter;
pub mod history;
pub mod index;
pub mod judge;
mod merged_log;
pub mod nodes;
pub mod notices;
pub mod occurrence;
pub mod overview;
mod pasted;
mod picture;
mod setting;
pub mod state;
pub mod timeline;
pub mod unknown;
mod versions;

pub use dossier::{Analysed, Dossier};
pub use filter::{Filter, Moment};
pub use merged_log::{LogLine, MIRROR_TOLERANCE, is_printed, merged_log};
pub use pasted::PastedLine;
pub use setting::Setting;
