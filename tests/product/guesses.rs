//! No paste is a dead end: possible matches, unmatched lines, and shortened lines that keep their end.

use serde_json::Value;

use crate::archives::zip;
use crate::support::*;

const JAMMED: &str = r#"
id = "widget-jammed"
title = "The widget {widget|of the node} is jammed"
severity = "error"
capture = 'widget (?P<widget>\S+@\S+)'
cause = "Its sprocket is stuck."
fix = "Run `talosctl -n {node} reboot`."

[[match]]
contains = "sprocket carousel jammed while rotating"
except = "on purpose"

[[test]]
expect = "active"
input = "widget left: sprocket carousel jammed while rotating: lubricant exhausted"
"#;
const RECALLED: &str = "failed to rotate the sprocket carousel, jammed, lubricant exhausted";
const REWORDED: &str = "error: bootstrap not possible because etcd isn't configured\n";

fn guesses(report: &Value) -> Vec<&str> {
    rows(report, "possible").iter().map(|guess| guess["id"].as_str().unwrap()).collect()
}

fn with_signature(signature: &str, input: impl AsRef<[u8]>) -> Value {
    let desk = Desk::new();
    desk.put("own/jammed.toml", signature).put("input", input);
    desk.run(&["input", "-f", "json", "--signatures", "own"]).json()
}

/// The terminal summary, text, Markdown and the page.
fn formats(input: &str) -> [String; 4] {
    let desk = Desk::new();
    desk.put("input", input);
    [["-o", "page.html"], ["-f", "text"], ["-f", "markdown"], ["-o", "-"]]
        .map(|flags| desk.run(&["input", flags[0], flags[1]]).ok().split_whitespace().collect::<Vec<_>>().join(" "))
}

fn ongoing(input: &str) -> usize {
    rows(&report(input), "unknown").iter().filter(|unknown| unknown["ongoing"] == true).count()
}

#[test]
fn a_guess_is_marked_in_every_format_and_never_counts() {
    let report = report_with(REWORDED, &["--fail-on", "warning"]);
    assert_eq!((guesses(&report)[0], &report["verdict"]["status"]), ("etcd-not-configured", &"inconclusive".into()));
    let guess = &report["possible"][0];
    assert!(guess["mismatch"].as_str().unwrap().contains("`etcd is not configured, bootstrap is not possible`"));
    assert_eq!(guess["evidence"][0]["text"], REWORDED.trim());
    for shown in formats(REWORDED) {
        assert!(shown.contains("guesses, not findings") && shown.contains("etcd-not-configured"), "{shown}");
    }
    assert!(!guesses(&report_with(REWORDED, &["--ignore", "etcd-not-configured"])).contains(&"etcd-not-configured"));
}

#[test]
fn a_shared_errno_text_is_no_reason_to_guess() {
    for ending in ["no such file or directory", "connection refused", "read-only file system", "i/o timeout"] {
        let report = report(format!("failed to render the invoice: {ending}\n"));
        assert_eq!(guesses(&report), [""; 0], "{ending}");
    }
}

#[test]
fn a_users_signature_is_offered_filled_and_masked() {
    let report = with_signature(JAMMED, format!("10.0.0.7: widget ann@corp-mail.org {RECALLED}\n"));
    let guess = &report["possible"][0];
    assert_eq!(guess["fix"], "Run `talosctl -n 10.0.0.7 reboot`.");
    assert!(guess["title"].as_str().unwrap().starts_with("The widget masked-"), "{guess}");
    assert!(!report.to_string().contains("ann@"), "{report}");
    assert_eq!(guesses(&with_signature(JAMMED, format!("{RECALLED} on purpose\n"))), [""; 0]);
}

#[test]
fn a_fragment_or_a_shortened_line_needs_no_error_word() {
    assert_eq!(guesses(&with_signature(JAMMED, "carousel jammed while rotating\n")), ["widget-jammed"]);
    let log = format!("widget left: sprocket ... while rotating: lubricant …\n{}", "all is well here\n".repeat(100));
    let report = with_signature(JAMMED, log);
    assert_eq!((guesses(&report), rows(&report, "unmatched").len()), (vec!["widget-jammed"], 0));
}

#[test]
fn a_general_finding_gets_a_guess_only_for_what_it_leaves_open() {
    let failed = |error: &str| {
        format!("[talos] controller failed {{\"controller\": \"a.WidgetController\", \"error\": \"{error}\"}}\n")
    };
    let report = with_signature(JAMMED, failed(RECALLED).repeat(12));
    assert_eq!((&report["findings"][0]["id"], guesses(&report)), (&"controller-failing".into(), vec!["widget-jammed"]));
    assert_eq!(guesses(&with_signature(JAMMED, failed("the moon is in the wrong phase").repeat(12))), [""; 0]);
}

#[test]
fn a_harmless_signature_is_offered_as_harmless() {
    let line = "dummy0: failed to generate a persistent MAC address\n";
    assert_eq!(report(line)["possible"][0]["harmless"], true);
    formats(line).iter().for_each(|shown| assert!(shown.contains("guess: probably harmless"), "{shown}"));
}

#[test]
fn guesses_are_few() {
    let set = std::fs::read_to_string(project("testdata/guesses/tuning.tsv")).unwrap();
    let lines: Vec<_> = set.lines().filter_map(|row| row.strip_prefix("reworded\t")?.split_once('\t')).collect();
    let all = lines.iter().map(|(_, line)| format!("{line}\n\n")).collect::<String>();
    assert_eq!(guesses(&report(all)).len(), 5);
    assert_eq!(guesses(&report("... x509: certificate signed by unknown authority\n")).len(), 3);
}

