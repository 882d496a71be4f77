//! Generated pages are current, and the README's examples run.

use crate::archives::zip;
use crate::support::*;

#[test]
fn the_catalogue_and_the_schemas_are_current() {
    let desk = Desk::new();
    assert_current("docs/signatures.md", &desk.run(&["signatures", "list", "--format", "markdown"]).ok());
    for name in ["report", "signature"] {
        assert_current(&format!("docs/{name}.schema.json"), &desk.run(&["schema", name]).ok());
    }
}

#[test]
fn the_readmes_examples_run() {
    let desk = Desk::new();
    let demo = zip(&bundle("demo"));
    ["support.zip", "old.zip", "inbox/1/support.zip", "inbox/2/support.zip"]
        .iter()
        .for_each(|name| _ = desk.put(name, &demo));
    desk.put("terraform.txt", "Error: x509: Ed25519 verification failure\n");
    let readme = std::fs::read_to_string(project("README.md")).unwrap().replace("testdata/demo", "support.zip");
    let examples: Vec<_> = readme
        .lines()
        .filter_map(|line| line.strip_prefix("talosdiag ").or(line.strip_prefix("cargo run --release -- ")))
        .collect();
    assert!(examples.len() >= 6);
    for example in examples {
        let command = example
            .split(" #")
            .next()
            .unwrap()
            .replace("inbox/*/support.zip", "inbox/1/support.zip inbox/2/support.zip");
        assert!(!desk.run(&command.split_whitespace().collect::<Vec<_>>()).ok().is_empty(), "{example}");
    }
}

#[test]
fn the_command_reference_has_every_flag() {
    let reference = std::fs::read_to_string(project("docs/commands.md")).unwrap();
    for command in
        ["", "batch", "get", "cat", "diff", "logs", "redact", "signatures list", "signatures show", "signatures new"]
    {
        let help = Desk::new().run(&command.split_whitespace().chain(["--help"]).collect::<Vec<_>>()).ok();
        let flags = help.split(|c: char| !c.is_ascii_alphabetic() && c != '-').filter(|word| word.starts_with("--"));
        flags.for_each(|flag| assert!(reference.contains(flag), "{command} {flag}"));
    }
}
