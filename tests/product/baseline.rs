//! `--baseline` and `--ignore` never call something gone or healthy that was not looked at.

use serde_json::Value;

use crate::archives::{one, zip};
use crate::support::*;

fn compared(now: &[u8], before: &[u8]) -> Value {
    let desk = Desk::new();
    let signatures = project("testdata/signatures/format-1");
    desk.put("new.zip", now).put("old.zip", before);
    desk.run(&["new.zip", "--baseline", "old.zip", "-f", "json", "--signatures", &signatures]).json()
}

fn changes(report: &Value, list: &str) -> Vec<String> {
    let mut changes: Vec<_> = rows(report, list).iter().map(|row| row["change"].to_string().replace('"', "")).collect();
    changes.sort();
    changes.dedup();
    changes
}

#[test]
fn what_the_new_input_lacks_is_not_compared() {
    let whole = bundle("scenarios/control-plane-down");
    let without = |part: &str| zip(&whole.iter().filter(|(path, _)| !path.contains(part)).cloned().collect());
    let (node, _) = whole.last().unwrap().0.split_once('/').unwrap();
    let cut = zip(&whole);
    for (now, why) in [
        (cut[..cut.len() / 8].to_vec(), "incomplete"),
        (without(node), "lacks the node"),
        (without("etcd."), "lacks etcd."),
    ] {
        let report = compared(&now, &zip(&whole));
        let changes = changes(&report, "findings");
        assert!(!changes.contains(&"gone".into()) && changes.contains(&"null".into()), "{why}: {changes:?}");
        assert_notice(&report, "not compared with the baseline");
        assert_notice(&report, why);
        assert!(
            rows(&report["baseline"], "facts").iter().all(|fact| !fact["after"].is_null()),
            "{}",
            report["baseline"]
        );
    }
}

#[test]
fn an_uncompared_finding_is_neither_a_problem_nor_health() {
    let report = compared(&zip(&bundle("scenarios/healthy")), &zip(&bundle("demo")));
    assert_eq!(report["verdict"]["status"], "inconclusive");
}

#[test]
fn the_comparison_comes_before_folding_and_truncating() {
    let word = |number: usize| format!("{}{}", "x".repeat(number / 20 + 1), char::from(b'a' + (number % 20) as u8));
    let log = |order: &mut dyn Iterator<Item = usize>| {
        let lines = order.enumerate().map(|(rank, number)| {
            let jam = format!("cannot turn the widget \"w{}\": its gears are jammed solid\n", number % 6);
            format!("the {} loom failed\n{}", word(number), jam.repeat(if rank < 6 { 9 - rank } else { 0 }))
        });
        zip(&one("a/dmesg.log", lines.collect::<String>()))
    };
    let report = compared(&log(&mut (0..120)), &log(&mut (0..120).rev()));
    assert_eq!(changes(&report, "findings"), ["unchanged"]);
    assert_eq!(changes(&report, "unknown"), ["unchanged"]);
}

#[test]
fn ignoring_every_open_finding_is_not_health() {
    let ids = "kubelet-csr-unapproved,kubelet-tls-internal-error,go-panic";
    let mut files = bundle("scenarios/healthy");
    append(
        &mut files,
        "dmesg.log",
        "kern: err: [2030-01-01T00:00:00Z]: cannot turn the widget \"w\": its gears are jammed solid\n",
    );
    let signatures = project("testdata/signatures/format-1");
    let id = report_with(zip(&files), &["--signatures", &signatures])["findings"][0]["id"].as_str().unwrap().to_owned();
    let verdict =
        &report_with(zip(&files), &["--signatures", &signatures, "--ignore", &format!("{id},{ids}")])["verdict"];
    assert_eq!(verdict["status"], "inconclusive");
    assert!(
        verdict["text"].as_str().unwrap().contains(&format!("--ignore leaves out {id}, which is open")),
        "{verdict}"
    );
    assert_eq!(report_with(zip(&bundle("scenarios/healthy")), &["--ignore", ids])["verdict"]["status"], "healthy");
}
