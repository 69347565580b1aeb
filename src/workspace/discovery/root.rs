//! Finds the top folder of the project that a folder is in.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use crate::workspace::disk;

const CHECKOUT_MARKERS: [&str; 3] = [".git", ".hg", ".jj"];
const BAZEL_MARKERS: [&str; 3] = ["MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"];

/// How far above a file an `include` folder is taken as a sign of its project.
const GUESSED_LEVELS: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    pub folder: PathBuf,
    /// Something says that this is a project. Other folders may hold anything.
    pub is_marked: bool,
}

impl Root {
    /// `settings` is the folder of the nearest settings, and `opened` are the front end's folders.
    pub fn find(folder: &Path, settings: Option<&Path>, opened: &[PathBuf]) -> Self {
        let above = || folder.ancestors().take_while(|it| !is_shared(it));
        let holds = |it: &Path, names: &[&str]| names.iter().any(|name| it.join(name).exists());
        let marked = (above().find(|it| holds(it, &CHECKOUT_MARKERS)).or(settings))
            .or_else(|| above().find(|it| holds(it, &BAZEL_MARKERS) || declares_project(it)));
        let guessed = || {
            let opened = above().filter(|it| opened.iter().any(|folder| folder == it)).last();
            let laid_out = above().take(GUESSED_LEVELS).find(|it| has_own_includes(it));
            opened.into_iter().chain(laid_out).min().unwrap_or(folder)
        };
        Self { folder: marked.unwrap_or_else(guessed).to_owned(), is_marked: marked.is_some() }
    }
}

fn declares_project(folder: &Path) -> bool {
    let is_declaration = |line: &str| {
        let command = line.split('(').next().unwrap_or_default();
        command.trim().eq_ignore_ascii_case("project")
    };
    disk::read_text(&folder.join("CMakeLists.txt")).is_ok_and(|it| it.lines().any(is_declaration))
}

/// An installation's prefix has `include` too, but beside `bin`.
fn has_own_includes(folder: &Path) -> bool {
    folder.join("include").is_dir() && !folder.join("bin").is_dir()
}

/// Whether the folder holds many unrelated things, as the home folder does.
pub fn is_shared(folder: &Path) -> bool {
    static SHARED: LazyLock<Vec<Arc<Path>>> = LazyLock::new(|| {
        let folders = std::env::home_dir().into_iter().chain([std::env::temp_dir()]);
        folders.map(|folder| disk::identity(&folder)).collect()
    });
    SHARED.iter().any(|shared| shared.starts_with(folder))
}
