//! The path to Ready, suspects, outliers and what closes a finding, as faults in the invented bundles.

use serde_json::Value;

use crate::archives::{one, zip};
use crate::support::*;

const NODE: &str = "192.168.50.11";

/// The healthy node, with entries that replace its own.
fn healthy_but(changes: &[Files]) -> Files {
    let (mut files, changes) = (bundle("scenarios/healthy"), changes.concat());
    files.retain(|(path, _)| changes.iter().all(|(changed, _)| changed != path));
    [files, changes].concat()
}

fn not_ready(condition: &str, reason: &str) -> Files {
    let spec = format!(
        "stage: running\nstatus:\n  ready: false\n  unmetConditions:\n    - name: {condition}\n      reason: {reason}"
    );
    resource(NODE, "machinestatuses.runtime", &[("machine", &spec)])
}

fn crashing(service: &str, last_words: &str) -> Files {
    let exit = |age| {
        format!(
            "[Waiting]: Error running Containerd({service}), going to restart forever: task \"{service}\" failed: exit code 1 ({age}s ago)"
        )
    };
    let state =
        format!("ID       {service}\nSTATE    Waiting\nHEALTH   ?\nEVENTS   {}\n         {}\n", exit(2), exit(8));
    let path = |ending| format!("{NODE}/service-logs/{service}.{ending}");
    [
        one(&path("state"), state),
        one(&path("log"), last_words),
        not_ready("services", &format!("{service} not running")),
    ]
    .concat()
}

fn steps<'a>(node: &'a Value, status: &str) -> Vec<&'a str> {
    rows(node, "steps")
        .iter()
        .filter(|step| step["status"] == status)
        .map(|step| step["step"].as_str().unwrap())
        .collect()
}

fn suspects<'a>(finding: &'a Value, outcome: &str) -> Vec<&'a str> {
    rows(finding, "checks")
        .iter()
        .filter(|check| check["outcome"] == outcome)
        .map(|check| check["suspect"].as_str().unwrap())
        .collect()
}

#[test]
fn the_demo_shows_a_blocked_step_a_suspect_ruled_out_and_an_odd_node() {
    let demo = zip(&bundle("demo"));
    let report = report(&demo);
    let (lead, node) = (&report["findings"][0], &report["nodes"][3]);
    assert_eq!(
        (steps(node, "blocked"), &lead["layer"], &lead["nodes"][0]),
        (vec!["time"], &"time".into(), &node["name"])
    );
    assert!(steps(node, "waiting").contains(&"kubelet"));
    assert!(suspects(lead, "ruled-out").contains(&"the default route is missing"), "{}", lead["checks"]);
    assert!(rows(&report, "differences").iter().any(|difference| difference["name"] == "time servers"));
    for format in ["text", "markdown", "html"] {
        let shown = Desk::new().put("a.zip", &demo).run(&["a.zip", "-f", format, "-o", "-"]).ok();
        assert!(shown.contains("blocked") && shown.contains("Ruled out"), "{format}");
    }
}

#[test]
fn a_failure_that_no_signature_knows_leads_with_its_step_and_its_last_errors() {
    for (service, step) in [("etcd", "etcd"), ("kubelet", "kubelet"), ("cri", "cri")] {
        let words = "{\"level\":\"error\",\"msg\":\"the sluice is silted up\"}\n{\"level\":\"fatal\",\"msg\":\"the mill wheel stands still\"}\n";
        let report = report(zip(&healthy_but(&[crashing(service, words)])));
        let lead = &report["findings"][0];
        assert_eq!((steps(&report["nodes"][0], "blocked"), &lead["layer"]), (vec![step], &step.into()));
        assert!(
            ["sluice is silted", "mill wheel"].iter().all(|words| lead["evidence"].to_string().contains(words)),
            "{lead}"
        );
    }
}

#[test]
fn with_no_specific_signature_the_lead_still_names_the_step() {
    let desk = Desk::new();
    desk.put("a.zip", zip(&bundle("demo")));
    let first = desk.run(&["a.zip", "-f", "json"]).json();
    let ids: Vec<_> = problems(&first).into_iter().filter(|id| !id.ends_with("-step-blocked")).collect();
    let bare = desk.run(&["a.zip", "-f", "json", "--ignore", &ids.join(",")]).json();
    assert_eq!(bare["findings"][0]["id"], "time-step-blocked");
}

