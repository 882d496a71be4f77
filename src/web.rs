//! What the web page's worker calls. It exists only in WebAssembly, and is no part of the library's interface.

use serde_json::json;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::analysis::Analyser;
use crate::input::{Access, Identities, Input};
use crate::redact::{Masker, Report, write_copy};
use crate::render::{self, Format, masked_counts, unreviewed_note};
use crate::signature::Database;
use crate::text::counted;
use crate::vocabulary::Redact;

type Outcome<T> = Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = onEntry)]
    fn on_entry();
    #[wasm_bindgen(js_name = onPanic)]
    fn on_panic(message: &str);
}

/// The inputs of one run.
#[wasm_bindgen]
pub struct Job {
    files: Vec<(String, Vec<u8>)>,
    level: Redact,
    access: Access,
}

/// A bundle that is safe to attach.
#[wasm_bindgen]
pub struct MaskedCopy {
    zip: Vec<u8>,
    summary: String,
}

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(constructor)]
    pub fn new(level: &str) -> Outcome<Job> {
        // A panic and a lack of memory end in the same trap, and only this tells them apart.
        std::panic::set_hook(Box::new(|panic| on_panic(&panic.to_string())));
        let level = match level {
            "standard" => Redact::Standard,
            "strict" => Redact::Strict,
            "none" => Redact::None,
            _ => return Err(JsError::new("the level of masking must be standard, strict or none")),
        };
        Ok(Self { files: Vec::new(), level, access: Access::default() })
    }

    pub fn add(&mut self, name: String, data: Vec<u8>) {
        self.files.push((name, data));
    }

    pub fn unlock(&mut self, key: &[u8], passphrase: &str) -> Outcome<()> {
        self.access.identities = Identities::of_key(key, passphrase)?;
        Ok(())
    }

    /// The report in each format, with what the page shows around it, as JSON.
    pub fn analyse(self) -> Outcome<String> {
        let database = Database::builtin()?;
        let analyser = Analyser { access: self.access, on_entry: &|| on_entry(), ..Analyser::new(&database) };
        let report = Report::of(analyser.draft(&inputs(&self.files), self.level)?);
        let written = |format| -> Outcome<String> {
            let mut bytes = Vec::new();
            render::write(&report, format, &mut bytes)?;
            Ok(String::from_utf8(bytes)?)
        };
        let analysis = json!({
            "html": written(Format::Html)?, "markdown": written(Format::Markdown)?, "json": written(Format::Json)?,
            "credentials": report.credential_places(), "notices": report.notices,
        });
        Ok(analysis.to_string())
    }

    /// What `talosdiag redact` makes of the only input.
    pub fn mask(self) -> Outcome<MaskedCopy> {
        let inputs = inputs(&self.files);
        let ([input], Redact::Standard | Redact::Strict) = (inputs.as_slice(), self.level) else {
            return Err(JsError::new("a masked copy needs one input, and standard or strict masking"));
        };
        let database = Database { signatures: Vec::new() };
        let analyser = Analyser { access: self.access, on_entry: &|| on_entry(), ..Analyser::new(&database) };
        let draft = analyser.draft(&inputs, self.level)?;
        let mut masker = Masker::for_bundle(self.level);
        masker.learn(&draft.secrets);
        let mut zip = Vec::new();
        let copied = write_copy(input, &analyser.access, &mut masker, draft.contents.complete, &mut zip)?;
        let masked = masked_counts(&masker.counts()) + &unreviewed_note(&Vec::from_iter(copied.unreviewed));
        Ok(MaskedCopy { zip, summary: format!("Copied {}. {masked}", counted(copied.entries, "file")) })
    }
}

#[wasm_bindgen]
impl MaskedCopy {
    pub fn summary(&self) -> String {
        self.summary.clone()
    }

    #[wasm_bindgen(js_name = intoZip)]
    pub fn into_zip(self) -> Vec<u8> {
        self.zip
    }
}

fn inputs(files: &[(String, Vec<u8>)]) -> Vec<Input<'_>> {
    files.iter().map(|(name, data)| Input::Bytes { name, data }).collect()
}
