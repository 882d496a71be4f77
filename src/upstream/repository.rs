//! What `--source` needs of a clone. No method takes text from the input, so none can become an option or a pattern.

use semver::Version;

use crate::error::Result;

pub struct Commit {
    pub id: String,
    pub parents: Vec<String>,
    pub subject: String,
}

pub trait Repository: Send + Sync {
    /// Each tag's version, and the id of its commit.
    fn tags(&self) -> Result<Vec<(Version, String)>>;

    /// Visits the path and text of each wanted file of a commit. Gives the number of those that the clone lacks.
    fn read(&self, commit: &str, is_wanted: fn(&str) -> bool, visit: &mut dyn FnMut(&str, &str)) -> Result<usize>;

    /// What the `tips` lead back to and `base` does not, newest first.
    fn commits(&self, tips: &[&str], base: &str) -> Result<Vec<Commit>>;

    /// Pairs of a commit's id and a path that it changed.
    fn changes(&self, commits: &[&str]) -> Result<Vec<(String, String)>>;

    fn is_shallow(&self) -> bool;
}
