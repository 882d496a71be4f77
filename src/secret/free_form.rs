//! The fields of a machine config, a patch or a Kubernetes object that hold whatever the user put there. No pattern
//! can judge those, so they go whole.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::found::{Found, Kind, line_end};
use super::value::without_line_breaks;

/// Free-form when they hold a map or a list.
const COLLECTIONS: [&str; 17] = [
    "env",
    "environment",
    "environmentVariables",
    "variables",
    "data",
    "stringData",
    "binaryData",
    "extraHeaders",
    "extraManifestHeaders",
    "headers",
    "httpHeaders",
    "registryAuths",
    "clientIdentity",
    "overrides",
    "baseRuntimeSpecOverrides",
    "backendExtraConfig",
    "nodeAnnotations",
];
const TEXTS: [&str; 5] =
    ["content", "contents", "inlineManifest", "manifest", "kubectl.kubernetes.io/last-applied-configuration"];
/// A parent key or document kind, and its free-form field.
const BY_PLACE: [(&str, &str); 14] = [
    ("machine", "pods"),
    ("udev", "rules"),
    ("authorizationConfig", "webhook"),
    ("ContainerConfig", "args"),
    ("ContainerConfig", "entrypoint"),
    ("KubeAuthenticationConfig", "configuration"),
    ("KubeAuthorizerConfig", "webhook"),
    ("KubeCredentialProviderConfig", "configuration"),
    ("KubeEtcdEncryptionConfig", "config"),
    ("KubeNodeConfig", "annotations"),
    ("KubeStaticPodConfig", "pod"),
    ("RegistryAuthConfig", "username"),
    ("TrustedRootsConfig", "certificates"),
    ("UdevRulesConfig", "rules"),
];
/// The machine config's document kinds of Talos 1.6 to 1.14, less their final `Config`.
const REVIEWED_KINDS: &str = "BGPInstance BlackholeRoute Bond Bridge CRIBaseRuntimeSpec CRICustomization Container \
    DHCPv4 DHCPv6 DiscoveryIdentity DiscoveryService DummyLink Environment EtcFile Ethernet \
    EventSink ExistingVolume ExtensionService ExternalVolume FilesystemScrub FilesystemTrim \
    HCloudVIP HTTPProbe Hostname ImageCache ImageVerification KernelModule KmsgLog \
    KubeAPIServerCA KubeAPIServer KubeAdmissionControl KubeAggregatorCA KubeAuditPolicy \
    KubeAuthentication KubeAuthorizer KubeCluster KubeControllerManager KubeCoreDNS \
    KubeCredentialProvider KubeEtcdEncryption KubeExternalManifest KubeFlannelCNI \
    KubeInlineManifest KubeNetwork KubeNode KubePrism KubeProxy KubeScheduler \
    KubeServiceAccount KubeSpan KubeSpanEndpoints KubeStaticPod KubeTalosAPIAccess Kubelet \
    LVMLogicalVolume LVMVolumeGroup Layer2VIP LinkAlias Link NetworkDefaultAction \
    NetworkRule OOM PCIDriverRebind RAIDArray RawVolume RegistryAuth RegistryMirror \
    RegistryTLS Resolver RoutingRule SecurityProfile SideroLink StaticHost SwapVolume Sysctl \
    Sysfs TCPProbe TimeSync TrustedRoots UdevRules UnattendedInstall UserVolume VLAN VRF \
    Veth Volume WatchdogTimer Wireguard Zswap";

pub fn is_collection(key: &str) -> bool {
    COLLECTIONS.contains(&key)
}

pub fn is_text(key: &str) -> bool {
    TEXTS.contains(&key)
}

pub fn is_free_form_in(place: &str, key: &str) -> bool {
    BY_PLACE.contains(&(place, key))
}

pub fn is_reviewed_kind(kind: &str) -> bool {
    kind.strip_suffix("Config").is_some_and(|kind| REVIEWED_KINDS.split(' ').any(|known| known == kind))
}

