//! Finds the file that an `include` line names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Workspace, disk};
use crate::tablegen::{Includes, Source};

/// What was found, by the including file.
#[derive(Default)]
pub(super) struct Resolved(Mutex<FxHashMap<Arc<Path>, ByName>>);

type ByName = FxHashMap<String, Arc<Path>>;

impl Workspace {
    pub fn resolve(&self, includer: &Path, name: &str) -> Option<Arc<Path>> {
        if let Some(known) = self.resolved.0.lock().get(includer).and_then(|it| it.get(name)) {
            return Some(known.clone());
        }
        let found = self.search_folders(includer, name).or_else(|| self.guess(includer, name))?;
        let mut resolved = self.resolved.0.lock();
        resolved.entry(includer.into()).or_default().insert(name.to_owned(), found.clone());
        Some(found)
    }

    pub(super) fn stated_folders(&self, includer: &Path) -> Vec<PathBuf> {
        let own = includer.parent().unwrap_or(includer);
        let built_with = self.databases().iter().find_map(|it| it.folders_of(includer));
        let stated = self.include_folders.iter().chain(built_with.iter().flatten());
        let stated =
            [own].into_iter().chain(stated.chain(self.upstream_includes()).map(PathBuf::as_path));
        stated.map(Path::to_owned).collect()
    }

    fn search_folders(&self, includer: &Path, name: &str) -> Option<Arc<Path>> {
        let own = includer.parent().unwrap_or(includer);
        self.first_in(self.stated_folders(includer).iter(), name).or_else(|| {
            // Builds pass a project's root, or its `include` folder, as `-I`.
            self.first_in(own.ancestors().flat_map(|it| [it.to_owned(), it.join("include")]), name)
        })
    }

    fn guess(&self, includer: &Path, name: &str) -> Option<Arc<Path>> {
        let built = || self.databases().iter().flat_map(|database| &database.folders);
        let in_project = || {
            let namesakes = self.scope.tablegen_files().iter();
            let namesakes = namesakes.filter(|path| path.ends_with(name) && ***path != *includer);
            namesakes.max_by_key(|path| disk::nearness(path, includer)).cloned()
        };
        // Under Bazel, a name may start at the top of LLVM's sources.
        let in_mlir = || self.first_in(self.upstream_includes(), name.split_once("/include/")?.1);
        (in_project().or_else(|| self.first_in(built().chain(&self.builds.externals), name)))
            .or_else(in_mlir)
    }

    /// Whether an include is missing only because MLIR is.
    pub(super) fn is_lack_of_mlir(&self, name: &str) -> bool {
        self.installation.is_none() && (name.starts_with("mlir/") || name.starts_with("llvm/"))
    }

    fn upstream_includes(&self) -> impl Iterator<Item = &PathBuf> {
        self.installation.iter().flat_map(|it| it.include_folders())
    }

    fn first_in(
        &self,
        folders: impl Iterator<Item = impl AsRef<Path>>,
        name: &str,
    ) -> Option<Arc<Path>> {
        let mut paths = folders.map(|folder| folder.as_ref().join(name));
        let is_open = |path: &Path| {
            self.shared.texts.is_open(path) || self.shared.pdll_buffers.lock().contains_key(path)
        };
        let found = paths.find(|path| path.is_file() || is_open(path));
        found.map(|path| disk::identity(&path))
    }

    /// The `-I` folders with which a compiler would find what we found for a file, however indirectly.
    pub(super) fn folders_that_resolve(&self, path: &Path) -> Vec<PathBuf> {
        let resolved = self.resolved.0.lock();
        let (mut folders, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![path]);
        while let Some(includer) = pending.pop() {
            for (name, found) in resolved.get(includer).into_iter().flatten() {
                let above = found.ancestors().nth(Path::new(name).components().count());
                let folder = above.filter(|_| found.ends_with(name)).or(includer.parent());
                folders.extend(folder.map(Path::to_owned));
                pending.extend(seen.insert(found).then_some(&**found));
            }
        }
        let stated = self.include_folders.iter().chain(self.upstream_includes()).cloned();
        let own = path.parent().map(Path::to_owned);
        let mut seen = FxHashSet::default();
        own.into_iter().chain(stated).chain(folders).filter(|it| seen.insert(it.clone())).collect()
    }

    /// The files that the latest text of a file includes.
    pub(super) fn included_by(&self, path: &Arc<Path>) -> Vec<Arc<Path>> {
        let text = self.shared.texts.latest(path);
        let names = text.iter().flat_map(|text| text.includes());
        names.filter_map(|name| self.resolve(path, name)).collect()
    }

    pub(super) fn includes(&self, includer: &Arc<Path>, included: &Arc<Path>) -> bool {
        let text = self.shared.texts.latest(includer);
        let names = text.iter().flat_map(|text| text.includes());
        let mut namesakes =
            names.filter(|name| Path::new(name).file_name() == included.file_name());
        namesakes.any(|name| self.resolve(includer, name).as_ref() == Some(included))
    }

    /// Whether the file includes one of MLIR's, however indirectly. Others cannot define ops.
    pub(super) fn reaches_mlir(&self, path: &Arc<Path>) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![path.clone()];
        while let Some(path) = pending.pop() {
            let texts = [self.shared.texts.good(&path), self.shared.texts.latest(&path)];
            let mut names = texts.iter().flatten().flat_map(|text| text.includes());
            if names.any(|name| name.starts_with("mlir/")) {
                return true;
            }
            pending
                .extend(self.included_by(&path).into_iter().filter(|it| seen.insert(it.clone())));
        }
        false
    }
}

impl Includes for Workspace {
    fn include(&self, includer: &Path, name: &str) -> Option<Source> {
        self.source(&self.resolve(includer, name)?)
    }

    fn unreadable(&self, includer: &Path, name: &str) -> Option<String> {
        Some(format!("{:#}", super::disk::read_text(&self.resolve(includer, name)?).err()?))
    }
}
