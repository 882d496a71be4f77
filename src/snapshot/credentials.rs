//! Credentials that Talos leaves in a bundle, so that the user can be told before or after posting it.

#[derive(Debug, PartialEq)]
pub struct Credential {
    pub what: &'static str,
    pub remedy: &'static str,
}

const BOOTSTRAP_TOKEN: Credential = Credential {
    what: "the cluster's bootstrap token",
    remedy: "set a new cluster.token on every node and delete the old bootstrap-token Secret in kube-system",
};
const JOIN_TOKEN: Credential = Credential { what: "an Omni or SideroLink token", remedy: "revoke that token in Omni" };
const PRIVATE_KEY: Credential =
    Credential { what: "a private key", remedy: "replace that key and revoke its certificates" };
const PASSWORD: Credential =
    Credential { what: "a password or token", remedy: "change it at the service that it opens" };

/// The resources that older nodes, or all, write out in clear.
const EXPOSING: [&str; 15] = [
    "manifests.kubernetes",
    "extramanifestsconfigs.kubernetes",
    "staticpods.kubernetes",
    "extensionserviceconfigs.runtime",
    "registryconfigs.cri",
    "etcfilespecs.files",
    "kubeletspecs.kubernetes",
    "kubeletconfigs.kubernetes",
    "apiserverconfigs.kubernetes",
    "authorizationconfigs.kubernetes",
    "controllermanagerconfigs.kubernetes",
    "schedulerconfigs.kubernetes",
    "kernelcmdlines.runtime",
    "uniquemachinetokens.runtime",
    "machineconfigs.config",
];

impl Credential {
    /// What makes a log line worth a look.
    pub const LOG_MARKERS: [&str; 2] = ["jointoken", "PRIVATE KEY-----"];

    pub fn may_be_in(resource: &str) -> bool {
        EXPOSING.contains(&resource)
    }

    pub fn in_log(message: &str) -> Option<&'static Self> {
        if message.split_once("jointoken=").is_some_and(|(_, token)| is_real(token)) {
            return Some(&JOIN_TOKEN);
        }
        (message.contains("-----BEGIN ") && message.contains("PRIVATE KEY-----")).then_some(&PRIVATE_KEY)
    }

    pub fn in_resource(resource: &str, line: &[u8]) -> Option<&'static Self> {
        const SHORTEST: usize = "auth: abcdefgh".len();
        let line = line.trim_ascii_start();
        if line.len() < SHORTEST {
            return None;
        }
        if line.starts_with(b"-----BEGIN ") || line.starts_with(b"cmdline:") {
            let text = str::from_utf8(line).ok()?;
            return Self::in_log(text);
        }
        let line = line.strip_prefix(b"- ").unwrap_or(line);
        let (key, value) = line.split_at(line.iter().take(40).position(|byte| matches!(byte, b':' | b'='))?);
        let key = key.trim_ascii_end();
        let ends_with =
            |word: &[u8]| key.len() >= word.len() && key[key.len() - word.len()..].eq_ignore_ascii_case(word);
        let credential = match key {
            b"token-secret" => &BOOTSTRAP_TOKEN,
            b"token" if resource.starts_with("uniquemachinetokens") => &JOIN_TOKEN,
            b"tls.key" | b"ca.key" => &PRIVATE_KEY,
            b"auth" | b"Authorization" => &PASSWORD,
            _ if ends_with(b"password") || ends_with(b"token") || ends_with(b"authkey") => &PASSWORD,
            _ => return None,
        };
        is_real(str::from_utf8(&value[1..]).ok()?).then_some(credential)
    }
}

/// Not empty, a flag, a reference, or already hidden.
fn is_real(value: &str) -> bool {
    let value = value.trim_matches([' ', '"', '\'']);
    value.len() >= 6
        && !value.starts_with(['<', '*', '$', '{', '/'])
        && !value.starts_with(crate::text::STAND_IN_PREFIX)
}
