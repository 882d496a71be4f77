//! Columns as talosctl prints them.

use std::io::{self, Write};

use crate::text::inert_line;

/// The first row is the header.
pub fn table(rows: &[Vec<String>], out: &mut dyn Write) -> io::Result<()> {
    const WIDEST: usize = 80;
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .filter(|width| *width <= WIDEST)
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..columns).map(width).collect();
    rows.iter().try_for_each(|row| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{:width$}   ", inert_line(cell)));
        writeln!(out, "{}", cells.collect::<String>().trim_end())
    })
}
