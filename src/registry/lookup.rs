//! The registry: upstream's definitions with a project's on top.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::definitions::op_of_class;
use super::pass::{self, Anchor, CppSources, PassDef, Passes};
use super::snapshot::{self, Snapshot};
use super::{Dialect, OpDef, ValueDef, ValueKind, dialect_of};

/// A source of definitions. Its names must be cheap, and the rest may take time.
pub trait Provider: Send + Sync {
    fn dialect_names(&self) -> Vec<String>;

    /// It may also have something to add to a dialect that it does not name.
    fn dialect(&self, name: &str) -> Option<Dialect>;

    fn passes(&self) -> Vec<PassDef>;

    /// The dialects that may have an op of a C++ class, which is given without namespaces.
    fn dialects_with_class(&self, name: &str) -> Vec<String>;
}

#[derive(Default)]
pub struct Sources {
    /// `None` stands for the snapshot.
    pub upstream: Option<Box<dyn Provider>>,
    pub project: Option<Box<dyn Provider>>,
    pub cpp: Option<Arc<dyn CppSources>>,
    /// Upstream is known to be the project's MLIR.
    pub is_chosen: bool,
    /// It is not, and the project has TableGen that may be written for another.
    pub is_assumed: bool,
    /// Upstream is not the release that the hand-written syntax and checks were learnt from.
    pub is_other_release: bool,
}

pub struct Registry {
    sources: Sources,
    /// Sorted by name. A dialect is put together when it is first asked for.
    dialects: Vec<(String, OnceLock<Dialect>)>,
    passes: OnceLock<Passes>,
    /// By the class that passes name.
    anchors: OnceLock<BTreeMap<String, OnceLock<Anchor>>>,
}

impl Registry {
    pub fn new(sources: Sources) -> Self {
        let mut names: Vec<_> = sources.providers().flat_map(Provider::dialect_names).collect();
        names.sort();
        names.dedup();
        let dialects = names.into_iter().map(|name| (name, OnceLock::new())).collect();
        Self { sources, dialects, passes: OnceLock::new(), anchors: OnceLock::new() }
    }

    /// The snapshot alone.
    pub fn bundled() -> Self {
        Self::new(Sources::default())
    }

    /// Whether upstream's passes may not be the project's. That is so too if it has some in C++.
    pub fn are_passes_assumed(&self) -> bool {
        let passes = self.passes();
        let is_own = |pass: &PassDef| pass.record.is_none() && !passes.is_upstream(&pass.name);
        self.sources.is_assumed || (!self.sources.is_chosen && passes.iter().any(is_own))
    }

    /// Whether the hand-written syntax and checks are known to be right for the project's MLIR.
    pub fn is_reference_release(&self) -> bool {
        !self.sources.is_other_release && !self.sources.is_assumed
    }

    /// Every dialect, loaded on all cores.
    pub fn all_dialects(&self) -> Vec<&Dialect> {
        (0..self.dialects.len()).into_par_iter().map(|index| self.dialect_at(index)).collect()
    }

