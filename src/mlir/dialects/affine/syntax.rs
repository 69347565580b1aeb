//! The syntax of `affine`'s ops.

use crate::base::{Diagnostic, Span, count};
use crate::ir::{AffineExpr, AffineMap, AttrKind, Container, Elements, ElementsForm, Type};
use crate::mlir::checks;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::{AffineOperands, Key, Operand};
use shapes::lists;

pub fn syntax(op: &str, _: &OpDef) -> Option<HandWritten> {
    Some(Code(match op {
        "apply" => |p| {
            let map = p.parse_attr("map", Parser::attribute)?;
            inputs(p, 0, map.affine_map())?;
            p.add_results(0, &[TypeId::INDEX]);
            p.attr_dict()
        },
        "min" | "max" => |p| {
            p.parse_attr("map", Parser::attribute)?;
            // These two take an input in either kind of brackets.
            inputs(p, 0, None)?;
            p.add_results(0, &[TypeId::INDEX]);
            p.attr_dict()
        },
        "for" => parse_for,
        "if" => parse_if,
        "parallel" => parse_parallel,
        "load" => |p| {
            let element = access(p, |_| Ok(()))?;
            p.add_results(0, &[element]);
            Ok(())
        },
        "store" => |p| {
            let value = stored_value(p)?;
            let element = access(p, |_| Ok(()))?;
            p.add_operand("value", value, element);
            Ok(())
        },
        "vector_load" => |p| {
            let ty = vector_access(p)?;
            p.add_results(0, &[ty]);
            Ok(())
        },
        "vector_store" => |p| {
            let (value, ty) = (stored_value(p)?, vector_access(p)?);
            p.add_operand("value", value, ty);
            Ok(())
        },
        "prefetch" => |p| access(p, shapes::prefetch::hints).map(drop),
        _ => return None,
    }))
}

/// `(%dimensions)[%symbols]`, as many of each as `map` takes.
fn inputs(p: &mut OpParser<'_, '_>, key: impl Key, map: Option<&AffineMap>) -> Parsed<()> {
    let (start, dims) = (p.span(), p.operands_in(Kind::LParen)?);
    let symbols =
        if p.at(Kind::LSquare) { p.operands_in(Kind::LSquare)? } else { Default::default() };
    let wanted = map.map(|map| (map.dims as usize, map.symbols as usize));
    if let Some(wanted) = wanted.filter(|&wanted| wanted != (dims.len(), symbols.len())) {
        let message = format!(
            "expected {} and {}, found {} and {}",
            count(wanted.0, "dimension"),
            count(wanted.1, "symbol"),
            dims.len(),
            symbols.len()
        );
        return Err(Diagnostic::new(&checks::WRONG_COUNT, p.since(start), message).into());
    }
    p.add_operands(key, &dims, TypeId::INDEX);
    p.add_operands(key, &symbols, TypeId::INDEX);
    Ok(())
}

fn stored_value(p: &mut OpParser<'_, '_>) -> Parsed<Operand> {
    let value = p.operand()?;
    p.expect(Kind::Comma).map(|_| value)
}

/// `%memref[%i + 1]`, then `hints`, then `: type`. Gives the element type.
fn access(
    p: &mut OpParser<'_, '_>,
    hints: fn(&mut OpParser<'_, '_>) -> Parsed<()>,
) -> Parsed<TypeId> {
    let (memref, start) = (p.operand()?, p.span());
    let (map, operands) = p.affine_map_of_values(Kind::LSquare)?;
    set_map(p, "map", map, start);
    hints(p)?;
    p.attr_dict()?;
    p.expect(Kind::Colon)?;
    let ty = memref_type(p)?;
    p.add_operand("memref", memref, ty.id);
    p.add_affine_operands("indices", &operands);
    Ok(ty.element_or_self().id)
}

pub fn memref_type<'a>(p: &mut Parser<'a>) -> Parsed<Type<'a>> {
    let (start, ty) = (p.span(), p.context.ty(p.ty()?));
    if ty.known().is_some() && !(ty.is_memref() && ty.rank().is_some()) {
        return p.fail(p.since(start), format!("expected a ranked memref type, found `{ty}`"));
    }
    Ok(ty)
}

