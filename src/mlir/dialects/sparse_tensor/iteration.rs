//! Loops over the levels of sparse tensors.

use crate::ir::{TypeKind, TypeList};
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::{Argument, Operand, Parameters};
use shapes::lists::{self, Assignments};

/// `1 to 3`, or `1` for that level alone.
fn level_range(p: &mut Parser<'_>) -> Parsed<[i64; 2]> {
    let (start, low) = (p.span(), p.integer()?);
    let high = if p.eat_word("to") { p.integer()? } else { low.wrapping_add(1) };
    if high as u64 <= low as u64 {
        return p.fail(p.since(start), "this range has no levels");
    }
    Ok([low, high])
}

pub fn level_parameters(p: &mut Parser<'_>) -> Parsed<Parameters> {
    Ok(level_range(p)?.iter().map(|&level| p.context.integer_attr(level, TypeId::I64)).collect())
}

pub fn level_attributes(p: &mut OpParser<'_, '_>, keys: &[Element]) -> Parsed<()> {
    let start = p.span();
    for (key, level) in keys.iter().zip(level_range(p)?) {
        let level = p.context.integer_attr(level, TypeId::INDEX);
        p.set_attr_since(key, level, start);
    }
    Ok(())
}

/// The name of an argument, or `_` for one that is not wanted.
fn name_or_blank(p: &mut Parser<'_>) -> Parsed<Option<Operand>> {
    if p.eat_word("_") { Ok(None) } else { p.argument_name().map(Some) }
}

/// `at(%i, _) iter_args(%a = %b)`, of which both parts are optional.
fn loop_values(p: &mut Parser<'_>) -> Parsed<(Vec<Argument>, Assignments)> {
    let names =
        if p.eat_word("at") { p.list(Kind::LParen, name_or_blank)? } else { Default::default() };
    let coordinates = names.into_iter().flatten().map(|name| name.typed(TypeId::INDEX)).collect();
    let carried = if p.eat_word("iter_args") { lists::assignments(p)? } else { Default::default() };
    Ok((coordinates, carried))
}

/// `-> types`, which a loop has exactly if it carries values. Gives their arguments.
fn results(p: &mut OpParser<'_, '_>, carried: &Assignments) -> Parsed<Vec<Argument>> {
    if carried.is_empty() {
        return Ok(Vec::new());
    }
    p.expect(Kind::Arrow)?;
    let types = p.result_types()?;
    p.add_results(0, &types);
    lists::carry(p, "initArgs", carried, &types)
}

/// An iterator has the parameters of its space.
fn iterator_type(p: &Parser<'_>, space: TypeId) -> TypeId {
    let space = p.context.ty(space);
    match space.kind() {
        TypeKind::Dialect(value) if space.dialect_name() == Some("sparse_tensor.iter_space") => {
            let name = p.context.name("sparse_tensor.iterator");
            p.context
                .make_type(TypeKind::Dialect(crate::ir::DialectValue { name, ..value.clone() }))
                .id
        }
        _ => TypeId::UNKNOWN,
    }
}

/// `%iterator in %space at(...) iter_args(...) : type -> types {...}`.
pub fn iterate(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let iterator = p.argument_name()?;
    p.expect_word("in")?;
    let (space, (coordinates, carried)) = (p.operand()?, loop_values(p)?);
    let ty = p.colon_type()?;
    p.add_operand("iterSpace", space, ty);
    let mut arguments = results(p, &carried)?;
    arguments.extend(coordinates);
    arguments.push(iterator.typed(iterator_type(p, ty)));
    p.region(0, &arguments)?;
    p.attr_dict()
}

/// `(%spaces) at(...) iter_args(...) : (types) -> types`, then `case %iterator, _ {...}` for each
/// combination of spaces.
pub fn coiterate(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (spaces, (mut common, carried)) = (p.operands_in(Kind::LParen)?, loop_values(p)?);
    p.expect(Kind::Colon)?;
    let types: TypeList = p.within(Kind::LParen, |p| p.types())?;
    p.add_typed_operands("iterSpaces", &spaces, &types)?;
    common.extend(results(p, &carried)?);
    while p.eat_word("case") {
        let (start, names) = (p.span(), p.separated(|p| name_or_blank(p))?);
        if names.len() > types.len() {
            return p.fail(p.since(start), "this case has more iterators than the loop has spaces");
        }
        let iterators = names
            .iter()
            .zip(&types)
            .filter_map(|(name, &ty)| Some((*name)?.typed(iterator_type(p, ty))));
        let arguments: Vec<_> = common.iter().copied().chain(iterators).collect();
        p.region(0, &arguments)?;
    }
    p.attr_dict()
}
