//! Log lines become records: time, level and decoded message. The format is decided line by line.

mod fields;
mod health;
mod lines;
mod paste;
mod prefix;
mod service_log;
mod template;
mod unwrap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use fields::unescape;
pub use health::{CheckStatus, HealthChecks};
pub use lines::for_each_line;
pub use paste::{Paste, Tool, starts_with_node};
pub use prefix::{is_stamped, rfc3339};
pub use service_log::ServiceLog;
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
        Some(match name {
            "debug" | "DEBUG" | "trace" | "TRACE" => Level::Debug,
            "info" | "INFO" | "notice" | "NOTICE" => Level::Info,
            "warn" | "WARN" | "warning" | "WARNING" => Level::Warning,
            "err" | "error" | "ERROR" | "crit" | "alert" | "emerg" => Level::Error,
            "fatal" | "FATAL" | "panic" | "PANIC" | "dpanic" => Level::Fatal,
            _ => return None,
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

    pub fn effective_level(&self) -> Level {
        self.level.unwrap_or(if self.is_error() { Level::Error } else { Level::Info })
    }

    /// Levels mislead, so a line without a severe one counts by its words.
    pub fn is_error(&self) -> bool {
        match self.level {
            _ if !crate::text::has_word(&self.message) => false,
            Some(Level::Error | Level::Fatal) => true,
            Some(Level::Debug) => false,
            Some(Level::Info) => self.from_talos && self.message.contains(" error="),
            Some(Level::Warning) | None => has_error_word(&self.message),
        }
    }
}

/// What a raw line must hold to be decoded as a possible error: the error words in their usual spellings, and the
/// severe levels.
pub const ERROR_MARKERS: [&str; 21] = [
    "error",
    "Error",
    "ERROR",
    "fail",
    "Fail",
    "FAIL",
    "fatal",
    "Fatal",
    "FATAL",
    "panic",
    "nable to ",
    "annot ",
    "timed out",
    "refused",
    "denied",
    " err: ",
    "crit: ",
    "alert: ",
    "emerg: ",
    "\"err\"",
    "\"crit\"",
];

pub fn has_error_word(message: &str) -> bool {
    const WORDS: [&str; 12] = [
        "error", "errors", "fail", "fails", "failed", "failure", "fatal", "panic", "unable", "cannot", "refused",
        "denied",
    ];
    // Further on, such a word is more likely part of some data that the line dumps.
    let opening = &message[..message.floor_char_boundary(200)];
    // Paths, flags and keys such as `--fail-swap-on` and `panic=30` are not words.
    let mut words = opening.split(|c: char| !(c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '/' | '=')));
    words.any(|word| WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)))
        || opening.contains("timed out")
        || message.contains(" error=")
}

/// Errors that only their format marks: klog's `E` and `F`, a kubelet line without `v`, and syslog severities.
pub fn has_silent_error_level(raw: &[u8]) -> bool {
    let head = &raw[..raw.len().min(64)];
    let is_klog = |at: usize| {
        head.get(at + 1..at + 6).is_some_and(|date| date[..4].iter().all(u8::is_ascii_digit) && date[4] == b' ')
    };
    let contains = |needle: &[u8]| memchr::memmem::find(raw, needle).is_some();
    memchr::memchr2_iter(b'E', b'F', head).any(is_klog)
        || (raw.starts_with(b"{\"ts\":1") && !contains(b"\"v\":"))
        || (raw.starts_with(b"{\"content\":") && contains(b"\"severity\":"))
}

#[cfg(test)]
mod tests;
