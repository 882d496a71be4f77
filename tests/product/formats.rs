//! What the Markdown and the terminal show, and what they fold.

use pulldown_cmark::{Event, Parser, Tag};

use crate::archives::{one, zip};
use crate::support::*;

const SAMPLES: [&str; 6] = [
    "demo",
    "scenarios/never-ready",
    "scenarios/control-plane-down",
    "scenarios/just-booted",
    "scenarios/healthy",
    "scenarios/omni-config-error",
];

/// The source, with each fold's title and without its body.
fn unfolded(markdown: &str) -> String {
    let (mut shown, mut from) = (String::new(), 0);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        match event {
            Event::Html(html) if html.starts_with("<details>") => shown.push_str(&markdown[from..range.end]),
            Event::Html(html) if html.starts_with("</details>") => from = range.start,
            _ => {}
        }
    }
    shown + &markdown[from..]
}

#[track_caller]
fn assert_short(markdown: &str) {
    let shown = unfolded(markdown);
    assert!(shown.starts_with("## talosdiag: ") && shown.contains("<sub>talosdiag"), "{markdown}");
    assert!(shown.split_whitespace().count() < 350 && shown.len() < 7000 && markdown.len() < 65_536, "{shown}");
}

fn own(desk: &Desk, id: &str, title: &str, cause: &str, fix: &str, rest: &str) {
    let head = format!("id = '{id}'\ntitle = '{title}'\nseverity = 'error'\ncause = '{cause}'\nfix = '''{fix}'''");
    desk.put(&format!("own/{id}.toml"), format!("{head}\n{rest}\n[[match]]\ncontains = 'failure {id};'\n"));
}

#[test]
fn each_sample_reads_as_its_snapshots_do() {
    for name in SAMPLES {
        let desk = Desk::new();
        desk.put("support.zip", zip(&bundle(name)));
        let stem = format!("testdata/snapshots/{}", name.trim_start_matches("scenarios/"));
        for (ending, flags) in [("md", ["-f", "markdown"]), ("text", ["-f", "text"]), ("summary", ["-o", "a.html"])] {
            let shown = desk.run(&["support.zip", flags[0], flags[1]]).ok();
            let version = concat!("talosdiag ", env!("CARGO_PKG_VERSION"));
            assert_current(&format!("{stem}.{ending}"), &shown.replace(version, "talosdiag VERSION"));
        }
        assert_short(&desk.run(&["support.zip", "-f", "markdown"]).ok());
    }
}

#[test]
fn the_answer_stands_unfolded_and_in_the_terminals_summary() {
    let desk = Desk::new();
    desk.put("a.zip", zip(&bundle("scenarios/control-plane-down"))).put("b.zip", zip(&bundle("demo")));
    let report = desk.run(&["a.zip", "-f", "json"]).json();
    let lead = &report["findings"][0];
    let parts = [&lead["title"], &lead["evidence"][0]["path"], &report["next"][0]["command"]];
    let parts = parts.map(|part| part.as_str().unwrap());
    for (input, parts) in [("a.zip", parts), ("b.zip", ["v1.11.2", "vda", "the default route is missing"])] {
        for shown in [unfolded(&desk.run(&[input, "-f", "markdown"]).ok()), desk.run(&[input]).ok()] {
            let shown = shown.split_whitespace().collect::<Vec<_>>().join(" ");
            parts.iter().for_each(|part| assert!(shown.contains(part), "no `{part}` in {shown}"));
        }
    }
}

#[test]
fn no_size_of_input_unfolds_350_words() {
    for (size, word) in [(25, "a "), (140, "a "), (1500, "語"), (9000, "a_b ")] {
        let (desk, words) = (Desk::new(), word.repeat(size));
        let (mut files, mut paste) = (bundle("scenarios/never-ready"), String::new());
        for number in 0..14 {
            let id = format!("own-{number}");
            own(&desk, &id, &words, &words, &words, "");
            let words = &words[..words.floor_char_boundary(3000)];
            let name = format!("{}{number}", word.repeat(size.min(60)));
            files.extend(one(&format!("{name}/dmesg.log"), format!("failure {id}; {words}\n{name} failed: {words}\n")));
            files.extend(resource(&name, "platformmetadatas", &[("platformmetadata", &format!("platform: {name}"))]));
            paste += &format!("kind {} failed: {words}\n", "x".repeat(number + 1));
        }
        desk.put("a.zip", zip(&files))
            .put("paste", &paste)
            .put("short", paste.lines().take(8).collect::<Vec<_>>().join("\n"));
        for flags in [&["a.zip", "--signatures", "own", "--baseline", "paste"][..], &["paste"], &["short"]] {
            assert_short(&desk.run(&[flags, &["-f", "markdown"]].concat()).ok());
        }
    }
}

#[test]
fn a_procedure_is_whole_in_every_format_and_never_partly_folded() {
    let command = format!("talosctl reset{} --system-labels-to-wipe EPHEMERAL", " --flag".repeat(100));
    for (checks, is_unfolded) in [(2, true), (200, false)] {
        let desk = Desk::new();
        let fix = format!("Wipe it with `{command}`.\n\nBut first: {}\n\nLast words.", "check again. ".repeat(checks));
        own(&desk, "own", "A jam", "Grit.", &fix, "");
        desk.put("input", "failure own;\n");
        let run = |flags: [&str; 2]| desk.run(&["input", "--signatures", "own", flags[0], flags[1]]).ok();
        let markdown = run(["-f", "markdown"]);
        for part in [command.as_str(), "\n\nBut first", "\n\nLast words."] {
            assert!(markdown.contains(part) && unfolded(&markdown).contains(part) == is_unfolded, "{markdown}");
        }
        for text in [run(["-f", "text"]), run(["-o", "a.html"])] {
            assert!(text.contains(&command) && text.contains("\n\n          Last words."), "{text}");
            assert_eq!(text.matches("again.").count(), checks);
        }
    }
}

#[test]
fn our_links_can_be_clicked_and_the_inputs_cannot() {
    let desk = Desk::new();
    let links = "links = ['https://github.com/a/b/issues/7', 'https://docs.example/guide/', 'javascript:alert(1)']";
    own(&desk, "own", "A jam", "Grit.", "Oil it.", links);
    desk.put("input", "failure own; see <https://in.example/a> [b](https://in.example/b)\n");
    let markdown = desk.run(&["input", "--signatures", "own", "-f", "markdown"]).ok();
    let target = |event| if let Event::Start(Tag::Link { dest_url, .. }) = event { Some(dest_url) } else { None };
    let targets: Vec<String> = Parser::new(&markdown).filter_map(target).map(|url| url.to_string()).collect();
    assert_eq!(targets, ["https://redirect.github.com/a/b/issues/7", "https://docs.example/guide/"]);
    assert!(markdown.contains("https://in.example/a"));
}

#[test]
fn a_long_quote_keeps_its_match_and_its_innermost_error() {
    let desk = Desk::new();
    own(&desk, "own", "A jam", "Grit.", "Oil it.", "");
    let padding = "key=value ".repeat(150);
    desk.put("input", format!("It begins {padding}failure own; {padding}err=turning: the axle is bent {padding}\n"));
    for flags in [["-f", "markdown"], ["-f", "text"], ["-o", "a.html"]] {
        let shown = unfolded(&desk.run(&["input", "--signatures", "own", flags[0], flags[1]]).ok());
        let shown = shown.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(["It begins", "failure own;", "the axle is bent"].iter().all(|part| shown.contains(part)), "{shown}");
    }
}
