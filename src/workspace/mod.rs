//! Files, settings, discovery and caches: the only layer that reads the disk or starts programs.

mod analysis;
mod cache;
pub mod checks;
mod cpp;
mod discovery;
pub mod disk;
mod docs;
mod formatting;
mod include_names;
mod includes;
mod kind;
mod library;
mod loader;
mod opt;
mod pass_uses;
mod pdll;
mod pdll_tool;
mod pdll_uses;
mod progress;
mod saved;
mod scope;
mod settings;
mod severity;
mod snapshot;
mod sources;
mod surveys;
mod tablegen_rename;
mod tablegen_uses;
mod texts;
mod threads;
mod tools;
mod workspaces;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

pub use analysis::{Analysis, Content, MlirFile, Refusal, TableGenFile};
use cpp::CppFiles;
pub use cpp::{CPP_EXTENSIONS, is_cpp};
pub use discovery::{BUILD_FILES, Database, Installation, Origin};
use discovery::{Builds, Root};
pub use formatting::{Formatted, Obstacle, Unformatted};
pub use kind::FileKind;
pub use loader::pipeline_environment;
pub use opt::Opt;
pub use pass_uses::PassUses;
pub use pdll_tool::PdllOutput;
pub use progress::Progress;
pub use saved::{BYTE_ORDER_MARK, Saved};
use scope::Scope;
use settings::Config;
pub use settings::{CONFIG_FILE, Code, Extension, Level, MlirChoice, Pattern, Settings};
pub use severity::parse_rule;
pub use surveys::MOST_USES_IN_FILE;
pub use tablegen_uses::TableGenUse;
pub use tools::{ToolOutput, Tools};
pub use workspaces::Workspaces;

use crate::base::{Cancel, Cancelled};
use crate::registry::Definitions;
use crate::tablegen::{self, Evaluation, ParseCache, Request, Source};

/// What to tell a user whose .td files cannot be evaluated.
pub const MLIR_IS_MISSING: &str = "MLIR's .td files were not found, so the project's dialects are \
    parsed loosely and its .td files get only syntax checks. Install them (on Debian, \
    `libmlir-22-dev`), or set `mlir` in mlir-analyzer.toml.";

/// One project with one set of settings, as the disk was when it was found. Everything else is
/// loaded when first needed. Paths are those of [`disk::identity`].
pub struct Workspace {
    shared: Arc<Shared>,
    root: Root,
    config: Config,
    problem: Option<String>,
    include_folders: Vec<PathBuf>,
    defines: Vec<String>,
    builds: Builds,
    installation: Option<Installation>,
    /// The settings ask for the snapshot alone.
    is_bundled: bool,
    scope: Arc<Scope>,
    cpp_files: Arc<CppFiles>,
    resolved: includes::Resolved,
    included: pdll::Included,
    loaded: Mutex<Option<loader::Loaded>>,
    /// By the root file that they come from.
    installed_definitions: Mutex<FxHashMap<&'static str, Arc<Definitions>>>,
}

/// What all workspaces have in common, and what outlives each.
#[derive(Default)]
struct Shared {
    texts: texts::Texts,
    pdll_buffers: pdll::Buffers,
    /// Counts the changes to buffers.
    revision: AtomicU64,
    parse_cache: ParseCache,
    store: library::Store,
    cache: cache::Cache,
    cpp_scans: cpp::Scans,
    surveys: surveys::Surveys,
    observer: progress::Observer,
}

impl Shared {
    fn source(&self, path: &Arc<Path>) -> Option<Source> {
        Some(Source { path: path.clone(), text: self.texts.latest(path)?.content.clone() })
    }
}

impl Workspace {
    /// The definitions in `others` are seen too. `problem` is what is wrong with the settings.
    fn new(
        shared: Arc<Shared>,
        root: Root,
        others: Vec<Root>,
        config: Config,
        mut problem: Option<String>,
    ) -> Self {
        let (include_folders, mlir) = (config.include_folders(), config.mlir());
        let builds = Builds::find(&root.folder, config.databases());
        let automatic = || Installation::find(&root.folder, &include_folders, &builds);
        let installation = match &mlir {
            None => automatic(),
            Some(MlirChoice::Bundled) => None,
            Some(MlirChoice::Folder(folder)) => Installation::named(folder)
                .map_err(|error| problem = Some(error))
                .ok()
                .or_else(automatic),
        };
        let included =
            include_folders.iter().map(|it| Root { folder: it.clone(), is_marked: false });
        let roots = others.into_iter().chain([root.clone()]).chain(included).collect();
        let scope = Arc::new(Scope::new(roots, config.clone()));
        Self {
            cpp_files: Arc::new(CppFiles::new(shared.clone(), scope.clone())),
            is_bundled: mlir == Some(MlirChoice::Bundled),
            defines: config.defines(),
            resolved: includes::Resolved::default(),
            included: pdll::Included::default(),
            loaded: Mutex::default(),
            installed_definitions: Mutex::default(),
            shared,
            root,
            config,
            problem,
            include_folders,
            builds,
            installation,
            scope,
        }
    }

    pub fn root(&self) -> &Path {
        &self.root.folder
    }

    /// Why some settings are not obeyed.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    pub fn settings_file(&self) -> Option<PathBuf> {
        self.config.file()
    }

    pub fn include_folders(&self) -> &[PathBuf] {
        &self.include_folders
    }

    pub fn databases(&self) -> &[Database] {
        &self.builds.databases
    }

    pub fn installation(&self) -> Option<&Installation> {
        self.installation.as_ref()
    }

    pub fn cache_folder(&self) -> Option<&Path> {
        self.shared.cache.folder.as_deref()
    }

    /// The text of a .td file: its buffer, or what is on disk.
    pub fn source(&self, path: &Arc<Path>) -> Option<Source> {
        self.shared.source(path)
    }

    pub fn evaluate(
        &self,
        root: Source,
        previous: Option<&Evaluation>,
        cancel: &Cancel,
    ) -> Result<Evaluation, Cancelled> {
        let (defines, cache) = (&self.defines, &self.shared.parse_cache);
        tablegen::evaluate(Request { root, defines, includes: self, cache, previous, cancel })
    }
}