/// As [`access`], and gives the vector type that follows.
fn vector_access(p: &mut OpParser<'_, '_>) -> Parsed<TypeId> {
    access(p, |_| Ok(()))?;
    p.expect(Kind::Comma)?;
    p.ty()
}

fn set_map(p: &mut OpParser<'_, '_>, key: &str, map: AffineMap, start: Span) {
    let attr = p.context.affine_map_attr(map);
    p.set_attr_since(key, attr, start);
}

/// `%i = bound to bound step 2 iter_args(%x = %y) -> (type) {...}`.
fn parse_for(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let mut arguments = vec![p.argument_name()?.typed(TypeId::INDEX)];
    p.expect(Kind::Equal)?;
    bound(p, "max", "lowerBoundMap", "lowerBoundOperands")?;
    p.expect_word("to")?;
    bound(p, "min", "upperBoundMap", "upperBoundOperands")?;
    if p.eat_word("step") {
        let start = p.span();
        let step = p.parse_attr("step", |p| p.typed_attribute(Some(TypeId::INDEX)))?;
        if step.integer().is_some_and(|step| step < 0) {
            return p.fail(p.since(start), "a step cannot be negative");
        }
    } else {
        let one = p.context.integer_attr(1, TypeId::INDEX);
        p.set_attr("step", one);
    }
    if p.eat_word("iter_args") {
        let assignments = lists::assignments(p)?;
        p.expect(Kind::Arrow)?;
        let types = p.result_types()?;
        p.add_results(0, &types);
        arguments.extend(lists::carry(p, "inits", &assignments, &types)?);
    }
    p.region(0, &arguments)?;
    p.attr_dict()
}

/// A value, an integer, or a map with its inputs. A map of several results needs `combiner`.
fn bound(p: &mut OpParser<'_, '_>, combiner: &str, map_key: &str, operands: &str) -> Parsed<()> {
    let (is_combined, start) = (p.eat_word(combiner), p.span());
    let single = |symbols, result| AffineMap { dims: 0, symbols, results: vec![result] };
    if p.at(Kind::Value) {
        let value = p.operand()?;
        p.add_operand(operands, value, TypeId::INDEX);
        set_map(p, map_key, single(1, AffineExpr::Symbol(0)), start);
        return Ok(());
    } else if !p.at_attribute() {
        return p.expected("a bound: a value, an integer or an affine map");
    }
    let attr = p.context.attr(p.typed_attribute(Some(TypeId::INDEX))?);
    match attr.kind() {
        AttrKind::Integer { value, .. } => {
            set_map(p, map_key, single(0, AffineExpr::Constant(value.unwrap_or(0))), start);
            Ok(())
        }
        AttrKind::AffineMap(map) if map.results.len() > 1 && !is_combined => {
            p.fail(p.since(start), format!("a bound with several results needs `{combiner}`"))
        }
        AttrKind::AffineMap(_) | AttrKind::Unknown => {
            p.set_attr_since(map_key, attr.id, start);
            if p.at(Kind::LParen) || attr.known().is_some() {
                inputs(p, operands, attr.affine_map())?;
            }
            Ok(())
        }
        _ => p.fail(p.since(start), "a bound must be a value, an integer or an affine map"),
    }
}

/// `#set(%i)[%n] -> type {...} else {...}`.
fn parse_if(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let condition = p.parse_attr("condition", Parser::attribute)?;
    inputs(p, 0, condition.integer_set())?;
    let types = p.optional_arrow_types()?;
    p.add_results(0, &types);
    p.region("thenRegion", &[])?;
    if p.eat_word("else") {
        p.region("elseRegion", &[])?;
    }
    p.attr_dict()
}

