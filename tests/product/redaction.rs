//! Secrets of each kind, planted in each place, are found in no output.

use std::io::Read;

use crate::archives::{one, zip};
use crate::support::*;

/// Each with the text around it, where `§` stands for the secret.
fn secrets(random: &mut fastrand::Rng) -> Vec<(&'static str, String)> {
    let mut of = |alphabet: &str, length: usize| {
        (0..length).map(|_| char::from(*random.choice(alphabet.as_bytes()).unwrap())).collect::<String>()
    };
    let (lower, mixed) =
        ("abcdefghijkmnpqrstuvwxyz23456789", "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnpqrstuvwxyz23456789");
    vec![
        ("token §", format!("{}7.{}", of(lower, 5), of(lower, 16))),
        ("password=§", of(mixed, 14)),
        ("\"client_secret\": \"§\"", format!("{} {}", of(mixed, 8), of(mixed, 8))),
        ("DB_PASSWORD=§", format!("{}!&{}", of(mixed, 6), of(mixed, 6))),
        ("run --api-key § now", of("abcdef0123456789", 40)),
        ("https://admin:§@registry.local/v2/", of(mixed, 12)),
        ("grpc://omni.local?jointoken=§&grpc_tunnel=true", of(mixed, 20)),
        ("Authorization: Basic §", of(mixed, 24)),
        ("Bearer §", format!("eyJ{}.{}.{}", of(mixed, 20), of(mixed, 40), of(mixed, 20))),
        ("key §=", of(mixed, 86)),
        ("-----BEGIN PRIVATE KEY-----\\n§\\n-----END PRIVATE KEY-----", format!("MC4C{}", of(mixed, 20))),
        ("dial §:443", format!("93.1{}.2{}.1{}", of("0123", 1), of("0123", 2), of("0123", 2))),
        ("dial [§]:443", format!("2a01:4f8:{}::{}", of("123abc", 4), of("123abc", 4))),
        ("link §", (0..6).map(|_| of("123456789abcdef", 2)).collect::<Vec<_>>().join(":")),
        ("SerialNumber: §", format!("S{}7", of(mixed, 12).to_uppercase())),
        ("from §", format!("{}@mail.example", of(lower, 10))),
    ]
}

fn planted(secrets: &[(&str, String)]) -> Files {
    let mut files = bundle("demo");
    for (index, (frame, secret)) in secrets.iter().enumerate() {
        let (text, word) = (frame.replace('§', secret), "x".repeat(index + 1));
        let escaped = text.replace('"', "\\\"");
        let stamp = "user: warning: [2030-01-01T00:00:00Z]:";
        // As evidence, context and capture; in a template; far into a long line; and cut by the shortening.
        append(
            &mut files,
            "dmesg.log",
            &format!(
                "{stamp} before {text}\n{stamp} cannot turn the widget \"{word}\": its gears are jammed solid: {text}\n"
            ),
        );
        append(
            &mut files,
            "dmesg.log",
            &format!("{stamp} {word} failed: {} {text} {}\n", "pad ".repeat(280 + index), "pad ".repeat(50)),
        );
        append(
            &mut files,
            "kubelet.log",
            &format!("{{\"ts\":1893456000000,\"caller\":\"a.go:1\",\"msg\":\"{word} broke\",\"err\":\"{escaped}\"}}\n"),
        );
        files.extend(one(
            &format!("{word}/resources/kernelcmdlines.runtime.talos.dev.yaml"),
            format!("metadata:\n    id: cmdline\nspec:\n    cmdline: |\n        quiet {text}\n"),
        ));
        files.extend(one(
            &format!(
                "notes/{} .txt",
                text.replace(['/', '\\'], " ").replace("https:  admin:", "password=").replace("----- n", "----- ")
            ),
            "note\n",
        ));
    }
    files
}

#[test]
fn no_planted_secret_reaches_any_output() {
    for seed in 0..3 {
        let secrets = secrets(&mut fastrand::Rng::with_seed(seed));
        let desk = Desk::new();
        desk.put("in.zip", zip(&planted(&secrets))).put("old.txt", "nothing\n");
        let signatures = project("testdata/signatures/format-1");
        let run = |arguments: &[&str]| desk.run(&[arguments, &["--signatures", &signatures]].concat()).ok();
        let unmasked = run(&["in.zip", "-f", "json", "--redact", "none"]);
        assert!(secrets.iter().all(|(_, secret)| unmasked.contains(secret)));

        let mut outputs: Vec<_> = ["json", "markdown", "text", "html"]
            .map(|format| (format, run(&["in.zip", "-f", format, "-o", "-"])))
            .into();
        outputs.push(("baseline", run(&["old.txt", "--baseline", "in.zip", "-f", "json"])));
        outputs.push(("logs", desk.run(&["logs", "in.zip"]).ok() + &desk.run(&["logs", "in.zip", "-f", "json"]).ok()));
        outputs.push(("summary", desk.run(&["logs", "in.zip", "--summary", "-f", "json"]).ok()));
        outputs.push(("batch", run(&["batch", "in.zip", "in.zip", "-o", "all"]) + &desk.read("all/index.html")));
        desk.run(&["redact", "in.zip", "-o", "copy.zip"]).ok();
        outputs.push(("copy", unpacked(&desk, "copy.zip").into_iter().map(|(name, text)| name + &text).collect()));
        for (output, text) in &outputs {
            for (frame, secret) in &secrets {
                // A cut must not leave even the start of one.
                let start = &secret[..secret.len().min(11)];
                let place =
                    text.find(start).map(|at| &text[text.floor_char_boundary(at.saturating_sub(80))..at + start.len()]);
                assert_eq!(place, None, "{frame} in {output}, seed {seed}");
            }
        }
    }
}

