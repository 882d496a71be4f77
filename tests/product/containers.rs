//! Every form of a bundle gives the findings of the clean one.

use crate::archives::*;
use crate::support::*;

#[test]
fn every_container_gives_the_same_findings_from_a_file_and_on_stdin() {
    let files = bundle("demo");
    let clean = report(zip(&files));
    assert_eq!(clean["findings"][0]["id"], "time-not-synced");
    let mut from_a_mac = renamed(&files, |name| format!("süpport 2/{name}"));
    from_a_mac
        .extend(files.iter().map(|(name, _)| (format!("__MACOSX/süpport 2/._{name}"), b"\0\x05\x16\x07\0\0".to_vec())));
    let with_text = |change: &dyn Fn(&str) -> Vec<u8>| {
        zip(&files.iter().map(|(name, text)| (name.clone(), change(str::from_utf8(text).unwrap()))).collect())
    };
    let forms = [
        ("stored", stored_zip(&files, false)),
        ("zip64", stored_zip(&files, true)),
        ("from a Mac", zip(&from_a_mac)),
        ("backslashes", zip(&renamed(&files, |name| name.replace('/', "\\")))),
        ("zip in a zip", zip(&one("support.zip", zip(&files)))),
        ("tar", tar(&files)),
        ("tar.gz", gzip(&tar(&renamed(&files, |name| format!("./support/{name}"))))),
        ("gzipped zip", gzip(&zip(&files))),
        ("CRLF", with_text(&|text| text.replace('\n', "\r\n").into())),
        ("UTF-16", with_text(&utf16)),
    ];
    for (form, bytes) in forms {
        // The proof of a step names the input and the entry, which differ between the forms.
        let nodes = |report: &serde_json::Value| {
            let mut nodes = report["nodes"].clone();
            for step in nodes.as_array_mut().unwrap().iter_mut().flat_map(|node| node["steps"].as_array_mut().unwrap())
            {
                step["evidence"].take();
            }
            nodes
        };
        let piped = Desk::new().pipe(&bytes, &["-", "-f", "json", "--redact", "none"]).json();
        for other in [report(&bytes), piped] {
            assert_eq!(
                (findings(&other), nodes(&other), &other["complete"]),
                (findings(&clean), nodes(&clean), &true.into()),
                "{form}"
            );
        }
    }
    let folder = Desk::new().run(&[&project("testdata/demo"), "-f", "json", "--redact", "none"]).json();
    assert_eq!((findings(&folder), &folder["files"]), (findings(&clean), &clean["files"]));
}

#[test]
fn the_layout_before_1_7_gives_the_same_findings() {
    let files = bundle("demo");
    let moves = [
        ("service-logs/", ""),
        ("/resources/", "/talosResources/"),
        ("kubernetes-logs/", ""),
        ("kubernetesResources", "cluster/kubernetesResources"),
    ];
    let old = renamed(&files, |name| moves.iter().fold(name.to_owned(), |name, (new, old)| name.replace(new, old)));
    assert_eq!(findings(&report(zip(&old))), findings(&report(zip(&files))));
}

#[test]
fn a_node_may_be_named_by_ipv6_address_or_host_name() {
    let files = bundle("scenarios/healthy");
    let address = report(zip(&files))["nodes"][0]["name"].as_str().unwrap().to_owned();
    for name in ["fd00:1::5", "nœud.example.org"] {
        let report = report(zip(&renamed(&files, |path| path.replace(&address, name))));
        assert_eq!(
            (rows(&report, "nodes").len(), &report["nodes"][0]["name"], &report["verdict"]["status"]),
            (1, &name.into(), &"healthy".into())
        );
    }
}

#[test]
fn entries_that_share_a_name_are_all_read() {
    let log = |message: &str| {
        one("n/kubernetes-logs/kube-system/a-exited.log", format!("2025-01-01T00:00:00Z stderr F {message} failed\n"))
    };
    let report = report(zip(&[log("spinning"), log("weaving")].concat()));
    assert_eq!((rows(&report, "files").len(), rows(&report, "unknown").len()), (2, 2));
}

#[test]
fn omnis_machine_logs_land_on_the_node_with_that_id() {
    let system = "metadata:\n    id: systeminformation\nspec:\n    uuid: 4c4c-01\n";
    let panic = r#"{"clock":5000000,"facility":"kern","msg":"Kernel panic - not syncing: VFS: Unable to mount root fs\n","priority":"emerg","seq":1,"talos-time":"2025-01-01T00:00:05Z"}"#;
    let files = [
        one("omni/machine-logs/4c4c-01.log", panic),
        one(
            "omni/resources/ClusterMachineStatuses.omni.sidero.dev-4c4c-01.yaml",
            "metadata:\n    id: 4c4c-01\nspec:\n    ready: false\n",
        ),
        one("10.0.0.7/resources/systeminformations.hardware.talos.dev.yaml", system),
    ];
    let report = report(zip(&files.concat()));
    assert_eq!(rows(&report, "nodes").len(), 1);
    assert_eq!(
        (&report["findings"][0]["nodes"][0], &report["findings"][0]["last"]),
        (&"10.0.0.7".into(), &"2025-01-01T00:00:05Z".into())
    );
}

#[test]
fn a_node_in_maintenance_mode_is_not_healthy() {
    let status = "metadata:\n    id: machine\nspec:\n    stage: maintenance\n    status:\n        ready: true\n";
    let report = report(zip(&one("10.0.0.7/resources/machinestatuses.runtime.talos.dev.yaml", status)));
    assert_eq!(report["nodes"][0]["stage"], "maintenance");
    assert_ne!(report["verdict"]["status"], "healthy");
}

#[test]
fn age_opens_with_a_fitting_key_and_explains_itself_without() {
    let plain = stored_zip(&bundle("demo"), false);
    let ((locked, key), (_, other_key)) = (encrypted(&plain), encrypted(b""));
    let desk = Desk::new();
    desk.put("renamed.zip", &locked)
        .put("key", key.replace('\n', "\r\n"))
        .put("other", other_key)
        .put("cut.age", &locked[..locked.len() / 2]);
    let opened = desk.run(&["renamed.zip", "-i", "other", "-i", "key", "-f", "json", "--redact", "none"]).json();
    assert_eq!(findings(&opened), findings(&report(plain)));
    let advice = ["renamed.zip", "Sidero Labs", "--no-encryption", "--encryption-recipients"];
    desk.run(&["renamed.zip"]).refused(&advice);
    desk.run(&["renamed.zip", "-i", "other"]).refused(&advice);
    desk.run(&["renamed.zip", "-i", "renamed.zip"]).refused(&["renamed.zip"]);

    let half = desk.run(&["cut.age", "-i", "key", "-f", "json"]).json();
    assert!(half["complete"] == false && rows(&half, "files").len() > 5);
    assert_eq!(desk.names(), ["cut.age", "key", "other", "renamed.zip"]);
}

#[test]
fn several_inputs_give_one_report_and_a_bad_one_is_a_loss() {
    let desk = Desk::new();
    desk.put("support.zip", zip(&bundle("demo"))).put("terraform.txt", "│ Error: x509: Ed25519 verification failure\n");
    let report = desk.run(&["support.zip", "terraform.txt", "typo.log", "-f", "json"]).json();
    assert_eq!(finding(&report, "talosconfig-wrong-ca")["evidence"][0]["input"], "terraform.txt");
    assert_eq!(
        (&finding(&report, "kubelet-csr-unapproved")["state"], &report["complete"]),
        (&"active".into(), &false.into())
    );
    assert_notice(&report, "typo.log");
}
