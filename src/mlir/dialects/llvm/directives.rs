//! The `custom<>` directives in the formats of the dialect's ops.

use super::{syntax, types};
use crate::ir::{Dims, Shaped, TypeKind};
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Parameters;

/// Stands for a value among the constant indices of `llvm.getelementptr`.
pub const DYNAMIC_INDEX: i64 = i32::MIN as i64;

pub fn find(name: &str) -> Option<Directive> {
    Some(match name {
        "GEPIndices" => gep_indices,
        "InsertExtractValueElementType" => member_type,
        "SwitchOpCases" => switch_cases,
        "ShuffleType" => shuffle_type,
        "IndirectBrOpSucessors" => indirect_successors,
        "OpBundles" => |p, _| bundles(p),
        "LLVMLinkage" => |p, _| {
            syntax::linkage(p);
            Ok(())
        },
        _ => return None,
    })
}

/// `0, %i, 2`.
fn gep_indices(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operands, constants] = arguments else { return Err(Stop::Unknown) };
    let start = p.span();
    let indices = p.separated(|p| {
        if p.at(Kind::Value) {
            let operand = p.operand()?;
            p.add_operand(operands, operand, TypeId::UNKNOWN);
            return Ok(DYNAMIC_INDEX);
        } else if !p.at_integer() {
            return p.expected("a value or an integer");
        }
        let (start, index) = (p.span(), p.integer()?);
        match i32::try_from(index).or_else(|_| u32::try_from(index).map(|index| index as i32)) {
            Ok(index) => Ok(index.into()),
            Err(_) => p.fail(p.since(start), "a constant index must fit in 32 bits"),
        }
    })?;
    let indices = p.context.dense_array_attr(&indices, TypeId::I32);
    p.set_attr_since(constants, indices, start);
    Ok(())
}

/// Reads nothing: the type is that of the member at the op's position.
fn member_type(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let member = p
        .type_of("container")
        .and_then(|container| types::nested_member(container, &p.attr("position")?.integers()?));
    // The verifier explains a position that leads nowhere.
    let ty = member.and_then(Result::ok).map_or(TypeId::UNKNOWN, |ty| ty.id);
    p.add_types(arguments.first().ok_or(Stop::Unknown)?, &[ty]);
    Ok(())
}

/// Reads nothing: the result has an element for each of the mask.
fn shuffle_type(p: &mut OpParser<'_, '_>, _: &[Element]) -> Parsed<()> {
    let result = p.type_of("v1").filter(|ty| ty.is_vector()).and_then(|input| {
        let shape = Some(Dims::from_slice(&[p.attr("mask")?.length()? as i64]));
        Some(p.context.make_type(TypeKind::Shaped(Shaped { shape, ..input.shaped()?.clone() })).id)
    });
    p.add_types("res", &[result.unwrap_or(TypeId::UNKNOWN)]);
    Ok(())
}

fn set_sizes(p: &mut OpParser<'_, '_>, name: &str, sizes: &[i64]) {
    let sizes = p.context.dense_array_attr(sizes, TypeId::I32);
    p.set_attr(name, sizes);
}

/// `[1: ^a(%x : i32), 2: ^b]`.
fn switch_cases(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [_, values, cases, operands, _] = arguments else { return Err(Stop::Unknown) };
    let sizes = p.list(Kind::LSquare, |p| {
        p.integer()?;
        p.expect(Kind::Colon)?;
        Ok(p.successor_with_operands(cases, operands)? as i64)
    })?;
    set_sizes(p, "case_operand_segments", &sizes);
    if !sizes.is_empty() {
        p.set_attr(values, AttrId::UNKNOWN);
    }
    Ok(())
}

/// `[^a(%x : i32), ^b]`.
fn indirect_successors(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [_, successors, operands, _] = arguments else { return Err(Stop::Unknown) };
    let sizes =
        p.list(Kind::LSquare, |p| Ok(p.successor_with_operands(successors, operands)? as i64))?;
    set_sizes(p, "indbr_operand_segments", &sizes);
    Ok(())
}

/// `["tag"(%a : i32), ...]`, if it is there.
pub fn bundles(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (mut sizes, mut tags) = (Dims::new(), Parameters::new());
    if p.at(Kind::LSquare) {
        sizes = p.list(Kind::LSquare, |p| {
            tags.push(p.context.string_attr(&p.string()?));
            let types = p.within(Kind::LParen, |p| p.operands_with_types("op_bundle_operands"))?;
            Ok(types.len() as i64)
        })?;
    }
    set_sizes(p, "op_bundle_sizes", &sizes);
    if !tags.is_empty() {
        let tags = p.context.array_attr(&tags);
        p.set_attr("op_bundle_tags", tags);
    }
    Ok(())
}
