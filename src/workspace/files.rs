//! The texts of .td files, and what they include. Buffers shadow the disk, which is read once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::disk;
use crate::tablegen::{self, Includes, Source};

pub(super) struct Files {
    include_folders: Vec<PathBuf>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    buffers: FxHashMap<Arc<Path>, Arc<str>>,
    on_disk: FxHashMap<Arc<Path>, Option<Arc<str>>>,
    /// By the includer's folder and the name on the `include` line.
    resolved: FxHashMap<(PathBuf, String), Option<Arc<Path>>>,
    includes: FxHashMap<Arc<Path>, Arc<[Include]>>,
    listings: FxHashMap<PathBuf, Arc<[Arc<Path>]>>,
}

pub(super) struct Include {
    pub name: String,
    pub path: Option<Arc<Path>>,
}

impl Files {
    pub fn new(include_folders: Vec<PathBuf>) -> Self {
        Self { include_folders, state: Mutex::default() }
    }

    pub fn source(&self, path: &Arc<Path>) -> Option<Source> {
        Some(Source { path: path.clone(), text: self.state.lock().text(path)? })
    }

    /// Sets or drops a buffer, and tells whether the file now reads differently.
    pub fn set_buffer(&self, path: &Arc<Path>, text: Option<Arc<str>>) -> bool {
        let mut state = self.state.lock();
        let before = state.text(path);
        match text {
            Some(text) => drop(state.buffers.insert(path.clone(), text)),
            None => {
                state.buffers.remove(path);
                state.on_disk.remove(path);
            }
        }
        let after = state.text(path);
        state.includes.remove(path);
        if before.is_some() != after.is_some() {
            state.resolved.clear();
            state.includes.clear();
        }
        before != after
    }

    pub fn forget_disk(&self) {
        let mut state = self.state.lock();
        *state = State { buffers: std::mem::take(&mut state.buffers), ..State::default() };
    }

    /// The `include` lines of a file, whether or not an `#ifdef` hides them.
    pub fn includes_of(&self, path: &Arc<Path>) -> Arc<[Include]> {
        let mut state = self.state.lock();
        if let Some(known) = state.includes.get(path) {
            return known.clone();
        }
        let text = state.text(path).unwrap_or_default();
        let includes = tablegen::included_names(&text).into_iter().map(|name| Include {
            name: name.to_owned(),
            path: state.resolve(path, name, &self.include_folders),
        });
        let includes: Arc<[Include]> = includes.collect();
        state.includes.insert(path.clone(), includes.clone());
        includes
    }

    /// The .td files directly in a folder.
    pub fn listing(&self, folder: &Path) -> Arc<[Arc<Path>]> {
        let list = || disk::tablegen_files_in(folder).into();
        self.state.lock().listings.entry(folder.to_owned()).or_insert_with(list).clone()
    }
}

impl Includes for Files {
    fn include(&self, includer: &Path, name: &str) -> Option<Source> {
        let path = self.state.lock().resolve(includer, name, &self.include_folders)?;
        self.source(&path)
    }
}

impl State {
    fn text(&mut self, path: &Arc<Path>) -> Option<Arc<str>> {
        if let Some(buffer) = self.buffers.get(path) {
            return Some(buffer.clone());
        }
        let read = || disk::read_text(path).ok().map(Arc::from);
        self.on_disk.entry(path.clone()).or_insert_with(read).clone()
    }

    fn resolve(&mut self, includer: &Path, name: &str, folders: &[PathBuf]) -> Option<Arc<Path>> {
        let own = includer.parent().unwrap_or(includer);
        let search = || {
            // Builds pass a project's root, or its `include` folder, as `-I`.
            let guessed = own.ancestors().flat_map(|it| [it.to_owned(), it.join("include")]);
            let folders = [own.to_owned()].into_iter().chain(folders.to_vec()).chain(guessed);
            let mut paths = folders.map(|folder| folder.join(name));
            let found = paths.find(|it| it.is_file() || self.buffers.contains_key(it.as_path()));
            found.map(|path| disk::identity(&path))
        };
        self.resolved.entry((own.to_owned(), name.to_owned())).or_insert_with(search).clone()
    }
}
