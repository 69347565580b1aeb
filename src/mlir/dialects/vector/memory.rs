//! Loads and stores.

use crate::ir::{Dims, Shape, Type};
use crate::mlir::dialects::prelude::*;
use shapes::{layout, shaped};

/// The base must be ranked, and the group `indices` must have one value for each dimension.
pub fn require_indices(op: Op<'_>, indices: &str, base: Type<'_>) -> Option<()> {
    let is_ranked = base.shaped()?.shape.is_some() && !base.is_vector();
    op.require(is_ranked, format_args!("needs a ranked memref or tensor, not `{base}`"))?;
    shaped::require_subscripts(op, base, op.group(indices).len())
}

/// Fails if the innermost stride of `memref` is known not to be 1.
pub fn require_unit_stride(op: Op<'_>, memref: Type<'_>) -> Option<()> {
    let is_unit = match layout::strided(memref) {
        Some(layout) => layout.strides.last().is_none_or(|&stride| stride == 1),
        None => layout::is_strided(memref) != Some(false),
    };
    op.require(is_unit, format_args!("needs the innermost stride of `{memref}` to be 1"))
}

/// `vector.load` and `vector.store`. `value` names what is loaded or stored.
pub fn contiguous(op: Op<'_>, value: &str) -> Option<()> {
    let (base, vector) = (op.ty("base")?, op.ty(value)?);
    if vector.element_count() != Some(1) || vector.shaped()?.scalable != 0 {
        require_unit_stride(op, base)?;
    }
    let element = base.element()?;
    if element.is_vector() {
        op.require_type("its vector", vector, element)?;
    } else {
        op.require_type("the elements of its vector", vector.element()?, element)?;
    }
    op.require(
        base.rank()? >= vector.rank()?,
        format_args!("needs a vector with no more dimensions than `{base}`, not `{vector}`"),
    )?;
    require_indices(op, "indices", base)
}

/// What all accesses with a mask have in common. Gives the vector.
fn access<'a>(op: Op<'a>, value: &str, indices: &str) -> Option<Type<'a>> {
    let (base, vector) = (op.ty("base")?, op.ty(value)?);
    op.require_type("the elements of its vector", vector.element()?, base.element()?)?;
    require_indices(op, indices, base)?;
    if let Some(fallback) = op.ty("pass_thru") {
        op.require_type("its pass-through value", fallback, vector)?;
    }
    Some(vector)
}

fn require_shape(op: Op<'_>, operand: &str, vector: Type<'_>) -> Option<()> {
    let (found, wanted) = (op.ty(operand)?.shape()?, vector.shape()?);
    op.require(
        found == wanted,
        format_args!(
            "needs its {operand} to have the shape {}, not {}",
            Shape(wanted),
            Shape(found)
        ),
    )
}

/// `vector.maskedload` and `vector.maskedstore`.
pub fn masked(op: Op<'_>, value: &str) -> Option<()> {
    require_shape(op, "mask", access(op, value, "indices")?)
}

/// `vector.expandload` and `vector.compressstore`.
pub fn packed(op: Op<'_>, value: &str) -> Option<()> {
    let (vector, mask) = (access(op, value, "indices")?, op.ty("mask")?);
    op.require(
        vector.shape()?.first() == mask.shape()?.first(),
        format_args!("needs a mask as long as `{vector}`, not `{mask}`"),
    )
}

/// `vector.gather` and `vector.scatter`.
pub fn indexed(op: Op<'_>, value: &str) -> Option<()> {
    let vector = access(op, value, "offsets")?;
    require_shape(op, "indices", vector)?;
    require_shape(op, "mask", vector)
}

pub fn type_cast<'a>(op: Op<'a>) -> Option<()> {
    let (from, to) = (op.ty("memref")?, op.ty("result")?);
    let flattened = |memref: Type<'a>| {
        let element = memref.element()?;
        let inner = element.shape().filter(|_| element.is_vector()).unwrap_or_default();
        let shape: Dims = memref.shape()?.iter().chain(inner).copied().collect();
        Some((shape, element.element_or_self()))
    };
    let ((from_shape, from_scalar), (to_shape, to_scalar)) = (flattened(from)?, flattened(to)?);
    shaped::keeps_memory_space(op, from, to)?;
    shaped::keeps_element(op, from_scalar, to_scalar)?;
    op.require(
        from_shape == to_shape,
        format_args!("cannot change the overall shape, from `{from}` to `{to}`"),
    )?;
    [from, to].into_iter().try_for_each(|memref| {
        op.require(
            is_row_major(memref) != Some(false),
            format_args!("needs the default layout, but has `{memref}`"),
        )
    })
}

fn is_row_major(memref: Type<'_>) -> Option<bool> {
    let layout::Strided { strides, offset } = layout::strided(memref)?;
    let mut wanted = 1i64;
    for (&stride, &size) in strides.iter().zip(memref.shape()?).rev() {
        if stride != wanted {
            return Some(false);
        }
        wanted = wanted.checked_mul(Some(size).filter(|&size| size > 0)?)?;
    }
    Some(offset == 0)
}
