//! Everything that the statements so far have defined.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use arcstr::ArcStr;
use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::expand::Multiclass;
use super::trace::Instance;
use crate::tablegen::model::{Body, Call, Class, Def, Place, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Namespace {
    Class,
    Multiclass,
    Alias,
    Def,
    Variable,
    /// How many anonymous names the statements with a given text have taken.
    Counter,
}

#[derive(Clone)]
pub(super) enum Binding {
    Class(Arc<Class>),
    Multiclass(Arc<Multiclass>),
    Alias(Type),
    /// A def, a variable or a counter.
    Value(Value),
    Failed,
}

pub(super) struct Slot {
    pub binding: Binding,
    /// Equal in two evaluations only if the binding is the same. Never [`ABSENT`].
    pub version: u64,
    /// The last trace that took note of this slot.
    pub reader: u32,
}

pub(super) const ABSENT: u64 = 0;

/// A def in the order of definition.
pub struct Listed {
    pub body: Arc<Body>,
    pub place: Place,
    /// Whether it comes from `Class<...>` in a value rather than from `def`.
    pub is_instance: bool,
}

#[derive(Default)]
pub(super) struct Environment {
    names: [FxHashMap<ArcStr, Slot>; 6],
    pub records: Vec<Listed>,
    pub instances: HashTable<Arc<Instance>>,
    pub doubts: Doubts,
}

/// Names whose absence is not worth reporting, because a broken statement may have defined them.
#[derive(Default)]
pub(super) struct Doubts {
    pub names: FxHashSet<ArcStr>,
    pub def_fragments: FxHashSet<ArcStr>,
    pub is_total: bool,
    /// Rises with each def that may be missing.
    pub count: usize,
}

impl Doubts {
    pub fn cover(&self, namespace: Namespace, name: &str) -> bool {
        self.is_total
            || self.names.contains(name)
            || namespace == Namespace::Def
                && self.def_fragments.iter().any(|fragment| name.contains(fragment.as_str()))
    }
}

impl Environment {
    /// Empty, with room for what `model` holds.
    pub fn sized_like(model: &Self) -> Self {
        let table = |model: &FxHashMap<_, _>| {
            FxHashMap::with_capacity_and_hasher(model.len(), Default::default())
        };
        Self {
            names: model.names.each_ref().map(table),
            records: Vec::with_capacity(model.records.len()),
            instances: HashTable::with_capacity(model.instances.len()),
            doubts: Doubts::default(),
        }
    }

    pub fn table(&self, namespace: Namespace) -> &FxHashMap<ArcStr, Slot> {
        &self.names[namespace as usize]
    }

    pub fn table_mut(&mut self, namespace: Namespace) -> &mut FxHashMap<ArcStr, Slot> {
        &mut self.names[namespace as usize]
    }

    pub fn def(&self, name: &str) -> Option<&Arc<Def>> {
        match &self.table(Namespace::Def).get(name)?.binding {
            Binding::Value(Value::Def(def)) => Some(def),
            _ => None,
        }
    }

    pub fn instance(&self, hash: u64, call: &Call, arguments: &[Value]) -> Option<&Arc<Instance>> {
        self.instances.find(hash, |it| *it.call == *call && *it.arguments == *arguments)
    }

    pub fn add_instance(&mut self, instance: &Arc<Instance>, place: Place) {
        self.instances.insert_unique(instance.hash, instance.clone(), |it| it.hash);
        self.records.push(Listed { body: instance.body.clone(), place, is_instance: true });
    }

    pub fn members<'a>(&'a self, ty: &'a Type) -> impl Iterator<Item = &'a Arc<Def>> {
        let defs = self.records.iter().map(|listed| &listed.body.def);
        defs.filter(move |def| matches!(ty, Type::Record(lineage) if def.lineage.is_a(lineage)))
    }
}

/// A def's address tells it from every other in this evaluation and in the previous one, which are
/// both alive when versions are compared. The top bit keeps it apart from ids.
pub(super) fn def_version(def: &Arc<Def>) -> u64 {
    Arc::as_ptr(def) as u64 | 1 << 63
}

pub(super) fn set_version<'a>(ty: &Type, defs: impl Iterator<Item = &'a Arc<Def>>) -> u64 {
    let mut hasher = FxHasher::default();
    ty.hash(&mut hasher);
    defs.for_each(|def| hasher.write_u64(def_version(def)));
    hasher.finish() | 1 << 63
}
