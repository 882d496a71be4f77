//! Where the value after a name starts and ends, in YAML, JSON, logfmt, shell, HCL and Go's dumps.

use std::ops::Range;

use super::found::{Kind, is_name_byte, line_end, run_end};
use super::naming::Name;
use super::outline::Row;
use crate::record::has_error_word;

const MAX_VALUE_BYTES: usize = 8192;
/// How many lines a quoted value may be wrapped over.
const MAX_WRAPS: usize = 3;
const SCHEMES: [&str; 6] = ["Bearer ", "bearer ", "Basic ", "basic ", "Token ", "token "];

/// How far a value without quotes reaches.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Word,
    /// After `name: ` within a sentence, where more words may be all that follows.
    Sentence,
    /// Up to the next field or bracket.
    Field,
    /// The name starts a line at this indent, so the value has the rest of it and what is indented below.
    Line(usize),
}

/// Several for a list, a block, or the two sides of a diff.
pub fn values_at(text: &str, from: usize, name: Name, reach: Reach) -> Vec<Range<usize>> {
    let text = &text[..text.floor_char_boundary(from + MAX_VALUE_BYTES)];
    let mut start = run_end(text, from, |byte| matches!(byte, b' ' | b'\t'));
    let rest = text[start..line_end(text, start)].trim_end();
    let mut values = Vec::new();
    if let Some(mark) = rest.strip_prefix("<<") {
        values = heredoc(text, start, mark.trim_matches(['-', '"', '\'']));
    } else if let (Reach::Line(indent), "" | "|" | "|-" | "|+" | ">" | ">-") = (reach, rest) {
        values = lines_below(text, start, indent, !rest.is_empty());
    } else if rest.is_empty() {
        // Wrapped at the space.
        let next = run_end(text, start, |byte| byte.is_ascii_whitespace());
        let is_wrapped = text[start..next].matches('\n').count() == 1 && !text[start..next].ends_with('\n');
        values.extend(is_wrapped.then(|| single(text, next, name, Reach::Sentence)).flatten().map(|(value, _)| value));
    } else {
        let wrapper =
            ["{values: ", "{\"values\":", "{\"values\": "].into_iter().find(|wrapper| rest.starts_with(wrapper));
        start = run_end(text, start + wrapper.map_or(0, str::len), |byte| byte == b' ');
        let is_list = text[start..].starts_with('[')
            && !matches!(reach, Reach::Line(_) if !rest.trim_end_matches(',').ends_with([']', '}']));
        start += usize::from(is_list);
        while let Some((value, end)) = single(text, start, name, if is_list { Reach::Field } else { reach }) {
            values.push(value);
            let links: &[&str] = if is_list { &[", ", ","] } else { &[" -> ", " => "] };
            let Some(link) = links.iter().find(|link| text[end..].starts_with(**link)) else { break };
            start = end + link.len();
        }
        if let (Reach::Line(indent), true) = (reach, name.is_password && !rest.ends_with(['"', '\'', ','])) {
            values.extend(lines_below(text, start, indent, false));
        }
    }
    let mut values: Vec<_> = values.into_iter().flat_map(|value| without_line_breaks(text, value)).collect();
    values.retain(|value| is_value(name, &text[value.clone()]));
    values
}

