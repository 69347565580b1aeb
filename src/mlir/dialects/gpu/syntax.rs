//! The ops and directives whose syntax is C++.

use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::{Argument, Key};
use shapes::function;

pub fn find(op: &str, _: &OpDef) -> Option<HandWritten> {
    Some(Code(match op {
        "func" => func,
        "launch" => launch,
        "warp_execute_on_lane_0" => warp,
        _ => return None,
    }))
}

pub fn directive(name: &str) -> Option<Directive> {
    Some(match name {
        "AsyncDependencies" => |p, arguments| {
            let [token, operands] = arguments else { return Err(Stop::Unknown) };
            dependencies(p, token, operands)
        },
        "AllReduceOperation" => |p, arguments| match arguments {
            [kind] if p.at(Kind::Word) => p.declared_attr(kind),
            _ => Ok(()),
        },
        "OffloadingHandler" => |p, arguments| match arguments {
            [handler] if p.at(Kind::Less) => {
                p.parse_attr(handler, |p| p.within(Kind::Less, Parser::attribute)).map(drop)
            }
            _ => Ok(()),
        },
        "LaunchDimType" => size_type,
        "LaunchFuncOperands" => kernel_operands,
        _ => return None,
    })
}

/// `async [%a, %b]`, of which both parts are optional.
fn dependencies(p: &mut OpParser<'_, '_>, token: impl Key, operands: impl Key) -> Parsed<()> {
    let ty = p.context.dialect_type("gpu.async.token", &[]).id;
    if p.eat_word("async") {
        p.add_types(token, &[ty]);
    }
    if p.at(Kind::LSquare) {
        let awaited = p.operands_in(Kind::LSquare)?;
        p.add_operands(operands, &awaited, ty);
    }
    Ok(())
}

/// `: type`, for the sizes of a launch that are not of type `index`.
fn size_type(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [grid, cluster, cluster_types @ ..] = arguments else { return Err(Stop::Unknown) };
    let ty = if p.eat(Kind::Colon) { p.ty()? } else { TypeId::INDEX };
    p.add_types(grid, &[ty]);
    if !p.types_of(cluster).is_empty() {
        cluster_types.iter().for_each(|size| p.add_types(size, &[ty]));
    }
    Ok(())
}

/// `args(%a : type, %b : type)`, or nothing.
fn kernel_operands(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operands, types] = arguments else { return Err(Stop::Unknown) };
    if p.eat_word("args") {
        for (operand, ty) in p.list(Kind::LParen, |p| Ok((p.operand()?, p.colon_type()?)))? {
            p.add_operand(operands, operand, TypeId::UNKNOWN);
            p.add_types(types, &[ty]);
        }
    }
    Ok(())
}

/// `workgroup(%a : type) private(%b : type)`, which add to the arguments of the body.
fn attributions(
    p: &mut OpParser<'_, '_>,
    arguments: &mut Vec<Argument>,
    allows_attributes: bool,
) -> Parsed<()> {
    let buffer = |p: &mut OpParser<'_, '_>| {
        let argument = p.argument()?;
        if allows_attributes && p.at(Kind::LBrace) {
            p.attribute()?;
        }
        p.trailing_location().map(|()| argument)
    };
    let before = arguments.len();
    if p.eat_word("workgroup") {
        arguments.extend(p.list(Kind::LParen, buffer)?);
    }
    let count = p.context.integer_attr((arguments.len() - before) as i64, TypeId::I64);
    p.set_attr("workgroup_attributions", count);
    if p.eat_word("private") {
        arguments.extend(p.list(Kind::LParen, buffer)?);
    }
    Ok(())
}

/// `@name(%a: type) -> type workgroup(...) private(...) kernel attributes {...} {...}`.
fn func(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.parse_attr("sym_name", Parser::symbol_name)?;
    let (start, mut signature) = (p.span(), function::signature(p, false)?);
    if signature.arguments.len() != signature.inputs.len() {
        return p.fail(p.since(start), "the arguments of a `gpu.func` need names");
    }
    let ty = p.context.function_type(&signature.inputs, &signature.results);
    signature.store(p, ty.to_attr().id);
    attributions(p, &mut signature.arguments, true)?;
    p.eat_flag("kernel", "gpu.kernel");
    p.attr_dict_with_keyword()?;
    p.region(0, &signature.arguments)
}

/// The names that a launch gives to the coordinates and the sizes at one level.
#[derive(Default)]
struct Level {
    ids: Vec<Argument>,
    sizes: Vec<Argument>,
}

/// `(%x, %y, %z) in (%a = %0, %b = %1, %c = %2)`, for the operands whose names start with `stem`.
fn level(p: &mut OpParser<'_, '_>, stem: &str) -> Parsed<Level> {
    let (start, ids) = (p.span(), p.list(Kind::LParen, |p| p.argument_name())?);
    if ids.len() != 3 {
        return p.fail(p.since(start), format!("expected 3 names, found {}", ids.len()));
    }
    p.expect_word("in")?;
    let (start, sizes) = (p.span(), shapes::lists::assignments(p)?);
    if sizes.len() != 3 {
        return p.fail(p.since(start), format!("expected 3 sizes, found {}", sizes.len()));
    }
    for (axis, &(_, size)) in ["X", "Y", "Z"].iter().zip(&sizes) {
        p.add_operand(format!("{stem}Size{axis}").as_str(), size, TypeId::INDEX);
    }
    Ok(Level {
        ids: ids.iter().map(|id| id.typed(TypeId::INDEX)).collect(),
        sizes: sizes.iter().map(|(name, _)| name.typed(TypeId::INDEX)).collect(),
    })
}

fn launch(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    dependencies(p, "asyncToken", "asyncDependencies")?;
    let clusters = if p.eat_word("clusters") { level(p, "cluster")? } else { Level::default() };
    p.expect_word("blocks")?;
    let blocks = level(p, "grid")?;
    p.expect_word("threads")?;
    let threads = level(p, "block")?;
    if p.eat_word("dynamic_shared_memory_size") {
        let size = p.operand()?;
        p.add_operand("dynamicSharedMemorySize", size, TypeId::I32);
    }
    for key in ["module", "function"] {
        if p.eat_word(key) {
            p.within(Kind::LParen, |p| p.parse_attr(key, Parser::attribute))?;
        }
    }
    let mut arguments =
        [blocks.ids, threads.ids, blocks.sizes, threads.sizes, clusters.ids, clusters.sizes]
            .concat();
    attributions(p, &mut arguments, false)?;
    p.region(0, &arguments)?;
    p.attr_dict()
}

/// `(%lane)[32] args(%a : type) -> (type) {...}`.
fn warp(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let lane = p.within(Kind::LParen, |p| p.operand())?;
    p.add_operand("laneid", lane, TypeId::INDEX);
    p.parse_attr("warp_size", |p| {
        let size = p.within(Kind::LSquare, Parser::integer)?;
        Ok(p.context.integer_attr(size, TypeId::I64))
    })?;
    if p.eat_word("args") {
        p.within(Kind::LParen, |p| {
            let operands = p.operands()?;
            p.expect(Kind::Colon)?;
            let types = p.types()?;
            p.add_typed_operands("args", &operands, &types)
        })?;
    }
    let results = p.optional_arrow_types()?;
    p.add_results(0, &results);
    p.region(0, &[])?;
    p.attr_dict()
}
