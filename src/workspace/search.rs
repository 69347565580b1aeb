//! Visits the files in the workspace's folders, on all cores.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use ignore::{DirEntry, WalkBuilder, WalkState};
use parking_lot::Mutex;

use super::{disk, project};
use crate::base::Cancel;

/// What `read` makes of each file that Git would not ignore, by path. It is also given the path
/// below the folder. The walk has threads of its own, so a job of rayon's may wait for it.
pub(super) fn search<T: Send>(
    folders: &[PathBuf],
    cancel: &Cancel,
    read: impl Fn(&DirEntry, &Path) -> Option<T> + Sync,
) -> Vec<(PathBuf, T)> {
    let found = Mutex::new(Vec::new());
    for (root, most_entries) in roots(folders) {
        let entries = AtomicUsize::new(0);
        let visit = |entry: Result<DirEntry, _>| {
            if cancel.check().is_err() || entries.fetch_add(1, Ordering::Relaxed) >= most_entries {
                return WalkState::Quit;
            }
            if let Ok(entry) = entry
                && entry.file_type().is_some_and(|it| it.is_file())
                && let Some(item) =
                    entry.path().strip_prefix(&root).ok().and_then(|it| read(&entry, it))
            {
                found.lock().push((entry.into_path(), item));
            }
            WalkState::Continue
        };
        WalkBuilder::new(&root).build_parallel().run(|| Box::new(&visit));
    }
    let mut found = found.into_inner();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found.dedup_by(|a, b| a.0 == b.0);
    found
}

fn roots(folders: &[PathBuf]) -> Vec<(PathBuf, usize)> {
    let mut roots: Vec<_> = folders.iter().map(|it| disk::identity(it).to_path_buf()).collect();
    roots.sort();
    roots.dedup();
    roots
        .into_iter()
        .filter_map(|root| project::most_entries(&root).map(|most| (root, most)))
        .collect()
}
