//! The times and levels that stand before a message. They stack: a pod log's frame holds a klog header, for one.

use chrono::{DateTime, NaiveDate, NaiveTime};

use super::{Level, Stamp};
use crate::text::first_word;
use crate::time::{self, Millis};

/// A leap year, so that 29 February fits.
const YEARLESS: i32 = 2000;

#[derive(Default)]
pub struct Prefix<'a> {
    pub stamp: Option<Stamp>,
    pub level: Option<Level>,
    pub from_talos: bool,
    /// The line came from the kernel's buffer, through dmesg or a console.
    pub from_kernel_buffer: bool,
    /// The time is in Omni's day-first form.
    pub from_omni: bool,
    pub rest: &'a str,
}

pub fn peel(line: &str) -> Prefix<'_> {
    let mut prefix = Prefix { rest: line.trim(), ..Prefix::default() };
    while let Some(rest) = peel_one(&mut prefix) {
        prefix.rest = rest.trim_start();
    }
    prefix
}

fn peel_one<'a>(prefix: &mut Prefix<'a>) -> Option<&'a str> {
    let text = prefix.rest;
    match text.as_bytes().first()? {
        b'[' => bracketed(prefix),
        b'0'..=b'9' => dated(prefix),
        b'<' => text.get(1..).and_then(|rest| rest.strip_prefix(|c: char| c.is_ascii_digit())?.strip_prefix('>')),
        b'A'..=b'Z' => klog(prefix).or_else(|| {
            let (word, rest) = text.split_at(text.bytes().take(10).position(|byte| byte.is_ascii_whitespace())?);
            // `Error` starts a sentence, and `ERROR` is a level.
            prefix.level = Some(Level::named(word).filter(|_| !word.contains(char::is_lowercase))?);
            Some(rest)
        }),
        _ => facility(prefix).or_else(|| audit(prefix)),
    }
}

fn bracketed<'a>(prefix: &mut Prefix<'a>) -> Option<&'a str> {
    let (inside, rest) = prefix.rest[1..].split_once(']')?;
    let inside = inside.trim();
    if inside == "talos" {
        prefix.from_talos = true;
        // Every Talos line in the kernel's buffer is a warning, whatever its real level.
        prefix.level = prefix.level.filter(|_| !prefix.from_kernel_buffer);
    } else if let Some(level) = Level::named(inside) {
        prefix.level = Some(level);
    } else if let Some(stamp) = uptime(inside).or_else(|| rfc3339(inside).map(Stamp::Wall)) {
        prefix.stamp.get_or_insert(stamp);
        prefix.from_kernel_buffer = true;
        return Some(rest.strip_prefix(':').unwrap_or(rest));
    } else if !inside.starts_with("pod/") {
        return None;
    }
    Some(rest)
}

fn uptime(text: &str) -> Option<Stamp> {
    let (whole, fraction) = text.split_once('.')?;
    let is_number =
        [whole, fraction].iter().all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()));
    is_number.then(|| time::from_seconds(text.parse().ok()?).map(Stamp::Uptime))?
}

pub fn rfc3339(text: &str) -> Option<Millis> {
    // zap writes an offset without its colon.
    let parsed =
        DateTime::parse_from_rfc3339(text).or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M:%S%.f%z"));
    Some(parsed.ok()?.timestamp_millis())
}

/// RFC 3339 with or without a pod log's frame, Go's `2006/01/02 15:04:05`, or Omni's `02/01/2006 15:04:05`.
fn dated<'a>(prefix: &mut Prefix<'a>) -> Option<&'a str> {
    let text = prefix.rest;
    let number = |from: usize, to: usize| text.get(from..to)?.parse::<u32>().ok();
    let (time, rest) = match text.as_bytes().get(..11)? {
        [_, _, _, _, b'-', _, _, b'-', _, _, b'T'] => {
            let (token, rest) = first_word(text);
            let frame = rest.strip_prefix(" stdout ").or_else(|| rest.strip_prefix(" stderr "));
            (rfc3339(token)?, frame.and_then(|frame| frame.strip_prefix(['F', 'P'])).unwrap_or(rest))
        }
        [_, _, _, _, b'/' | b'-', _, _, b'/' | b'-', _, _, b' '] => {
            let (clock, rest) = first_word(text.get(11..)?);
            (combine(number(0, 4)?, number(5, 7)?, number(8, 10)?, clock)?, without_caller(rest))
        }
        [_, _, b'/', _, _, b'/', _, _, _, _, b' '] => {
            let (clock, rest) = first_word(text.get(11..)?);
            let time = combine(number(6, 10)?, number(3, 5)?, number(0, 2)?, clock)?;
            prefix.from_omni = true;
            (time, rest)
        }
        _ => return None,
    };
    prefix.stamp.get_or_insert(Stamp::Wall(time));
    Some(rest)
}

