//! The `wasmssa` dialect.

use super::prelude::*;
use crate::ir::{Type, TypeList};
use shapes::{clauses, function};

pub const MODULE: Module = Module {
    name: "wasmssa",
    syntax: |op, _| match op {
        "func" => Some(Code(parse_function)),
        "global" => Some(Code(global)),
        "import_global" => Some(Code(import_global)),
        _ => None,
    },
    directive: |name| {
        (name == "ElseRegion").then_some(|p, _| match any_keyword(p)?.as_deref() {
            Some("else") => p.region("else", &[]),
            _ => Ok(()),
        })
    },
    infer: |op, _| match op {
        "local" => Some(|p| {
            let local = p.context.dialect_type("wasmssa.local", &[p.attr("type")?.known()?.id]);
            p.add_results(0, &[local.id]);
            Some(())
        }),
        "local_get" | "local_tee" => Some(|p| {
            p.add_results(0, &[held(p.type_of("localVar")?)?.id]);
            Some(())
        }),
        _ => None,
    },
    verify: |op, _| {
        matches!(op, "local_set" | "local_tee").then_some(|op| {
            op.require_type("the value", op.ty("value")?, held(op.ty("localVar")?)?)
        })
    },
    ..Module::EMPTY
};

/// The type that a local holds.
fn held(local: Type<'_>) -> Option<Type<'_>> {
    local.parameter(0).filter(|_| local.dialect_name() == Some("wasmssa.local"))?.as_type()
}

/// The dialect lets its keywords be quoted, and passes over some that it does not know.
fn any_keyword<'a>(p: &mut Parser<'a>) -> Parsed<Option<std::borrow::Cow<'a, str>>> {
    matches!(p.kind(), Kind::Word | Kind::String).then(|| p.word_or_string()).transpose()
}

fn keyword(p: &mut Parser<'_>, word: &str) -> Parsed<()> {
    if p.eat_word(&format!("\"{word}\"")) { Ok(()) } else { p.expect_word(word) }
}

fn exported(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    if matches!(p.kind(), Kind::Word | Kind::String) {
        keyword(p, "exported")?;
        p.set_attr("exported", AttrId::UNIT);
    }
    Ok(())
}

fn mutable(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    if any_keyword(p)?.as_deref() == Some("mutable") {
        p.set_attr("isMutable", AttrId::UNIT);
    }
    Ok(())
}

fn declared_type(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.parse_attr("type", |p| Ok(p.context.ty(p.ty()?).to_attr().id)).map(drop)
}

/// A function whose arguments are locals. Its type has what they hold.
fn parse_function(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    exported(p)?;
    function::visibility(p);
    p.parse_attr("sym_name", Parser::symbol_name)?;
    let (start, signature) = (p.span(), function::signature(p, false)?);
    let mut inputs = TypeList::new();
    for ty in signature.inputs.iter().map(|&ty| p.context.ty(ty)) {
        if ty.known().is_some() && ty.dialect_name() != Some("wasmssa.local") {
            let message =
                format!("expected `!wasmssa<local ref to {ty}>` for an argument, found `{ty}`");
            return p.fail(p.since(start), message);
        }
        inputs.push(held(ty).map_or(TypeId::UNKNOWN, |ty| ty.id));
    }
    let ty = p.context.function_type(&inputs, &signature.results).to_attr().id;
    p.set_attr("functionType", ty);
    p.attr_dict_with_keyword()?;
    function::optional_body(p, &signature.arguments)
}

/// `exported @name type mutable : {...}`.
fn global(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    exported(p)?;
    p.parse_attr("sym_name", Parser::symbol_name)?;
    declared_type(p)?;
    mutable(p)?;
    p.eat(Kind::Colon);
    p.region(0, &[])
}

/// `"name" from "module" as @name mutable : type`.
fn import_global(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.parse_attr("importName", clauses::string)?;
    keyword(p, "from")?;
    p.parse_attr("moduleName", clauses::string)?;
    keyword(p, "as")?;
    p.parse_attr("sym_name", Parser::symbol_name)?;
    mutable(p)?;
    p.expect(Kind::Colon)?;
    declared_type(p)
}
