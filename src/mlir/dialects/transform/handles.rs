//! The three kinds of value in a transform script, and ops that must keep to one kind.

use std::fmt::{self, Display};
use std::slice::from_ref;

use smallvec::SmallVec;

use crate::base::{Span, count};
use crate::ir::Type;
use crate::mlir::checks;
use crate::mlir::dialects::prelude::*;
use crate::registry::expr::{Class, Expr};
use crate::registry::{Slot, ValueKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    Operations,
    Values,
    Parameters,
    /// Not a type of transform scripts.
    Other,
}

impl Handle {
    pub fn of(op: Op<'_>, ty: Type<'_>) -> Option<Self> {
        let Some(name) = ty.known()?.dialect_name() else { return Some(Self::Other) };
        let traits = &op.world.language.find_value(ValueKind::Type, name)?.def.traits;
        // With none of them, C++ may still attach one, as it does to `!pdl.operation`.
        traits.iter().find_map(|name| Self::of_interface(name))
    }

    fn of_interface(name: &str) -> Option<Self> {
        Some(match name {
            "TransformHandleTypeInterface" => Self::Operations,
            "TransformValueHandleTypeInterface" => Self::Values,
            "TransformParamTypeInterface" => Self::Parameters,
            _ => return None,
        })
    }

    /// The kinds that a constraint allows, if it asks for nothing else.
    fn allowed_by(predicate: &Expr) -> Option<SmallVec<[Self; 3]>> {
        let choices = if let Expr::Or(all) = predicate { &all[..] } else { from_ref(predicate) };
        let kind = |choice: &Expr| match choice {
            Expr::Is(Class::Trait(name), _) => Self::of_interface(name),
            _ => None,
        };
        choices.iter().map(kind).collect()
    }

    /// Fails if `ty` is known to be of another kind. `what` is as in "its result".
    pub fn require(self, op: Op<'_>, what: impl Display, ty: Type<'_>) -> Option<()> {
        op.require(
            Self::of(op, ty).is_none_or(|found| found == self),
            format_args!("needs {what} to be {self}, but it is `{ty}`"),
        )
    }
}

impl Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Operations => "a handle to ops",
            Self::Values => "a handle to values",
            Self::Parameters => "a parameter",
            Self::Other => "of a builtin type",
        })
    }
}

/// Each operand and result must be of a kind that the op's definition allows. In general, a type
/// that is not declared with an interface may still have it; but these three exclude each other.
pub fn have_declared_kinds(op: Op<'_>) -> Option<()> {
    let info = op.info?;
    let operands = (0..).map(Slot::Operand).zip(&info.def.operands);
    for (slot, group) in operands.chain((0..).map(Slot::Result).zip(&info.def.results)) {
        let predicate = &info.dialect.constraint(group.constraint).predicate;
        let Some(allowed) = Handle::allowed_by(predicate) else { continue };
        let is_wrong =
            |ty: &Type<'_>| Handle::of(op, *ty).is_some_and(|own| !allowed.contains(&own));
        if let Some(ty) = op.slot_values(slot).iter().map(|value| value.ty).find(is_wrong) {
            let allowed: Vec<_> = allowed.iter().map(Handle::to_string).collect();
            let (name, allowed) = (&group.name, allowed.join(" or "));
            let message =
                format!("`{name}` of `{}` must be {allowed}, but it is `{ty}`", op.name());
            return op.fail_as(&checks::TYPE_CONSTRAINT, op.span(), message);
        }
    }
    Some(())
}

/// Fails unless the lists have the same length and kinds. `from` and `to` name them, and `span` is
/// where one of them is declared.
pub fn require_same_kinds(
    op: Op<'_>,
    (from, given): (impl Display, &[TypeId]),
    (to, wanted): (impl Display, &[TypeId]),
    span: Span,
) -> Option<()> {
    let fail = |detail: fmt::Arguments<'_>| {
        op.fail_with(format_args!("cannot pass {from} to {to}: {detail}"), span, "declared here")
    };
    if given.len() != wanted.len() {
        fail(format_args!("{} for {}", count(given.len(), "value"), wanted.len()))?;
    }
    for (&given, &wanted) in given.iter().zip(wanted) {
        let (given, wanted) = (op.context().ty(given), op.context().ty(wanted));
        match (Handle::of(op, given), Handle::of(op, wanted)) {
            (Some(found), Some(kind)) if found != kind => {
                fail(format_args!("`{given}` is {found}, but `{wanted}` is {kind}"))?
            }
            _ => {}
        }
    }
    Some(())
}

pub fn find(op: &str) -> Option<Verify> {
    Some(match op {
        "num_associations" => |op| {
            let ty = op.ty("num")?;
            let fits = match ty.dialect_name()? {
                "transform.param" => ty.parameter(0)?.as_type()?.id == TypeId::I64,
                name => !matches!(name, "transform.type" | "transform.affine_map"),
            };
            op.require(fits, format_args!("gives an `i64`, which `{ty}` cannot hold"))
        },
        "split_handle" => |op| {
            let results = op.results();
            if let Some(index) = op.attr("overflow_result").and_then(|attr| attr.integer()) {
                op.require(
                    (0..results.len() as i64).contains(&index),
                    format_args!("has no result #{index} for `overflow_result`"),
                )?;
            }
            let kind = Handle::of(op, op.ty("handle")?)?;
            results.iter().try_for_each(|result| kind.require(op, "each result", result.ty))
        },
        _ => return None,
    })
}