pub fn unpacked(desk: &Desk, name: &str) -> Vec<(String, String)> {
    let bytes = std::fs::read(desk.path(name)).unwrap();
    let archive = rawzip::ZipArchive::from_slice(&bytes).unwrap();
    let (mut entries, mut files) = (archive.entries(), Vec::new());
    while let Some(entry) = entries.next_entry().unwrap() {
        let mut text = String::new();
        flate2::read::DeflateDecoder::new(archive.get_entry(entry.wayfinder()).unwrap().data())
            .read_to_string(&mut text)
            .unwrap();
        files.push((String::from_utf8_lossy(entry.file_path().as_ref()).into_owned(), text));
    }
    files
}

#[test]
fn the_copy_keeps_every_entry_and_finding_and_loses_encoded_secrets() {
    let mut files = bundle("demo");
    let bytes: String = "hunter2".bytes().map(|byte| format!("        - {byte}\n")).collect();
    files.extend(one(
        "10.20.0.11/resources/etcfilespecs.files.talos.dev.yaml",
        format!("metadata:\n    id: a\nspec:\n    contents:\n{bytes}    mode: 384\n"),
    ));
    append(
        &mut files,
        "manifests.kubernetes.talos.dev.yaml",
        "---\nmetadata:\n    id: b\nspec:\n    - kind: Secret\n      data:\n        anything: aHVudGVyMg==\n",
    );
    files.extend(
        [
            one("10.20.0.11/kubernetes-logs/kube-system/twin.log", "one\n"),
            one("10.20.0.11/kubernetes-logs/kube-system/twin.log", "two\n"),
        ]
        .concat(),
    );
    files.extend(one("fd00::7/dmesg.log", "three\n"));
    let desk = Desk::new();
    desk.put("in.zip", zip(&files));
    let told = desk.run(&["redact", "in.zip", "-o", "copy.zip"]);
    assert!(
        told.stderr.contains("bootstrap token")
            && told.stderr.contains("manifests.kubernetes.talos.dev.yaml:")
            && told.stderr.contains("cluster.token")
    );

    let copy = unpacked(&desk, "copy.zip");
    assert!(copy.iter().map(|(name, _)| name).eq(files.iter().map(|(name, _)| name)));
    assert!(
        copy.iter().all(|(_, text)| !text.contains("aHVudGVyMg")
            && !text.contains("- 104\n")
            && !text.contains("token-secret"))
    );
    let [before, after] = ["in.zip", "copy.zip"].map(|name| desk.run(&[name, "-f", "json"]).json());
    assert_eq!(findings(&after), findings(&before));
    assert!(!after["notices"].to_string().contains("in clear"));
    desk.run(&["redact", "in.zip", "-o", "./in.zip"]).refused(&["never changed"]);
}

#[test]
fn the_copy_of_a_cut_off_bundle_is_still_incomplete() {
    let whole = zip(&bundle("scenarios/healthy"));
    let desk = Desk::new();
    desk.put("cut.zip", &whole[..whole.len() - 40]).run(&["redact", "cut.zip", "-o", "copy.zip"]).ok();
    assert_eq!(desk.run(&["copy.zip", "-f", "json"]).json()["complete"], false);
}

#[test]
fn strict_also_masks_private_addresses_and_names_everywhere() {
    let desk = Desk::new();
    desk.put("in.zip", zip(&bundle("demo")));
    let standard = desk.run(&["in.zip", "-f", "json"]).json();
    let names: Vec<&str> = rows(&standard, "nodes")
        .iter()
        .flat_map(|node| [&node["name"], &node["hostname"]])
        .map(|name| name.as_str().unwrap())
        .collect();
    assert_eq!(names[0], "10.20.0.11");
    desk.run(&["redact", "in.zip", "-o", "copy.zip", "--redact", "strict"]).ok();
    let copy = unpacked(&desk, "copy.zip").into_iter().map(|(name, text)| name + &text).collect();
    for output in [
        desk.run(&["in.zip", "-o", "-", "--redact", "strict"]).ok(),
        desk.run(&["logs", "in.zip", "--redact", "strict"]).ok(),
        copy,
    ] {
        assert_eq!(names.iter().find(|name| output.contains(**name)), None);
    }
    let strict = desk.run(&["in.zip", "-f", "json", "--redact", "strict"]).json();
    assert_eq!(strict["findings"][0]["nodes"][0], strict["nodes"][3]["name"]);
    assert!(strict["redaction"]["masked"]["host"].as_u64() >= Some(3));
}
