//! `get`, `cat` and `diff`.

use serde_json::Value;

use crate::archives::{one, zip};
use crate::support::*;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("support.zip", zip(&bundle("demo")));
    desk
}

fn cells(table: &str) -> Vec<Vec<&str>> {
    table.lines().map(|line| line.split_whitespace().collect()).collect()
}

#[test]
fn get_takes_talosctls_names_and_prints_each_format() {
    let desk = desk();
    let get = |rest: &[&str]| desk.run(&[&["get", "support.zip"], rest, &["--node", "orchard-worker-3"]].concat());
    let table = get(&["routes"]).ok();
    assert_eq!(cells(&table).len(), 3, "{table}");
    for name in ["route", "RouteStatus", "routestatuses.net.talos.dev"] {
        assert_eq!(get(&[name]).ok(), table);
    }
    let id = "inet4/10.20.0.1//1024";
    assert_eq!(get(&["routes", id, "-o", "json"]).json()["spec"]["gateway"], "10.20.0.1");
    assert!(get(&["routes", id, "-o", "yaml"]).ok().starts_with("node: 10.20.0.23\nmetadata:\n"));
    assert!(get(&[]).ok().contains("timeserverstatuses.net"));
    get(&["rotues"]).refused(&["did you mean `routes`"]);
    get(&["links", "enp1s1"]).refused(&["did you mean `enp1s0`"]);
}

#[test]
fn get_has_the_columns_and_aliases_of_the_bundles_own_definitions() {
    let definition = "type: Looms.mill.talos.dev\ndisplayType: Loom\nallAliases: [loom, looms, lm]\nprintColumns:\n  - name: Threads\n    jsonPath: '{.threads}'";
    let files = [
        resource("a", "resourcedefinitions.meta", &[("looms.mill.talos.dev", definition)]),
        resource("a", "looms.mill", &[("first", "threads: 12")]),
    ];
    let mut files = files.concat();
    files[0].0 = files[0].0.replace("meta.talos", "meta.cosi");
    let table = Desk::new().put("a.zip", zip(&files)).run(&["get", "a.zip", "lm"]).ok();
    assert_eq!(cells(&table).iter().map(|row| *row.last().unwrap()).collect::<Vec<_>>(), ["THREADS", "12"]);
}

#[test]
fn get_lists_what_is_not_ready_in_a_bundle_or_a_paste() {
    let desk = Desk::new();
    desk.put("bad.zip", zip(&bundle("scenarios/never-ready"))).put("good.zip", zip(&bundle("scenarios/healthy")));
    let pods = desk.run(&["get", "bad.zip", "pods", "--not-ready"]).ok();
    assert!(pods.lines().count() > 1 && pods.lines().skip(1).all(|row| row.contains("coredns")), "{pods}");
    for kind in ["pods", "nodes"] {
        assert_eq!(desk.run(&["get", "good.zip", kind, "--not-ready"]).ok().lines().count(), 1);
    }
    let paste = b"NAME   STATUS     ROLES    AGE   VERSION\nup     Ready      <none>   3d    v1.32.1\ndown   NotReady   <none>   3d    v1.32.1\n";
    assert_eq!(
        cells(&desk.pipe(paste, &["get", "-", "nodes", "--not-ready"]).ok())[1..]
            .iter()
            .map(|row| row[0])
            .collect::<Vec<_>>(),
        ["down"]
    );
}

#[test]
fn get_says_what_is_redacted_or_missing() {
    let desk = Desk::new();
    desk.put(
        "a.zip",
        zip(&one(
            "a/resources/machineconfigs.config.talos.dev.yaml",
            "metadata:\n    id: v1alpha1\nspec: <REDACTED>\n",
        )),
    );
    assert!(desk.run(&["get", "a.zip", "mc"]).stderr.contains("redacted"));
    assert!(desk.run(&["get", "a.zip", "routes"]).stderr.contains("not collected"));
}

#[test]
fn cat_shows_every_line_that_the_report_cites() {
    let desk = desk();
    let report = desk.run(&["support.zip", "-f", "json"]).json();
    let quotes: Vec<&Value> =
        rows(&report["findings"][0], "evidence").iter().filter(|quote| quote["shows"] == "captured-state").collect();
    assert!(!quotes.is_empty());
    for quote in quotes {
        let place = format!("{}:{}", quote["path"].as_str().unwrap(), quote["line"]);
        let shown = desk.run(&["cat", "support.zip", &place, "-C", "0"]).ok();
        assert!(shown.lines().count() == 1 && shown.contains(quote["text"].as_str().unwrap()), "{place}: {shown}");
    }
    assert!(desk.run(&["cat", "support.zip"]).ok().contains("10.20.0.11/dmesg.log"));
    desk.run(&["cat", "support.zip", "10.20.0.11/dmesg.lgo"]).refused(&["did you mean"]);
    desk.run(&["cat", "support.zip", "10.20.0.11/summary:900"]).refused(&["no line 900"]);
}

#[test]
fn get_and_cat_are_masked() {
    let desk = desk();
    for command in [
        &["get", "support.zip", "manifests", "-o", "yaml"][..],
        &["cat", "support.zip", "manifests.kubernetes.talos.dev.yaml"],
    ] {
        let plain = desk.run(&[command, &["--redact", "none"]].concat()).ok();
        let secret = plain.split("token-secret: ").nth(1).unwrap().split_whitespace().next().unwrap();
        assert!(!desk.run(command).ok().contains(secret));
    }
}

#[test]
fn diff_has_only_what_differs_and_need_not() {
    let table = desk().run(&["diff", "support.zip"]).ok();
    let odd = table.lines().find(|line| line.contains("10.20.0.5")).unwrap();
    assert!(odd.ends_with("10.20.0.23") && table.contains("time servers"), "{table}");
    assert!(!["resolvers", "addresses", "host name"].iter().any(|fact| table.contains(fact)), "{table}");
}

#[test]
fn a_mistyped_command_is_suggested_unless_it_is_a_file() {
    let desk = desk();
    desk.run(&["gte", "support.zip", "routes"]).refused(&["did you mean `talosdiag get`"]);
    desk.put("gte", "nothing\n").run(&["gte", "-f", "text"]).ok();
}

#[test]
fn a_file_with_the_name_of_a_query_is_still_an_input() {
    let desk = desk();
    desk.run(&["diff"]).refused(&["required"]);
    desk.put("diff", "x509: Ed25519 verification failure\n");
    assert!(desk.run(&["diff", "-f", "text"]).ok().contains("Ed25519"));
    assert!(desk.run(&["diff", "support.zip"]).ok().contains("time servers"));
}
