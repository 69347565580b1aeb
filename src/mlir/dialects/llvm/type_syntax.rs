//! The syntax of the dialect's types.

use smallvec::smallvec;

use super::types::{self, *};
use crate::ir::{TypeKind, TypeList};
use crate::mlir::checks;
use crate::mlir::dialects::ParseValue;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Parameters;
use crate::registry::ValueKind;

const NAMES: [&str; 11] =
    [PTR, STRUCT, ARRAY, VOID, FUNC, LABEL, METADATA, PPC_FP128, TARGET, TOKEN, X86_AMX];

pub fn find(mnemonic: &str) -> Option<ParseValue> {
    Some(match mnemonic {
        "array" => array,
        "func" => function,
        "struct" => structure,
        "target" => target,
        "void" | "token" | "label" | "metadata" => |_| Ok(Parameters::new()),
        _ => return None,
    })
}

/// A type inside another, where `!llvm.` may be left out.
fn nested_type(p: &mut Parser<'_>) -> Parsed<TypeId> {
    let word = p.spelling();
    let Some(name) = NAMES.iter().find(|name| &name["llvm.".len()..] == word) else {
        return p.ty();
    };
    let span = p.bump();
    let value = p.named_value(ValueKind::Type, name, span)?;
    value.parameters.as_ref().ok_or(Stop::Unknown)?;
    Ok(p.context.make_type(TypeKind::Dialect(value)).id)
}

/// A nested type that is none of `refused`. `role` is as in "an element of an array".
fn nested_except(p: &mut Parser<'_>, refused: &[&str], role: &str) -> Parsed<TypeId> {
    let start = p.span();
    let ty = p.context.ty(nested_type(p)?);
    if ty.dialect_name().is_some_and(|name| refused.contains(&name)) {
        p.report(&checks::INVALID_TYPE, p.since(start), format!("`{ty}` cannot be {role}"));
        return Ok(TypeId::UNKNOWN);
    }
    Ok(ty.id)
}

const SIZELESS: &[&str] = &[VOID, LABEL, METADATA, FUNC, TOKEN];
pub const NOT_ARGUMENTS: &[&str] = &[VOID, FUNC];
pub const NOT_RESULTS: &[&str] = &[FUNC, METADATA, LABEL];

/// `<4 x type>`.
fn array(p: &mut Parser<'_>) -> Parsed<Parameters> {
    p.within(Kind::Less, |p| {
        let length = p.integer()?;
        p.expect_word("x")?;
        let element = nested_except(p, SIZELESS, "an element of an array")?;
        let context = p.context;
        Ok(smallvec![context.ty(element).to_attr().id, context.integer_attr(length, TypeId::I64)])
    })
}

/// `<result (argument, ...)>`.
fn function(p: &mut Parser<'_>) -> Parsed<Parameters> {
    p.within(Kind::Less, |p| {
        let result = nested_except(p, NOT_RESULTS, "the result of a function")?;
        let (mut inputs, mut is_variadic) = (TypeList::new(), false);
        p.list(Kind::LParen, |p| {
            if is_variadic {
                return p.fail(p.span(), "`...` must be the last argument");
            }
            is_variadic = p.eat(Kind::Ellipsis);
            if !is_variadic {
                inputs.push(nested_except(p, NOT_ARGUMENTS, "an argument of a function")?);
            }
            Ok(())
        })?;
        Ok(Function::parameters(p.context, result, &inputs, is_variadic)[..].into())
    })
}

/// `<"name", packed (type, ...)>`, `<"name", opaque>`, or `<"name">` inside itself. The parameters
/// are the name, the fields and whether they are packed.
fn structure(p: &mut Parser<'_>) -> Parsed<Parameters> {
    p.within(Kind::Less, |p| {
        let mut name = AttrId::ABSENT;
        if p.at(Kind::String) {
            name = p.context.string_attr(&p.string()?);
            if p.at(Kind::Greater) {
                return Ok(smallvec![name, AttrId::UNKNOWN, AttrId::UNKNOWN]);
            }
            p.expect(Kind::Comma)?;
            if p.eat_word("opaque") {
                return Ok(smallvec![name, AttrId::ABSENT, AttrId::FALSE]);
            }
        } else if p.at_word("opaque") {
            return p.fail(p.span(), "only a struct with a name can be opaque");
        }
        let is_packed = p.eat_word("packed");
        let fields = p.list(Kind::LParen, |p| nested_except(p, SIZELESS, "a field of a struct"))?;
        Ok(smallvec![name, type_list(p.context, &fields), types::flag(is_packed)])
    })
}

/// `<"name", type, ..., 1, ...>`.
fn target(p: &mut Parser<'_>) -> Parsed<Parameters> {
    p.within(Kind::Less, |p| {
        let name = p.context.string_attr(&p.string()?);
        let (mut types, mut integers) = (TypeList::new(), Parameters::new());
        while p.eat(Kind::Comma) {
            if p.at_integer() || !integers.is_empty() {
                integers.push(p.context.integer_attr(p.integer()?, TypeId::I64));
            } else {
                types.push(nested_type(p)?);
            }
        }
        Ok(smallvec![name, type_list(p.context, &types), p.context.array_attr(&integers)])
    })
}
