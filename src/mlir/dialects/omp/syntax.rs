//! The dialect's ops whose syntax is C++.

use crate::mlir::dialects::prelude::*;
use shapes::clauses::{one_for_each_variable, some, typed_operand, typed_operands};

pub fn find(op: &str, _: &OpDef) -> Option<HandWritten> {
    Some(match op {
        "loop_nest" => Code(loop_nest),
        "canonical_loop" => Code(canonical_loop),
        "target_allocmem" => Code(allocate),
        "unroll_heuristic" => Format("`(` $applyee `)` (`->` `(` `)`)? attr-dict"),
        _ => return None,
    })
}

/// `(%i) : type = (%a) to (%b) inclusive step (%c) collapse(1) tiles(4) {...}`.
fn loop_nest(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (names, ty) = (p.list(Kind::LParen, |p| p.argument_name())?, p.colon_type()?);
    for (word, key) in
        [("=", "loop_lower_bounds"), ("to", "loop_upper_bounds"), ("step", "loop_steps")]
    {
        if word == "step" {
            p.eat_flag("inclusive", "loop_inclusive");
        }
        p.expect_word(word)?;
        let (start, bounds) = (p.span(), p.operands_in(Kind::LParen)?);
        one_for_each_variable(p, start, bounds.len(), names.len())?;
        p.add_operands(key, &bounds, ty);
    }
    if p.eat_word("collapse") {
        let count = p.within(Kind::LParen, |p| p.integer())?;
        if count > 1 {
            let count = p.context.integer_attr(count, TypeId::I64);
            p.set_attr("collapse_num_loops", count);
        }
    }
    if p.eat_word("tiles") {
        let sizes =
            p.context.dense_array_attr(&some(p, Kind::LParen, |p| p.integer())?, TypeId::I64);
        p.set_attr("tile_sizes", sizes);
    }
    p.region(0, &names.iter().map(|name| name.typed(ty)).collect::<Vec<_>>())?;
    p.attr_dict()
}

/// `(%handle) %i : type in range(%count) {...}`.
fn canonical_loop(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    if p.at(Kind::LParen) {
        let handle = p.within(Kind::LParen, |p| p.operand())?;
        let ty = p.context.dialect_type("omp.cli", &[]).id;
        p.add_operand("cli", handle, ty);
    }
    let variable = p.argument()?;
    p.expect_word("in")?;
    p.expect_word("range")?;
    let count = p.within(Kind::LParen, |p| p.operand())?;
    p.add_operand("tripCount", count, variable.ty);
    p.region(0, &[variable])?;
    p.attr_dict()
}

/// `%device : type, type(%parameter : type), %size, %size`.
fn allocate(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    typed_operand(p, "device")?;
    p.expect(Kind::Comma)?;
    p.parse_attr("in_type", |p| Ok(p.context.ty(p.ty()?).to_attr().id))?;
    if p.at(Kind::LParen) {
        p.within(Kind::LParen, |p| typed_operands(p, "typeparams"))?;
    }
    if p.eat(Kind::Comma) {
        let sizes = p.operands()?;
        p.add_operands("shape", &sizes, TypeId::INDEX);
    }
    p.add_results(0, &[TypeId::I64]);
    p.attr_dict()
}
