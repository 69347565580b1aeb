//! Finds the project that a path belongs to, and its .td files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;

use super::installation::holds_mlir;
use super::{CONFIG_FILE, disk};

/// How many entries are visited in a folder that nothing marks as a project.
const UNMARKED_ENTRIES: usize = 20_000;

/// The checkout that holds `path`, else the folder of its settings, else its own folder.
pub fn project_of(path: &Path) -> PathBuf {
    let path = disk::identity(path);
    let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
    marked_root(folder).unwrap_or(folder).to_owned()
}

fn marked_root(folder: &Path) -> Option<&Path> {
    let holds = |marker| folder.ancestors().find(|it| it.join(marker).exists() && !is_shared(it));
    holds(".git").or_else(|| holds(CONFIG_FILE))
}

/// How many entries of a workspace's folder may be visited. `None` if it is not to be searched.
pub(super) fn most_entries(folder: &Path) -> Option<usize> {
    let most = if marked_root(folder).is_some() { usize::MAX } else { UNMARKED_ENTRIES };
    (!is_shared(folder)).then_some(most)
}

/// Whether the folder holds many unrelated things, as the home folder does.
fn is_shared(folder: &Path) -> bool {
    let shared = [std::env::home_dir(), Some(std::env::temp_dir())];
    shared.iter().flatten().any(|shared| disk::identity(shared).starts_with(folder))
}

/// The .td files in the workspace's and the include folders, without those of MLIR and LLVM.
pub(super) fn tablegen_files(
    folders: &[PathBuf],
    include_folders: &[PathBuf],
    mlir_include: Option<&Path>,
) -> Vec<Arc<Path>> {
    let upstream: Arc<[Arc<Path>]> = (include_folders.iter().map(PathBuf::as_path))
        .filter(|folder| holds_mlir(folder))
        .chain(mlir_include)
        .flat_map(|folder| ["mlir", "llvm"].map(|name| disk::identity(&folder.join(name))))
        .collect();
    let is_own = move |path: &Path| !upstream.iter().any(|folder| path.starts_with(folder));

    let mut roots: Vec<_> =
        folders.iter().chain(include_folders).map(|it| disk::identity(it)).collect();
    roots.sort();
    roots.dedup();
    roots.retain(|root| is_own(root));
    let entries = roots.iter().flat_map(|root| {
        let is_own = is_own.clone();
        let mut walk = WalkBuilder::new(root);
        walk.filter_entry(move |entry| is_own(entry.path())).sort_by_file_name(Ord::cmp);
        walk.build().take(most_entries(root).unwrap_or(0))
    });
    disk::tablegen_files(entries)
}
