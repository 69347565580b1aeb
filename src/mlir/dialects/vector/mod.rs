//! The `vector` dialect.

mod axes;
mod masks;
pub(super) mod memory;
mod rearrange;
pub(super) mod reductions;
mod syntax;
mod transfer;

use super::Infer;
use super::prelude::*;

pub const MODULE: Module =
    Module { name: "vector", syntax: syntax::find, infer, verify, ..Module::EMPTY };

fn infer(op: &str, _: &OpDef) -> Option<Infer> {
    (op == "shuffle").then_some(|p| {
        let source = p.type_of("v1")?;
        let result = rearrange::shuffled(source, p.attr("mask")?.length()?)?;
        p.add_results(0, &[result.id]);
        Some(())
    })
}

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "bitcast" => rearrange::bitcast,
        "broadcast" => rearrange::broadcast,
        "deinterleave" => |op| rearrange::doubles(op, "res1", "source"),
        "extract" => rearrange::extract,
        "extract_strided_slice" => rearrange::extract_slice,
        "insert" => rearrange::insert,
        "insert_strided_slice" => rearrange::insert_slice,
        "interleave" => |op| rearrange::doubles(op, "lhs", "result"),
        "shape_cast" => rearrange::shape_cast,
        "shuffle" => rearrange::shuffle,
        "transpose" => rearrange::transpose,
        "constant_mask" => masks::constant,
        "create_mask" => masks::create,
        "mask" => masks::region,
        "load" => |op| memory::contiguous(op, "result"),
        "store" => |op| memory::contiguous(op, "valueToStore"),
        "maskedload" => |op| memory::masked(op, "result"),
        "maskedstore" => |op| memory::masked(op, "valueToStore"),
        "expandload" => |op| memory::packed(op, "result"),
        "compressstore" => |op| memory::packed(op, "valueToStore"),
        "gather" => |op| memory::indexed(op, "result"),
        "scatter" => |op| memory::indexed(op, "valueToStore"),
        "type_cast" => memory::type_cast,
        "transfer_read" => transfer::read,
        "transfer_write" => transfer::write,
        "contract" => reductions::contract,
        "multi_reduction" => reductions::multi_reduction,
        "outerproduct" => reductions::outer_product,
        "reduction" => reductions::reduction,
        "scan" => reductions::scan,
        "print" => print,
        _ => return None,
    })
}

fn print(op: Op<'_>) -> Option<()> {
    const NEWLINE: i64 = 1;
    op.attr("stringLiteral")?;
    op.require(op.operands().is_empty(), "prints a value or a string, not both")?;
    op.require(op.attr("punctuation")?.enum_value()? == NEWLINE, "cannot punctuate a string")
}
