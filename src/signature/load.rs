//! Reads signature files, and words each fault with its file, line and field.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use toml::de::{DeTable, DeValue};

use super::language::FORMAT;
use super::{Signature, validate};
use crate::error::{Error, Result};
use crate::{embedded, text};

/// The texts and patterns that the built-in conditions look for.
pub static MATCHED_TEXT: LazyLock<String> = LazyLock::new(|| embedded::text!("matched"));

#[derive(Clone)]
pub struct SignatureFile {
    pub path: String,
    pub text: String,
}

/// The built-in signatures as written, in the database's order.
pub fn builtin_files() -> Vec<SignatureFile> {
    let all = embedded::text!("sources");
    let files = all.split('\0').filter_map(|file| file.split_once('\n'));
    files.map(|(path, text)| SignatureFile { path: path.into(), text: text.into() }).collect()
}

/// Every `.toml` file below `folder`, or that file itself.
pub fn read_folder(folder: &Path) -> Result<Vec<SignatureFile>> {
    let mut files = Vec::new();
    // Editors and macOS leave hidden copies beside a file.
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let path =
            entry.map_err(|error| Error::about(folder.display(), std::io::Error::from(error).kind()))?.into_path();
        if path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let mut text = String::new();
            std::fs::File::open(&path)
                .and_then(|file| text::decoded(file).read_to_string(&mut text))
                .map_err(|error| Error::about(path.display(), format!("{error}; save it as UTF-8")))?;
            files.push(SignatureFile {
                path: path.display().to_string(),
                text: text.replace("\r\n", "\n").replace('\r', "\n"),
            });
        }
    }
    Ok(files)
}

/// The signature, or every fault that keeps it from being used.
pub fn parse(file: &SignatureFile) -> std::result::Result<Signature, Vec<String>> {
    let signature: Signature = toml::from_str(&file.text).map_err(|error| vec![file.toml_fault(&error)])?;
    let faults: Vec<_> =
        validate::faults(&signature).iter().map(|(field, message)| file.fault(field, message)).collect();
    if faults.is_empty() { Ok(signature) } else { Err(faults) }
}

impl SignatureFile {
    /// `field` is a dotted path such as `match.0.regex`.
    pub fn fault(&self, field: &str, message: &str) -> String {
        let mut offset = 0;
        if let Ok(table) = DeTable::parse(&self.text) {
            let root = DeValue::Table(table.into_inner());
            let mut value = &root;
            for step in field.split('.') {
                let Some(inner) = step.parse::<usize>().map_or_else(|_| value.get(step), |index| value.get(index))
                else {
                    break;
                };
                (offset, value) = (inner.span().start, inner.get_ref());
            }
        }
        let names: Vec<_> = field.split('.').filter(|step| step.parse::<usize>().is_err()).collect();
        format!("{}:{}: {}: {message}", self.path, self.line_at(offset), names.join("."))
    }

    fn line_at(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
    }

    fn toml_fault(&self, error: &toml::de::Error) -> String {
        let format = toml::from_str::<toml::Table>(&self.text).ok().and_then(|table| table.get("format")?.as_integer());
        if format.is_some_and(|format| format > FORMAT.into()) {
            return self.fault("format", validate::NEWER_FORMAT);
        }
        let line = self.line_at(error.span().map_or(0, |span| span.start));
        let source_line = self.text.lines().nth(line - 1).unwrap_or_default();
        let message = error.message().trim();
        // serde quotes the word that it found, then the ones that it expected.
        let mut quoted = message.split('`').skip(1).step_by(2);
        let (field, message) = match quoted.next() {
            Some(found) if message.starts_with("missing field") => (found, "this is missing; add it".into()),
            Some(found) if message.starts_with("unknown ") => {
                let problem = message.split(", expected").next().unwrap_or(message);
                (key_of(source_line), format!("{problem}{}", text::suggestion(found, quoted)))
            }
            _ if source_line.contains('\u{a0}') => {
                (key_of(source_line), "a no-break space stands here; retype it as a space".into())
            }
            _ if source_line.starts_with("```") => ("```", "this is a Markdown fence; remove it".into()),
            _ if message.contains("escape") => {
                (key_of(source_line), format!("{message}; put a regex in single quotes"))
            }
            _ => (key_of(source_line), message.into()),
        };
        format!("{}:{line}: {field}: {message}", self.path)
    }
}

fn key_of(line: &str) -> &str {
    line.split('=').next().unwrap_or_default().trim_matches([' ', '\t', '[', ']'])
}
