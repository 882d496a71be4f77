//! Turns the flags that several commands share into what the library needs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::arguments::{Judging, Narrowing, Reading};
use crate::analysis::Analyser;
use crate::diagnose::Filter;
use crate::error::{Error, Result};
use crate::input::{Access, Identities, Input, Limits};
use crate::redact::Report;
use crate::signature::{self, Database};

const MAX_THREADS: usize = 256;
/// A run that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn input(path: &Path) -> Input<'static> {
    if is_dash(path) { Input::Stdin } else { Input::Path(path.into()) }
}

pub fn inputs(paths: &[PathBuf]) -> Vec<Input<'static>> {
    paths.iter().map(|path| input(path)).collect()
}

/// The built-in signatures, then each folder's in turn.
pub fn database(folders: &[PathBuf]) -> Result<Database> {
    let mut database = Database::builtin()?;
    for folder in folders {
        let files = signature::read_folder(folder)?;
        let parsed: Vec<_> = files.par_iter().map(signature::parse).collect();
        let faults: Vec<String> = parsed.iter().filter_map(|parsed| parsed.as_ref().err()).flatten().cloned().collect();
        if !faults.is_empty() {
            return Err(Error::new(faults.join("\n")));
        }
        let mut file_of = HashMap::new();
        for (file, signature) in files.iter().zip(parsed.iter().flatten()) {
            if let Some(twin) = file_of.insert(&signature.id, &file.path) {
                return Err(Error::new(file.fault("id", &format!("{twin} has this id too; choose another"))));
            }
        }
        database.add(parsed.into_iter().flatten());
    }
    Ok(database)
}

impl Reading {
    /// Must come before any parallel work.
    pub fn start_threads(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, |threads| threads.get().min(MAX_THREADS)))
            .start_handler(|_| reserve_heap());
        pool.build_global().map_err(|error| Error::about("--threads", error))
    }

    pub fn analyser<'a>(
        &self,
        database: &'a Database,
        narrowing: &Narrowing,
        ignored: &[String],
    ) -> Result<Analyser<'a>> {
        let ignored = ignored.iter().map(|name| Ok(database.require(name)?.id.clone())).collect::<Result<_>>()?;
        let ask = |key: &Path| rpassword::prompt_password(format!("Passphrase for {}: ", key.display()));
        let access = Access {
            limits: self.max_size.map(Limits::for_entries_of).unwrap_or_default(),
            identities: Identities::load(&self.identity, &ask)?,
        };
        let filter = Filter {
            nodes: narrowing.node.clone(),
            since: narrowing.since,
            until: narrowing.until,
            ignored,
            ..Filter::default()
        };
        let mut analyser = Analyser { access, filter, ..Analyser::new(database) };
        analyser.matcher.may_start_later = narrowing.since.is_some();
        Ok(analyser)
    }
}

/// glibc grows a thread's heap a page at a time, with a system call for each. A large block that is freed untouched
/// costs no memory: the first raises the size up to which blocks come from the heap, and the second extends the heap.
fn reserve_heap() {
    for megabytes in [16, 15] {
        std::hint::black_box(Vec::<u8>::with_capacity(megabytes << 20));
    }
}

impl Judging {
    pub fn source_tree(&self) -> Result<Option<crate::upstream::SourceTree>> {
        self.source.as_deref().map(super::git::open).transpose()
    }

    pub fn fails(&self, report: &Report) -> bool {
        self.fail_on
            .is_some_and(|limit| report.findings.iter().any(|finding| finding.is_open() && finding.severity >= limit))
    }

    pub fn open_if_asked(&self, path: &Path) {
        if let Some(error) = self.open.then(|| open::that_detached(path).err()).flatten() {
            super::output::tell(&format!("talosdiag: {} cannot be opened: {error}", path.display()));
        }
    }
}

/// Runs `work` while a terminal, if stderr is one, shows that it is busy. `work` gets a function to count a file.
pub fn with_progress<T>(work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    let bar = ProgressBar::hidden();
    bar.set_style(
        ProgressStyle::with_template("{spinner} {human_pos} files read, {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner()),
    );
    let (done, is_done) = std::sync::mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let shown = &bar;
        scope.spawn(move || {
            if is_done.recv_timeout(PATIENCE) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                shown.set_draw_target(indicatif::ProgressDrawTarget::stderr());
                shown.enable_steady_tick(Duration::from_millis(120));
                let _ = is_done.recv();
                shown.finish_and_clear();
            }
        });
        let result = work(&|| bar.inc(1));
        drop(done);
        result
    })
}
