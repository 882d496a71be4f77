//! Text wrapped to a terminal's width.

use std::io::{self, Write};

use anstyle::Style;

use crate::render::words::paragraphs;
use crate::text::inert_line;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

#[derive(Clone, Copy)]
pub struct Terminal {
    pub width: usize,
    pub has_colour: bool,
}

/// Wrapped lines, kept until it is known that they fit.
pub struct Page {
    terminal: Terminal,
    lines: Vec<String>,
}

impl Page {
    pub fn new(terminal: Terminal) -> Self {
        Self { terminal: Terminal { width: terminal.width.clamp(30, 120), ..terminal }, lines: Vec::new() }
    }

    /// Later lines are indented as far as `lead` is long.
    pub fn paragraph(&mut self, lead: &str, text: &str, style: Style) {
        let style = if self.terminal.has_colour { style } else { PLAIN };
        let lines = self.wrap(lead, &inert_line(text), true);
        self.lines.extend(lines.iter().map(|line| format!("{style}{line}{style:#}")));
    }

    /// A cause or a fix, in its paragraphs. A command stays on one line, since half of one can do harm.
    pub fn advice(&mut self, lead: &str, text: &str) {
        // No inert text has it, and it is as wide as a space.
        const GLUE: &str = "\u{2028}";
        let hanging = " ".repeat(lead.chars().count());
        for (index, paragraph) in paragraphs(text).enumerate() {
            if index > 0 {
                self.blank();
            }
            let glue = |(index, part): (usize, &str)| part.replace(' ', if index % 2 == 1 { GLUE } else { " " });
            let glued = inert_line(paragraph).split('`').enumerate().map(glue).collect::<Vec<_>>().join("`");
            let lines = self.wrap(if index == 0 { lead } else { &hanging }, &glued, false);
            self.lines.extend(lines.iter().map(|line| line.replace(GLUE, " ")));
        }
    }

    fn wrap(&self, lead: &str, text: &str, breaks_words: bool) -> Vec<String> {
        let hanging = " ".repeat(lead.chars().count());
        let options = textwrap::Options::new(self.terminal.width)
            .initial_indent(lead)
            .subsequent_indent(&hanging)
            .break_words(breaks_words)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(text, options).into_iter().map(Into::into).collect()
    }

    /// The terminal itself wraps a command that is too long for it.
    pub fn rows(&self) -> usize {
        self.lines.iter().map(|line| textwrap::core::display_width(line).div_ceil(self.terminal.width).max(1)).sum()
    }

    pub fn unwrapped(&mut self, lead: &str, text: &str, style: Style) {
        let style = if self.terminal.has_colour { style } else { PLAIN };
        self.lines.push(format!("{style}{lead}{}{style:#}", inert_line(text)));
    }

    pub fn blank(&mut self) {
        self.lines.push(String::new());
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.lines.iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}
