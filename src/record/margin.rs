//! What stands to the left of pasted lines: `grep`'s file names and numbers, Markdown's quote marks, and boxes.

use super::row::Row;
use super::{grep, klog, unwrap};

/// Tells whether any row had a margin.
pub fn remove(rows: &mut [Row]) -> bool {
    let had_quotes = remove_quotes_and_boxes(rows);
    grep::remove_margins(rows) || had_quotes
}

fn remove_quotes_and_boxes(rows: &mut [Row]) -> bool {
    let mut has_margins = false;
    // The `>` that ends a klog block is no quote mark.
    let mut marks_before_block = None;
    for row in rows {
        let (mut text, mut marks) = (row.text.as_str(), 0);
        while let Some(rest) =
            text.trim_start().strip_prefix('>').filter(|rest| rest.is_empty() || rest.starts_with([' ', '>']))
            && marks_before_block != Some(marks)
        {
            (text, marks) = (rest.strip_prefix(' ').unwrap_or(rest), marks + 1);
        }
        let is_inside = (text.is_empty() || text.starts_with([' ', '\t'])) && !text.trim_start().starts_with('>');
        marks_before_block =
            if klog::opens_block(text.as_bytes()) { Some(marks) } else { marks_before_block.filter(|_| is_inside) };
        let text = unwrap::unbox(text);
        if text.len() < row.text.len() {
            row.text = text.to_owned();
            has_margins = true;
        }
    }
    has_margins
}
