//! The style and script that every page carries, and the policy that lets nothing else run or load.

use base64::Engine;
use sha2::{Digest, Sha256};

const STYLE: &str = concat!(
    include_str!("../../templates/page.css"),
    include_str!("../../templates/finding.css"),
    include_str!("../../templates/timeline.css"),
);
const SCRIPT: &str = concat!(
    include_str!("../../templates/data.js"),
    include_str!("../../templates/axis.js"),
    include_str!("../../templates/address.js"),
    include_str!("../../templates/filter.js"),
    include_str!("../../templates/lanes.js"),
    include_str!("../../templates/shapes.js"),
    include_str!("../../templates/panel.js"),
    include_str!("../../templates/timeline.js"),
    include_str!("../../templates/copy.js"),
    include_str!("../../templates/page.js"),
);

pub struct Assets {
    pub style: String,
    pub script: String,
    pub policy: String,
}

impl Assets {
    pub fn new() -> Self {
        // A browser hashes the text with plain line feeds, whatever a Windows checkout made of them.
        let (style, script) = (STYLE.replace('\r', ""), SCRIPT.replace('\r', ""));
        let hash = |text: &str| base64::engine::general_purpose::STANDARD.encode(Sha256::digest(text));
        let policy = format!(
            "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'; base-uri 'none'; form-action 'none'",
            hash(&style),
            hash(&script)
        );
        Self { style, script, policy }
    }
}
