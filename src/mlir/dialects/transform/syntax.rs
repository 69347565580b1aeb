//! The ops, directives and types whose syntax is C++.

use rustc_hash::FxHashSet;
use smallvec::smallvec;

use crate::ir::{DYNAMIC, TypeList};
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Parameters;
use crate::mlir::unit::RegionFlags;
use crate::registry::Arity;
use crate::registry::format::Variable;

pub fn find(op: &str, _: &OpDef) -> Option<HandWritten> {
    Some(Code(match op {
        "named_sequence" => |p| {
            shapes::function::parse(p)?;
            // Its own rules ask for `transform.yield`, which says more than "a terminator".
            p.mark_region(RegionFlags::OPEN_ENDED);
            Ok(())
        },
        "structured.split" => split,
        _ => return None,
    }))
}

pub fn directive(name: &str) -> Option<Directive> {
    Some(match name {
        "AlternativesOpSelectedRegion" => selected_region,
        "ApplyRegisteredPassOptions" => pass_options,
        "ContinuousTileSizeTypes" | "MultitileSizesTypes" => one_result_type,
        "ForeachMatchSymbols" => matchers_and_actions,
        "PackedOrDynamicIndexList" => packed_or_listed,
        "SemiFunctionType" => semi_function_type,
        "SequenceOpOperands" => sequence_operands,
        "TransformMatchDims" => positions,
        _ => return None,
    })
}

/// `<i64>`.
pub fn param_type(p: &mut Parser<'_>) -> Parsed<Parameters> {
    p.within(Kind::Less, |p| {
        let (start, ty) = (p.span(), p.context.ty(p.ty()?));
        if ty.known().is_some() && ty.integer().is_none_or(|(_, width)| width > 64) {
            let message = format!("a parameter is an integer of at most 64 bits, not `{ty}`");
            return p.fail(p.since(start), message);
        }
        Ok(smallvec![ty.to_attr().id])
    })
}

/// `1` or `%parameter`.
fn selected_region(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [number, value] = arguments else { return Err(Stop::Unknown) };
    if p.at(Kind::Value) {
        return p.operand().map(|operand| p.add_operand(value, operand, TypeId::UNKNOWN));
    }
    p.parse_attr(number, |p| Ok(p.context.integer_attr(p.integer()?, TypeId::I64))).map(drop)
}

/// `%target after 4 {...} : type`, or `%target after %size {...} : type, type`.
fn split(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let target = p.operand()?;
    p.expect_word("after")?;
    let size = if p.at(Kind::Value) { Some(p.operand()?) } else { None };
    let fixed = if size.is_some() { DYNAMIC } else { p.integer()? };
    let fixed = p.context.integer_attr(fixed, TypeId::I64);
    p.set_attr("static_chunk_sizes", fixed);
    p.attr_dict()?;
    let ty = p.colon_type()?;
    p.add_operand("target", target, ty);
    p.add_results(0, &[ty]);
    if let Some(size) = size {
        p.expect(Kind::Comma)?;
        let ty = p.ty()?;
        p.add_operand("dynamic_chunk_sizes", size, ty);
    }
    Ok(())
}

/// `{"name" = 1, other = [%a, %b]}`.
fn pass_options(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [_, operands] = arguments else { return Err(Stop::Unknown) };
    let value = |p: &mut OpParser<'_, '_>| {
        if !p.at(Kind::Value) {
            return p.attribute().map(drop);
        }
        p.operand().map(|operand| p.add_operand(operands, operand, TypeId::UNKNOWN))
    };
    let mut seen = FxHashSet::default();
    p.list(Kind::LBrace, |p| {
        let (span, name) = (p.span(), p.word_or_string()?);
        if !seen.insert(name.clone()) {
            return p.fail(span, format!("the option `{name}` is given twice"));
        }
        p.expect(Kind::Equal)?;
        if p.at(Kind::LSquare) { p.list(Kind::LSquare, value).map(drop) } else { value(p) }
    })
    .map(drop)
}

/// `(type) -> type`, where the last is the type of every result.
fn one_result_type(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operand, results @ ..] = arguments else { return Err(Stop::Unknown) };
    let (start, (inputs, outputs)) = (p.span(), p.signature()?);
    if inputs.len() != 1 || outputs.len() != 1 {
        return p.fail(p.since(start), "expected one operand type, and one type for all results");
    }
    p.add_types(operand, &inputs);
    results.iter().for_each(|result| p.add_types(result, &outputs));
    Ok(())
}

/// `@matcher -> @action, ...`.
fn matchers_and_actions(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let start = p.span();
    let pairs = p.separated(|p| {
        let matcher = p.symbol_ref()?;
        p.expect(Kind::Arrow)?;
        Ok([matcher, p.symbol_ref()?])
    })?;
    for (side, key) in arguments.iter().take(2).enumerate() {
        let list = p.context.array_attr(&pairs.iter().map(|pair| pair[side]).collect::<Vec<_>>());
        p.set_attr_since(key, list, start);
    }
    Ok(())
}

/// `*(%all)`, or `[1, %a]`.
fn packed_or_listed(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [packed, list @ ..] = arguments else { return Err(Stop::Unknown) };
    if !p.eat(Kind::Star) {
        return shapes::lists::dynamic_index_list(p, list);
    }
    let operand = p.within(Kind::LParen, |p| p.operand())?;
    p.add_operand(packed, operand, TypeId::UNKNOWN);
    Ok(())
}

/// `(type) -> types`, or the operand's type alone if the op may have no result.
fn semi_function_type(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operand, results, ..] = arguments else { return Err(Stop::Unknown) };
    let Some(Variable::Slot(slot)) = results.variable() else { return Err(Stop::Unknown) };
    let arity = &p.def().group(slot).ok_or(Stop::Unknown)?.arity;
    if *arity != Arity::One && !p.at(Kind::LParen) {
        return p.ty().map(|ty| p.add_types(operand, &[ty]));
    }
    let ty = p.within(Kind::LParen, |p| p.ty())?;
    p.add_types(operand, &[ty]);
    p.expect(Kind::Arrow)?;
    let types = if *arity == Arity::Variadic && p.at(Kind::LParen) {
        p.within(Kind::LParen, |p| p.separated(|p| p.ty()))?
    } else {
        TypeList::from_slice(&[p.ty()?])
    };
    p.add_types(results, &types);
    Ok(())
}

/// `%root, %extra : type, type`, with or without parentheses around the types, or nothing.
fn sequence_operands(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [root, _, extra, _] = arguments else { return Err(Stop::Unknown) };
    let operands = p.operands()?;
    if operands.is_empty() {
        return Ok(());
    }
    p.expect(Kind::Colon)?;
    let types = if p.at(Kind::LParen) { p.list(Kind::LParen, |p| p.ty())? } else { p.types()? };
    let (operands, types) = (operands.split_at(1), types.split_at(types.len().min(1)));
    p.add_typed_operands(root, operands.0, types.0)?;
    p.add_typed_operands(extra, operands.1, types.1)
}

/// `all`, `0, -1` or `except(0, -1)`.
fn positions(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [list, inverted, all] = arguments else { return Err(Stop::Unknown) };
    let (start, integers) = (p.span(), |p: &mut OpParser<'_, '_>| p.separated(|p| p.integer()));
    let positions = if p.eat_flag("all", all) {
        Default::default()
    } else if p.eat_flag("except", inverted) {
        p.within(Kind::LParen, integers)?
    } else {
        integers(p)?
    };
    let positions = p.context.dense_array_attr(&positions, TypeId::I64);
    p.set_attr_since(list, positions, start);
    Ok(())
}
