//! The ops whose syntax is C++.

use super::axes::{axes, vector_of};
use super::transfer;
use crate::base::Span;
use crate::ir::Type;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Operand;
use shapes::iterators;

pub fn find(op: &str, _: &OpDef) -> Option<HandWritten> {
    Some(Code(match op {
        "contract" => contract,
        "mask" => mask,
        "outerproduct" => outer_product,
        "transfer_read" => transfer_read,
        "transfer_write" => transfer_write,
        _ => return None,
    }))
}

fn next_operand(p: &mut Parser<'_>) -> Parsed<Operand> {
    p.expect(Kind::Comma)?;
    p.operand()
}

fn optional_operand(p: &mut Parser<'_>) -> Parsed<Option<Operand>> {
    p.eat(Kind::Comma).then(|| p.operand()).transpose()
}

/// A type that is known to pass `test`, or is unknown.
fn type_that<'a>(p: &mut Parser<'a>, wanted: &str, test: fn(Type<'a>) -> bool) -> Parsed<Type<'a>> {
    let (start, ty) = (p.span(), p.context.ty(p.ty()?));
    if ty.known().is_some() && !test(ty) {
        return p.fail(p.since(start), format!("expected {wanted}, found `{ty}`"));
    }
    Ok(ty)
}

fn vector_type<'a>(p: &mut Parser<'a>) -> Parsed<Type<'a>> {
    type_that(p, "a vector type", Type::is_vector)
}

fn base_type<'a>(p: &mut Parser<'a>) -> Parsed<Type<'a>> {
    type_that(p, "a ranked memref or tensor type", |ty| ty.rank().is_some() && !ty.is_vector())
}

/// `#traits %lhs, %rhs, %acc : type, type into type`.
fn contract(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let mut is_known = iterators::traits(p, "vector.iterator_type")?;
    let (lhs, rhs, acc) = (p.operand()?, next_operand(p)?, next_operand(p)?);
    if p.at(Kind::LBrace) {
        is_known &= iterators::traits(p, "vector.iterator_type")?;
    }
    let lhs_type = p.colon_type()?;
    p.expect(Kind::Comma)?;
    // MLIR ignores any further types.
    let rhs_type = p.types()?.first().copied().unwrap_or_default();
    p.expect_word("into")?;
    let result = p.ty()?;
    p.add_operand("lhs", lhs, lhs_type);
    p.add_operand("rhs", rhs, rhs_type);
    p.add_operand("acc", acc, result);
    p.add_results(0, &[result]);
    if !is_known {
        iterators::assume_traits(p);
    }
    Ok(())
}

/// `%mask, %passthru {...} : type -> types`.
fn mask(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (mask, passthru) = (p.operand()?, optional_operand(p)?);
    p.region(0, &[])?;
    p.attr_dict()?;
    let (mask_type, results) = (p.colon_type()?, p.optional_arrow_types()?);
    p.add_operand("mask", mask, mask_type);
    p.add_results(0, &results);
    match (passthru, results.first()) {
        (Some(passthru), Some(&ty)) => p.add_operand("passthru", passthru, ty),
        (Some(passthru), None) => return p.fail(passthru.span, "a passthru value needs a result"),
        _ => {}
    }
    Ok(())
}

/// `%lhs, %rhs, %acc : type, type`.
fn outer_product(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (lhs, rhs) = (p.operand()?, next_operand(p)?);
    // MLIR ignores any operands after the accumulator.
    let rest = if p.eat(Kind::Comma) { p.separated(|p| p.operand())? } else { Default::default() };
    p.attr_dict()?;
    p.expect(Kind::Colon)?;
    let lhs_type = vector_type(p)?;
    p.expect(Kind::Comma)?;
    let rhs_type = p.context.ty(p.ty()?);
    let result = lhs_type.element().zip(rhs_type.known()).map(|(element, _)| {
        let outer = [lhs_type, rhs_type].into_iter().filter_map(|ty| axes(ty)?.first().copied());
        vector_of(p.context, &outer.collect::<Vec<_>>(), element.id).id
    });
    let result = result.unwrap_or_default();
    p.add_operand("lhs", lhs, lhs_type.id);
    p.add_operand("rhs", rhs, rhs_type.id);
    rest.first().inspect(|&&acc| p.add_operand("acc", acc, result));
    p.add_results(0, &[result]);
    Ok(())
}

/// `%base[%i, %j]`; the base is left to the caller, since its type comes later.
fn indexed_base(p: &mut OpParser<'_, '_>) -> Parsed<Operand> {
    let (base, indices) = (p.operand()?, p.operands_in(Kind::LSquare)?);
    p.add_operands("indices", &indices, TypeId::INDEX);
    Ok(base)
}

/// `%base[%i], %padding, %mask : base type, vector type`.
fn transfer_read(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (base, padding, mask) = (indexed_base(p)?, next_operand(p)?, optional_operand(p)?);
    p.attr_dict()?;
    let colon = p.expect(Kind::Colon)?;
    let base_type = base_type(p)?;
    p.expect(Kind::Comma)?;
    let vector = vector_type(p)?;
    p.add_operand("base", base, base_type.id);
    p.add_operand("padding", padding, base_type.element_or_self().id);
    p.add_results(0, &[vector.id]);
    complete_transfer(p, base_type, vector, mask, colon)
}

/// `%vector, %base[%i], %mask : vector type, base type`.
fn transfer_write(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let value = p.operand()?;
    p.expect(Kind::Comma)?;
    let (base, mask) = (indexed_base(p)?, optional_operand(p)?);
    p.attr_dict()?;
    let colon = p.expect(Kind::Colon)?;
    let vector = vector_type(p)?;
    p.expect(Kind::Comma)?;
    // Whether there is a result depends on this type.
    let base_type = base_type(p)?.known().ok_or(Stop::Unknown)?;
    p.add_operand("valueToStore", value, vector.id);
    p.add_operand("base", base, base_type.id);
    if base_type.is_tensor() {
        p.add_results(0, &[base_type.id]);
    }
    complete_transfer(p, base_type, vector, mask, colon)
}

/// Adds the default map and the mask, whose type follows from the map.
fn complete_transfer(
    p: &mut OpParser<'_, '_>,
    base: Type<'_>,
    vector: Type<'_>,
    mask: Option<Operand>,
    colon: Span,
) -> Parsed<()> {
    if p.attr("permutation_map").is_none() {
        let map = match base.rank().zip(transfer::outer_rank(base, vector)) {
            Some((rank, outer)) if rank < outer => {
                let message = format!(
                    "`{vector}` has more dimensions than `{base}`, so a `permutation_map` is needed"
                );
                return p.fail(p.since(colon), message);
            }
            Some((rank, outer)) => p.context.affine_map_attr(transfer::innermost(rank, outer)),
            None => AttrId::UNKNOWN,
        };
        p.set_attr("permutation_map", map);
    }
    if let Some(mask) = mask {
        let map = p.attr("permutation_map").and_then(|map| map.affine_map());
        let ty = map.and_then(|map| transfer::mask_type(vector, map));
        p.add_operand("mask", mask, ty.map_or(TypeId::UNKNOWN, |ty| ty.id));
    }
    Ok(())
}
