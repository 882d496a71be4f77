//! Lines that own their text, so that another thread can take them.

use crate::record::Line;

const BYTES: usize = 60 * 1024;

#[derive(Default)]
pub struct Batch {
    text: Vec<u8>,
    /// The lines' quotes and nodes.
    labels: String,
    lines: Vec<Held>,
}

struct Held {
    /// All that borrows nothing.
    line: Line<'static>,
    length: usize,
    /// The lengths of its quote and its node.
    labels: [Option<usize>; 2],
}

impl Batch {
    /// Gives the batch away once it is full.
    pub fn push(&mut self, line: Line) -> Option<Self> {
        let Line { number, text, quote, node, stamp, check, follows_reboot, is_setting } = line;
        self.text.extend_from_slice(text);
        self.labels.extend(quote.into_iter().chain(node));
        self.lines.push(Held {
            line: Line { number, stamp, check, follows_reboot, is_setting, ..Line::default() },
            length: text.len(),
            labels: [quote, node].map(|label| label.map(str::len)),
        });
        let size = self.text.len() + self.labels.len() + size_of_val(self.lines.as_slice());
        (size >= BYTES).then(|| {
            let (text, lines) = (Vec::with_capacity(BYTES), Vec::with_capacity(self.lines.len()));
            std::mem::replace(self, Self { text, labels: String::new(), lines })
        })
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let (mut texts, mut labels) = (self.text.as_slice(), self.labels.as_str());
        self.lines.iter().map(move |held| {
            let [quote, node] = held.labels.map(|length| {
                let label;
                (label, labels) = labels.split_at(length?);
                Some(label)
            });
            Line { text: texts.split_off(..held.length).unwrap_or_default(), quote, node, ..held.line }
        })
    }
}
