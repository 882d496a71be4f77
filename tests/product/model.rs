//! Each source of the model, read back through the report's facts.

use serde_json::Value;

use crate::archives::{one, zip};
use crate::support::*;

fn fact<'a>(report: &'a Value, name: &str) -> Option<&'a str> {
    rows(report, "facts").iter().find(|fact| fact["name"] == name).and_then(|fact| fact["value"].as_str())
}

fn of_bundle(files: &[Files]) -> Value {
    report(zip(&files.concat()))
}

const ON_LINK: (&str, &str) = ("inet4//10.5.0.0/24/0", "dst: 10.5.0.0/24\noutLinkName: eth0\ntable: main");
const DEFAULT: (&str, &str) = ("inet4/10.5.0.1//1024", "gateway: 10.5.0.1\noutLinkName: eth0\ntable: main");

#[test]
fn a_route_is_present_absent_or_unknown() {
    let routes = |documents: &[(&str, &str)]| resource("a", "routestatuses.net", documents);
    let present = of_bundle(&[routes(&[ON_LINK, DEFAULT])]);
    assert_eq!(fact(&present, "default route"), Some("via 10.5.0.1 on eth0"));
    assert_eq!(rows(&present, "facts").iter().find(|fact| fact["name"] == "default route").unwrap()["line"], 11);
    assert_eq!(fact(&of_bundle(&[routes(&[ON_LINK])]), "default route"), Some("none"));

    let mut damaged = routes(&[ON_LINK, DEFAULT]);
    edit(&mut damaged, ".yaml", "gateway: 10.5.0.1", "gateway: [10.5.0.1");
    let not_collected = resource("a", "hostnamestatuses.net", &[("hostname", "hostname: a")]);
    let pasted = "node: a\nmetadata:\n    type: RouteStatuses.net.talos.dev\n    id: inet4//10.5.0.0/24/0\nspec:\n    dst: 10.5.0.0/24\n";
    for unknown in [of_bundle(&[damaged]), of_bundle(&[not_collected]), report(pasted)] {
        assert_eq!(fact(&unknown, "default route"), None);
    }
}

#[test]
fn a_bundles_tables_give_services_and_usage() {
    let state =
        "ID       kubelet\nSTATE    Waiting\nHEALTH   ?\nEVENTS   [Waiting]: Waiting for time sync, network (4m ago)\n";
    let mounts = "FILESYSTEM   SIZE(GB)   USED(GB)   AVAILABLE(GB)   PERCENT USED   MOUNTED ON\n\
                  /dev/vda6    40.00      10.00      30.00           25.00%         /var\n";
    let report = of_bundle(&[one("a/service-logs/kubelet.state", state), one("a/mounts", mounts)]);
    assert_eq!(fact(&report, "service kubelet"), Some("Waiting, health ?, waits for time sync, network"));
    assert_eq!(fact(&report, "usage of /var"), Some("25% of 40 GB"));
    assert_eq!(fact(&report, "system disk"), Some("vda"));
}

#[test]
fn a_value_has_a_second_source() {
    let kubelet = resource("a", "kubeletspecs.kubernetes", &[("kubelet", "image: ghcr.io/siderolabs/kubelet:v1.31.4")]);
    let dmesg = one(
        "a/dmesg.log",
        "kern: info: [2025-03-03T10:00:00Z]: Kernel command line: talos.platform=nocloud slab_nomerge\n",
    );
    let report = of_bundle(&[kubelet, dmesg]);
    assert_eq!([fact(&report, "kubernetes"), fact(&report, "platform")], [Some("v1.31.4"), Some("nocloud")]);
}

#[test]
fn a_redacted_resource_tells_nothing() {
    let redacted = one(
        "a/resources/apiserverconfigs.kubernetes.talos.dev.yaml",
        "metadata:\n    id: kube-apiserver\nspec: <REDACTED>\n",
    );
    let report = of_bundle(&[redacted]);
    assert_eq!((fact(&report, "endpoint"), problems(&report)), (None, vec![]));
}

