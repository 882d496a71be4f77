//! An unpacked bundle, or any folder of logs.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use rayon::iter::Either;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::allowance::Order;
use super::blob::Blob;
use super::container::{Place, Unpack};
use super::own_copy;
use super::reading::Reading;
use super::unpack::Unpacker;

pub fn read<T: Send>(unpacker: &Unpacker<T>, root: &Path, folder: &Place) -> Reading<T> {
    // One node's folder takes its name from the folder itself.
    let is_node = ["summary", "dependencies.dot"].iter().any(|file| root.join(file).is_file());
    let prefix = Path::new(if is_node { folder.name.as_str() } else { "" });
    let place_of = |path: &Path| folder.entry(&prefix.join(path.strip_prefix(root).unwrap_or(path)).to_string_lossy());

    let mut reading = Reading::default();
    let mut files = Vec::new();
    for found in WalkDir::new(root).sort_by_file_name() {
        match found {
            Ok(found) if found.file_type().is_file() => files.push(found.into_path()),
            Ok(found) if found.depth() > 0 && !found.file_type().is_dir() => {
                reading
                    .notes
                    .push(format!("{} is a link or a special file, and was not read", place_of(found.path()).name));
            }
            Ok(_) => {}
            Err(error) => {
                reading.losses.push(format!("{} cannot be listed", place_of(error.path().unwrap_or(root)).name))
            }
        }
        if let Err(refusal) = unpacker.admit(1, folder) {
            return Reading::lost(refusal);
        }
    }
    let (copies, files): (Vec<_>, Vec<_>) = files.into_par_iter().partition_map(|path| match names_in_copy(&path) {
        Some(names) => Either::Left((path, names)),
        None => Either::Right(path),
    });
    let read_file = |path: &PathBuf| {
        let place = place_of(path);
        match File::open(path) {
            Ok(file) => unpacker.file(file, &place),
            Err(error) => unpacker.refuse(&place, format!("{} cannot be read: {error}", place.name)),
        }
    };
    reading.append(unpacker.allowance().share(|order| match order {
        Order::Stored => files.iter().map(read_file).collect(),
        Order::Any => files.par_iter().with_max_len(1).map(read_file).collect::<Vec<_>>().into_iter().collect(),
    }));
    for (path, names) in copies {
        let part = match holds_most(&reading, &names) {
            true => Reading::skipped_own(&place_of(&path).name, "a copy that `talosdiag redact` wrote"),
            false => read_file(&path),
        };
        reading.append(part);
    }
    reading
}

fn names_in_copy(path: &Path) -> Option<Vec<String>> {
    let file = File::open(path).ok()?;
    own_copy::file_names(&Blob::File { len: file.metadata().ok()?.len(), file })
}

/// A copy is worth reading when the folder lacks what it was made from. Masking renames a few files.
fn holds_most<T>(reading: &Reading<T>, names: &[String]) -> bool {
    let held: HashSet<&str> = reading.entries.iter().map(|visited| own_copy::file_name(&visited.entry.path)).collect();
    2 * names.iter().filter(|name| held.contains(name.as_str())).count() >= names.len()
}
