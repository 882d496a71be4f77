//! A pasted line, on its way from the input to being whole again.

use crate::time::Millis;

#[derive(Clone, Default)]
pub struct Row {
    /// Of its first physical line.
    pub number: u64,
    pub text: String,
    /// What an export or `grep` says about the line, beside its text.
    pub node: Option<String>,
    pub time: Option<Millis>,
    /// It is from one of several streams, each of which has its own order.
    pub is_unmerged: bool,
    /// Where in the text its last wrap between words was.
    pub last_wrap: usize,
}
