//! A dialect and everything that it defines.

use serde::{Deserialize, Serialize};

use super::{Constraint, ConstraintId, Docs, OpDef, Syntax, ValueDef, ValueKind, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dialect {
    pub name: String,
    /// The C++ namespace, without a leading `::`.
    pub namespace: String,
    /// Whether ops, types and attributes can be added at run time.
    #[serde(skip_serializing_if = "is_default")]
    pub extensible: bool,
    /// Whether TableGen writes the parser of its types, which therefore are all listed here.
    #[serde(skip_serializing_if = "is_default")]
    pub lists_all_types: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub lists_all_attrs: bool,
    /// Some of its TableGen failed, so a name missing here may well exist.
    #[serde(default, skip_serializing_if = "is_default")]
    pub incomplete: bool,
    /// It is one of MLIR's, whatever a project has added to it.
    #[serde(skip)]
    pub is_upstream: bool,
    /// The real tool may have another version of it.
    #[serde(skip)]
    pub is_assumed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub docs: Docs,
    /// Each of these three is sorted by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ops: Vec<OpDef>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<ValueDef>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attrs: Vec<ValueDef>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub constraints: Vec<Constraint>,
}

impl Dialect {
    pub fn op_index(&self, name: &str) -> Option<usize> {
        self.ops.binary_search_by(|op| op.name.as_str().cmp(name)).ok()
    }

    pub fn op(&self, name: &str) -> Option<&OpDef> {
        Some(&self.ops[self.op_index(name)?])
    }

    pub fn values(&self, kind: ValueKind) -> &[ValueDef] {
        match kind {
            ValueKind::Type => &self.types,
            ValueKind::Attr => &self.attrs,
        }
    }

    pub fn value_index(&self, kind: ValueKind, name: &str) -> Option<usize> {
        self.values(kind).binary_search_by(|def| def.name.as_str().cmp(name)).ok()
    }

    pub fn value(&self, kind: ValueKind, name: &str) -> Option<&ValueDef> {
        Some(&self.values(kind)[self.value_index(kind, name)?])
    }

    pub fn constraint(&self, id: ConstraintId) -> &Constraint {
        &self.constraints[id.0 as usize]
    }

    pub(super) fn intern(&mut self, constraint: Constraint) -> ConstraintId {
        let known = self.constraints.iter().position(|known| *known == constraint);
        ConstraintId(known.unwrap_or_else(|| {
            self.constraints.push(constraint);
            self.constraints.len() - 1
        }) as u32)
    }

    /// Adds what `other` defines and this does not. A dialect is spread over many files.
    pub fn extend(&mut self, other: &Dialect) {
        self.incomplete |= other.incomplete;
        let mut moved = vec![None; other.constraints.len()];
        let mut adopt = |this: &mut Self, id: &mut ConstraintId| {
            *id = *moved[id.0 as usize]
                .get_or_insert_with(|| this.intern(other.constraint(*id).clone()));
        };
        let mut ops: Vec<_> =
            other.ops.iter().filter(|op| self.op(&op.name).is_none()).cloned().collect();
        ops.iter_mut().flat_map(OpDef::constraints_mut).for_each(|id| adopt(self, id));
        // A file may include an attribute without the enums of its parameters.
        let mut attrs = std::mem::take(&mut self.attrs);
        attrs.retain(|def| {
            let rival =
                other.value(ValueKind::Attr, &def.name).filter(|new| new.class == def.class);
            rival
                .is_none_or(|rival| other.unknown_parameters(rival) >= self.unknown_parameters(def))
        });
        self.attrs = attrs;
        let [mut types, mut attrs] = [ValueKind::Type, ValueKind::Attr].map(|kind| {
            let new = other.values(kind).iter().filter(|def| self.value(kind, &def.name).is_none());
            new.cloned().collect::<Vec<_>>()
        });
        for parameter in types.iter_mut().chain(&mut attrs).flat_map(|def| &mut def.parameters) {
            adopt(self, &mut parameter.constraint);
        }
        self.ops.append(&mut ops);
        self.types.append(&mut types);
        self.attrs.append(&mut attrs);
        self.sort();
    }

    fn unknown_parameters(&self, def: &ValueDef) -> usize {
        let syntaxes = def.parameters.iter().map(|part| &self.constraint(part.constraint).syntax);
        syntaxes.filter(|syntax| **syntax == Syntax::Unknown).count()
    }

    pub(super) fn sort(&mut self) {
        self.ops.sort_by(|a, b| a.name.cmp(&b.name));
        self.ops.dedup_by(|a, b| a.name == b.name);
        for defs in [&mut self.types, &mut self.attrs] {
            defs.sort_by(|a, b| a.name.cmp(&b.name));
            defs.dedup_by(|a, b| a.name == b.name);
        }
    }
}

/// The part of a name such as `arith.addi` that names its dialect.
pub fn dialect_of(name: &str) -> &str {
    name.split_once('.').map_or(name, |(dialect, _)| dialect)
}

/// Whether `written`, a C++ name that may leave out outer namespaces, can mean the class `full`.
pub fn class_matches(full: &str, written: &str) -> bool {
    full.strip_suffix(written.trim_start_matches("::"))
        .is_some_and(|outer| outer.is_empty() || outer.ends_with("::"))
}