/// `(%i) = (0) to (min(%n, 8)) step (2) reduce ("addf") -> type {...}`.
fn parse_parallel(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let variables = p.list(Kind::LParen, |p| Ok(p.argument_name()?.typed(TypeId::INDEX)))?;
    p.expect(Kind::Equal)?;
    grouped_bounds(p, "max", "lowerBoundsMap", "lowerBoundsGroups")?;
    p.expect_word("to")?;
    grouped_bounds(p, "min", "upperBoundsMap", "upperBoundsGroups")?;
    let steps = if p.eat_word("step") {
        p.list(Kind::LParen, |p| constant_step(p))?
    } else {
        variables.iter().map(|_| p.context.integer_attr(1, TypeId::I64)).collect()
    };
    let reductions = if p.eat_word("reduce") {
        p.within(Kind::LParen, |p| p.separated(|p| reduction(p)))?
    } else {
        Default::default()
    };
    for (key, items) in [("steps", steps), ("reductions", reductions)] {
        let attr = p.context.array_attr(&items);
        p.set_attr(key, attr);
    }
    let types = p.optional_arrow_types()?;
    p.add_results(0, &types);
    p.region(0, &variables)?;
    p.attr_dict()
}

fn constant_step(p: &mut Parser<'_>) -> Parsed<AttrId> {
    let (start, step) = (p.span(), p.affine_expr_of_values(&mut AffineOperands::default())?);
    match step {
        AffineExpr::Constant(step) => Ok(p.context.integer_attr(step, TypeId::I64)),
        _ => p.fail(p.since(start), "a step must be a constant"),
    }
}

fn reduction(p: &mut Parser<'_>) -> Parsed<AttrId> {
    use shapes::atomic::KINDS;
    let (span, name) = (p.span(), p.string()?);
    let kind = KINDS.iter().position(|kind| *kind == name).ok_or_else(|| {
        let error =
            Diagnostic::new(&checks::UNKNOWN_NAME, span, format!("`{name}` is not a reduction"));
        error.did_you_mean(
            crate::base::suggest::nearest(&name, KINDS).map(|near| format!("\"{near}\"")),
        )
    })?;
    Ok(p.context.integer_attr(kind as i64, TypeId::I64))
}

/// `(expression, combiner(expression, ...), ...)`, as one map and the size of each group.
fn grouped_bounds(
    p: &mut OpParser<'_, '_>,
    combiner: &str,
    map_key: &str,
    groups_key: &str,
) -> Parsed<()> {
    let (start, mut results, mut all) = (p.span(), Vec::new(), AffineOperands::default());
    let sizes = p.list(Kind::LParen, |p| {
        // Each group decides for itself whether a value is a dimension or a symbol.
        let (group, own) = if p.eat_word(combiner) {
            p.affine_map_of_values(Kind::LParen).map(|(map, own)| (map.results, own))?
        } else {
            let mut own = AffineOperands::default();
            (vec![p.affine_expr_of_values(&mut own)?], own)
        };
        let (dims, symbols) = (all.dims.len() as u32, all.symbols.len() as u32);
        results.extend(group.iter().map(|expr| shifted(expr, dims, symbols)));
        all.dims.extend(own.dims);
        all.symbols.extend(own.symbols);
        all.repeats.extend(own.repeats);
        Ok(group.len() as i64)
    })?;
    let map = AffineMap { dims: all.dims.len() as u32, symbols: all.symbols.len() as u32, results };
    set_map(p, map_key, map, start);
    p.add_affine_operands("mapOperands", &all);
    let ty = p.context.shaped_type(Container::Tensor, &[sizes.len() as i64], TypeId::I32).id;
    let sizes = Elements { form: ElementsForm::Dense, ty, integers: Some(sizes[..].into()) };
    let attr = p.context.make_attr(AttrKind::Elements(sizes)).id;
    p.set_attr_since(groups_key, attr, start);
    Ok(())
}

fn shifted(expr: &AffineExpr, dims: u32, symbols: u32) -> AffineExpr {
    match expr {
        AffineExpr::Dim(position) => AffineExpr::Dim(position + dims),
        AffineExpr::Symbol(position) => AffineExpr::Symbol(position + symbols),
        AffineExpr::Constant(_) => expr.clone(),
        AffineExpr::Binary(op, sides) => AffineExpr::Binary(
            *op,
            Box::new(sides.each_ref().map(|side| shifted(side, dims, symbols))),
        ),
    }
}
