//! `talosdiag redact`.

use super::arguments::{Narrowing, RedactBundle};
use super::{output, setup};
use crate::error::{Error, Result};
use crate::redact::{Masker, Report, write_copy};
use crate::render::masked_counts;
use crate::signature::Database;
use crate::text::{counted, inert_line};
use crate::vocabulary::Redact;

pub fn run(arguments: &RedactBundle) -> Result<()> {
    let (reading, target) = (&arguments.reading, &arguments.output);
    if setup::is_dash(&arguments.input) || setup::is_dash(target) {
        return Err(Error::new("redact reads its input twice and writes a zip, so both must be files, not -"));
    }
    if reading.redact == Redact::None {
        return Err(Error::new("a copy with --redact none would not be safe to attach; use standard or strict"));
    }
    output::refuse_to_overwrite(target, reading.identity.iter().chain([&arguments.input]))?;
    reading.start_threads()?;
    let database = Database { signatures: Vec::new() };
    let analyser = reading.analyser(&database, &Narrowing::default(), &[])?;
    let input = setup::input(&arguments.input);

    let mut masker = Masker::for_bundle(reading.redact);
    let (draft, entries) = setup::with_progress(|_| {
        let draft = analyser.draft(std::slice::from_ref(&input))?;
        draft.contents.teach_names(&mut masker);
        let write = |out: &mut (dyn std::io::Write + Send)| {
            let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(std::io::Error::other)?;
            one_thread
                .install(|| write_copy(&input, &analyser.access, &mut masker, draft.contents.complete, out))
                .map_err(std::io::Error::other)
        };
        output::to_file(target, write).map(|entries| (draft, entries))
    })?;
    output::tell_notices(&Report::of(draft, Redact::None));
    let path = inert_line(&target.to_string_lossy());
    output::to_stdout(|out| {
        writeln!(out, "Copied {}. {}\nCopy: {path}", counted(entries, "file"), masked_counts(&masker.counts()))
    })
}
