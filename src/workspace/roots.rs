//! Reads definitions from a set of .td files, by evaluating those that no other one includes.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Workspace;
use crate::base::{Cancel, Cancelled};
use crate::registry::Definitions;
use crate::tablegen::{Evaluation, Source};

pub(super) struct Root {
    pub path: Arc<Path>,
    pub evaluation: Evaluation,
    pub definitions: Definitions,
}

/// The roots that were evaluated before. They outlive a cancelled reading.
#[derive(Default)]
pub(super) struct Roots(Mutex<FxHashMap<Arc<Path>, Arc<Root>>>);

impl Roots {
    /// The roots among `files` that `is_wanted` accepts, each with what it defines in `files`.
    pub fn read(
        &self,
        workspace: &Workspace,
        files: &[Arc<Path>],
        is_wanted: impl Fn(&Arc<Path>) -> bool,
        cancel: &Cancel,
    ) -> Result<Vec<Arc<Root>>, Cancelled> {
        let own: FxHashSet<&Path> = files.iter().map(Arc::as_ref).collect();
        let mut unread: Vec<_> = files.iter().filter(|path| is_wanted(path)).cloned().collect();
        let mut roots = Vec::new();
        // A further round reads what was included only under a false `#ifdef`.
        while !unread.is_empty() {
            let round = outermost(workspace, &unread);
            let sources: Vec<_> =
                round.iter().filter_map(|it| workspace.files.source(it)).collect();
            let read = sources.into_par_iter().map_init(Option::default, |neighbour, source| {
                let root = self.root(workspace, source, &own, neighbour.take(), cancel)?;
                Ok(neighbour.insert(root).clone())
            });
            roots.extend(read.collect::<Result<Vec<_>, _>>()?);
            let reached =
                roots.iter().flat_map(|root| root.evaluation.sources()).map(|it| &it.path);
            let done: FxHashSet<_> = reached.chain(&round).collect();
            unread.retain(|path| !done.contains(path));
        }
        *self.0.lock() = roots.iter().map(|root| (root.path.clone(), root.clone())).collect();
        Ok(roots)
    }

    fn root(
        &self,
        workspace: &Workspace,
        source: Source,
        own: &FxHashSet<&Path>,
        neighbour: Option<Arc<Root>>,
        cancel: &Cancel,
    ) -> Result<Arc<Root>, Cancelled> {
        let path = source.path.clone();
        let known = self.0.lock().get(&path).cloned();
        if let Some(known) = known.as_ref().filter(|known| known.is_current(workspace)) {
            return Ok(known.clone());
        }
        let previous = known.or(neighbour);
        let previous = previous.as_ref().map(|root| &root.evaluation);
        let evaluation = workspace.evaluate(source, previous, cancel)?;
        let definitions = Definitions::read(&evaluation, &|path| own.contains(path));
        let root = Arc::new(Root { path: path.clone(), evaluation, definitions });
        self.0.lock().insert(path, root.clone());
        Ok(root)
    }
}

impl Root {
    fn is_current(&self, workspace: &Workspace) -> bool {
        let missing = self.evaluation.missing_includes();
        self.evaluation.sources().all(|read| {
            let is_found = |name: &String| {
                let includes = workspace.files.includes_of(&read.path);
                includes.iter().any(|include| include.name == *name && include.path.is_some())
            };
            let is_same = |now: Source| Arc::ptr_eq(&now.text, &read.text) || now.text == read.text;
            workspace.files.source(&read.path).is_some_and(is_same) && !missing.iter().any(is_found)
        })
    }
}

/// The files that none of the others includes; or the first, if all are in cycles.
fn outermost(workspace: &Workspace, files: &[Arc<Path>]) -> Vec<Arc<Path>> {
    let includes: Vec<_> = files.iter().map(|path| workspace.files.includes_of(path)).collect();
    let included: FxHashSet<_> =
        includes.iter().flat_map(|it| &**it).flat_map(|it| &it.path).collect();
    let outermost: Vec<_> = files.iter().filter(|path| !included.contains(path)).cloned().collect();
    if outermost.is_empty() { files[..1].to_vec() } else { outermost }
}

pub(super) fn merged(roots: &[Arc<Root>]) -> Definitions {
    let mut all = Definitions::default();
    roots.iter().for_each(|root| all.extend(&root.definitions));
    all
}
