//! Cuts the rows of a table into cells, by its header.

/// talosctl and kubectl put at least two spaces between columns, and at most one inside a title.
pub struct Columns(Vec<(usize, String)>);

pub struct Cells<'a>(pub Vec<(&'a str, &'a str)>);

impl Columns {
    pub fn of_header(line: &str) -> Option<Self> {
        let is_title_sign = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || " \t_-()/%".contains(c);
        if !line.trim_start().starts_with(|c: char| c.is_ascii_uppercase()) || !line.chars().all(is_title_sign) {
            return None;
        }
        let titles: Vec<_> = parts(line).map(|(at, title)| (at, title.to_owned())).collect();
        (titles.len() >= 3).then_some(Self(titles))
    }

    /// By position where the row is still aligned, since a cell can be empty; otherwise in order.
    pub fn cells<'a>(&'a self, row: &'a str) -> Cells<'a> {
        let parts: Vec<_> = parts(row).collect();
        let title_at = |at: usize| self.0.iter().find(|(start, _)| *start == at).map(|(_, title)| title.as_str());
        let aligned: Option<Vec<_>> = parts.iter().map(|&(at, cell)| Some((title_at(at)?, cell))).collect();
        let in_order = || self.0.iter().zip(&parts).map(|((_, title), (_, cell))| (title.as_str(), *cell)).collect();
        let mut cells = if parts.len() < 3 { Vec::new() } else { aligned.unwrap_or_else(in_order) };
        let empty: Vec<_> = self
            .0
            .iter()
            .filter(|(_, title)| !cells.is_empty() && cells.iter().all(|(filled, _)| filled != title))
            .collect();
        cells.extend(empty.into_iter().map(|(_, title)| (title.as_str(), "")));
        Cells(cells)
    }
}

impl<'a> Cells<'a> {
    pub fn get(&self, title: &str) -> Option<&'a str> {
        self.0
            .iter()
            .find(|(known, _)| *known == title)
            .map(|(_, cell)| *cell)
            .filter(|cell| !matches!(*cell, "" | "<none>"))
    }

    pub fn has_columns(&self, titles: &[&str]) -> bool {
        titles.iter().all(|title| self.0.iter().any(|(known, _)| known == title))
    }
}

/// The stretches between tabs and runs of spaces, with their offsets.
fn parts(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let pieces = line.split('\t').flat_map(|piece| piece.split("  ")).map(str::trim).filter(|piece| !piece.is_empty());
    pieces.map(|piece| (piece.as_ptr().addr() - line.as_ptr().addr(), piece))
}
