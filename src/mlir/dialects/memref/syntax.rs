//! The syntax that `memref` has in C++.

use crate::ir::{AttrKind, Container};
use crate::mlir::dialects::Infer;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::{Operand, Operands};

pub fn syntax(op: &str, _: &OpDef) -> Option<HandWritten> {
    Some(Code(match op {
        "alloca_scope" => |p| {
            let types = p.optional_arrow_types()?;
            p.add_results(0, &types);
            p.region(0, &[])?;
            p.attr_dict()
        },
        "dma_start" => dma_start,
        "generic_atomic_rmw" => |p| {
            let access = subscripted(p)?;
            let ty = p.colon_type()?;
            add_access(p, ("memref", "indices"), access, ty);
            let element = p.context.ty(ty).element_or_self().id;
            p.add_results(0, &[element]);
            p.region(0, &[])?;
            p.attr_dict()
        },
        "prefetch" => |p| {
            let access = subscripted(p)?;
            shapes::prefetch::hints(p)?;
            let ty = p.colon_type()?;
            add_access(p, ("memref", "indices"), access, ty);
            Ok(())
        },
        "transpose" => |p| {
            let source = p.operand()?;
            p.parse_attr("permutation", |p| Ok(p.context.affine_map_attr(p.affine_map()?)))?;
            p.attr_dict()?;
            let from = p.colon_type()?;
            p.expect_word("to")?;
            let to = p.ty()?;
            p.add_operand("in", source, from);
            p.add_results(0, &[to]);
            Ok(())
        },
        _ => return None,
    }))
}

pub fn directive(name: &str) -> Option<Directive> {
    (name == "GlobalMemrefOpTypeAndInitialValue").then_some(global_value as Directive)
}

pub fn infer(op: &str, _: &OpDef) -> Option<Infer> {
    (op == "distinct_objects").then_some(|p| {
        let types = p.types_of("operands");
        p.add_results(0, &types);
        Some(())
    })
}

/// `%memref[%i, %j]`.
fn subscripted(p: &mut Parser<'_>) -> Parsed<(Operand, Operands)> {
    Ok((p.operand()?, p.operands_in(Kind::LSquare)?))
}

fn add_access(
    p: &mut OpParser<'_, '_>,
    keys: (&str, &str),
    (memref, indices): (Operand, Operands),
    ty: TypeId,
) {
    p.add_operand(keys.0, memref, ty);
    p.add_operands(keys.1, &indices, TypeId::INDEX);
}

/// `%from[%i], %to[%j], %count, %tag[%k], %stride, %per_stride : type, type, type`.
fn dma_start(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    const KEYS: (&str, &str) = ("operands", "operands");
    let source = subscripted(p)?;
    p.expect(Kind::Comma)?;
    let target = subscripted(p)?;
    p.expect(Kind::Comma)?;
    let count = p.operand()?;
    p.expect(Kind::Comma)?;
    let tag = subscripted(p)?;
    let mut stride = Operands::new();
    if p.eat(Kind::Comma) {
        stride.push(p.operand()?);
        p.expect(Kind::Comma)?;
        stride.push(p.operand()?);
    }
    let source_type = p.colon_type()?;
    let target_type = p.expect(Kind::Comma).and_then(|_| p.ty())?;
    let tag_type = p.expect(Kind::Comma).and_then(|_| p.ty())?;
    add_access(p, KEYS, source, source_type);
    add_access(p, KEYS, target, target_type);
    p.add_operand(0, count, TypeId::INDEX);
    add_access(p, KEYS, tag, tag_type);
    p.add_operands(0, &stride, TypeId::INDEX);
    Ok(())
}

/// `memref<2xf32>`, then perhaps `= uninitialized` or `= dense<0.0>`.
fn global_value(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [type_key, value_key] = arguments else { return Err(Stop::Unknown) };
    let (start, ty) = (p.span(), p.context.ty(p.ty()?));
    let shape =
        ty.shape().filter(|shape| ty.is_memref() && shapes::shaped::dynamic_count(shape) == 0);
    if shape.is_none() && ty.known().is_some() {
        return p.fail(p.since(start), format!("expected a memref of static shape, found `{ty}`"));
    }
    p.set_attr_since(type_key, ty.to_attr().id, start);
    if !p.eat(Kind::Equal) || p.eat_flag("uninitialized", "initial_value") {
        return Ok(());
    }
    let tensor = shape.map_or(TypeId::UNKNOWN, |shape| {
        p.context.shaped_type(Container::Tensor, shape, ty.element_or_self().id).id
    });
    let start = p.span();
    match p.parse_attr(value_key, |p| p.typed_attribute(Some(tensor)))?.kind() {
        AttrKind::Elements(_) | AttrKind::Dialect { .. } | AttrKind::Unknown => Ok(()),
        _ => p.fail(p.since(start), "expected `uninitialized`, or elements such as `dense<0>`"),
    }
}
