//! Gives PDLL the files that it includes, and finds the project's other .pdll files.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{FileKind, Workspace, disk, threads};
use crate::base::Cancel;
use crate::mlir::Language;
use crate::pdll::{Host, Ods};
use crate::tablegen::{self, Evaluation, Includes, Request, Source};

/// The open .pdll files.
pub(super) type Buffers = Mutex<FxHashMap<Arc<Path>, Arc<str>>>;

/// What each included .td file defined when it was last asked for.
#[derive(Default)]
pub(super) struct Included(Mutex<FxHashMap<Arc<Path>, Loaded>>);

#[derive(Clone)]
struct Loaded {
    /// Of the buffers that it is known to agree with.
    revision: u64,
    evaluation: Arc<Evaluation>,
    ods: Arc<Ods>,
}

/// Reads .td files as the registry does, so that a half-typed edit changes nothing.
struct GoodTexts<'a>(&'a Workspace);

impl Workspace {
    /// The project's .pdll files and the open ones, with their texts, if those contain `word`.
    pub fn pdll_files_with(&self, word: &str, cancel: &Cancel) -> Vec<Source> {
        let saved = self.scope.search(cancel, |_, below| {
            (self.config.kind_of(below) == Some(FileKind::Pdll)).then_some(())
        });
        let mut paths: Vec<_> = saved.iter().map(|(path, ())| disk::identity(path)).collect();
        paths.extend(self.shared.pdll_buffers.lock().keys().cloned());
        paths.sort();
        paths.dedup();
        let sources =
            paths.into_iter().filter_map(|path| Some(Source { text: self.text(&path)?, path }));
        sources.filter(|source| source.text.contains(word)).collect()
    }

    /// The text of a .pdll file: its buffer, or what is on disk.
    pub fn pdll_text(&self, path: &Path) -> Option<Arc<str>> {
        let open = self.shared.pdll_buffers.lock().get(path).cloned();
        open.or_else(|| Some(disk::read_text(path).ok()?.into()))
    }

    fn load_ods(&self, path: &Arc<Path>, revision: u64) -> Option<Arc<Ods>> {
        let (texts, before) = (GoodTexts(self), self.included.0.lock().get(path).cloned());
        let loaded = match before {
            Some(before) if texts.agree_with(&before.evaluation) => Loaded { revision, ..before },
            _ => {
                let request = Request {
                    root: texts.source(path)?,
                    defines: &self.defines,
                    includes: &texts,
                    cache: &self.shared.parse_cache,
                    previous: before.as_ref().map(|before| &*before.evaluation),
                    // The next keystroke would need it just the same.
                    cancel: &Cancel::default(),
                };
                let evaluation = Arc::new(tablegen::evaluate(request).ok()?);
                Loaded { revision, ods: Arc::new(Ods::read(&evaluation)), evaluation }
            }
        };
        let ods = loaded.ods.clone();
        self.included.0.lock().insert(path.clone(), loaded);
        Some(ods)
    }
}

impl Host for Workspace {
    fn resolve(&self, includer: &Path, name: &str) -> Option<Arc<Path>> {
        Workspace::resolve(self, includer, name)
    }

    fn text(&self, path: &Arc<Path>) -> Option<Arc<str>> {
        self.pdll_text(path)
    }

    fn ods(&self, paths: &[Arc<Path>]) -> Vec<Option<Arc<Ods>>> {
        let revision = self.shared.revision.load(Ordering::Acquire);
        let current = |path: &Arc<Path>| {
            let included = self.included.0.lock();
            included.get(path).filter(|it| it.revision == revision).map(|it| it.ods.clone())
        };
        let known: Vec<_> = paths.iter().map(current).collect();
        if known.iter().all(Option::is_some) {
            return known;
        }
        self.judge_buffers();
        threads::map(paths, |path| current(path).or_else(|| self.load_ods(path, revision)))
    }

    fn is_lack_of_mlir(&self, name: &str) -> bool {
        Workspace::is_lack_of_mlir(self, name)
    }

    fn language(&self, path: &Path) -> Arc<Language> {
        Workspace::language(self, path)
    }
}

impl GoodTexts<'_> {
    fn source(&self, path: &Arc<Path>) -> Option<Source> {
        let texts = &self.0.shared.texts;
        let text = texts.good(path).or_else(|| texts.latest(path))?;
        Some(Source { path: path.clone(), text: text.content.clone() })
    }

    fn agree_with(&self, evaluation: &Evaluation) -> bool {
        let is_same = |old: &Source| self.source(&old.path).is_some_and(|new| new.text == old.text);
        evaluation.missing_includes().is_empty() && evaluation.sources().all(is_same)
    }
}

impl Includes for GoodTexts<'_> {
    fn include(&self, includer: &Path, name: &str) -> Option<Source> {
        self.source(&self.0.resolve(includer, name)?)
    }
}
