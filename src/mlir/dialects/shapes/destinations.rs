//! Ops that are given the place for their output as an operand.

use crate::mlir::dialects::prelude::*;
use crate::mlir::view::{Value, Values};

/// A memref is written in place. For each tensor, the op has a result of the same type.
pub fn verify<'a>(op: Op<'a>, destinations: &[Value<'a>]) -> Option<()> {
    for Value { ty, .. } in destinations {
        // A dialect's type may be a tensor for all we know.
        ty.known().filter(|ty| ty.dialect_name().is_none())?;
        op.require(
            ty.is_tensor() || ty.is_memref(),
            format_args!("can write only to a tensor or a memref, not to `{ty}`"),
        )?;
    }
    let tensors: Values<'_> =
        destinations.iter().filter(|value| value.ty.is_tensor()).copied().collect();
    let span = destinations.first().map_or(op.span(), |first| first.span);
    let source = if tensors.is_empty() { "writing to no tensor" } else { "what it writes to" };
    op.require_types("result", &op.results(), types_of(&tensors), (source, span))
}
