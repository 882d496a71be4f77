use super::lines::MAX_LINE_BYTES;
use super::*;

const NOON: Stamp = Stamp::Wall(1_741_003_200_250);

fn assert_decodes(line: &str, stamp: Option<Stamp>, level: Option<Level>, message: &str) {
    let record = Record::decode(&String::from_utf8_lossy(&lines::without_colours(line.as_bytes())));
    assert_eq!((record.stamp, record.level, record.message.as_str()), (stamp, level, message), "{line}");
}

#[test]
fn every_log_format_gives_time_level_and_message() {
    use Level::*;
    for (line, level, message) in [
        ("kern:     err: [2025-03-03T12:00:00.25Z]: nvme0: timeout", Some(Error), "nvme0: timeout"),
        (
            r#"user: warning: [2025-03-03T12:00:00.25Z]: [talos] failed {"component": "controller-runtime", "error": "Get \x5c"u\x5c": 5\xc2\xb5s"}"#,
            None,
            r#"failed error=Get "u": 5µs"#,
        ),
        (
            r#"user: warning: [2025-03-03T12:00:00.25Z]: [talos] failed {"a": 1, "error": "2 errors:\n\t* cut..."#,
            None,
            "failed a=1 error=2 errors: * cut...",
        ),
        (
            "2025-03-03T12:00:00.250Z \x1b[31mERROR\x1b[0m a {b} {\"c\": [1, {\"d\": \"}\"}]}",
            Some(Error),
            r#"a {b} c=[1, {"d": "}"}]"#,
        ),
        ("2025/03/03 12:00:00.250000 log.go:94: OK [/m] 1ms", None, "OK [/m] 1ms"),
        (
            r#"{"level":"warn","ts":"2025-03-03T12:00:00.25Z","msg":"slow","took":"1.2s"}"#,
            Some(Warning),
            "slow took=1.2s",
        ),
        (
            r#"{"ts":1741003200250.1,"caller":"a.go:1","msg":"x","pod":{"name":"a","namespace":"b"}}"#,
            Some(Error),
            "x caller=a.go:1 pod=b/a",
        ),
        (
            r#"{"ts":1741003200250.1,"caller":"a.go:1","msg":"x","v":0,"err":"a \u003e b"}"#,
            Some(Info),
            "x caller=a.go:1 err=a > b",
        ),
        (
            r#"time="2025-03-03T14:00:00.25+02:00" level=error msg="pull \"a\"" host=b"#,
            Some(Error),
            r#"pull "a" host=b"#,
        ),
        (
            r#"2025-03-03T12:00:00.25Z stderr F E0303 12:00:00.1  1 a.go:1] "Bad" err="x y" n=1"#,
            Some(Error),
            "Bad err=x y n=1",
        ),
        ("type=AVC msg=audit(1741003200.250:7): avc", None, "type=AVC msg=audit(1741003200.250:7): avc"),
        (r#"{"content":"hi\n","severity":3,"timestamp":"2025-03-03T12:00:00.25Z"}"#, Some(Error), "hi"),
        (
            r#"{"clock":5,"msg":"[talos] a {\"b\": \"c\"}\n","priority":"warning","talos-time":"2025-03-03T12:00:00.25Z"}"#,
            None,
            "a b=c",
        ),
        ("2025-03-03T12:00:00.25Z [warn] server error caller=a.go:1", Some(Warning), "server error caller=a.go:1"),
    ] {
        assert_decodes(line, Some(NOON), level, message);
    }
}

#[test]
fn other_clocks_keep_their_kind() {
    assert_decodes("[   12.345678] user: [talos] up", Some(Stamp::Uptime(12_346)), None, "up");
    assert_decodes("03/03/2025 12:00:00 XFS: ok", Some(Stamp::Wall(1_741_003_200_000)), None, "XFS: ok");
    assert_decodes(
        "W0101 00:00:01.000000 1 a.go:1] x",
        Some(Stamp::Yearless(946_684_801_000)),
        Some(Level::Warning),
        "x",
    );
    assert_decodes(r"open C:\new\talosconfig: gone", None, None, r"open C:\new\talosconfig: gone");
}

#[test]
fn errors_are_whole_words() {
    assert!(Record::decode("mount failed: busy").is_error());
    for quiet in [
        "status: NOERROR",
        "flag --fail-swap-on panic=30",
        "[DEBUG] failed to probe",
        "kern:     err: [2025-03-03T12:00:00Z]: ",
    ] {
        assert!(!Record::decode(quiet).is_error(), "{quiet}");
    }
}

fn pasted(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut emit = |line: Line, _: &str| {
        let reboot = if line.follows_reboot { " (reboot)" } else { "" };
        lines.push(format!(
            "{} {} {}{reboot}",
            line.number,
            line.node.unwrap_or("-"),
            String::from_utf8_lossy(line.text)
        ));
    };
    let mut paste = Paste::default();
    for_each_line(&mut text.as_bytes(), |raw| paste.push(raw.number, &crate::text::lossy(raw.text), &mut emit));
    paste.flush(&mut emit);
    lines
}

#[test]
fn terraform_paragraphs_are_rejoined_but_not_its_lists() {
    let text = "> │ rpc error: code = Unavailable desc = connection error: x509: Ed25519\n> │ verification failure\n> │ \t* one\n";
    assert_eq!(
        pasted(text),
        [
            "1 - rpc error: code = Unavailable desc = connection error: x509: Ed25519 verification failure",
            "3 - \t* one"
        ]
    );
}

#[test]
fn unrelated_lines_are_seldom_joined() {
    const PASTES: usize = 10_000;
    let tests = |file: &crate::signature::SignatureFile| {
        toml::from_str::<crate::signature::Signature>(&file.text).unwrap().tests
    };
    let samples: Vec<_> =
        crate::signature::builtin_files().iter().flat_map(tests).filter_map(|test| test.input).collect();
    // Lines with a time are easily told apart, so only those without count.
    let is_hard = |line: &&str| !line.contains('\n') && !line.ends_with(':') && !shape::starts_record(line);
    let lines: Vec<&str> = samples.iter().map(|sample| sample.trim()).filter(is_hard).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let joined: Vec<_> = (0..PASTES)
        .map(|at| random.choose_multiple(lines.iter().copied(), 2 + at % 3).join("\n"))
        .filter(|text| pasted(text).len() < text.lines().count())
        .collect();
    assert!(joined.len() <= PASTES / 200, "{} pastes, such as {:#?}", joined.len(), &joined[..10]);
}

#[test]
fn node_prefixes_become_nodes() {
    let text = "fd00::1: hello\ncp-1: kern: info: [2025-03-03T12:00:00Z]: a\n SUBSYSTEM=pci\nkern: info: [2025-03-03T12:00:00Z]: b\nerror: no\n";
    let nodes: Vec<_> = pasted(text).iter().map(|line| line.split(' ').nth(1).unwrap().to_owned()).collect();
    assert_eq!(nodes, ["fd00::1", "cp-1", "cp-1", "-", "-"]);
}

#[test]
fn a_clock_reset_is_a_reboot() {
    assert_eq!(pasted("[ 90.1] a\n[ 89.9] b\n[ 0.0] c\n"), ["1 - [ 90.1] a", "2 - [ 89.9] b", "3 - [ 0.0] c (reboot)"]);
}

#[test]
fn split_pod_lines_are_joined_for_each_stream() {
    let text = "2025-03-03T12:00:00Z stdout P ab\n2025-03-03T12:00:00Z stderr F x\n2025-03-03T12:00:00Z stdout F cd\n";
    let (mut log, mut messages) = (ServiceLog::default(), Vec::new());
    for_each_line(&mut text.as_bytes(), |raw| {
        log.push(raw, &mut |line| {
            messages.push((line.number, Record::decode(str::from_utf8(line.text).unwrap()).message))
        });
    });
    assert_eq!(messages, [(2, "x".into()), (1, "abcd".into())]);
}

#[test]
fn lines_are_the_same_at_any_chunk_boundary() {
    struct Trickle<'a>(&'a [u8], fastrand::Rng);
    impl std::io::Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            let size = self.1.usize(1..5000).min(buffer.len());
            self.0.read(&mut buffer[..size])
        }
    }
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let expected: Vec<String> = (0..400).map(|_| "é".repeat(random.usize(1..600))).collect();
        let text = expected.join(["\n", "\r\n", "\r"][seed as usize % 3]);
        let mut lines = Vec::new();
        for_each_line(&mut Trickle(text.as_bytes(), random), |raw| {
            lines.push(String::from_utf8(raw.text.into()).unwrap())
        });
        assert_eq!(lines, expected, "seed {seed}");
    }
}

