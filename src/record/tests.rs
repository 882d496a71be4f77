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
    let mut emit = |line: Line| {
        let reboot = if line.follows_reboot { " (reboot)" } else { "" };
        lines.push(format!(
            "{} {} {}{reboot}",
            line.number,
            line.node.unwrap_or("-"),
            String::from_utf8_lossy(line.text)
        ));
    };
    let mut paste = Paste::default();
    for_each_line(&mut text.as_bytes(), |raw| paste.push(raw, &mut emit));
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
    let tests = |(_, text): &(&str, &str)| toml::from_str::<crate::signature::Signature>(text).unwrap().tests;
    let samples: Vec<_> =
        crate::signature::BUILTIN_SOURCES.iter().flat_map(tests).filter_map(|test| test.input).collect();
    // Lines with a time are easily told apart, so only those without count.
    let is_hard = |line: &&str| !line.contains('\n') && !line.ends_with(':') && !shape::starts_record(line);
    let lines: Vec<&str> = samples.iter().map(|sample| sample.trim()).filter(is_hard).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let joined: Vec<_> = (0..PASTES)
        .map(|at| random.choose_multiple(lines.iter().copied(), 2 + at % 3).join("\n"))
        .filter(|text| pasted(text).len() < text.lines().count())
        .collect();
    for text in &joined {
        println!("## joined:\n{}", pasted(text).join("\n"));
    }
    println!("== joined {}", joined.len());
    assert!(joined.len() <= PASTES / 100, "{} pastes, such as {:#?}", joined.len(), &joined[..10]);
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
