//! Small rules that many ops on tensors and memrefs share.

use crate::base::count;
use crate::ir::{DYNAMIC, Dims, Type};
use crate::mlir::dialects::prelude::*;

pub fn dynamic_count(sizes: &[i64]) -> usize {
    sizes.iter().filter(|&&size| size == DYNAMIC).count()
}

/// There must be a subscript for each dimension of `ty`.
pub fn require_subscripts(op: Op<'_>, ty: Type<'_>, found: usize) -> Option<()> {
    let Some(rank) = ty.rank().filter(|&rank| rank != found) else { return Some(()) };
    op.fail(format_args!("needs {} for `{ty}`, but has {found}", count(rank, "subscript")))
}

/// The operands `indices` must index the operand `indexed`.
pub fn indexes(op: Op<'_>, indexed: &str, indices: &str) -> Option<()> {
    require_subscripts(op, op.ty(indexed)?, op.group(indices).len())
}

/// The operands `sizes` must give a size for each `?` of the first result.
pub fn sizes_result(op: Op<'_>, sizes: &str) -> Option<()> {
    let ty = op.results().first()?.ty;
    let (wanted, found) = (dynamic_count(ty.shape()?), op.group(sizes).len());
    op.require(
        found == wanted,
        format_args!("needs {} for `{ty}`, but has {found}", count(wanted, "dynamic size")),
    )
}

/// The attribute of a mixed list, which must mark a place for each of the operands `values`.
pub fn mixed_list(op: Op<'_>, noun: &str, integers: &str, values: &str) -> Option<Dims> {
    let list = op.attr(integers)?.integers()?;
    let (wanted, found) = (dynamic_count(&list), op.group(values).len());
    op.require(
        found == wanted,
        format_args!(
            "has {found} values for its {noun}s, but `{integers}` has places for {wanted}"
        ),
    )?;
    Some(list)
}

pub fn keeps_element(op: Op<'_>, from: Type<'_>, to: Type<'_>) -> Option<()> {
    let (from, to) = (from.element_or_self(), to.element_or_self());
    op.require(
        !from.differs(to),
        format_args!("cannot change the element type, from `{from}` to `{to}`"),
    )
}

pub fn keeps_memory_space(op: Op<'_>, from: Type<'_>, to: Type<'_>) -> Option<()> {
    let same =
        op.context().same_optional_attr(from.shaped()?.memory_space, to.shaped()?.memory_space);
    op.require(
        same != Some(false),
        format_args!("cannot change the memory space, from `{from}` to `{to}`"),
    )
}

/// The rank of a `reshape`'s result must be the length of its operand `shape`.
pub fn reshapes_to_rank(op: Op<'_>) -> Option<()> {
    let (rank, shape) = (op.ty("result")?.rank()?, op.ty("shape")?);
    op.require(
        shape.shape()? == [rank as i64],
        format_args!("needs a shape of length {rank}, the rank of its result, but it is `{shape}`"),
    )
}