#[test]
fn a_huge_line_is_cut_and_counted() {
    let text = format!("{}\nnext", "a".repeat(3 * MAX_LINE_BYTES));
    let mut lengths = Vec::new();
    assert_eq!(for_each_line(&mut text.as_bytes(), |raw| lengths.push(raw.text.len())), 1);
    assert_eq!(lengths, [MAX_LINE_BYTES, 4]);
}

/// The text of each line that a paste is read as.
fn texts(text: &str) -> Vec<String> {
    pasted(text).iter().map(|line| line.splitn(3, ' ').nth(2).unwrap().to_owned()).collect()
}

#[test]
fn a_cut_in_mid_word_is_told_from_one_at_a_space() {
    use cuts::Joint::*;
    let lines = [
        "[   12.500000] [talos] cannot join with the tok",
        "en abcdef.0123456789abcdef since it has expired",
        " and the next one, abcdef.fedcba9876543210, is",
        "not valid yet",
        "[   13.500000] [talos] retrying",
    ];
    assert_eq!(cuts::Cuts::default().joints(&lines), [None, Some(Glued), Some(Glued), Some(Spaced), None]);
}

#[test]
fn cut_lines_are_whole_again_at_every_width() {
    let line = |second: u32| {
        format!(
            r#"10.5.0.2: user: warning: [2025-03-03T12:00:{second}.25Z]: [talos] controller failed {{"component": "controller-runtime", "controller": "a.B", "error": "error reading \"é\": no such file or directory"}}"#
        )
    };
    let whole = [line(10), line(11)];
    for width in 40..200 {
        let rows = |line: &String| line.chars().collect::<Vec<_>>().chunks(width).map(String::from_iter).collect();
        let rows: [Vec<String>; 2] = whole.each_ref().map(rows);
        let expected = [(1, &whole[0]), (1 + rows[0].len(), &whole[1])];
        let expected = expected.map(|(number, line)| format!("{number} {}", line.replacen(": ", " ", 1)));
        assert_eq!(pasted(&rows.concat().join("\n")), expected, "width {width}");
    }
}

