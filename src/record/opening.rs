//! The openings with which only a new line starts, and never the rest of a broken one.

use super::prefix;

/// Terraform's and k9s's bars, also as Windows code pages garble them.
pub const BARS: [&str; 5] = ["│", "┃", "║", GARBLED_BAR, "Γöé"];
pub const GARBLED_BAR: &str = "â”‚";

pub fn is_prompt(line: &str) -> bool {
    ["$ ", "❯ ", "➜ ", "PS C:"].iter().any(|prompt| line.starts_with(prompt))
}

/// A whole record with nothing before it but its node, which therefore needs no closer look.
pub fn is_bare_record(line: &str) -> bool {
    let is_node = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-'));
    let has_log_prefix = |text: &str| has_log_prefix(text.trim_ascii_start());
    has_log_prefix(line) || line.split_once(": ").is_some_and(|(name, rest)| is_node(name) && has_log_prefix(rest))
}

/// A log line, with or without its node or pod, a prompt, or a line in a frame.
pub fn is_opening(line: &str) -> bool {
    let text = line.trim_start();
    let starts_after_word = |text: &str| text.split_once(' ').is_some_and(|(_, rest)| has_log_prefix(rest));
    let after_label = |(word, rest): (&str, &str)| {
        let is_label = word.len() > 1 && word.ends_with(':') && !word.contains(['"', ']']);
        let is_pod = word.contains('-') && !word.contains(['"', '/', ':']);
        (is_label && has_log_prefix(rest)) || (is_pod && starts_after_word(rest))
    };
    has_log_prefix(text)
        || text.split_once(' ').is_some_and(after_label)
        || is_prompt(text)
        || text.starts_with(['╷', '╵'])
        || BARS.iter().any(|bar| text.starts_with(bar))
}

/// By its shape alone, since a narrow terminal cuts even the time.
fn has_log_prefix(text: &str) -> bool {
    let fits = |text: &str, pattern: &str| {
        let is_like = |(byte, wanted): (u8, u8)| if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
        text.len() >= pattern.len() && text.bytes().zip(pattern.bytes()).all(is_like)
    };
    match text.as_bytes() {
        [b'0'..=b'9', ..] if fits(text, "0000-00-00T00:") => {
            // Messages hold times too: `current time T is after T"`.
            let (time, rest) = crate::text::first_word(text);
            time.ends_with(|c: char| c.is_ascii_alphanumeric()) && rest.get(1..4) != Some("is ")
        }
        [b'0'..=b'9', ..] => {
            ["0000/00/00 00:", "0000-00-00 00:", "00/00/0000 00:"].iter().any(|date| fits(text, date))
                && !text.contains(" +0000 UTC")
        }
        [b'I' | b'W' | b'E' | b'F', ..] if fits(&text[1..], "0000 00:00:") => true,
        [b'[', ..] => text[1..].split_once(']').is_some_and(|(inside, rest)| {
            let is_uptime = inside
                .trim_start()
                .split_once('.')
                .is_some_and(|(whole, fraction)| whole.parse::<u32>().is_ok() && fraction.parse::<u32>().is_ok());
            let is_service_state = rest.starts_with(": ") && inside.bytes().all(|byte| byte.is_ascii_alphabetic());
            is_uptime || is_service_state || inside == "talos" || inside.starts_with("pod/") || fits(inside, "0000-00-")
        }),
        // zap's tail, which a wrap can put first, has a space after the colon.
        [b'{', b'"', ..] => {
            text[2..].split_once("\":").is_some_and(|(_, value)| !value.is_empty() && !value.starts_with(' '))
        }
        _ => {
            ["time=\"", "time=2", "ts=2", "level=", "SUBSYSTEM=", "DEVICE="].iter().any(|key| text.starts_with(key))
                || (text.starts_with("type=") && text.contains(" msg=audit("))
                || text
                    .get(..text.len().min(10))
                    .and_then(|head| head.split_once(": "))
                    .is_some_and(|(word, _)| prefix::is_facility(word))
        }
    }
}
