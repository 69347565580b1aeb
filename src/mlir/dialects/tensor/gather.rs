//! Gathering from and scattering to coordinates.

use crate::base::count;
use crate::ir::{Dims, Shape, Type};
use crate::mlir::dialects::prelude::*;

pub fn verify_gather(op: Op<'_>) -> Option<()> {
    selects(op, "gather_dims", op.ty("source")?, op.ty("result")?)
}

pub fn verify_scatter(op: Op<'_>) -> Option<()> {
    op.require(op.attr("unique").is_some(), "needs `unique`")?;
    selects(op, "scatter_dims", op.ty("dest")?, op.ty("source")?)
}

/// `slices` must hold a slice of `whole` for each coordinate in the operand `indices`.
fn selects(op: Op<'_>, key: &str, whole: Type<'_>, slices: Type<'_>) -> Option<()> {
    let (dimensions, shape, indices) =
        (op.attr(key)?.integers()?, whole.shape()?, op.ty("indices")?);
    op.require(!dimensions.is_empty(), format_args!("needs at least one dimension in `{key}`"))?;
    op.require(
        dimensions.iter().all(|dimension| (0..shape.len() as i64).contains(dimension)),
        format_args!("needs `{key}` to be dimensions of `{whole}`"),
    )?;
    op.require(
        dimensions.is_sorted_by(|a, b| a < b),
        format_args!("needs `{key}` to be strictly increasing"),
    )?;
    let batch = indices.shape()?.strip_suffix(&[dimensions.len() as i64]);
    op.require(
        batch.is_some(),
        format_args!(
            "has {} in `{key}`, which must be the last size of `{indices}`",
            count(dimensions.len(), "dimension")
        ),
    )?;
    let (mut full, mut reduced) = (Dims::from_slice(batch?), Dims::from_slice(batch?));
    for (dimension, &size) in (0..).zip(shape) {
        let is_indexed = dimensions.binary_search(&dimension).is_ok();
        full.push(if is_indexed { 1 } else { size });
        reduced.extend((!is_indexed).then_some(size));
    }
    op.require(
        [&full[..], &reduced[..]].contains(&slices.shape()?),
        format_args!("needs `{slices}` to have the shape {} or {}", Shape(&full), Shape(&reduced)),
    )?;
    let same_encoding =
        op.context().same_optional_attr(whole.shaped()?.layout, slices.shaped()?.layout);
    op.require(
        same_encoding != Some(false),
        format_args!("needs `{slices}` to have the encoding of `{whole}`"),
    )?;
    shapes::shaped::keeps_element(op, whole, slices)
}
