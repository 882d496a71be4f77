//! `talosdiag signatures`, and users' own signature files.

use crate::archives::utf16;
use crate::support::*;

const VALID: &str = "id = 'loom-stalls'\ntitle = 'Le métier cale'\nseverity = 'error'\ncause = 'Why.'\nfix = 'How.'\nlinks = ['https://example.org']\n\n\
    [[match]]\ncontains = 'the loom stalls'\n\n[[test]]\nexpect = 'active'\ninput = 'the loom stalls'\n\n[[test]]\nexpect = 'none'\ninput = 'the loom runs'\n";

fn faults(files: &[&str]) -> String {
    let desk = Desk::new();
    files.iter().zip('a'..).for_each(|(text, name)| _ = desk.put(&format!("own/{name}.toml"), text));
    let output = desk.run(&["signatures", "check", "own"]);
    assert_eq!(output.code, 1, "{}", output.stdout);
    output.stdout.replace('\\', "/")
}

#[test]
fn every_built_in_signature_passes_its_own_tests() {
    assert!(Desk::new().run(&["signatures", "check"]).ok().ends_with(" 0 faults\n"));
}

/// These files use every key of the language as it was released, and must never be edited to make this pass.
#[test]
fn files_in_format_1_still_load_and_work() {
    assert_eq!(
        Desk::new().run(&["signatures", "check", &project("testdata/signatures/format-1")]).ok(),
        "5 signatures, 14 tests, 0 faults\n"
    );
}

