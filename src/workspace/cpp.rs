//! The project's C++ files that define passes. They are looked for when passes are first needed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::search::search;
use super::{Workspace, disk};
use crate::base::Cancel;
use crate::registry::pass::{CppFile, CppSources};

pub const CPP_EXTENSIONS: [&str; 6] = ["cpp", "cc", "cxx", "h", "hpp", "hh"];
/// How many changed files are looked into by the thread that applies edits.
const MOST_READ_AT_ONCE: usize = 16;

#[derive(Default)]
pub(super) struct CppFiles {
    /// Changes that the next refresh takes up. Its lock is never held for long.
    news: Mutex<News>,
    state: Mutex<State>,
}

#[derive(Default)]
struct News {
    is_stale: bool,
    is_in_use: bool,
}

#[derive(Default)]
struct State {
    folders: Vec<PathBuf>,
    /// `None` until passes are needed.
    found: Option<Vec<Arc<CppFile>>>,
    cache: FxHashMap<PathBuf, Scanned>,
}

#[derive(Clone)]
struct Scanned {
    /// The size of the file, and when it was written.
    stamp: (u64, Option<SystemTime>),
    /// `None` for most files, which have nothing to do with passes.
    file: Option<Arc<CppFile>>,
}

pub fn is_cpp(path: &Path) -> bool {
    path.extension().is_some_and(|extension| CPP_EXTENSIONS.iter().any(|it| extension == *it))
}

impl Workspace {
    /// Notes a change to C++ files, and tells whether open files must be checked again.
    pub fn cpp_changed(&self, paths: &[PathBuf]) -> bool {
        let matters = self.cpp_files.may_matter(paths);
        if matters {
            self.cpp_files.forget_disk();
            self.next_revision();
        }
        matters
    }

    /// Tells whether the passes in C++ are no longer those that a registry was given.
    pub(super) fn refresh_cpp_files(&self) -> bool {
        let is_stale = std::mem::take(&mut self.cpp_files.news.lock().is_stale);
        let folders = self.folders.lock().paths.clone();
        let mut state = self.cpp_files.state.lock();
        state.folders = folders;
        match state.found.take_if(|_| is_stale) {
            Some(before) => before != state.found(),
            None => false,
        }
    }
}

impl CppFiles {
    pub fn forget_disk(&self) {
        self.news.lock().is_stale = true;
    }

    /// Most edits are to files that have nothing to do with passes, and must cost no search.
    fn may_matter(&self, paths: &[PathBuf]) -> bool {
        if !self.news.lock().is_in_use {
            return false;
        }
        let Some(state) = self.state.try_lock().filter(|_| paths.len() <= MOST_READ_AT_ONCE) else {
            return true;
        };
        paths.iter().map(|path| disk::identity(path)).any(|path| {
            state.cache.get(&*path).is_some_and(|it| it.file.is_some()) || read(&path).is_some()
        })
    }
}

impl CppSources for CppFiles {
    fn files(&self) -> Vec<Arc<CppFile>> {
        let mut state = self.state.lock();
        self.news.lock().is_in_use = true;
        state.found()
    }
}

impl State {
    fn found(&mut self) -> Vec<Arc<CppFile>> {
        let Self { folders, found, cache } = self;
        let scan_all = || {
            let scanned = search(folders, &Cancel::default(), |entry, _| {
                let metadata = is_cpp(entry.path()).then(|| entry.metadata().ok())??;
                let stamp = (metadata.len(), metadata.modified().ok());
                let known = cache.get(entry.path()).filter(|known| known.stamp == stamp);
                Some(known.cloned().unwrap_or_else(|| Scanned { stamp, file: scan(entry.path()) }))
            });
            let files = scanned.iter().filter_map(|(_, it)| it.file.clone()).collect();
            *cache = scanned.into_iter().collect();
            files
        };
        found.get_or_insert_with(scan_all).clone()
    }
}

fn scan(path: &Path) -> Option<Arc<CppFile>> {
    Some(Arc::new(CppFile::scan(&path.into(), &read(path)?)))
}

/// The text of a file that may define passes.
fn read(path: &Path) -> Option<String> {
    disk::read_text(path).ok().filter(|text| CppFile::may_define_passes(text))
}
