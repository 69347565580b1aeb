//! The `smt` dialect.

use smallvec::smallvec;

use super::prelude::*;
use crate::ir::{Context, Type};
use crate::registry::ValueKind;
use crate::registry::expr::Datum;

pub const MODULE: Module = Module {
    name: "smt",
    syntax: |op, _| match op {
        "eq" | "distinct" => Some(Code(comparison)),
        "bv.repeat" => Some(Code(repeat)),
        "int.constant" => Some(Code(|p| {
            integer(p)?;
            let ty = p.context.dialect_type("smt.int", &[]).id;
            p.add_results(0, &[ty]);
            p.attr_dict()
        })),
        _ => None,
    },
    infer: |op, _| match op {
        "bv.constant" => Some(|p| {
            p.add_results(0, &[p.attr("value")?.ty()?.id]);
            Some(())
        }),
        "bv.concat" => Some(|p| {
            let sum = width(p.type_of("lhs")?)?.checked_add(width(p.type_of("rhs")?)?)?;
            p.add_results(0, &[bit_vector(p.context, sum)]);
            Some(())
        }),
        _ => None,
    },
    verify,
    value: |kind, name| {
        (kind == ValueKind::Attr && name == "bv")
            .then_some(|p| Ok(smallvec![p.within(Kind::Less, integer)?]))
    },
    helper,
    ..Module::EMPTY
};

fn bit_vector(context: &Context, width: i64) -> TypeId {
    context.dialect_type("smt.bv", &[context.integer_attr(width, TypeId::I64)]).id
}

fn width(ty: Type<'_>) -> Option<i64> {
    ty.parameter(0).filter(|_| ty.dialect_name() == Some("smt.bv"))?.integer()
}

/// An integer of any size.
fn integer(p: &mut Parser<'_>) -> Parsed<AttrId> {
    if let Some(value) = p.attempt(Parser::integer) {
        return Ok(p.context.integer_attr(value, TypeId::I64));
    }
    p.eat(Kind::Minus);
    p.expect(Kind::Integer).map(|_| AttrId::UNKNOWN)
}

/// `%a, %b : type`.
fn comparison(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let operands = p.operands()?;
    p.attr_dict()?;
    let (ty, result) = (p.colon_type()?, p.context.dialect_type("smt.bool", &[]).id);
    p.add_operands(0, &operands, ty);
    p.add_results(0, &[result]);
    Ok(())
}

/// `4 times %a : type`.
fn repeat(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (start, count) = (p.span(), p.integer()?);
    if count <= 0 {
        return p.fail(p.since(start), "expected a count that is positive");
    }
    p.expect_word("times")?;
    let operand = p.operand()?;
    p.attr_dict()?;
    let ty = p.colon_type()?;
    p.add_operand(0, operand, ty);
    let total = width(p.context.ty(ty)).and_then(|width| width.checked_mul(count));
    let result = total.map_or(TypeId::UNKNOWN, |total| bit_vector(p.context, total));
    p.add_results(0, &[result]);
    Ok(())
}

fn helper<'a>(name: &str, arguments: &[Datum<'a>]) -> Option<Datum<'a>> {
    let ty = arguments.first()?.as_type()?.known()?.dialect_name().unwrap_or_default();
    Some(Datum::Bool(match name {
        "isAnySMTValueType" => ty.starts_with("smt."),
        "isAnyNonFuncSMTValueType" => ty.starts_with("smt.") && ty != "smt.func",
        _ => return None,
    }))
}

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "eq" | "distinct" => {
            |op| op.require(op.operands().len() >= 2, "needs at least two operands")
        }
        "bv.constant" => verify_constant,
        "bv.extract" => |op| {
            let (low, input) = (op.attr("lowBit")?.integer()?, width(op.ty("input")?)?);
            let end = low.checked_add(width(op.ty("result")?)?)?;
            op.require(end <= input, format_args!("needs {end} bits, but its input has {input}"))
        },
        _ => return None,
    })
}

fn verify_constant(op: Op<'_>) -> Option<()> {
    let attr = op.attr("value")?;
    let is_untyped = matches!(attr.kind(), crate::ir::AttrKind::Dialect { ty: TypeId::NONE, .. });
    op.require(!is_untyped, "needs a type after its value, as in `: !smt.bv<8>`")?;
    let (value, bits) = (attr.parameter(0)?.integer()?, width(attr.ty()?)?);
    let limit = 1i64 << Some(bits).filter(|bits| (1..63).contains(bits))?;
    op.require(
        (-limit / 2..limit).contains(&value),
        format_args!("cannot fit {value} in {bits} bits"),
    )
}
