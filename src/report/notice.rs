//! What the reader should know of the input itself.

use serde::Serialize;

#[derive(Serialize)]
#[serde(transparent)]
pub struct Notice {
    #[serde(skip)]
    pub kind: NoticeKind,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NoticeKind {
    /// Something is missing from the input, or could not be compared.
    Gap,
    /// The input holds a credential.
    Credential,
    Remark,
}

impl NoticeKind {
    pub fn of(self, text: impl Into<String>) -> Notice {
        Notice { kind: self, text: text.into() }
    }
}