#[test]
fn text_that_was_not_broken_stays_as_it_is() {
    for text in [
        // YAML, with keys of one width and a block of text.
        "node: cp-1\nmetadata:\n    created: 2026-02-03T10:42:02Z\n    updated: 2026-02-03T11:08:59Z\nspec:\n    note: |\n        the first line of a note that ends with the\n        word that a wrap would leave\n    state: up",
        "spec:\n  status:\n    errorMessage: no disks matched the selector for the volume that was asked for\n  phase: failed",
        // Tables, with rows that are exactly as wide as a terminal.
        "NODE       SERVICE   STATE     HEALTH   LAST CHANGE   LAST EVENT\n10.5.0.2   apid      Running   OK       1m5s ago      Health check was successfull\n10.5.0.2   cri       Waiting   ?        1m5s ago      Waiting for the network to\n10.5.0.2   etcd      Failed    ?        5s ago        Failed",
        "NAME                      READY   STATUS             RESTARTS      AGE\ncilium-abcde              0/1     CrashLoopBackOff   4 (2m ago)    50m\nkube-apiserver-cp1        1/1     Running            0             50m",
        // Errors that somebody has shortened, so that their quotes never close.
        "failed to pull: Get \"https://a.example/v2/: dial tcp: lookup a.exa\nfailed to pull: Get \"https://b.example/v2/: dial tcp: lookup b.exa",
        "[    1.000000] [talos] a line of the console that is the longest one here\nerror executing bootstrap: not yet",
        "When I apply the config I get this error:\nopen /etc/widget: read-only file system",
        "failed to stop: 2 errors occurred:\nfailed to stop a: busy\nfailed to stop b: busy",
        // What only looks like grep's margins, or like an export.
        "main.go:52: failed to start\nmain.go:53: giving up",
        "etcd-1-a is down\netcd-2-a is down",
        "12:30:45 started\n13:30:46 stopped",
        "10.5.0.2:50000: refused\n10.5.0.2:50001: refused",
        "{\"kind\":\"Status\",\"message\":\"forbidden\",\"code\":403}",
        "{\"file\":\"a.rs\",\"line\":\"12\",\"message\":\"failed\"}",
        "{\n    \"metadata\": {\n        \"id\": \"a\"\n    },\n    \"spec\": {\n        \"message\": \"b\"\n    }\n}",
    ] {
        assert_eq!(texts(text), text.lines().collect::<Vec<_>>());
    }
}

#[test]
fn a_chain_of_errors_needs_no_indent() {
    let text = "error writing kubelet PKI:\nopen /etc/a: read-only file system\nfailed to start";
    assert_eq!(
        pasted(text),
        ["1 - error writing kubelet PKI: open /etc/a: read-only file system", "3 - failed to start"]
    );
}

