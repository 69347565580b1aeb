//! The definitions read from some TableGen files.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::pass::{self, PassDef};
use super::{Dialect, Docs, OpDef, Relation, ValueKind, class_matches, dialect_of, ods};
use crate::tablegen::Evaluation;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Definitions {
    pub dialects: BTreeMap<String, Dialect>,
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
        let mut passes = pass::from_records(evaluation);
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

    /// Leaves only facts: no prose, and nothing of the files that they were read from.
    pub(super) fn strip(&mut self) {
        for dialect in self.dialects.values_mut() {
            (dialect.docs, dialect.incomplete) = Default::default();
            dialect.constraints.iter_mut().for_each(|constraint| constraint.summary.clear());
            dialect
                .types
                .iter_mut()
                .chain(&mut dialect.attrs)
                .for_each(|def| def.docs = Docs::default());
            for op in &mut dialect.ops {
                op.docs = Docs::default();
                for relation in &mut op.relations {
                    if let Relation::Holds { summary, .. } = relation {
                        summary.clear();
                    }
                }
            }
        }
        self.passes.iter_mut().for_each(PassDef::strip);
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
