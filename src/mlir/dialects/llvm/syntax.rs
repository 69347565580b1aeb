//! The dialect's ops whose syntax is C++.

use super::attributes::{CONVENTIONS, LINKAGES, TAIL_CALLS};
use super::directives::bundles;
use super::types::{self, Function};
use crate::ir::{AttrKind, TypeList};
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Operands;
use crate::registry::Syntax;
use shapes::function;
use shapes::values::type_attr;

pub fn find(op: &str, _: &OpDef) -> Option<HandWritten> {
    Some(Code(match op {
        "func" => func,
        "mlir.global" => global,
        "mlir.alias" => alias,
        "call" => call,
        "invoke" => invoke,
        "call_intrinsic" => call_intrinsic,
        "alloca" => alloca,
        "icmp" | "fcmp" => compare,
        "landingpad" => landing_pad,
        _ => return None,
    }))
}

/// Takes one of `keywords`, if it is there, into the attribute `key`, which is a `#name<keyword>`.
fn wrapped_keyword(p: &mut OpParser<'_, '_>, key: &str, name: &str, keywords: &[&str]) -> bool {
    let (start, word) = (p.span(), p.spelling());
    let is_there = p.at(Kind::Word) && keywords.contains(&word);
    if is_there {
        p.bump();
        let value = p.context.dialect_attr(name, &[p.context.string_attr(word)]);
        p.set_attr_since(key, value, start);
    }
    is_there
}

pub fn linkage(p: &mut OpParser<'_, '_>) {
    if !wrapped_keyword(p, "linkage", "llvm.linkage", LINKAGES) {
        let external = p.context.dialect_attr("llvm.linkage", &[p.context.string_attr("external")]);
        p.set_attr("linkage", external);
    }
}

fn convention(p: &mut OpParser<'_, '_>) {
    wrapped_keyword(p, "CConv", "llvm.cconv", CONVENTIONS);
}

/// Takes a case of the enum attribute `key`, if one is there.
fn optional_case(p: &mut OpParser<'_, '_>, key: &str) -> Parsed<()> {
    let is_there = p.at(Kind::Word)
        && matches!(&p.attribute_constraint(key)?.syntax, Syntax::Enum(def) if def.value(p.spelling()).is_some());
    if is_there { p.declared_attr(key) } else { Ok(()) }
}

fn comdat(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    if p.eat_word("comdat") {
        p.within(Kind::LParen, |p| p.parse_attr("comdat", Parser::attribute))?;
    }
    Ok(())
}

/// `internal hidden fastcc @name(%a: i32, ...) -> i32 comdat(@a::@b) attributes {...} {...}`.
fn func(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    linkage(p);
    optional_case(p, "visibility_")?;
    optional_case(p, "unnamed_addr")?;
    convention(p);
    p.parse_attr("sym_name", Parser::symbol_name)?;
    let (context, start) = (p.context, p.span());
    let signature = function::signature(p, true)?;
    let result = match signature.results[..] {
        [] => context.dialect_type(types::VOID, &[]).id,
        [result] => result,
        _ => return p.fail(p.since(start), "an LLVM function has at most one result"),
    };
    let parameters =
        Function::parameters(context, result, &signature.inputs, signature.is_variadic);
    signature.store(p, context.dialect_type(types::FUNC, &parameters).to_attr().id);
    if p.eat_word("vscale_range") {
        p.within(Kind::LParen, |p| {
            p.integer()?;
            p.expect(Kind::Comma)?;
            p.integer()
        })?;
    }
    comdat(p)?;
    p.attr_dict_with_keyword()?;
    if p.at_region() { p.region(0, &signature.arguments) } else { Ok(()) }
}

/// The keywords that globals and aliases start with.
fn global_keywords(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    linkage(p);
    optional_case(p, "visibility_")?;
    p.eat_flag("thread_local", "thread_local_");
    optional_case(p, "unnamed_addr")
}

/// `private constant @name(value) comdat(@a::@b) {...} : type {...}`. A string needs no type.
fn global(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    global_keywords(p)?;
    p.eat_flag("constant", "constant");
    p.parse_attr("sym_name", Parser::symbol_name)?;
    let value = p.within(Kind::LParen, |p| {
        (!p.at(Kind::RParen)).then(|| p.parse_attr("value", Parser::attribute)).transpose()
    })?;
    comdat(p)?;
    p.attr_dict()?;
    if p.eat(Kind::Colon) {
        p.parse_attr("global_type", type_attr)?;
        return if p.at_region() { p.region(0, &[]) } else { Ok(()) };
    }
    let ty = match value.map(|value| value.kind()) {
        Some(&AttrKind::String { length, .. }) => types::byte_array(p.context, length).to_attr().id,
        Some(AttrKind::Unknown) => AttrId::UNKNOWN,
        _ => return p.expected("`:` and a type, which only a string can do without"),
    };
    p.set_attr("global_type", ty);
    Ok(())
}

/// `private @name {...} : type {...}`.
fn alias(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    global_keywords(p)?;
    p.parse_attr("sym_name", Parser::symbol_name)?;
    p.attr_dict()?;
    p.expect(Kind::Colon)?;
    p.parse_attr("alias_type", type_attr)?;
    p.region(0, &[])
}

