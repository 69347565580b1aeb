//! The texts of .td files. Buffers shadow the disk, which is read once.
//!
//! A buffer has two texts: the latest, which other .td files see, and the last good one, which the
//! registry is made from.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::{TableGenFile, disk};
use crate::lit::Script;
use crate::tablegen::{self, Survey};

#[derive(Default)]
pub(super) struct Texts {
    buffers: Mutex<FxHashMap<Arc<Path>, Buffer>>,
    on_disk: Mutex<FxHashMap<Arc<Path>, Option<Arc<Text>>>>,
}

/// A text, and what is read from it on demand.
pub(super) struct Text {
    pub content: Arc<str>,
    hash: OnceLock<u128>,
    includes: OnceLock<Vec<String>>,
    survey: OnceLock<Survey>,
    is_test: OnceLock<bool>,
}

struct Buffer {
    latest: Arc<Text>,
    is_judged: bool,
    /// With the number of its errors, since a file may have one that no edit can mend.
    good: Option<(Arc<Text>, usize)>,
    analysis: Option<Arc<TableGenFile>>,
}

/// A buffer whose latest text is not yet known to be good or bad.
pub(super) struct Unjudged {
    pub path: Arc<Path>,
    pub text: Arc<str>,
    pub analysis: Option<Arc<TableGenFile>>,
}

impl Text {
    fn new(content: Arc<str>) -> Arc<Self> {
        let (hash, includes, survey, is_test) = Default::default();
        Arc::new(Self { content, hash, includes, survey, is_test })
    }

    pub fn hash(&self) -> u128 {
        *self.hash.get_or_init(|| xxh3_128(self.content.as_bytes()))
    }

    /// The names on its `include` lines, whether or not an `#ifdef` hides them.
    pub fn includes(&self) -> &[String] {
        let names = || tablegen::included_names(&self.content).into_iter().map(str::to_owned);
        self.includes.get_or_init(|| names().collect())
    }

    pub fn is_test(&self) -> bool {
        *self.is_test.get_or_init(|| Script::parse(&self.content).has_run_lines())
    }

    pub fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| Survey::of(&self.content))
    }
}

impl Texts {
    pub fn latest(&self, path: &Arc<Path>) -> Option<Arc<Text>> {
        let open = self.buffers.lock().get(path).map(|buffer| buffer.latest.clone());
        open.or_else(|| self.saved(path))
    }

    pub fn good(&self, path: &Arc<Path>) -> Option<Arc<Text>> {
        let open = self.buffers.lock().get(path).and_then(|buffer| buffer.good.clone());
        open.map(|(text, _)| text).or_else(|| self.saved(path))
    }

    fn saved(&self, path: &Arc<Path>) -> Option<Arc<Text>> {
        if let Some(known) = self.on_disk.lock().get(path) {
            return known.clone();
        }
        let read = disk::read_text(path).ok().map(|text| Text::new(text.into()));
        self.on_disk.lock().entry(path.clone()).or_insert(read).clone()
    }

    pub fn is_open(&self, path: &Path) -> bool {
        self.buffers.lock().contains_key(path)
    }

    pub fn is_saved(&self, path: &Arc<Path>, text: &Text) -> bool {
        !self.is_open(path) || self.saved(path).is_some_and(|saved| saved.content == text.content)
    }

    pub fn open_paths(&self) -> Vec<Arc<Path>> {
        self.buffers.lock().keys().cloned().collect()
    }

    /// Sets or drops a buffer, and tells whether the file may now read differently.
    pub fn set_buffer(&self, path: &Arc<Path>, text: Option<Arc<str>>) -> bool {
        let before = [self.latest(path), self.good(path)];
        match text.map(Text::new) {
            Some(latest) => {
                let mut buffers = self.buffers.lock();
                let old = buffers.remove(path).map(|old| (old.good, old.analysis));
                let (good, analysis) = old.unwrap_or_default();
                buffers.insert(path.clone(), Buffer { latest, is_judged: false, good, analysis });
            }
            None => {
                self.buffers.lock().remove(path);
                self.on_disk.lock().remove(path);
            }
        }
        let content = |text: Option<Arc<Text>>| text.map(|text| text.content.clone());
        before.map(content) != [self.latest(path), self.good(path)].map(content)
    }

    pub fn unjudged(&self) -> Vec<Unjudged> {
        let buffers = self.buffers.lock();
        let waiting = buffers.iter().filter(|(_, buffer)| !buffer.is_judged);
        let described = waiting.map(|(path, buffer)| Unjudged {
            path: path.clone(),
            text: buffer.latest.content.clone(),
            analysis: buffer.analysis.clone(),
        });
        described.collect()
    }

    /// Takes note of an analysis. Its text becomes the good one, unless it has new errors.
    ///
    /// Another MLIR may accept the `doubtful` ones among them, so they do not hold back a saved text.
    pub fn judge(&self, analysis: &Arc<TableGenFile>, errors: usize, doubtful: usize) {
        let source = analysis.source();
        if !self.is_open(&source.path) {
            return;
        }
        let is_saved = self.saved(&source.path).is_some_and(|saved| saved.content == source.text);
        let mut buffers = self.buffers.lock();
        let Some(buffer) = buffers.get_mut(&source.path) else { return };
        if buffer.latest.content == source.text {
            let tolerated = buffer.good.as_ref().map(|&(_, errors)| errors);
            let certain = if is_saved { errors - doubtful } else { errors };
            if certain <= tolerated.unwrap_or(if is_saved { errors } else { 0 }) {
                buffer.good = Some((buffer.latest.clone(), errors));
            }
            (buffer.is_judged, buffer.analysis) = (true, Some(analysis.clone()));
        }
    }

    pub fn analyses(&self) -> Vec<Arc<TableGenFile>> {
        self.buffers.lock().values().filter_map(|buffer| buffer.analysis.clone()).collect()
    }

    pub fn forget_disk(&self) {
        self.on_disk.lock().clear();
    }
}
