//! What `acc` and `omp` ask of the ops that say how to privatize or reduce a type, and of operands
//! that stand for clauses.

use crate::ir::Type;
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::{Origin, Value, Values};

/// The arguments of a region that cannot be empty.
pub fn arguments<'a>(op: Op<'a>, name: &str) -> Option<Values<'a>> {
    let region = op.region(name)?;
    op.require(!region.is_empty(), format_args!("needs a block in `{name}`"))?;
    region.arguments()
}

pub fn all_of_type(op: Op<'_>, region: &str, arguments: &[Value<'_>], ty: Type<'_>) -> Option<()> {
    arguments.iter().enumerate().try_for_each(|(index, argument)| {
        op.require_type(format_args!("argument #{index} of `{region}`"), argument.ty, ty)
    })
}

/// Each `terminator` in the region, if that is there, must pass one value of the type `ty`.
pub fn yields(op: Op<'_>, name: &str, terminator: &str, ty: Type<'_>) -> Option<()> {
    let statements = op.regions_named(name).flat_map(|region| region.statements());
    for exit in statements.filter(|inner| inner.is(terminator)).filter_map(Op::strict) {
        if !matches!(exit.operands()[..], [value] if !value.ty.differs(ty)) {
            let message = format_args!("needs `{name}` to yield one value of type `{ty}`");
            return op.fail_with(message, exit.span(), "it ends here");
        }
    }
    Some(())
}

/// The operands of a group must be results of the ops `sources`.
pub fn defined_by(op: Op<'_>, group: &str, sources: &[&str]) -> Option<()> {
    let is_wrong = |value: &Value<'_>| match value.origin() {
        Some(Origin::Result(source)) => !sources.contains(&source.name()),
        Some(Origin::Argument(..)) => true,
        None => false,
    };
    let Some(wrong) = op.group(group).into_iter().find(is_wrong) else { return Some(()) };
    let message = format_args!("needs its `{group}` to come from `{}`", sources.join("` or `"));
    op.fail_with(message, wrong.span, "this one does not")
}
