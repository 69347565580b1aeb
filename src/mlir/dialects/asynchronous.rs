//! The `async` dialect.

use smallvec::smallvec;

use super::prelude::*;
use crate::ir::{Type, TypeList};
use crate::registry::ValueKind;
use shapes::{clauses, function};

pub const MODULE: Module = Module {
    name: "async",
    syntax: |op, _| match op {
        "func" => Some(Code(function::parse)),
        "execute" => Some(Code(execute)),
        _ => None,
    },
    directive: |name| (name == "AwaitResultType").then_some(awaited as Directive),
    value: |kind, name| {
        (kind == ValueKind::Type && name == "value").then_some(|p| {
            Ok(smallvec![p.context.ty(p.within(Kind::Less, Parser::ty)?).to_attr().id])
        })
    },
    verify,
    ..Module::EMPTY
};

fn is_token(ty: Type<'_>) -> bool {
    ty.dialect_name() == Some("async.token")
}

fn is_value(ty: Type<'_>) -> bool {
    ty.dialect_name() == Some("async.value")
}

/// What an `!async.value` holds.
fn payload(ty: Type<'_>) -> TypeId {
    let held = ty.parameter(0).filter(|_| is_value(ty)).and_then(|held| held.as_type());
    held.map_or(TypeId::UNKNOWN, |held| held.id)
}

/// `[%token] (%value as %payload: type) -> types attributes {...} {...}`.
fn execute(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let token = p.context.dialect_type("async.token", &[]).id;
    if p.at(Kind::LSquare) {
        let dependencies = p.operands_in(Kind::LSquare)?;
        p.add_operands("dependencies", &dependencies, token);
    }
    let mut arguments = smallvec![];
    if p.at(Kind::LParen) {
        arguments = p.list(Kind::LParen, |p| {
            let operand = p.operand()?;
            p.expect_word("as")?;
            let (name, ty) = (p.argument_name()?, p.colon_type()?);
            p.add_operand("bodyOperands", operand, ty);
            Ok(name.typed(payload(p.context.ty(ty))))
        })?;
    }
    let results = p.optional_arrow_types()?;
    p.add_results("token", &[token]);
    p.add_results("bodyResults", &results);
    p.attr_dict_with_keyword()?;
    clauses::literal_region(p, 0, &arguments)
}

/// The operand's type. Awaiting a value gives its payload, and a token gives nothing.
fn awaited(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operand, result] = arguments else { return Err(Stop::Unknown) };
    let ty = p.context.ty(p.ty()?);
    p.add_types(operand, &[ty.id]);
    // The operand's constraint explains any other type.
    if !is_token(ty) && ty.dialect_name() != Some("async.group") {
        p.add_types(result, &[payload(ty)]);
    }
    Ok(())
}

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "func" => verify_function,
        "call" => {
            |op| function::verify_call(op, &op.operands(), op.symbol_of("callee", &["async.func"])?)
        }
        "return" => |op| {
            let function = op.parent()?;
            let types = function::signature_of(function)?.1.iter().map(|&ty| op.context().ty(ty));
            passes_payloads(op, function, types)
        },
        "yield" => |op| {
            let execute = op.parent()?;
            passes_payloads(op, execute, execute.results().iter().map(|result| result.ty))
        },
        _ => return None,
    })
}

fn verify_function(op: Op<'_>) -> Option<()> {
    function::verify_declaration(op)?;
    let (_, results) = function::signature_of(op)?;
    op.require(!results.is_empty(), "needs at least one result")?;
    results.iter().enumerate().try_for_each(|(index, &ty)| {
        let ty = op.context().ty(ty).known()?;
        op.require(
            is_value(ty) || index == 0 && is_token(ty),
            format_args!("can return only async values, and a token before them, not `{ty}`"),
        )
    })
}

/// A terminator's operands must be the payloads of the `results` of its parent.
fn passes_payloads<'a>(
    op: Op<'a>,
    parent: Op<'a>,
    results: impl Iterator<Item = Type<'a>>,
) -> Option<()> {
    let wanted = results.filter(|&ty| !is_token(ty)).map(|ty| is_value(ty).then(|| payload(ty)));
    let source = (format_args!("its `{}`", parent.name()), parent.span());
    op.require_types(
        "operand",
        &op.operands(),
        wanted.collect::<Option<TypeList>>()?.into_iter(),
        source,
    )
}
