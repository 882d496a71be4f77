//! `talosdiag signatures list` and `show`.

use std::io::{self, Write};

use serde_json::json;

use super::terminal::{BOLD, DIM, Page, Terminal};
use crate::signature::{Audience, Captures, Database, Signature, Suspect, fill, with_procedures};
use crate::text::inert_line;

fn filled(text: &str) -> String {
    fill(text, &Captures::new())
}

/// For any node, with the procedures that it names.
fn whole_fix(fix: &str) -> String {
    let anyone = Audience::default();
    filled(&with_procedures(&anyone.tailor(fix), &anyone))
}

fn by_id(database: &Database) -> Vec<&Signature> {
    let mut signatures: Vec<_> = database.signatures.iter().collect();
    signatures.sort_by_key(|signature| &signature.id);
    signatures
}

pub fn signature_table(database: &Database, out: &mut dyn Write) -> io::Result<()> {
    let width = database.signatures.iter().map(|signature| signature.id.len().min(60)).max().unwrap_or(0);
    by_id(database).iter().try_for_each(|signature| {
        writeln!(
            out,
            "{:width$}  {:8}  {}",
            signature.id,
            signature.severity.to_string(),
            inert_line(&filled(&signature.title))
        )
    })
}

pub fn signature_json(database: &Database, out: &mut dyn Write) -> io::Result<()> {
    let of_suspect = |suspect: &Suspect| json!({ "name": filled(&suspect.name), "cause": filled(&suspect.cause), "fix": whole_fix(&suspect.fix) });
    let row = |signature: &Signature| {
        json!({
            "id": signature.id, "title": filled(&signature.title), "severity": signature.severity, "harmless": signature.harmless,
            "cause": filled(&signature.cause), "fix": whole_fix(&signature.fix), "links": signature.links, "explains": signature.explains,
            "area": signature.area, "aliases": signature.aliases, "suspects": signature.all_suspects().map(of_suspect).collect::<Vec<_>>(),
            "literals": signature.conditions().flat_map(|(_, condition)| condition.contains.iter()).collect::<Vec<_>>(),
            "matches": signature.matches.iter().flat_map(|condition| condition.contains.iter()).collect::<Vec<_>>(),
        })
    };
    super::json(&by_id(database).into_iter().map(row).collect::<Vec<_>>(), out)
}

pub fn signature_page(signature: &Signature, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page::new(terminal);
    page.paragraph("", &filled(&signature.title), BOLD);
    let traits = [
        (signature.harmless, ", harmless"),
        (signature.startup, ", expected during start-up"),
        (signature.general, ", general"),
    ];
    let traits: String = traits.into_iter().filter_map(|(has, words)| has.then_some(words)).collect();
    page.paragraph("", &format!("{} ({}{traits})", signature.id, signature.severity), DIM);
    page.blank();
    let mut rows = vec![("Cause:    ", filled(&signature.cause)), ("Fix:      ", whole_fix(&signature.fix))];
    for suspect in signature.all_suspects() {
        rows.push(("Suspect:  ", format!("{}. {}", filled(&suspect.name), whole_fix(&suspect.fix))));
    }
    for advice in &signature.advice {
        let limits = [
            advice.tool.map(|tool| format!("{tool:?}")),
            advice.versions.as_ref().map(|range| format!("Talos {range}")),
        ];
        let limits: Vec<String> = limits.into_iter().flatten().collect();
        let texts: Vec<String> =
            advice.cause.iter().map(|cause| filled(cause)).chain(advice.fix.as_deref().map(whole_fix)).collect();
        rows.push(("Variant:  ", format!("With {}: {}", limits.join(" and "), texts.join(" "))));
    }
    for condition in &signature.matches {
        rows.extend(
            condition
                .contains
                .iter()
                .cloned()
                .chain(condition.resource.iter().map(|name| format!("the resource {name}")))
                .map(|text| ("Matches:  ", text)),
        );
    }
    rows.push(("Aliases:  ", signature.aliases.join(", ")));
    rows.push(("Explains: ", signature.explains.join(", ")));
    rows.iter().filter(|(_, text)| !text.is_empty()).for_each(|(lead, text)| page.advice(lead, text));
    page.write(out)?;
    // Unwrapped, so that they can be clicked.
    signature.links.iter().try_for_each(|link| writeln!(out, "Link:     {}", inert_line(link)))
}