#[test]
fn a_lists_own_metadata_is_no_node_or_pod() {
    let report = of_bundle(&[bundle("demo")]);
    assert!(rows(&report, "facts").iter().all(|fact| fact["node"].is_string()), "{}", report["facts"][0]);
}

#[test]
fn pasted_tables_fill_the_model_and_no_header_is_an_error() {
    let tables = [
        (
            "NODE       NAMESPACE   TYPE          ID                     VERSION   DESTINATION   GATEWAY    LINK   METRIC\n\
             10.5.0.2   network     RouteStatus   inet4/10.5.0.1//1024   1                       10.5.0.1   eth0   1024\n",
            ("default route", "via 10.5.0.1 on eth0"),
        ),
        (
            "NODE       DEV        MODEL   SERIAL   TYPE   SIZE    SYSTEM_DISK\n\
             10.5.0.2   /dev/sda   QEMU    -        HDD    32 GB   *\n",
            ("system disk", "sda"),
        ),
        (
            "NAME     STATUS   ROLES           AGE   VERSION\n\
             node-1   Ready    control-plane   3d    v1.32.1\n",
            ("kubernetes", "v1.32.1"),
        ),
        (&etcd_status("8e9e05c52164694d"), ("etcd has a leader", "true")),
    ];
    for (table, (name, value)) in tables {
        let report = report(table);
        assert_eq!((fact(&report, name), problems(&report), rows(&report, "unknown")), (Some(value), vec![], &[][..]));
    }
}

fn etcd_status(leader: &str) -> String {
    format!(
        "NODE       MEMBER             DB SIZE   IN USE           LEADER             RAFT INDEX   RAFT TERM   RAFT APPLIED INDEX   LEARNER   ERRORS\n\
         10.5.0.2   8e9e05c52164694d   20 MB     10 MB (50.00%)   {leader}   900          4           900                  false     \n"
    )
}

#[test]
fn a_leader_of_zeros_is_no_leader() {
    let report = report(etcd_status("0000000000000000"));
    assert_eq!(fact(&report, "etcd has a leader"), Some("false"));
    assert!(report["findings"][0]["title"].as_str().unwrap().contains("leader"), "{:?}", findings(&report));
}

#[test]
fn a_config_reads_the_same_in_each_form() {
    let forms = [
        "machine:\n  network:\n    interfaces:\n      - interface: eth0\n        addresses: [10.5.0.2/24]\n        routes:\n          - network: 0.0.0.0/0\n            gateway: GATEWAY\n",
        "apiVersion: v1alpha1\nkind: LinkConfig\nname: eth0\naddresses:\n  - address: 10.5.0.2/24\nroutes:\n  - gateway: GATEWAY\n",
        "- op: add\n  path: /machine/network/interfaces\n  value:\n    - interface: eth0\n      addresses: [10.5.0.2/24]\n      routes:\n        - gateway: GATEWAY\n",
    ];
    for form in forms {
        let (wrong, right) = (report(form.replace("GATEWAY", "10.6.0.1")), report(form.replace("GATEWAY", "10.5.0.1")));
        assert_eq!((problems(&wrong), problems(&right)), (vec!["gateway-off-link"], vec![]), "{form}");
        let quoted = &wrong["findings"][0]["evidence"][0];
        assert!(
            form.lines().nth(quoted["line"].as_u64().unwrap() as usize - 1).unwrap().contains("GATEWAY"),
            "{quoted}"
        );
        assert_notice(&right, "talosctl validate");
    }
}

