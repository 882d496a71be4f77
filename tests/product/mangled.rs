//! The built-in signatures' own samples, mangled as pasting mangles them, must keep their diagnosis.

use std::collections::BTreeSet;

use fastrand::Rng;
use regex::Regex;
use serde_json::{Value, json};
use talosdiag::{Format, Redact};

use crate::support::{project, rows};

const SAMPLES_FOR_EACH_FORM: usize = 400;

type Mangle = fn(&[&str], &mut Rng) -> Vec<String>;

/// Each form, and the share in percent of the samples that it changes whose findings must stay the same.
const FORMS: [(&str, Mangle, usize); 13] = [
    ("cut", |lines, random| cut(lines, random.usize(40..160)), 95),
    ("cut and trimmed", cut_and_trim, 95),
    ("wrapped with an indent", |lines, random| wrap(lines, random.usize(50..140), random.usize(1..9)), 95),
    ("wrapped", |lines, random| wrap(lines, random.usize(50..140), 0), 90),
    ("curly quotes", curl_quotes, 99),
    ("indented JSON", indent_json, 98),
    ("newest first", newest_first, 95),
    ("grep", grep, 98),
    ("logcli", |lines, _| lines.iter().map(|line| json!({"labels": {}, "line": line}).to_string()).collect(), 99),
    ("Grafana", |lines, random| export(lines.iter().map(|line| json!({"line": line})).collect(), random), 99),
    ("Vector", |lines, random| export(lines.iter().map(|line| json!({"message": line})).collect(), random), 99),
    ("journald", |lines, _| lines.iter().map(|line| format!("{:#}", json!({"MESSAGE": line}))).collect(), 99),
    ("cut in a quote", |lines, random| quote(cut(lines, random.usize(40..160))), 95),
];

fn cut(lines: &[&str], width: usize) -> Vec<String> {
    let rows = |line: &&str| line.chars().collect::<Vec<_>>().chunks(width).map(String::from_iter).collect::<Vec<_>>();
    lines.iter().map(|line| rows(line).join("\n")).collect()
}

fn cut_and_trim(lines: &[&str], random: &mut Rng) -> Vec<String> {
    cut(lines, random.usize(40..160)).join("\n").lines().map(|row| row.trim_end().into()).collect()
}

fn quote(lines: Vec<String>) -> Vec<String> {
    lines.join("\n").lines().map(|row| format!("> {row}")).collect()
}

fn wrap(lines: &[&str], width: usize, indent: usize) -> Vec<String> {
    let indent = " ".repeat(indent);
    let options = textwrap::Options::new(width)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    lines.iter().map(|line| textwrap::fill(line, &options)).collect()
}

fn curl_quotes(lines: &[&str], _: &mut Rng) -> Vec<String> {
    lines.iter().map(|line| line.replace(" \"", " “").replace('"', "”").replace('\'', "’")).collect()
}

fn indent_json(lines: &[&str], _: &mut Rng) -> Vec<String> {
    // Token by token, which keeps the order of the keys.
    let spread = |line: &str| {
        let (head, mut rest) = line.split_at(line.find("{\"")?);
        serde_json::from_str::<Value>(rest).ok()?;
        let (mut text, mut depth) = (head.to_owned(), 0);
        while let Some(first) = rest.chars().next() {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            let length = if first == '"' { strings.next().map(|_| strings.byte_offset())? } else { first.len_utf8() };
            depth = depth + usize::from(matches!(first, '{' | '[')) - usize::from(matches!(first, '}' | ']'));
            let (token, new_line) = (&rest[..length], format!("\n{}", "  ".repeat(depth)));
            text.extend(match first {
                '{' | '[' | ',' => [token, &new_line],
                '}' | ']' => [&new_line, token],
                ':' => [token, " "],
                _ => [token, ""],
            });
            rest = rest[length..].trim_start();
        }
        Some(text.replace("[\n    \n  ]", "[]"))
    };
    lines.iter().map(|line| spread(line).unwrap_or_else(|| (*line).into())).collect()
}

/// Only text whose every line has a later time than the one before. A lone step back to an uptime under a minute is
/// what a reboot looks like too, so uptimes start later than that.
fn newest_first(lines: &[&str], _: &mut Rng) -> Vec<String> {
    static TIME: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
        Regex::new(r#"^(?:\[ *(\d+)\.\d+\]|(?:[a-z]+: +[a-z]+: \[|\{.*"(?:ts|time)":")?(\d{4}-\d\d-\d\dT[\d:]{8}))"#)
            .unwrap()
    });
    let time = |line: &&str| {
        let found = TIME.captures(line)?;
        let uptime: Option<u64> = found.get(1).map(|seconds| seconds.as_str().parse().unwrap());
        uptime.is_none_or(|seconds| seconds >= 60).then(|| (uptime, found.get(2).map(|date| date.as_str().to_owned())))
    };
    let times: Option<Vec<_>> = lines.iter().map(time).collect();
    let mut lines: Vec<String> = lines.iter().map(|line| (*line).into()).collect();
    if times.is_some_and(|times| times.is_sorted_by(|a, b| a < b && a.0.is_some() == b.0.is_some())) {
        lines.reverse();
    }
    lines
}

