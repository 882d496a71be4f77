//! Puts a log record's JSON back on one line after `jq` or an editor has spread it over many.

use super::prefix;
use super::shape::{self, Nesting};

const MAX_LINES: usize = 128;

/// The record that starts with the first line, and how many lines it took.
pub fn gather(lines: &[&str]) -> Option<(String, usize)> {
    let head = lines.first()?.strip_suffix('{')?;
    let depth = shape::indent(lines.get(1).filter(|line| shape::is_json_member(line))?);
    let mut nesting = Nesting::of("{");
    let is_json = |line: &&&str| !line.trim_start().starts_with(char::is_alphabetic) || !line.trim().contains(' ');
    let mut count = 1;
    for line in lines[1..].iter().take(MAX_LINES).take_while(is_json) {
        if !nesting.is_open() || (shape::starts_record(line) && !line.trim_start().starts_with('{')) {
            break;
        }
        nesting.read(line);
        count += 1;
    }
    // A resource is many facts, and joining those would let a signature match across them.
    let is_message = |line: &&str| {
        shape::indent(line) == depth
            && ["\"msg\":", "\"message\":", "\"content\":", "\"level\":"]
                .iter()
                .any(|key| line[depth..].starts_with(key))
    };
    let is_tail = !head.trim().is_empty();
    let is_nested = shape::is_json_member(head) || (!is_tail && !head.is_empty() && depth > 2 * head.len());
    if is_nested || !(is_tail || lines[1..count].iter().any(is_message)) {
        return None;
    }
    // zap's console encoder spaces its tail, and every other writer is compact.
    let message = prefix::peel(head).rest;
    let gap =
        if message.is_empty() || (message.ends_with([':', '=']) && !shape::starts_record(head)) { "" } else { " " };
    let mut text = lines[0].to_owned();
    for line in lines[1..count].iter().map(|line| line.trim()) {
        if text.ends_with(',') {
            text.push_str(gap);
        }
        match line.split_once("\": ").filter(|_| shape::is_json_member(line)) {
            Some((key, value)) => text.extend([key, "\":", gap, value]),
            None => text.push_str(line),
        }
    }
    Some((text, count))
}
