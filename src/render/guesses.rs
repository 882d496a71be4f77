//! Possible matches and a short paste's unmatched lines, for a terminal.

use super::terminal::{BOLD, DIM, PLAIN, Page};
use crate::redact::Report;
use crate::report::Evidence;

impl Report {
    /// The unmatched lines, less those of the first `shown` ongoing errors, which the summary has named already.
    pub(super) fn unmatched_besides_errors(&self, shown: usize) -> Vec<&Evidence> {
        let quoted =
            || self.unknown.iter().filter(|unknown| unknown.ongoing).take(shown).flat_map(|unknown| &unknown.evidence);
        let is_quoted = |line: &Evidence| quoted().any(|quote| (&quote.path, quote.line) == (&line.path, line.line));
        self.unmatched.iter().filter(|line| !is_quoted(line)).collect()
    }
}

impl Page {
    /// The first `explained` guesses come with their advice.
    pub(super) fn guesses(&mut self, report: &Report, explained: usize, listed: usize) {
        for (index, guess) in report.possible.iter().take(listed).enumerate() {
            if index == 0 {
                self.blank();
                self.paragraph("", "Possible matches (guesses, not findings)", BOLD);
            }
            self.paragraph("?  ", &format!("{} [{}; {}]", guess.title, guess.label(), guess.id), PLAIN);
            if index >= explained {
                continue;
            }
            for evidence in &guess.evidence {
                self.paragraph("   Line:  ", &format!("{}: {}", evidence.place(), evidence.glimpse(240)), DIM);
            }
            self.paragraph("   But:   ", &guess.mismatch, DIM);
            self.advice("   Cause: ", &guess.cause);
            self.advice("   Fix:   ", &guess.fix);
        }
    }

    pub(super) fn unmatched(&mut self, lines: &[&Evidence], listed: usize, bytes: usize) {
        if lines.is_empty() {
            return;
        }
        self.blank();
        self.paragraph("", "Lines that no signature matches", BOLD);
        for line in lines.iter().take(listed) {
            self.paragraph(&format!("{:>3}  ", line.line), &line.glimpse(bytes), PLAIN);
        }
        if lines.len() > listed {
            self.paragraph("     ", &format!("and {} more", lines.len() - listed), DIM);
        }
    }
}
