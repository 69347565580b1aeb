//! Definitions from a set of .td files, which are evaluated only as far as they are asked for.

mod graph;
mod index;
mod store;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(super) use graph::Graph;
use index::Site;
pub use store::Evaluated;
pub(super) use store::Store;

use super::{Shared, disk, threads};
use crate::registry::pass::PassDef;
use crate::registry::{Dialect, Provider};
use crate::tablegen::Word;

/// How many of the files that include one are tried, if they have errors.
const MOST_ATTEMPTS: usize = 3;

pub(super) struct Library {
    shared: Arc<Shared>,
    graph: Graph,
    defines: Vec<String>,
    /// By the dialect's name. Several are rivals, unless they are in files that are not own.
    sites: BTreeMap<String, Vec<Site>>,
    pass_files: OnceLock<Vec<usize>>,
}

/// For each name that has rivals, the files of those that are meant.
pub(super) type Choice = BTreeMap<String, Vec<usize>>;

/// A library as some part of the tree sees it.
pub(super) struct View {
    pub library: Arc<Library>,
    pub choice: Choice,
}

impl Library {
    pub fn new(shared: Arc<Shared>, graph: Graph, defines: Vec<String>) -> Self {
        let (sites, pass_files) = Default::default();
        let mut library = Self { shared, graph, defines, sites, pass_files };
        for site in library.graph.dialect_sites() {
            for name in
                site.name.clone().map_or_else(|| library.computed_names(&site), |it| vec![it])
            {
                library.sites.entry(name).or_default().push(site.clone());
            }
        }
        library
    }

    fn computed_names(&self, site: &Site) -> Vec<String> {
        let roots = self.cover(vec![site.file], site.file);
        let dialects = roots.iter().flat_map(|root| root.definitions.dialects.values());
        let is_here = |path: &Path| self.graph.index_of(path) == Some(site.file);
        let own =
            dialects.filter(|it| it.docs.location.as_ref().is_some_and(|at| is_here(&at.path)));
        own.map(|dialect| dialect.name.clone()).collect()
    }

    pub fn fingerprint(&self) -> u128 {
        self.graph.fingerprint(0..self.graph.files.len())
    }

    /// Whether any file that `is_wanted` accepts seems to define a dialect or a pass.
    pub fn defines_something(&self, is_wanted: impl Fn(&Path) -> bool) -> bool {
        let dialects = self.sites.values().flatten().map(|site| site.file);
        let mut files =
            dialects.chain(self.pass_files().iter().copied()).map(|it| &self.graph.files[it]);
        files.any(|file| file.is_own && is_wanted(&file.path))
    }

    /// Of dialects with one name, a file means those that are nearest to it.
    pub fn choice_for(&self, path: &Path) -> Choice {
        let contested = self.sites.iter().filter(|(_, rivals)| rivals.len() > 1);
        let nearest = contested.map(|(name, rivals)| {
            let nearness = |site: &Site| disk::nearness(&self.graph.files[site.file].path, path);
            let best = rivals.iter().map(nearness).max();
            let chosen = rivals.iter().filter(|site| Some(nearness(site)) == best);
            (name.clone(), chosen.map(|site| site.file).collect())
        });
        nearest.collect()
    }

    /// Evaluates all that there is.
    pub fn everything(&self) -> Vec<Arc<Evaluated>> {
        let of_dialects = self.sites.values().flatten().flat_map(|site| self.roots_of(site));
        let mut roots: Vec<_> = of_dialects.chain(self.pass_roots()).collect();
        roots.sort_by(|a, b| a.path.cmp(&b.path));
        roots.dedup_by(|a, b| a.path == b.path);
        roots
    }

    fn roots_of(&self, site: &Site) -> Vec<Arc<Evaluated>> {
        self.cover(self.graph.users_of(site.def), site.file)
    }

    fn pass_files(&self) -> &[usize] {
        self.pass_files.get_or_init(|| {
            // `Pass` is known by name, since its own file may be missing.
            let users = ["PassBase", "Pass"].map(|class| self.graph.users_of(Word::new(class)));
            BTreeSet::from_iter(users.concat()).into_iter().collect()
        })
    }