/// Whether a JSON patch's `path` leads to or into a free-form field.
pub fn is_patch_path(path: &str) -> bool {
    let is_config = path.starts_with("/machine/") || path.starts_with("/cluster/");
    is_config && path.split('/').any(|key| is_collection(key) || is_text(key) || key == "pods")
}

/// The same fields where no indent shows their end: in one-line JSON, flow YAML, HCL, and YAML inside a string.
pub fn find(text: &str, found: &mut Found) {
    static OPENINGS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let pattern = r#"(?x)
            (?: env | environment | environmentVariables | variables | stringData | extraHeaders | (?P<text>contents?|manifest) )
            \\*["']? \x20* [:=] \x20* (?P<opening> [\[{] | \\*" | (?:\|[-+]?)?\\+n | <<-?\w+ | [^\s|>] )
            | /(?:machine/env|machine/files/\d+/content) [^"\s]* \\*", \x20? \\*"value\\*": \x20? (?P<patch> [\[{] | \\*" )"#;
        RegexBuilder::new(pattern).unicode(false).build().ok()
    });
    let mut resume = 0;
    for captures in OPENINGS.iter().flat_map(|regex| regex.captures_iter(text.as_bytes())) {
        let Some(opening) = captures.name("opening").or(captures.name("patch")) else { continue };
        let (at, start) = (captures.get_match().start(), opening.end());
        let (Some(mark), true) = (text.get(opening.range()), at >= resume) else { continue };
        let before = &text[text.ceil_char_boundary(at.saturating_sub(600))..at];
        let is_text = captures.name("text").is_some();
        let is_config = || {
            ["files", "Files", "nlineManifest", "EtcFileConfig"]
                .iter()
                .any(|key| before.match_indices(key).any(|(at, _)| !before[..at].ends_with("pro")))
        };
        let is_patch = captures.name("patch").is_some();
        if !(is_patch || super::found::starts_word(text, at)) || (is_text && !is_config()) {
            continue;
        }
        let line = &text[..line_end(text, start)];
        let value = match mark {
            // On a line of its own, indented JSON is left to the reader of indents.
            "[" | "{" if line.len() == start && !text[at..start].contains('=') => continue,
            "[" | "{" => start..closing_bracket(text, start),
            _ if mark.ends_with("\\n") => start..closing_quote(line, start, "\""),
            _ if !is_text && !is_patch => continue,
            _ if mark.ends_with('"') => start..closing_quote(line, start, mark),
            _ if mark.starts_with("<<") => {
                start..text[start..].find(mark.trim_start_matches(['<', '-'])).map_or(start, |end| start + end)
            }
            _ if before.rsplit('\n').next().is_some_and(|line| line.contains('{')) => {
                opening.start()..line[start..].find([',', '}']).map_or(line.len(), |end| start + end)
            }
            _ => continue,
        };
        resume = value.end;
        found.extend(without_line_breaks(text, value).map(|part| (part, Kind::Part)));
    }
}

/// The end of the line, if the bracket is not closed soon.
fn closing_bracket(text: &str, inside: usize) -> usize {
    const FARTHEST: usize = 16 * 1024;
    let mut depth = 1;
    let is_closing = |byte: &u8| {
        depth += i32::from(matches!(byte, b'[' | b'{')) - i32::from(matches!(byte, b']' | b'}'));
        depth == 0
    };
    text.as_bytes()[inside..]
        .iter()
        .take(FARTHEST)
        .position(is_closing)
        .map_or_else(|| line_end(text, inside), |length| inside + length)
}

fn closing_quote(line: &str, inside: usize, quote: &str) -> usize {
    let mut quotes = line[inside..].match_indices(quote).map(|(at, _)| inside + at);
    quotes.find(|at| !line[inside..*at].ends_with('\\')).unwrap_or(line.len())
}
