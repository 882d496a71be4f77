//! Input that could pass for healthier, more complete or more broken than it is.

use serde_json::Value;

use crate::archives::*;
use crate::support::*;

const STATUS: &str = "n/resources/machinestatuses.runtime.talos.dev.yaml";
const UNREAD: &str = "n/resources/looms.weaving.talos.dev.yaml";
const RESOURCE: &str =
    "metadata:\n    type: MachineStatuses.runtime.talos.dev\n    id: machine\nspec:\n    stage: booting\n";

fn unpacked(name: &str) -> Desk {
    let desk = Desk::new();
    for (path, content) in bundle(name) {
        desk.put(&path, content);
    }
    desk
}

fn unknown_lines(report: &Value) -> Vec<u64> {
    let quotes = rows(report, "unknown").iter().flat_map(|unknown| rows(unknown, "evidence"));
    let mut lines: Vec<u64> = quotes.map(|quote| quote["line"].as_u64().unwrap()).collect();
    lines.sort_unstable();
    lines
}

#[test]
fn our_own_outputs_in_a_folder_are_skipped_with_a_notice() {
    for name in ["scenarios/healthy", "demo"] {
        let desk = unpacked(name);
        let clean = desk.run(&[".", "-f", "json"]).json();
        let summary = desk.run(&[".", "-o", "page.html"]);
        desk.put("screen", format!("{}{}", summary.stderr, summary.stdout));
        let text = desk.run(&[".", "-f", "text"]).ok();
        desk.put("text", &text).put("from-powershell", utf16(&text.replace('\n', "\r\n")));
        desk.put("unmasked", desk.run(&[".", "-f", "text", "--redact", "none"]).ok());
        desk.put("comment", desk.run(&[".", "-f", "markdown"]).ok()).put("data", desk.run(&[".", "-f", "json"]).ok());
        desk.put("merged", desk.run(&["logs", "."]).ok()).put("rows", desk.run(&["logs", ".", "-f", "json"]).ok());
        desk.put("table", desk.run(&["batch", ".", "-o", "pages"]).ok());
        desk.run(&["redact", ".", "-o", "copy.zip"]).ok();
        desk.run(&["redact", ".", "-o", "strict.zip", "--redact", "strict"]).ok();

        let again = desk.run(&[".", "-f", "json"]).json();
        for key in ["files", "verdict", "findings", "unknown", "complete"] {
            assert_eq!(again[key], clean[key], "{name}: {key}");
        }
        for file in ["page.html", "screen", "text", "unmasked", "comment", "data", "table", "pages/index.html"] {
            assert_notice(&again, &format!("{file} is a report that talosdiag wrote, so it was skipped"));
        }
        assert_notice(&again, "merged is the output of `talosdiag logs`");
        assert_notice(&again, "copy.zip is a copy that `talosdiag redact` wrote");
    }
}

#[test]
fn a_copy_is_read_unless_its_original_is() {
    let (desk, demo) = (Desk::new(), project("testdata/demo"));
    desk.put("folder/remarks.txt", "it began on Monday\n").run(&["redact", &demo, "-o", "folder/copy.zip"]).ok();
    for input in ["folder/copy.zip", "folder"] {
        assert_eq!(desk.run(&[input, "-f", "json"]).json()["findings"][0]["id"], "time-not-synced");
    }
    let files = bundle("demo");
    desk.put("two/before.zip", zip(&files)).put("two/after.zip", zip(&files));
    assert_eq!(rows(&desk.run(&["two", "-f", "json"]).json(), "files").len(), 2 * files.len());
}

#[test]
fn a_report_is_no_input_but_an_issue_that_quotes_one_is() {
    let (desk, healthy) = (Desk::new(), project("testdata/scenarios/healthy"));
    for format in ["html", "markdown", "json", "text"] {
        let own = desk.run(&[&healthy, "-f", format, "-o", "-"]).ok();
        desk.put("own", &own).run(&["own"]).refused(&["own is a report that talosdiag wrote", "give the bundle"]);
        let both = desk.run(&[&healthy, "own", "-f", "json"]).json();
        assert_eq!((&both["verdict"]["status"], &both["complete"]), (&"healthy".into(), &true.into()));
        assert_notice(&both, "own is a report");

        let log = "error executing bootstrap: x509: Ed25519 verification failure.\n";
        let opening: String = own.split_inclusive('\n').take(4).collect();
        for issue in [format!("{opening}\n{log}"), format!("{own}{log}"), format!("{log}\n{own}")] {
            assert_eq!(finding(&report(issue), "talosconfig-wrong-ca")["count"], 1, "{format}");
        }
    }
}

