//! Finds where the project's .td files name a symbol.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FileKind, TableGenFile, Workspace, threads};
use crate::base::{Cancel, Cancelled, Location};
use crate::tablegen::names::{Files, Focus, Index, Mention, Reading, Symbol, SymbolKind};
use crate::tablegen::{self, Evaluation, Includes, OutlineItem, ParseCache, Request, Source};

pub struct TableGenUse {
    pub location: Location,
    pub mention: Mention,
}

/// The .td files as they are, or as they would be after some edits.
pub(super) struct Tree<'a> {
    pub workspace: &'a Workspace,
    pub edited: FxHashMap<Arc<Path>, Arc<str>>,
    pub cache: &'a ParseCache,
    pub cancel: &'a Cancel,
}

/// The root file in which a search starts, with the files that it includes.
#[derive(Clone, Copy)]
pub(super) struct Home<'a> {
    pub evaluation: &'a Evaluation,
    /// Whether the evaluation is of the tree's texts.
    pub is_current: bool,
}

type Readings = Vec<(Arc<Path>, Reading)>;

impl Workspace {
    /// The evaluation that gives the names in a file their meaning: its own, or an includer's.
    pub fn tablegen_context(&self, file: &TableGenFile) -> Arc<Evaluation> {
        let (own, widest, source) =
            (file.own_evaluation(), file.widest_evaluation(), file.source());
        let holds_file = |it: &Arc<Evaluation>| {
            it.sources().any(|it| it.path == source.path && it.text == source.text)
        };
        if !Arc::ptr_eq(own, widest) {
            return if holds_file(widest) { widest.clone() } else { own.clone() };
        }
        // Diagnostics need no includer for a fragment whose statements are all half-typed.
        let may_be_fragment =
            own.has_errors() && own.sources().count() == 1 && own.defs().next().is_none();
        let includer =
            may_be_fragment.then(|| self.source(&self.outermost_includer(&source.path)?)).flatten();
        let context = includer.and_then(|it| self.evaluate(it, None, &Cancel::default()).ok());
        context.map(Arc::new).filter(holds_file).unwrap_or_else(|| own.clone())
    }

    /// By path and position. `context` is the evaluation in which the symbol was found.
    pub fn tablegen_uses(
        &self,
        context: &Evaluation,
        symbol: &Symbol,
        cancel: &Cancel,
    ) -> Vec<TableGenUse> {
        let home = Home { evaluation: context, is_current: true };
        self.tree(context, cancel).uses(home, symbol, Focus::Word(&symbol.name))
    }

    /// What the statement at a place in any .td file names.
    pub fn tablegen_statement(
        &self,
        context: &Evaluation,
        place: &Location,
        name: &str,
        cancel: &Cancel,
    ) -> Vec<Mention> {
        let (tree, home) =
            (self.tree(context, cancel), Home { evaluation: context, is_current: true });
        let end = tree.source(&place.path).map_or(0, |it| it.text.len() as u32);
        let focus = Focus::Range(crate::base::Span::new(place.span.start, end));
        let readings = tree.read(home, vec![place.path.clone()], focus, name);
        let mentions = readings.into_iter().flat_map(|(_, reading)| reading.mentions);
        mentions
            .filter(|it| it.within.as_ref().is_some_and(|within| within.location == *place))
            .collect()
    }

    pub fn tablegen_outlines(&self, cancel: &Cancel) -> Vec<(Arc<Path>, Vec<OutlineItem>)> {
        let outline = |path: &Arc<Path>| {
            cancel.check().ok()?;
            Some((path.clone(), tablegen::outline(&self.source(path)?, &self.shared.parse_cache)))
        };
        threads::map(&self.tablegen_paths(), outline).into_iter().flatten().collect()
    }

    /// The project's files, with those that are not saved yet.
    pub(super) fn tablegen_paths(&self) -> Vec<Arc<Path>> {
        let mut paths = self.shared.texts.open_paths();
        paths.retain(|path| {
            FileKind::of(path) == Some(FileKind::TableGen) && self.scope.holds(path)
        });
        paths.extend_from_slice(self.scope.tablegen_files());
        paths.sort();
        paths.dedup();
        paths
    }

    pub(super) fn tree<'a>(&'a self, context: &Evaluation, cancel: &'a Cancel) -> Tree<'a> {
        let edited =
            context.sources().take(1).map(|it| (it.path.clone(), it.text.clone())).collect();
        Tree { workspace: self, edited, cache: &self.shared.parse_cache, cancel }
    }
}

