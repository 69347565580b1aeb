//! The folders that a project's definitions and tests are looked for in.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use ignore::{DirEntry, WalkBuilder, WalkState};
use parking_lot::Mutex;

use super::discovery::{Root, is_shared, is_upstream_folder};
use super::settings::{Config, Layer};
use super::{FileKind, disk, is_cpp};
use crate::base::Cancel;

/// How many entries are visited in a folder that nothing marks as a project.
const UNMARKED_ENTRIES: usize = 20_000;

pub(super) struct Scope {
    roots: Vec<Root>,
    config: Config,
    listing: OnceLock<Listing>,
}

struct Listing {
    tablegen: Vec<Arc<Path>>,
    cpp: Vec<PathBuf>,
}

impl Scope {
    pub fn new(mut roots: Vec<Root>, config: Config) -> Self {
        roots.retain(|root| !is_shared(&root.folder));
        roots.sort_by(|a, b| (&a.folder, b.is_marked).cmp(&(&b.folder, a.is_marked)));
        roots.dedup_by(|a, b| a.folder == b.folder);
        Self { roots, config, listing: OnceLock::new() }
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(&root.folder))
            && !self.config.is_excluded(path)
    }

    pub fn tablegen_files(&self) -> &[Arc<Path>] {
        &self.listing().tablegen
    }

    pub fn cpp_files(&self) -> &[PathBuf] {
        &self.listing().cpp
    }

    fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| {
            let is_tablegen = |path: &Path| FileKind::of(path) == Some(FileKind::TableGen);
            let found = self.search(&Cancel::default(), |entry, _| match entry.path() {
                path if is_tablegen(path) && entry.path_is_symlink() => {
                    Some(Some(disk::identity(path)))
                }
                path if is_tablegen(path) => Some(Some(path.into())),
                path => is_cpp(path).then_some(None),
            });
            let (tablegen, cpp): (Vec<_>, Vec<_>) =
                found.into_iter().partition(|it| it.1.is_some());
            let tablegen = tablegen.into_iter().filter_map(|(_, path)| path).collect();
            Listing { tablegen, cpp: cpp.into_iter().map(|(path, _)| path).collect() }
        })
    }

    /// What `read` makes of each file that Git would not ignore, by path. It is also given the path
    /// below the folder. The walk has threads of its own, so a job of rayon's may wait for it.
    pub fn search<T: Send>(
        &self,
        cancel: &Cancel,
        read: impl Fn(&DirEntry, &Path) -> Option<T> + Sync,
    ) -> Vec<(PathBuf, T)> {
        let found = Mutex::new(Vec::new());
        for Root { folder, is_marked } in &self.roots {
            let entries = AtomicUsize::new(0);
            let visit = |entry: Result<DirEntry, _>| {
                let is_full =
                    !is_marked && entries.fetch_add(1, Ordering::Relaxed) >= UNMARKED_ENTRIES;
                let Ok(entry) = entry else { return WalkState::Continue };
                let (path, kind) = (entry.path(), entry.file_type());
                if is_full || cancel.check().is_err() {
                    return WalkState::Quit;
                } else if entry.depth() == 0 {
                    return WalkState::Continue;
                } else if self.config.is_excluded(path)
                    || kind.is_some_and(|it| it.is_dir()) && is_separate(path)
                {
                    return WalkState::Skip;
                } else if disk::is_file(&entry)
                    && let Some(item) = read(&entry, path.strip_prefix(folder).unwrap_or(path))
                {
                    found.lock().push((entry.into_path(), item));
                }
                WalkState::Continue
            };
            WalkBuilder::new(folder).build_parallel().run(|| Box::new(&visit));
        }
        let mut found = found.into_inner();
        found.sort_by(|a, b| a.0.cmp(&b.0));
        found.dedup_by(|a, b| a.0 == b.0);
        found
    }
}

fn is_separate(folder: &Path) -> bool {
    is_upstream_folder(folder) || Layer::read(folder).is_ok_and(|layer| layer.settings.root)
}