#[test]
fn a_paste_gets_as_much_of_the_path_as_it_shows() {
    let paste = "NODE     10.5.0.2\nID       kubelet\nSTATE    Waiting\nHEALTH   ?\nEVENTS   [Waiting]: Waiting for time sync (25m ago)\n";
    let report = report(paste);
    let node = &report["nodes"][0];
    assert_eq!((steps(node, "blocked"), steps(node, "ok")), (vec!["time"], vec![]));
    assert!(!rows(&report, "next").is_empty());
}

#[test]
fn a_step_within_its_normal_time_is_only_starting() {
    let report = report(zip(&bundle("scenarios/just-booted")));
    assert_eq!((steps(&report["nodes"][0], "blocked"), problems(&report)), (vec![], vec![]));
    assert!(!steps(&report["nodes"][0], "starting").is_empty());
}

#[test]
fn a_node_that_was_down_before_its_boot_is_not_merely_starting() {
    let node = "items:\n- metadata:\n    name: a\n  status:\n    addresses:\n    - address: 192.168.40.11\n    conditions:\n    - lastTransitionTime: \"2024-01-01T00:00:00Z\"\n      status: \"False\"\n      type: Ready\n";
    let report = report(zip(&[bundle("scenarios/just-booted"), one("kubernetesResources/nodes.yaml", node)].concat()));
    assert_eq!(report["verdict"]["status"], "problems");
    assert!(!steps(&report["nodes"][0], "blocked").is_empty());
}

#[test]
fn an_api_servers_crash_is_not_blamed_on_a_healthy_etcd() {
    let status = "phase: Running\nconditions:\n  - type: Ready\n    status: \"False\"\ncontainerStatuses:\n  - ready: false\n    state:\n      waiting:\n        reason: CrashLoopBackOff";
    let log = "E1014 12:00:00.000000 1 hooks.go:1] the ledger of looms is torn\nF1014 12:00:01.000000 1 hooks.go:204] PostStartHook \"rbac/bootstrap-roles\" failed: unable to initialize roles: timed out waiting for the condition\n";
    let report = report(zip(&healthy_but(&[
        resource(NODE, "staticpodstatuses.kubernetes", &[("kube-system/kube-apiserver-a", status)]),
        one(&format!("{NODE}/kubernetes-logs/kube-system/kube-apiserver-exited.log"), log),
        not_ready("staticPods", "kube-system/kube-apiserver-a not ready"),
    ])));
    let lead = &report["findings"][0];
    assert!(suspects(lead, "ruled-out").contains(&"etcd is down"), "{lead}");
    assert!(lead["evidence"].to_string().contains("ledger of looms"), "{lead}");
}

#[test]
fn bootstrap_is_never_offered_where_etcd_runs_elsewhere() {
    let waiting = "ID       etcd\nSTATE    Preparing\nHEALTH   ?\nEVENTS   [Preparing]: Running pre state (20m ago)\n";
    let hint = "user: warning: [2025-10-14T12:29:00Z]: [talos] etcd is waiting to join the cluster, if this node is the first node in the cluster, please run `talosctl bootstrap` against one of the following IPs:\n";
    let joining =
        [one("192.168.50.12/service-logs/etcd.state", waiting), one("192.168.50.12/dmesg.log", hint)].concat();
    let offers = |files: &Files| {
        let report = report(zip(files));
        assert_eq!(report["findings"][0]["layer"], "etcd");
        report["findings"][0]["fix"].as_str().unwrap().contains("192.168.50.12 bootstrap")
    };
    assert_eq!((offers(&joining), offers(&healthy_but(&[joining]))), (true, false));
}

#[test]
fn the_worst_node_is_named_quoted_and_aimed_at() {
    let slow = |node: &str, took: &str| {
        let line = |minute| {
            format!(
                "{{\"level\":\"warn\",\"ts\":\"2025-03-03T19:{minute}:00Z\",\"msg\":\"slow fdatasync\",\"took\":\"{took}\",\"expected-duration\":\"1s\"}}\n"
            )
        };
        one(&format!("{node}/service-logs/etcd.log"), (30..60).map(line).collect::<String>())
    };
    let report = report(zip(&[slow("10.5.0.2", "1.1s"), slow("10.5.0.3", "14.2s"), slow("10.5.0.4", "1.3s")].concat()));
    let lead = &report["findings"][0];
    assert_eq!((&lead["outlier"], &lead["evidence"][0]["node"]), (&"10.5.0.3".into(), &"10.5.0.3".into()), "{lead}");
    assert_eq!(rows(lead, "by_node").len(), 3);
    assert!(!lead["fix"].as_str().unwrap().contains("10.5.0.2"));
}

