//! Structured ops that keep, drop, add or reorder dimensions. Here `?` matches only `?`.

use super::structured::{operands, verify_operands};
use crate::ir::{Dims, Shape};
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::Value;
use shapes::positions;

fn require_shape(op: Op<'_>, what: &str, value: &Value<'_>, wanted: &[i64]) -> Option<()> {
    if value.ty.shape()? == wanted {
        return Some(());
    }
    let message =
        format_args!("needs {what} to have the shape {}, but it is `{}`", Shape(wanted), value.ty);
    op.fail_with(message, value.span, "this operand")
}

/// `shape` without the op's `dimensions`.
fn remainder(op: Op<'_>, shape: &[i64]) -> Option<Dims> {
    let dimensions = op.attr("dimensions")?.integers()?;
    let is_listed = positions::distinct(op, "dimensions", &dimensions, shape.len())?;
    Some(shape.iter().zip(is_listed).filter(|(_, listed)| !listed).map(|(&size, _)| size).collect())
}

pub fn map(op: Op<'_>) -> Option<()> {
    verify_operands(op);
    let shape = op.ty("init")?.shape()?;
    op.group("inputs").iter().try_for_each(|input| require_shape(op, "each input", input, shape))
}

pub fn reduce(op: Op<'_>) -> Option<()> {
    verify_operands(op);
    let (inputs, outputs) = operands(op);
    op.require(!inputs.is_empty(), "needs at least one input")?;
    op.require_count("output", outputs.len(), inputs.len())?;
    let shape = inputs[0].ty.shape()?;
    inputs.iter().try_for_each(|input| require_shape(op, "each input", input, shape))?;
    let reduced = remainder(op, shape)?;
    outputs.iter().try_for_each(|output| require_shape(op, "its output", output, &reduced))
}

pub fn broadcast(op: Op<'_>) -> Option<()> {
    verify_operands(op);
    require_shape(op, "its input", &op.get("input")?, &remainder(op, op.ty("init")?.shape()?)?)
}

pub fn transpose(op: Op<'_>) -> Option<()> {
    verify_operands(op);
    let (shape, order) = (op.ty("input")?.shape()?, op.attr("permutation")?.integers()?);
    positions::permutation(op, "permutation", &order, shape.len())?;
    let wanted: Dims = order.iter().map(|&dimension| shape[dimension as usize]).collect();
    require_shape(op, "its output", &op.get("init")?, &wanted)
}
