//! Frames around pasted lines, and the rules that tell when Terraform or a person has broken one.

use super::opening::BARS;
use super::{prefix, shape};

/// Terraform wraps at the terminal's width, and no terminal is narrower than this.
const NARROWEST_WRAP: usize = 50;

/// What follows a bar on the left, with or without a CI job's time before it.
pub fn after_bar(line: &str) -> Option<&str> {
    // The first bytes of the bars.
    let may_have_bar = memchr::memchr3(0xe2, 0xc3, 0xce, line.as_bytes()).is_some();
    let after_time = may_have_bar.then(|| prefix::peel(line).rest)?;
    let inside = BARS.iter().find_map(|bar| after_time.strip_prefix(bar))?;
    Some(inside.strip_prefix(' ').unwrap_or(inside))
}

/// Removes a box, which has a bar on both sides. Terraform draws only the left one.
pub fn unbox(line: &str) -> &str {
    let boxed = after_bar(line).and_then(|inside| BARS.iter().find_map(|bar| inside.strip_suffix(bar)));
    boxed.map_or(line, str::trim_end)
}

/// Whether Terraform moved `next` down because its first word did not fit on a line that was `width` long.
pub fn continues_paragraph(width: usize, next: &str) -> bool {
    const STARTS: [&str; 8] = ["* ", "- ", "Error:", "Warning:", "waiting for ", "discovered nodes", "[", "╵"];
    let first_word = next.split(' ').next().unwrap_or_default();
    let names_node = first_word
        .strip_suffix("\":")
        .is_some_and(|name| name.trim_start_matches('"').parse::<std::net::IpAddr>().is_ok());
    let starts_anew = next.starts_with(char::is_whitespace)
        || names_node
        || STARTS.iter().any(|start| next.starts_with(start) && (*start != "[" || prefix::peel(next).rest != next))
        || prefix::peel(next).stamp.is_some();
    !next.is_empty() && !starts_anew && width > 0 && width + 1 + first_word.len() > NARROWEST_WRAP
}

/// People break a long chain of errors after its colons. Lists, YAML and "I get this error:" are not that.
pub fn continues_chain(line: &str, next: &str) -> bool {
    const INTRODUCTIONS: [&str; 9] =
        ["occurred:", " error:", " errors:", " this:", " with:", " output:", " logs:", " log:", " following:"];
    let part = next.trim_start();
    if !line.ends_with(':') || !part.contains(' ') || part.starts_with(['*', '-', '[']) {
        return false;
    }
    if part.len() < next.len() {
        return line.split_whitespace().nth(3).is_some();
    }
    // With no indent to show it, the line must read as a Go error does: in lower case, and naming what failed.
    let message = prefix::peel(line).rest;
    let is_go_error =
        (message.starts_with(char::is_lowercase) || message.contains(": ")) && super::has_error_word(message);
    let introduces = INTRODUCTIONS.iter().any(|ending| message.ends_with(ending))
        && !["rpc error:", "remote error:", "connection error:"].iter().any(|link| message.ends_with(link));
    let is_link = part.starts_with(char::is_lowercase)
        || ["Get \"", "Post \"", "Head \""].iter().any(|verb| part.starts_with(verb));
    let starts_anew = shape::starts_record(next) || shape::starts_item(next) || shape::is_sibling(line, next);
    is_go_error
        && message.contains(' ')
        && is_link
        && !introduces
        && !starts_anew
        && !shape::is_prose(line)
        && !shape::is_prose(next)
}
