//! Tells, without evaluating anything, which files may define what.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Graph;
use crate::tablegen::Word;

/// How many classes are followed from a def towards `Dialect`. It ends cycles.
const LONGEST_LINEAGE: usize = 16;

/// The def of a dialect.
#[derive(Clone)]
pub struct Site {
    /// `None` if only evaluation can tell.
    pub name: Option<String>,
    pub def: Word,
    pub file: usize,
}

impl Graph {
    pub fn dialect_sites(&self) -> Vec<Site> {
        let templates = self.files.iter().flat_map(|file| &file.text.survey().templates);
        let parents: FxHashMap<_, _> =
            templates.filter_map(|it| Some((it.name, it.parent?))).collect();
        let dialect = Word::new("Dialect");
        let mut sites = Vec::new();
        for (file, surveyed) in self.files.iter().enumerate() {
            for def in &surveyed.text.survey().defs {
                let lineage =
                    std::iter::successors(def.parent, |class| parents.get(class).copied());
                if lineage.take(LONGEST_LINEAGE).any(|class| class == dialect) {
                    let name = def.name_field.as_deref().map(str::to_owned);
                    sites.push(Site { name, def: Word::new(&def.name), file });
                }
            }
        }
        sites
    }

    /// The own files that use `name`, directly or through templates. A record cannot refer to a def,
    /// or derive from a class, unless its file is among them.
    pub fn users_of(&self, name: Word) -> Vec<usize> {
        let templates = || self.files.iter().flat_map(|file| &file.text.survey().templates);
        let mut names = FxHashSet::from_iter([name]);
        let mut count = 0;
        while std::mem::replace(&mut count, names.len()) != names.len() {
            for template in templates() {
                if template.words.iter().any(|word| names.contains(word)) {
                    names.insert(template.name);
                }
            }
        }
        let is_user = |&file: &usize| {
            self.files[file].is_own && !self.files[file].text.survey().words.is_disjoint(&names)
        };
        (0..self.files.len()).filter(is_user).collect()
    }

    /// The own files with a def that may become the C++ class `name`.
    pub fn definers_of_class(&self, name: &str) -> Vec<usize> {
        let is_definer = |&file: &usize| {
            let mut prefixes = self.files[file]
                .text
                .survey()
                .defs
                .iter()
                .filter_map(|def| def.name.strip_suffix(name));
            self.files[file].is_own && prefixes.any(|it| it.is_empty() || it.ends_with('_'))
        };
        (0..self.files.len()).filter(is_definer).collect()
    }
}
