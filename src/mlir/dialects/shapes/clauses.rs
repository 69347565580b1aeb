//! Small pieces of syntax that clauses are made of.

use crate::ir::AttrKind;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::{Argument, Key, Operand};
use crate::mlir::unit::RegionFlags;

/// Adds operands whose format has a `type(...)` directive for them, or may have.
pub fn add_typed(
    p: &mut OpParser<'_, '_>,
    key: impl Key,
    operands: &[Operand],
    types: &[TypeId],
) -> Parsed<()> {
    p.add_typed_operands(key, operands, types)?;
    p.add_types(key, types);
    Ok(())
}

/// `%a : type`.
pub fn typed_operand(p: &mut OpParser<'_, '_>, key: impl Key) -> Parsed<()> {
    let (operand, ty) = (p.operand()?, p.colon_type()?);
    add_typed(p, key, &[operand], &[ty])
}

/// `%a, %b : type, type`, with at least one operand. Gives their number.
pub fn typed_operands(p: &mut OpParser<'_, '_>, key: impl Key) -> Parsed<usize> {
    let operands = p.separated(|p| p.operand())?;
    p.expect(Kind::Colon)?;
    let types = p.types()?;
    add_typed(p, key, &operands, &types).map(|()| operands.len())
}

/// One or more items in the brackets that `open` starts.
pub fn some<'p, 'a, T>(
    p: &mut OpParser<'p, 'a>,
    open: Kind,
    item: impl FnMut(&mut OpParser<'p, 'a>) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    p.within(open, |p| Ok(p.separated(item)?.into_vec()))
}

/// An attribute that `fits`, perhaps through an alias. `wanted` says what that is.
pub fn attribute_of_kind(
    p: &mut Parser<'_>,
    wanted: &str,
    fits: impl Fn(crate::ir::Attr<'_>) -> bool,
) -> Parsed<AttrId> {
    if !p.at_attribute() {
        return p.expected(wanted);
    }
    let (start, attr) = (p.span(), p.attribute()?);
    match p.context.attr(attr).known().filter(|&attr| !fits(attr)) {
        Some(found) => p.fail(p.since(start), format!("expected {wanted}, found `{found}`")),
        None => Ok(attr),
    }
}

pub fn symbol(p: &mut Parser<'_>) -> Parsed<AttrId> {
    attribute_of_kind(p, "a symbol", |attr| attr.symbol_path().is_some())
}

pub fn string(p: &mut Parser<'_>) -> Parsed<AttrId> {
    attribute_of_kind(p, "a string", |attr| matches!(attr.kind(), AttrKind::String { .. }))
}

/// Sets an attribute to an array.
pub fn set_array(p: &mut OpParser<'_, '_>, key: impl Key, items: &[AttrId]) {
    let array = p.context.array_attr(items);
    p.set_attr(key, array);
}

/// The directive for `{"name" = %value, ...}`, which may be left out.
pub fn named_operands(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operands, names] = arguments else { return Err(Stop::Unknown) };
    let entry = |p: &mut OpParser<'_, '_>| {
        let name = string(p)?;
        p.expect(Kind::Equal)?;
        let operand = p.operand()?;
        p.add_operand(operands, operand, TypeId::UNKNOWN);
        Ok(name)
    };
    let written = if p.at(Kind::LBrace) { some(p, Kind::LBrace, entry)? } else { Vec::new() };
    set_array(p, names, &written);
    Ok(())
}

/// A region that gets no block or terminator unless they are written, whatever the op's traits.
pub fn literal_region(
    p: &mut OpParser<'_, '_>,
    key: impl Key,
    arguments: &[Argument],
) -> Parsed<()> {
    p.region(key, arguments)?;
    p.unmark_region(RegionFlags::IMPLICIT_TERMINATOR);
    if arguments.is_empty() {
        p.unmark_region(RegionFlags::HAS_ENTRY);
    }
    Ok(())
}

/// Fails unless the bounds of a loop nest, written from `start`, are as many as its variables.
pub fn one_for_each_variable(
    p: &Parser<'_>,
    start: crate::base::Span,
    bounds: usize,
    variables: usize,
) -> Parsed<()> {
    if bounds == variables {
        return Ok(());
    }
    let wanted = crate::base::count(variables, "value");
    p.fail(p.since(start), format!("expected {wanted}, one for each loop variable, found {bounds}"))
}