/// The value, and where the text goes on after it.
fn single(text: &str, start: usize, name: Name, reach: Reach) -> Option<(Range<usize>, usize)> {
    let opening = quote_at(text, start);
    let inside = start + opening.map_or(0, str::len);
    let scheme = SCHEMES.iter().find(|scheme| text[inside..].starts_with(**scheme)).map_or(0, |scheme| scheme.len());
    if let Some(opening) = opening {
        let (end, after) = closing_quote(text, inside, opening);
        return Some(((inside + scheme).min(end)..end, after));
    }
    let start = start + scheme;
    let line = text[start..line_end(text, start)].trim_end();
    let is_error = || {
        has_error_word(line) || ["not found", "exceeded", "no such", "invalid"].iter().any(|words| line.contains(words))
    };
    let (word, phrase) = (|| unquoted(line, false), || unquoted(line, true));
    let value = match reach {
        _ if line.starts_with('{') && (line.len() == 1 || line.contains([':', '}'])) => return None,
        _ if scheme > 0 => word(),
        _ if name.written.to_lowercase().ends_with("cookie") => line.split(['"', '\\']).next()?,
        Reach::Word => word(),
        Reach::Field => phrase(),
        Reach::Line(_) if name.kind != Kind::Host && !(line.contains(' ') && is_error()) => {
            line.split(" #").next()?.split(" -> ").next()?.trim_end().trim_end_matches(',')
        }
        _ if name.is_password && !is_error() => phrase(),
        _ => Some(word()).filter(|word| looks_chosen(word))?,
    };
    Some((start..start + value.len(), start + value.len())).filter(|_| !value.is_empty())
}

/// A quote, straight or curly, however deeply it is escaped.
pub fn quote_at(text: &str, at: usize) -> Option<&str> {
    let mut bare = &text[at..];
    if bare.starts_with('\\') {
        bare = bare.trim_start_matches("\\x5c").trim_start_matches('\\');
    }
    let quote = bare.chars().next().filter(|c| matches!(c, '"' | '\'' | '`' | '“' | '”' | '‘' | '’'))?;
    Some(&text[at..text.len() - bare.len() + quote.len_utf8()])
}

/// Where the quoted text ends, and where its closing quote does. Without one, both are the end of the line.
fn closing_quote(text: &str, inside: usize, opening: &str) -> (usize, usize) {
    let closing = opening.replace('“', "”").replace('‘', "’");
    let slashes = |end: usize| text[inside..end].bytes().rev().take_while(|byte| *byte == b'\\').count();
    // Each level of quoting doubles the backslashes that belong to the value.
    let is_closing = |at: &usize| slashes(*at) % (2 * closing.matches('\\').count() + 2) == 0;
    let mut candidates = text[inside..].match_indices(&closing).map(|(at, _)| inside + at).filter(is_closing);
    let mut found = candidates.next();
    // YAML doubles a single quote.
    while closing == "'" && found.is_some_and(|at| at > inside && text[at + 1..].starts_with('\'')) {
        found = candidates.nth(1);
    }
    let is_near = |at: &usize| {
        let mut later_lines = text[inside..*at].split('\n').skip(1);
        later_lines.clone().count() <= MAX_WRAPS && !later_lines.any(crate::record::is_stamped)
    };
    let end = line_end(text, inside);
    found.filter(is_near).map_or((end, end), |at| (at, at + closing.len()))
}

/// Punctuation can be part of a password, so it ends one only before another field.
fn unquoted(line: &str, spans_words: bool) -> &str {
    let bytes = line.as_bytes();
    let starts_field = |at: usize| {
        let name = run_end(line, at, |byte| byte == b' ');
        let end = run_end(line, name, is_name_byte);
        end > name && (bytes.get(end) == Some(&b'=') || (bytes.get(end) == Some(&b':') && bytes[at - 1] != b'&'))
    };
    let ends_at = |&at: &usize| match bytes[at] {
        b' ' if at > 0 && bytes[at - 1] == b'\\' => false,
        b' ' | b'\t' => !spans_words || starts_field(at + 1) || line[at + 1..].starts_with(['-', '{', '(']),
        b'&' | b';' | b',' => starts_field(at + 1),
        b'}' | b']' => spans_words || matches!(bytes.get(at + 1), Some(b',' | b'}' | b']')),
        b'"' => !bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
        b'\\' => quote_at(line, at).is_some() || (bytes.get(at + 1) == Some(&b'n') && line[at..].contains('"')),
        _ => false,
    };
    let end = (0..bytes.len()).find(ends_at).unwrap_or(bytes.len());
    line[..end].trim_end_matches([',', ';', ')', ']', '}', ':', '\'', '”', '’', ' '])
}