#[test]
fn a_broken_resource_of_any_type_is_named_with_its_cause() {
    let deep = |depth: usize| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let stairs: String = (1..200).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    let cases = [
        (format!("%%% garbage\n{RESOURCE}"), 1, "not valid YAML"),
        (format!("{RESOURCE}---\nsome words\n---\n{RESOURCE}"), 7, "not valid YAML"),
        (format!("{RESOURCE}}}{{\n"), 6, "not valid YAML"),
        (format!("{RESOURCE}    status: [a\n"), 1, "not valid YAML"),
        (format!("{RESOURCE}  ready: true\n"), 1, "not valid YAML"),
        (RESOURCE.replace("    ", "\t"), 1, "not valid YAML"),
        (RESOURCE.replace("    stage", "\tstage"), 1, "not valid YAML"),
        ("spec:\n    stage: booting\n".into(), 1, "no metadata"),
        ("{metadata: {id: a}, spec: {stage: \n".into(), 1, "not valid YAML"),
        ("{metadata: {id: a}} and more\n".into(), 1, "not valid YAML"),
        ("{\"items\": [{\"metadata\": {}}]}\n".into(), 1, "flow style"),
        ("\0\u{1}\u{2}\0\0\0".into(), 1, "not valid YAML"),
        (deep(200), 1, "more than 128 deep"),
        (format!("{RESOURCE}    a: {}\n", deep(5000)), 1, "more than 128 deep"),
        (format!("metadata:\n{stairs}"), 1, "more than 128 deep"),
    ];
    for (yaml, line, cause) in cases {
        for path in [STATUS, UNREAD] {
            let report = report(zip(&one(path, yaml.as_str())));
            let notice = report["notices"][0].as_str().unwrap();
            assert!(notice.contains(&format!("{path}:{line} ")) && notice.contains(cause), "{yaml}: {notice}");
            assert_eq!(report["complete"], false);
        }
    }
}

#[test]
fn a_resource_is_read_in_any_valid_style_and_beside_garbage() {
    for (yaml, is_complete) in [
        (format!("# a comment\n---\n{RESOURCE}# another\n...\n"), true),
        ("spec:\n  stage: booting\nmetadata: {id: machine}\nmore:\n- 1\n".into(), true),
        ("{\n\"metadata\": {\"id\": \"machine\"},\n\"spec\": {\"stage\": \"booting\"}\n}\n".into(), true),
        (format!("%%% garbage\n{RESOURCE}"), false),
    ] {
        let report = report(zip(&[one(STATUS, yaml.as_str()), one(UNREAD, yaml.as_str())].concat()));
        assert_eq!(
            (&report["nodes"][0]["stage"], &report["complete"]),
            (&"booting".into(), &is_complete.into()),
            "{yaml}"
        );
    }
    let empty_list = "apiVersion: v1\nitems: []\nkind: List\nmetadata:\n  resourceVersion: \"\"\n";
    assert_eq!(report(zip(&one("kubernetesResources/nodes.yaml", empty_list)))["complete"], true);
}

#[test]
fn a_broken_pasted_resource_is_named_but_prose_is_not() {
    for yaml in [format!("{RESOURCE}    status: [a\n"), RESOURCE.replace("    ", "\t")] {
        let report = report(format!("It shows:\n\nnode: 10.0.0.1\n{yaml}"));
        assert_notice(&report, "input:3 is not valid YAML");
        assert_eq!(report["complete"], false);
    }
    assert_eq!(report(format!("node: it is down: since [Monday\n\nSee:\n{RESOURCE}Any idea?\n"))["complete"], true);
}

#[test]
fn what_logs_calls_an_error_is_in_the_report() {
    let lines = [
        "2025-03-03T12:00:00.000Z PANIC the loom stopped",
        "2025-03-03T12:00:01.000Z CRITICAL the spindle stopped",
        "Access Denied",
        "Connection Refused",
        "UNABLE TO WEAVE",
        "the shuttle Timed Out",
        r#"{"level":"Error","msg":"the thread tore"}"#,
        r#"{"level":"DPANIC","msg":"the wool ran out"}"#,
        r#"{"msg":"the needle broke","severity":2}"#,
        r#"2025-03-03T12:00:02Z stderr F {"ts":1741003202000.5,"caller":"a.go:1","msg":"the bobbin is empty"}"#,
        "ERROR }",
        "status: NOERROR",
    ];
    let desk = Desk::new();
    desk.put("bundle/n/service-logs/ext-loom.log", lines.join("\n"));
    let errors = desk.run(&["logs", "bundle", "--level", "error", "-f", "json"]).ok();
    let line_of = |row: &str| serde_json::from_str::<Value>(row).unwrap()["line"].as_u64().unwrap();
    let mut in_logs: Vec<u64> = errors.lines().map(line_of).collect();
    in_logs.sort_unstable();
    assert_eq!(in_logs, Vec::from_iter(1..=10));
    let report = desk.run(&["bundle", "-f", "json"]).json();
    // The last fatal line is a finding of its own.
    assert_eq!(unknown_lines(&report), [1, 2, 3, 4, 5, 6, 7, 9, 10]);
    assert!(rows(finding(&report, "fatal-exit"), "evidence").iter().any(|quote| quote["line"] == 8));
}

