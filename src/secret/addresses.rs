//! IP, MAC and e-mail addresses, and the credentials in a URL.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::found::{Found, Kind, ends_word, run_end, run_start, starts_word};

static SHAPES: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r"(?xi) \d+(?:\.\d+){3,} | [23f][0-9a-f]{3}:[0-9a-f]{0,4}:[0-9a-f:]*
        | [0-9a-f]{2}(?::[0-9a-f]{2}){5,} | [0-9a-f]{2}(?:-[0-9a-f]{2}){5} | enx[0-9a-f]{12}";
    RegexBuilder::new(pattern).unicode(false).build().ok()
});

/// The default subnets, and the API's, DNS's and host DNS's addresses in them, are the same in every cluster.
const KUBERNETES_DEFAULTS: [Ipv4Addr; 5] = [
    Ipv4Addr::new(10, 96, 0, 0),
    Ipv4Addr::new(10, 96, 0, 1),
    Ipv4Addr::new(10, 96, 0, 9),
    Ipv4Addr::new(10, 96, 0, 10),
    Ipv4Addr::new(10, 244, 0, 0),
];

pub fn find(text: &str, is_strict: bool, found: &mut Found) {
    for hit in SHAPES.iter().flat_map(|regex| regex.find_iter(text.as_bytes())) {
        let (range, value) = (hit.range(), &text[hit.range()]);
        match value.as_bytes() {
            [b'e' | b'E', b'n' | b'N', ..] => {
                found.extend((!value.starts_with("enx020000")).then_some((range.start + 3..range.end, Kind::Mac)))
            }
            _ if value.contains('.') => found.extend(ipv4(text, range, is_strict).map(|range| (range, Kind::Address))),
            [_, _, b':' | b'-', ..] => {
                let is_generic =
                    value.starts_with("02:00:00") || ["00:00:00:00:00:00", "ff:ff:ff:ff:ff:ff"].contains(&value);
                let is_date = value.contains('-') && !starts_word(text, range.start);
                found.extend((!is_generic && !is_date).then_some((range, Kind::Mac)));
            }
            _ => found.extend(ipv6(text, range, is_strict).map(|range| (range, Kind::Address))),
        }
    }
    let emails = memchr::memchr_iter(b'@', text.as_bytes()).filter(|at| url_credentials(text, *at).is_none());
    found.extend(emails.filter_map(|at| email(text, at)).map(|range| (range, Kind::Email)));
}

/// `scheme://user:password@host`, and the `user:password@tcp(host)` of a Go database address.
pub fn find_credentials(text: &str, found: &mut Found) {
    for at in memchr::memchr_iter(b'@', text.as_bytes()) {
        if let Some(credentials) = url_credentials(text, at) {
            let password = text[credentials.clone()].find(':').map(|colon| credentials.start + colon + 1..at);
            found.extend(password.into_iter().chain([credentials]).map(|range| (range, Kind::Secret)));
        }
    }
}

fn ipv4(text: &str, range: Range<usize>, is_strict: bool) -> Option<Range<usize>> {
    // tcpdump and some Go programs put the port after a fifth dot.
    let end = text[range.clone()].match_indices('.').nth(3).map_or(range.end, |(dot, _)| range.start + dot);
    let mut address: Ipv4Addr = text[range.start..end].parse().ok()?;
    if text[end..].starts_with(".in-addr.arpa") {
        address = Ipv4Addr::from_bits(address.to_bits().swap_bytes());
    }
    let before = text[text.floor_char_boundary(range.start.saturating_sub(14))..range.start].to_lowercase();
    let before = before.trim_end_matches([' ', ':', '=', '"']);
    let is_version = ["version", "ver", "firmware", "fw", "bios", "rev", "revision", "release"].iter().any(|word| {
        before
            .strip_suffix(word)
            .is_some_and(|rest| word.len() > 4 || !rest.ends_with(|c: char| c.is_ascii_alphabetic()))
    });
    let [first, second, ..] = address.octets();
    let is_anonymous = KUBERNETES_DEFAULTS.contains(&address)
        || address.is_loopback()
        || address.is_link_local()
        || first == 0
        || first >= 224
        || (first == 198 && second & 0xfe == 18);
    let is_private = address.is_private() || (first == 100 && second & 0xc0 == 64);
    let is_address = starts_word(text, range.start) && ends_word(text, range.end) && (is_private || !is_version);
    (is_address && !is_anonymous && (is_strict || !is_private)).then_some(range.start..end)
}

fn ipv6(text: &str, range: Range<usize>, is_strict: bool) -> Option<Range<usize>> {
    let candidate = &text[range.clone()];
    let shorter = [
        candidate,
        candidate.strip_suffix(':').unwrap_or(candidate),
        candidate.trim_end_matches(':').rsplit_once(':').map_or("", |(address, _port)| address),
    ];
    let (address, length) =
        shorter.iter().find_map(|written| Some((written.parse::<Ipv6Addr>().ok()?, written.len())))?;
    let segments = address.segments();
    let is_public = segments[0] & 0xe000 == 0x2000 && segments[..2] != [0x2001, 2] && segments[0] != 0x3fff;
    let holds_mac = segments[5] & 0xff == 0xff && segments[6] >> 8 == 0xfe;
    let is_private = address.is_unique_local() || address.is_unicast_link_local();
    (starts_word(text, range.start) && (is_public || holds_mac || (is_strict && is_private)))
        .then_some(range.start..range.start + length)
}

/// What stands between `://` and this `@`.
fn url_credentials(text: &str, at: usize) -> Option<Range<usize>> {
    if text[at..].starts_with("@sha256:") {
        return None;
    }
    let word = text.ceil_char_boundary(run_start(text, at, 600, |byte| !byte.is_ascii_whitespace() && byte != b'"'));
    let Some(scheme) = text[word..at].rfind("://") else {
        let colon = word
            + text[word..at]
                .find(':')
                .filter(|_| ["@tcp(", "@unix(", "@("].iter().any(|host| text[at..].starts_with(host)))?;
        return Some(run_start(text, colon, 64, super::found::is_name_byte)..at);
    };
    let start = word + scheme + 3;
    let credentials = &text[start..at];
    // A slash starts the path, unless it follows a colon and something that is no port.
    let is_path = credentials.split_once('/').is_some_and(|(authority, _)| {
        authority
            .rsplit_once(':')
            .is_none_or(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()) || port.ends_with(']'))
    });
    (!is_path).then_some(start..at)
}

fn email(text: &str, at: usize) -> Option<Range<usize>> {
    let start =
        run_start(text, at, 64, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'+' | b'-'));
    let start = start + usize::from(start < at && text[..start].ends_with('\\'));
    let domain = text
        [at + 1..run_end(text, at + 1, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-'))]
        .trim_end_matches(['.', '-']);
    // Omni names a key's file after its owner.
    let domain = domain.trim_end_matches(".pgp");
    let (_, top) = domain.rsplit_once('.')?;
    let is_module_version = matches!(domain.as_bytes(), [b'v', b'0'..=b'9', ..]);
    let is_domain = top.len() >= 2
        && top.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !["service", "slice", "socket"].contains(&top);
    (start < at && is_domain && !is_module_version).then_some(start..at + 1 + domain.len())
}
