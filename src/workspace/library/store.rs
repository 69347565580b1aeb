//! Evaluates root files, and keeps what they define: in memory, and in the user's cache.

use std::collections::VecDeque;
use std::hash::Hash;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::graph::Graph;
use crate::base::Cancel;
use crate::registry::Definitions;
use crate::tablegen::{self, Evaluation, Request};
use crate::workspace::{Progress, Shared};

/// How many evaluations are kept for later ones to reuse. Each takes several megabytes.
const RECENT_EVALUATIONS: usize = 12;

/// What evaluating one file gave.
#[derive(Serialize, Deserialize)]
pub struct Evaluated {
    pub path: Arc<Path>,
    pub definitions: Definitions,
    /// The own files that were read. An `#ifdef` may have hidden others.
    pub read: Vec<Arc<Path>>,
    pub first_error: Option<String>,
}

#[derive(Default)]
pub struct Store {
    /// The latest of each root, with the fingerprint of its inputs.
    roots: Mutex<FxHashMap<Arc<Path>, (u128, Slot)>>,
    recent: Mutex<VecDeque<Arc<Evaluation>>>,
}

type Slot = Arc<OnceLock<Arc<Evaluated>>>;

impl Shared {
    pub(super) fn evaluated(
        &self,
        graph: &Graph,
        root: usize,
        defines: &[String],
    ) -> Arc<Evaluated> {
        let (path, reach) = (&graph.files[root].path, graph.reach(root));
        let mut hasher = Xxh3::new();
        (graph.fingerprint(reach.iter().copied()), defines).hash(&mut hasher);
        let key = hasher.digest128();
        let slot = {
            let mut roots = self.store.roots.lock();
            let known = roots.get(path).filter(|(known, _)| *known == key);
            let slot = known.map(|(_, slot)| slot.clone()).unwrap_or_default();
            roots.insert(path.clone(), (key, slot.clone()));
            slot
        };
        let load = || {
            let mut files = reach.iter().map(|&file| &graph.files[file]);
            if !files.all(|file| self.texts.is_saved(&file.path, &file.text)) {
                return self.evaluate_root(graph, root, defines);
            }
            self.cache.get(path, key).unwrap_or_else(|| {
                let _shown = Progress::during(&self.observer, path);
                let evaluated = self.evaluate_root(graph, root, defines);
                self.cache.put(path, key, &evaluated);
                evaluated
            })
        };
        slot.get_or_init(|| Arc::new(load())).clone()
    }

    fn evaluate_root(&self, graph: &Graph, root: usize, defines: &[String]) -> Evaluated {
        let path = graph.files[root].path.clone();
        let previous = self.most_alike(graph, root);
        let request = Request {
            root: graph.source(root),
            defines,
            includes: graph,
            cache: &self.parse_cache,
            previous: previous.as_deref(),
            cancel: &Cancel::default(),
        };
        let evaluation = Arc::new(tablegen::evaluate(request).expect("nothing cancels it"));
        let is_own =
            |path: &Path| graph.index_of(path).is_some_and(|file| graph.files[file].is_own);
        let read = evaluation.sources().map(|source| source.path.clone());
        let error = evaluation.diagnostics().into_iter().find(|found| found.is_error());
        let evaluated = Evaluated {
            definitions: Definitions::read(&evaluation, &is_own),
            read: read.filter(|path| is_own(path)).collect(),
            first_error: error.map(|error| error.message),
            path,
        };
        let mut recent = self.store.recent.lock();
        recent.retain(|it| it.sources().next().is_some_and(|root| root.path != evaluated.path));
        recent.truncate(RECENT_EVALUATIONS - 1);
        recent.push_front(evaluation);
        evaluated
    }

    /// The evaluation at hand that has read the most of what `root` will.
    fn most_alike(&self, graph: &Graph, root: usize) -> Option<Arc<Evaluation>> {
        let mut known: Vec<_> = self.store.recent.lock().iter().cloned().collect();
        known.extend(self.texts.analyses().iter().map(|open| open.widest_evaluation().clone()));
        let is_wanted =
            |path: &Path| graph.index_of(path).is_some_and(|it| graph.reach(root).contains(&it));
        let shared_bytes = |evaluation: &Evaluation| -> usize {
            evaluation
                .sources()
                .filter(|it| is_wanted(&it.path))
                .map(|source| source.text.len())
                .sum()
        };
        known.into_iter().max_by_key(|evaluation| shared_bytes(evaluation))
    }
}