/// Go's `log.go:94: ` after the time.
fn without_caller(text: &str) -> &str {
    let (word, rest) = first_word(text.trim_start());
    if word.ends_with(':') && word.contains(".go:") { rest } else { text }
}

fn combine(year: u32, month: u32, day: u32, clock: &str) -> Option<Millis> {
    let part = |from: usize| clock.get(from..from + 2)?.parse::<u32>().ok();
    let fraction = clock.get(9..).unwrap_or_default().bytes().take_while(u8::is_ascii_digit).chain([b'0'; 3]);
    let millis = fraction.take(3).fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
    let time = NaiveTime::from_hms_milli_opt(part(0)?, part(3)?, part(6)?, millis)?;
    Some(NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)?.and_time(time).and_utc().timestamp_millis())
}

/// `E0226 11:16:03.508656    2509 codec.go:100] `
fn klog<'a>(prefix: &mut Prefix<'a>) -> Option<&'a str> {
    let text = prefix.rest;
    let level = match text.as_bytes() {
        [b'I', _, _, _, _, b' ', ..] => Level::Info,
        [b'W', _, _, _, _, b' ', ..] => Level::Warning,
        [b'E', _, _, _, _, b' ', ..] => Level::Error,
        [b'F', _, _, _, _, b' ', ..] => Level::Fatal,
        _ => return None,
    };
    let (clock, rest) = first_word(text.get(6..)?);
    let time = combine(YEARLESS.unsigned_abs(), text.get(1..3)?.parse().ok()?, text.get(3..5)?.parse().ok()?, clock)?;
    let (_, message) = rest.split_once(']')?;
    prefix.stamp.get_or_insert(Stamp::Yearless(time));
    prefix.level = Some(level);
    Some(message)
}

pub fn is_facility(word: &str) -> bool {
    matches!(
        word,
        "kern" | "user" | "mail" | "daemon" | "auth" | "syslog" | "lpr" | "news" | "uucp" | "cron" | "authpriv" | "ftp"
    ) || word.len() == 6 && word.starts_with("local")
}

/// dmesg's `kern:    info: `. Omni leaves the priority out.
fn facility<'a>(prefix: &mut Prefix<'a>) -> Option<&'a str> {
    let word_before_colon = |text: &'a str| {
        let colon = text.bytes().take(10).position(|byte| byte == b':')?;
        Some((text[..colon].trim_start(), &text[colon + 1..]))
    };
    let (_, rest) = word_before_colon(prefix.rest).filter(|(word, _)| is_facility(word))?;
    match word_before_colon(rest).and_then(|(word, rest)| Some((Level::named(word)?, rest))) {
        Some((level, rest)) => {
            prefix.level = Some(level);
            prefix.from_kernel_buffer = true;
            Some(rest)
        }
        None => prefix.from_kernel_buffer.then_some(rest),
    }
}

/// auditd's time stands inside its message, so this only reads it.
fn audit<'a>(prefix: &mut Prefix<'a>) -> Option<&'a str> {
    let (_, rest) = prefix.rest.strip_prefix("type=")?.split_once(" msg=audit(")?;
    let time = time::from_seconds(rest.split_once(':')?.0.parse().ok()?)?;
    prefix.stamp.get_or_insert(Stamp::Wall(time));
    None
}

pub fn is_stamped(line: &str) -> bool {
    peel(line).stamp.is_some()
}

/// By the shape of RFC 3339 alone, which is the quick answer for most lines of a log.
pub fn starts_with_time(line: &str) -> bool {
    matches!(line.as_bytes(), [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _, b'T', _, _, b':', _, _, b':', ..])
}
