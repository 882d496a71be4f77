//! Turns a JSON line, a JSON tail or `key="value"` pairs into one plain form: the message, then `key=value`.
//!
//! JSON is read by hand because it is so often cut: by Talos at 976 bytes, and by people who paste.

use std::borrow::Cow;

use super::{Level, Record, Stamp, prefix};
use crate::time;

type Field<'a> = (&'a str, &'a str);

const USUAL_FIELDS: usize = 16;

pub fn decode_body(body: &str, record: &mut Record) {
    let body = undo_kernel_escapes(body);
    let mut message = String::with_capacity(body.len());
    let mut fields = Vec::with_capacity(USUAL_FIELDS);
    if body.starts_with("{\"") {
        let rest = json_fields(&body, &mut fields);
        structured(&fields, &mut message, record);
        message.push_str(rest);
    } else if ["time=", "level=", "ts="].iter().any(|key| body.starts_with(key)) && logfmt_fields(&body, &mut fields) {
        structured(&fields, &mut message, record);
    } else {
        plain(&body, &mut message, record);
    }
    record.message = unescape(message);
}

/// Text, with quoted values or zap's JSON tail.
fn plain(body: &str, message: &mut String, record: &mut Record) {
    let Some(tail) = json_tail(body) else {
        return unquote_values(body, message);
    };
    message.push_str(body[..tail].trim_end());
    let mut fields = Vec::with_capacity(USUAL_FIELDS);
    let rest = json_fields(&body[tail..], &mut fields);
    for (key, value) in fields {
        push_field(key, value, message, record);
    }
    message.push_str(rest);
}

/// zap's console encoder, unlike compact JSON inside a message, puts a space after the colon.
fn json_tail(body: &str) -> Option<usize> {
    memchr::memchr_iter(b'{', body.as_bytes()).find(|&at| {
        body[..at].ends_with([' ', '\t'])
            && body[at + 1..]
                .strip_prefix('"')
                .and_then(|rest| rest.split_once('"'))
                .is_some_and(|(_, rest)| rest.starts_with(": "))
    })
}

fn structured(fields: &[Field], message: &mut String, record: &mut Record) {
    let is_message = |key: &str| matches!(key, "msg" | "message" | "content");
    if let Some((_, text)) = fields.iter().find(|(key, _)| is_message(key)) {
        let is_shipped_kernel_line = fields.iter().any(|(key, _)| *key == "clock");
        if is_shipped_kernel_line || text.starts_with("[talos] ") {
            return shipped_kernel_line(text, fields, message, record);
        }
        message.push_str(text.trim_end_matches("\\n"));
    }
    let (mut stamp, mut level) = (None, None);
    for &(key, value) in fields {
        match key {
            _ if is_message(key) => {}
            "ts" | "time" | "timestamp" | "talos-time" if let Some(time) = time_value(value) => {
                stamp = stamp.or(Some(time));
                // The kubelet has no level: a line is an error unless it has a verbosity.
                if key == "ts" && value.parse::<f64>().is_ok() && fields.iter().any(|(key, _)| *key == "caller") {
                    level = level.or(Some(Level::Error));
                }
            }
            "v" => level = Some(Level::Info),
            "level" | "severity" => level = level_value(value).or(level),
            "talos-level" => level = level.or(level_value(value)),
            "stacktrace" => {}
            _ => push_field(key, value, message, record),
        }
    }
    let explicit = fields.iter().find(|(key, _)| *key == "level").and_then(|(_, value)| level_value(value));
    record.level = explicit.or(level).or(record.level);
    record.stamp = record.stamp.or(stamp.map(Stamp::Wall));
}

/// Its `msg` is a whole dmesg message, and its other fields only repeat dmesg's prefix.
fn shipped_kernel_line(text: &str, fields: &[Field], message: &mut String, record: &mut Record) {
    let field = |name: &str| fields.iter().find(|(key, _)| *key == name).map(|(_, value)| *value);
    let uptime = || time::from_seconds(field("clock")?.parse::<f64>().ok()? / 1e6).map(Stamp::Uptime);
    record.stamp = record.stamp.or(field("talos-time").and_then(time_value).map(Stamp::Wall)).or_else(uptime);
    let text = serde_json::from_str::<String>(&format!("\"{text}\"")).unwrap_or_else(|_| text.into());
    let text = undo_kernel_escapes(text.trim_end()).replace('\n', " ");
    let own = text.strip_prefix("[talos] ");
    record.from_talos = own.is_some();
    record.level = field("priority").and_then(Level::named).filter(|_| own.is_none());
    plain(own.unwrap_or(&text), message, record);
}

fn time_value(value: &str) -> Option<time::Millis> {
    const MILLIS_FROM: f64 = 1e11;
    match value.parse::<f64>() {
        Ok(epoch) => time::from_seconds(if epoch < MILLIS_FROM { epoch } else { epoch / 1000.0 }),
        Err(_) => prefix::rfc3339(value),
    }
}

fn level_value(value: &str) -> Option<Level> {
    let syslog = ["emerg", "alert", "crit", "err", "warning", "notice", "info", "debug"];
    Level::named(value.parse::<usize>().ok().and_then(|severity| syslog.get(severity).copied()).unwrap_or(value))
}

fn push_field(key: &str, value: &str, message: &mut String, record: &mut Record) {
    if key == "component" && value == "controller-runtime" {
        record.from_talos = true;
        return;
    }
    message.extend([" ", key, "="]);
    // The kubelet's JSON spells out the object references that klog prints as namespace/name.
    let reference = value.strip_prefix("{\"name\":\"").and_then(|rest| rest.strip_suffix("\"}"));
    match reference.map(|inside| inside.split_once("\",\"namespace\":\"").ok_or(inside)) {
        Some(Ok((name, namespace))) => message.extend([namespace, "/", name]),
        Some(Err(name)) if !name.contains('"') => message.push_str(name),
        _ => message.push_str(value),
    }
}

