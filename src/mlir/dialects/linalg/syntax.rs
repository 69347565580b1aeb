//! The ops whose syntax is C++. All but `yield` are built around `ins(...) outs(...)`.

use super::scalars::PAYLOAD;
use crate::ir::TypeList;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Argument;
use crate::mlir::unit::RegionFlags;
use crate::registry::Arity;
use shapes::iterators;

pub fn find(op: &str, def: &OpDef) -> Option<HandWritten> {
    Some(Code(match op {
        "yield" => return Some(Format("$values attr-dict (`:` type($values)^)?")),
        "generic" => generic,
        "map" => |p| with_scalar_body(p, None),
        "reduce" => |p| with_scalar_body(p, Some("dimensions")),
        "broadcast" => |p| with_inferred_results(p, Some("dimensions")),
        "transpose" => |p| with_inferred_results(p, Some("permutation")),
        "contract" => |p| {
            p.expect_word("indexing_maps")?;
            assigned(p, "indexing_maps")?;
            named(p)
        },
        "elementwise" => |p| {
            p.expect_word("kind")?;
            assigned(p, "kind")?;
            with_own_maps(p)
        },
        _ if def.attribute_index("indexing_maps").is_some() => with_own_maps,
        _ if def.implements("LinalgOp") => named,
        _ => return None,
    }))
}

/// `= value`.
fn assigned(p: &mut OpParser<'_, '_>, key: &str) -> Parsed<()> {
    p.expect(Kind::Equal)?;
    p.parse_attr(key, Parser::attribute).map(drop)
}

/// `<{...}> {...} ins(%a : type) outs(%b : type)`. Only an op with a body of its own
/// may do without `ins` or `outs`.
fn operands(p: &mut OpParser<'_, '_>, may_omit: bool) -> Parsed<()> {
    if p.at(Kind::Less) {
        p.properties()?;
    }
    p.attr_dict()?;
    for (group, keyword) in ["ins", "outs"].into_iter().enumerate() {
        let start = p.span();
        let is_single = p.def().operands.get(group).is_some_and(|group| group.arity == Arity::One);
        if !p.at_word(keyword) && may_omit && !is_single {
            continue;
        }
        p.expect_word(keyword)?;
        let types = p.within(Kind::LParen, |p| {
            if p.at(Kind::Value) { p.operands_with_types(group) } else { p.expected("a value") }
        })?;
        if is_single && types.len() != 1 {
            return p.fail(p.since(start), format!("this op takes one value in `{keyword}`"));
        }
    }
    // Only `ins` and `outs` would look like this here.
    if may_omit && p.at(Kind::Word) && !p.spelling().contains('.') && p.peek() == Kind::LParen {
        let word = p.span();
        p.one_of(&["ins", "outs"])?;
        return p.fail(word, "expected at most one `ins`, and then one `outs`");
    }
    Ok(())
}

fn arrow_results(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let types = p.optional_arrow_types()?;
    p.add_results(0, &types);
    Ok(())
}

/// An op whose name implies its body.
fn named(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    operands(p, false)?;
    p.attr_dict()?;
    arrow_results(p)
}

/// `indexing_maps = [...]`, if it is there, and then as [`named`].
fn with_own_maps(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    if p.eat_word("indexing_maps") {
        assigned(p, "indexing_maps")?;
        return named(p);
    }
    named(p)?;
    if p.attr("indexing_maps").is_some() {
        return p.fail(p.name_span(), "`indexing_maps = [...]` goes before `ins`, with no braces");
    }
    Ok(())
}

/// `#traits ins(...) outs(...) attrs = {...} {...} -> types`.
fn generic(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    if !iterators::traits(p, "linalg.iterator_type")? {
        iterators::assume_traits(p);
    }
    operands(p, true)?;
    if p.eat_word("attrs") {
        p.expect(Kind::Equal)?;
        p.attr_dict()?;
    }
    body(p, &[])?;
    arrow_results(p)
}

/// The definitions let these ops leave out `linalg.yield`, but their parsers never add it.
fn body(p: &mut OpParser<'_, '_>, arguments: &[Argument]) -> Parsed<()> {
    p.region(0, arguments)?;
    p.unmark_region(RegionFlags::IMPLICIT_TERMINATOR);
    Ok(())
}

/// `ins(...) outs(...) list = [...] {...}`, with a result for each tensor in `outs`.
fn with_inferred_results(p: &mut OpParser<'_, '_>, list: Option<&str>) -> Parsed<()> {
    operands(p, true)?;
    let mut tensors: TypeList = p.types_of(p.def().operands.get(1).map_or("", |outs| &outs.name));
    tensors.retain(|&mut ty| p.context.ty(ty).known().is_none_or(|ty| ty.is_tensor()));
    p.add_results(0, &tensors);
    if let Some(key) = list {
        p.expect_word(key)?;
        p.expect(Kind::Equal)?;
        p.declared_attr(key)?;
    }
    p.attr_dict()
}

/// Starts with `{ arith.addf }`, or else ends with `(%a: type, ...) {...}`.
fn with_scalar_body(p: &mut OpParser<'_, '_>, list: Option<&str>) -> Parsed<()> {
    if p.at(Kind::LBrace) {
        p.within(Kind::LBrace, |p| {
            p.parse_attr(PAYLOAD, Parser::implied_op)?;
            if p.at(Kind::LBrace) { p.attribute().map(drop) } else { Ok(()) }
        })?;
        return with_inferred_results(p, list);
    }
    with_inferred_results(p, list)?;
    let arguments = p.list(Kind::LParen, |p| {
        let argument = p.argument()?;
        if p.at(Kind::LBrace) {
            p.attribute()?;
        }
        Ok(argument)
    })?;
    body(p, &arguments)
}
