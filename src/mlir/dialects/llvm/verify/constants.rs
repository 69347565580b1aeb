//! Which attributes can be the value of which types.

use super::{is_not, types};
use crate::ir::{Attr, AttrKind, ElementsForm, Type};
use crate::mlir::dialects::prelude::*;

pub fn zero(op: Op<'_>) -> Option<()> {
    let ty = op.ty("res")?;
    op.require(types::target_name(ty)?.starts_with("spirv."), format_args!("cannot be a `{ty}`"))
}

pub fn constant(op: Op<'_>) -> Option<()> {
    let (value, ty) = (op.attr("value")?.known()?, op.ty("res")?);
    match value.kind() {
        AttrKind::String { .. } => string(op, value, ty),
        _ if types::is(ty, types::STRUCT) => structure(op, value, ty),
        _ if types::is(ty, types::TARGET) => op.fail(format_args!("cannot be a `{ty}`")),
        AttrKind::Integer { .. } => op.require(
            ty.is_integer(),
            format_args!("has an integer value, so its result cannot be `{ty}`"),
        ),
        AttrKind::Float { .. } => float(op, value.ty()?, ty),
        AttrKind::Elements(_) => elements(op, value, ty),
        AttrKind::Array(_) => array(op, value, ty, &mut 4096),
        // It may be a dialect's own kind of elements.
        AttrKind::Dialect { ty, .. } if *ty != TypeId::NONE => None,
        _ => op.fail(format_args!(
            "needs a number, a string, elements or an array as its value, but has `{value}`"
        )),
    }
}

/// If `value` is a string, `ty` must be an array of as many bytes.
pub fn string(op: Op<'_>, value: Attr<'_>, ty: Type<'_>) -> Option<()> {
    let &AttrKind::String { length, .. } = value.kind() else { return Some(()) };
    op.require_type("the type of its string", ty, types::byte_array(op.context(), length))
}

fn structure(op: Op<'_>, value: Attr<'_>, ty: Type<'_>) -> Option<()> {
    let Some(items) = value.items() else {
        return op.fail(format_args!("needs an array as the value of `{ty}`, but has `{value}`"));
    };
    let fields = types::fields(ty)?;
    op.require_count("field value", items.len(), fields.len())?;
    for (item, field) in items.zip(fields) {
        op.require(
            matches!(item.known()?.kind(), AttrKind::Integer { .. } | AttrKind::Float { .. }),
            format_args!("needs the fields of a struct to be numbers, but one is `{item}`"),
        )?;
        op.require_type(format_args!("the type of `{item}`"), item.ty()?, field)?;
    }
    Some(())
}

/// A float that LLVM lacks is stored as an integer of its width.
fn float(op: Op<'_>, written: Type<'_>, ty: Type<'_>) -> Option<()> {
    let width = written.width()?;
    let clashes = match ty.integer() {
        Some((_, own)) => own != width,
        None => ty.is_float() && ty.differs(written),
    };
    op.require(
        !clashes,
        format_args!("needs `{written}` or `i{width}` for a value of `{written}`, but has `{ty}`"),
    )
}

fn elements(op: Op<'_>, value: Attr<'_>, ty: Type<'_>) -> Option<()> {
    let (mut element, mut count) = (ty, Some(1u64));
    while types::is(element, types::ARRAY) {
        let (inner, length) = types::array(element)?;
        (element, count) = (inner.known()?, count.and_then(|count| count.checked_mul(length)));
    }
    if types::is_scalable(element) {
        let AttrKind::Elements(elements) = value.kind() else { return None };
        let items = elements.integers.as_ref().filter(|_| elements.form == ElementsForm::Dense)?;
        return op.require(
            items.windows(2).all(|pair| pair[0] == pair[1]),
            format_args!("needs one value for all the elements of the scalable `{ty}`"),
        );
    }
    op.require(
        ty.is_vector() || types::is(ty, types::ARRAY),
        format_args!("has elements as its value, so it must be a vector or an array, not `{ty}`"),
    )?;
    let lanes = if element.is_vector() { element.element_count()? } else { 1 };
    let (count, written) = (count?.checked_mul(lanes as u64)?, value.ty()?);
    op.require_count("element", written.element_count()? as usize, count as usize)?;
    let (written, element) = (written.element()?, element.element_or_self().known()?);
    if written.is_float() {
        return float(op, written, element);
    }
    op.require(
        !written.is_integer() || element.is_integer(),
        format_args!("has integers as its value, so its elements cannot be `{element}`"),
    )
}

/// Nested arrays stand for an array of structs or pointers.
fn array(op: Op<'_>, value: Attr<'_>, ty: Type<'_>, steps_left: &mut u32) -> Option<()> {
    op.require(
        !is_not(ty, types::ARRAY),
        format_args!("has an array as its value, so it must be an array or a struct, not `{ty}`"),
    )?;
    let ((element, length), items) = (types::array(ty)?, value.items()?);
    op.require_count("element", items.len(), length as usize)?;
    let kind = element.known()?.dialect_name();
    if kind == Some(types::PTR) {
        return Some(());
    }
    op.require(
        matches!(kind, Some(types::ARRAY | types::STRUCT)),
        format_args!("needs `dense<...>`, not an array, for elements of type `{element}`"),
    )?;
    for item in
        items.filter(|item| !matches!(item.dialect_name(), Some("llvm.zero" | "llvm.undef")))
    {
        // Aliases can describe a value of exponential size, or of any depth.
        *steps_left = steps_left.checked_sub(16)?;
        let Some(inner) = item.known()?.items() else {
            return op.fail(format_args!(
                "needs an array, `#llvm.zero` or `#llvm.undef` for `{element}`, but has `{item}`"
            ));
        };
        match kind {
            Some(types::ARRAY) => array(op, item, element, steps_left),
            _ => op.require_count("field value", inner.len(), types::fields(element)?.len()),
        }?;
    }
    Some(())
}
