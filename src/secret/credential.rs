//! The credentials that an input can hold, so that the user can be told what to rotate before or after posting it.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::outline::Row;
use crate::text::STAND_IN_PREFIX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Credential {
    AuthorityKey,
    TalosconfigKey,
    KubeconfigKey,
    MachineToken,
    BootstrapToken,
    ClusterSecret,
    EncryptionSecret,
    JoinToken,
    PrivateKey,
    Password,
}

use Credential::*;

impl Credential {
    /// What makes a log line worth a look.
    pub const LOG_MARKERS: [&str; 2] = ["jointoken", "PRIVATE KEY-----"];
    pub const SHORTEST: usize = 6;

    /// What it is, and what to do once it has been posted.
    pub fn described(self) -> (&'static str, &'static str) {
        match self {
            AuthorityKey => (
                "the key of one of the cluster's certificate authorities or service accounts",
                "run talosctl rotate-ca for the Talos and Kubernetes authorities, and replace the etcd, aggregator and service account keys in the machine configs",
            ),
            TalosconfigKey => (
                "a talosconfig's client key",
                "run talosctl rotate-ca --talos=true --kubernetes=false, since one certificate cannot be revoked",
            ),
            KubeconfigKey => (
                "a kubeconfig's client key",
                "run talosctl rotate-ca --talos=false --kubernetes=true, since one certificate cannot be revoked",
            ),
            MachineToken => (
                "the machine token, with which a node gets its Talos API certificate",
                "set a new machine.token on every node",
            ),
            BootstrapToken => (
                "the cluster's bootstrap token",
                "set a new cluster.token on every node and delete the old bootstrap-token Secret in kube-system",
            ),
            ClusterSecret => {
                ("the cluster secret, which is also KubeSpan's preshared key", "set a new cluster.secret on every node")
            }
            EncryptionSecret => (
                "the key that encrypts Kubernetes Secrets in etcd",
                "treat each etcd snapshot as readable, and encrypt the Secrets again under a new key",
            ),
            JoinToken => ("an Omni or SideroLink join token", "revoke that token in Omni"),
            PrivateKey => ("a private key", "replace that key and revoke its certificates"),
            Password => ("a password or token", "change it at the service that it opens"),
        }
    }

    /// As the catalogue of resource types names it.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "cluster-secret" => ClusterSecret,
            "bootstrap-token" => BootstrapToken,
            "machine-token" => MachineToken,
            "join-token" => JoinToken,
            "private-key" => PrivateKey,
            "encryption-secret" => EncryptionSecret,
            "password" => Password,
            _ => return None,
        })
    }

    pub fn in_log(message: &str) -> Option<Self> {
        static MARKERS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["jointoken=", "-----BEGIN "].map(Finder::new));
        // Neither marker fits in most values of a resource.
        if message.len() < "jointoken=".len() + Self::SHORTEST {
            return None;
        }
        let after = |marker: &Finder| message.get(marker.find(message.as_bytes())? + marker.needle().len()..);
        if after(&MARKERS[0]).is_some_and(is_real) {
            return Some(JoinToken);
        }
        (after(&MARKERS[1]).is_some() && message.contains("PRIVATE KEY-----")).then_some(PrivateKey)
    }

    /// In a resource, a machine config, `secrets.yaml`, a talosconfig or a kubeconfig. `reviewed` is what the catalogue
    /// says of the field.
    pub fn in_field(reviewed: Option<Self>, [grandparent, parent]: [&str; 2], row: &Row) -> Option<Self> {
        const AUTHORITIES: [&str; 9] = [
            "ca",
            "issuingCA",
            "aggregatorCA",
            "serviceAccount",
            "os",
            "etcd",
            "k8s",
            "k8saggregator",
            "k8sserviceaccount",
        ];
        let variable = || row.is_item.then(|| row.scalar().split_once('='))?.filter(|(name, _)| !name.contains(' '));
        let Some((key, value)) = row.key.map(|key| (key, row.scalar())).or_else(variable) else {
            return Self::in_log(row.value);
        };
        let ends_with = |word: &str| {
            key.get(key.len().saturating_sub(word.len())..).is_some_and(|end| end.eq_ignore_ascii_case(word))
        };
        let by_name = match (parent, key) {
            (_, "key") if grandparent == "contexts" => Some(TalosconfigKey),
            (_, "key") if AUTHORITIES.contains(&parent) => Some(AuthorityKey),
            ("issuer", "privateKey") => Some(AuthorityKey),
            (_, "client-key-data") => Some(KubeconfigKey),
            ("machine" | "trustdinfo", "token") => Some(MachineToken),
            ("cluster", "token") | (_, "bootstraptoken" | "token-secret") => Some(BootstrapToken),
            ("cluster", "secret") | (_, "clusterSecret") => Some(ClusterSecret),
            _ if ends_with("EncryptionSecret") => Some(EncryptionSecret),
            _ => reviewed,
        };
        let by_ending = || match (parent, key) {
            _ if ends_with("joinToken") || key == "uniqueToken" => Some(JoinToken),
            ("clientIdentity", "key") | (_, "tls.key" | "ca.key" | "privateKey") => Some(PrivateKey),
            _ if value.contains(' ') && !ends_with("passphrase") && key != "Authorization" => None,
            (_, "auth" | "Authorization") => Some(Password),
            _ => ["password", "passphrase", "token", "authkey"].into_iter().any(ends_with).then_some(Password),
        };
        by_name.or_else(by_ending).filter(|_| is_real(value)).or_else(|| Self::in_log(row.value))
    }
}

/// Not empty, a flag, a reference, an unset WireGuard key, or already hidden.
fn is_real(value: &str) -> bool {
    let value = value.trim_matches([' ', '"', '\'']);
    value.len() >= Credential::SHORTEST
        && !value.starts_with(['<', '*', '$', '{', '/', '#'])
        && !value.starts_with(STAND_IN_PREFIX)
        && !value.starts_with("AAAAAAAAAAAAAAAA")
}
