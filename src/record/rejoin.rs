//! Turns pasted rows back into the lines that were logged, a batch at a time.

use super::cuts::{self, Cuts, Joint};
use super::lines::MAX_LINE_BYTES;
use super::opening;
use super::row::Row;
use super::{exports, indented, margin, shape, wraps};

/// A batch ends where a record starts after this many rows or bytes, and anywhere after twice as many.
const BATCH: (usize, usize) = (256, 128 * 1024);
pub const MAX_JOINED_BYTES: usize = MAX_LINE_BYTES / 16;

#[derive(Default)]
pub struct Rejoiner {
    rows: Vec<Row>,
    bytes: usize,
    cuts: Cuts,
}

impl Rejoiner {
    pub fn push(&mut self, row: Row, emit: &mut impl FnMut(Row)) {
        let is_past = |times: usize| self.rows.len() >= times * BATCH.0 || self.bytes >= times * BATCH.1;
        if is_past(1) && (is_past(2) || shape::is_break(&row.text) || shape::starts_record(&row.text)) {
            self.flush(emit);
        }
        self.bytes += row.text.len();
        self.rows.push(row);
    }

    pub fn flush(&mut self, emit: &mut impl FnMut(Row)) {
        self.bytes = 0;
        // Most batches of a large log are whole records and nothing else.
        if !self.rows.iter().all(|row| opening::is_bare_record(&row.text)) {
            // A terminal may have cut the text before it got its margin, or after.
            self.join();
            if margin::remove(&mut self.rows) {
                self.join();
            }
        }
        self.rows.drain(..).for_each(emit);
    }

    fn join(&mut self) {
        let joints = self.cuts.joints(&texts(&self.rows));
        self.join_cuts(&joints);
        self.rows.iter_mut().for_each(|row| row.text.truncate(row.text.trim_end().len()));
        self.gather_json();
        let lines = texts(&self.rows);
        let paragraphs = lines.split(|line| shape::is_break(line));
        let joints: Vec<_> = paragraphs.flat_map(|lines| wraps::joints(lines).into_iter().chain([None])).collect();
        self.apply(&joints, |_, text| text.trim_start());
    }

    fn join_cuts(&mut self, joints: &[Option<Joint>]) {
        let lines = texts(&self.rows);
        let indents = |lines: &[&str]| std::iter::repeat_n(cuts::common_indent(lines), lines.len() + 1);
        let indents: Vec<_> = lines.split(|line| shape::is_break(line)).flat_map(indents).collect();
        self.apply(joints, |at, text| &text[indents[at]..]);
    }

    fn apply(&mut self, joints: &[Option<Joint>], own_part: impl Fn(usize, &str) -> &str) {
        if joints.iter().all(Option::is_none) {
            return;
        }
        let mut joined: Vec<Row> = Vec::new();
        for (at, row) in self.rows.drain(..).enumerate() {
            let has_room = |line: &&mut Row| line.text.len() < MAX_JOINED_BYTES && line.node == row.node;
            let Some((joint, line)) = joints[at].zip(joined.last_mut().filter(has_room)) else {
                joined.push(row);
                continue;
            };
            if joint == Joint::Spaced {
                line.text.truncate(line.text.trim_end().len());
                line.text.push(' ');
                line.last_wrap = line.text.len();
            }
            line.text.push_str(own_part(at, &row.text));
            if joints.get(at + 1).is_none_or(Option::is_none) {
                exports::open_in_place(line);
            }
        }
        self.rows = joined;
    }

    fn gather_json(&mut self) {
        let lines = texts(&self.rows);
        let (mut records, mut at) = (Vec::new(), 0);
        while at < lines.len() {
            let record = indented::gather(&lines[at..]);
            let count = record.as_ref().map_or(1, |(_, count)| *count);
            records.extend(record.map(|(text, _)| (at, count, text)));
            at += count;
        }
        for (at, count, text) in records.into_iter().rev() {
            self.rows[at].text = text;
            self.rows.drain(at + 1..at + count);
        }
    }
}

fn texts(rows: &[Row]) -> Vec<&str> {
    rows.iter().map(|row| row.text.as_str()).collect()
}
