//! Checks an op expression against the op's definition, if that is included.

use std::sync::Arc;

use super::{Checker, Context};
use crate::base::{Span, count};
use crate::pdll::checks::{
    STRUCTURE, UNINFERRED_RESULTS, UNKNOWN_ATTRIBUTE, UNKNOWN_OP, WRONG_COUNT,
};
use crate::pdll::model::find_op;
use crate::pdll::syntax::ast::{Arguments, Attributes, Name, Operation};
use crate::pdll::{ListKind, Ods, Target, Type};
use crate::registry::{Arity, Dialect, Group, OpDef, Relation, Slot, dialect_of};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// It takes its result types from the op that it replaces.
    Replacement,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Operands,
    Results,
}

/// These are not in an op's `arguments`, but come with its traits.
const IMPLICIT_ATTRIBUTES: [&str; 5] = [
    "operandSegmentSizes",
    "resultSegmentSizes",
    "operand_segment_sizes",
    "result_segment_sizes",
    "sym_visibility",
];

impl Checker<'_> {
    pub(super) fn op(&self, name: &str) -> Option<(&Dialect, &OpDef)> {
        find_op(self.piece.ods.iter().map(|ods| &**ods), name)
    }

    pub(super) fn operation(&mut self, operation: &Operation, used_as: Use) -> Type {
        let Operation { head, name, operands, attributes, types } = operation;
        let is_created = self.context == Context::Rewrite;
        if name.is_none() && is_created {
            self.complain(&STRUCTURE, *head, "expected the name of the op to create");
        }
        let ty = self.op_name(name.as_ref());
        let name = name.as_ref();
        let has_op = |ods: &&Arc<Ods>| {
            name.is_some_and(|it| find_op([&***ods].into_iter(), &it.text).is_some())
        };
        let file = self.piece.ods.iter().find(has_op).cloned();
        let found = name.and_then(|name| find_op(file.as_deref().into_iter(), &name.text));
        let def = found.map(|(_, def)| def);

        match (operands, def) {
            (Some(operands), _) => self.groups(Side::Operands, operation, operands, def),
            (None, Some(def)) if is_created => self.expect_none(Side::Operands, *head, def),
            (None, _) => {}
        }
        attributes.as_ref().inspect(|attributes| self.attributes(name, attributes, def));
        match (types, name) {
            (Some(types), _) => self.groups(Side::Results, operation, types, def),
            (None, Some(name)) if is_created && used_as == Use::Other => {
                self.expect_inference(*head, name, found);
            }
            (None, _) => {}
        }
        ty
    }

    pub(super) fn op_name(&mut self, name: Option<&Name>) -> Type {
        let Some(name) = name else { return Type::Op(None) };
        self.mention(name.span, Target::Op(name.text.clone()), false);
        if self.is_missing_op(&name.text) {
            let dialect = dialect_of(&name.text);
            let message = format!("the dialect `{dialect}` has no op `{}`", name.text);
            let mut found = self.finding(&UNKNOWN_OP, name.span, message);
            if self.may_suggest() {
                let ops = self.parts_of_dialect(dialect).flat_map(|dialect| &dialect.ops);
                found = found.suggest(&name.text, ops.map(|op| &op.name));
            }
            self.report(found);
        }
        Type::Op(Some(name.text.clone()))
    }

    fn parts_of_dialect(&self, name: &str) -> impl Iterator<Item = &Dialect> {
        self.piece.ods.iter().filter_map(move |ods| ods.dialects.get(name))
    }

    fn is_missing_op(&self, name: &str) -> bool {
        let mut parts = self.parts_of_dialect(dialect_of(name));
        !self.piece.is_open
            && !self.is_muted
            && self.op(name).is_none()
            && parts.any(|dialect| !dialect.ops.is_empty() && !dialect.extensible)
            // A dialect may be spread over more files than are included.
            && self.request.host.language(self.request.path).registry().op(name).is_none()
    }

    fn groups(&mut self, side: Side, operation: &Operation, list: &Arguments, def: Option<&OpDef>) {
        let types = self.arguments(list);
        let (kind, range): (fn(_) -> _, _) = match side {
            Side::Operands => (ListKind::Operands, Type::ValueRange),
            Side::Results => (ListKind::Types, Type::TypeRange),
        };
        if let Some(name) = &operation.name {
            self.list(
                kind(name.text.clone()),
                &list.brackets,
                list.values.iter().map(|it| it.span),
            );
        }
        let values = list.values.iter().zip(&types);
        match def {
            Some(def) if types.is_empty() => self.expect_none(side, operation.head, def),
            // A single value stands for all groups.
            Some(def) if types.len() > 1 && types.len() != side.of(def).len() => {
                self.report_count(side, operation.head, def, types.len());
            }
            Some(def) if types.len() > 1 => {
                for ((value, ty), group) in values.zip(side.of(def)) {
                    let wanted = match side {
                        Side::Operands => Type::of_values(group),
                        Side::Results => Type::of_types(group),
                    };
                    self.convert(value.span, ty, &wanted, def.docs.location.as_ref());
                }
            }
            _ => values.for_each(|(value, ty)| self.convert(value.span, ty, &range, None)),
        }
    }

    fn expect_none(&mut self, side: Side, head: Span, def: &OpDef) {
        if side.of(def).iter().any(|group| group.arity == Arity::One) {
            self.report_count(side, head, def, 0);
        }
    }

    fn report_count(&mut self, side: Side, head: Span, def: &OpDef, found: usize) {
        let noun = if side == Side::Operands { "operand" } else { "result type" };
        let wanted = count(side.of(def).len(), noun);
        let message = format!("expected {wanted} for `{}`, found {found}", def.name);
        let found = self.finding(&WRONG_COUNT, head, message);
        self.report(self.pointing(found, def.docs.location.as_ref(), "the op's definition"));
    }

    fn attributes(&mut self, op: Option<&Name>, attributes: &Attributes, def: Option<&OpDef>) {
        for (name, value) in &attributes.entries {
            value.as_ref().inspect(|value| self.expect_exactly(value, &Type::Attr));
            let Some((op, def)) = op.zip(def) else { continue };
            if let Some(index) = def.attribute_index(&name.text) {
                self.mention(
                    name.span,
                    Target::Part(op.text.clone(), Slot::Attr(index as u16)),
                    false,
                );
            } else if !name.text.contains('.') && !IMPLICIT_ATTRIBUTES.contains(&name.text.as_str())
            {
                let message = format!("`{}` has no attribute `{}`", def.name, name.text);
                let found = self.finding(&UNKNOWN_ATTRIBUTE, name.span, message);
                let found = found.suggest(&name.text, def.attributes.iter().map(|it| &it.name));
                self.report(self.pointing(
                    found,
                    def.docs.location.as_ref(),
                    "the op's definition",
                ));
            }
        }
        if let Some(op) = op {
            let names = attributes.entries.iter().map(|(name, _)| name.span);
            self.list(ListKind::Attributes(op.text.clone()), &attributes.brackets, names);
        }
    }

    fn expect_inference(&mut self, head: Span, name: &Name, found: Option<(&Dialect, &OpDef)>) {
        let reason = match found {
            Some((dialect, def)) if may_infer(dialect, def) => return,
            Some(_) => "cannot infer them",
            None if self.piece.is_open || self.is_missing_op(&name.text) => return,
            None => "may not infer them: its definition is not included",
        };
        let message = format!("expected result types, since `{}` {reason}", name.text);
        self.complain(&UNINFERRED_RESULTS, head, message);
    }
}

impl Side {
    fn of(self, def: &OpDef) -> &[Group] {
        if self == Self::Operands { &def.operands } else { &def.results }
    }
}

/// `mlir-tblgen` writes the inference itself where each type is fixed or follows from another.
fn may_infer(dialect: &Dialect, def: &OpDef) -> bool {
    let is_tied = |slot: Slot| {
        def.relations.iter().any(|relation| match relation {
            Relation::SameType(slots) => slots.contains(&slot),
            Relation::Derived { to, .. } => *to == slot,
            Relation::Holds { .. } => false,
        })
    };
    let is_known = |(group, index): (&Group, u16)| {
        dialect.constraint(group.constraint).build.is_some() || is_tied(Slot::Result(index))
    };
    def.results.iter().all(|group| group.arity != Arity::One)
        || def.implements("InferTypeOpInterface")
        || def.has_trait("SameOperandsAndResultType")
        || def.results.iter().zip(0..).all(is_known)
}
