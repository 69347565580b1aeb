//! The two ops that are not in TableGen.

use super::syntax::memref_type;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::{AffineOperands, Operand};

/// `%from[%i], %to[%j], %tag[%k], %count, %stride, %per_stride : type, type, type`.
pub fn start(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let accesses = [access(p)?, access(p)?, access(p)?];
    let mut numbers = vec![p.operand()?];
    if p.eat(Kind::Comma) {
        numbers.push(p.operand()?);
        p.expect(Kind::Comma)?;
        numbers.push(p.operand()?);
    }
    finish(p, &accesses, &numbers)
}

/// `%tag[%k], %count : type`.
pub fn wait(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (tag, count) = (access(p)?, p.operand()?);
    finish(p, &[tag], &[count])
}

/// `%memref[%i + 1],`.
fn access(p: &mut Parser<'_>) -> Parsed<(Operand, AffineOperands)> {
    let (memref, (_, subscripts)) = (p.operand()?, p.affine_map_of_values(Kind::LSquare)?);
    p.expect(Kind::Comma).map(|_| (memref, subscripts))
}

/// Parses the type of each memref, and adds all the operands.
fn finish(
    p: &mut OpParser<'_, '_>,
    accesses: &[(Operand, AffineOperands)],
    numbers: &[Operand],
) -> Parsed<()> {
    for (position, (memref, subscripts)) in accesses.iter().enumerate() {
        p.expect(if position == 0 { Kind::Colon } else { Kind::Comma })?;
        let ty = memref_type(p)?;
        p.add_operand(0, *memref, ty.id);
        p.add_affine_operands(0, subscripts);
    }
    p.add_operands(0, numbers, TypeId::INDEX);
    Ok(())
}