/// What a call passes, starting with the function's address if the call is indirect.
struct Passed {
    operands: Operands,
    is_indirect: bool,
}

/// `@name(%a, %b)` or `%address(%a, %b)`.
fn callee(p: &mut OpParser<'_, '_>) -> Parsed<Passed> {
    let address = if p.at(Kind::Value) {
        Some(p.operand()?)
    } else if p.at(Kind::Symbol) || p.at(Kind::Hash) {
        p.parse_attr("callee", Parser::attribute).map(|_| None)?
    } else {
        return p.expected("a function's name or address");
    };
    let mut operands = p.operands_in(Kind::LParen)?;
    operands.insert_many(0, address);
    Ok(Passed { operands, is_indirect: address.is_some() })
}

fn variadic_type(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    if p.eat_word("vararg") {
        p.within(Kind::LParen, |p| p.parse_attr("var_callee_type", Parser::attribute))?;
    }
    Ok(())
}

/// `[bundles] {...} : (i32 {attr}) -> i32`, with the type of the address first if there is one.
fn call_tail(p: &mut OpParser<'_, '_>, group: &str, passed: &Passed) -> Parsed<()> {
    bundles(p)?;
    p.attr_dict()?;
    p.expect(Kind::Colon)?;
    let address = if passed.is_indirect { Some(p.ty()?) } else { None };
    if passed.is_indirect {
        p.expect(Kind::Comma)?;
    }
    let (mut inputs, input_attrs) = function::types_with_attributes(p)?;
    inputs.insert_many(0, address);
    let start = p.span();
    let (results, result_attrs) =
        if p.eat(Kind::Arrow) { function::results(p)? } else { (TypeList::new(), Vec::new()) };
    match results[..] {
        [_, _, ..] => return p.fail(p.since(start), "a call has at most one result"),
        [result] if types::is(p.context.ty(result), types::VOID) => {
            return p.fail(p.since(start), "a call without a result has `-> ()`, not `!llvm.void`");
        }
        _ => {}
    }
    p.add_typed_operands(group, &passed.operands, &inputs)?;
    p.add_results(0, &results);
    for (key, attrs) in [("arg_attrs", input_attrs), ("res_attrs", result_attrs)] {
        if !attrs.is_empty() {
            let attrs = p.context.array_attr(&attrs);
            p.set_attr(key, attrs);
        }
    }
    Ok(())
}

fn call(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    convention(p);
    wrapped_keyword(p, "TailCallKind", "llvm.tailcallkind", TAIL_CALLS);
    let passed = callee(p)?;
    variadic_type(p)?;
    call_tail(p, "callee_operands", &passed)
}

fn invoke(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    convention(p);
    let passed = callee(p)?;
    p.expect_word("to")?;
    p.successor_with_operands("normalDest", "normalDestOperands")?;
    p.expect_word("unwind")?;
    p.successor_with_operands("unwindDest", "unwindDestOperands")?;
    variadic_type(p)?;
    call_tail(p, "callee_operands", &passed)
}

fn call_intrinsic(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.declared_attr("intrin")?;
    let operands = p.operands_in(Kind::LParen)?;
    call_tail(p, "args", &Passed { operands, is_indirect: false })
}

/// `inalloca %count x type {...} : (i32) -> !llvm.ptr`.
fn alloca(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.eat_flag("inalloca", "inalloca");
    let count = p.operand()?;
    p.expect_word("x")?;
    p.parse_attr("elem_type", type_attr)?;
    p.attr_dict()?;
    p.expect(Kind::Colon)?;
    let (start, (inputs, results)) = (p.span(), p.signature()?);
    let (&[input], [_]) = (&inputs[..], &results[..]) else {
        return p.fail(p.since(start), "expected a function type with one input and one result");
    };
    p.add_operand(0, count, input);
    p.add_results(0, &results);
    Ok(())
}

/// `"eq" %a, %b {...} : type`.
fn compare(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    if p.at(Kind::Hash) {
        return Err(Stop::Unknown);
    } else if !p.at(Kind::String) {
        return p.expected("a predicate in quotes");
    }
    p.declared_attr("predicate")?;
    let left = p.operand()?;
    p.expect(Kind::Comma)?;
    let right = p.operand()?;
    p.attr_dict()?;
    let ty = p.context.ty(p.colon_type()?);
    p.add_operand(0, left, ty.id);
    p.add_operand(1, right, ty.id);
    p.add_results(0, &[ty.known().map_or(ty, types::comparison).id]);
    Ok(())
}

/// `cleanup (catch %a : type) (filter %b : type) : type`.
fn landing_pad(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.eat_flag("cleanup", "cleanup");
    while p.eat(Kind::LParen) {
        p.one_of(&["catch", "filter"])?;
        let (operand, ty) = (p.operand()?, p.colon_type()?);
        p.add_operand(0, operand, ty);
        p.expect(Kind::RParen)?;
    }
    let ty = p.colon_type()?;
    p.add_results(0, &[ty]);
    Ok(())
}