    pub fn dialect_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.dialects.iter().map(|(name, _)| name.as_str())
    }

    /// The place of a dialect among [`Self::dialect_names`].
    pub fn dialect_index(&self, name: &str) -> Option<usize> {
        self.dialects.binary_search_by(|(known, _)| known.as_str().cmp(name)).ok()
    }

    pub fn dialect_at(&self, index: usize) -> &Dialect {
        let (name, dialect) = &self.dialects[index];
        dialect.get_or_init(|| {
            let own = self.sources.project.as_ref().and_then(|project| project.dialect(name));
            match (own, self.upstream_dialect(name)) {
                // A project may add to one of MLIR's dialects, or have its own of the same name.
                (Some(mut own), Some(upstream)) if own.namespace == upstream.namespace => {
                    own.extend(&upstream);
                    Dialect { is_upstream: true, is_assumed: upstream.is_assumed, ..own }
                }
                (own, upstream) => own.or(upstream).unwrap_or_default(),
            }
        })
    }

    pub fn dialect(&self, name: &str) -> Option<&Dialect> {
        Some(self.dialect_at(self.dialect_index(name)?))
    }

    fn upstream_dialect(&self, name: &str) -> Option<Dialect> {
        let mut dialect = self.sources.upstream().dialect(name)?;
        // Sources that were never built lack the .td files that a build generates.
        if let Some(bundled) = dialect.incomplete.then(|| Snapshot.dialect(name)).flatten() {
            dialect.extend(&bundled);
            let (namespace, incomplete, is_assumed) = (bundled.namespace, false, true);
            dialect = Dialect { namespace, incomplete, is_assumed, ..dialect };
        }
        let is_assumed = dialect.is_assumed || self.sources.is_assumed;
        Some(Dialect { is_upstream: true, is_assumed, ..dialect })
    }

    /// Whether the dialect of this name is MLIR's own.
    pub fn is_upstream(&self, name: &str) -> bool {
        self.dialect(name).is_some_and(|dialect| dialect.is_upstream)
    }

    pub fn op(&self, name: &str) -> Option<(&Dialect, &OpDef)> {
        let dialect = self.dialect(dialect_of(name))?;
        Some((dialect, dialect.op(name)?))
    }

    pub fn value(&self, kind: ValueKind, name: &str) -> Option<(&Dialect, &ValueDef)> {
        let dialect = self.dialect(dialect_of(name))?;
        Some((dialect, dialect.value(kind, name)?))
    }

    pub fn passes(&self) -> &Passes {
        self.passes.get_or_init(|| {
            let Sources { upstream, project, cpp, .. } = &self.sources;
            let mut passes = self.sources.upstream().passes();
            passes.extend(merged(project.iter().flat_map(|project| project.passes())));
            let files = cpp.as_ref().map(|cpp| cpp.files()).unwrap_or_default();
            passes.extend(pass::link(&files, &passes));
            Passes::new(passes, snapshot::tool_facts()).with_assumed_tool(upstream.is_some())
        })
    }

    /// What a pass runs on, which is never an [`Anchor::Class`].
    pub fn anchor<'a>(&'a self, pass: &'a PassDef) -> &'a Anchor {
        let Anchor::Class(class) = &pass.anchor else { return &pass.anchor };
        let anchors = self.anchors.get_or_init(|| {
            let classes = self.passes().iter().filter_map(|pass| match &pass.anchor {
                Anchor::Class(class) => Some((class.clone(), OnceLock::new())),
                _ => None,
            });
            classes.collect()
        });
        let resolve = || self.op_of_class(class).map_or(Anchor::Unknown, Anchor::Op);
        anchors.get(class).map_or(&Anchor::Unknown, |anchor| anchor.get_or_init(resolve))
    }

    fn op_of_class(&self, class: &str) -> Option<String> {
        let bare = class.rsplit("::").next()?;
        let mut names: Vec<_> =
            self.sources.providers().flat_map(|it| it.dialects_with_class(bare)).collect();
        names.sort();
        names.dedup();
        op_of_class(
            class,
            names.iter().filter_map(|name| self.dialect(name)).flat_map(|it| &it.ops),
        )
    }
}

impl Sources {
    fn upstream(&self) -> &dyn Provider {
        self.upstream.as_deref().unwrap_or(&Snapshot)
    }

    fn providers(&self) -> impl Iterator<Item = &dyn Provider> {
        [self.upstream()].into_iter().chain(self.project.as_deref().map(|it| it as _))
    }
}

/// Passes of one name become one that accepts what any of them does.
fn merged(passes: impl Iterator<Item = PassDef>) -> impl Iterator<Item = PassDef> {
    let mut by_name = BTreeMap::new();
    for pass in passes {
        match by_name.entry(pass.name.clone()) {
            Entry::Vacant(entry) => _ = entry.insert(pass),
            Entry::Occupied(known) => known.into_mut().widen(pass),
        }
    }
    by_name.into_values()
}
