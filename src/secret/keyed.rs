//! Values that their name gives away: `password=…`, `"token": "…"`, `--api-key …`, `name: TOKEN, value: …`.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Input, MatchKind};
use memchr::memmem::Finder;
use rustc_hash::FxHashSet;

use super::found::{Found, Kind, is_name_byte, line_end, run_end, run_start};
use super::naming::{HOST_STEMS, MAX_NAME_BYTES, Name, SHORT_STEM, STEMS};
use super::outline::Row;
use super::value::{Reach, quote_at, values_at};

/// How far apart the name and the value of a pair can stand.
const PAIR_BYTES: usize = 300;

/// Short flags mean a password only to certain programs.
const PROGRAMS: [(&str, &[&str]); 4] =
    [("curl ", &[" -u ", " --user "]), (" login ", &[" -p "]), ("sshpass", &[" -p "]), ("mysql", &[" -p"])];

pub fn find(text: &str, is_strict: bool, found: &mut Found) {
    static SECRETS: LazyLock<Words> =
        LazyLock::new(|| Words::new(&[&STEMS[..], &PROGRAMS.map(|(program, _)| program)].concat()));
    static SHORT: LazyLock<Finder> = LazyLock::new(|| Finder::new(SHORT_STEM));
    static HOSTS: LazyLock<Words> = LazyLock::new(|| Words::new(&HOST_STEMS));
    // A search that ignores case cannot use SIMD. This bit makes letters small, and `.` and space have it already.
    let folded: Vec<u8> = text.bytes().map(|byte| byte | 0x20).collect();
    let (mut stems, mut programs): (Vec<_>, Vec<_>) = SECRETS.hits(&folded).partition(|(_, word)| *word < STEMS.len());
    stems.extend(SHORT.find_iter(&folded).map(|at| (at, 0)));
    stems.sort();
    find_at_stems(text, &stems, is_strict, found);
    if is_strict {
        find_at_stems(text, &Vec::from_iter(HOSTS.hits(&folded)), is_strict, found);
    }
    programs.sort();
    for (at, word) in programs {
        find_in_command(text, at, PROGRAMS[word - STEMS.len()], found);
    }
}

/// In groups, since the SIMD search has eight buckets, and words that share one give it many false hits.
struct Words(Vec<AhoCorasick>);

impl Words {
    const GROUP: usize = 9;

    fn new(words: &[&str]) -> Self {
        let searcher = |group| AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(group).ok();
        Self(words.chunks(Self::GROUP).filter_map(searcher).collect())
    }

    /// Where each word starts, even within another, and which word it is. They are in order within a group.
    fn hits(&self, text: &[u8]) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().enumerate().flat_map(move |(group, searcher)| {
            let next = move |from: usize| searcher.find(Input::new(text).range(from..));
            let hits = std::iter::successors(next(0), move |hit| next(hit.start() + 1));
            hits.map(move |hit| (hit.start(), group * Self::GROUP + hit.pattern().as_usize()))
        })
    }
}

fn find_at_stems(text: &str, stems: &[(usize, usize)], is_strict: bool, found: &mut Found) {
    let mut resume = 0;
    // A log repeats the same few names. Only at the strict level does the text before one count.
    let mut harmless = FxHashSet::default();
    for &(stem, _) in stems {
        if stem < resume {
            continue;
        }
        let start = run_start(text, stem, MAX_NAME_BYTES, is_name_byte);
        // The letter of an escape such as `\n` is no part of the name.
        let start = start + usize::from(start < stem && text[..start].ends_with('\\'));
        resume = run_end(text, stem, is_name_byte);
        let written = &text[start..resume];
        if !is_strict && harmless.contains(written) {
            continue;
        }
        let Some(name) = Name::judge(written, &text[..start], is_strict) else {
            harmless.insert(written);
            continue;
        };
        let values = values_of(text, start..resume, name);
        resume = values.iter().map(|value| value.end).fold(resume, usize::max);
        found.extend(values.into_iter().map(|value| (value.clone(), kind_of(name, &text[value]))));
    }
}

fn kind_of(name: Name, value: &str) -> Kind {
    let is_object_name = value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    if is_object_name && name.is("secret") { Kind::SecretName } else { name.kind }
}

fn values_of(text: &str, at: Range<usize>, name: Name) -> Vec<Range<usize>> {
    let mut end = at.end;
    if name.kind == Kind::Serial && text.get(end..end + 7).is_some_and(|word| word.eq_ignore_ascii_case(" number")) {
        end += 7;
    }
    if let Some(values) = after_separator(text, at.start..end, name) {
        return values;
    }
    let rest = &text[end..];
    if text[..at.start].ends_with('<') && rest.starts_with('>') {
        return Vec::from_iter(text[..line_end(text, end)][end..].find("</").map(|length| end + 1..end + length));
    }
    if name.written.starts_with("--") && name.kind == Kind::Secret {
        return next_argument(text, end).map_or(Vec::new(), |start| values_at(text, start, name, Reach::Word));
    }
    if is_value_of_name(text, at.start) {
        return paired_value(text, at).and_then(|key| after_separator(text, key, name)).unwrap_or_default();
    }
    in_sentence(text, end, name)
}

