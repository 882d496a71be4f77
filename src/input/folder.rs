//! An unpacked bundle, or any folder of logs.

use std::fs::File;
use std::path::Path;

use rayon::prelude::*;
use walkdir::WalkDir;

use super::container::{Place, Unpack};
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
    let read_file = |path: &std::path::PathBuf| {
        let place = place_of(path);
        match File::open(path) {
            Ok(file) => unpacker.file(file, &place),
            Err(error) => unpacker.refuse(&place, format!("{} cannot be read: {error}", place.name)),
        }
    };
    let parts: Vec<_> = files.par_iter().with_max_len(1).map(read_file).collect();
    reading.append(parts.into_iter().collect());
    reading
}
