//! The definitions read from some TableGen files.

use std::collections::BTreeMap;
use std::path::Path;

use super::pass::{self, Anchor, PassDef};
use super::{Dialect, Docs, OpDef, ValueKind, class_matches, dialect_of, ods};
use crate::tablegen::Evaluation;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definitions {
    pub dialects: BTreeMap<String, Dialect>,
    /// Until a registry is made of them, the anchors of these name C++ classes.
    pub passes: Vec<PassDef>,
}

/// Something in the registry, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item<'a> {
    Dialect(&'a str),
    Op(&'a str),
    Value(ValueKind, &'a str),
    Pass(&'a str),
}

impl Definitions {
    /// Reads what is defined in the files that `keep` accepts.
    pub fn read(evaluation: &Evaluation, keep: &dyn Fn(&Path) -> bool) -> Self {
        let mut passes = pass::from_records(evaluation, &|class| Some(class.to_owned()));
        passes.retain(|pass| {
            pass.docs.location.as_ref().is_some_and(|location| keep(&location.path))
        });
        Self { dialects: ods::read_dialects(evaluation, keep), passes }
    }

    /// Adds the definitions whose names are new.
    pub fn extend(&mut self, other: &Definitions) {
        for (name, dialect) in &other.dialects {
            match self.dialects.get_mut(name) {
                Some(known) => known.extend(dialect),
                None => drop(self.dialects.insert(name.clone(), dialect.clone())),
            }
        }
        for pass in &other.passes {
            if self.passes.iter().all(|known| known.name != pass.name) {
                self.passes.push(pass.clone());
            }
        }
    }

    pub fn docs(&self, item: Item<'_>) -> Option<&Docs> {
        let dialect = |name| self.dialects.get(dialect_of(name));
        Some(match item {
            Item::Dialect(name) => &self.dialects.get(name)?.docs,
            Item::Op(name) => &dialect(name)?.op(name)?.docs,
            Item::Value(kind, name) => &dialect(name)?.value(kind, name)?.docs,
            Item::Pass(name) => &self.passes.iter().find(|pass| pass.name == name)?.docs,
        })
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        let of_dialects = self.dialects.values().flat_map(|dialect| {
            let values = [ValueKind::Type, ValueKind::Attr].into_iter().flat_map(|kind| {
                dialect.values(kind).iter().map(move |def| Item::Value(kind, &def.name))
            });
            let ops = dialect.ops.iter().map(|op| Item::Op(&op.name));
            std::iter::once(Item::Dialect(&dialect.name)).chain(ops).chain(values)
        });
        of_dialects.chain(self.passes.iter().map(|pass| Item::Pass(&pass.name)))
    }

    /// The passes, with each anchor's class replaced by the name of its op among `ops`.
    pub(super) fn anchored_passes<'a>(
        &self,
        ops: impl Iterator<Item = &'a OpDef> + Clone,
    ) -> Vec<PassDef> {
        let mut passes = self.passes.clone();
        for pass in &mut passes {
            if let Anchor::Op(class) = &pass.anchor {
                pass.anchor = op_of_class(class, ops.clone()).map_or(Anchor::Unknown, Anchor::Op);
            }
        }
        passes
    }
}

/// We cannot see the namespace that a pass is declared in, so a name that could mean a project's
/// op as well as another stays unknown.
pub(super) fn op_of_class<'a>(class: &str, ops: impl Iterator<Item = &'a OpDef>) -> Option<String> {
    let matching: Vec<_> = ops.filter(|op| class_matches(&op.class, class)).collect();
    let in_mlir = matching.iter().find(|op| op.class.strip_prefix("mlir::") == Some(class));
    let only_in_mlir = matching.iter().all(|op| op.class.starts_with("mlir::"));
    match (&matching[..], in_mlir) {
        ([only], _) => Some(only.name.clone()),
        (_, Some(op)) if only_in_mlir => Some(op.name.clone()),
        _ => None,
    }
}