/// Nothing if no `=` or `:` follows the key.
fn after_separator(text: &str, key: Range<usize>, name: Name) -> Option<Vec<Range<usize>>> {
    let quoted = key.end + quote_at(text, key.end).map_or(0, str::len);
    let closed = quoted + usize::from(quoted > key.end && text[quoted..].starts_with(']'));
    let at = run_end(text, closed, |byte| byte == b' ' || byte == b'\t');
    let separator = ["=>", ":=", "=", ":"].into_iter().find(|separator| text[at..].starts_with(separator))?;
    let from = at + separator.len();
    let is_spaced = text[from..].starts_with([' ', '\t', '\r', '\n']) || from == text.len();
    let line_start = run_start(text, key.start, 200, |byte| byte != b'\n');
    let lead = text.get(line_start..key.start).unwrap_or("x").trim_end_matches(['"', '\'']).trim_end_matches("export ");
    let indent = Some(Row::of(&[lead, "x"].concat())).filter(|row| row.value == "x").map(|row| row.indent);
    let reach = match (separator, indent) {
        // `token= next=1` has no value, while `token = 1` does.
        ("=", _) if is_spaced && at == closed && !text[from..].starts_with(['\r', '\n']) => return Some(Vec::new()),
        (":", Some(indent)) if is_spaced => Reach::Line(indent),
        ("=", Some(_))
            if name.kind == Kind::Secret
                && !name.written.starts_with('-')
                && (name.is_password || !name.written.contains(char::is_lowercase)) =>
        {
            Reach::Field
        }
        (":", _) if is_spaced && quoted == key.end => Reach::Sentence,
        // Go's `{Name:a Value:b c}`.
        (":", _)
            if text[key.clone()].starts_with(char::is_uppercase) && text[..key.start].ends_with(['{', ',', ' ']) =>
        {
            Reach::Field
        }
        _ => Reach::Word,
    };
    Some(values_at(text, from, name, reach))
}

/// After a flag: past a space, or the quotes, commas and dashes between the items of a list.
fn next_argument(text: &str, flag_end: usize) -> Option<usize> {
    let closed = flag_end + quote_at(text, flag_end).map_or(0, str::len);
    let mut start = run_end(text, closed, |byte| matches!(byte, b' ' | b',' | b'\r' | b'\n'));
    if text[start..].starts_with("\\\n") {
        start = run_end(text, start + 2, |byte| byte == b' ');
    } else if text[closed..start].contains('\n') && text[start..].starts_with("- ") {
        start += 2;
    } else if text[closed..start].ends_with('\n') {
        return None;
    }
    let first = start + quote_at(text, start).map_or(0, str::len);
    (start > closed && !text[first..].starts_with('-')).then_some(start)
}

fn is_value_of_name(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(['"', '\'', '\\', '“', ' ']);
    before.strip_suffix([':', '=']).is_some_and(|before| {
        let before = before.trim_end_matches(['"', '\'', '\\', '”', ' ']);
        ["name", "Name", "key", "Key"].iter().any(|key| before.ends_with(key))
    })
}

/// The key `value` in the same object or list item as the name, on either side of it.
fn paired_value(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let is_edge = |at: usize| match text.as_bytes()[at] {
        b'{' | b'}' => true,
        b'-' => text[at + 1..].starts_with(' ') && text[..at].trim_end_matches(' ').ends_with('\n'),
        _ => false,
    };
    let key_at = |at: usize| {
        let is_key = text.get(at..at + 5).is_some_and(|word| word == "value" || word == "Value");
        (is_key && run_start(text, at, 1, is_name_byte) == at && run_end(text, at, is_name_byte) == at + 5)
            .then_some(at..at + 5)
    };
    let after = (name.end..text.len()).take(PAIR_BYTES).take_while(|at| !is_edge(*at)).find_map(key_at);
    after.or_else(|| (0..name.start).rev().take(PAIR_BYTES).take_while(|at| !is_edge(*at)).find_map(key_at))
}

/// `using token 3f9a0c51d7e2`: with only a space between them, the value must look the part.
fn in_sentence(text: &str, end: usize, name: Name) -> Vec<Range<usize>> {
    let is_noun = name.is_password || name.kind == Kind::Serial || name.written.to_lowercase().ends_with("token");
    let Some(rest) = text[end..].strip_prefix(' ').filter(|_| is_noun) else { return Vec::new() };
    let mut values = values_at(text, text.len() - rest.strip_prefix("is ").unwrap_or(rest).len(), name, Reach::Word);
    values.retain(|value| {
        let value = &text[value.clone()];
        value.len() >= 8
            && value.contains(|c: char| c.is_ascii_digit())
            && value.contains(char::is_alphabetic)
            && !value.contains(['/', ':', '=', ' '])
    });
    values
}

fn find_in_command(text: &str, at: usize, (program, flags): (&str, &[&str]), found: &mut Found) {
    if !text[at..].starts_with(program) {
        return;
    }
    let name = Name { written: "password", kind: Kind::Secret, is_password: true };
    let command = &text[at..line_end(&text[..text.floor_char_boundary(at + PAIR_BYTES)], at)];
    let starts =
        flags.iter().flat_map(|flag| command.match_indices(flag)).map(|(offset, flag)| at + offset + flag.len());
    for value in starts.flat_map(|start| values_at(text, start, name, Reach::Word)) {
        let user = if program == "curl " { text[value.clone()].find(':').map(|colon| colon + 1) } else { Some(0) };
        found.extend(user.map(|user| (value.start + user..value.end, Kind::Secret)));
    }
}
