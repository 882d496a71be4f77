//! Finds where a terminal has cut lines at its right edge, which it does even in mid-word.
//!
//! Two unrelated lines can look like one that was cut. So a width counts only when the text gives a reason to believe
//! in it, and then it holds for the whole paragraph.

use std::collections::BTreeMap;

use super::remarks::is_table_header;
use super::seam::{Seam, seam};
use super::shape::{self, NARROWEST, Nesting};

const USUAL_WIDTHS: [usize; 4] = [80, 100, 120, 132];
/// The weight of evidence at which a width is believed.
const ENOUGH: usize = 4;

/// How a line continues the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    /// With nothing between them, so that a word or a secret may lie across the two.
    Glued,
    Spaced,
}

/// Remembers the terminal's width from one paragraph to the next.
#[derive(Default)]
pub struct Cuts {
    terminal: Option<usize>,
}

/// A line that need not start anything, and what precedes it.
struct Candidate {
    index: usize,
    width_before: usize,
    seam: Seam,
    /// A quote or bracket is open at the break.
    is_open: bool,
}

impl Cuts {
    /// For each line, how it continues the one before it, if it does. Lines keep their trailing spaces.
    pub fn joints(&mut self, lines: &[&str]) -> Vec<Option<Joint>> {
        let mut joints = vec![None; lines.len()];
        let mut start = 0;
        for paragraph in lines.split(|line| shape::is_break(line)) {
            if (1..paragraph.len()).any(|at| may_continue(paragraph[at - 1], paragraph[at])) {
                self.mark(&without_padding(paragraph), &mut joints[start..]);
            }
            start += paragraph.len() + 1;
        }
        joints
    }

    fn mark(&mut self, lines: &[&str], joints: &mut [Option<Joint>]) {
        let Some(terminal) = self.width_of(lines) else { return };
        self.terminal = Some(terminal);
        let is_trimmed = !lines.iter().any(|line| line.ends_with(' '));
        let mut first = lines[0];
        for (index, (&line, &next)) in (1..).zip(lines.iter().zip(&lines[1..])) {
            let fits = shape::width(next) <= terminal && may_continue(line, next);
            joints[index] = match terminal.checked_sub(shape::width(line)).filter(|_| fits) {
                Some(0) if !shape::is_sibling(first, next) || seam(line, next) == Seam::InsideWord => {
                    Some(Joint::Glued)
                }
                // Copying drops a space in the last column.
                Some(1) if !shape::is_sibling(first, next) && !shape::starts_item(next) => {
                    (is_trimmed && !line.ends_with(['}', '.']) && !next.starts_with(' ')).then_some(Joint::Spaced)
                }
                _ => None,
            };
            if joints[index].is_none() {
                first = next;
            }
        }
    }

    fn width_of(&self, lines: &[&str]) -> Option<usize> {
        let widest = shape::widest(lines, |_| true);
        // Only a line that is the widest, or ends in mid-word, gives any evidence.
        let may_be_cut = |pair: &[&str]| {
            let is_flush = || !pair[1].starts_with(' ') && may_continue(pair[0], pair[1]);
            (pair[0].len() >= widest && (!pair[1].starts_with("  ") || shape::has_columns(pair[1])))
                || (pair[0].len() >= NARROWEST && is_flush() && seam(pair[0], pair[1]) == Seam::InsideWord)
        };
        if !lines.windows(2).any(|pair| may_be_cut(pair) && may_continue(pair[0], pair[1])) {
            return None;
        }
        let candidates = candidates(lines);
        let mut evidence: BTreeMap<usize, usize> = BTreeMap::new();
        for candidate in candidates.iter().filter(|candidate| candidate.width_before >= NARROWEST) {
            let (width, line, next) = (candidate.width_before, lines[candidate.index - 1], lines[candidate.index]);
            let is_row = shape::has_columns(line) && shape::has_columns(next);
            let has_one_space = (line.ends_with(' ') != next.starts_with(' ')) && !line.ends_with("  ");
            let is_expected = USUAL_WIDTHS.contains(&width) || self.terminal == Some(width);
            let weight = match candidate.seam {
                _ if shape::width(next) > width => 0,
                Seam::InsideWord if width >= widest || candidate.is_open => ENOUGH,
                Seam::InsideWord => ENOUGH / 2,
                _ if width < widest || shape::starts_item(next) => 0,
                _ if next.starts_with("  ") && !is_row => 0,
                _ if self.terminal == Some(width) => ENOUGH,
                _ if shape::has_columns(next) && !is_row => 0,
                Seam::Unknown if is_expected && candidate.is_open => ENOUGH,
                Seam::Unknown if shape::opens_message(next) && !has_one_space => ENOUGH / 2,
                Seam::Unknown if is_expected || candidate.is_open || is_row || has_one_space => ENOUGH,
                Seam::Unknown => ENOUGH / 2,
                Seam::BetweenWords => 0,
            };
            *evidence.entry(width).or_default() += weight;
        }
        let (terminal, weight) = evidence.into_iter().max_by_key(|(_, weight)| *weight)?;
        // Text that goes on after a shorter line was wrapped at words.
        let is_ragged = |candidate: &&Candidate| {
            let (line, next) = (lines[candidate.index - 1], lines[candidate.index]);
            let word = next.split_whitespace().next().map_or(0, shape::width);
            candidate.width_before + 1 < terminal
                && candidate.width_before + 1 + word > terminal
                && (candidate.is_open || line.ends_with(' '))
        };
        (weight >= ENOUGH * (1 + candidates.iter().filter(is_ragged).count())).then_some(terminal)
    }
}

fn may_continue(line: &str, next: &str) -> bool {
    // The rest of a header is more titles, never a row.
    let is_first_row = is_table_header(line) && next.bytes().any(|byte| byte.is_ascii_lowercase());
    !is_first_row && (!shape::starts_record(next) || shape::completes_prefix(line, next))
}

fn candidates(lines: &[&str]) -> Vec<Candidate> {
    let mut found = Vec::new();
    let (mut first, mut nesting) = (lines[0], Nesting::default());
    for (index, (&line, &next)) in (1..).zip(lines.iter().zip(&lines[1..])) {
        // Base64 comes in lines of one width, and is no record.
        let is_record = first.trim().contains([' ', '"']);
        if !may_continue(line, next) || !is_record || shape::is_sibling(first, next) {
            (first, nesting) = (next, Nesting::default());
            continue;
        }
        nesting.read(line);
        let width_before = shape::width(line);
        found.push(Candidate { index, width_before, seam: seam(line, next), is_open: nesting.is_open() });
        if shape::width(next) > width_before + 1 {
            first = next;
        }
    }
    found
}

/// Without the indent of a code block, and the spaces with which some consoles fill each row.
fn without_padding<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let indent = common_indent(lines);
    let is_filled = lines.iter().all(|line| shape::width(line) == shape::width(lines[0]));
    lines.iter().map(|line| if is_filled { line[indent..].trim_end() } else { &line[indent..] }).collect()
}

/// What a paragraph has before every line, and so before the later parts of a cut line too.
pub fn common_indent(lines: &[&str]) -> usize {
    lines.iter().map(|line| shape::indent(line)).min().unwrap_or(0)
}