impl Tree<'_> {
    pub fn source(&self, path: &Arc<Path>) -> Option<Source> {
        let edited =
            self.edited.get(path).map(|text| Source { path: path.clone(), text: text.clone() });
        edited.or_else(|| self.workspace.source(path))
    }

    pub fn evaluate(
        &self,
        root: Source,
        previous: Option<&Evaluation>,
    ) -> Result<Evaluation, Cancelled> {
        let Self { workspace, cache, cancel, .. } = *self;
        tablegen::evaluate(Request {
            root,
            defines: &workspace.defines,
            includes: self,
            cache,
            previous,
            cancel,
        })
    }

    /// Those of `symbol`, and of all that some record makes one with it.
    pub fn uses(&self, home: Home<'_>, symbol: &Symbol, focus: Focus<'_>) -> Vec<TableGenUse> {
        let mut paths = vec![symbol.location.path.clone()];
        if !matches!(symbol.kind, SymbolKind::Variable | SymbolKind::NamePart) {
            paths.extend(self.workspace.tablegen_paths());
            paths.extend(home.evaluation.sources().map(|source| source.path.clone()));
        }
        paths.sort();
        paths.dedup();
        let readings = self.read(home, paths, focus, &symbol.name);
        let joined = joined_with(&symbol.location, readings.iter().flat_map(|(_, it)| &it.joins));
        let uses = readings.into_iter().flat_map(|(path, reading)| {
            let mentions =
                reading.mentions.into_iter().filter(|it| joined.contains(&it.symbol.location));
            mentions.map(move |mention| TableGenUse {
                location: Location { path: path.clone(), span: mention.span },
                mention,
            })
        });
        let mut uses: Vec<_> = uses.collect();
        uses.sort_by(|a, b| {
            (&a.location.path, a.location.span).cmp(&(&b.location.path, b.location.span))
        });
        uses
    }

    /// Reads each file alone if that explains all its names, or else as a part of its includer.
    fn read(
        &self,
        home: Home<'_>,
        paths: Vec<Arc<Path>>,
        focus: Focus<'_>,
        name: &str,
    ) -> Readings {
        let at_home: FxHashSet<_> = home.evaluation.sources().map(|source| &source.path).collect();
        let home_root = home.evaluation.sources().next().map(|root| root.path.clone());
        let attempts = threads::map(&paths, |path| {
            let source = self.source(path).filter(|_| self.cancel.check().is_ok())?;
            if let Focus::Word(word) = focus {
                memmem::find(source.text.as_bytes(), word.as_bytes())?;
            }
            if at_home.contains(path) {
                return Some(Err(home_root.clone()?));
            }
            let reading = self.files(&source).index().read(path, focus);
            let root = || self.workspace.outermost_includer(path).unwrap_or_else(|| path.clone());
            Some(if reading.unresolved.is_empty() { Ok(reading) } else { Err(root()) })
        });
        let (mut readings, mut by_root) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (path, attempt) in paths.into_iter().zip(attempts) {
            match attempt {
                Some(Ok(reading)) => readings.push((path, reading)),
                Some(Err(root)) => by_root.entry(root).or_default().push(path),
                None => {}
            }
        }
        let in_roots = threads::map(&by_root.into_iter().collect::<Vec<_>>(), |(root, paths)| {
            let read = |index: Index<'_>| -> Readings {
                let wanted = paths.iter().take_while(|_| self.cancel.check().is_ok());
                wanted.map(|path| (path.clone(), index.read(path, focus))).collect()
            };
            if home.is_current && Some(root) == home_root.as_ref() {
                return Some(read(Index::of(home.evaluation)));
            }
            let source = self.source(root)?;
            let readings = read(self.files(&source).index());
            // The name may be a def that only evaluation finds, or a field of one.
            if readings
                .iter()
                .flat_map(|(_, it)| &it.unresolved)
                .any(|(_, unknown)| unknown == name)
            {
                let previous = home.is_current.then_some(home.evaluation);
                return Some(read(Index::of(&self.evaluate(source, previous).ok()?)));
            }
            Some(readings)
        });
        readings.extend(in_roots.into_iter().flatten().flatten());
        readings
    }

    fn files(&self, root: &Source) -> Files {
        Files::read(root, &self.workspace.defines, self, self.cache)
    }
}

impl Includes for Tree<'_> {
    fn include(&self, includer: &Path, name: &str) -> Option<Source> {
        self.source(&self.workspace.resolve(includer, name)?)
    }
}

fn joined_with<'a>(
    start: &'a Location,
    joins: impl Iterator<Item = &'a [Location; 2]>,
) -> FxHashSet<Location> {
    let edges = joins.flat_map(|[a, b]| [(a, b), (b, a)]);
    reachable([start], edges).into_iter().cloned().collect()
}

/// With `starts` themselves.
pub(super) fn reachable<T: Clone + Eq + std::hash::Hash>(
    starts: impl IntoIterator<Item = T>,
    edges: impl Iterator<Item = (T, T)>,
) -> FxHashSet<T> {
    let mut next = FxHashMap::<T, Vec<T>>::default();
    edges.for_each(|(from, to)| next.entry(from).or_default().push(to));
    let (mut reached, mut pending) = (FxHashSet::default(), Vec::from_iter(starts));
    while let Some(node) = pending.pop() {
        pending.extend(next.remove(&node).into_iter().flatten());
        reached.insert(node);
    }
    reached
}