fn grep(lines: &[&str], random: &mut Rng) -> Vec<String> {
    let (file, first) = (["", "node.log", "logs/console"][random.usize(..3)], random.usize(1..5000));
    let hit = random.bool().then(|| random.usize(..lines.len()));
    let numbered = |(at, line): (usize, &&str)| {
        let mark = if hit.is_none_or(|hit| hit == at) { ":" } else { "-" };
        format!("{file}{}{}{mark}{line}", if file.is_empty() { "" } else { mark }, first + at)
    };
    lines.iter().enumerate().map(numbered).collect()
}

fn export(entries: Value, random: &mut Rng) -> Vec<String> {
    vec![if random.bool() { format!("{entries:#}") } else { entries.to_string() }]
}

fn samples() -> Vec<String> {
    let files = walkdir::WalkDir::new(project("signatures")).sort_by_file_name().into_iter().map(Result::unwrap);
    let inputs = |file: walkdir::DirEntry| {
        let signature: Value = toml::from_str(&std::fs::read_to_string(file.path()).unwrap()).unwrap();
        let tests = signature["test"].as_array().into_iter().flatten();
        tests.filter_map(|test| Some(test["input"].as_str()?.trim_end().to_owned())).collect::<Vec<_>>()
    };
    files.filter(|file| file.path().extension().is_some_and(|extension| extension == "toml")).flat_map(inputs).collect()
}

/// Each finding's id and state.
fn findings(text: &str) -> BTreeSet<(String, String)> {
    let mut json = Vec::new();
    talosdiag::analyse("paste.txt", text.as_bytes(), Redact::None).unwrap().write(Format::Json, &mut json).unwrap();
    let report: Value = serde_json::from_slice(&json).unwrap();
    rows(&report, "findings").iter().map(|finding| (finding["id"].to_string(), finding["state"].to_string())).collect()
}

#[test]
fn mangled_samples_keep_their_findings() {
    let samples = samples();
    let falls_short = |(seed, &(name, mangle, floor)): (usize, &(&str, Mangle, usize))| {
        let mut random = Rng::with_seed(seed as u64);
        let mut chosen: Vec<&str> = samples.iter().map(String::as_str).collect();
        random.shuffle(&mut chosen);
        let mangled =
            chosen.into_iter().map(|clean| (clean, mangle(&clean.lines().collect::<Vec<_>>(), &mut random).join("\n")));
        let pairs: Vec<_> = mangled.filter(|(clean, mangled)| clean != mangled).take(SAMPLES_FOR_EACH_FORM).collect();
        let mut kept = 0;
        for (clean, mangled) in &pairs {
            let (before, after) = (findings(clean), findings(mangled));
            if before == after {
                kept += 1;
            } else {
                println!("## {name}: {after:?} instead of {before:?}\n{mangled}");
            }
        }
        println!("== {name}: {kept} of {}", pairs.len());
        (pairs.len() < 50 || 100 * kept < floor * pairs.len()).then(|| format!("{name}: {kept} of {}", pairs.len()))
    };
    assert_eq!(FORMS.iter().enumerate().filter_map(falls_short).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn unrelated_lines_invent_no_finding() {
    let samples = samples();
    let lines: Vec<&str> = samples.iter().map(String::as_str).filter(|sample| !sample.contains('\n')).collect();
    let mut random = Rng::with_seed(1);
    let ids = |text: &str| findings(text).into_iter().map(|(id, _)| id).collect::<BTreeSet<_>>();
    let (mut invented, mut lost) = (Vec::new(), Vec::new());
    for at in 0..1000 {
        let chosen = random.choose_multiple(lines.iter().copied(), 2 + at % 3);
        // Nothing is joined across an empty line.
        let (together, apart) = (ids(&chosen.join("\n")), ids(&chosen.join("\n\n")));
        invented.extend(together.difference(&apart).map(|id| (id.clone(), chosen.clone())));
        lost.extend(apart.difference(&together).map(|id| (id.clone(), chosen.clone())));
    }
    println!("== {} invented, {} lost", invented.len(), lost.len());
    assert!(invented.len() <= 1 && lost.len() <= 5, "invented: {invented:#?}\nlost: {lost:#?}");
}
