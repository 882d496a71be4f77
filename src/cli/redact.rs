//! `talosdiag redact`.

use std::io::{self, Write};

use super::arguments::{Narrowing, RedactBundle};
use super::{output, setup};
use crate::error::{Error, Result};
use crate::redact::{Masker, Report, write_copy};
use crate::render::{masked_counts, unreviewed_note};
use crate::signature::Database;
use crate::text::{counted, inert_line};
use crate::vocabulary::Redact;

const GITHUB_LIMIT: u64 = 25_000_000;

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
    let (draft, copied) = setup::with_progress(|_| {
        let draft = analyser.draft(std::slice::from_ref(&input), reading.redact)?;
        masker.learn(&draft.secrets);
        let write = |out: &mut (dyn Write + Send)| {
            let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(io::Error::other)?;
            one_thread
                .install(|| write_copy(&input, &analyser.access, &mut masker, draft.contents.complete, out))
                .map_err(io::Error::other)
        };
        output::to_file(target, write).map(|copied| (draft, copied))
    })?;
    output::tell_notices(&Report::of(draft));
    target.metadata().ok().and_then(|copy| size_note(copy.len())).into_iter().for_each(output::tell);
    let path = inert_line(&target.to_string_lossy());
    let masked = masked_counts(&masker.counts()) + &unreviewed_note(&Vec::from_iter(copied.unreviewed));
    output::to_stdout(|out| writeln!(out, "Copied {}. {masked}\nCopy: {path}", counted(copied.entries, "file")))
}

fn size_note(bytes: u64) -> Option<&'static str> {
    (bytes > GITHUB_LIMIT).then_some("note: the copy is over 25 MB, the most that GitHub takes as an attachment; collect fewer nodes, or attach the report")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_copy_too_large_for_github_says_so() {
        assert!(super::size_note(26_000_000).is_some_and(|note| note.contains("25 MB")));
        assert_eq!(super::size_note(24_000_000), None);
    }
}
