//! Modules, and the symbols in them.

use super::attributes::{keyword, of_kind, quoted, set_case};
use crate::mlir::dialects::prelude::*;
use shapes::function;
use shapes::values::type_attr;

pub fn find(op: &str) -> Option<HandWritten> {
    Some(Code(match op {
        "module" => module,
        "func" => |p| function(p, true),
        "ARM.Graph" => |p| function(p, false),
        "EntryPoint" => |p| {
            set_case(p, "execution_model", "spirv.execution_model", quoted)?;
            entry_point(p)
        },
        "ARM.GraphEntryPoint" => entry_point,
        "ExecutionMode" => execution_mode,
        "SpecConstant" => constant,
        "SpecConstantComposite" => |p| {
            composite(p, "constituents", |p| {
                let symbols = p.separated(Parser::attribute)?;
                Ok(p.context.array_attr(&symbols))
            })
        },
        "EXT.SpecConstantCompositeReplicate" => |p| composite(p, "constituent", |p| p.attribute()),
        "SpecConstantOperation" => wrapped_op,
        _ => return None,
    }))
}

pub fn verify(op: &str) -> Option<Verify> {
    Some(match op {
        "FunctionCall" => {
            |op| function::verify_call(op, &op.operands(), op.symbol_of("callee", &["spirv.func"])?)
        }
        "Return" | "ReturnValue" => {
            |op| op.parent()?.is("spirv.func").then(|| function::verify_return(op))?
        }
        "mlir.addressof" => |op| {
            let wanted = op.symbol_of("variable", &["spirv.GlobalVariable"])?.attr("type")?;
            op.require_type("its result", op.results().first()?.ty, wanted.as_type()?)
        },
        _ => return None,
    })
}

/// `@name Logical GLSL450 requires #spirv.vce<...> attributes {...} {...}`.
fn module(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    if p.at(Kind::Symbol) {
        p.parse_attr("sym_name", Parser::symbol_name)?;
    }
    set_case(p, "addressing_model", "spirv.addressing_model", keyword)?;
    set_case(p, "memory_model", "spirv.memory_model", keyword)?;
    if p.eat_word("requires") {
        p.parse_attr("vce_triple", |p| of_kind(p, "spirv.vce"))?;
    }
    p.attr_dict_with_keyword()?;
    p.region(0, &[])
}

/// `@name(%a: i32) -> i32 "Inline" attributes {...} {...}`.
fn function(p: &mut OpParser<'_, '_>, has_control: bool) -> Parsed<()> {
    p.parse_attr("sym_name", Parser::symbol_name)?;
    let signature = function::signature(p, false)?;
    let ty = p.context.function_type(&signature.inputs, &signature.results);
    signature.store(p, ty.to_attr().id);
    if has_control {
        set_case(p, "function_control", "spirv.function_control", quoted)?;
    }
    p.attr_dict_with_keyword()?;
    if p.at_region() { p.region(0, &signature.arguments) } else { Ok(()) }
}

/// Sets `key` to a list of what `item` reads after each comma.
fn rest_of_list(
    p: &mut OpParser<'_, '_>,
    key: &str,
    item: fn(&mut Parser<'_>) -> Parsed<AttrId>,
) -> Parsed<()> {
    p.parse_attr(key, |p| {
        let items = if p.eat(Kind::Comma) { p.separated(item)? } else { Default::default() };
        Ok(p.context.array_attr(&items))
    })
    .map(drop)
}

/// `@function, @variable, ...`.
fn entry_point(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.parse_attr("fn", Parser::attribute)?;
    rest_of_list(p, "interface", |p| p.attribute())
}

/// `@function "LocalSize", 4, 1, 1`.
fn execution_mode(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.parse_attr("fn", Parser::attribute)?;
    set_case(p, "execution_mode", "spirv.execution_mode", quoted)?;
    rest_of_list(p, "values", |p| p.typed_attribute(Some(TypeId::I32)))
}

/// `@name spec_id(3) = 1 : i32`.
fn constant(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.parse_attr("sym_name", Parser::symbol_name)?;
    if p.eat_word("spec_id") {
        p.within(Kind::LParen, |p| p.parse_attr("spec_id", Parser::attribute))?;
    }
    p.expect(Kind::Equal)?;
    p.parse_attr("default_value", Parser::attribute).map(drop)
}

/// `@name (parts) : type`.
fn composite(
    p: &mut OpParser<'_, '_>,
    key: &str,
    parts: fn(&mut Parser<'_>) -> Parsed<AttrId>,
) -> Parsed<()> {
    p.parse_attr("sym_name", Parser::symbol_name)?;
    p.within(Kind::LParen, |p| p.parse_attr(key, parts))?;
    p.expect(Kind::Colon)?;
    p.parse_attr("type", type_attr).map(drop)
}

/// `wraps "spirv.IAdd"(%a, %b) : (i32, i32) -> i32`, whose region is implied.
fn wrapped_op(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.expect_word("wraps")?;
    p.string()?;
    let operands = p.operands_in(Kind::LParen)?;
    if p.at(Kind::Less) {
        p.within(Kind::Less, |p| p.attribute())?;
    }
    if p.at(Kind::LBrace) {
        p.attribute()?;
    }
    p.expect(Kind::Colon)?;
    let (start, (inputs, results)) = (p.span(), p.signature()?);
    if inputs.len() != operands.len() || results.len() != 1 {
        return p.fail(p.since(start), "expected a type for each operand, and one result");
    }
    operands.iter().zip(inputs).for_each(|(&operand, ty)| p.add_inner_use(operand, ty));
    p.add_results(0, &results);
    p.trailing_location()?;
    p.attr_dict()
}
