//! Ops on the matrices that a subgroup multiplies.

use super::values::{Matrix, ROLES};
use crate::ir::Shape;
use crate::mlir::dialects::prelude::*;
use crate::mlir::dialects::vector::memory::require_unit_stride;

/// The matrix in the operand `name`, which must have the role `wanted`.
fn operand<'a>(op: Op<'a>, name: &str, wanted: &str) -> Option<Matrix<'a>> {
    let matrix = Matrix::of(op.ty(name)?)?;
    op.require(
        matrix.role == wanted,
        format_args!("needs its operand `{name}` to be a `{wanted}` matrix, not `{}`", matrix.role),
    )?;
    Some(matrix)
}

pub fn load(op: Op<'_>) -> Option<()> {
    require_unit_stride(op, op.ty("srcMemref")?)
}

pub fn store(op: Op<'_>) -> Option<()> {
    operand(op, "src", "COp")?;
    require_unit_stride(op, op.ty("dstMemref")?)
}

pub fn compute(op: Op<'_>) -> Option<()> {
    let [a, b, c] = ROLES;
    let (a, b, c) = (operand(op, "opA", a)?, operand(op, "opB", b)?, operand(op, "opC", c)?);
    let (&[rows, inner], &[depth, columns]) = (&a.shape[..], &b.shape[..]) else { return None };
    op.require(
        inner == depth && c.shape[..] == [rows, columns],
        format_args!(
            "cannot multiply {} by {} into {}",
            Shape(&a.shape),
            Shape(&b.shape),
            Shape(&c.shape)
        ),
    )
}
