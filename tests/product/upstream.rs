//! Components, `--source` and versions.

use std::process::Command;

use serde_json::{Value, json};

use crate::archives::zip;
use crate::support::*;

const CONTROLLER: &str = "internal/app/machined/pkg/controllers/network/widget.go";
const WIDGET: &str = r#"package network

import "github.com/siderolabs/talos/pkg/gear"

func (ctrl *WidgetController) Name() string { return "network.WidgetController" }

// "error turning widget %q: %w" is in a comment here.
func turn() error {
	return fmt.Errorf("error turning widget %q: %w", name, gear.Spin())
}

func warn() { logger.Warn("failed to oil the widget", zap.Error(err)) }
"#;
const GEAR: &str = "package gear\n\nvar e = fmt.Errorf(\"gear %d of \"+\n\t\"%s is stuck: %w\", n, box, err)\n";
const CHAIN: &str = r#"error turning widget \"left: 1\": gear 12 of gearbox is stuck: some library says no"#;

fn controller_line(message: &str, controller: &str, error: &str) -> String {
    let fields = format!(r#"{{"component": "controller-runtime", "controller": "{controller}", "error": "{error}"}}"#);
    format!("[  904.11] [talos] {message} {fields}\n")
}

fn widget_failure() -> String {
    controller_line("controller failed", "network.WidgetController", CHAIN)
}

fn git(desk: &Desk, folder: &str, arguments: &[&str]) {
    let mut command = Command::new("git");
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("GIT_CONFIG_NOSYSTEM", "1");
    command.current_dir(desk.path(folder)).args(["-c", "user.name=A", "-c", "user.email=a@example.org"]);
    let output = command.args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn commit(desk: &Desk, file: &str, content: &str, subject: &str, tag: Option<&str>) {
    desk.put(&format!("talos/{file}"), content);
    git(desk, "talos", &["add", "."]);
    git(desk, "talos", &["commit", "-m", subject]);
    tag.iter().for_each(|tag| git(desk, "talos", &["tag", "-a", "-m", "release", tag]));
}

/// 1.9 branches off, and gets two of main's fixes as backports.
fn desk_with_clone() -> Desk {
    let desk = Desk::new();
    desk.put("input", widget_failure()).put("talos/pkg/gear/gear.go", GEAR);
    for decoy in ["pkg/gear/a_test.go", "internal/app/machined/pkg/controllers/block/a.go", "pkg/aside/a.go"] {
        desk.put(&format!("talos/{decoy}"), r#"var e = fmt.Errorf("error turning widget %q: %w")"#);
    }
    git(&desk, "talos", &["init", "-b", "main"]);
    let lower = |lines: usize| "\n".repeat(lines) + WIDGET;
    commit(&desk, CONTROLLER, WIDGET, "fix: before the release", Some("v1.9.0"));
    git(&desk, "talos", &["checkout", "-b", "release-1.9"]);
    commit(&desk, CONTROLLER, &lower(1), "fix: turn gently", Some("v1.9.1"));
    commit(&desk, CONTROLLER, &lower(2), "fix(network): turn twice", Some("v1.9.3"));
    git(&desk, "talos", &["checkout", "main"]);
    commit(&desk, CONTROLLER, &lower(3), "fix: turn gently", None);
    commit(&desk, CONTROLLER, &lower(4), "fix(network): turn twice", None);
    commit(&desk, CONTROLLER, &lower(5), "feat: fix: turn faster", None);
    commit(&desk, "pkg/aside/b.go", "", "fix: something else", None);
    commit(&desk, "pkg/gear/gear.go", &format!("\n{GEAR}"), "fix: grease", Some("v1.10.0-beta.0"));
    commit(&desk, "README", "", "docs: release", Some("v1.10.0"));
    commit(&desk, CONTROLLER, &lower(6), "fix: not released", None);
    desk
}

fn traced(desk: &Desk, clone: &str, version: &str) -> Value {
    desk.run(&["input", "-f", "json", "--source", clone, "--talos-version", version]).json()
}

fn column(printed: &Value, list: &str, keys: [&str; 2]) -> Vec<String> {
    let row = |row: &Value| keys.map(|key| row[key].to_string().replace('"', "")).join(" ");
    rows(printed, list).iter().map(row).collect()
}

fn source(report: &Value) -> &Value {
    &finding(report, "controller-failing")["source"]
}

/// Every file below the folder, with its bytes.
fn contents(desk: &Desk, folder: &str) -> Vec<(std::path::PathBuf, Option<Vec<u8>>)> {
    let paths = walkdir::WalkDir::new(desk.path(folder)).sort_by_file_name().into_iter();
    paths.map(|entry| entry.unwrap().into_path()).map(|path| (path.clone(), std::fs::read(path).ok())).collect()
}

#[test]
fn a_pasted_line_tells_its_component() {
    let oiling = |controller| controller_line("failed to oil", controller, "dry");
    for (line, expected) in [
        (&*oiling("time.SyncController"), "controller time.SyncController"),
        (&oiling("future.NewController"), "controller future.NewController"),
        (&oiling("RouteMergeControllers.net.talos.dev"), "controller RouteMergeControllers.net.talos.dev"),
        ("[ 1.5] [talos] service[ext-oil](Preparing): cannot oil", "service ext-oil"),
        ("[ 1.5] [talos] cannot oil the widget", "service machined"),
        (r#"{"ts":1740668525108.9,"caller":"oil/can.go:1","msg":"Oil is out"}"#, "service kubelet"),
        (
            r#"{"level":"error","ts":"2025-03-04T10:20:00Z","caller":"etcdserver/a.go:1","msg":"no oil"}"#,
            "service etcd",
        ),
        (r#"{"msg":"cannot oil","talos-service":"trustd","talos-level":"error"}"#, "service trustd"),
        ("E0226 11:16:03.508656 1 schedule_one.go:100] no oil", "pod kube-scheduler"),
        ("[pod/oiler-5d/main] cannot oil", "pod oiler-5d"),
        ("kern: err: [2025-03-04T10:20:00Z]: ata3.00: cannot oil", "kernel ATA"),
        ("XFS (sda6): cannot oil", "kernel XFS"),
        ("[ 1.5] oiler 0000:01:00.0: cannot oil", "kernel Linux"),
        ("block storage is odd: it cannot be oiled", "null null"),
        ("E0226 11:16:03.508656 1 oil.go:100] no oil controller=deployment", "null null"),
    ] {
        let report = report(line);
        let component = &rows(&report, "unknown").first().unwrap_or_else(|| panic!("{line}"))["component"];
        assert_eq!(format!("{} {}", component["kind"], component["name"]).replace('"', ""), expected, "{line}");
    }
}

#[test]
fn a_controller_is_linked_at_the_nodes_version() {
    let line = format!("10.0.0.7: {}", controller_line("failed to oil", "time.SyncController", "dry"));
    let report = report_with(line, &["--talos-version", "1.8.3"]);
    let component = &report["unknown"][0]["component"];
    assert_eq!(component["command"], "talosctl -n 10.0.0.7 logs controller-runtime | grep -F time.SyncController");
    let link = "https://github.com/siderolabs/talos/blob/v1.8.3/internal/app/machined/pkg/controllers/time/sync.go";
    assert_eq!(component["link"], link);
    assert!(component["does"].as_str().unwrap().contains("clock"));
}

#[test]
fn a_command_holds_nothing_for_a_shell_and_nothing_unmasked() {
    let line = b"2025-03-04T10:20:00Z stderr F cannot oil the widget\n".to_vec();
    let command = |path: &str, level: &str| {
        let desk = Desk::new();
        desk.put("in.zip", zip(&vec![(path.into(), line.clone())]));
        desk.run(&["in.zip", "-f", "json", "--redact", level]).json()["unknown"][0]["component"]["command"].clone()
    };
    let pod = "10.0.0.7/kubernetes-logs/kube-system/oiler.log";
    assert_eq!(command(pod, "none"), "talosdiag logs in.zip --node 10.0.0.7 --source pod/oiler");
    assert_eq!(command(pod, "strict"), "talosdiag logs in.zip --node masked-ip-1 --source pod/oiler");
    assert_eq!(command("$(id)/service-logs/ext-a;id.log", "none"), "talosctl -n <node> logs <name>");
    assert_eq!(command("-e/service-logs/`id`.log", "none"), "talosctl -n <node> logs <name>");
}

#[test]
fn each_link_is_traced_at_the_nodes_tag_in_any_kind_of_clone() {
    let desk = desk_with_clone();
    git(&desk, ".", &["clone", "--bare", "talos", "bare.git"]);
    for clone in ["talos", "bare.git"] {
        let before = contents(&desk, clone);
        let report = traced(&desk, clone, "v1.9.1");
        let printed = source(&report);
        assert_eq!(column(printed, "sites", ["file", "line"]), [&format!("{CONTROLLER} 10"), "pkg/gear/gear.go 3"]);
        assert_eq!(printed["sites"][0]["alternatives"], json!([]));
        let fixes = ["v1.9.3 fix(network): turn twice", "v1.10.0 fix: grease"];
        assert_eq!(column(printed, "fixes", ["release", "subject"]), fixes);
        assert!(!report["notices"].to_string().contains("--source"));
        assert!(before == contents(&desk, clone));
    }
    assert_eq!(source(&traced(&desk, "talos", "v1.10.0"))["fixes"], json!([]));
}

#[test]
fn an_unrecognised_error_is_traced_unless_another_program_wrote_it() {
    let desk = desk_with_clone();
    let printed = |line: &str| traced(desk.put("input", line), "talos", "1.9.0")["unknown"][0]["source"].clone();
    let own = printed(&controller_line("failed to oil the widget", "network.WidgetController", "dry"));
    assert_eq!(column(&own, "sites", ["line", "format"]), ["12 failed to oil the widget"]);
    assert_eq!(printed("E0226 11:16:03.508656 1 kubelet.go:100] failed to oil the widget"), Value::Null);
    assert_eq!(printed("--output=made failed: .* (a|b) :(glob)*")["sites"], json!([]));
    assert_eq!(desk.names(), ["input", "talos"]);
}

#[test]
fn another_tag_is_named_when_the_nodes_is_missing() {
    let desk = desk_with_clone();
    for (wanted, used) in [("v1.9.2", "v1.9.1"), ("v1.8.0", "v1.9.0"), ("v1.10.0-alpha.1", "v1.10.0-beta.0")] {
        let report = traced(&desk, "talos", wanted);
        assert_eq!(source(&report)["tag"], used);
        assert_notice(&report, &format!("no tag {wanted}, so {used} is used"));
    }
    let report = desk.run(&["input", "-f", "json", "--source", "talos"]).json();
    assert_notice(&report, "not known, so v1.10.0 is used; name it with --talos-version");
}

#[test]
fn a_partial_clone_fetches_nothing() {
    let desk = desk_with_clone();
    git(&desk, "talos", &["config", "uploadpack.allowFilter", "true"]);
    for (filter, words) in [("blob:none", "lacks 4 Go files of v1.9.1"), ("tree:0", "files of v1.9.1 cannot be read")] {
        let clone = filter.replace(':', "-");
        git(&desk, ".", &["clone", "--bare", "--no-local", &format!("--filter={filter}"), "talos", &clone]);
        let before = contents(&desk, &clone);
        assert_notice(&traced(&desk, &clone, "v1.9.1"), words);
        assert!(before == contents(&desk, &clone));
    }
}

#[test]
fn what_is_no_clone_is_refused() {
    let desk = Desk::new();
    desk.put("input", widget_failure()).put("plain/file", "").put("untagged/file", "");
    git(&desk, "untagged", &["init"]);
    let run = |clone| desk.run(&["input", "-f", "json", "--source", clone]);
    run("absent").refused(&["--source absent", "no folder"]);
    run("plain").refused(&["--source plain", "not a git repository"]);
    run("untagged").refused(&["no release tag", "git fetch --tags"]);
    let output = desk.command(&["input", "--source", "untagged"]).env("PATH", desk.path("plain")).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs the `git` program"));
}

#[test]
fn every_format_shows_the_trace_and_a_clones_text_stays_text() {
    let desk = desk_with_clone();
    commit(&desk, CONTROLLER, "", "fix: <script>x</script> `@you` \x1b[2J by ann@corp-mail.com", Some("v1.10.1"));
    for format in ["text", "markdown", "html"] {
        let flags = ["input", "-f", format, "-o", "-", "--source", "talos", "--talos-version", "1.10.0"];
        let shown = desk.run(&flags).ok();
        for words in [&format!("{CONTROLLER}:14"), "grep -F network.WidgetController", "or later exists", "v1.10.1"] {
            assert!(shown.contains(words), "{format}: {words}");
        }
        assert!(!shown.contains('\x1b') && !shown.contains("corp-mail"), "{format}");
        let is_markup = |event| matches!(event, pulldown_cmark::Event::InlineHtml(tag) if tag.contains("script"));
        assert!(format != "markdown" || !pulldown_cmark::Parser::new(&shown).any(is_markup));
        assert!(format != "html" || !shown.contains("<script>x"));
    }
}

#[test]
fn a_told_version_reaches_signatures_but_never_overrides_the_input() {
    let signature = r#"
        id = "widget-dry"
        title = "The widget is dry"
        severity = "error"
        versions = ">=1.8.0"
        cause = "It has no oil."
        fix = "Oil it."
        links = ["https://example.org/oil"]
        match = [{ contains = "widget squeaks" }]
        advice = [{ versions = "<1.9.0", fix = "Upgrade." }]
        test = [{ expect = "active", input = "widget squeaks" }, { expect = "none", input = "widget hums" }]"#;
    let desk = Desk::new();
    desk.put("own/widget-dry.toml", signature).put("input", "widget squeaks\n");
    desk.put("stated", "[ 1.0] [talos] [initramfs] booting Talos v1.9.2\n[ 2.0] widget squeaks\n");
    desk.put("named", "10.0.0.7: [ 1.0] [talos] [initramfs] booting Talos v1.9.2\n");
    let run = |inputs: &[&str], version| {
        desk.run(&[inputs, &["-f", "json", "--signatures", "own", "--talos-version", version]].concat()).json()
    };
    assert_eq!(findings(&run(&["input"], "v1.7.0")), [""; 0]);
    assert_eq!(finding(&run(&["input"], "v1.8.1"), "widget-dry")["fix"], "Upgrade.");
    assert_eq!(finding(&run(&["input"], "1.9.0"), "widget-dry")["fix"], "Oil it.");
    for inputs in [&["stated"][..], &["named", "input"]] {
        let report = run(inputs, "v1.7.0");
        assert_eq!(finding(&report, "widget-dry")["fix"], "Oil it.");
        assert_eq!(column(&report, "releases", ["talos", "later_patch"]), ["v1.9.2 1.9.6"]);
        assert_eq!(report["releases"][0]["support_ended"], "2025-04-30");
        assert_notice(&report, "states Talos 1.9.2, which --talos-version does not override");
    }
    desk.run(&["input", "--talos-version", "1.9"]).refused(&["whole version", "v1.9.5"]);
}
