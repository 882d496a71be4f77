//! Clocks, states, causes and ranks, with signatures of the tests' own.

use serde_json::Value;

use crate::archives::{one, zip};
use crate::support::*;

const JAM: &str = "cannot turn the widget \"w1\": its gears are jammed solid";
const RECOVERY: &str = "the widget \"w1\" turns again";

/// dmesg lines on 3 March, each at its `HH:MM:SS`.
fn dmesg(node: &str, lines: &[(&str, &str)]) -> Files {
    let text: String =
        lines.iter().map(|(time, message)| format!("user: warning: [2025-03-03T{time}Z]: {message}\n")).collect();
    one(&format!("{node}/dmesg.log"), text)
}

/// The node is captured at 20:00.
fn captured(node: &str, lines: &[(&str, &str)]) -> Files {
    [dmesg(node, lines), one(&format!("{node}/service-logs/machined.log"), "2025/03/03 20:00:00.000000 machined OK\n")]
        .concat()
}

fn diagnose(files: &[Files]) -> Value {
    report_with(zip(&files.concat()), &["--signatures", &project("testdata/signatures/format-1")])
}

fn state(id: &str, lines: &[(&str, &str)]) -> String {
    let report = diagnose(&[captured("a", lines)]);
    rows(&report, "findings")
        .iter()
        .find(|finding| finding["id"] == id)
        .map_or("none", |finding| finding["state"].as_str().unwrap())
        .into()
}

#[test]
fn each_scenario_has_the_diagnosis_of_its_snapshot() {
    for name in [
        "demo",
        "scenarios/never-ready",
        "scenarios/control-plane-down",
        "scenarios/just-booted",
        "scenarios/healthy",
        "scenarios/omni-config-error",
    ] {
        let report = report(zip(&bundle(name)));
        let mut lines = vec![format!("{}: {}", report["verdict"]["status"], report["verdict"]["text"])];
        lines.extend(rows(&report, "nodes").iter().map(|node| {
            let mut node = node.clone();
            node["steps"] = rows(&node, "steps")
                .iter()
                .map(|step| format!("{} {}", step["step"], step["status"]).replace('"', ""))
                .collect();
            node.to_string()
        }));
        lines.extend(findings(&report).into_iter().filter(|line| !line.contains(" harmless ")));
        lines.extend(rows(&report, "unknown").iter().map(|unknown| format!("unknown: {}", unknown["template"])));
        assert_current(
            &format!("testdata/snapshots/{}.txt", name.trim_start_matches("scenarios/")),
            &(lines.join("\n") + "\n"),
        );
    }
}

#[test]
fn time_and_recovery_decide_the_state() {
    let jam = |lines: &[(&str, &str)]| state("example-widget-jammed", lines);
    assert_eq!(jam(&[("19:55:00", JAM)]), "active");
    assert_eq!(jam(&[("19:55:00", JAM), ("19:56:00", RECOVERY)]), "resolved");
    assert_eq!(jam(&[("19:55:00", JAM), ("19:56:00", "the widget \"w2\" turns again")]), "active");
    assert_eq!(jam(&[("18:00:00", JAM)]), "resolved");
    assert_eq!(jam(&[("12:00:00", JAM), ("18:00:00", JAM)]), "recurring");
    assert_eq!(jam(&[("01:00:00", JAM), ("03:00:00", JAM)]), "resolved");
    assert_eq!(jam(&[("19:10:00", JAM), ("19:35:00", JAM)]), "active", "it has not yet missed its own retry");
}

#[test]
fn captured_state_outranks_the_logs() {
    let widget = |is_jammed: bool| {
        one(
            "a/resources/widgets.example.talos.dev.yaml",
            format!("metadata:\n    id: w1\nspec:\n    jammed: {is_jammed}\n"),
        )
    };
    let stuck = diagnose(&[captured("a", &[("08:00:00", JAM)]), widget(true)]);
    assert_eq!(
        (&stuck["findings"][0]["state"], &stuck["findings"][0]["evidence"][1]["line"]),
        (&"active".into(), &4.into())
    );
    assert_eq!(diagnose(&[captured("a", &[("19:59:00", JAM)]), widget(false)])["findings"][0]["state"], "resolved");
}