#[test]
fn a_link_that_never_had_an_address_is_no_outage() {
    let mut files = bundle("demo");
    files.retain(|(path, _)| path.starts_with("10.20.0.21/"));
    let history = resource("10.20.0.21", "nodeaddresses.net", &[("accumulative", "addresses: [10.20.0.21/24]")]);
    append(
        &mut files,
        "linkstatuses.net.talos.dev.yaml",
        "---\nmetadata:\n    id: enp2s0\nspec:\n    type: ether\n    linkState: false\n",
    );
    append(
        &mut files,
        "dmesg.log",
        "kern: info: [2025-10-14T10:02:00Z]: igb 0000:02:00.0 enp2s0: igb: enp2s0 NIC Link is Down\n",
    );
    assert!(problems(&report(zip(&files))).contains(&"link-down"), "its history is unknown");
    assert!(!problems(&report(zip(&[files, history].concat()))).contains(&"link-down"));
}

#[test]
fn a_step_that_is_ok_closes_what_says_it_is_down() {
    let state = |mut files: Files| {
        let line = "user: warning: [2025-10-14T09:57:00Z]: [talos] controller failed {\"controller\": \"k8s.NodeApplyController\", \"error\": \"Get https://127.0.0.1:7445/api: dial tcp 127.0.0.1:7445: connect: connection refused\"}\n";
        append(&mut files, "10.20.0.21/dmesg.log", line);
        finding(&report(zip(&files)), "kubeprism-not-listening")["state"].clone()
    };
    let logs: Files = bundle("demo")
        .into_iter()
        .filter(|(path, _)| path.starts_with("10.20.0.21/") && path.ends_with(".log"))
        .collect();
    assert_eq!([state(bundle("demo")), state(logs)], ["resolved", "active"]);
}

#[test]
fn one_outage_folds_along_the_layers() {
    let paste = "ata2.00: failed command: WRITE FPDMA QUEUED\nata2.00: exception Emask 0x10 SAct 0x1 SErr 0x400100 action 0x6 frozen\n\
        I/O error, dev sdb, sector 81920 op 0x1:(WRITE)\nXFS (sdb4): log I/O error -5\nXFS (sdb4): Filesystem has been shut down due to log error (0x2).\n";
    let report = report(paste);
    let roots: Vec<_> = rows(&report, "findings").iter().filter(|finding| finding["root"].is_null()).collect();
    assert!(roots.len() == 1 && problems(&report).len() > 1, "{:?}", findings(&report));
    assert!(roots[0]["evidence"].to_string().contains("ata2.00"));
}

#[test]
fn no_advice_asks_for_what_the_input_holds_and_a_cut_bundle_is_asked_for_again() {
    let whole = zip(&bundle("demo"));
    let advice = |report: &Value| format!("{} {}", report["findings"][0]["fix"], report["next"]);
    let of_whole = advice(&report(&whole));
    assert!(
        !of_whole.contains("talosctl -n 10.20.0.23 get time") && !of_whole.contains("talosctl support"),
        "{of_whole}"
    );
    assert!(report(&whole[..whole.len() / 2])["next"][0]["command"].as_str().unwrap().contains("support"));
}

#[test]
fn a_disk_that_fell_silent_stays_the_cause_while_its_effects_go_on() {
    let state = |last_effect: u32| {
        let kernel = "kern: err: [2025-03-03T19:20:00Z]: I/O error, dev sda, sector 81920 op 0x1:(WRITE)\n".repeat(12);
        let effect = |minute| {
            format!(
                "time=\"2025-03-03T19:{minute}:30Z\" level=error msg=\"write /var/lib/containerd/meta.db: input/output error\"\n"
            )
        };
        let capture = one("a/service-logs/machined.log", "2025/03/03 20:00:00.000000 machined OK\n");
        let files = [
            one("a/dmesg.log", kernel),
            one("a/service-logs/cri.log", (20..last_effect).map(effect).collect::<String>()),
            capture,
        ];
        finding(&report(zip(&files.concat())), "disk-io-errors")["state"].clone()
    };
    assert_eq!([state(60), state(25)], ["active", "resolved"]);
}