#[test]
fn a_bundle_gets_guesses_only_for_what_goes_on_and_fits_the_node() {
    let healthy = bundle("scenarios/healthy");
    let captured: chrono::DateTime<chrono::Utc> =
        serde_json::from_value(report(zip(&healthy))["captured"].clone()).unwrap();
    let guessed = |signature: &str, minutes_ago: i64| {
        let mut files = healthy.clone();
        let node = files[0].0.split('/').next().unwrap().to_owned();
        let line = |step: i64| {
            let time = captured - chrono::TimeDelta::minutes(minutes_ago + 4 - step);
            format!("{{\"level\":\"error\",\"ts\":{},\"msg\":\"{RECALLED}\"}}\n", serde_json::json!(time))
        };
        files.push((format!("{node}/service-logs/widgets.log"), (0..4).map(line).collect::<String>().into()));
        guesses(&with_signature(signature, zip(&files))).contains(&"widget-jammed")
    };
    assert!(guessed(JAMMED, 0));
    assert!(!guessed(JAMMED, 300));
    for limit in ["versions = \"<1.5.0\"", "roles = [\"worker\"]"] {
        assert!(!guessed(&format!("{limit}\n{JAMMED}"), 0), "{limit}");
    }
}

#[test]
fn a_short_paste_without_a_finding_shows_its_lines() {
    let paste = "```\nthe gizmo is purple\n\nquux ready password=hunter2hunter2\n```\n";
    for shown in formats(paste) {
        assert!(shown.contains("the gizmo is purple") && shown.contains("quux ready"), "{shown}");
        assert!(!shown.contains("hunter2"), "{shown}");
    }
    let lines: Vec<_> = rows(&report(paste), "unmatched").iter().map(|line| line["line"].clone()).collect();
    assert_eq!(lines, [2, 4]);
    assert!(rows(&report(format!("{paste}x509: Ed25519 verification failure\n")), "unmatched").is_empty());
}

#[test]
fn a_key_among_the_unmatched_lines_is_masked() {
    let body = "MC4CAQAwBQYDK2VwBCIEIGludmVudGVkIGZvciBhIHRlc3Qgb25seSEh";
    let paste = format!("-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----\nthe gizmo is purple\n");
    formats(&paste)
        .iter()
        .for_each(|shown| assert!(shown.contains("gizmo") && !shown.contains(&body[20..]), "{shown}"));
}

#[test]
fn what_stands_around_errors_is_not_going_on() {
    let around = [
        "After the upgrade my gizmo fails to start",
        "NODE   GIZMO   STATE   ERRORS",
        "1 error occurred:",
        "Error: 2 errors occurred:",
    ];
    around.iter().for_each(|line| assert_eq!(ongoing(&format!("{line}\n")), 0, "{line}"));
    let error = "Error: failed to polish the gizmo\n\n";
    for success in
        ["Apply complete! Resources: 1 added, 0 changed, 0 destroyed.\n", "  * 10.0.0.2: post check passed\n"]
    {
        assert_eq!(
            (ongoing(&format!("{error}{success}")), ongoing(&format!("{success}\n{error}"))),
            (0, 1),
            "{success}"
        );
        assert_eq!(ongoing(&format!("[  90.100000] gizmo0: failed to polish\n\n{success}")), 1);
    }
    let update =
        |diagnostic: &str| format!("Updating (dev):\n\n    {diagnostic}: failed to polish the gizmo\n\nDuration: 9s\n");
    assert_eq!((ongoing(&update("warning")), ongoing(&update("error"))), (0, 1));
}

#[test]
fn one_undated_start_up_line_matters_only_if_it_goes_on() {
    let line = "[talos] controller failed {\"controller\": \"network.RouteSpecController\", \"error\": \"error adding route: netlink receive: network is unreachable\"}\n";
    let has_caveat = |paste: &str| {
        let report = report(paste);
        let finding = finding(&report, "route-gateway-unreachable");
        assert_eq!(finding["state"], "active");
        finding["fix"].as_str().unwrap().starts_with("It matters only if it goes on")
    };
    assert!(has_caveat(line));
    assert!(!has_caveat(&line.repeat(3)) && !has_caveat(&format!("[  900.100000] {line}")));
    formats(line).iter().for_each(|shown| assert!(shown.contains("matters only if it goes on"), "{shown}"));
}

#[test]
fn a_long_chain_keeps_its_innermost_error() {
    for links in [30, 150, 2000] {
        let chain = |end: &str| format!("failed to polish: {}{end}\n", "wrapped once more: ".repeat(links));
        let paste = chain("the gizmo is purple") + &chain("the gizmo is green");
        let report = report(&paste);
        assert_eq!(rows(&report, "unknown").len(), 2);
        for unknown in rows(&report, "unknown") {
            let evidence = &unknown["evidence"][0];
            for text in [&unknown["template"], &evidence["text"], &evidence["context"][0]["text"]] {
                let text = text.as_str().unwrap();
                assert!(text.starts_with("failed to polish") && text.contains(": the gizmo is "), "{text}");
            }
        }
        formats(&paste).iter().for_each(|shown| assert!(shown.contains("the gizmo is purple"), "{shown}"));
    }
}

#[test]
fn a_rare_literal_in_a_shortened_line_is_enough_for_a_guess() {
    let line = "pull of registry.example.org/shop/cart stalled ... 10.0.0.7:40112->10.0.0.1:53: i/o timeout\n";
    assert!(guesses(&report(line)).contains(&"dns-lookup-failing"));
}