#[test]
fn start_up_errors_are_noise_only_if_they_stop_as_the_boot_moves_on() {
    let (boot, cold, done) =
        (("19:50:00", "Linux version 6.1"), "the spindle is not warm yet", "[talos] task a (1/1): done, 1s");
    let spindle = |lines: &[(&str, &str)]| state("example-spindle-cold", lines);
    assert_eq!(spindle(&[boot, ("19:50:10", cold), ("19:50:20", cold), ("19:50:30", done)]), "harmless");
    assert_eq!(
        spindle(&[boot, ("19:59:00", cold), ("19:59:40", cold), ("19:59:50", done)]),
        "active",
        "its next retry is still to come"
    );
    assert_eq!(
        spindle(&[boot, ("19:51:00", "[talos] machine is running and ready"), ("19:58:00", cold), ("19:58:10", done)]),
        "active"
    );
    assert_eq!(
        spindle(&[("19:59:20", "Linux version 6.1"), ("19:59:59", cold)]),
        "harmless",
        "captured seconds after boot"
    );
}

#[test]
fn thresholds_and_further_conditions_must_all_hold() {
    let (slow, quick, heat) =
        ("the belt took 2.5s to go round", "the belt took 900ms to go round", "the motor runs hot");
    let belt = |lines: &[(&str, &str)]| state("example-belt-slow", &[&[("19:50:00", heat)], lines].concat());
    assert_eq!(belt(&[("19:54:00", slow), ("19:54:30", slow)]), "active");
    assert_eq!(belt(&[("19:54:00", slow), ("19:54:30", quick)]), "none");
    assert_eq!(belt(&[("19:52:00", slow), ("19:54:30", slow)]), "none", "not within a minute");
    assert_eq!(belt(&[("19:58:00", slow), ("19:58:30", slow)]), "none", "the motor's line is not near");
    assert_eq!(belt(&[("19:54:00", slow), ("19:54:30", slow), ("19:55:00", "belt test in progress")]), "none");
    assert_eq!(
        belt(&[("19:53:00", "[talos] [initramfs] booting Talos v1.1.0"), ("19:54:00", slow), ("19:54:30", slow)]),
        "none"
    );
}

#[test]
fn a_symptom_folds_under_its_cause_only_where_and_when_they_overlap() {
    let loud: Vec<_> = std::iter::repeat_n(("19:58:00", "the spindle is not warm yet"), 50).collect();
    let causes = |files: &[Files]| finding(&diagnose(files), "example-spindle-cold")["caused_by"].to_string();
    let together = diagnose(&[captured("a", &[&[("19:57:00", JAM)], &loud[..]].concat())]);
    assert_eq!(
        findings(&together),
        ["example-widget-jammed w1 active 1 []", "example-spindle-cold null active 50 [example-widget-jammed]"]
    );
    assert_eq!(together["verdict"]["text"], "The widget w1 is jammed (on a).");
    assert_eq!(causes(&[captured("a", &[("10:00:00", JAM), loud[0]])]), "[]");
    assert_eq!(causes(&[captured("a", &[("19:57:00", JAM)]), captured("b", &loud)]), "[]");
}

#[test]
fn mirrored_logs_count_once_and_nodes_share_a_finding() {
    let mirror = one("a/controller-runtime.log", format!("2025-03-03T19:55:00.000Z ERROR {JAM}\n").repeat(3));
    let report = diagnose(&[captured("a", &[("19:55:00", JAM); 2]), mirror, captured("b", &[("19:56:00", JAM)])]);
    assert_eq!(
        (findings(&report), rows(&report["findings"][0], "nodes").len()),
        (vec!["example-widget-jammed w1 active 4 []".to_owned()], 2)
    );
}