#[test]
fn a_brief_stall_is_over_on_a_ready_node_but_a_long_one_is_not() {
    let state = |minutes: std::ops::Range<u32>| {
        let mut files = bundle("demo");
        let line = |minute| {
            format!("{{\"level\":\"warn\",\"ts\":\"2025-10-14T09:{minute}:00Z\",\"msg\":\"slow fdatasync\",\"took\":\"6.1s\"}}\n").repeat(9)
        };
        append(&mut files, "10.20.0.11/service-logs/etcd.log", &minutes.map(line).collect::<String>());
        finding(&report(zip(&files)), "etcd-slow-disk")["state"].clone()
    };
    assert_eq!([state(51..52), state(30..52)], ["resolved", "active"]);
}

#[test]
fn a_boot_that_stopped_leads_and_not_the_services_that_it_never_started() {
    let mut files = bundle("demo");
    files
        .retain(|(path, _)| path.starts_with("10.20.0.23/") && !path.ends_with("cri.state") && !path.ends_with(".log"));
    edit(&mut files, "timestatuses.v1alpha1.talos.dev.yaml", "synced: false", "synced: true");
    let dmesg = one(
        "10.20.0.23/dmesg.log",
        "user: warning: [2025-10-14T09:50:19Z]: [talos] task writeUserFiles (1/1): writeUserFiles failed, rebooting in 35 minutes.\n",
    );
    assert_eq!(report(zip(&[files, dmesg].concat()))["findings"][0]["id"], "config-user-files-failed");
}

#[test]
fn a_pods_last_words_are_found_under_its_containers_name() {
    let pod = "items:\n- metadata:\n    name: kube-router-x7k2p\n  spec:\n    nodeName: orchard-worker-1\n  status:\n    phase: Pending\n    initContainerStatuses:\n    - name: weave\n      state:\n        waiting:\n          reason: CrashLoopBackOff\n";
    let mut files = bundle("demo");
    files.retain(|(path, _)| path.starts_with("10.20.0.21/"));
    let log =
        one("10.20.0.21/kubernetes-logs/kube-system/weave-exited.log", "level=fatal msg=\"the shuttle is bent\"\n");
    let report = report(zip(&[files, log, one("kubernetesResources/systemPods.yaml", pod)].concat()));
    assert!(
        report["findings"][0]["layer"] == "cni"
            && report["findings"][0]["evidence"].to_string().contains("shuttle is bent"),
        "{}",
        report["findings"][0]
    );
}

#[test]
fn what_is_confirmed_on_one_node_is_not_said_of_another() {
    let report = report(zip(&bundle("scenarios/control-plane-down")));
    let causes = rows(&report, "findings").iter().filter(|finding| rows(finding, "caused_by").is_empty());
    let on_node = |node: &str| causes.clone().find(|finding| finding["nodes"][0] == node).map(|found| &found["id"]);
    assert_eq!(on_node("172.16.8.13").unwrap(), "var-full");
    assert_eq!(on_node("172.16.8.12").unwrap(), "etcd-db-corrupt");
}

#[test]
fn the_image_of_an_add_on_blocks_no_step() {
    let report = report(
        "NAME                 READY   STATUS             RESTARTS   AGE\n\
         grafana-5d8f7        0/1     ImagePullBackOff   0          9m\n\
         kube-scheduler-one   0/1     CrashLoopBackOff   7          9m\n",
    );
    assert_eq!(report["findings"][0]["subject"], "kube-scheduler-one");
}

#[test]
fn a_paste_that_names_no_node_is_not_the_cause_on_one_of_several() {
    let desk = Desk::new();
    desk.put("paste.txt", r#"[  905.000000] [talos] failed looking up "ntp.example.com", ignored {"component": "controller-runtime", "controller": "time.SyncController", "error": "lookup ntp.example.com on 10.20.0.1:53: no such host"}"#);
    let report = desk.run(&[&project("testdata/demo"), "paste.txt", "-f", "json"]).json();
    assert_eq!(rows(finding(&report, "time-not-synced"), "caused_by"), [] as [Value; 0]);
}