#[test]
fn only_a_log_that_has_wrapped_loses_its_first_line() {
    let errors = |path: &str, bytes: usize| {
        let log = format!("the loom failed\n{}", "the loom is fine\n".repeat(bytes / 17));
        unknown_lines(&report(zip(&one(path, log))))
    };
    assert_eq!(errors("n/service-logs/udevd.log", 135_000), [1]);
    assert_eq!(errors("n/service-logs/udevd.log", 2_000_000), [1]);
    assert_eq!(errors("n/kubernetes-logs/kube-system/loom.log", 1_046_528), [1]);
    assert_eq!(errors("n/service-logs/udevd.log", 1_046_528), [0; 0]);
}

#[test]
fn a_change_of_encoding_is_named() {
    let (first, second) = ("the loom failed\n", "the spindle failed\n");
    let long = format!("{first}{}", "fine\n".repeat(30_000));
    let big_endian: Vec<u8> = second.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for (start, rest, cause) in [
        (first.into(), utf16(second), "starts as UTF-8 and goes on as UTF-16"),
        (first.into(), big_endian, "starts as UTF-8 and goes on as UTF-16"),
        (long.clone().into(), utf16(second)[2..].into(), "starts as UTF-8 and goes on as UTF-16"),
        (utf16(first), second.into(), "starts as UTF-16 and goes on as UTF-8"),
        (utf16(first), format!("{second}{second}no line end").into(), "starts as UTF-16 and goes on as UTF-8"),
    ] {
        let report = report([start, rest].concat());
        assert_notice(&report, &format!("input {cause}"));
        assert_eq!((&report["complete"], unknown_lines(&report)), (&false.into(), vec![1]));
    }
    assert_eq!(report(utf16("the loom failed: 无法连接到服务器上的节点\n"))["complete"], true);
    assert_eq!(report(format!("{long}{}\n", "\0".repeat(100)))["complete"], true);
}

#[test]
fn the_same_entries_are_lost_to_the_archives_limit_with_any_number_of_threads() {
    let text = |index: usize| format!("loom {index} failed\n{}", "fine\n".repeat(1500 + index));
    let gzips: Files =
        (0..100).flat_map(|index| one(&format!("{index:03}.gz"), gzip(text(index).as_bytes()))).collect();
    let zips: Files = gzips.chunks(5).flat_map(|part| one(&format!("{}.zip", part[0].0), zip(&part.into()))).collect();
    let desk = Desk::new();
    desk.put("gzips.zip", zip(&gzips)).put("zips.zip", zip(&zips));
    for (name, content) in &gzips {
        desk.put(&format!("folder/{name}"), content);
    }
    for input in ["gzips.zip", "zips.zip", "folder"] {
        let with = |threads: &str| desk.run(&[input, "-f", "json", "--max-size", "10000", "--threads", threads]).json();
        let single = with("1");
        assert_notice(&single, "the limit for an archive");
        assert_eq!(single["files"][0]["bytes"], text(0).len());
        assert!(["2", "3", "16"].iter().all(|threads| with(threads) == single), "{input}");
    }
}

#[test]
fn too_many_entries_are_refused_before_any_is_read() {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for _ in 0..=200_000 {
        archive.new_dir("a/").create().unwrap();
    }
    archive.finish().unwrap();
    Desk::new().put("many.zip", bytes).run(&["many.zip"]).refused(&["many.zip has more than 200000 entries"]);
}

#[test]
fn an_empty_zip_means_that_no_node_answered() {
    let (desk, empty) = (Desk::new(), zip(&Vec::new()));
    desk.put("support.zip", &empty).run(&["support.zip"]).refused(&[
        "support.zip",
        "talosctl 1.14",
        "no node answered",
    ]);
    let (locked, key) = encrypted(&empty);
    desk.put("locked", locked).put("key", key).run(&["locked", "-i", "key"]).refused(&["no node answered"]);
    desk.run(&["locked"]).refused(&["talosctl support --no-encryption", "omnictl support --no-encryption"]);
}

/// No handler sees SIGKILL, so what survives it survives any signal.
#[cfg(target_os = "linux")]
#[test]
fn a_killed_redact_leaves_no_file() {
    let desk = Desk::new();
    desk.put("big.log", "a line of a log that takes a while to mask\n".repeat(200_000)).put("out/kept", "");
    let folder = desk.path("out").canonicalize().unwrap();
    let mut child = desk.command(&["redact", "big.log", "-o", "out/copy.zip"]).spawn().unwrap();
    let descriptors = format!("/proc/{}/fd", child.id());
    let is_writing = || {
        let open = std::fs::read_dir(&descriptors).into_iter().flatten().flatten();
        open.filter_map(|entry| entry.path().read_link().ok()).any(|target| target.starts_with(&folder))
    };
    while !is_writing() {
        assert!(child.try_wait().unwrap().is_none(), "it ended before its draft was seen");
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}
