//! Files, settings, discovery and caches: the only layer that reads the disk or starts programs.

mod analysis;
pub mod checks;
mod cpp;
pub mod disk;
mod docs;
mod files;
mod installation;
mod loader;
mod options;
mod pass_uses;
mod project;
mod roots;
mod search;
mod severity;
mod snapshot;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

pub use analysis::{Analysis, Content, MlirFile, Refusal, TableGenFile};
use cpp::CppFiles;
pub use cpp::{CPP_EXTENSIONS, is_cpp};
use files::Files;
pub use installation::{Installation, Origin};
use loader::Loader;
pub use loader::{ProjectRoot, pipeline_environment};
pub use options::{FileKind, MlirChoice, Options};
pub use pass_uses::PassUses;
pub use project::project_of;
pub use severity::CONFIG_FILE;
use severity::Configs;

use crate::base::{Cancel, Cancelled};
use crate::registry::Definitions;
use crate::tablegen::{self, Evaluation, ParseCache, Request, Source};

/// Everything is loaded when first needed. Paths are those of [`disk::identity`].
pub struct Workspace {
    options: Options,
    installation: Option<Installation>,
    folders: Mutex<Folders>,
    files: Files,
    cpp_files: Arc<CppFiles>,
    parse_cache: ParseCache,
    configs: Configs,
    /// Cancelled and replaced whenever a .td file changes.
    revision: Mutex<Cancel>,
    loader: Mutex<Loader>,
    /// By the root file that they come from.
    installed_definitions: Mutex<FxHashMap<&'static str, Arc<Definitions>>>,
}

struct Folders {
    paths: Vec<PathBuf>,
    tablegen_files: Option<Arc<[Arc<Path>]>>,
}

impl Workspace {
    /// Fails if the options name an MLIR that is not there.
    pub fn new(options: Options) -> Result<Self> {
        let installation = Installation::find(&options)?;
        let upstream = installation.iter().map(|it| it.include.clone());
        Ok(Self {
            folders: Mutex::new(Folders { paths: options.folders.clone(), tablegen_files: None }),
            files: Files::new(options.include_folders.iter().cloned().chain(upstream).collect()),
            options,
            installation,
            cpp_files: Arc::default(),
            parse_cache: ParseCache::default(),
            configs: Configs::default(),
            revision: Mutex::default(),
            loader: Mutex::default(),
            installed_definitions: Mutex::default(),
        })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn installation(&self) -> Option<&Installation> {
        self.installation.as_ref()
    }

    /// The text of a .td file: its buffer, or what is on disk.
    pub fn source(&self, path: &Arc<Path>) -> Option<Source> {
        self.files.source(path)
    }

    pub fn evaluate(
        &self,
        root: Source,
        previous: Option<&Evaluation>,
        cancel: &Cancel,
    ) -> Result<Evaluation, Cancelled> {
        let (defines, includes, cache) = (&self.options.defines, &self.files, &self.parse_cache);
        tablegen::evaluate(Request { root, defines, includes, cache, previous, cancel })
    }

    /// Sets or drops the buffer of a .td file, and tells whether other files must be checked again.
    pub fn set_buffer(&self, path: &Arc<Path>, text: Option<Arc<str>>) -> bool {
        let has_changed = self.files.set_buffer(path, text);
        if has_changed {
            self.next_revision();
        }
        has_changed
    }

    pub fn change_folders(&self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        {
            let paths = &mut self.folders.lock().paths;
            paths.retain(|path| !removed.contains(path));
            paths.extend(added);
        }
        self.disk_changed();
    }

    /// Forgets what was read. What turns out to be the same is not evaluated again.
    pub fn disk_changed(&self) {
        self.folders.lock().tablegen_files = None;
        self.files.forget_disk();
        self.cpp_files.forget_disk();
        self.configs.forget();
        self.next_revision();
    }

    fn next_revision(&self) {
        std::mem::take(&mut *self.revision.lock()).cancel();
    }

    fn project_files(&self) -> Arc<[Arc<Path>]> {
        let Folders { paths, tablegen_files } = &mut *self.folders.lock();
        let upstream = self.installation().map(|it| it.include.as_path());
        let walk =
            || project::tablegen_files(paths, &self.options.include_folders, upstream).into();
        tablegen_files.get_or_insert_with(walk).clone()
    }
}
