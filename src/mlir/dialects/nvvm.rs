//! The `nvvm` dialect.

use super::prelude::*;
use crate::registry::Presence;

pub const MODULE: Module =
    Module { name: "nvvm", syntax, verify, unknown_ops: UnknownOps::Generic, ..Module::EMPTY };

/// A keyword, and the operands in the square brackets after it.
type Clause = (&'static str, &'static [(&'static str, TypeId)]);

const SPARSITY: [Clause; 2] = [
    ("sparseMetadata", &[("sparseMetadata", TypeId::I32)]),
    ("selector", &[("sparsitySelector", TypeId::I32)]),
];
const SCALES: [Clause; 2] = [
    (
        "scaleA",
        &[("scaleAData", TypeId::I32), ("byteIdA", TypeId::I16), ("threadIdA", TypeId::I16)],
    ),
    (
        "scaleB",
        &[("scaleBData", TypeId::I32), ("byteIdB", TypeId::I16), ("threadIdB", TypeId::I16)],
    ),
];
const FRAGMENTS: [(&str, &str); 3] = [("A", "operandA"), ("B", "operandB"), ("C", "operandC")];

fn syntax(op: &str, _: &OpDef) -> Option<HandWritten> {
    Some(Code(match op {
        "mma.sync" => |p| multiply(p, &[]),
        "mma.sp.sync" => |p| multiply(p, &SPARSITY),
        "mma.block_scale" => |p| multiply(p, &SCALES),
        "mma.sp.block_scale" => |p| multiply(p, &[SPARSITY, SCALES].concat()),
        _ => return None,
    }))
}

/// `A[%a] B[%b] C[%c] clauses {...} : (type, type, type) -> type`, with one type for each matrix.
fn multiply(p: &mut OpParser<'_, '_>, clauses: &[Clause]) -> Parsed<()> {
    let mut fragments = Vec::new();
    for (word, key) in FRAGMENTS {
        p.expect_word(word)?;
        let is_listed = p.at(Kind::LSquare);
        fragments.push((
            key,
            if is_listed { p.operands_in(Kind::LSquare)? } else { Default::default() },
        ));
    }
    for &(word, parts) in clauses {
        p.expect_word(word)?;
        p.within(Kind::LSquare, |p| {
            parts.iter().enumerate().try_for_each(|(index, &(key, ty))| {
                if index > 0 {
                    p.expect(Kind::Comma)?;
                }
                p.operand().map(|operand| p.add_operand(key, operand, ty))
            })
        })?;
    }
    p.attr_dict()?;
    p.expect(Kind::Colon)?;
    let (start, (inputs, results)) = (p.span(), p.signature()?);
    if (inputs.len(), results.len()) != (FRAGMENTS.len(), 1) {
        return p.fail(p.since(start), "expected one type for each of A, B and C, and one result");
    }
    for ((key, operands), ty) in fragments.into_iter().zip(inputs) {
        p.add_operands(key, &operands, ty);
    }
    p.add_results(0, &results);
    Ok(())
}

fn verify(op: &str, def: &OpDef) -> Option<Verify> {
    syntax(op, def).map(|_| required_attributes as Verify)
}

/// The syntax leaves them all to the dictionary.
fn required_attributes(op: Op<'_>) -> Option<()> {
    let mut required =
        op.info?.def.attributes.iter().filter(|def| def.presence == Presence::Required);
    let missing = required.find(|def| op.attr(&def.name).is_none())?;
    let message = format_args!("`{}` needs the attribute `{}`", op.name(), missing.name);
    op.fail_as(&crate::mlir::checks::MISSING_ATTRIBUTE, op.span(), message)
}
