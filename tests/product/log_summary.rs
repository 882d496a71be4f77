//! `logs --summary` and `logs --before`.

use serde_json::{Value, json};

use crate::archives::{one, zip};
use crate::support::*;

fn objects(output: Output) -> Vec<Value> {
    output.ok().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn two_nodes() -> Desk {
    let etcd = |seconds: &[u32]| -> String {
        let line =
            |at| format!("{{\"level\":\"warn\",\"ts\":\"2025-03-03T12:00:{at:02}Z\",\"msg\":\"waited {at}ms\"}}\n");
        seconds.iter().map(line).collect()
    };
    let event = r#"route failed {"component": "controller-runtime", "to": "93.184.216.34"}"#;
    let files = [
        one("a/service-logs/etcd.log", etcd(&[2, 10, 20])),
        one("b/service-logs/etcd.log", etcd(&[5, 30])),
        one("a/dmesg.log", format!("user: warning: [2025-03-03T12:00:21Z]: [talos] {event}\n")),
        one("a/controller-runtime.log", format!("2025-03-03T12:00:01.000Z INFO {event}\n")),
    ];
    let desk = Desk::new();
    desk.put("in.zip", zip(&files.concat()));
    desk
}

#[test]
fn each_template_has_one_line_and_a_mirrored_event_counts_once() {
    let summary = two_nodes().run(&["logs", "in.zip", "--summary"]).ok();
    let lines: Vec<String> =
        summary.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!((lines.len(), lines[0].as_str()), (3, "COUNT FIRST LAST NODES SOURCES LEVEL TEMPLATE"));
    assert!(lines[1].starts_with("1 2025-03-03T12:00:01Z 2025-03-03T12:00:01Z a controller-runtime,dmesg"));
    assert!(lines[1].ends_with("route failed to=masked-ip-1"), "{summary}");
    assert_eq!(lines[2], "5 2025-03-03T12:00:02Z 2025-03-03T12:00:30Z a,b etcd warning waited <*>");
}

#[test]
fn filters_apply_to_single_lines_from_a_file_or_a_pipe() {
    let desk = two_nodes();
    let bytes = std::fs::read(desk.path("in.zip")).unwrap();
    for (flags, expected) in [
        (&["--since", "2025-03-03T12:00:05Z", "--until", "2025-03-03T12:00:10Z"][..], json!([2, ["a", "b"]])),
        (&["--node", "b"], json!([2, ["b"]])),
        (&["--grep", " [12]0ms"], json!([2, ["a"]])),
        (&["--source", "etcd", "--level", "warning"], json!([5, ["a", "b"]])),
    ] {
        for input in ["in.zip", "-"] {
            let rows = objects(desk.pipe(&bytes, &[&["logs", input, "--summary", "-f", "json"], flags].concat()));
            let rows: Vec<Value> = rows.iter().map(|row| json!([row["count"], row["nodes"]])).collect();
            assert_eq!(rows, std::slice::from_ref(&expected), "{flags:?} {input}");
        }
    }
}

#[test]
fn a_secret_that_a_filtered_line_names_is_masked() {
    let log = "login password=opensesame\nopensesame failed\n";
    for format in ["text", "json"] {
        let shown = Desk::new().pipe(log.as_bytes(), &["logs", "-", "--summary", "-e", "failed", "-f", format]).ok();
        assert!(shown.contains("masked-secret-1 failed") && !shown.contains("sesame"), "{shown}");
    }
}

#[test]
fn endless_templates_cost_the_rarest_and_a_note_says_so() {
    let name = |number: u32| -> String { number.to_string().bytes().map(|digit| char::from(digit + 49)).collect() };
    let line = |number| format!("{} {}\nbeat {number}\n", name(number), "padding ".repeat(450));
    let desk = Desk::new();
    desk.put("in/a/dmesg.log", (0..3000).map(line).collect::<String>());
    let output = desk.run(&["logs", "in", "--summary", "-f", "json", "--redact", "none"]);
    let uncounted: u64 = output.stderr.split(' ').find_map(|word| word.parse().ok()).unwrap();
    let rows = objects(output);
    assert_eq!(rows.iter().find(|row| row["template"] == "beat <*>").unwrap()["count"], 3000);
    assert_eq!(rows.iter().map(|row| row["count"].as_u64().unwrap()).sum::<u64>() + uncounted, 6000);
}

#[test]
fn before_selects_the_minutes_up_to_a_findings_first_line() {
    let desk = Desk::new();
    let lines = [
        ("50:00", "too early"),
        ("53:00", "early"),
        ("57:00", "just before"),
        ("58:00", "error executing bootstrap: x509: Ed25519 verification failure"),
        ("58:01", "after"),
    ];
    desk.put("log", lines.map(|(time, text)| format!("2025-03-03T11:{time}Z {text}\n")).concat());
    let id = desk.run(&["log", "-f", "json"]).json()["findings"][0]["id"].as_str().unwrap().to_owned();
    for (flags, key, range) in [
        (&["--before", "1"][..], "message", 1..4),
        (&["--before", &id, "--minutes", "2"], "message", 2..4),
        (&["--before", &id, "--summary"], "example", 1..4),
    ] {
        let rows = objects(desk.run(&[&["logs", "log", "-f", "json"], flags].concat()));
        let expected: Vec<&str> = lines[range].iter().map(|(_, text)| *text).collect();
        assert_eq!(rows.iter().map(|row| row[key].as_str().unwrap()).collect::<Vec<_>>(), expected);
    }
    desk.run(&["logs", "log", "--before", "2"]).refused(&["1 open cause"]);
    desk.run(&["logs", "log", "--before", &id[1..]]).refused(&["did you mean", &id]);
    desk.run(&["logs", "log", "--before", "1", "--since", "1h"]).refused(&["--since"]);
    desk.pipe(lines[3].1.as_bytes(), &["logs", "-", "--before", "1"]).refused(&["does not show when"]);
}

#[test]
fn a_saved_summary_in_a_folder_is_not_read_as_a_log() {
    let desk = Desk::new();
    desk.put("failure", "error executing bootstrap: x509: Ed25519 verification failure\n").put("case/log", "calm\n");
    for format in ["text", "json"] {
        desk.put(&format!("case/{format}"), desk.run(&["logs", "failure", "--summary", "-f", format]).ok());
    }
    assert_eq!(problems(&desk.run(&["case", "-f", "json"]).json()), [""; 0]);
}