    fn pass_roots(&self) -> Vec<Arc<Evaluated>> {
        threads::map(self.pass_files(), |&file| self.cover(vec![file], file)).concat()
    }

    /// Evaluations that between them read the `wanted` files, each of them together with `anchor`.
    fn cover(&self, mut wanted: Vec<usize>, anchor: usize) -> Vec<Arc<Evaluated>> {
        let mut roots = Vec::new();
        while let Some(&file) = wanted.first() {
            let path = &self.graph.files[file].path;
            let attempts = self.includers(file, anchor, &wanted).into_iter().take(MOST_ATTEMPTS);
            let attempts =
                attempts.map(|root| self.shared.evaluated(&self.graph, root, &self.defines));
            let mut best = None;
            for root in attempts.filter(|root| root.read.contains(path)) {
                if root.first_error.is_none() {
                    best = Some(root);
                    break;
                }
                best.get_or_insert(root);
            }
            let read = best.as_ref().map_or(&[][..], |root| &root.read);
            wanted.retain(|&other| other != file && !read.contains(&self.graph.files[other].path));
            roots.extend(best);
        }
        roots
    }

    /// The own files that may read both `file` and `anchor`, the most promising first.
    fn includers(&self, file: usize, anchor: usize, wanted: &[usize]) -> Vec<usize> {
        let graph = &self.graph;
        let reads_both = |&root: &usize| {
            graph.files[root].is_own
                && [file, anchor].iter().all(|it| graph.reach(root).contains(it))
        };
        let mut roots: Vec<_> = (0..graph.files.len()).filter(reads_both).collect();
        let folder = graph.files[file].path.parent();
        roots.sort_by_cached_key(|&root| {
            let (path, reach) = (&graph.files[root].path, graph.reach(root));
            let covered = wanted.iter().filter(|it| reach.contains(it)).count();
            (path.parent() != folder, Reverse(covered), reach.len())
        });
        roots
    }
}

impl View {
    fn sites(&self, name: &str) -> impl Iterator<Item = &Site> {
        let chosen = self.choice.get(name);
        let sites = self.library.sites.get(name).into_iter().flatten();
        sites.filter(move |site| chosen.is_none_or(|files| files.contains(&site.file)))
    }

    fn is_own(&self, site: &Site) -> bool {
        self.library.graph.files[site.file].is_own
    }
}

impl Provider for View {
    fn dialect_names(&self) -> Vec<String> {
        let names = self.library.sites.keys();
        names.filter(|name| self.sites(name).any(|site| self.is_own(site))).cloned().collect()
    }

    fn dialect(&self, name: &str) -> Option<Dialect> {
        let roots: Vec<_> = self.sites(name).flat_map(|site| self.library.roots_of(site)).collect();
        let mut parts = roots.iter().filter_map(|root| root.definitions.dialects.get(name));
        let own_sites = self.sites(name).filter(|site| self.is_own(site)).count();
        let unread = || Dialect { name: name.to_owned(), incomplete: true, ..Dialect::default() };
        let mut dialect = parts.next().cloned().or_else(|| (own_sites > 0).then(unread))?;
        parts.for_each(|part| dialect.extend(part));
        // A file that failed may have held any of its ops.
        dialect.incomplete |= own_sites > 0 && roots.iter().any(|root| root.first_error.is_some());
        dialect.is_assumed = own_sites > 1;
        Some(dialect)
    }

    fn passes(&self) -> Vec<PassDef> {
        let mut roots = self.library.pass_roots();
        roots.sort_by(|a, b| a.path.cmp(&b.path));
        roots.dedup_by(|a, b| a.path == b.path);
        roots.iter().flat_map(|root| root.definitions.passes.clone()).collect()
    }

    fn dialects_with_class(&self, name: &str) -> Vec<String> {
        let (graph, mut names) =
            (&self.library.graph, self.library.sites.keys().cloned().collect::<Vec<_>>());
        let definers = graph.definers_of_class(name);
        let has_it = |site: &Site| graph.users_of(site.def).iter().any(|it| definers.contains(it));
        names.retain(|name| !definers.is_empty() && self.sites(name).any(has_it));
        names
    }
}
