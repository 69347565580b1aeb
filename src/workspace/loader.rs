//! Makes the registry of upstream's and the project's definitions, and keeps it current.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::library::{Choice, Evaluated, Graph, Library, View};
use super::{FileKind, Installation, Origin, Workspace, disk, threads};
use crate::base::Cancel;
use crate::mlir::Language;
use crate::pipeline::Environment;
use crate::registry::{Registry, Sources};

pub(super) struct Loaded {
    /// Of the buffers that it was made from.
    revision: u64,
    libraries: Libraries,
    languages: BTreeMap<[Choice; 2], Arc<Language>>,
}

#[derive(Clone)]
struct Libraries {
    /// Of an MLIR that the snapshot does not describe.
    upstream: Option<Arc<Library>>,
    project: Arc<Library>,
}

impl Workspace {
    /// The language of the MLIR file at `path`. It stays the same object until a definition may have
    /// changed. Its dialects load when they are first used.
    pub fn language(&self, path: &Path) -> Arc<Language> {
        self.with_loaded(|Loaded { libraries, languages, .. }| {
            let both = [libraries.upstream.as_ref(), Some(&libraries.project)];
            let choices = both.map(|it| it.map(|it| it.choice_for(path)).unwrap_or_default());
            let make = |choices: &_| Arc::new(Language::new(self.registry(libraries, choices)));
            languages.entry(choices).or_insert_with_key(make).clone()
        })
    }

    /// Evaluates all the project's .td files that define something.
    pub fn evaluate_project(&self) -> Vec<Arc<Evaluated>> {
        self.with_loaded(|loaded| loaded.libraries.project.clone()).everything()
    }

    /// Whether the project has .td files that cannot be read for lack of MLIR's.
    pub fn lacks_mlir(&self) -> bool {
        let has_definitions = |it: &mut Loaded| it.libraries.project.defines_something(|_| true);
        self.installation.is_none() && self.with_loaded(has_definitions)
    }

    fn with_loaded<T>(&self, read: impl FnOnce(&mut Loaded) -> T) -> T {
        let mut loaded = self.loaded.lock();
        let revision = self.shared.revision.load(Ordering::Acquire);
        let current = match loaded.take() {
            Some(current) if current.revision == revision => current,
            before => self.reload(before, revision),
        };
        read(loaded.insert(current))
    }

    fn reload(&self, before: Option<Loaded>, revision: u64) -> Loaded {
        self.judge_buffers();
        let evaluated = self.installation.as_ref().filter(|it| !it.is_snapshot_release());
        let upstream = evaluated.map(|installation| Arc::new(self.upstream_library(installation)));
        let libraries = Libraries { upstream, project: Arc::new(self.project_library()) };
        let fingerprints = |it: &Libraries| {
            (it.upstream.as_ref().map(|it| it.fingerprint()), it.project.fingerprint())
        };
        match before.filter(|before| fingerprints(&before.libraries) == fingerprints(&libraries)) {
            Some(before) => Loaded { revision, ..before },
            None => Loaded { revision, libraries, languages: BTreeMap::new() },
        }
    }

    /// Analysing a buffer settles whether its text is good. Its own analysis may not be done yet.
    pub(super) fn judge_buffers(&self) {
        for buffer in self.shared.texts.unjudged() {
            let is_fragment = || self.included_by(&buffer.path).is_empty();
            if self.reaches_mlir(&buffer.path) || self.scope.holds(&buffer.path) && is_fragment() {
                let previous = buffer.analysis.as_deref();
                drop(self.check_tablegen(&buffer.path, &buffer.text, previous, &Cancel::default()));
            }
        }
    }

    pub(super) fn upstream_library(&self, installation: &Installation) -> Library {
        let folders = installation.include_folders().map(|it| disk::identity(&it.join("mlir")));
        let folders: Vec<_> = folders.collect();
        let files = disk::tablegen_files(&folders[0], None);
        let graph = Graph::new(self, files, |path| folders.iter().any(|it| path.starts_with(it)));
        Library::new(self.shared.clone(), graph, self.defines.clone())
    }

    fn project_library(&self) -> Library {
        let upstream =
            self.installation.as_ref().map(Installation::own_folders).unwrap_or_default();
        let is_own = |path: &Path| !upstream.iter().any(|folder| path.starts_with(folder));
        let mut files = self.shared.texts.open_paths();
        files.retain(|path| FileKind::of(path).is_some() && self.scope.holds(path));
        files.extend_from_slice(self.scope.tablegen_files());
        // What a test of TableGen defines is never compiled into the project's tools.
        let is_test =
            |path: &Arc<Path>| self.shared.texts.good(path).is_some_and(|it| it.is_test());
        let is_wanted =
            |path: &Arc<Path>| is_own(path) && self.reaches_mlir(path) && !is_test(path);
        let wanted = threads::map(&files, |path| is_wanted(path).then(|| path.clone()));
        let graph = Graph::new(self, wanted.into_iter().flatten().collect(), is_own);
        Library::new(self.shared.clone(), graph, self.defines.clone())
    }

    fn registry(&self, libraries: &Libraries, [upstream, project]: &[Choice; 2]) -> Registry {
        let view = |library: &Arc<Library>, choice: &Choice| {
            Box::new(View { library: library.clone(), choice: choice.clone() }) as _
        };
        let origin = self.installation.as_ref().map(|it| it.origin);
        let is_chosen = self.is_bundled || origin.is_some_and(|it| it != Origin::Installed);
        // The dialects of the editor's other folders say nothing about this project's MLIR.
        let is_own = |path: &Path| {
            let mut folders = self.include_folders.iter().chain([&self.root.folder]);
            !self.root.is_marked || folders.any(|folder| path.starts_with(folder))
        };
        Registry::new(Sources {
            upstream: libraries.upstream.as_ref().map(|library| view(library, upstream)),
            project: Some(view(&libraries.project, project)),
            cpp: Some(self.cpp_files.clone()),
            is_chosen,
            is_assumed: !is_chosen && libraries.project.defines_something(is_own),
            is_other_release: self
                .installation
                .as_ref()
                .is_some_and(|it| !it.is_reference_release()),
        })
    }
}

pub fn pipeline_environment(registry: &Registry) -> Environment<'_> {
    Environment {
        passes: registry.passes(),
        ops: registry,
        assumed: registry.are_passes_assumed(),
        input: None,
    }
}
