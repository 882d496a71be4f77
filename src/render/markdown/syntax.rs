//! Markdown's spelling. Only [`link`] makes something that can be clicked.

use crate::render::words::{paragraphs, spans};
use crate::text::{inert_line, shorten};

/// Text that Markdown and GitHub leave alone. A backslash stops markup, but only a code span stops a mention, an
/// issue reference, an emoji or a link.
pub fn plain(text: &str) -> String {
    let is_live = |word: &str| {
        word.contains(['@', '#', '$'])
            || word.contains("://")
            || word.contains("www.")
            || word.contains("GH-")
            || word.matches(':').count() > 1
    };
    let word = |word: &str| match is_live(word) {
        true => code(word),
        false => {
            word.chars().flat_map(|c| "\\`*_[]<>|~&!".contains(c).then_some('\\').into_iter().chain([c])).collect()
        }
    };
    inert_line(text).split(' ').map(word).collect::<Vec<_>>().join(" ")
}

pub fn code(text: &str) -> String {
    whole_code(&shorten(text, 0, 600))
}

fn whole_code(text: &str) -> String {
    let text = inert_line(text);
    let (fence, pad) = ("`".repeat(longest_backticks(&text) + 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A bar ends a table's cell even inside a code span.
pub fn cell(text: &str) -> String {
    code(&shorten(text, 0, 100)).replace('|', "\\|")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// A signature's words on one line. A command is never shortened, since its last flag may be the one that makes it safe.
pub fn phrase(text: &str) -> String {
    spans(text).map(|(is_code, part)| if is_code { whole_code(part) } else { plain(part) }).collect()
}

/// A cause or a fix, in its paragraphs.
pub fn advice(label: &str, text: &str) -> String {
    match paragraphs(text).map(phrase).collect::<Vec<_>>().join("\n\n") {
        text if text.is_empty() => text,
        text => format!("**{label}.** {text}\n\n"),
    }
}

/// For the addresses in signatures and in our own tables, never for one from the input.
pub fn link(url: &str) -> String {
    let is_plain = url.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/?#@!&+,;=%()".contains(c));
    let Some(address) = url.strip_prefix("https://").filter(|_| is_plain) else { return code(url) };
    let parts: Vec<&str> = address.split(['#', '?']).next().unwrap_or_default().split_terminator('/').collect();
    let (label, host) = match parts[..] {
        // Through this host, a posted report leaves no reference in each issue that it links to.
        ["github.com", owner, repository, kind @ ("issues" | "pull" | "discussions"), number, ..] => {
            (format!("{owner}/{repository} {} {number}", kind.trim_end_matches('s')), "redirect.")
        }
        ["github.com", owner, repository, .., last] => (format!("{owner}/{repository} {last}"), ""),
        [host, .., last] => (format!("{host} {last}"), ""),
        _ => (address.into(), ""),
    };
    format!("[{}](<https://{host}{address}>)", plain(label.trim_start_matches("www.")))
}

pub fn block(parts: impl IntoIterator<Item = String>) -> String {
    let text = parts.into_iter().collect::<Vec<_>>().join("\n\n");
    let fence = "`".repeat(longest_backticks(&text).max(2) + 1);
    if text.is_empty() { text } else { format!("{fence}text\n{text}\n{fence}\n\n") }
}

/// `summary` is HTML, so it holds only our own words.
pub fn folded(summary: &str, body: &str) -> String {
    match body.trim_end() {
        "" => String::new(),
        body => format!("<details><summary>{summary}</summary>\n\n{body}\n\n</details>\n\n"),
    }
}

/// A list of at most `limit` items, which says how many it leaves out.
pub fn list(items: impl Iterator<Item = String>, limit: usize) -> String {
    let mut items: Vec<String> = items.collect();
    if items.len() > limit {
        let more = items.drain(limit..).count();
        items.push(format!("{more} more, left out to fit a comment"));
    }
    let list: String = items.iter().map(|item| format!("- {item}\n")).collect();
    if list.is_empty() { list } else { list + "\n" }
}

/// Nothing, if there is no body.
pub fn titled(title: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("{title}\n\n{body}") }
}
