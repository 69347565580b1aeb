//! All the projects that a front end works on, each found from one of its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::discovery::{Root, is_generated};
use super::settings::{Config, Layer};
use super::{CONFIG_FILE, FileKind, Progress, Settings, Shared, Tools, Workspace, disk, is_cpp};
use crate::tablegen::Source;

pub struct Workspaces {
    shared: Arc<Shared>,
    flags: Arc<Layer>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The editor's folders, or the current directory.
    folders: Vec<PathBuf>,
    /// Folders that a command was given, which hold a project each unless something marks one.
    given: Vec<PathBuf>,
    editor: Settings,
    found: Found,
}

/// What holds until the disk or a setting changes.
#[derive(Default)]
struct Found {
    /// By the folder that they govern; `None` where there are none above it.
    settings: FxHashMap<PathBuf, Option<SettingsFile>>,
    by_folder: FxHashMap<PathBuf, Arc<Workspace>>,
    /// By their root, the folder of their settings, and whether they see the other folders.
    by_project: FxHashMap<(Root, Option<PathBuf>, bool), Arc<Workspace>>,
}

#[derive(Clone)]
struct SettingsFile {
    folder: PathBuf,
    layer: Result<Arc<Layer>, String>,
}

impl Workspaces {
    /// The paths in `flags` are relative to the current directory.
    pub fn new(flags: Settings) -> Self {
        let folder = disk::identity(Path::new("."));
        let (shared, state) = Default::default();
        Self { shared, flags: Arc::new(Layer::new(&folder, flags)), state }
    }

    /// The workspace of the file or folder at `path`, which is that of [`disk::identity`].
    pub fn of(&self, path: &Path) -> Arc<Workspace> {
        let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(path);
        let state = &mut *self.state.lock();
        if let Some(known) = state.found.by_folder.get(folder) {
            return known.clone();
        }
        let (file, root) = (state.found.settings_of(folder), state.root_of(folder));
        let is_opened = state.folders.iter().any(|opened| folder.starts_with(opened));
        let sees_others = is_opened || !root.is_marked;
        let key = (root.clone(), file.as_ref().map(|file| file.folder.clone()), sees_others);
        let workspace = state.found.by_project.get(&key).cloned().unwrap_or_else(|| {
            let others = if sees_others { state.other_roots(&root) } else { Vec::new() };
            let problem = file.and_then(|file| file.layer.err());
            let config = self.config(state, folder);
            Arc::new(Workspace::new(self.shared.clone(), root, others, config, problem))
        });
        state.found.by_project.insert(key, workspace.clone());
        state.found.by_folder.insert(folder.to_owned(), workspace.clone());
        workspace
    }

    /// Those of the front end's folders and of `files`, each once.
    pub fn all(&self, files: impl Iterator<Item = Arc<Path>>) -> Vec<Arc<Workspace>> {
        let folders = self.state.lock().folders.clone().into_iter().map(Arc::from);
        let mut all: Vec<_> = folders.chain(files).map(|path| self.of(&path)).collect();
        all.sort_by_key(Arc::as_ptr);
        all.dedup_by(|a, b| Arc::ptr_eq(a, b));
        all
    }

    fn config(&self, state: &mut State, folder: &Path) -> Config {
        let file = state.found.settings_of(folder).and_then(|file| file.layer.ok());
        let opened = state.folders.iter().filter(|it| folder.starts_with(it)).max();
        let base = opened.or(state.folders.first()).unwrap_or(&self.flags.folder);
        let editor = Arc::new(Layer::new(base, state.editor.clone()));
        Config(file.into_iter().chain([editor, self.flags.clone()]).collect())
    }

    /// Whether a file that was met in a folder is in one of the languages, and not excluded.
    pub fn is_checked(&self, path: &Path) -> bool {
        let config = self.config(&mut self.state.lock(), path.parent().unwrap_or(path));
        config.kind_of(path).is_some() && !config.is_excluded(path)
    }

    pub fn has_known_kind(&self, path: &Path) -> bool {
        self.config(&mut self.state.lock(), path.parent().unwrap_or(path)).kind_of(path).is_some()
    }

