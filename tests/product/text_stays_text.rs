//! What a log line holds does nothing in Markdown or a terminal. `tests/browser` does the same for the page.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::archives::{one, zip};
use crate::support::*;

const HOSTILE: &str = "</script><img src=x onerror=alert(1)> ``` `tick` @octocat #12 a|b **bold** [link](https://a.example) </details> \x1b]0;title\x07 $(reboot)";

fn output(format: &str) -> String {
    let line =
        format!("cannot turn the widget \"{HOSTILE}\": its gears are jammed solid: {HOSTILE}\n{HOSTILE} failed\n");
    let desk = Desk::new();
    desk.put("in.zip", zip(&one("<b>@node|`x`/dmesg.log", line)));
    desk.run(&["in.zip", "-f", format, "-o", "-", "--signatures", &project("testdata/signatures/format-1")]).ok()
}

#[test]
fn markdown_shows_it_as_typed_and_activates_nothing() {
    let markdown = output("markdown");
    let (mut in_block, mut quoted, mut cells) = (false, String::new(), 0);
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_block = true,
            Event::End(TagEnd::CodeBlock) => in_block = false,
            Event::Start(Tag::TableCell) => cells += 1,
            Event::Start(Tag::Link { dest_url, .. }) => assert!(!dest_url.contains("a.example"), "{markdown}"),
            Event::Start(Tag::Image { .. }) => panic!("an image in {markdown}"),
            Event::Text(text) if in_block => quoted.push_str(&text),
            Event::Text(text) => assert!(!text.contains(['@', '#']) && !text.contains("://"), "{text}"),
            Event::Html(html) | Event::InlineHtml(html) => assert!(
                ["<details><summary>", "</details>\n", "<sub>", "</sub>"].iter().any(|own| html.starts_with(own)),
                "{html}"
            ),
            _ => {}
        }
    }
    assert!(quoted.contains(&HOSTILE.replace('\x1b', "␛").replace('\x07', "␇")));
    assert_eq!(cells, 14);
    assert!(markdown.contains("`<b>@node\\|") || markdown.contains("`` <b>@node\\|"));
}

#[test]
fn no_format_passes_on_a_control_character_or_a_shell_word() {
    for format in ["text", "markdown", "html", "json"] {
        let text = output(format);
        assert!(!text.contains(['\x1b', '\x07']) && text.contains('␛'), "{format}");
    }
    let report: serde_json::Value = serde_json::from_str(&output("json")).unwrap();
    assert!(report["findings"][0]["fix"].as_str().unwrap().starts_with("Run `oil <widget>`"));
    assert!(!Desk::new().pipe(HOSTILE.as_bytes(), &["logs", "-"]).ok().contains('\x1b'));
}

#[test]
fn markdown_fits_a_comment_however_much_is_found() {
    let desk = Desk::new();
    let mut input = String::new();
    for number in 0..150 {
        let words = "advice ".repeat(80);
        let severity = if number == 77 { "critical" } else { "warning" };
        desk.put(&format!("own/{number}.toml"), format!("id = 'own-{number}'\ntitle = 'Number {number}'\nseverity = '{severity}'\ncause = '{words}'\nfix = '{words}'\n[[match]]\ncontains = 'failure number {number};'\n"));
        input += &format!("failure number {number}; {}\n", "é ".repeat(900)).repeat(3);
    }
    let markdown = desk.put("input", input).run(&["input", "-f", "markdown", "--signatures", "own"]).ok();
    assert!(
        markdown.len() < 65_536
            && markdown.contains("### 1. Number 77")
            && markdown.contains("more open causes left out")
    );
}
