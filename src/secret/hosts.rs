//! Host and cluster names, which only `strict` masks.

use std::net::IpAddr;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::found::{Found, Kind, is_name_byte, run_end, starts_word};
use crate::snapshot::ResourceType;

/// The projects' own hosts, API groups and label prefixes say nothing about a user.
const PUBLIC_DOMAINS: &str = "k8s.io x-k8s.io kubernetes.io talos.dev sidero.dev cosi.dev siderolabs.com ghcr.io docker.io \
    docker.com quay.io gcr.io github.com githubusercontent.com containerd.io etcd.io cilium.io golang.org ntp.org \
    cloudflare.com cluster.local in-addr.arpa ip6.arpa kernel.org nvidia.com amd.com intel.com coreos.com ceph.com rook.io \
    longhorn.io openebs.io cert-manager.io fluxcd.io argoproj.io metallb.io projectcalico.org cncf.io helm.sh uber.org";
const PRIVATE_SUFFIXES: &str =
    "lan local localdomain internal intranet private home corp lab homelab test example invalid";
/// Top-level domains that far more often end a file's name or a key.
const DOUBTFUL_SUFFIXES: &str = "sh py rs md so zip mov pl pm tf id ca cc in is it as at to do no am ms mk ps gz pub map \
    name network services storage data host link run security systems tools support build events target call new now next \
    open read save search select show total free page post prod group global live help info int date day domains cloud app \
    dev net local home test internal lab watch sync stream email software hosting report review server talos";
/// Keys and identifiers start with these.
const KEY_ROOTS: &str = "machine cluster spec metadata status net kernel vm fs io org com var local module data each self \
    main runtime user system security trusted k8s v1 v1alpha1 network block config secrets";
const GENERIC_NAMES: &str =
    "kubernetes talos default cluster localhost node nodes worker controlplane local unknown error failed none";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

pub fn find(text: &str, found: &mut Found) {
    static MENTIONS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let pattern = r#"(?xm)
            nodes?\x20(?:\\x5c|\\)*["']([\w.-]+)
            | \b(ip-\d+-\d+-\d+-\d+)
            | (?:^|\s)nodes?/([\w.-]+)
            | \bkube-(?:apiserver|scheduler|controller-manager)-([a-z0-9][a-z0-9.-]*[0-9][a-z0-9.-]*)
            | \bkubectl\x20(?:(?:describe|get|delete|label|taint)\x20nodes?|drain|cordon|uncordon)\x20(\w[\w.-]*)
            | \btalosctl\b[^\n]*?\x20(?:-n|--nodes)[\x20=](\w[\w.,-]*)
            | \btalosctl\b[^\n]*?\x20(?:-e|--endpoints)[\x20=](\w[\w.,-]*)
            | ^\W{0,3}[\w.-]+@([\w.-]+)(?::\S*|\x20\S+)\x20?[$\#%>]"#;
        RegexBuilder::new(pattern).unicode(false).build().ok()
    });
    let mut names: Vec<Range<usize>> = Vec::new();
    for captures in MENTIONS.iter().flat_map(|regex| regex.captures_iter(text.as_bytes())) {
        for list in captures.iter().skip(1).flatten() {
            let starts = std::iter::once(list.start())
                .chain(text[list.range()].match_indices(',').map(|(at, _)| list.start() + at + 1));
            names.extend(starts.map(|start| start..run_end(text, start, is_name_byte).min(list.end())));
        }
    }
    find_in_tables(text, &mut names);
    found.extend(names.into_iter().filter(|name| is_telling(&text[name.clone()])).map(|name| (name, Kind::Host)));
    find_domains(text, found);
}

/// The cells under a header that names nodes, and the ids of the resources that are named after one.
fn find_in_tables(text: &str, names: &mut Vec<Range<usize>>) {
    let (mut start, mut columns) = (0, Vec::new());
    for line in text.split_inclusive('\n') {
        let cells = || {
            line.match_indices(|c: char| c != ' ')
                .map(|(at, _)| at)
                .filter(|at| *at == 0 || line[..*at].ends_with("  ") || line[..*at].trim().is_empty())
        };
        let word = |at: usize| start + at..run_end(text, start + at, is_name_byte);
        if line.contains("  ") && line.contains(char::is_uppercase) && !line.contains(char::is_lowercase) {
            let names_nodes = |title: &str| {
                matches!(title, "NODE" | "HOSTNAME" | "NODENAME") || (title == "NAME" && line.contains("ROLES"))
            };
            columns = cells().enumerate().filter(|(_, at)| names_nodes(&text[word(*at)])).collect();
        } else if !line.contains("  ") {
            columns.clear();
        } else {
            for &(index, offset) in &columns {
                // An empty cell shifts the count, and a table that was edited shifts the offset.
                names.extend(cells().find(|at| *at == offset).or_else(|| cells().nth(index)).map(word));
            }
            let mut ids = cells().skip_while(|at| !matches!(&text[word(*at)], "NodeStatus" | "Member"));
            names.extend(ids.nth(1).map(word));
        }
        start += line.len();
    }
}

pub fn find_domains(text: &str, found: &mut Found) {
    static DOTTED: LazyLock<Option<Regex>> =
        LazyLock::new(|| RegexBuilder::new(r"(?:[[:alnum:]][\w-]*\.)+[[:alpha:]][\w-]*").unicode(false).build().ok());
    for hit in DOTTED.iter().flat_map(|regex| regex.find_iter(text.as_bytes())) {
        let start = hit.start() + usize::from(text[..hit.start()].ends_with('\\'));
        if starts_word(text, start) && is_domain(&text[start..hit.end()], &text[..start], &text[hit.end()..]) {
            found.push((start..hit.end(), Kind::Host));
        }
    }
}

fn is_domain(written: &str, before: &str, after: &str) -> bool {
    let name = written.to_ascii_lowercase();
    let (Some((first, _)), Some((_, last))) = (name.split_once('.'), name.rsplit_once('.')) else { return false };
    let has_suffix =
        is_among(PRIVATE_SUFFIXES, last) || psl2::compat::suffix_str(&name).is_some_and(|suffix| suffix.is_known());
    // Go's `runtime.Run` and `main.run(`.
    let written_last = &written[written.len() - last.len()..];
    let is_identifier = (written_last != last && written_last != last.to_ascii_uppercase()) || after.starts_with('(');
    let is_public = || {
        PUBLIC_DOMAINS
            .split(' ')
            .any(|domain| name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')))
    };
    if !has_suffix || is_identifier || is_public() || ResourceType::named(&name).is_some() {
        return false;
    }
    let is_used_as_host = ["://", "@", "lookup ", "host="].iter().any(|lead| before.ends_with(lead))
        || (after.starts_with(':') && after[1..].starts_with(|c: char| c.is_ascii_digit()) && !before.ends_with('/'));
    let is_key = is_among(KEY_ROOTS, first) || name.contains('_') || before.ends_with('.');
    let is_short = name.matches('.').count() == 1;
    // `.net`, `.dev` and private suffixes end real names as often as keys.
    let is_usual = is_among(PRIVATE_SUFFIXES, last) || is_among("net dev app cloud info", last);
    let is_file = !is_usual && (is_short || before.ends_with('/'));
    is_used_as_host || !is_among(DOUBTFUL_SUFFIXES, last) || !(is_key || is_file)
}

/// Addresses have a rule of their own, and a word that is in every log tells nothing.
pub fn is_telling(name: &str) -> bool {
    name.len() >= 2
        && name.contains(char::is_alphabetic)
        && name.parse::<IpAddr>().is_err()
        && !is_among(GENERIC_NAMES, name)
}