#[test]
fn every_log_is_put_on_one_clock() {
    let started = "[talos] service[a](Running): Started task a (PID 7) for container a";
    let kernel = dmesg(
        "a",
        &[
            ("10:00:20", "Linux version 6.1"),
            ("10:01:00", "[talos] adjusting time (jump) by 1h0m0s via 10.0.0.1"),
            ("11:00:20", started),
            ("19:55:20", JAM),
        ],
    );
    let state = one(
        "a/service-logs/a.state",
        "ID  a\nSTATE  Running\nEVENTS  [Running]: Started task a (PID 7) for container a (9h0m0s ago)\n",
    );
    let early = one(
        "a/service-logs/machined.log",
        "2025/03/03 09:00:30.000000 the loom failed\n2025/03/03 20:00:00.000000 machined OK\n",
    );
    let klog = one("a/service-logs/kubelet.log", "E0303 19:00:00.000000 1 a.go:1] the shuttle broke\n");
    let report = diagnose(&[kernel, state, early, klog]);
    assert_eq!(
        (&report["nodes"][0]["dmesg_offset"], &report["nodes"][0]["booted"]),
        (&20_000.into(), &"2025-03-03T10:00:00Z".into())
    );
    assert_eq!(
        (&report["captured"], &report["findings"][0]["last"]),
        (&"2025-03-03T20:00:00Z".into(), &"2025-03-03T19:55:00Z".into())
    );
    let times: Vec<_> = rows(&report, "unknown").iter().map(|unknown| unknown["last"].as_str().unwrap()).collect();
    assert_eq!(times, ["2025-03-03T19:00:00Z", "2025-03-03T10:00:30Z"]);
}

#[test]
fn a_line_without_a_time_is_judged_by_its_place() {
    let state_of = |text: String| {
        diagnose(&[captured("a", &[]), one("a/service-logs/ext-mill.log", text)])["findings"][0]["state"].clone()
    };
    let filler = "grinding\n".repeat(40);
    assert_eq!([state_of(format!("{filler}{JAM}\n")), state_of(format!("{JAM}\n{filler}"))], ["active", "resolved"]);
}

#[test]
fn a_general_finding_quotes_the_programs_last_errors() {
    let crash = "[talos] service[ext-mill](Waiting): Error running Containerd(ext-mill), going to restart forever: task \"ext-mill\" failed: exit code 1";
    let log = one("a/service-logs/ext-mill.log", "2025/03/03 19:59:00 cannot open the sluice\n");
    let report = diagnose(&[captured("a", &[("19:58:50", crash), ("19:58:55", crash), ("19:59:00", crash)]), log]);
    let failed = finding(&report, "service-failed");
    assert_eq!(failed["subject"], "ext-mill");
    assert!(
        rows(failed, "evidence")
            .iter()
            .any(|evidence| evidence["shows"] == "last-error" && evidence["text"] == "cannot open the sluice")
    );
}

#[test]
fn an_ongoing_unrecognised_error_outranks_a_loud_old_one() {
    let mut lines = vec![("02:00:00", "the loom failed"); 500];
    lines.extend(["19:50:00", "19:55:00", "19:59:00"].map(|time| (time, "shuttle 7 failed")));
    let report = diagnose(&[captured("a", &lines)]);
    let ranked: Vec<_> = rows(&report, "unknown")
        .iter()
        .map(|unknown| (unknown["template"].as_str().unwrap(), unknown["ongoing"] == true))
        .collect();
    assert_eq!(ranked, [("shuttle <*> failed", true), ("the loom failed", false)]);
}

#[test]
fn countless_subjects_fold_into_others_and_no_line_is_lost() {
    let text: String = (0..500).map(|number| format!("{}\n", JAM.replace("w1", &format!("w{number}")))).collect();
    let report = report_with(text, &["--signatures", &project("testdata/signatures/format-1")]);
    let counts: Vec<u64> = rows(&report, "findings").iter().map(|finding| finding["count"].as_u64().unwrap()).collect();
    assert_eq!((counts.len(), counts.iter().sum::<u64>()), (4, 500));
}

#[test]
fn an_unrelated_match_on_a_document_does_not_hide_a_general_one() {
    let node = |name: &str, version: &str, ready: &str| {
        format!(
            "- metadata:\n    name: {name}\n  status:\n    conditions:\n    - status: \"{ready}\"\n      type: Ready\n    nodeInfo:\n      kubeletVersion: {version}\n      osImage: Talos ({version})\n"
        )
    };
    let nodes = format!("items:\n{}{}", node("a", "v1.9.0", "True"), node("b", "v1.10.0", "Unknown"));
    let report = diagnose(&[captured("a", &[]), one("kubernetesResources/nodes.yaml", nodes)]);
    assert_eq!(finding(&report, "node-not-ready")["nodes"][0], "b");
}
