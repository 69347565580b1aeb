//! The syntax of ops on values, and of control flow.

use super::attributes::{keyword, quoted, set_case};
use super::types;
use crate::ir::AttrKind;
use crate::mlir::dialects::prelude::*;

pub fn find(op: &str) -> Option<HandWritten> {
    Some(Code(match op {
        "Constant" => constant,
        "CompositeExtract" => extract,
        "CompositeInsert" => insert,
        "GL.FClamp" | "GL.SClamp" | "GL.UClamp" | "GL.Fma" => three_operands,
        "IAddCarry" | "ISubBorrow" | "SMulExtended" | "UMulExtended" => extended,
        "BranchConditional" => branch,
        "mlir.loop" => |p| structured(p, "loop_control", "spirv.loop_control"),
        "mlir.selection" => |p| structured(p, "selection_control", "spirv.selection_control"),
        _ => return None,
    }))
}

pub fn directive(name: &str) -> Option<Directive> {
    Some(match name {
        "ImageOperands" => |p, _| {
            if p.at(Kind::LSquare) {
                p.within(Kind::LSquare, |p| {
                    set_case(p, "image_operands", "spirv.image_operands", quoted)
                })?;
            }
            Ok(())
        },
        "SwitchOpCases" => switch_cases,
        _ => return None,
    })
}

/// A value, then its type unless the value has one that SPIR-V can use.
fn constant(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let value = p.parse_attr("value", Parser::attribute)?;
    let is_certain = !matches!(value.kind(), AttrKind::Unknown | AttrKind::Dialect { .. });
    let ty = match value.ty().filter(|ty| ty.id != TypeId::NONE && !ty.is_tensor()) {
        Some(ty) if ty.dialect_name() != Some(types::TENSOR) || !p.at(Kind::Colon) => ty.id,
        None if !is_certain && !p.at(Kind::Colon) => TypeId::UNKNOWN,
        _ => p.colon_type()?,
    };
    p.add_results(0, &[ty]);
    Ok(())
}

/// `[1 : i32, 0 : i32]`.
fn indices(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.parse_attr("indices", Parser::attribute).map(drop)
}

/// The type of the member at the op's indices.
fn member(p: &OpParser<'_, '_>, composite: TypeId) -> Parsed<TypeId> {
    let mut ty = p.context.ty(composite);
    let Some(indices) = p.attr("indices").and_then(|indices| indices.integers()) else {
        return Ok(TypeId::UNKNOWN);
    };
    if indices.is_empty() {
        return p.fail(p.name_span(), "expected at least one index");
    }
    for index in indices {
        ty = match types::member(ty, index) {
            Some(Some(member)) => member,
            Some(None) => return p.fail(p.name_span(), format!("`{ty}` has no member {index}")),
            None => return Ok(TypeId::UNKNOWN),
        };
    }
    Ok(ty.id)
}

/// `%composite[1 : i32] : type`.
fn extract(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let composite = p.operand()?;
    indices(p)?;
    let ty = p.colon_type()?;
    p.add_operand("composite", composite, ty);
    let member = member(p, ty)?;
    p.add_results(0, &[member]);
    Ok(())
}

/// `%object, %composite[1 : i32] : type into type`.
fn insert(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let object = p.operand()?;
    p.expect(Kind::Comma)?;
    let composite = p.operand()?;
    indices(p)?;
    let object_type = p.colon_type()?;
    p.expect_word("into")?;
    let ty = p.ty()?;
    p.add_operand("object", object, object_type);
    p.add_operand("composite", composite, ty);
    p.add_results(0, &[ty]);
    let (member, found) = (p.context.ty(member(p, ty)?), p.context.ty(object_type));
    if found.differs(member) {
        return p.fail(object.span, format!("the member is of type `{member}`, not `{found}`"));
    }
    Ok(())
}

/// `%a, %b, %c {...} : type` or `(%a, %b, %c) {...} : (type, type, type) -> type`.
fn three_operands(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let is_functional = p.at(Kind::LParen);
    let operands = if is_functional { p.operands_in(Kind::LParen) } else { p.operands() }?;
    p.attr_dict()?;
    p.expect(Kind::Colon)?;
    let (inputs, results) = if is_functional {
        p.signature()?
    } else {
        p.ty().map(|ty| ([ty; 3][..].into(), [ty][..].into()))?
    };
    if (operands.len(), inputs.len(), results.len()) != (3, 3, 1) {
        return p.fail(p.name_span(), "expected 3 operands and 1 result");
    }
    for (group, (&operand, &ty)) in operands.iter().zip(&inputs).enumerate() {
        p.add_operand(group, operand, ty);
    }
    p.add_results(0, &results);
    Ok(())
}

/// `{...} %a, %b : !spirv.struct<(type, type)>`.
fn extended(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.attr_dict()?;
    let left = p.operand()?;
    p.expect(Kind::Comma)?;
    let right = p.operand()?;
    p.expect(Kind::Colon)?;
    let (start, ty) = (p.span(), p.context.ty(p.ty()?));
    let count = ty.parameter(0).and_then(|members| members.length());
    if ty.known().is_some() && ty.dialect_name() != Some(types::STRUCT)
        || count.is_some_and(|count| count != 2)
    {
        return p.fail(p.since(start), "expected a `!spirv.struct` of two members");
    }
    for (group, operand) in [left, right].into_iter().enumerate() {
        let member = types::member(ty, group as i64).flatten();
        p.add_operand(group, operand, member.map_or(TypeId::UNKNOWN, |ty| ty.id));
    }
    p.add_results(0, &[ty.id]);
    Ok(())
}

/// `%condition [5, 10], ^a(%x : type), ^b`.
fn branch(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let condition = p.operand()?;
    p.add_operand("condition", condition, TypeId::I1);
    if p.at(Kind::LSquare) {
        p.within(Kind::LSquare, |p| {
            p.typed_attribute(Some(TypeId::I32))?;
            p.expect(Kind::Comma)?;
            p.typed_attribute(Some(TypeId::I32))
        })?;
    }
    for (target, operands) in
        [("trueTarget", "trueTargetOperands"), ("falseTarget", "falseTargetOperands")]
    {
        p.expect(Kind::Comma)?;
        p.successor_with_operands(target, operands)?;
    }
    Ok(())
}

/// `default: ^a, 1: ^b(%x : i32)`.
fn switch_cases(p: &mut OpParser<'_, '_>, _: &[Element]) -> Parsed<()> {
    p.expect_word("default")?;
    p.expect(Kind::Colon)?;
    p.successor_with_operands("defaultTarget", "defaultOperands")?;
    let mut sizes = Vec::new();
    while p.eat(Kind::Comma) {
        p.integer()?;
        p.expect(Kind::Colon)?;
        sizes.push(p.successor_with_operands("targets", "targetOperands")? as i64);
    }
    let sizes = p.context.dense_array_attr(&sizes, TypeId::I32);
    p.set_attr("case_operand_segments", sizes);
    Ok(())
}

/// `control(Flatten) -> type {...}`.
fn structured(p: &mut OpParser<'_, '_>, key: &str, name: &str) -> Parsed<()> {
    if p.eat_word("control") {
        p.within(Kind::LParen, |p| set_case(p, key, name, keyword))?;
    }
    if p.eat(Kind::Arrow) {
        let types = p.separated(|p| p.ty())?;
        p.add_results(0, &types);
    }
    p.region(0, &[])
}
