//! Talos's terms, and the few of our own that every stage shares.

use schemars::JsonSchema;
use semver::Version;
use serde::{Deserialize, Serialize};

/// Shows a plain enum as its JSON name.
macro_rules! display_as_json {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, formatter)
            }
        }
    )*};
}
pub(crate) use display_as_json;

display_as_json!(Severity, Role, Redact, Layer);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
    Critical,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Controlplane,
    Worker,
}

/// How much of the input is masked in the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Redact {
    /// Secrets, public addresses, MACs, serial numbers and e-mail addresses
    #[default]
    Standard,
    /// Also private addresses, and host and cluster names
    Strict,
    /// Nothing
    None,
}

/// A part of a node that can fail, after those that it stands on. `data/layers.toml` says how they depend on each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    Hardware,
    Disk,
    Filesystem,
    Memory,
    Config,
    Link,
    Address,
    Route,
    Dns,
    Time,
    Volumes,
    Images,
    Cri,
    Kubelet,
    Etcd,
    StaticPods,
    Endpoint,
    Registered,
    Cni,
    Ready,
    Controllers,
    Pods,
}

impl Layer {
    /// Whether it lies on the path to Ready.
    pub fn is_step(self) -> bool {
        (Layer::Config..=Layer::Ready).contains(&self)
    }
}

/// A Talos or Kubernetes version, as its tag writes it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release {
    /// A pre-release counts as the release that it leads to.
    pub version: Version,
    pub tag: String,
}

impl Release {
    /// The tag of `registry/name:v1.2.3@sha256:…`.
    pub fn of_image(image: &str) -> Option<Self> {
        Self::parse(image.split('@').next()?.rsplit_once(':')?.1)
    }

    /// From `Talos (v1.2.3)`.
    pub fn of_system(name: &str) -> Option<Self> {
        Self::parse(name.strip_prefix("Talos (")?.strip_suffix(')')?)
    }

    pub fn parse(tag: &str) -> Option<Self> {
        let version = Version::parse(tag.trim_start_matches('v').split(['-', '+']).next()?).ok()?;
        Some(Self { version, tag: tag.into() })
    }
}

/// The program or table behind one of a node's files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    Dmesg,
    ControllerRuntime,
    DnsCache,
    Machined,
    Apid,
    Kubelet,
    /// Any other service of Talos itself.
    Service(String),
    /// With its `ext-`.
    Extension(String),
    /// With its `pod/`.
    Pod(String),
    /// A `.state` file.
    ServiceEvents,
    Summary,
    Mounts,
    Processes,
    Io,
}

impl Source {
    pub fn named(name: &str) -> Self {
        use Source::*;
        let fixed = [
            Dmesg,
            ControllerRuntime,
            DnsCache,
            Machined,
            Apid,
            Kubelet,
            ServiceEvents,
            Summary,
            Mounts,
            Processes,
            Io,
        ];
        fixed.into_iter().find(|source| source.name() == name).unwrap_or_else(|| match name {
            _ if name.starts_with("pod/") => Pod(name.into()),
            _ if name.starts_with("ext-") => Extension(name.into()),
            _ => Service(name.into()),
        })
    }

    /// As a signature's `sources` writes it.
    pub fn name(&self) -> &str {
        match self {
            Source::Dmesg => "dmesg",
            Source::ControllerRuntime => "controller-runtime",
            Source::DnsCache => "dns-resolve-cache",
            Source::Machined => "machined",
            Source::Apid => "apid",
            Source::Kubelet => "kubelet",
            Source::ServiceEvents => "state",
            Source::Summary => "summary",
            Source::Mounts => "mounts",
            Source::Processes => "processes",
            Source::Io => "io",
            Source::Service(name) | Source::Extension(name) | Source::Pod(name) => name,
        }
    }

    pub fn program(&self) -> &str {
        self.name().trim_start_matches("pod/")
    }

    pub fn is_pod(&self) -> bool {
        matches!(self, Source::Pod(_))
    }

    /// Not part of Talos, so its clock and its words say nothing about the node's own life.
    pub fn is_workload(&self) -> bool {
        matches!(self, Source::Pod(_) | Source::Extension(_))
    }

    /// Whether this is the log of the named service or pod. Up to Talos 1.11 a pod's log is named after its container,
    /// which usually starts the pod's name.
    pub fn is_log_of(&self, subject: &str) -> bool {
        let pod = subject.strip_prefix("kube-system/").unwrap_or(subject);
        let is_pod = |name: &str| pod.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
        match self {
            Source::Pod(_) => is_pod(self.program()) || (self.program() == "cilium-agent" && is_pod("cilium")),
            _ => self.name() == subject,
        }
    }
}
