//! The project's C++ files that define passes. They are read when passes are first needed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::scope::Scope;
use super::{Shared, disk};
use crate::registry::pass::{CppFile, CppSources};

pub const CPP_EXTENSIONS: [&str; 6] = ["cpp", "cc", "cxx", "h", "hpp", "hh"];

pub fn is_cpp(path: &Path) -> bool {
    path.extension().is_some_and(|extension| CPP_EXTENSIONS.iter().any(|it| extension == *it))
}

/// What each file held when it was last read.
#[derive(Default)]
pub(super) struct Scans(Mutex<FxHashMap<PathBuf, Scanned>>);

#[derive(Clone)]
struct Scanned {
    /// The size of the file, and when it was written.
    stamp: (u64, Option<SystemTime>),
    /// `None` for most files, which have nothing to do with passes.
    file: Option<Arc<CppFile>>,
}

impl Scans {
    /// Whether the file is no longer what it was when passes were looked for, if they ever were.
    pub fn is_outdated(&self, path: &Path) -> bool {
        let scans = self.0.lock();
        let before = scans.get(path).and_then(|scanned| scanned.file.clone());
        let is_in_use = !scans.is_empty();
        drop(scans);
        is_in_use && self.scan(path) != before
    }

    fn scan(&self, path: &Path) -> Option<Arc<CppFile>> {
        let metadata = path.metadata().ok()?;
        let stamp = (metadata.len(), metadata.modified().ok());
        if let Some(known) = self.0.lock().get(path).filter(|known| known.stamp == stamp) {
            return known.file.clone();
        }
        let text = disk::read_text(path).ok().filter(|text| CppFile::may_define_passes(text));
        let file = text.map(|text| Arc::new(CppFile::scan(&path.into(), &text)));
        self.0.lock().insert(path.to_owned(), Scanned { stamp, file: file.clone() });
        file
    }
}

pub(super) struct CppFiles {
    shared: Arc<Shared>,
    scope: Arc<Scope>,
    found: OnceLock<Vec<Arc<CppFile>>>,
}

impl CppFiles {
    pub fn new(shared: Arc<Shared>, scope: Arc<Scope>) -> Self {
        Self { shared, scope, found: OnceLock::new() }
    }
}

impl CppSources for CppFiles {
    fn files(&self) -> Vec<Arc<CppFile>> {
        let scan = |path: &PathBuf| self.shared.cpp_scans.scan(path);
        let scan_all =
            || super::threads::map(self.scope.cpp_files(), scan).into_iter().flatten().collect();
        self.found.get_or_init(scan_all).clone()
    }
}
