//! One failure, in every form that people paste it.

use crate::archives::{gzip, utf16};
use crate::support::*;

const ID: &str = "example-widget-jammed";
const TAIL: &str = r#"controller failed {"component": "controller-runtime", "controller": "a.B", "error": "cannot turn the widget \"w1\": its gears are jammed solid"}"#;
const PLAIN: &str = r#"cannot turn the widget "w1": its gears are jammed solid"#;

fn report(text: impl AsRef<[u8]>) -> serde_json::Value {
    report_with(text, &["--signatures", &project("testdata/signatures/format-1")])
}

#[test]
fn every_loose_form_gives_the_same_finding() {
    let escaped = PLAIN.replace('"', "\\\"");
    let dmesg = format!("user: warning: [2025-03-03T12:00:00.25Z]: [talos] {TAIL}");
    let console = format!("[   88.412207] [talos] {TAIL}");
    let wrapped = |width: usize, joint: &str| {
        console.as_bytes().chunks(width).map(|part| str::from_utf8(part).unwrap()).collect::<Vec<_>>().join(joint)
    };
    let forms = [
        format!("10.5.0.2: {dmesg}"),
        dmesg.replace("\\\"", "\\x5c\""),
        console.clone(),
        wrapped(80, "\n"),
        wrapped(72, "\n"),
        format!("2025-03-03T12:00:00.250Z \x1b[31mERROR\x1b[0m {TAIL}"),
        format!("[   88.412207] user: [talos] {TAIL}"),
        format!(r#"{{"msg":"controller failed","error":"{escaped}","talos-level":"error","talos-service":"controller-runtime","talos-time":"2025-03-03T12:00:00Z"}}"#),
        serde_json::json!({"clock": 88412207, "facility": "user", "msg": format!("[talos] {TAIL}\n"), "priority": "warning", "seq": 9}).to_string(),
        format!("03/03/2025 12:00:00 [talos] {TAIL}"),
        format!("03/03/2025 12:00:00\n[talos] {TAIL}"),
        format!("2025-03-03T12:00:00Z [error] controller failed controller=a.B error={PLAIN}"),
        "╷\n│ Error: Error applying configuration\n│ \n│   with talos_machine_bootstrap.a,\n│ \n│ rpc error: code = Unknown desc = cannot turn the widget \"w1\": its gears are\n│ jammed solid\n╵".into(),
        "Error: Error applying configuration\n\n  with talos_machine_bootstrap.a,\n\nrpc error: code = Unknown desc = cannot turn the widget \"w1\": its gears are\njammed solid".into(),
        format!("Diagnostics:\n  talos:machine:Bootstrap (a):\n    error: {PLAIN}"),
        format!("waiting for widgets: ...\nwaiting for widgets: {PLAIN}"),
        format!(r#"[pod/a/b] E0303 12:00:00.250000       1 a.go:1] "Sync failed" err="{escaped}""#),
        format!("Events:\n  Type     Reason  Age  From     Message\n  Warning  Failed  5s   kubelet  {PLAIN}"),
        format!("LAST SEEN   TYPE      REASON   OBJECT   MESSAGE\n5s          Warning   Failed   pod/a    {PLAIN}"),
        format!("NODE     10.5.0.2\nID       a\nSTATE    Failed\nHEALTH   ?\nEVENTS   [Failed]: {PLAIN} (5s ago)"),
        format!("NODE       SERVICE   STATE    HEALTH   LAST CHANGE   LAST EVENT\n10.5.0.2   a         Failed   ?        5s ago        {PLAIN}"),
        "node: 10.5.0.2\nmetadata:\n    type: Widgets.example.talos.dev\n    id: w1\nspec:\n    jammed: true".into(),
        format!("Héllo, I get this:\n\n> ```console\n> $ talosctl dmesg\n> {dmesg}\n> ```\n\nAny idea?"),
        format!("│ {console}     │"),
        console.replace(' ', "\u{a0}"),
        PLAIN.replace(": ", ":\n  "),
    ];
    for form in forms {
        let report = report(&form);
        let found = finding(&report, ID);
        assert_eq!(
            (&found["subject"], &found["state"], &found["count"]),
            (&"w1".into(), &"active".into(), &1.into()),
            "{form}"
        );
    }
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    let text = format!("première ligne\n[   88.4] [talos] {TAIL}\n[   89.4] [talos] {TAIL}\n");
    let clean = report(&text);
    assert_eq!(finding(&clean, ID)["evidence"][0]["line"], 3);
    let big_endian: Vec<u8> = utf16(&text).chunks(2).flat_map(|pair| [pair[1], pair[0]]).collect();
    let forms = [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        text.trim_end().into(),
        utf16(&text.replace('\n', "\r\n")),
        big_endian,
        gzip(text.as_bytes()),
    ];
    for form in forms {
        assert_eq!(report(form)["findings"], clean["findings"]);
    }
}

#[test]
fn node_prefixes_keep_the_nodes_apart() {
    let line =
        |node: &str, message: &str| format!("{node}: user: warning: [2025-03-03T12:00:00Z]: [talos] {message}\n");
    let report =
        report([line("cp-1", TAIL), line("fd00::2", TAIL), line("cp-1", "the widget \"w1\" turns again")].concat());
    assert_eq!(
        (&finding(&report, ID)["nodes"], &finding(&report, ID)["state"]),
        (&serde_json::json!(["fd00::2", "cp-1"]), &"active".into())
    );
}

#[test]
fn only_the_last_status_of_a_health_check_counts() {
    let state_after = |last: &str| {
        finding(
            &report(format!("waiting for widgets: 1 error occurred:\n\t* {PLAIN}\n\nwaiting for widgets: {last}\n")),
            ID,
        )["state"]
            .clone()
    };
    assert_eq!(["OK", "...", "context deadline exceeded"].map(state_after), ["resolved", "active", "active"]);
}

#[test]
fn service_events_run_newest_first() {
    let state_of = |newer: &str, older: &str| {
        finding(
            &report(format!(
                "ID  a\nSTATE  Running\nEVENTS  [Running]: {newer} (1m ago)\n  [Running]: {older} (1m ago)\n"
            )),
            ID,
        )["state"]
            .clone()
    };
    let recovery = "the widget \"w1\" turns again";
    assert_eq!([state_of(recovery, PLAIN), state_of(PLAIN, recovery)], ["resolved", "active"]);
}

#[test]
fn advice_fits_the_tool_and_the_version() {
    let fix_for = |text: String| finding(&report(text), ID)["fix"].clone();
    assert_eq!(fix_for(PLAIN.into()), "Run `oil w1` on <node>.");
    assert_eq!(fix_for(format!("╷\n│ Error: {PLAIN}\n╵")), "Set `oil` in Terraform.");
    assert_eq!(fix_for(format!("[ 1.0] [talos] [initramfs] booting Talos v1.4.2\n{PLAIN}")), "Upgrade Talos.");
}

#[test]
fn text_that_no_signature_knows_is_inconclusive() {
    let report = report("the flux capacitor failed to charge\n");
    assert_eq!(report["verdict"]["status"], "inconclusive");
    assert!(report["verdict"]["text"].as_str().unwrap().ends_with("1 unrecognised error is still going on."));
    assert_eq!(report["unknown"][0]["template"], "the flux capacitor failed to charge");
}

const RECOVERY: &str = "the widget \"w1\" turns again";

/// Each export of the lines, which are a minute apart and oldest first, in the order that its tool gives them.
fn exports(lines: [&str; 2]) -> Vec<String> {
    use serde_json::{Value, json};
    let rfc3339 = |at: usize| format!("2025-03-03T12:0{at}:00Z");
    let count = |at: usize, zeros: &str| format!("{}{zeros}", 1_741_003_200 + 60 * at);
    let nanos = |at: usize| count(at, "000000000");
    let stream = |at: usize| json!({"stream": {"level": at, "node": "cp-1"}, "values": [[nanos(at), lines[at]]]});
    let loki =
        |result: Value| json!({"status": "success", "data": {"resultType": "streams", "result": result, "stats": {}}});
    let documents = [
        loki(json!([{"stream": {"node": "cp-1"}, "values": [[nanos(1), lines[1]], [nanos(0), lines[0]]]}])),
        loki(json!([stream(0), stream(1)])),
        loki(json!([stream(1), stream(0)])),
    ];
    let lists = [
        [1, 0].map(|at| json!({"labels": {"node": "cp-1"}, "line": lines[at], "timestamp": rfc3339(at)})),
        [1, 0].map(
            |at| json!({"line": lines[at], "timestamp": nanos(at), "date": rfc3339(at), "fields": {"node": "cp-1"}}),
        ),
        [0, 1]
            .map(|at| json!({"host": "cp-1", "message": lines[at], "source_type": "socket", "timestamp": rfc3339(at)})),
        [0, 1]
            .map(|at| json!({"MESSAGE": lines[at], "_HOSTNAME": "cp-1", "__REALTIME_TIMESTAMP": count(at, "000000")})),
    ];
    let spellings = |[a, b]: [Value; 2]| {
        [format!("{a}\n{b}"), format!("{a:#}\n{b:#}"), json!([a, b]).to_string(), format!("{:#}", json!([a, b]))]
    };
    let documents = documents.into_iter().flat_map(|document| [document.to_string(), format!("{document:#}")]);
    documents.chain(lists.into_iter().flat_map(spellings)).collect()
}

#[test]
fn an_export_gives_its_lines_with_their_node_time_and_order() {
    for form in exports([RECOVERY, TAIL]) {
        let report = report(&form);
        let found = finding(&report, ID);
        assert_eq!((&found["state"], &found["nodes"][0]), (&"active".into(), &"cp-1".into()), "{form}");
        assert!(found["last"].to_string().contains("2025-03-03T12:01:00"), "{form}");
        let line = form.lines().position(|line| line.contains("jammed")).unwrap() + 1;
        assert_eq!(found["evidence"][0]["line"], line, "{form}");
    }
    for form in exports([TAIL, RECOVERY]) {
        assert_eq!(finding(&report(&form), ID)["state"], "resolved", "{form}");
    }
}

#[test]
fn a_damaged_or_unusual_export_gives_what_it_has() {
    let entry = serde_json::json!({"line": TAIL, "labels": {}}).to_string();
    let coloured: Vec<u8> = format!("\x1b[31mERROR\x1b[0m {TAIL}").into();
    for form in [
        format!("[{entry},{{\"line\":\"cut o"),
        entry.as_bytes().chunks(67).map(|row| str::from_utf8(row).unwrap()).collect::<Vec<_>>().join("\n"),
        serde_json::json!({"MESSAGE": coloured}).to_string(),
        serde_json::json!([{"msg": "controller failed", "error": PLAIN}]).to_string(),
        serde_json::json!({"line": PLAIN.replace("\"w1\"", "“w1”")}).to_string(),
    ] {
        assert_eq!(finding(&report(&form), ID)["subject"], "w1", "{form}");
    }
}

#[test]
fn later_means_later_in_time() {
    let judged = |newer: &str, older: &str| {
        let report = report(format!("2025-03-03T12:01:00Z INFO {newer}\n2025-03-03T12:00:00Z INFO {older}\n"));
        let found = finding(&report, ID);
        (found["state"].clone(), found["evidence"][0]["line"].clone())
    };
    assert_eq!(judged(RECOVERY, TAIL), ("resolved".into(), 2.into()));
    assert_eq!(judged(TAIL, RECOVERY), ("active".into(), 1.into()));
}

#[test]
fn a_healthy_service_table_does_not_excuse_a_node_that_is_not_ready() {
    let report = report(
        "NAME       STATUS     ROLES    AGE   VERSION\nworker-1   NotReady   <none>   41d   v1.32.2\n\
         NODE       SERVICE   STATE     HEALTH   LAST CHANGE   LAST EVENT\n\
         10.5.0.4   cri       Running   OK       14m2s ago     Health check successful\n",
    );
    assert_eq!(report["verdict"]["status"], "problems");
}
