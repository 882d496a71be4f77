//! `talosdiag signatures new`: a pasted line becomes a signature whose first test already fires.

use std::cmp::Reverse;

use crate::error::{Error, Result};
use crate::record::variable_parts;
use crate::record::{self, Paste, Record};
use crate::signature::anchor;
use crate::text::whole_words;

/// Starts each text that the author has yet to write.
pub const UNWRITTEN: &str = "TODO";
/// Words that many different errors share.
const FRAMES: [&str; 8] = [
    "controller failed",
    "rpc error: code = ",
    "error occurred",
    "errors occurred",
    "error(s) occurred",
    "Unhandled Error",
    "retrying error",
    "going to restart forever",
];
const COMMON_ERRORS: [&str; 7] = [
    "context deadline exceeded",
    "context canceled",
    "connect: connection refused",
    "i/o timeout",
    "no such file or directory",
    "permission denied",
    "operation not permitted",
];
const SHORTEST_LITERAL: usize = 8;
const LONGEST_LITERAL: usize = 100;

pub fn scaffold(id: &str, pasted: &str) -> Result<String> {
    let mut records = Vec::new();
    let mut keep = |_: record::Line, text: &str| records.push(Record::decode(text));
    let mut paste = Paste::default();
    record::for_each_line(&mut pasted.as_bytes(), |raw| {
        paste.push(raw.number, &crate::text::lossy(raw.text), &mut keep)
    });
    paste.flush(&mut keep);
    let telling = records.iter().map(|record| (record.is_error(), fixed_parts(&record.message)));
    let best =
        telling.max_by_key(|(is_error, parts)| (!parts.is_empty(), *is_error, parts.first().map(|part| part.len())));
    let Some([literal, others @ ..]) = best.as_ref().map(|(_, parts)| parts.as_slice()) else {
        return Err(Error::new("the line has no fixed words to match; paste the whole error message"));
    };
    let quoted = |text: &str| toml::Value::from(text).to_string();
    Ok(format!(
        r#"id = {id}
title = "{UNWRITTEN}: the failure, as a short sentence"
severity = "error"
cause = "{UNWRITTEN}: why it happens"
fix = "{UNWRITTEN}: what to do, with commands in backticks"
links = []

[[match]]
contains = {literal}
{second}
[[test]]
expect = "active"
input = {input}

# Add a near miss: a line that looks alike and must not fire.
# [[test]]
# expect = "none"
# input = ""
"#,
        id = quoted(id),
        literal = quoted(literal),
        second = others.first().map(|part| format!("regex = {}\n", quoted(&regex::escape(part)))).unwrap_or_default(),
        input = quoted(&format!("{}\n", pasted.trim_end())),
    ))
}

/// The stretches that hold no id, address, number, quoted name or field value, and are no common frame. The most
/// telling comes first.
fn fixed_parts(message: &str) -> Vec<&str> {
    let mut cuts: Vec<_> = variable_parts(message).collect();
    let quotes: Vec<usize> = message.match_indices('"').map(|(at, _)| at).collect();
    cuts.extend(
        quotes.chunks(2).map(|pair| {
            pair[0]..pair.get(1).filter(|end| !message[pair[0]..**end].contains(' ')).unwrap_or(&pair[0]) + 1
        }),
    );
    cuts.extend(quotes.iter().map(|at| *at..at + 1));
    for (at, _) in message.match_indices('=') {
        let key_start = message[..at].trim_end().rfind(' ').map_or(0, |space| space + 1);
        let is_text = ["error", "err", "desc", "reason", "msg"].contains(&message[key_start..at].trim_end());
        cuts.push(
            key_start..if is_text { at + 1 } else { message[at..].find(' ').map_or(message.len(), |end| at + end) },
        );
    }
    cuts.extend(FRAMES.iter().flat_map(|frame| message.match_indices(frame)).map(|(at, frame)| at..at + frame.len()));
    cuts.push(message.len()..message.len());
    cuts.sort_by_key(|cut| cut.start);
    let mut from = 0;
    let stretches = cuts.into_iter().map(|cut| {
        let stretch = message.get(from..cut.start).unwrap_or_default();
        from = from.max(cut.end);
        stretch.trim_matches(|c: char| !c.is_alphanumeric())
    });
    let shortened =
        stretches.filter_map(|stretch| str::from_utf8(whole_words(stretch.as_bytes(), LONGEST_LITERAL)).ok());
    let mut parts: Vec<&str> = shortened.filter(|part| anchor(part).len() >= SHORTEST_LITERAL).collect();
    parts.sort_by_key(|part| (COMMON_ERRORS.contains(part), Reverse(part.len())));
    parts
}

#[cfg(test)]
mod tests {
    use super::fixed_parts;

    #[test]
    fn the_match_leaves_out_what_varies() {
        let message = r#"controller failed controller=net.FrobnicationSpecController error=link "uplink" at 10.0.0.1:80: widget refuses to turn after 3s"#;
        assert_eq!(fixed_parts(message), ["widget refuses to turn after"]);
    }

    #[test]
    fn an_error_that_anything_can_end_in_comes_second() {
        assert_eq!(
            fixed_parts("get state for 3f9a error=context deadline exceeded"),
            ["get state for", "context deadline exceeded"]
        );
    }
}
