//! Some .td files and all that they include, as they are at one moment.

use std::hash::Hash;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use crate::tablegen::{Includes, Source};
use crate::workspace::texts::Text;
use crate::workspace::{Workspace, threads};

/// Files go by their index.
pub struct Graph {
    pub files: Vec<File>,
    by_path: FxHashMap<Arc<Path>, usize>,
}

pub struct File {
    pub path: Arc<Path>,
    pub text: Arc<Text>,
    /// Its definitions are wanted. The other files are only included.
    pub is_own: bool,
    /// For each `include` line, the file if it was found.
    includes: Vec<Option<Arc<Path>>>,
    reach: OnceLock<FxHashSet<usize>>,
}

impl Graph {
    pub fn new(
        workspace: &Workspace,
        mut paths: Vec<Arc<Path>>,
        is_own: impl Fn(&Path) -> bool + Sync,
    ) -> Self {
        let read = |path: &Arc<Path>| {
            let text = workspace.shared.texts.good(path)?;
            // Here, since this runs on all cores.
            text.survey();
            let includes =
                text.includes().iter().map(|name| workspace.resolve(path, name)).collect();
            Some(File {
                path: path.clone(),
                text,
                is_own: is_own(path),
                includes,
                reach: OnceLock::new(),
            })
        };
        let (mut files, mut seen) = (Vec::new(), FxHashSet::default());
        while !paths.is_empty() {
            paths.retain(|path| seen.insert(path.clone()));
            let round: Vec<_> = threads::map(&paths, read).into_iter().flatten().collect();
            paths = round.iter().flat_map(|file| file.includes.iter().flatten().cloned()).collect();
            files.extend(round);
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let by_path = files.iter().map(|file| file.path.clone()).zip(0..).collect();
        Self { files, by_path }
    }

    pub fn index_of(&self, path: &Path) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    pub fn source(&self, file: usize) -> Source {
        let File { path, text, .. } = &self.files[file];
        Source { path: path.clone(), text: text.content.clone() }
    }

    /// A file and all that it may include.
    pub fn reach(&self, file: usize) -> &FxHashSet<usize> {
        self.files[file].reach.get_or_init(|| {
            let (mut reached, mut pending) = (FxHashSet::from_iter([file]), vec![file]);
            while let Some(next) = pending.pop() {
                let included = self.files[next].includes.iter().flatten();
                let included = included.filter_map(|path| self.index_of(path));
                pending.extend(included.filter(|&it| reached.insert(it)));
            }
            reached
        })
    }

    /// A hash of everything that evaluating these files depends on.
    pub fn fingerprint(&self, files: impl IntoIterator<Item = usize>) -> u128 {
        let mut files: Vec<_> = files.into_iter().collect();
        files.sort_unstable();
        let mut hasher = Xxh3::new();
        for file in files.into_iter().map(|index| &self.files[index]) {
            (&file.path, file.text.hash(), file.is_own, &file.includes).hash(&mut hasher);
        }
        hasher.digest128()
    }
}

impl Includes for Graph {
    fn include(&self, includer: &Path, name: &str) -> Option<Source> {
        let file = &self.files[self.index_of(includer)?];
        let line = file.text.includes().iter().position(|known| known == name)?;
        Some(self.source(self.index_of(file.includes[line].as_ref()?)?))
    }
}