#[test]
fn a_config_beside_a_bundle_is_checked_too() {
    let desk = Desk::new();
    let config =
        "apiVersion: v1alpha1\nkind: KubeNetworkConfig\npodSubnets: [10.100.0.0/16]\nserviceSubnets: [10.96.0.0/12]\n";
    desk.put("support.zip", zip(&bundle("scenarios/healthy"))).put("config.yaml", config);
    assert_eq!(
        problems(&desk.run(&["support.zip", "config.yaml", "-f", "json"]).json()),
        ["pod-and-service-subnets-overlap"]
    );
}

#[test]
fn omnis_errors_are_reported_in_its_own_words() {
    let report = of_bundle(&[bundle("scenarios/omni-config-error")]);
    assert_eq!(report["verdict"]["status"], "problems");
    assert!(problems(&report).iter().filter(|id| id.starts_with("omni-")).count() >= 2, "{:?}", findings(&report));
    assert_eq!(rows(&report, "marks").iter().filter(|mark| mark["kind"] == "config-change").count(), 2);
}

#[test]
fn an_etcd_member_is_shown_by_its_host_name() {
    let paste = "NODE       ID                 HOSTNAME   PEER URLS               CLIENT URLS             LEARNER\n\
        10.5.0.2   8e9e05c52164694d   cp-1       https://10.5.0.2:2380   https://10.5.0.2:2379   false\n\
        10.5.0.2   a1b2c3d4e5f60718   cp-2       https://10.5.0.3:2380   https://10.5.0.3:2379   false\n\
        {\"level\":\"error\",\"msg\":\"the loom of a1b2c3d4e5f60718 failed\"}\n";
    assert!(report(paste)["unknown"][0]["evidence"][0]["members"].to_string().contains("cp-2"));
}

#[test]
fn members_without_files_are_named_and_only_ready_ones_leave_it_healthy() {
    let with_member = |ready: Option<&str>| {
        let mut files = bundle("scenarios/healthy");
        append(
            &mut files,
            "members.cluster.talos.dev.yaml",
            "---\nmetadata:\n    id: far-1\nspec:\n    hostname: far-1\n    machineType: worker\n    addresses: [192.168.50.21]\n",
        );
        if let Some(ready) = ready {
            edit(
                &mut files,
                "nodes.yaml",
                "items:\n",
                &format!(
                    "items:\n- metadata:\n    name: far-1\n  status:\n    conditions:\n    - status: \"{ready}\"\n      type: Ready\n"
                ),
            );
        }
        let report = of_bundle(&[files]);
        assert_notice(&report, "far-1");
        report["verdict"]["status"].clone()
    };
    assert_eq!([None, Some("True"), Some("False")].map(with_member), ["inconclusive", "healthy", "problems"]);
}

#[test]
fn a_key_after_a_list_item_stays_a_key() {
    let patch = "machine:\n  features:\n    kubernetesTalosAPIAccess:\n      enabled: true\n      allowedRoles:\n        - os:admin\n      allowedKubernetesNamespaces:\n        - default\n";
    assert_eq!(finding(&report(patch), "config-talos-admin-from-default-namespace")["state"], "active");
}

#[test]
fn a_configs_comments_and_values_are_no_errors() {
    let report = report(
        "version: v1alpha1\nmachine:\n  type: worker\n  # env:\n  #   LOG_LEVEL: error\n  # - content: '...' # The contents of the file.\n  sysctls:\n    kernel.panic: '10'\n",
    );
    assert!(["findings", "unknown", "possible"].iter().all(|key| rows(&report, key).is_empty()), "{report}");
}

#[test]
fn a_row_as_wide_as_its_header_is_not_the_rest_of_it() {
    let header = "NODE       MEMBER             DB SIZE   IN USE            LEADER             RAFT INDEX   RAFT TERM   RAFT APPLIED INDEX   LEARNER   ERRORS";
    let row = "192.168.10.2   41d7a0c39be25f10   20 MB    10 MB (50.00%)    0000000000000000   900          4           900                  false";
    assert_eq!(problems(&report(format!("{header}\n{row}\n"))), ["etcd-no-leader"]);
}
