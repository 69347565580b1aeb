//! The registry: upstream's definitions with a project's on top.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::definitions::op_of_class;
use super::pass::{self, CppSources, Passes};
use super::{Definitions, Dialect, OpDef, ValueDef, ValueKind, dialect_of, snapshot};

/// Where MLIR's own definitions come from.
pub enum Upstream {
    Snapshot,
    Evaluated(Definitions),
}

pub struct Registry {
    upstream: Upstream,
    project: Definitions,
    assumed: bool,
    /// Sorted by name. A dialect is put together when it is first asked for.
    dialects: Vec<(String, OnceLock<Dialect>)>,
    passes: OnceLock<Passes>,
    cpp: Option<Arc<dyn CppSources>>,
    /// `upstream` is known to be the project's MLIR.
    is_chosen: bool,
}

impl Registry {
    /// `assumed` says that `upstream` may not be the MLIR that the project uses.
    pub fn new(upstream: Upstream, project: Definitions, assumed: bool) -> Self {
        let mut names: Vec<String> = match &upstream {
            Upstream::Snapshot => snapshot::dialect_names().map(str::to_owned).collect(),
            Upstream::Evaluated(definitions) => definitions.dialects.keys().cloned().collect(),
        };
        names.extend(project.dialects.keys().cloned());
        names.sort();
        names.dedup();
        let dialects = names.into_iter().map(|name| (name, OnceLock::new())).collect();
        Self {
            upstream,
            project,
            assumed,
            dialects,
            passes: OnceLock::new(),
            cpp: None,
            is_chosen: false,
        }
    }

    /// Adds the passes in a project's C++. If it has any, then MLIR's passes are assumed, unless
    /// `is_chosen` says that upstream is the project's own MLIR.
    pub fn with_cpp(self, sources: Arc<dyn CppSources>, is_chosen: bool) -> Self {
        Self { cpp: Some(sources), is_chosen, ..self }
    }

    /// The snapshot alone.
    pub fn bundled() -> Self {
        Self::new(Upstream::Snapshot, Definitions::default(), false)
    }

    pub fn is_assumed(&self) -> bool {
        self.assumed
    }

    /// Like [`Self::is_assumed`], but it takes the time to look for passes in C++.
    pub fn are_passes_assumed(&self) -> bool {
        let passes = self.passes();
        let is_own =
            |pass: &pass::PassDef| pass.record.is_none() && !passes.is_upstream(&pass.name);
        self.assumed || (!self.is_chosen && passes.iter().any(is_own))
    }

    /// Whether upstream is the release that the hand-written syntax and checks were learnt from.
    pub fn is_reference_release(&self) -> bool {
        matches!(self.upstream, Upstream::Snapshot) && !self.assumed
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
            match (self.project.dialects.get(name), self.upstream_dialect(name)) {
                // A project may add to one of MLIR's dialects, or have its own of the same name.
                (Some(own), Some(upstream)) if own.namespace == upstream.namespace => {
                    let mut merged = own.clone();
                    merged.extend(&upstream);
                    merged
                }
                (Some(own), _) => own.clone(),
                (None, upstream) => upstream.map(Cow::into_owned).unwrap_or_default(),
            }
        })
    }

    pub fn dialect(&self, name: &str) -> Option<&Dialect> {
        Some(self.dialect_at(self.dialect_index(name)?))
    }

    fn upstream_dialect(&self, name: &str) -> Option<Cow<'_, Dialect>> {
        match &self.upstream {
            Upstream::Snapshot => snapshot::dialect(name).map(Cow::Owned),
            Upstream::Evaluated(definitions) => definitions.dialects.get(name).map(Cow::Borrowed),
        }
    }

    /// Whether the dialect of this name is MLIR's own.
    pub fn is_upstream(&self, name: &str) -> bool {
        match self.project.dialects.get(name) {
            Some(own) => self
                .upstream_dialect(name)
                .is_some_and(|upstream| upstream.namespace == own.namespace),
            None => self.dialect_index(name).is_some(),
        }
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
            let ops = (0..self.dialects.len()).flat_map(|index| &self.dialect_at(index).ops);
            let mut passes = match &self.upstream {
                Upstream::Snapshot => snapshot::passes(),
                Upstream::Evaluated(definitions) => definitions.anchored_passes(ops.clone()),
            };
            passes.extend(self.project.anchored_passes(ops.clone()));
            let files = self.cpp.as_ref().map(|cpp| cpp.files()).unwrap_or_default();
            passes.extend(pass::link(&files, &passes, &|class| op_of_class(class, ops.clone())));
            let is_other_release = matches!(self.upstream, Upstream::Evaluated(_));
            Passes::new(passes, snapshot::tool_facts()).with_assumed_tool(is_other_release)
        })
    }
}
