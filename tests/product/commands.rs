//! The main command's flags and outputs.

use crate::archives::zip;
use crate::support::*;

fn with_demo() -> Desk {
    let desk = Desk::new();
    desk.put("support.zip", zip(&bundle("demo")));
    desk
}

#[test]
fn with_no_options_it_prints_a_summary_and_writes_a_page() {
    let desk = with_demo();
    let summary = desk.run(&["support.zip"]).ok();
    assert!(summary.starts_with("PROBLEMS: ") && summary.ends_with("Report: support-report.html\n"));
    assert!(summary.lines().count() <= 40 && !summary.contains('\x1b'));
    let page = desk.read("support-report.html");
    assert!(
        page.contains("default-src 'none'") && page.contains("<svg") && page.contains("id=\"kubelet-csr-unapproved\"")
    );
    assert_eq!(desk.names(), ["support-report.html", "support.zip"]);
    assert!(desk.pipe(b"text\n", &["-"]).ok().ends_with("Report: stdin-report.html\n"));
}

#[test]
fn the_summary_wraps_to_the_width_and_honours_no_color() {
    let desk = with_demo();
    let with = |variables: &[(&str, &str)]| {
        String::from_utf8(desk.command(&["support.zip"]).envs(variables.iter().copied()).output().unwrap().stdout)
            .unwrap()
    };
    assert!(with(&[("COLUMNS", "60")]).lines().all(|line| line.chars().count() <= 60));
    assert!(with(&[("CLICOLOR_FORCE", "1")]).contains('\x1b'));
    assert!(!with(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b'));
}

#[test]
fn the_extension_picks_the_format() {
    let desk = with_demo();
    for (name, start) in [("a.json", "{"), ("a.md", "## talosdiag"), ("a.TXT", "PROBLEMS"), ("a.html", "<!doctype")] {
        desk.run(&["support.zip", "-o", name]).ok();
        assert!(desk.read(name).starts_with(start), "{name}");
    }
    desk.run(&["support.zip", "-o", "a.pdf"]).refused(&["a.pdf", "--format"]);
    desk.run(&["support.zip", "-o", "absent/a.html"]).refused(&["absent/a.html", "folder does not exist"]);
    desk.run(&["support.zip", "-f", "json", "-o", "support.zip"]).refused(&["never changed"]);
    desk.run(&["support.zip", "-f", "json", "--open"]).refused(&["--open"]);
}

#[test]
fn fail_on_sets_the_exit_status() {
    let desk = with_demo();
    let status = |flags: &[&str]| desk.run(&[&["support.zip", "-f", "json"], flags].concat()).code;
    assert_eq!(
        [
            status(&[]),
            status(&["--fail-on", "error"]),
            status(&["--fail-on", "critical"]),
            status(&["--fail-on", "info"])
        ],
        [0, 1, 0, 2]
    );
}

#[test]
fn filters_narrow_the_report() {
    let desk = with_demo();
    let has_link_loss = |flags: &[&str]| {
        findings(&desk.run(&[&["support.zip", "-f", "json"], flags].concat()).json())
            .iter()
            .any(|line| line.starts_with("link-down enp1s0 resolved"))
    };
    let whole = desk.run(&["support.zip", "-f", "json"]).json();
    let (lost, hostname) =
        (finding(&whole, "link-down")["first"].as_str().unwrap(), whole["nodes"][2]["hostname"].as_str().unwrap());
    assert!(has_link_loss(&["--node", hostname]) && !has_link_loss(&["--node", "10.20.0.11"]));
    assert!(
        has_link_loss(&["--since", lost])
            && has_link_loss(&["--since", &lost[..10], "--until", &lost[..10]])
            && has_link_loss(&["--since", "1 d ago"])
    );
    assert!(
        !has_link_loss(&["--since", "2m"])
            && !has_link_loss(&["--until", "2001-01-01 12:00"])
            && !has_link_loss(&["--ignore", "link-down"])
    );
}

#[test]
fn a_typo_gets_the_nearest_match() {
    let desk = with_demo();
    desk.run(&["support.zip", "--node", "10.20.0.2l"]).refused(&["did you mean `10.20.0.21`"]);
    desk.run(&["support.zip", "--ignore", "link-dwon"]).refused(&["did you mean `link-down`"]);
    desk.run(&["logs", "support.zip", "--source", "kublet"]).refused(&["did you mean `kubelet`"]);
    desk.run(&["support.zip", "--since", "03/04/2025"]).refused(&["2025-02-27"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = with_demo();
    for arguments in [&["logs", "support.zip"][..], &["signatures", "list"], &["completions", "bash"]] {
        let mut child = desk.command(arguments).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn open_hands_the_page_to_the_desktop() {
    use std::os::unix::fs::PermissionsExt;
    let desk = with_demo();
    desk.put("bin/xdg-open", "#!/bin/sh\necho \"$1\" > opened\n");
    std::fs::set_permissions(desk.path("bin/xdg-open"), std::fs::Permissions::from_mode(0o755)).unwrap();
    assert!(desk.command(&["support.zip", "--open"]).env("PATH", desk.path("bin")).output().unwrap().status.success());
    let opened = (0..600).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        std::fs::read_to_string(desk.path("opened")).ok().filter(|text| !text.is_empty())
    });
    assert_eq!(opened.as_deref(), Some("support-report.html\n"));
}

#[test]
fn help_version_completions_and_man_page_exist() {
    let desk = Desk::new();
    assert!(desk.run(&["--help"]).ok().contains("Examples:"));
    assert_eq!(desk.run(&["--version"]).ok(), format!("talosdiag {}\n", env!("CARGO_PKG_VERSION")));
    assert!(
        ["bash", "zsh", "fish", "powershell"]
            .iter()
            .all(|shell| desk.run(&["completions", shell]).ok().contains("baseline"))
    );
    assert!(desk.run(&["man"]).ok().contains(".TH talosdiag 1"));
    assert_eq!(desk.run(&[]).code, 2);
}
