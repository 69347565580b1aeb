//! Finds what CMake or Bazel has left in a project, whether or not Git ignores it.

use std::path::{Path, PathBuf};

use super::{Database, is_shared};
use crate::workspace::disk;

const CMAKE_CACHE: &str = "CMakeCache.txt";
/// The files whose changes alter what is found. All but the first are databases.
pub const BUILD_FILES: [&str; 3] =
    [CMAKE_CACHE, "tablegen_compile_commands.yml", "pdll_compile_commands.yml"];

const DEEPEST_BUILD: usize = 3;

#[derive(Default)]
pub struct Builds {
    /// CMake's build folders, the newest first.
    pub folders: Vec<PathBuf>,
    pub databases: Vec<Database>,
    /// The dependencies that Bazel has fetched.
    pub externals: Vec<PathBuf>,
}

impl Builds {
    /// `named` are the databases in the settings, which come first.
    pub fn find(root: &Path, named: Vec<PathBuf>) -> Self {
        let mut folders = Vec::new();
        let mut externals = Vec::new();
        if !is_shared(root) {
            collect_builds(root, 0, &mut folders);
            folders.extend(builds_beside(root));
            let name = format!("bazel-{}", root.file_name().unwrap_or_default().display());
            let places = [root.join(name), root.join("bazel-out/../../..")];
            let listed = places.iter().map(|place| disk::subfolders(&place.join("external")));
            externals = listed.into_iter().find(|it| !it.is_empty()).unwrap_or_default();
        }
        let written =
            |it: &PathBuf| it.join(CMAKE_CACHE).metadata().and_then(|it| it.modified()).ok();
        folders.sort_by_cached_key(|folder| std::cmp::Reverse(written(folder)));
        let found = folders.iter().flat_map(|it| BUILD_FILES[1..].iter().map(|name| it.join(name)));
        let found: Vec<_> = found.filter(|it| it.is_file() && !named.contains(it)).collect();
        let databases = named.iter().chain(&found).map(|path| Database::read(path)).collect();
        Self { folders, databases, externals }
    }
}

/// Whether a build made the file.
pub fn is_generated(path: &Path) -> bool {
    path.ancestors().any(is_out_of_source_build)
}

pub(super) fn is_out_of_source_build(folder: &Path) -> bool {
    folder.join(CMAKE_CACHE).is_file() && !folder.join("CMakeLists.txt").is_file()
}

fn collect_builds(folder: &Path, depth: usize, builds: &mut Vec<PathBuf>) {
    if BUILD_FILES.iter().any(|name| folder.join(name).is_file()) {
        builds.push(folder.to_owned());
        if depth > 0 {
            return;
        }
    }
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let may_hold_one =
        ["build", "out", "llvm", "third", "extern"].iter().any(|it| name.contains(it));
    if depth == 0 || depth < DEEPEST_BUILD && may_hold_one && !name.starts_with("bazel-") {
        disk::subfolders(folder).iter().for_each(|it| collect_builds(it, depth + 1, builds));
    }
}

/// The builds next to the project that are known to be of it.
fn builds_beside(root: &Path) -> impl Iterator<Item = PathBuf> {
    let name = root.file_name().unwrap_or_default().display();
    let names = [format!("{name}-build"), format!("build-{name}"), "build".to_owned()];
    names.into_iter().map(|name| root.with_file_name(name)).filter(move |build| {
        let [source] = cached_paths(build, ["CMAKE_HOME_DIRECTORY"]);
        source.is_some_and(|source| disk::identity(&source).starts_with(root))
    })
}

/// The values of some variables in a build's `CMakeCache.txt`.
pub(super) fn cached_paths<const N: usize>(build: &Path, names: [&str; N]) -> [Option<PathBuf>; N] {
    let text = disk::read_text(&build.join(CMAKE_CACHE)).unwrap_or_default();
    names.map(|name| {
        let typed = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
        Some(build.join(typed.split_once('=')?.1.trim()))
    })
}
