//! The `shape` dialect.

use super::prelude::*;
use crate::mlir::unit::RegionFlags;

pub const MODULE: Module =
    Module { name: "shape", syntax, unknown_ops: UnknownOps::Generic, ..Module::EMPTY };

fn syntax(op: &str, _: &OpDef) -> Option<HandWritten> {
    Some(match op {
        "assuming" => Code(assuming),
        "const_shape" => Code(constant),
        "func" => Code(shapes::function::parse),
        "function_library" => Format("$sym_name attr-dict-with-keyword $body `mapping` $mapping"),
        "reduce" => Code(reduce),
        _ => return None,
    })
}

/// `%witness -> (type) {...}`.
fn assuming(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (witness, results) = (p.operand()?, p.optional_arrow_types()?);
    let ty = p.context.dialect_type("shape.witness", &[]);
    p.add_operand("witness", witness, ty.id);
    p.add_results(0, &results);
    p.region(0, &[])?;
    p.attr_dict()
}

/// `[1, 2] : type`.
fn constant(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.attr_dict()?;
    let (start, extents) = (p.span(), p.context.attr(p.attribute()?));
    let is_integer = |extent: crate::ir::Attr<'_>| {
        extent.known().is_none() || matches!(extent.kind(), crate::ir::AttrKind::Integer { .. })
    };
    if extents.known().is_some() && !extents.items().is_some_and(|mut all| all.all(is_integer)) {
        return p.fail(p.since(start), "expected an array of integers");
    }
    p.set_attr_since("shape", AttrId::UNKNOWN, start);
    let ty = p.colon_type()?;
    p.add_results(0, &[ty]);
    Ok(())
}

/// `(%shape, %initial) : type -> type {...}`.
fn reduce(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (start, operands) = (p.span(), p.operands_in(Kind::LParen)?);
    let Some((&shape, initial)) = operands.split_first() else {
        return p.fail(p.since(start), "expected a shape to reduce");
    };
    let (ty, results) = (p.colon_type()?, p.optional_arrow_types()?);
    p.add_operand("shape", shape, ty);
    p.add_typed_operands("initVals", initial, &results)?;
    p.add_results(0, &results);
    p.region(0, &[])?;
    p.unmark_region(RegionFlags::IMPLICIT_TERMINATOR);
    p.attr_dict()
}
