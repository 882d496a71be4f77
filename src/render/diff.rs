//! `talosdiag diff`: the facts in which the nodes differ, as a table.

use std::io::{self, Write};

use super::table::table;
use crate::redact::Report;
use crate::text::counted;

pub fn differences(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if report.differences.is_empty() {
        let nodes = counted(report.nodes.len(), "node");
        return writeln!(
            out,
            "The input shows {nodes}, {}.",
            if report.nodes.len() > 1 { "and no fact in which they differ" } else { "so there is nothing to compare" }
        );
    }
    let mut rows = vec![["FACT", "VALUE", "NODES"].map(String::from).to_vec()];
    for difference in &report.differences {
        let names = std::iter::once(difference.name.clone()).chain(std::iter::repeat(String::new()));
        rows.extend(names.zip(difference.variants()).map(|(name, (value, nodes))| vec![name, value, nodes]));
    }
    table(&rows, out)
}
