//! Ops that make masks, and `vector.mask`.

use super::axes::{Axis, axes, result_type, vector_of};
use super::{reductions, transfer};
use crate::ir::Type;
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::Value;

pub fn create(op: Op<'_>) -> Option<()> {
    op.require_count("operand", op.operands().len(), result_type(op)?.rank()?.max(1))
}

pub fn constant(op: Op<'_>) -> Option<()> {
    let (mut axes, sizes) = (axes(result_type(op)?)?, op.attr("mask_dim_sizes")?.integers()?);
    axes.resize(axes.len().max(1), Axis::UNIT);
    op.require_count("size", sizes.len(), axes.len())?;
    for (&size, axis) in sizes.iter().zip(&axes) {
        op.require(
            (0..=axis.size).contains(&size),
            format_args!("cannot set {size} elements of a dimension of size {axis}"),
        )?;
        op.require(
            !axis.is_scalable || size == 0 || size == axis.size,
            format_args!("sets all or none of the scalable dimension {axis}, not {size}"),
        )?;
    }
    op.require(
        !sizes.contains(&0) || sizes.iter().all(|&size| size == 0),
        "has a size of 0, so all its sizes must be 0",
    )
}

/// `vector.mask`, whose region has at most one op before its terminator.
pub fn region(op: Op<'_>) -> Option<()> {
    const MOST_STATEMENTS: usize = 4;
    let statements = op.regions().next()?.statements().take(MOST_STATEMENTS);
    let ops = statements.filter(|inner| !inner.data.is_label()).map(Op::strict);
    let mut ops: Vec<_> = ops.collect::<Option<_>>()?;
    let terminator = ops.pop_if(|last| last.is("vector.yield"));
    if let Some(second) = ops.get(1) {
        return op.fail_with("can mask only one op", second.span(), "a second op");
    }
    let results = op.results();
    if let Some(terminator) = terminator {
        op.require_count("yielded value", terminator.operands().len(), results.len())?;
    }
    let Some(&masked) = ops.first() else {
        return op.require(terminator.is_some() || results.is_empty(), "has results, but is empty");
    };
    masked.info?;
    if !masked.has_trait("MaskableOpInterface") {
        return op.fail_with(
            format_args!("cannot mask `{}`", masked.name()),
            masked.span(),
            "this op",
        );
    }
    let (source, own) = (format_args!("its `{}`", masked.name()), masked.results());
    op.require_types("result", &results, types_of(&own), (source, masked.span()))?;
    let yielded = terminator.map(Op::operands).unwrap_or_default();
    let is_other = |(a, b): (&Value<'_>, &Value<'_>)| a.is_same(*b) == Some(false);
    op.require(
        !yielded.iter().zip(&own).any(is_other),
        format_args!("must yield the results of {source}"),
    )?;
    let wanted = expected_mask(masked)?;
    op.require_type(format_args!("the mask for {source}"), op.ty("mask")?, wanted)?;
    let passthru = op.ty("passthru")?;
    op.require(
        masked.is("vector.transfer_read"),
        format_args!("cannot give a passthru value to {source}"),
    )?;
    op.require_type("its passthru value", passthru, result_type(op)?)
}

fn expected_mask<'a>(op: Op<'a>) -> Option<Type<'a>> {
    let transferred =
        |value| transfer::mask_type(op.ty(value)?, op.attr("permutation_map")?.affine_map()?);
    let axes = match op.name().strip_prefix("vector.")? {
        "transfer_read" => return transferred("vector"),
        "transfer_write" => return transferred("valueToStore"),
        "contract" => reductions::iteration_space(op),
        "gather" => axes(op.ty("indices")?),
        "multi_reduction" => axes(op.ty("source")?),
        "outerproduct" => axes(result_type(op)?),
        "reduction" => axes(op.ty("vector")?),
        _ => None,
    };
    Some(vector_of(op.context(), &axes?, TypeId::I1))
}