#[test]
fn margins_of_grep_go() {
    for (file, dashed) in [("", ""), ("a-1.log:", "a-1.log-"), ("logs/console:", "logs/console-")] {
        let text = format!("{dashed}9-2025-03-03T12:00:00Z a\n{file}10:b\n{dashed}11-  c\n--\n{file}40:d e");
        assert_eq!(texts(&text), ["2025-03-03T12:00:00Z a", "b", "  c", "", "d e"], "{file}");
    }
    assert_eq!(pasted("support/10.5.0.2/dmesg.log:7:a\nfd00::1/dmesg.log:b"), ["1 10.5.0.2 a", "2 fd00::1 b"]);
}

#[test]
fn a_klog_block_keeps_its_lines() {
    let block = [
        "E0303 12:00:00.250000 1 a.go:1] \"Failed\" err=<",
        "\tmount failed",
        "\t",
        "\tOutput: denied",
        " > pod=\"a/b\"",
        "next",
    ];
    let expected = [(1, "Failed err=mount failed Output: denied pod=a/b".to_owned()), (6, "next".into())];
    let decoded = |line: Line| (line.number, Record::decode(str::from_utf8(line.text).unwrap()).message);
    for margin in ["", "2025-03-03T12:00:00Z stderr F ", "10.5.0.2: ", "> "] {
        let text = block.map(|line| format!("{margin}{line}\n")).concat();
        let (mut paste, mut lines) = (Paste::default(), Vec::new());
        for_each_line(&mut text.as_bytes(), |raw| {
            paste.push(raw.number, &crate::text::lossy(raw.text), &mut |line, _| lines.push(decoded(line)))
        });
        paste.flush(&mut |line, _| lines.push(decoded(line)));
        assert_eq!(lines, expected, "{margin}");
        if margin.is_empty() || margin.contains("stderr") {
            let (mut log, mut lines) = (ServiceLog::default(), Vec::new());
            for_each_line(&mut text.as_bytes(), |raw| log.push(raw, &mut |line| lines.push(decoded(line))));
            assert_eq!(lines, expected, "{margin}");
        }
    }
}

fn line_numbers(text: &str) -> Vec<u64> {
    pasted(text).iter().map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn each_block_has_its_own_direction() {
    let at = |second: u32| format!("2025-03-03T12:00:{second}Z Event\n");
    let text = [&at(30), "\tdetail\n", &at(20), &at(10), "```\n", &at(15), &at(25)].concat();
    assert_eq!(line_numbers(&text), [4, 3, 1, 2, 5, 6, 7]);
    // Two logs, one after the other.
    assert_eq!(line_numbers(&[at(30), at(40), at(10), at(20)].concat()), [1, 2, 3, 4]);
    assert_eq!(line_numbers("[ 900.0] A\n[ 400.0] B\n[ 5.0] C\n"), [3, 2, 1]);
    assert_eq!(line_numbers("[ 900.0] A\n[ 5.0] B\n"), [1, 2]);
}

#[test]
fn the_newest_lines_come_last_even_when_not_all_can_be_held() {
    let filler = "x".repeat(100_000);
    let text: String = (0..400).rev().map(|second| format!("[ {}.0] {filler}\n", 1000 + second)).collect();
    let numbers = line_numbers(&text);
    assert_eq!((numbers.len(), &numbers[397..]), (400, &[3, 2, 1][..]));
}

#[test]
fn a_long_log_streams() {
    let (mut paste, mut read) = (Paste::default(), 0);
    for line in ["2025-03-03T12:00:00Z event", "an \"open quote", "{", "[{\"message\": \"a\"},"] {
        let text = format!("{line}\n").repeat(5000);
        let before = read;
        for_each_line(&mut text.as_bytes(), |raw| {
            paste.push(raw.number, &crate::text::lossy(raw.text), &mut |_, _| read += 1)
        });
        assert!(read - before > 3000, "{line}: {}", read - before);
    }
}

#[test]
fn a_message_after_a_frame_is_not_its_last_line() {
    let frame = "│ Error: failed to generate the infos of the nodes that";
    for next in ["ERROR: init 250 result=11", r#"{"level":"warn","msg":"rejected"}"#, "failed to open /dev/fuse"] {
        assert_eq!(pasted(&format!("{frame}\n{next}\n")).len(), 2, "{next}");
    }
    assert_eq!(pasted(&format!("{frame}\n│ Failed to answer\n")).len(), 1);
}
