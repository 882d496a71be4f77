//! `docs/signatures.md`, which lists the built-in signatures by area.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::render::markdown_text;
use crate::signature::{Captures, Database, Signature, builtin_files, fill};
use crate::vocabulary::Severity;

pub fn catalogue(database: &Database) -> String {
    let files = builtin_files();
    let mut areas: BTreeMap<&str, Vec<(&Signature, Option<&str>)>> = BTreeMap::new();
    for (index, signature) in database.signatures.iter().enumerate() {
        let path = files.get(index).map(|file| file.path.as_str());
        areas
            .entry(path.and_then(|path| path.split('/').nth(1)).unwrap_or("yours"))
            .or_default()
            .push((signature, path));
    }
    let mut page = String::from(
        "# Signature catalogue\n\nWritten by `talosdiag signatures list --format markdown`. `talosdiag signatures show ID` prints a cause \
         and its fix.\nA failure is a signature of severity warning or worse.\n\n| Area | Failures | Informational or harmless |\n|---|---|---|\n",
    );
    for (area, signatures) in &areas {
        let failures = signatures.iter().filter(|(signature, _)| signature.severity >= Severity::Warning).count();
        let _ = writeln!(page, "| [{area}](#{area}) | {failures} | {} |", signatures.len() - failures);
    }
    for (area, signatures) in &areas {
        let _ = write!(page, "\n## {area}\n\n| Id | Severity | Title |\n|---|---|---|\n");
        for (signature, path) in signatures {
            let id = path.map_or_else(|| signature.id.clone(), |path| format!("[{}](../{path})", signature.id));
            let severity = if signature.harmless { "harmless".into() } else { signature.severity.to_string() };
            let _ =
                writeln!(page, "| {id} | {severity} | {} |", markdown_text(&fill(&signature.title, &Captures::new())));
        }
    }
    page
}
