//! What the report says from knowing Talos itself: its parts, its source and its releases.

use schemars::JsonSchema;
use semver::Version;
use serde::Serialize;

/// Where an error comes from.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Provenance {
    /// What wrote the line. Of findings, only a general one about a Talos controller has it.
    pub component: Option<Component>,
    /// Only with `--source`, for an unrecognised error or a general finding that Talos may have printed.
    pub source: Option<Printed>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Component {
    pub kind: ComponentKind,
    pub name: String,
    /// One sentence.
    pub does: &'static str,
    /// Shows more. What the input does not tell, or a shell would interpret, stands as `<name>`.
    pub command: String,
    /// A Talos controller's source file: at the node's version, or else at the nearest that is known to have it.
    pub link: Option<String>,
    /// For the placeholders in the command, which are filled after masking.
    #[serde(skip)]
    pub values: crate::signature::Captures,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ComponentKind {
    Controller,
    Service,
    Pod,
    Kernel,
}

/// The places in Talos's source that print a message.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Printed {
    /// The tag that was searched. A notice says so when it is not the node's.
    pub tag: String,
    /// The index of the evidence that holds the message.
    pub evidence: usize,
    /// One for each link of the error chain that was found, outermost first. Links from libraries have none.
    pub sites: Vec<Site>,
    /// The `fix:` commits to those files in later releases, earliest release first.
    pub fixes: Vec<Fix>,
    /// Further such commits, which are not listed.
    pub fixes_omitted: usize,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Site {
    pub file: String,
    pub line: usize,
    /// The string in the source.
    pub format: String,
    /// A few other places that fit as well, each as `FILE:LINE`.
    pub alternatives: Vec<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Fix {
    pub commit: String,
    /// The lowest later tag that has it.
    pub release: String,
    pub subject: String,
    pub file: String,
}

/// A Talos version of the input, against the table of releases that talosdiag was built with.
#[derive(Serialize, JsonSchema)]
pub struct ReleaseNote {
    #[schemars(with = "String")]
    #[serde(serialize_with = "as_tag")]
    pub talos: Version,
    /// The table's newest patch of that release, if it is a later one. `null` does not mean that there is none.
    pub later_patch: Option<String>,
    /// The date on which community support ended, if the table has it.
    pub support_ended: Option<&'static str>,
    /// The date of the table's last tag.
    pub known_until: &'static str,
    pub text: String,
}

fn as_tag<S: serde::Serializer>(version: &Version, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("v{version}"))
}
