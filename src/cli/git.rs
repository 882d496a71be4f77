//! A clone, read through the `git` program. Only plumbing is run, and only object ids are passed to it.

use std::collections::HashSet;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use semver::Version;

use crate::error::{Error, Result};
use crate::text::{inert_line, lossy};
use crate::upstream::{Commit, Repository, SourceTree};

/// These would point git at another repository than the one that was named, as they do inside a hook.
const REDIRECTIONS: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE"];

struct Git {
    folder: PathBuf,
}

pub fn open(folder: &Path) -> Result<SourceTree> {
    let opened = || {
        if !folder.is_dir() {
            return Err(Error::new("it is no folder; name a clone of github.com/siderolabs/talos"));
        }
        SourceTree::new(Box::new(Git { folder: folder.into() }))
    };
    opened().map_err(|error| Error::about(format!("--source {}", folder.display()), error))
}

impl Git {
    fn run(&self, arguments: &[&str], lines: &[&str]) -> Result<Vec<u8>> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder).args(arguments);
        REDIRECTIONS.iter().for_each(|name| _ = command.env_remove(name));
        // A partial clone fetches what it lacks. A git too old for the first variable is left no protocol to do it with.
        command.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", ""), ("LC_ALL", "C")]);
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::new("it needs the `git` program, which is not on the PATH"),
            _ => Error::about("git cannot be started", error),
        })?;
        let (stdin, input) = (child.stdin.take(), lines.iter().flat_map(|line| [line, "\n"]).collect::<String>());
        let output = std::thread::scope(|scope| {
            // If git stops reading, its exit status tells why.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
            child.wait_with_output().map_err(|error| Error::about("git", error))
        })?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let complaint = lossy(&output.stderr);
        let reason = complaint.lines().find_map(|line| line.strip_prefix("fatal: ")).or(complaint.lines().next());
        Err(Error::about("git says", inert_line(reason.unwrap_or("nothing, and fails"))))
    }

    fn text(&self, arguments: &[&str], lines: &[&str]) -> Result<String> {
        Ok(lossy(&self.run(arguments, lines)?).into_owned())
    }
}

impl Repository for Git {
    fn tags(&self) -> Result<Vec<(Version, String)>> {
        let listing =
            self.text(&["for-each-ref", "--format=%(refname) %(objectname) %(*objectname)", "refs/tags"], &[])?;
        let tag = |line: &str| {
            let mut words = line.strip_prefix("refs/tags/v")?.split_whitespace();
            Some((words.next()?.parse().ok()?, words.next_back()?.into()))
        };
        Ok(listing.lines().filter_map(tag).collect())
    }

    fn read(&self, commit: &str, is_wanted: fn(&str) -> bool, visit: &mut dyn FnMut(&str, &str)) -> Result<usize> {
        let listing = self.text(&["ls-tree", "-r", "-z", "--full-tree", commit], &[])?;
        let entries = listing.split('\0').filter_map(|entry| {
            let (about, path) = entry.split_once('\t')?;
            Some((about.split_once(" blob ")?.1, path)).filter(|_| is_wanted(path))
        });
        // Some versions of git die when asked for an object that they may not fetch.
        let objects = self.text(&["rev-list", "--objects", "--no-walk", "--missing=print", commit], &[])?;
        let lacking: HashSet<&str> = objects.lines().filter_map(|line| line.strip_prefix('?')).collect();
        let (missing, held): (Vec<_>, Vec<_>) = entries.partition(|(id, _)| lacking.contains(id));
        let ids: Vec<&str> = held.iter().map(|(id, _)| *id).collect();
        let contents = self.run(&["cat-file", "--batch=%(objectsize)", "--buffer"], &ids)?;
        let mut rest = contents.as_slice();
        for (_, path) in held {
            let (code, after) = sized(rest).ok_or_else(|| Error::about(path, "git does not have it"))?;
            visit(path, &lossy(code));
            rest = after;
        }
        Ok(missing.len())
    }

    fn commits(&self, tips: &[&str], base: &str) -> Result<Vec<Commit>> {
        let base = format!("^{base}");
        let listing = self.text(&["rev-list", "--format=%H %P%x00%s", "--stdin"], &[tips, &[&base]].concat())?;
        let commit = |line: &str| {
            let (ids, subject) = line.split_once('\0')?;
            let mut ids = ids.split_whitespace().map(str::to_owned);
            Some(Commit { id: ids.next()?, parents: ids.collect(), subject: subject.into() })
        };
        Ok(listing.lines().filter_map(commit).collect())
    }

    fn changes(&self, commits: &[&str]) -> Result<Vec<(String, String)>> {
        // Finding renames would need the files' contents, which a partial clone lacks.
        let listing = self.text(&["diff-tree", "--stdin", "-r", "-z", "--no-renames", "--raw"], commits)?;
        let (mut fields, mut commit, mut changes) = (listing.split('\0'), "", Vec::new());
        while let Some(field) = fields.next() {
            match field.starts_with(':') {
                true => changes.extend(fields.next().map(|path| (commit.into(), path.into()))),
                false => commit = field,
            }
        }
        Ok(changes)
    }

    fn is_shallow(&self) -> bool {
        self.text(&["rev-parse", "--is-shallow-repository"], &[]).is_ok_and(|answer| answer.trim() == "true")
    }
}

/// Splits off one object of `cat-file --batch`: a line with its size, its bytes, and a line break.
fn sized(output: &[u8]) -> Option<(&[u8], &[u8])> {
    let (size, rest) = output.split_at(memchr::memchr(b'\n', output)?);
    let (object, rest) = rest[1..].split_at_checked(lossy(size).parse().ok()?)?;
    Some((object, rest.get(1..)?))
}
