//! The `pdl_interp` dialect.

use super::pdl;
use super::prelude::*;
use crate::registry::expr::Datum;
use shapes::clauses;

pub const MODULE: Module = Module {
    name: "pdl_interp",
    syntax: |op, _| match op {
        "func" => Some(Code(shapes::function::parse)),
        "foreach" => Some(Code(for_each)),
        _ => None,
    },
    directive: |name| match name {
        "CreateOperationOpAttributes" => Some(clauses::named_operands),
        "CreateOperationOpResults" => Some(result_types),
        "RangeType" => Some(pdl::range_type),
        _ => None,
    },
    verify,
    helper,
    ..Module::EMPTY
};

/// `%item : type in %range {...} -> ^next`.
fn for_each(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let item = p.argument()?;
    p.expect_word("in")?;
    let (range, ty) = (p.operand()?, pdl::range_of(p.context.ty(item.ty)).id);
    p.add_operand("values", range, ty);
    p.region(0, &[item])?;
    p.attr_dict()?;
    p.expect(Kind::Arrow)?;
    p.successor(0)
}

/// `-> <inferred>`, `-> (%a : type)` or nothing.
fn result_types(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operands, _, inferred] = arguments else { return Err(Stop::Unknown) };
    if !p.eat(Kind::Arrow) {
        Ok(())
    } else if p.at(Kind::Less) {
        p.set_attr(inferred, AttrId::UNIT);
        p.within(Kind::Less, |p| p.expect_word("inferred"))
    } else {
        p.within(Kind::LParen, |p| clauses::typed_operands(p, operands)).map(drop)
    }
}

/// Types come from values, and a range of types from a range of values.
fn helper<'a>(name: &str, arguments: &[Datum<'a>]) -> Option<Datum<'a>> {
    let ty =
        arguments.first().filter(|_| name == "getGetValueTypeOpValueType")?.as_type()?.known()?;
    let value = pdl::value_type(ty.context);
    Some(Datum::Type(if pdl::is_range(ty) { pdl::range_of(value) } else { value }))
}

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "func" => |op| op.require(op.regions().len() > 0, "needs a body"),
        "create_range" => pdl::verify_range,
        _ if op.starts_with("switch_") => |op| {
            let values = op.attr("caseValues")?;
            let count =
                values.length().or_else(|| values.ty()?.element_count()?.try_into().ok())?;
            op.require_count("case destination", op.successor_count("cases"), count)
        },
        _ => return None,
    })
}
