//! Secrets under any name, in any syntax and wrapper, reach no output; and each credential is named.

use crate::archives::{one, zip};
use crate::redaction::unpacked;
use crate::support::*;

const NAMES: [&str; 12] = [
    "password",
    "DB_PASSWORD_2",
    "passphrase",
    "client_secret",
    "SECRET_KEY_BASE",
    "apiKey",
    "api-token",
    "AUTH_TOKEN",
    "adminPassword",
    "registry.password",
    "AWS_SECRET_ACCESS_KEY",
    "private_key",
];

/// `@` is the name, `§` a value of one word, and `¶` one that may have spaces.
const SYNTAXES: [&str; 24] = [
    "@=§",
    "@=\"¶\"",
    "@='¶'",
    "export @=§",
    "@: §",
    "@: \"¶\"",
    "\"@\":\"¶\"",
    "\"@\" : \"¶\"",
    "“@”: “¶”",
    "@     = \"¶\"",
    "~ @ = \"old\" -> \"¶\"",
    "@ => '¶'",
    "--@=§",
    "--@ §",
    "[\"--@\" \"¶\"]",
    "[\"--@\", \"¶\"]",
    "EnvVar{Name:@,Value:¶,ValueFrom:nil,}",
    "{\"name\":\"@\",\"value\":\"¶\"}",
    "{\"value\":\"¶\",\"name\":\"@\"}",
    "{name: @, value: §}",
    "<@>¶</@>",
    "https://h/x?@=§&a=1",
    "\x1b[31m@\x1b[0m=§",
    "env[\"@\"] = \"¶\"",
];
const BLOCKS: [&str; 7] = [
    "@: ¶",
    "@: |\n  ¶",
    "- name: @\n  value: ¶",
    "- value: ¶\n  name: @",
    "args:\n- --@\n- §",
    "@ = <<EOT\n¶\nEOT",
    "@:\n  values:\n    - §",
];

fn wrapped(text: &str, word: &str, random: &mut fastrand::Rng) -> String {
    let json = |text: &str| serde_json::to_string(text).unwrap();
    let line = format!("the {word} failed with {text} again");
    match random.usize(..7) {
        0 => line,
        1 => format!("{{\"level\":\"error\",\"msg\":{}}}", json(&line)),
        2 => format!("time=\"2025-03-03T12:00:00Z\" level=error msg={}", json(&format!("rpc: {}", json(&line)))),
        3 => format!("E0303 12:00:00.000000 1 a.go:1] \"Bad\" err={}", json(&line)),
        4 => format!("│ Error: {line}"),
        5 => format!("> 10.0.0.1: user: warning: [2025-03-03T12:00:00Z]: [talos] {line}"),
        _ => {
            let padded: Vec<char> =
                format!("[   12.000000] {} {line}", "x".repeat(random.usize(10..44))).chars().collect();
            let is_plain = !text.contains('\x1b');
            padded.chunks(if is_plain { 80 } else { 999 }).map(String::from_iter).collect::<Vec<_>>().join("\n")
        }
    }
}

/// The text, and every word of its secrets.
fn planted(random: &mut fastrand::Rng) -> (String, Vec<String>) {
    let (mut text, mut secrets) = (String::new(), Vec::new());
    for (index, syntax) in SYNTAXES.iter().chain(&BLOCKS).enumerate() {
        let mut word = || {
            (0..4)
                .map(|_| format!("{}{}{}", random.uppercase(), random.digit(10), random.lowercase()))
                .collect::<String>()
        };
        let words = [word(), word()];
        let value = if syntax.contains('¶') { words.join(" ") } else { words.join(["!", "#", "\\", "%"][index % 4]) };
        let named = syntax.replace('@', random.choice(NAMES).unwrap()).replace(['§', '¶'], &value);
        let word = "w".repeat(index + 1);
        let named = if BLOCKS.contains(syntax) { named } else { wrapped(&named, &word, random) };
        // Once by its name, and once more far from it and alone.
        text +=
            &format!("{named}\n\n{word} failed\n{}login as {word} with {value} failed\n\n", "all is well\n".repeat(9));
        secrets.extend(words);
    }
    (text, secrets)
}

/// All that every command writes about the input.
fn outputs(desk: &Desk, input: &str, flags: &[&str]) -> Vec<(String, String)> {
    desk.put("old.txt", "nothing\n");
    let commands = [
        "@ -f json",
        "@ -f markdown",
        "@ -f text",
        "@ -f html -o -",
        "@",
        "old.txt --baseline @ -f json",
        "logs @",
        "logs @ -f json",
        "logs @ --summary -f json",
        "cat @",
        "get @",
        "diff @",
        "batch @ @ -o all",
        "redact @ -o copy.zip",
    ];
    let run = |command: &str| {
        let command = command.replace('@', input);
        let output = desk.run(&[&command.split(' ').collect::<Vec<_>>(), flags].concat());
        assert_eq!(output.code, 0, "{command}: {}", output.stderr);
        (command, output.stdout + &output.stderr)
    };
    let mut outputs: Vec<_> = commands.map(run).into();
    outputs.push(("index".into(), desk.read("all/index.html")));
    outputs.extend(unpacked(desk, "copy.zip"));
    outputs
}

#[track_caller]
fn assert_absent(outputs: &[(String, String)], secret: &str) {
    for (command, text) in outputs {
        let place =
            text.find(secret).map(|at| &text[text.floor_char_boundary(at.saturating_sub(120))..at + secret.len()]);
        assert_eq!(place, None, "in {command}");
    }
}

