//! Log lines become records: time, level and decoded message. The format is decided line by line.

mod cuts;
mod envelope;
mod errors;
mod exports;
mod fields;
mod grep;
mod health;
mod indented;
mod klog;
mod lines;
mod margin;
mod opening;
mod order;
mod outcome;
mod paste;
mod prefix;
mod rejoin;
mod remarks;
mod row;
mod seam;
mod service_log;
mod shape;
mod template;
mod unwrap;
mod wraps;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use errors::{error_markers, has_error_word, has_klog_error, marks_error};
pub use fields::unescape;
pub use health::{CheckStatus, HealthChecks};
pub use lines::{MAX_LINE_BYTES, for_each_line, without_colours};
pub use outcome::Outcome;
pub use paste::{Paste, Tool, starts_with_node};
pub use prefix::{is_stamped, rfc3339, starts_with_time};
pub use remarks::{is_elided, is_lead_in, is_prose};
pub use service_log::{ServiceLog, WRAPPED_LOG_BYTES, without_pod_frame};
pub use template::{template, variable_parts};

use crate::time::Millis;

/// A time as a log gives it. Only stamps of the same kind can be compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stamp {
    Wall(Millis),
    /// klog's, placed in a leap year.
    Yearless(Millis),
    /// Since boot. In a paste it keeps counting across reboots.
    Uptime(Millis),
    /// Relative to the moment of capture, so below zero.
    Age(Millis),
}

impl Stamp {
    pub fn since(self, earlier: Stamp) -> Option<Millis> {
        match (self, earlier) {
            (Stamp::Wall(a), Stamp::Wall(b))
            | (Stamp::Yearless(a), Stamp::Yearless(b))
            | (Stamp::Uptime(a), Stamp::Uptime(b))
            | (Stamp::Age(a), Stamp::Age(b)) => Some(a - b),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    Info,
    Warning,
    Error,
    Fatal,
}

crate::vocabulary::display_as_json!(Level);

impl Level {
    fn named(name: &str) -> Option<Self> {
        let is_among = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        Some(match () {
            () if is_among(&["info", "notice"]) => Level::Info,
            () if is_among(&["debug", "trace"]) => Level::Debug,
            () if is_among(&["warn", "warning"]) => Level::Warning,
            () if is_among(&errors::ERROR_LEVELS) => Level::Error,
            () if is_among(&errors::FATAL_LEVELS) => Level::Fatal,
            () => return None,
        })
    }
}

/// One logical line: frames are gone, and wrapped or split parts are joined.
#[derive(Clone, Copy, Default)]
pub struct Line<'a> {
    /// Of its first physical line, from 1.
    pub number: u64,
    pub text: &'a [u8],
    /// The input's own words, where `text` was rewritten to read like another log.
    pub quote: Option<&'a str>,
    pub node: Option<&'a str>,
    /// Overrides any time in the text.
    pub stamp: Option<Stamp>,
    pub check: Option<CheckStatus>,
    pub follows_reboot: bool,
    /// It is part of a machine config, so no program's message, whatever its words.
    pub is_setting: bool,
}

#[derive(Debug, Default)]
pub struct Record {
    pub stamp: Option<Stamp>,
    pub level: Option<Level>,
    pub message: String,
    /// Written by Talos itself, which copies its lines to several logs.
    pub from_talos: bool,
}

impl Record {
    pub fn decode(line: &str) -> Self {
        let prefix = prefix::peel(line);
        let mut record =
            Record { stamp: prefix.stamp, level: prefix.level, from_talos: prefix.from_talos, message: String::new() };
        fields::decode_body(prefix.rest, &mut record);
        record
    }

    /// An error or worse only if [`Self::is_error`], so that `logs` calls nothing an error that the report does not.
    pub fn effective_level(&self) -> Level {
        match self.is_error() {
            true => self.level.unwrap_or(Level::Error),
            false => self.level.unwrap_or(Level::Info).min(Level::Warning),
        }
    }

    /// Levels mislead, so a line without a severe one counts by its words.
    pub fn is_error(&self) -> bool {
        match self.level {
            _ if !crate::text::has_word(&self.message) => false,
            Some(Level::Error | Level::Fatal) => true,
            Some(Level::Debug) => false,
            Some(Level::Info) => self.from_talos && self.message.contains(" error="),
            Some(Level::Warning) | None => {
                has_error_word(&self.message) && !is_lead_in(&self.message) && !remarks::is_table_header(&self.message)
            }
        }
    }
}

#[cfg(test)]
mod tests;