#[test]
fn a_fault_names_its_file_line_and_field_and_the_fix() {
    for (old, new, message) in [
        (
            "severity = 'error'",
            "severity = 'eror'",
            "a.toml:3: severity: unknown variant `eror`; did you mean `error`?",
        ),
        ("contains =", "contain =", "a.toml:9: contain: unknown field `contain`; did you mean `contains`?"),
        ("cause = 'Why.'\n", "", "a.toml:1: cause: this is missing"),
        ("[[match]]\n", "[[match]]\nregex = 'a(b'\n", "a.toml:9: match.regex: this is no valid regex: unclosed group"),
        ("[[match]]\n", "[[match]]\nregex = \"\\d\"\n", "put a regex in single quotes"),
        (
            "contains = 'the loom stalls'",
            "resource = 'a'\nwhere = 'spec.a = 1'",
            "a.toml:10: match.where: this is no valid JSONPath filter",
        ),
        ("fix = ", "fix =\u{a0}", "a.toml:5: fix: a no-break space"),
        ("'How.'", "'Oil {lom}.'", "a.toml:5: fix: nothing captures `lom`"),
        ("fix =", "retry = '5 minutes'\nfix =", "a.toml:5: retry: `5 minutes` is no duration"),
        ("fix =", "format = 2\nnovelty = 1\nfix =", "a.toml:5: format: this file is written for a newer talosdiag"),
        (
            "fix =",
            "explains = ['link-dwn']\nfix =",
            "a.toml:5: explains: no signature has the id `link-dwn`; did you mean `link-down`?",
        ),
        ("fix =", "explains = ['loom-stalls']\nfix =", "cycle"),
        ("['https://example.org']", "[]", "a.toml:6: links: add a link"),
        ("'none'", "'active'", "add a near miss"),
        ("loom runs", "loom stalls", "a.toml:15: test: expected no finding, but it is active"),
    ] {
        let faults = faults(&[&VALID.replace(old, new)]);
        assert!(faults.contains(message), "{faults}");
    }
    assert!(faults(&[VALID, VALID]).contains("b.toml:1: id: own/a.toml has this id too"));
    assert!(faults(&[VALID, &VALID.replace("loom-stalls", "twin")]).contains("`twin` claims the same line"));
    Desk::new().put("own/a.toml", "id = ").run(&["-", "--signatures", "own"]).refused(&["a.toml:1"]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for saved in [
        VALID.replace('\n', "\r\n").into(),
        VALID.replace('\n', "\r").into(),
        format!("\u{feff}{VALID}").into(),
        utf16(VALID),
    ] {
        let report = Desk::new()
            .put("mes règles/métier.toml", saved)
            .pipe(b"the loom stalls", &["-", "-f", "json", "--signatures", "mes règles"])
            .json();
        assert_eq!(report["findings"][0]["title"], "Le métier cale");
    }
}

#[test]
fn a_built_in_signature_can_be_shown_and_replaced() {
    let desk = Desk::new();
    assert!(desk.run(&["signatures", "show", "kubelet-csr-unapproved"]).ok().contains("Fix:"));
    desk.put(
        "own/a.toml",
        desk.run(&["signatures", "show", "link-down", "--toml"]).ok().replacen("title = \"", "title = \"Ours: ", 1),
    );
    let listed = desk.run(&["signatures", "list", "--format", "json", "--signatures", "own"]).json();
    let same_id: Vec<_> = listed.as_array().unwrap().iter().filter(|row| row["id"] == "link-down").collect();
    assert!(same_id.len() == 1 && same_id[0]["title"].as_str().unwrap().starts_with("Ours: "));
    assert!(["severity", "cause", "fix", "links"].iter().all(|key| !same_id[0][key].is_null()));
    desk.run(&["signatures", "show", "linkdown"]).refused(&["did you mean `link-down`"]);
}

#[test]
fn a_new_signature_fires_at_once_and_check_says_what_is_missing() {
    let line = |host: &str| {
        format!(
            "{host}: user: warning: [2025-03-03T12:00:00Z]: [talos] controller failed {{\"controller\": \"a.LoomController\", \"error\": \"loom \\\"{host}\\\": warp thread count is negative, password=hunter22\"}}"
        )
    };
    let desk = Desk::new();
    desk.pipe(line("10.0.0.1").as_bytes(), &["signatures", "new", "loom-warp"]).ok();
    let file = desk.read("loom-warp.toml");
    assert!(file.contains("contains = \"warp thread count is negative\"") && !file.contains("hunter22"), "{file}");
    let missing = desk.run(&["signatures", "check", "."]).stdout;
    assert!(
        ["title:", "cause:", "fix:", "links:", "near miss", "5 faults"].iter().all(|words| missing.contains(words)),
        "{missing}"
    );
    assert_eq!(
        desk.pipe(line("cp-2").as_bytes(), &["-", "-f", "json", "--signatures", "."]).json()["findings"][0]["id"],
        "loom-warp"
    );
    desk.run(&["signatures", "new", "loom-warp", "it broke down badly"]).refused(&["exists already"]);
    desk.run(&["signatures", "new", "../Bad Id", "it broke down badly"]).refused(&["lower-case"]);
}

fn strict_faults(text: &str) -> String {
    let desk = Desk::new();
    desk.put("own/a.toml", text);
    assert!(desk.run(&["signatures", "check", "own"]).ok().ends_with(" 0 faults\n"));
    desk.run(&["signatures", "check", "--strict", "own"]).stdout
}

#[test]
fn strict_asks_for_more_and_only_when_it_is_given() {
    assert!(strict_faults(VALID).ends_with(" 0 faults\n"));
    let literal = "contains = 'the loom stalls'\n";
    for (old, new, message) in [
        (literal, "contains = ['the loom stalls', 'the loom jams']\n", "no test needs `the loom jams`"),
        (literal, "contains = 'the loom stalls'\nexcept = 'briefly'\n", "add a near miss that holds a literal"),
        (literal, "contains = 'the loom stalls'\nsources = ['kublet']\n", "no log is called `kublet`"),
        ("[[match]]\n", "[[match]]\nresource = 'nodes'\n\n[[match]]\n", "no test needs this condition on `nodes`"),
        ("[[match]]\n", "[[match]]\nresource = 'routestatus.net'\n\n[[match]]\n", "did you mean `routestatuses.net`"),
        ("'How.'", "'Run `talosctl -n {node} reset`.'", "destroys data"),
        ("'How.'", "'Just {procedure:wipe-all}.'", "there is no procedure `wipe-all`"),
    ] {
        let faults = strict_faults(&VALID.replace(old, new));
        assert!(faults.contains(message), "{faults}");
    }
    let sampled = VALID.replace(literal, "contains = ['the loom stalls', 'the loom jams']\n");
    let sampled = sampled.replace("input = 'the loom stalls'", "each = ['the loom stalls', 'the loom jams']");
    assert!(strict_faults(&sampled).ends_with("3 tests, 0 faults\n"));
}

#[test]
fn a_file_on_its_own_may_use_the_built_in_lists_and_procedures() {
    let desk = Desk::new();
    let own = VALID.replace("'How.'", "'Last, {procedure:wipe-var}.'\nexplains = ['@etcd-down']");
    desk.put("a.toml", own).put("paste.txt", "the loom stalls");
    let listed = desk.run(&["signatures", "--signatures", "a.toml", "list", "--format", "json"]).json();
    let listed = listed.as_array().unwrap().iter().find(|row| row["id"] == "loom-stalls").unwrap();
    assert!(rows(listed, "explains").contains(&"etcd-no-leader".into()));
    let flat = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let shown = desk.run(&["signatures", "--signatures", "a.toml", "show", "loom-stalls"]).ok();
    let reports = ["text", "markdown", "json", "html"]
        .map(|format| desk.run(&["paste.txt", "--signatures", "a.toml", "-f", format, "-o", "-"]).ok());
    for text in reports.into_iter().chain([shown, listed["fix"].to_string()]).map(flat) {
        assert!(
            ["What is lost", "Check first", "Back up", "--system-labels-to-wipe"]
                .iter()
                .all(|part| text.contains(part)),
            "{text}"
        );
    }
}

#[test]
fn an_alias_works_wherever_an_id_does() {
    let desk = Desk::new();
    let cause = VALID
        .replace("loom-stalls", "oil-gone")
        .replace("loom", "pump")
        .replace("fix =", "explains = ['old-loom']\nfix =");
    desk.put("own/a.toml", VALID.replace("fix =", "aliases = ['old-loom']\nfix =")).put("own/b.toml", cause);
    desk.put("paste.txt", "the pump stalls\nthe loom stalls\n");
    desk.put("later.toml", VALID.replace("loom-stalls", "old-loom"));
    let report =
        |flags: &[&str]| desk.run(&[&["paste.txt", "-f", "json", "--signatures", "own"], flags].concat()).json();
    assert_eq!(finding(&report(&[]), "loom-stalls")["caused_by"][0], "oil-gone");
    assert_eq!(problems(&report(&["--ignore", "old-loom"])), ["oil-gone"]);
    assert_eq!(finding(&report(&["--signatures", "later.toml"]), "old-loom")["caused_by"][0], "oil-gone");
    assert!(
        desk.run(&["signatures", "--signatures", "own", "show", "old-loom", "--toml"]).ok().contains("loom-stalls")
    );
}

/// `UPDATE_SNAPSHOTS` adds new ids to the ledger. Never take one out to make this pass.
#[test]
fn the_ledger_has_every_id_and_each_still_names_a_signature() {
    let listed = Desk::new().run(&["signatures", "list", "--format", "json"]).json();
    let names = listed.as_array().unwrap().iter().flat_map(|row| rows(row, "aliases").iter().chain([&row["id"]]));
    let names: std::collections::BTreeSet<&str> = names.map(|name| name.as_str().unwrap()).collect();
    let ledger = std::fs::read_to_string(project("testdata/released-ids.txt")).unwrap();
    let lost: Vec<&str> = ledger.lines().filter(|id| !names.contains(id)).collect();
    assert_eq!(lost, [] as [&str; 0], "keep these as ids or aliases");
    assert_current("testdata/released-ids.txt", &names.into_iter().map(|name| format!("{name}\n")).collect::<String>());
}

#[test]
fn advice_names_the_node_s_own_key_and_its_control_plane() {
    let desk = Desk::new();
    let fix = "'Mend `machine.kubelet.extraConfig`, and see `talosctl -n {control_plane} etcd status`.'";
    desk.put("a.toml", VALID.replace("'How.'", fix)).put("paste.txt", "the loom stalls");
    desk.put("config.yaml", "apiVersion: v1alpha1\nkind: KubeletConfig\nimage: ghcr.io/siderolabs/kubelet:v1.36.0\n");
    let fix = |inputs: &[&str]| {
        let report = desk.run(&[&["paste.txt", "-f", "json", "--signatures", "a.toml"], inputs].concat()).json();
        finding(&report, "loom-stalls")["fix"].as_str().unwrap().to_owned()
    };
    assert!(fix(&[]).contains("(from Talos 1.14, `config` in `KubeletConfig`") && fix(&[]).contains("<control-plane>"));
    assert!(fix(&["config.yaml"]).starts_with("Mend `config` in `KubeletConfig`, and"));
    assert_eq!(
        fix(&[&project("testdata/demo")]),
        "Mend `machine.kubelet.extraConfig`, and see `talosctl -n 10.20.0.11 etcd status`."
    );
}

#[test]
fn only_the_strict_check_objects_to_what_format_1_allowed_of_an_answer() {
    for (resource, fault) in [("link", "has no field `spec`"), ("step", "steps are known only")] {
        let signature = format!(
            "id = 'loom'\ntitle = 'The loom is stuck'\nseverity = 'error'\ncause = 'c'\nfix = 'f'\nlinks = ['https://example.com/']\n\
             [[match]]\ncontains = 'the loom is stuck'\n[[unless]]\nresource = '{resource}'\nwhere = '@.spec.up == false'\n\
             [[test]]\nexpect = 'active'\ninput = 'the loom is stuck'\n[[test]]\nexpect = 'none'\ninput = 'the loom runs'\n"
        );
        let desk = Desk::new();
        desk.put("own/loom.toml", signature).put("in.txt", "the loom is stuck\n");
        assert!(desk.run(&["in.txt", "-f", "text", "--signatures", "own"]).ok().contains("The loom is stuck"));
        desk.run(&["signatures", "check", "own"]).ok();
        let strict = desk.run(&["signatures", "check", "own", "--strict"]);
        assert!(strict.stdout.contains(fault), "{}", strict.stdout);
    }
}
