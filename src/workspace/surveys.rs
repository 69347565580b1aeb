//! The index of the project's .mlir files: what each names, kept until the file changes.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use ropey::Rope;
use rustc_hash::FxHashMap;

use super::{FileKind, Workspace, disk};
use crate::base::{Cancel, Location};
use crate::mlir::Survey;
use crate::registry::Item;

/// The most uses of one name that are listed for one file, which may be generated.
pub const MOST_USES_IN_FILE: usize = 500;

#[derive(Default)]
pub(super) struct Surveys(Mutex<FxHashMap<Arc<Path>, Surveyed>>);

type Surveyed = (Stamp, Arc<Survey>);

enum Stamp {
    /// The size of the file, and when it was written.
    Saved(u64, Option<SystemTime>),
    Open(Rope),
}

impl Stamp {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Saved(size, time), Self::Saved(other_size, other_time)) => {
                (size, time) == (other_size, other_time)
            }
            (Self::Open(text), Self::Open(other)) => text.is_instance(other),
            _ => false,
        }
    }
}

impl Surveys {
    fn get(&self, path: &Path, stamp: Stamp) -> Option<Arc<Survey>> {
        if let Some((_, survey)) = self.0.lock().get(path).filter(|it| it.0.is_same(&stamp)) {
            return Some(survey.clone());
        }
        let text = match &stamp {
            Stamp::Open(text) => String::from(text),
            Stamp::Saved(..) => disk::read_text(path).ok()?,
        };
        let survey = Arc::new(Survey::of(&text));
        self.0.lock().insert(path.into(), (stamp, survey.clone()));
        Some(survey)
    }
}

impl Workspace {
    /// Where .mlir files name an op, a type or an attribute, by path and position. `buffers` shadow
    /// the disk, and the file `skipped` is left out.
    pub fn uses(
        &self,
        item: Item<'_>,
        buffers: &[(Arc<Path>, Rope)],
        skipped: Option<&Path>,
        cancel: &Cancel,
    ) -> Vec<Location> {
        let mut found = Vec::new();
        for (path, survey) in self.surveys(buffers, skipped, cancel) {
            let spans = survey.uses(item).iter().take(MOST_USES_IN_FILE);
            found.extend(spans.map(|&span| Location { path: path.clone(), span }));
        }
        found
    }

    /// What each .mlir file names, by path.
    pub fn surveys(
        &self,
        buffers: &[(Arc<Path>, Rope)],
        skipped: Option<&Path>,
        cancel: &Cancel,
    ) -> Vec<(Arc<Path>, Arc<Survey>)> {
        let surveys = &self.shared.surveys;
        let saved = self.scope.search(cancel, |entry, below| {
            let path = entry.path();
            let is_shadowed = || skipped == Some(path) || buffers.iter().any(|it| *it.0 == *path);
            if self.config.kind_of(below) != Some(FileKind::Mlir) || is_shadowed() {
                return None;
            }
            let metadata = path.metadata().ok()?;
            surveys.get(path, Stamp::Saved(metadata.len(), metadata.modified().ok()))
        });
        let open = buffers.iter().filter(|(path, _)| {
            skipped != Some(path) && FileKind::of(path).is_none_or(|kind| kind == FileKind::Mlir)
        });
        let open = open.filter_map(|(path, text)| {
            Some((path.clone(), surveys.get(path, Stamp::Open(text.clone()))?))
        });
        let mut all: Vec<_> =
            saved.into_iter().map(|(path, survey)| (path.into(), survey)).chain(open).collect();
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all
    }
}