    /// The text of a .td file: its buffer, or what is on disk.
    pub fn source(&self, path: &Arc<Path>) -> Option<Source> {
        self.shared.source(path)
    }

    /// Sets or drops the buffer of a .td file, and tells whether other files must be checked again.
    pub fn set_buffer(&self, path: &Arc<Path>, text: Option<Arc<str>>) -> bool {
        let has_changed = self.shared.texts.set_buffer(path, text);
        self.shared.revision.fetch_add(has_changed.into(), Ordering::Release);
        has_changed
    }

    pub fn change_folders(&self, added: &[PathBuf], removed: &[PathBuf]) {
        let real = |folder: &PathBuf| disk::identity(folder).to_path_buf();
        let mut state = self.state.lock();
        state.folders.retain(|folder| !removed.iter().any(|it| real(it) == *folder));
        state.folders.extend(added.iter().map(real));
        state.found = Found::default();
    }

    /// Call before asking for the workspace of a file in it.
    pub fn add_given_folder(&self, folder: &Path) {
        self.state.lock().given.push(folder.to_owned());
    }

    /// The paths in `settings` are relative to the editor's folder.
    pub fn set_editor_settings(&self, settings: Settings) {
        let mut state = self.state.lock();
        (state.editor, state.found) = (settings, Found::default());
    }

    /// Takes note of files that changed on disk, and tells whether open ones must be checked again.
    /// What turns out to be the same is not evaluated again.
    pub fn disk_changed(&self, paths: &[PathBuf]) -> bool {
        let matters = |path: &PathBuf| match FileKind::of(path) {
            Some(kind) => kind == FileKind::TableGen,
            None if is_cpp(path) => !is_generated(path) && self.shared.cpp_scans.is_outdated(path),
            None => !self.is_checked(path),
        };
        let has_changed = paths.iter().any(matters);
        if has_changed {
            self.shared.texts.forget_disk();
            self.state.lock().found = Found::default();
        }
        // Nothing of a .pdll file is kept, but an open one may include it.
        has_changed || paths.iter().any(|path| FileKind::of(path) == Some(FileKind::Pdll))
    }

    /// Sets or drops the buffer of a .pdll file, which other .pdll files may include.
    pub fn set_pdll_buffer(&self, path: &Arc<Path>, text: Option<Arc<str>>) {
        let mut buffers = self.shared.pdll_buffers.lock();
        match text {
            Some(text) => buffers.insert(path.clone(), text),
            None => buffers.remove(path),
        };
    }

    pub fn tools(&self) -> Tools {
        let editor = self.state.lock().editor.tools.clone().unwrap_or_default();
        self.flags.settings.tools.iter().fold(editor, Tools::and)
    }

    /// Only the first call has an effect.
    pub fn observe(&self, observer: impl Fn(Progress) + Send + Sync + 'static) {
        self.shared.observer.get_or_init(|| Box::new(observer));
    }
}

impl State {
    fn root_of(&mut self, folder: &Path) -> Root {
        match self.found.settings_of(folder) {
            Some(SettingsFile { folder, layer: Ok(layer) }) if layer.settings.root => {
                Root { folder, is_marked: true }
            }
            file => Root::find(
                folder,
                file.as_ref().map(|it| &*it.folder),
                &[&self.folders[..], &self.given].concat(),
            ),
        }
    }

    /// The projects of the front end's folders, but for one that `own` is a separate part of.
    fn other_roots(&mut self, own: &Root) -> Vec<Root> {
        let roots = self.folders.clone().into_iter().map(|folder| self.root_of(&folder));
        roots.filter(|other| !own.folder.starts_with(&other.folder)).collect()
    }
}

impl Found {
    fn settings_of(&mut self, folder: &Path) -> Option<SettingsFile> {
        if let Some(known) = self.settings.get(folder) {
            return known.clone();
        }
        let file = match folder.join(CONFIG_FILE).is_file() {
            true => Some(SettingsFile {
                folder: folder.to_owned(),
                layer: Layer::read(folder).map(Arc::new),
            }),
            false => folder.parent().and_then(|parent| self.settings_of(parent)),
        };
        self.settings.entry(folder.to_owned()).or_insert(file).clone()
    }
}
