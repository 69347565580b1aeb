//! The `pdl` dialect.

use smallvec::smallvec;

use super::prelude::*;
use crate::ir::{Context, Type};
use crate::mlir::parser::Parameters;
use crate::registry::ValueKind;

pub const MODULE: Module = Module {
    name: "pdl",
    directive: |name| match name {
        "OperationOpAttributes" => Some(shapes::clauses::named_operands),
        "RangeType" => Some(range_type),
        "ResultsValueType" => Some(results_type),
        _ => None,
    },
    verify,
    default_dialect: |op| matches!(op, "pattern" | "rewrite").then_some("pdl"),
    value: |kind, name| (kind == ValueKind::Type && name == "range").then_some(range),
    ..Module::EMPTY
};

/// `<value>`.
fn range(p: &mut Parser<'_>) -> Parsed<Parameters> {
    const ELEMENTS: [&str; 4] = ["attribute", "operation", "type", "value"];
    let element = ELEMENTS[p.within(Kind::Less, |p| p.one_of(&ELEMENTS))?];
    Ok(smallvec![p.context.dialect_type(&format!("pdl.{element}"), &[]).to_attr().id])
}

pub(super) fn range_of(element: Type<'_>) -> Type<'_> {
    element.known().map_or(element, |element| {
        element.context.dialect_type("pdl.range", &[element.to_attr().id])
    })
}

pub(super) fn value_type(context: &Context) -> Type<'_> {
    context.dialect_type("pdl.value", &[])
}

pub(super) fn is_range(ty: Type<'_>) -> bool {
    ty.dialect_name() == Some("pdl.range")
}

fn element_or_self(ty: Type<'_>) -> Option<Type<'_>> {
    if is_range(ty) { ty.parameter(0)?.as_type() } else { ty.known() }
}

/// A range's type follows from its first operand. With no operands, it is written after a colon.
pub(super) fn range_type(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [operands, result] = arguments else { return Err(Stop::Unknown) };
    let ty = match p.types_of(operands).first() {
        Some(&first) => {
            element_or_self(p.context.ty(first)).map_or(TypeId::UNKNOWN, |ty| range_of(ty).id)
        }
        None => p.colon_type()?,
    };
    p.add_types(result, &[ty]);
    Ok(())
}

/// `-> type` after an index. Without one, the result is a range of values.
fn results_type(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [index, result] = arguments else { return Err(Stop::Unknown) };
    let ty = match p.attr(index) {
        Some(_) => p.expect(Kind::Arrow).and_then(|_| p.ty())?,
        None => range_of(value_type(p.context)).id,
    };
    p.add_types(result, &[ty]);
    Ok(())
}

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "pattern" => verify_pattern,
        "range" => verify_range,
        "rewrite" => |op| {
            let has_body = op.regions().any(|region| region.statements().next().is_some());
            if op.attr("name").is_some() {
                return op.require(!has_body, "calls a named rewrite, so it cannot have a body");
            }
            op.require(has_body, "needs a body, or the name of a rewrite to call")?;
            op.require(op.group("externalArgs").is_empty(), "has a body, so it takes no arguments")
        },
        "attribute" => |op| match op.attr("value") {
            Some(_) => op.require(op.operands().is_empty(), "cannot have both a type and a value"),
            None => op.require(!op.parent()?.is("pdl.rewrite"), "needs a value inside a rewrite"),
        },
        "operation" => |op| {
            let is_built = op.parent().is_some_and(|parent| parent.is("pdl.rewrite"));
            op.require(!is_built || op.attr("opName").is_some(), "needs a name inside a rewrite")?;
            let names = op.attr("attributeValueNames")?.length()?;
            op.require_count("attribute value", op.group("attributeValues").len(), names)
        },
        "replace" => |op| {
            let has_both = op.get("replOperation").and(op.get("replValues")).is_some();
            op.require(!has_both, "takes an op or values to replace with, not both")
        },
        "apply_native_constraint" => {
            |op| op.require(!op.operands().is_empty(), "needs at least one argument")
        }
        "apply_native_rewrite" => |op| {
            let is_idle = op.operands().is_empty() && op.results().is_empty();
            op.require(!is_idle, "needs at least one argument or result")
        },
        _ => return None,
    })
}

fn verify_pattern(op: Op<'_>) -> Option<()> {
    let body = op.regions().next()?;
    op.require(body.terminator()?.is("pdl.rewrite"), "must end with `pdl.rewrite`")?;
    let may_match = |inner: Op<'_>| inner.is("pdl.operation") || inner.strict().is_none();
    op.require(body.statements().any(may_match), "needs at least one `pdl.operation` to match")
}

pub(super) fn verify_range(op: Op<'_>) -> Option<()> {
    let wanted = element_or_self(op.results().first()?.ty)?;
    let mut found = op.operands().into_iter().filter_map(|operand| element_or_self(operand.ty));
    found.try_for_each(|found| op.require_type("every element", found, wanted))
}
