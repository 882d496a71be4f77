use super::*;
use crate::vocabulary::Redact;

fn masked(level: Redact, text: &str) -> String {
    let mut texts = [text.to_owned()];
    Masker::for_report(level).mask_all(&mut texts);
    texts.concat()
}

#[test]
fn each_kind_is_masked_and_its_surroundings_stay() {
    for (text, expected) in [
        (r#"{\"password\":\"a b\",\"user\":\"u\"}"#, r#"{\"password\":\"masked-secret-1\",\"user\":\"u\"}"#),
        ("  token-secret: abcdefghijklmnop", "  token-secret: masked-secret-1"),
        (
            "token 3f9a0c51d7 and password is 'hunter22', token expired",
            "token masked-secret-1 and password is 'masked-secret-2', token expired",
        ),
        (
            "key=0123456789abcdef01234567 key=/registry/pods key: node-1",
            "key=masked-secret-1 key=/registry/pods key: node-1",
        ),
        ("event: join abc123.17e19aadff26d0cz", "event: join masked-secret-1"),
        ("join abc123.17e19aadff26d0c6", "join masked-secret-1"),
        ("event token=abc123.17e19aadff26d0c6", "event token=masked-secret-1"),
        ("wrong password: hunter", "wrong password: masked-secret-1"),
        (
            "- name: DB_PASS\n  value: opensesame\n- name: MODE\n  value: quick",
            "- name: DB_PASS\n  value: masked-secret-1\n- name: MODE\n  value: quick",
        ),
        ("https://u:p@ss/w@h/x?token=t0k&a=1", "https://masked-secret-1@h/x?token=masked-secret-2&a=1"),
        ("talos.config=https://h/c/7f3a quiet", "talos.config=masked-secret-1 quiet"),
        ("a\\n93.184.216.34:53 2606:4700::1111: no", "a\\nmasked-ip-1:53 masked-ip-2: no"),
        ("AA:BB:CC:00:11:22 enxaabbcc001122 fe80::a8bb:ccff:fe00:1122", "masked-mac-1 enxmasked-mac-1 masked-ip-1"),
        ("/dev/disk/by-id/ata-DISK_S3Z9 serial=S3Z9NB0K", "/dev/disk/by-id/masked-serial-1 serial=masked-serial-2"),
        (
            "1 -----BEGIN EC PRIVATE KEY-----\n2 AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n3 qZx9\n4 -----END EC PRIVATE KEY-----",
            "1 -----BEGIN EC PRIVATE KEY-----\n2 masked-key-1\n3 masked-key-2\n4 -----END EC PRIVATE KEY-----",
        ),
        ("qZx9==\n-----END CERTIFICATE-----", "masked-key-1\n-----END CERTIFICATE-----"),
    ] {
        assert_eq!(masked(Redact::Standard, text), expected);
    }
}

#[test]
fn what_only_looks_like_a_secret_stays() {
    for text in [
        "Talos v1.9.4, kernel 6.12.27-talos, firmware version 2.10.4.1, image a:v1.2.3.4",
        "ghcr.io/a/b@sha256:0a1b2c3d4e5f60718293a4b5c6d7e8f90a1b2c3d4e5f60718293a4b5c6d7e8f9 pod4e5f6071-6666-4777-8888-9999aaaabbbb",
        "2025-02-26T11:15:57.267326008Z 0000:00:1f.2 sd 2:0:0:0: took 1.234567891s",
        r#"event=&Event{ObjectMeta:{node01.17e19aadff26d0c6} events "web-abc123.1827ee68afce228b" is forbidden"#,
        "10.0.0.1 192.168.1.0/24 100.64.0.1 127.0.0.1 fd00::1 255.255.255.0 node-1.internal",
        "cannot get token: context deadline exceeded; token=<hidden> secret=kube-system/a password= next=1",
        r#"failed to list *v1.Secret: Unauthorized; PWD=/ proctitle="cat" Basic Authentication --tls-secret=/etc/a"#,
        "go.etcd.io/bbolt@v1.3.9/db.go:1202 https://ghcr.io/v2/a@sha256:00 invalid bearer token",
        "/apis/apiextensions/v1/CustomResourceDefinitions KubeletStaticPodControllerConfiguration2",
    ] {
        assert_eq!(masked(Redact::Standard, text), text);
    }
}

#[test]
fn a_value_that_one_text_gives_away_is_masked_in_all() {
    let mut texts = ["retrying with s3cr3tv4lue".to_owned(), "password=s3cr3tv4lue".into()];
    let mut masker = Masker::for_report(Redact::Standard);
    masker.mask_all(&mut texts);
    assert_eq!(texts, ["retrying with masked-secret-1", "password=masked-secret-1"]);
    assert_eq!(masker.counts(), [("secret", 1)].into());
}

#[test]
fn strict_learns_names_from_a_paste() {
    let text = r#"nodes "db-7" not found; kube-proxy-db-7 at 10.0.0.1, api.corp.example.com, ghcr.io/a, main.go"#;
    assert_eq!(
        masked(Redact::Strict, text),
        r#"nodes "masked-host-1" not found; kube-proxy-masked-host-1 at masked-ip-1, masked-host-2, ghcr.io/a, main.go"#
    );
    assert_eq!(masked(Redact::None, text), text);
}

#[test]
fn the_whole_value_goes_in_any_syntax() {
    for (text, expected) in [
        (r#"  ~ password   = "old1" -> "new2""#, r#"  ~ password   = "§1" -> "§2""#),
        (
            "Env:[]EnvVar{EnvVar{Name:DB_PASSWORD,Value:two words,ValueFrom:nil,},}",
            "Env:[]EnvVar{EnvVar{Name:DB_PASSWORD,Value:§1,ValueFrom:nil,},}",
        ),
        (
            r#"[{"value": "first", "name": "API_TOKEN"}, {"name": "MODE", "value": "quick"}]"#,
            r#"[{"value": "§1", "name": "API_TOKEN"}, {"name": "MODE", "value": "quick"}]"#,
        ),
        ("passphrase: purple monkey dishwasher # why\nnext: 1", "passphrase: §1 # why\nnext: 1"),
        (r"password: Ab3\xyz9", "password: §1"),
        (
            "DB_PASSWORD_2: abc1\nSECRET_KEY_BASE=abc2\nTOKEN_FILE=abc3",
            "DB_PASSWORD_2: §1\nSECRET_KEY_BASE=§2\nTOKEN_FILE=abc3",
        ),
        ("{“password”: “a b”}", "{“password”: “§1”}"),
        (r#"["/bin/x" "--password" "abc1"] --token --next"#, r#"["/bin/x" "--password" "§1"] --token --next"#),
        ("args:\n- --token\n- abc1\n- --v", "args:\n- --token\n- §1\n- --v"),
        ("oidc-client-secret:\n  values:\n    - abc1\nother: x", "oidc-client-secret:\n  values:\n    - §1\nother: x"),
        ("password: |\n  line one\n  line two\nuser: u", "password: |\n  §1\n  §2\nuser: u"),
        ("dsn app:abc1@tcp(db:3306)/app; curl -u bob:abc2 h", "dsn §1@tcp(db:3306)/app; curl -u bob:§2 h"),
        ("\x1b[31mtoken\x1b[0m=ab\x1b[1mc1 next", "\x1b[31mtoken\x1b[0m=§1\x1b[1m§2 next"),
        ("<password>a b</password> password: 'it''s'", "<password>§1</password> password: '§2'"),
    ] {
        assert_eq!(masked(Redact::Standard, text), expected.replace('§', "masked-secret-"));
    }
}

#[test]
fn a_value_that_the_terminal_cut_goes_on_both_lines() {
    let text = format!("{} jointoken=Abc7\nDef8Tail quiet\n[ 9.1] next", "x".repeat(70));
    assert!(masked(Redact::Standard, &text).ends_with("jointoken=masked-secret-1\nmasked-secret-2 quiet\n[ 9.1] next"));
    let whole = format!("{} token=Abc7\nError: no\n", "x".repeat(70));
    assert!(masked(Redact::Standard, &whole).ends_with("\nError: no\n"));
}

#[test]
fn a_filler_serial_is_no_serial() {
    let text = "serialNumber: \"00000000\"\nserial: Default string\npriority: 2000000000";
    assert_eq!(masked(Redact::Standard, text), text);
    assert_eq!(
        masked(Redact::Standard, "serial: 20000001\nid 120000001 20000001"),
        "serial: masked-serial-1\nid 120000001 masked-serial-1"
    );
}

#[test]
fn strict_tells_domains_from_keys_types_and_files() {
    for name in [
        "git.fig.ca",
        "nas.fig.casa",
        "NAS.Fig.COM",
        "fig.co.uk",
        "box.lan",
        "talos.fig.network",
        "fig.dev",
        "ip-10-2-0-7",
    ] {
        assert_eq!(masked(Redact::Strict, &format!("reach {name} now")), "reach masked-host-1 now");
    }
    let kept = "nvidia.com/gpu routestatuses.net.talos.dev.yaml routestatuses.net machine.network metadata.name run.sh \
                support.zip runtime.Run main.run( net.ipv4.ip_forward kubelet.service 10.96.0.1:443";
    assert_eq!(masked(Redact::Strict, kept), kept);
}

#[test]
fn strict_finds_nodes_in_tables_and_prompts() {
    let text = "me@desk:~$ talosctl -n fig-a,fig-b get x\nNAME    STATUS   ROLES\nfig-c   Ready    <none>\n\nNAME    READY   NODE\nweb-1   1/1     fig-d\n";
    let masked = masked(Redact::Strict, text);
    assert!(!masked.contains("fig") && !masked.contains("desk") && masked.contains("web-1"), "{masked}");
}

#[test]
fn fields_are_hidden_unless_they_are_known_to_be_safe() {
    let resource = |kind: &str, spec: &str| {
        masked_paste(&format!("metadata:\n    type: {kind}.talos.dev\n    id: a\nspec:\n{spec}"))
    };
    assert!(
        resource("Widgets.new", "    colour: teal\n    size: 3\n    bytes:\n        - 104\n")
            .ends_with("    colour: masked-part-1\n    size: 3\n    bytes:\n        - masked-part-2\n")
    );
    assert!(
        resource("HostnameStatuses.net", "    hostname: fig\n    motto: |\n        teal\n")
            .ends_with("    hostname: fig\n    motto: masked-part-1\n\n")
    );
    for config in [
        "machine:\n  env:\n    A: teal\n  type: worker\n",
        "- op: add\n  path: /machine/env/A\n  value: teal\n- op: worker\n",
        "+ machine:\n+   files:\n+     - content: teal\n+       path: worker\n",
        "apiVersion: v1alpha1\nkind: WidgetConfig\nname: worker\ncolour: teal\n",
        "apiVersion: v1alpha1\nkind: KubeStaticPodConfig\nname: worker\npod:\n  a: teal\n",
        r#"--patch '{"machine":{"env":{"A":"teal"},"files":[{"content":"teal"}],"type":"worker"}}'"#,
        r#"worker = "machine:\n  env:\n    A: teal\n""#,
        "{\n  \"machine\": {\n    \"env\": {\n      \"A\": \"teal\"\n    },\n    \"type\": \"worker\"\n  }\n}\n",
    ] {
        let masked = masked_paste(config);
        assert!(
            !masked.contains("teal") && masked.contains("worker") && masked.lines().count() == config.lines().count(),
            "{masked}"
        );
    }
}

#[test]
fn stand_ins_keep_subnets_apart_and_members_inside() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut nets: Vec<String> = [
        "10.0.0.0/8",
        "10.96.0.0/12",
        "172.16.0.0/12",
        "192.168.0.0/16",
        "2a01:4f8::/32",
        "fd12:3::/48",
        "fd12:3::7/64",
        "2a01:4f8:1::9/64",
    ]
    .map(String::from)
    .into();
    for _ in 0..120 {
        let start = random.choice(["10.20", "10.96", "10.244", "172.17", "192.168", "93.184"]).unwrap();
        nets.push(format!(
            "{start}.{}.{}/{}",
            random.u8(..4),
            random.u8(1..),
            random.choice([16, 22, 23, 24, 28, 32]).unwrap()
        ));
    }
    let mut masked = nets.clone();
    Masker::for_bundle(Redact::Strict).mask_all(&mut masked);
    let parsed = |all: &[String]| all.iter().map(|net| net.parse::<ipnet::IpNet>().unwrap()).collect::<Vec<_>>();
    let (before, after) = (parsed(&nets), parsed(&masked));
    for (a, b) in (0..nets.len()).flat_map(|a| (0..nets.len()).map(move |b| (a, b))) {
        assert_eq!(
            before[a].contains(&before[b]),
            after[a].contains(&after[b]),
            "{} {} became {} {}",
            nets[a],
            nets[b],
            masked[a],
            masked[b]
        );
    }
    assert!(
        masked.iter().all(|net| !["10.20.", "172.", "192.168", "93.", "2a01", "fd12"]
            .iter()
            .any(|start| net.starts_with(start)))
    );
}

#[test]
fn a_stamped_message_is_not_the_rest_of_a_key() {
    let text = format!("{:>80}\napplying the config", "id=q7Zk2Lm9Xw4Rt8Bn3Vc6Hy1Pd5Gs0JfAe2Ui7Ko4Ml9");
    let second_line = |stamped: &[bool]| {
        let mut texts = [text.clone()];
        super::Masker::for_report(crate::vocabulary::Redact::Standard).mask_messages(&mut texts, |_| stamped);
        texts[0].lines().nth(1).unwrap().to_owned()
    };
    assert_eq!(second_line(&[true, true]), "applying the config");
    assert!(second_line(&[true, false]).starts_with("masked-key"));
}
