//! Builds the registry from upstream's and the project's definitions, and keeps it current.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::roots::{self, Root, Roots};
use super::{Installation, MlirChoice, Origin, Workspace, disk};
use crate::base::{Cancel, Cancelled};
use crate::mlir::Language;
use crate::pipeline::Environment;
use crate::registry::{Definitions, Registry, Upstream};

#[derive(Default)]
pub(super) struct Loader {
    /// Of an MLIR that the snapshot does not describe.
    upstream: Option<Definitions>,
    project: Roots,
    latest: Option<Loaded>,
}

#[derive(Clone)]
struct Loaded {
    /// Cancelled once any .td file changes.
    revision: Cancel,
    roots: Vec<Arc<Root>>,
    language: Arc<Language>,
}

/// A .td file of the project that definitions were read from.
pub struct ProjectRoot {
    pub path: Arc<Path>,
    pub first_error: Option<String>,
}

impl Workspace {
    /// Waits while it is built. Never call this from a job of rayon's pool, which does the building.
    pub fn language(&self) -> Arc<Language> {
        self.load().language
    }

    pub fn project_roots(&self) -> Vec<ProjectRoot> {
        let described = self.load().roots.into_iter().map(|root| {
            let error = root.evaluation.diagnostics().into_iter().find(|it| it.is_error());
            ProjectRoot { path: root.path.clone(), first_error: error.map(|it| it.message) }
        });
        described.collect()
    }

    fn load(&self) -> Loaded {
        debug_assert!(rayon::current_thread_index().is_none());
        let mut loader = self.loader.lock();
        loop {
            match &loader.latest {
                Some(latest) if latest.revision.check().is_ok() => return latest.clone(),
                _ => {
                    let revision = self.revision.lock().clone();
                    if let Ok(loaded) = loader.reload(self, revision) {
                        loader.latest = Some(loaded);
                    }
                }
            }
        }
    }

    pub(super) fn upstream_roots(&self, installation: &Installation) -> Vec<Arc<Root>> {
        let files = disk::tablegen_files_under(&installation.include.join("mlir"));
        Roots::default().read(self, &files, |_| true, &Cancel::default()).unwrap_or_default()
    }

    /// Whether the file includes one of MLIR's, however indirectly. Others cannot define ops.
    fn reaches_mlir(&self, path: &Arc<Path>) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![path.clone()];
        while let Some(path) = pending.pop() {
            for include in self.files.includes_of(&path).iter() {
                if include.name.starts_with("mlir/") {
                    return true;
                }
                pending.extend(include.path.clone().filter(|path| seen.insert(path.clone())));
            }
        }
        false
    }
}

impl Loader {
    fn reload(&mut self, workspace: &Workspace, revision: Cancel) -> Result<Loaded, Cancelled> {
        let files = workspace.project_files();
        let is_wanted = |path: &Arc<Path>| workspace.reaches_mlir(path);
        let roots = self.project.read(workspace, &files, is_wanted, &revision)?;
        let has_same_cpp = !workspace.refresh_cpp_files();
        let unchanged = self.latest.as_ref().filter(|latest| {
            has_same_cpp && latest.roots.iter().map(Arc::as_ptr).eq(roots.iter().map(Arc::as_ptr))
        });
        let language = match unchanged {
            Some(latest) => latest.language.clone(),
            None => Arc::new(Language::new(self.registry(workspace, &roots))),
        };
        Ok(Loaded { revision, roots, language })
    }

    fn registry(&mut self, workspace: &Workspace, roots: &[Arc<Root>]) -> Registry {
        let installation = workspace.installation();
        let upstream = match installation.filter(|it| !it.is_snapshot_release()) {
            Some(installation) => {
                let evaluate = || roots::merged(&workspace.upstream_roots(installation));
                Upstream::Evaluated(self.upstream.get_or_insert_with(evaluate).clone())
            }
            None => Upstream::Snapshot,
        };
        let project = roots::merged(roots);
        let is_chosen = workspace.options.mlir == MlirChoice::Bundled
            || installation.is_some_and(|it| it.origin != Origin::Installed);
        let defines_something = !project.dialects.is_empty()
            || !project.passes.is_empty()
            || roots.iter().any(|root| root.evaluation.has_errors());
        Registry::new(upstream, project, defines_something && !is_chosen)
            .with_cpp(workspace.cpp_files.clone(), is_chosen)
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
