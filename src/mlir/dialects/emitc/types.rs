//! Arrays, and which types can be written in C.

use smallvec::smallvec;

use crate::ir::{DYNAMIC, Type, TypeKind};
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Parameters;
use crate::registry::expr::Datum;

/// `<2x3xi32>`.
pub fn array(p: &mut Parser<'_>) -> Parsed<Parameters> {
    p.within(Kind::Less, |p| {
        let (start, (shape, _)) = (p.span(), p.dimensions(false)?);
        let element = p.context.ty(p.ty()?);
        if shape.is_empty() || shape.contains(&DYNAMIC) {
            return p.fail(p.since(start), "an array needs one or more sizes, all of them static");
        } else if element.known().is_some_and(|element| !is_element(element)) {
            return p.fail(p.since(start), format!("an array cannot hold `{element}`"));
        }
        Ok(smallvec![p.context.dense_array_attr(&shape, TypeId::I64), element.to_attr().id])
    })
}

pub fn is_array(ty: Type<'_>) -> bool {
    ty.dialect_name() == Some("emitc.array")
}

fn is_element(ty: Type<'_>) -> bool {
    is_integer_like(ty) || is_supported_float(ty) || ty.dialect_name() == Some("emitc.ptr")
}

pub fn helper<'a>(name: &str, arguments: &[Datum<'a>]) -> Option<Datum<'a>> {
    let ty = arguments.first()?.as_type()?.known()?;
    Some(Datum::Bool(match name {
        "isSupportedEmitCType" => is_supported(ty)?,
        "isSupportedFloatType" => is_supported_float(ty),
        "isIntegerIndexOrOpaqueType" => is_integer_like(ty),
        _ => return None,
    }))
}

fn is_supported_float(ty: Type<'_>) -> bool {
    ty.is_float() && matches!(ty.width(), Some(16 | 32 | 64))
}

fn is_integer_like(ty: Type<'_>) -> bool {
    ty.is_index()
        || matches!(ty.integer(), Some((_, 1 | 8 | 16 | 32 | 64)))
        || matches!(
            ty.dialect_name(),
            Some("emitc.opaque" | "emitc.size_t" | "emitc.ssize_t" | "emitc.ptrdiff_t")
        )
}

/// What is inside a pointer, a tensor or a tuple is not looked at: aliases can nest it without end.
fn is_supported(ty: Type<'_>) -> Option<bool> {
    Some(match ty.known()?.kind() {
        TypeKind::Tuple(_) => true,
        _ if ty.is_tensor() => !ty.shape()?.contains(&DYNAMIC),
        _ => is_element(ty) || is_array(ty),
    })
}
