//! Runs the built binary as a user would. One crate, so that it is linked once.

#![allow(clippy::unwrap_used)]

mod architecture;
mod archives;
mod authoring;
mod baseline;
mod commands;
mod containers;
mod damage;
mod diagnosis;
mod documentation;
mod false_comfort;
mod formats;
mod guesses;
mod investigation;
mod log_summary;
mod mangled;
mod model;
mod pastes;
mod queries;
mod redaction;
mod secrets;
mod support;
mod text_stays_text;
mod triage;
mod upstream;