#[test]
fn no_named_secret_reaches_any_output_of_any_command() {
    for seed in 0..12 {
        let (text, secrets) = planted(&mut fastrand::Rng::with_seed(seed));
        let desk = Desk::new();
        let outputs = outputs(desk.put("in.txt", &text), "in.txt", &[]);
        // Halves, since a cut divides a secret.
        secrets.iter().flat_map(|secret| [&secret[..6], &secret[6..]]).for_each(|half| assert_absent(&outputs, half));
        assert!(outputs.last().unwrap().1.contains("login as w with masked-secret-"));
    }
}

#[test]
fn an_unreviewed_type_is_masked_everywhere_and_named() {
    let resource = "metadata:\n    type: Looms.textile.talos.dev\n    id: a\nspec:\n    state: jammed\n    pattern: failed-tartan\n    threads: 7\n";
    let signature = "id = 'loom'\ntitle = 'The loom weaves {pattern}'\nseverity = 'error'\ncause = 'c'\n[[match]]\nresource = 'looms.textile'\nquote = '$.spec.state'\nvalues = { pattern = '$.spec.pattern' }\n";
    let desk = Desk::new();
    desk.put("in.zip", zip(&one("a/resources/looms.textile.talos.dev.yaml", resource)))
        .put("in.txt", resource)
        .put("own/loom.toml", signature);
    for input in ["in.zip", "in.txt"] {
        let mut outputs = outputs(&desk, input, &[]);
        assert!(
            outputs.iter().any(|(command, text)| command.starts_with("redact") && text.contains("in: looms.textile."))
        );
        assert!(outputs.last().unwrap().1.contains("threads: 7"));
        outputs.push(("own".into(), desk.run(&[input, "-f", "json", "--signatures", "own"]).ok()));
        assert!(outputs.last().unwrap().1.contains("The loom weaves masked-part-"));
        ["tartan", "state: jammed"].iter().for_each(|secret| assert_absent(&outputs, secret));
    }
}

#[test]
fn a_hidden_value_is_in_no_command_to_send() {
    let resource = "metadata:\n    type: Looms.textile.talos.dev\n    id: a\nspec:\n    state: stuck on tartan\n";
    let signature = "id = 'loom'\ntitle = 'The loom is stuck'\nseverity = 'error'\ncause = 'c'\n\
        [[match]]\ncontains = 'stuck on'\nregex = 'on (?P<pattern>[a-z]+)'\n\
        [[suspect]]\nname = 'a thread broke'\nfix = 'f'\ncommand = 'loomctl show {pattern|PATTERN}'\n";
    let desk = Desk::new();
    desk.put("in.txt", resource).put("own/loom.toml", signature);
    let report = desk.run(&["in.txt", "-f", "json", "--signatures", "own"]).ok();
    assert!(report.contains("loomctl show ") && !report.contains("tartan"), "{report}");
}

#[test]
fn free_form_fields_of_resources_and_configs_reach_no_output() {
    let files = [
        one(
            "a/resources/environments.runtime.talos.dev.yaml",
            "metadata:\n    id: machined\nspec:\n    variables:\n        - LOOM=tartan\n",
        ),
        one(
            "omni/resources/MachineConfigDiffs.omni.sidero.dev-1.yaml",
            "metadata:\n    id: a\nspec:\n    diff: |\n        +   motto: tartan\n",
        ),
        one("patch.yaml", "the patch failed\nmachine:\n  files:\n    - content: |\n        tartan failed\n"),
        one(
            "appended.txt",
            [b"a failure\n".to_vec(), "password=tartan\n".encode_utf16().flat_map(u16::to_le_bytes).collect()].concat(),
        ),
    ];
    let desk = Desk::new();
    let outputs = outputs(desk.put("in.zip", zip(&files.concat())), "in.zip", &[]);
    ["tartan", "t\0a\0r", "t␀a␀r"].iter().for_each(|secret| assert_absent(&outputs, secret));
}

#[test]
fn each_credential_is_named_and_only_stderr_says_where() {
    let peers = "metadata:\n    type: LinkStatuses.net.talos.dev\n    id: kubespan\nspec:\n    wireguard:\n        peers:\n            - presharedKey: §\n";
    for (text, words) in [
        (peers, "cluster.secret"),
        (
            &peers
                .replace("LinkStatuses.net.talos", "ConnectionParams.omni.sidero")
                .replace("wireguard:", "jointoken: §"),
            "join token",
        ),
        ("cmdline: siderolink.api=https://h?jointoken=§\n", "join token"),
        ("machine:\n  token: §\n", "machine.token"),
        ("machine:\n  ca:\n    key: §\n", "rotate-ca"),
        ("cluster:\n  token: §\n", "cluster.token"),
        ("secrets:\n  secretboxencryptionsecret: §\n", "etcd snapshot"),
        ("certs:\n  k8sserviceaccount:\n    key: §\n", "service account"),
        ("contexts:\n  home:\n    key: §\n", "talosconfig"),
        ("users:\n- user:\n    client-key-data: §\n", "kubeconfig"),
    ] {
        let desk = Desk::new();
        desk.put("held.yaml", text.replace('§', "c2VjcmV0c2VjcmV0c2VjcmV0"));
        for format in ["markdown", "text", "json", "html"] {
            let output = desk.run(&["held.yaml", "-f", format, "-o", "-"]);
            assert!(output.stderr.contains(words) && output.stderr.contains("held.yaml:"), "{text}: {}", output.stderr);
            assert!(
                output.stdout.contains("the input holds") && !output.stdout.contains("clear, at"),
                "{text}: {}",
                output.stdout
            );
        }
        desk.run(&["redact", "held.yaml", "-o", "copy.zip"]).ok();
        assert!(!desk.run(&["copy.zip", "-f", "json"]).stderr.contains("in clear"), "{text}");
    }
}
