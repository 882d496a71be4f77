//! What the reader of one container needs, without knowing the other containers that may lie inside it.

use std::io::Read;

use super::allowance::Allowance;
use super::guard::Limits;
use super::reading::Reading;

/// Where a stream lies among the containers around it.
#[derive(Clone)]
pub struct Place {
    pub name: String,
    /// Inside an archive or a folder, where one odd file is no reason to stop.
    pub is_entry: bool,
    pub archives: u8,
    /// gzip and age layers, which can nest for ever too.
    pub wrappers: u8,
}

impl Place {
    pub fn top(name: String) -> Self {
        Self { name, is_entry: false, archives: 0, wrappers: 0 }
    }

    pub fn entry(&self, name: &str) -> Self {
        Self { name: name.replace('\\', "/"), is_entry: true, ..*self }
    }

    /// Plain files and stdin stream, so only unpacked bytes have a limit.
    pub fn is_packed(&self) -> bool {
        self.archives + self.wrappers > 0
    }
}

/// Takes the entries that a container yields.
pub trait Unpack<T>: Sync {
    fn limits(&self) -> &Limits;

    fn allowance(&self) -> &Allowance;

    /// Counts `count` more entries, and gives the refusal once the input has passed a limit.
    fn admit(&self, count: usize, archive: &Place) -> Result<(), String>;

    fn stream(&self, reader: &mut dyn Read, place: &Place) -> Reading<T>;

    /// An entry that is not read still gets its row in the report.
    fn refuse(&self, place: &Place, loss: String) -> Reading<T>;
}
