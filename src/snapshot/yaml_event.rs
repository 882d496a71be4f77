//! What both readers of YAML emit.

use std::borrow::Cow;

pub const MAX_DEPTH: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Collection {
    List,
    Map,
}

#[derive(Debug, PartialEq)]
pub enum Event<'a> {
    Start(Collection),
    End,
    Scalar { text: Cow<'a, str>, is_plain: bool, last_line: usize },
    Alias,
}
