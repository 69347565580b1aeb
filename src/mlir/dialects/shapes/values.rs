//! The parameters of hand-written types and attributes.

use crate::ir::{Context, DialectValue, Type, TypeKind};
use crate::mlir::dialects::prelude::*;

/// A type that is not written anywhere, but that messages may have to show with `body`.
pub fn spelled<'a>(
    context: &'a Context,
    name: &str,
    parameters: &[AttrId],
    body: &str,
) -> Type<'a> {
    context.make_type(TypeKind::Dialect(DialectValue {
        name: context.name(name),
        parameters: Some(parameters.into()),
        spelling: Some(context.name(body)),
    }))
}

/// A type, as an attribute.
pub fn type_attr(p: &mut Parser<'_>) -> Parsed<AttrId> {
    Ok(p.context.ty(p.ty()?).to_attr().id)
}

/// A floating-point literal with no type after it.
pub fn float(p: &mut Parser<'_>) -> Parsed<AttrId> {
    if p.at_number() { p.typed_attribute(Some(TypeId::F64)) } else { p.expected("a number") }
}