/// Collects the fields of the object that `text` starts with, as far as it goes, and returns what follows it.
fn json_fields<'a>(text: &'a str, fields: &mut Vec<Field<'a>>) -> &'a str {
    let mut rest = &text[1..];
    loop {
        let member = rest.trim_start_matches([' ', ',']);
        if let Some(after) = member.strip_prefix('}') {
            return after;
        }
        let Some((key, after_key)) = member.strip_prefix('"').map(quoted) else { return rest };
        let Some(value) = after_key.trim_start().strip_prefix(':').map(str::trim_start) else { return rest };
        let (value, after) = value.strip_prefix('"').map_or_else(|| bare_json_value(value), quoted);
        fields.push((key, value));
        rest = after;
    }
}

/// Splits the text after an opening quote at the closing one, or at its end.
pub fn quoted(text: &str) -> (&str, &str) {
    let is_closing = |&at: &usize| text[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 0;
    memchr::memchr_iter(b'"', text.as_bytes())
        .find(is_closing)
        .map_or((text, ""), |end| (&text[..end], &text[end + 1..]))
}

fn bare_json_value(text: &str) -> (&str, &str) {
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(byte) = text.as_bytes().get(at) {
        match byte {
            b',' | b'}' | b']' if depth == 0 => break,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            b'"' => at += quoted(&text[at + 1..]).0.len() + 1,
            _ => {}
        }
        at += 1;
    }
    text.split_at(at.min(text.len()))
}

/// An unquoted value runs to the next key, since Talos logs containerd's messages without quotes.
fn logfmt_fields<'a>(mut text: &'a str, fields: &mut Vec<Field<'a>>) -> bool {
    while let Some(length) = key_length(text) {
        let (key, value) = (&text[..length], &text[length + 1..]);
        let next_key =
            || memchr::memchr_iter(b' ', value.as_bytes()).find(|&at| key_length(&value[at + 1..]).is_some());
        let (value, rest) =
            value.strip_prefix('"').map_or_else(|| value.split_at(next_key().unwrap_or(value.len())), quoted);
        fields.push((key, value));
        text = rest.trim_start();
    }
    text.is_empty()
}

/// The length of the key, if `text` starts with `key=`.
fn key_length(text: &str) -> Option<usize> {
    let length = text.bytes().position(|byte| !(byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')))?;
    (length > 0 && text.as_bytes()[length] == b'=').then_some(length)
}

/// klog's `"message" key="value"`.
fn unquote_values(mut text: &str, message: &mut String) {
    if let Some((head, rest)) = text.strip_prefix('"').map(quoted)
        && (rest.is_empty() || key_length(rest.trim_start()).is_some())
    {
        message.push_str(head);
        text = rest;
    }
    while let Some((word, rest)) = text.split_once(' ') {
        message.extend([word, " "]);
        text = rest;
        if let Some(length) = key_length(text)
            && let Some((value, rest)) = text[length + 1..].strip_prefix('"').map(quoted)
        {
            message.extend([&text[..=length], value]);
            text = rest;
        }
    }
    message.push_str(text);
}

/// Nodes before 1.6.2 leave the kernel's `\x5c` and `\xc2\xb5` in dmesg.
fn undo_kernel_escapes(text: &str) -> Cow<'_, str> {
    if !text.contains("\\x") {
        return Cow::Borrowed(text);
    }
    let mut parts = text.split("\\x");
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte @ (b'\\' | b'\t' | 0x80..)) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            Some(b'\n') => bytes.extend(b" ".iter().chain(&part.as_bytes()[2..])),
            _ => bytes.extend(b"\\x".iter().chain(part.as_bytes())),
        }
    }
    Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())
}

/// Undoes escapes at every depth, since Go quotes errors inside errors.
pub fn unescape(message: String) -> String {
    if memchr::memchr2(b'\\', b'\t', message.as_bytes()).is_none() {
        return if message.starts_with(' ') || message.ends_with(' ') { message.trim().into() } else { message };
    }
    let message =
        if memchr::memchr(b'\t', message.as_bytes()).is_some() { message.replace('\t', " ") } else { message };
    let follows_drive = |at: usize| {
        matches!(message.as_bytes()[..at], [b'A'..=b'Z', b':'] | [.., b' ' | b'"' | b'\'' | b'=', b'A'..=b'Z', b':'])
    };
    let has_windows_path = memchr::memchr_iter(b'\\', message.as_bytes()).any(follows_drive);
    let mut plain = String::with_capacity(message.len());
    let mut rest = message.as_str();
    while let Some(at) = memchr::memchr(b'\\', rest.as_bytes()) {
        plain.push_str(&rest[..at]);
        rest = rest[at..].trim_start_matches('\\');
        let code = rest.strip_prefix('u').and_then(|hex| char::from_u32(u32::from_str_radix(hex.get(..4)?, 16).ok()?));
        if let Some(character) = code {
            plain.push(if character == '\n' { ' ' } else { character });
            rest = &rest[5..];
        } else if rest.starts_with(['n', 't', 'r']) && !has_windows_path {
            plain.push_str(if plain.ends_with(' ') { "" } else { " " });
            rest = &rest[1..];
        } else if !rest.starts_with('"') {
            plain.push('\\');
        }
    }
    plain.push_str(rest);
    plain.trim().into()
}
