//! Parsed files, shared between evaluations and threads.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::ast::{File, Item};
use super::parse::{self, RecentTrees};
use super::scan::{self, Directive};
use super::{mend, tolerant};
use crate::base::Span;
use crate::tablegen::Source;

/// Holds the latest text of each path, with what is known of it.
#[derive(Default)]
pub struct ParseCache {
    documents: Mutex<FxHashMap<Arc<Path>, Arc<Document>>>,
    trees: Arc<RecentTrees>,
}

pub(super) struct Document {
    pub source: Source,
    /// The next directive, by where the search starts and whether the text there is active.
    directives: Mutex<FxHashMap<(u32, bool), Option<Directive>>>,
    variants: Mutex<Vec<Arc<Variant>>>,
    /// The statements of the path's last text.
    predecessor: Option<Arc<File>>,
}

/// A text with one choice of active ranges.
pub struct Variant {
    source: Source,
    active: Vec<Span>,
    /// Whether the text stops early, at a comment or code block that never ends.
    is_truncated: bool,
    /// Statements to take over where their text is the same.
    earlier: Option<Arc<File>>,
    /// Set for files that are likely to be edited.
    trees: Option<Arc<RecentTrees>>,
    file: OnceLock<Arc<File>>,
    /// `None` if no statement is broken.
    mended: OnceLock<Option<Vec<Item>>>,
}

impl ParseCache {
    /// Drops what is held for a file that is gone.
    pub fn forget(&self, path: &Path) {
        self.documents.lock().remove(path);
    }

    pub(super) fn document(&self, source: &Source) -> Arc<Document> {
        let known = self.documents.lock().get(&source.path).cloned();
        if let Some(known) = known.as_ref().filter(|known| known.has_text(source)) {
            return known.clone();
        }
        let document = Arc::new(Document {
            source: source.clone(),
            directives: Mutex::default(),
            variants: Mutex::default(),
            predecessor: known.and_then(|known| known.largest_file()),
        });
        let mut documents = self.documents.lock();
        let latest = documents.entry(source.path.clone()).or_insert_with(|| document.clone());
        if !latest.has_text(source) {
            *latest = document;
        }
        latest.clone()
    }

    pub(super) fn variant(
        &self,
        document: &Document,
        active: Vec<Span>,
        is_truncated: bool,
        is_root: bool,
    ) -> Arc<Variant> {
        let mut variants = document.variants.lock();
        if let Some(variant) = variants.iter().find(|variant| variant.active == active) {
            return variant.clone();
        }
        let variant = Arc::new(Variant {
            source: document.source.clone(),
            active,
            is_truncated,
            earlier: largest_file(&variants).or_else(|| document.predecessor.clone()),
            trees: (is_root || document.predecessor.is_some()).then(|| self.trees.clone()),
            file: OnceLock::new(),
            mended: OnceLock::new(),
        });
        variants.push(variant.clone());
        variant
    }
}

impl Document {
    fn has_text(&self, source: &Source) -> bool {
        Arc::ptr_eq(&self.source.text, &source.text) || self.source.text == source.text
    }

    fn largest_file(&self) -> Option<Arc<File>> {
        largest_file(&self.variants.lock()).or_else(|| self.predecessor.clone())
    }

    pub fn next_directive(&self, from: u32, is_active: bool) -> Option<Directive> {
        *self.directives.lock().entry((from, is_active)).or_insert_with(|| {
            let scan = if is_active { scan::next_directive } else { scan::next_inactive_directive };
            scan(&self.source.text, from as usize)
        })
    }
}

fn largest_file(variants: &[Arc<Variant>]) -> Option<Arc<File>> {
    let files = variants.iter().filter_map(|variant| variant.file.get());
    files.filter(|file| !file.items.is_empty()).max_by_key(|file| file.items.len()).cloned()
}

impl Variant {
    pub fn is_parsed(&self) -> bool {
        self.file.get().is_some()
    }

    /// The statements, with a guess at those that do not parse.
    pub fn mended_items(&self) -> &[Item] {
        let items = &self.file().items;
        let mended =
            self.mended.get_or_init(|| mend::mended(items, &|range| self.guess(range, None)));
        mended.as_ref().unwrap_or(items)
    }

    pub fn active(&self) -> &[Span] {
        &self.active
    }

    /// A guess at the statements in `range`. At `cursor` there is a name, if only an empty one.
    pub fn guess(&self, range: Span, cursor: Option<u32>) -> Vec<Item> {
        tolerant::parse(&self.source.text, &self.active, range, cursor)
    }

    /// Parses the text, or waits for the thread that does.
    pub fn file(&self) -> &File {
        self.file.get_or_init(|| {
            Arc::new(parse::parse(&parse::Input {
                source: &self.source,
                active: &self.active,
                is_truncated: self.is_truncated,
                earlier: self.earlier.as_deref(),
                trees: self.trees.as_deref(),
            }))
        })
    }
}