/// In `cannot get token: context deadline exceeded`, what follows the colon is just more words.
fn looks_chosen(word: &str) -> bool {
    let is_word = word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase()) || word.len() <= 4;
    !is_word || word.len() >= 16
}

/// The scalars indented under a key. Fields of their own are no part of it, unless it is a block of text.
fn lines_below(text: &str, from: usize, indent: usize, is_block: bool) -> Vec<Range<usize>> {
    let mut start = line_end(text, from);
    let mut values = Vec::new();
    for line in text[start..].split_inclusive('\n') {
        let row = Row::of(line);
        let is_own = is_block || row.key.is_none_or(|key| key == "values");
        if !line.trim().is_empty() && (row.indent <= indent || !is_own) {
            break;
        }
        let value = if is_block { line.trim() } else { row.value.trim_matches(['"', '\'']) };
        let at = start + line.rfind(value).unwrap_or(0);
        values.push(at..at + value.len());
        start += line.len();
    }
    values
}

fn heredoc(text: &str, from: usize, mark: &str) -> Vec<Range<usize>> {
    let start = line_end(text, from);
    let end = text[start..].find(mark).filter(|_| !mark.is_empty()).map_or(start, |length| start + length);
    Vec::from_iter(std::iter::once(start..end))
}

/// A wrapped value's part on each line, less the line's indent or frame.
pub fn without_line_breaks(text: &str, value: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let lines = text[value.clone()].split_inclusive('\n').enumerate();
    let parts = lines.scan(value.start, |start, (index, line)| {
        let part = if index == 0 { line } else { line.trim_start_matches([' ', '\t', '│']) };
        let at = *start + line.len() - part.len();
        *start += line.len();
        Some(at..at + part.trim_end_matches(['\n', '\r']).len())
    });
    parts.filter(|part| !part.is_empty())
}

fn is_value(name: Name, value: &str) -> bool {
    const EMPTY: [&str; 14] =
        ["true", "false", "null", "nil", "none", "unknown", "not", "default", "0", "{", "{}", "[]", "secret]", "n/a"];
    let is_placeholder = (value.starts_with('<') && value.ends_with('>'))
        || ["${", "$(", "(sensitive", "(known after", "[secret"].iter().any(|start| value.starts_with(start))
        || value.bytes().all(|byte| byte == b'*');
    // A file or a Kubernetes Secret is only named here.
    let is_path = value.contains('/') && !value.contains(|c: char| c.is_ascii_uppercase());
    let names_object =
        is_path && (name.written.to_lowercase().ends_with("secret") || value.starts_with('/')) && !name.is_password;
    let fits = match name.kind {
        Kind::Host | Kind::Cluster => super::hosts::is_telling(value) && value.bytes().all(is_name_byte),
        Kind::Serial => is_serial(value),
        // Most keys are those of a map, a label or etcd.
        _ if name.is("key") => {
            value.len() >= 20
                && value.bytes().all(|byte| byte.is_ascii_alphanumeric())
                && value.contains(|c: char| c.is_ascii_digit())
        }
        // Without arguments it is a program's plain name; with them it is hex.
        _ if name.is("proctitle") => value.bytes().all(|byte| byte.is_ascii_hexdigit()),
        // A signal's number, or a count of passes.
        _ if name.is("sig") || name.is("pass") => value.len() > 3,
        _ => !name.is("talos.config") || value.contains("://"),
    };
    fits && !is_placeholder && !names_object && !EMPTY.iter().any(|empty| empty.eq_ignore_ascii_case(value))
}

/// Firmware fills a missing serial with zeros or with words, and neither tells a machine apart.
fn is_serial(value: &str) -> bool {
    let mut signs = value.trim_start_matches("0x").bytes().filter(u8::is_ascii_alphanumeric);
    let is_uniform = signs.next().is_none_or(|first| signs.all(|sign| sign == first));
    let is_words = value.contains(' ') && !value.contains(|c: char| c.is_ascii_digit());
    value.len() >= 4 && !value.contains(':') && !is_uniform && !is_words && !"01234567890".contains(value)
}
