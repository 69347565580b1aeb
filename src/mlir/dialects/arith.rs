//! The `arith` dialect.

use std::cmp::Ordering;

use super::prelude::*;
use crate::ir::{AttrKind, Type};
use crate::registry::expr::Datum;

pub const MODULE: Module = Module {
    name: "arith",
    syntax: |op, _| (op == "select").then_some(Code(select)),
    verify,
    helper,
    ..Module::EMPTY
};

/// `%condition, %a, %b : type`, or with the condition's type first if it is shaped.
fn select(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let operands = p.separated(|p| p.operand())?;
    let [condition, if_true, if_false] = operands[..] else { return p.expected("three operands") };
    p.attr_dict()?;
    let first = p.colon_type()?;
    let (condition_type, ty) =
        if p.eat(Kind::Comma) { (first, p.ty()?) } else { (TypeId::I1, first) };
    p.add_operand("condition", condition, condition_type);
    p.add_operand("true_value", if_true, ty);
    p.add_operand("false_value", if_false, ty);
    p.add_results("result", &[ty]);
    Ok(())
}

fn helper<'a>(name: &str, arguments: &[Datum<'a>]) -> Option<Datum<'a>> {
    let ty = arguments.first()?.as_type().filter(|ty| ty.dialect_name().is_none())?;
    (name == "getI1SameShape").then(|| Datum::Type(ty.with_element(TypeId::I1)))
}

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "constant" => constant,
        "extsi" | "extui" | "extf" | "scaling_extf" => {
            |op| resize(op, Ordering::Greater, "wider than")
        }
        "trunci" | "truncf" | "scaling_truncf" => |op| resize(op, Ordering::Less, "narrower than"),
        "bitcast" => |op| resize(op, Ordering::Equal, "as wide as"),
        "index_cast" | "index_castui" => |op| {
            let (from, to) = cast(op)?;
            let is_valid = from.element_or_self().is_index() != to.element_or_self().is_index();
            op.require(
                is_valid,
                format_args!("casts between `index` and an integer, not from `{from}` to `{to}`"),
            )
        },
        "sitofp" | "uitofp" | "fptosi" | "fptoui" => |op| cast(op).map(drop),
        "select" => |op| {
            let (condition, result) =
                (op.ty("condition").filter(|ty| ty.id != TypeId::I1)?, op.ty("result")?);
            op.require_type("its condition", condition, result.with_element(TypeId::I1))
        },
        _ => return None,
    })
}

fn constant(op: Op<'_>) -> Option<()> {
    let (value, ty) = (op.attr("value")?, op.ty("result")?);
    let element = ty.element_or_self();
    op.require(
        !ty.is_integer() || element.is_signless_integer(),
        format_args!("needs a signless integer type, not `{ty}`"),
    )?;
    op.require(
        !matches!(value.kind(), AttrKind::String { .. }),
        "needs an integer, a float or elements",
    )?;
    let is_listed = matches!(value.kind(), AttrKind::Elements(elements) if elements.integers.as_ref().is_some_and(|all| all.iter().any(|&other| other != all[0])));
    op.require(
        !is_listed || ty.shaped()?.scalable == 0,
        "can fill a scalable vector only with one value",
    )
}

/// The types of a cast, which must keep an encoding and scalable dimensions.
fn cast<'a>(op: Op<'a>) -> Option<(Type<'a>, Type<'a>)> {
    let (from, to) = (op.ty("in")?, op.ty("out")?);
    if let (Some(a), Some(b)) = (from.shaped(), to.shaped()) {
        let agrees = !from.is_tensor()
            || a.shape.is_none()
            || op.context().same_optional_attr(a.layout, b.layout) != Some(false);
        op.require(agrees, format_args!("cannot change the encoding, from `{from}` to `{to}`"))?;
        op.require(
            a.scalable == b.scalable,
            format_args!("cannot change which dimensions are scalable, from `{from}` to `{to}`"),
        )?;
    }
    Some((from, to))
}

fn resize(op: Op<'_>, wanted: Ordering, words: &str) -> Option<()> {
    let (from, to) = cast(op)?;
    let (from, to) = (from.element_or_self(), to.element_or_self());
    op.require(
        to.width()?.cmp(&from.width()?) == wanted,
        format_args!("needs a result that is {words} `{from}`, but it is `{to}`"),
    )
}
