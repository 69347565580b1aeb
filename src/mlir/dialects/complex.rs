//! The `complex` dialect.

use smallvec::smallvec;

use super::ParseValue;
use super::prelude::*;
use crate::ir::AttrKind;
use crate::mlir::parser::Parameters;
use crate::registry::ValueKind;

pub const MODULE: Module = Module {
    name: "complex",
    value: |kind, name| {
        (kind == ValueKind::Attr && name == "number").then_some(number as ParseValue)
    },
    verify: |op, _| (op == "constant").then_some(constant as Verify),
    ..Module::EMPTY
};

/// `<:f32 1.0, 2.0>`.
fn number(p: &mut Parser<'_>) -> Parsed<Parameters> {
    p.within(Kind::Less, |p| {
        p.expect(Kind::Colon)?;
        let (start, ty) = (p.span(), p.context.ty(p.ty()?));
        if ty.known().is_some() && ty.dialect_name().is_none() && !ty.is_float() {
            return p.fail(p.since(start), format!("expected a float type, found `{ty}`"));
        }
        let real = shapes::values::float(p)?;
        p.expect(Kind::Comma)?;
        Ok(smallvec![real, shapes::values::float(p)?, ty.to_attr().id])
    })
}

fn constant(op: Op<'_>) -> Option<()> {
    let (mut parts, element) = (op.attr("value")?.items()?, op.results().first()?.ty.element()?);
    op.require_count("part", parts.len(), 2)?;
    parts.try_for_each(|part| {
        op.require(
            matches!(part.known()?.kind(), AttrKind::Float { .. } | AttrKind::Integer { .. }),
            format_args!("needs its parts to be numbers, but one is `{part}`"),
        )?;
        op.require_type(format_args!("the type of `{part}`"), part.ty()?, element)
    })
}
