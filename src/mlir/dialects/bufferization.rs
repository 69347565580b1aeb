//! The `bufferization` dialect.

use super::prelude::*;
use crate::ir::{AttrKind, Type};
use crate::mlir::verify::shapes_clash;
use shapes::{destinations, shaped};

pub const MODULE: Module = Module {
    name: "bufferization",
    syntax: |op, _| (op == "alloc_tensor").then_some(Code(parse_alloc_tensor)),
    infer: |op, _| {
        (op == "dealloc").then_some(|p| {
            p.add_results(0, &vec![TypeId::I1; p.types_of("retained").len()]);
            Some(())
        })
    },
    verify,
    verify_attached,
    ..Module::EMPTY
};

/// `(%size) copy(%tensor) size_hint = %hint : type`.
fn parse_alloc_tensor(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let sizes = p.operands_in(Kind::LParen)?;
    p.add_operands("dynamic_sizes", &sizes, TypeId::INDEX);
    let copy = p.eat_word("copy").then(|| p.within(Kind::LParen, |p| p.operand())).transpose()?;
    if p.eat_word("size_hint") {
        p.expect(Kind::Equal)?;
        let hint = p.operand()?;
        p.add_operand("size_hint", hint, TypeId::INDEX);
    }
    p.attr_dict()?;
    let ty = p.colon_type()?;
    p.add_operands("copy", copy.as_slice(), ty);
    p.add_results(0, &[ty]);
    Ok(())
}

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "alloc_tensor" => |op| {
            let Some(copy) = op.get("copy") else {
                return shaped::sizes_result(op, "dynamic_sizes");
            };
            op.require(op.group("dynamic_sizes").is_empty(), "takes no sizes when it has `copy`")?;
            op.require_type("what it copies", copy.ty, op.ty("result")?)
        },
        "dealloc" => |op| {
            op.require_count("condition", op.group("conditions").len(), op.group("memrefs").len())?;
            op.require_count("result", op.results().len(), op.group("retained").len())
        },
        "materialize_in_destination" => materialize,
        "to_buffer" => |op| converts(op, op.ty("tensor")?, op.ty("buffer")?),
        "to_tensor" => |op| converts(op, op.ty("result")?, op.ty("buffer")?),
        _ => return None,
    })
}

fn converts(op: Op<'_>, tensor: Type<'_>, buffer: Type<'_>) -> Option<()> {
    // Other dialects may have tensors and buffers of their own.
    if tensor.dialect_name().or(buffer.dialect_name()).is_some() {
        return None;
    }
    op.require(tensor.is_tensor(), format_args!("needs a tensor in place of `{tensor}`"))?;
    op.require(buffer.is_memref(), format_args!("needs a memref in place of `{buffer}`"))?;
    op.require(
        tensor.shape() == buffer.shape(),
        format_args!("needs `{tensor}` and `{buffer}` to have the same shape"),
    )
}

fn materialize(op: Op<'_>) -> Option<()> {
    destinations::verify(op, &op.group("dest"))?;
    let (source, destination) = (op.ty("source")?, op.ty("dest")?);
    let has = |name| op.attr(name).is_some();
    if destination.is_memref() {
        op.require(has("writable"), "needs `writable`, since it writes to a memref")?;
    } else if let Some(flag) = ["restrict", "writable"].into_iter().find(|flag| has(flag)) {
        op.fail(format_args!("can have `{flag}` only if it writes to a memref"))?;
    }
    op.require(
        source.rank() == destination.rank() && !shapes_clash(source, destination),
        format_args!("cannot fit `{source}` into `{destination}`"),
    )
}

const ACCESS: &str = "bufferization.access";
const LAYOUT: &str = "bufferization.buffer_layout";
const MANUAL: &str = "bufferization.manual_deallocation";
const WRITABLE: &str = "bufferization.writable";

fn verify_attached<'a>(op: Op<'a>, attached: Attached<'a>) -> Option<()> {
    let value = attached.value;
    match attached.name {
        MANUAL if !attached.is_on_argument => Some(()),
        _ if !attached.is_on_argument => attached.refuse(op, &[MANUAL]),
        ACCESS => attached.require(
            op,
            matches!(value.string(), Some("none" | "read" | "write" | "read-write")),
            "must be \"none\", \"read\", \"write\" or \"read-write\"",
        ),
        LAYOUT => attached.require(
            op,
            matches!(
                value.kind(),
                AttrKind::AffineMap(_) | AttrKind::Strided { .. } | AttrKind::Dialect { .. }
            ),
            "must be the layout of a memref",
        ),
        WRITABLE => {
            attached.require(op, value.boolean().is_some(), "must be `true` or `false`")?;
            let has_body = op.regions().any(|body| !body.is_empty());
            attached.require(op, has_body, "is only for a function that has a body")
        }
        _ => attached.refuse(op, &[ACCESS, LAYOUT, WRITABLE]),
    }
}
