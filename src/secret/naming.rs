//! Which names give their value away.

use super::found::Kind;

pub const MAX_NAME_BYTES: usize = 80;

/// A name that gives something away holds one of these, or `SHORT_STEM`.
pub const STEMS: [&str; 13] = [
    "key",
    "pwd",
    "psk",
    "sig",
    "pass",
    "token",
    "secret",
    "credential",
    "auth",
    "cookie",
    "proctitle",
    "talos.config",
    "serial",
];
/// Searched for apart, since one needle of two bytes slows the search for all.
pub const SHORT_STEM: &str = "ww";
pub const HOST_STEMS: [&str; 4] = ["name", "node", "fqdn", "assettag"];

const PASSWORDS: [&str; 5] = ["password", "passwords", "passwd", "passphrase", "pwd"];
/// Ends of names, in lower case and without separators.
const SECRETS: [&str; 10] = [
    "secret",
    "token",
    "accesskeyid",
    "credential",
    "credentials",
    "authorization",
    "cookie",
    "amzsignature",
    "googsignature",
    "proctitle",
];
/// Most keys are those of a map, a label or etcd, so a key needs one of these before it.
const KINDS_OF_KEY: [&str; 17] = [
    "api",
    "auth",
    "access",
    "secret",
    "private",
    "preshared",
    "shared",
    "encryption",
    "account",
    "setup",
    "license",
    "licence",
    "tls",
    "client",
    "master",
    "signing",
    "session",
];
const WHOLE_NAMES: [&str; 5] = ["auth", "key", "pass", "psk", "sig"];
/// After a secret's name these still mean the secret itself.
const FORMS: [&str; 14] = [
    "base",
    "b",
    "hex",
    "value",
    "data",
    "string",
    "hash",
    "plain",
    "raw",
    "old",
    "new",
    "current",
    "previous",
    "confirmation",
];
/// After a secret's name these mean something about it.
const DETAILS: [&str; 26] = [
    "NAME",
    "NAMESPACE",
    "FILE",
    "PATH",
    "DIR",
    "REF",
    "TTL",
    "TYPE",
    "URL",
    "URI",
    "ENDPOINT",
    "ID",
    "LENGTH",
    "ENABLED",
    "DISABLED",
    "TIMEOUT",
    "EXPIRY",
    "EXPIRATION",
    "DURATION",
    "SECONDS",
    "MODE",
    "METHOD",
    "POLICY",
    "HEADER",
    "AUDIENCE",
    "PROVIDER",
];
const SERIALS: [&str; 6] = ["serial", "serialnumber", "serialno", "serialshort", "wwid", "wwn"];
const HOSTS: [&str; 4] = ["hostname", "nodename", "domainname", "fqdn"];

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub written: &'a str,
    pub kind: Kind,
    /// People choose its value, so that may be plain words.
    pub is_password: bool,
}

impl<'a> Name<'a> {
    /// `before` is the text up to the name.
    pub fn judge(written: &'a str, before: &str, is_strict: bool) -> Option<Self> {
        let mut buffer = [0; MAX_NAME_BYTES];
        let letters = written.bytes().filter(u8::is_ascii_alphabetic);
        let length = buffer.iter_mut().zip(letters).map(|(slot, byte)| *slot = byte.to_ascii_lowercase()).count();
        let name = str::from_utf8(&buffer[..length]).ok()?;
        let ends_with = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
        let kind = match name {
            "node" if is_strict && (before.ends_with("system:") || written == name) => Kind::Host,
            // Only the kernel argument holds a URL with a token; the flag and the variable name a file.
            _ if name.ends_with("talosconfig") => (written == "talos.config").then_some(Kind::Secret)?,
            // The working folder, and a Go type.
            _ if written == "PWD" || written == "OLDPWD" || written.ends_with(".Secret") => return None,
            _ if WHOLE_NAMES.contains(&name) || ends_as_secret(name) || is_secret_variable(written) => Kind::Secret,
            _ if ends_with(&SERIALS) || name == "assettag" => Kind::Serial,
            _ if is_strict && ends_with(&HOSTS) => Kind::Host,
            _ if is_strict && name.ends_with("clustername") => Kind::Cluster,
            _ => return None,
        };
        let is_password =
            name == "pass" || written.ends_with("_PASS") || PASSWORDS.iter().any(|word| name.contains(word));
        Some(Self { written, kind, is_password })
    }

    pub fn is(&self, name: &str) -> bool {
        self.written.trim_start_matches('-').eq_ignore_ascii_case(name)
    }
}

fn ends_as_secret(name: &str) -> bool {
    let is_key = name.strip_suffix("key").is_some_and(|rest| KINDS_OF_KEY.iter().any(|kind| rest.ends_with(kind)));
    let mut shorter = FORMS.iter().filter_map(|form| name.strip_suffix(form));
    is_key
        || name.ends_with("keydata")
        || PASSWORDS.iter().chain(&SECRETS).any(|end| name.ends_with(end))
        || shorter.any(ends_as_secret)
}

/// A variable's name can go on in any way: `DB_PASSWORD_STAGING`.
fn is_secret_variable(written: &str) -> bool {
    let words = || written.split(['_', '-', '.']).filter(|word| word.contains(char::is_alphabetic));
    let is_variable = written.contains('_') && !written.contains(char::is_lowercase);
    let Some(last) = words().next_back().filter(|_| words().count() > 1) else { return false };
    let tells = |word: &str| {
        word.eq_ignore_ascii_case("password") || (is_variable && ["PASSWD", "SECRET", "TOKEN"].contains(&word))
    };
    (is_variable && ["KEY", "PASS", "PWD", "PSK", "AUTH"].contains(&last))
        || last.eq_ignore_ascii_case("pass")
        || (words().any(tells) && !DETAILS.iter().any(|detail| detail.eq_ignore_ascii_case(last)))
}
