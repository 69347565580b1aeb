//! The dialect's ops and directives whose syntax is C++.

use super::types::is_array;
use crate::ir::{AttrKind, Container, Type};
use crate::mlir::dialects::prelude::*;
use crate::mlir::dialects::scf;
use crate::mlir::unit::RegionFlags;
use shapes::clauses::{self, literal_region};

pub fn find(op: &str, _: &OpDef) -> Option<HandWritten> {
    Some(match op {
        "func" => Code(shapes::function::parse),
        "for" => Code(parse_for),
        "expression" => Code(expression),
        "if" => Format("$condition $thenRegion (`else` $elseRegion^)? attr-dict"),
        "do" => Code(|p| {
            p.region("bodyRegion", &[])?;
            p.mark_region(RegionFlags::HAS_ENTRY);
            p.expect_word("while")?;
            p.region("conditionRegion", &[])?;
            p.attr_dict_with_keyword()
        }),
        "include" => Code(|p| {
            let is_standard = p.eat_flag("<", "is_standard_include");
            p.parse_attr("include", clauses::string)?;
            if is_standard { p.expect(Kind::Greater).map(drop) } else { Ok(()) }
        }),
        _ => return None,
    })
}

pub fn directive(name: &str) -> Option<Directive> {
    Some(match name {
        "SwitchCases" => scf::switch_cases,
        "EmitCFieldOpTypeAndInitialValue" | "EmitCGlobalOpTypeAndInitialValue" => initialized,
        _ => return None,
    })
}

/// `%i = %a to %b step %c : type {...}`.
fn parse_for(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (variable, mut bounds) = (p.argument_name()?, Vec::new());
    for word in ["=", "to", "step"] {
        p.expect_word(word)?;
        bounds.push(p.operand()?);
    }
    let ty = if p.eat(Kind::Colon) { p.ty()? } else { TypeId::INDEX };
    bounds.into_iter().enumerate().for_each(|(group, bound)| p.add_operand(group, bound, ty));
    p.region(0, &[variable.typed(ty)])?;
    p.attr_dict()
}

/// `%a, %b noinline : (type, type) -> type {...}`. The region's arguments reuse the operands' names.
fn expression(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let operands = p.operands()?;
    // An argument would have to be called `%a#1`.
    if operands.iter().any(|operand| operand.number != 0) {
        return Err(Stop::Unknown);
    }
    p.eat_flag("noinline", "do_not_inline");
    p.expect(Kind::Colon)?;
    let (start, (inputs, results)) = (p.span(), p.signature()?);
    if results.len() != 1 {
        return p.fail(p.since(start), "an expression has exactly one result");
    }
    p.add_typed_operands("defs", &operands, &inputs)?;
    p.add_results(0, &results);
    let arguments: Vec<_> = operands.iter().zip(inputs).map(|(name, ty)| name.typed(ty)).collect();
    literal_region(p, 0, &arguments)?;
    p.mark_region(RegionFlags::FRESH_NAMES);
    Ok(())
}

/// `type = value`, where the value does not repeat the type.
fn initialized(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [declared, initial] = arguments else { return Err(Stop::Unknown) };
    let ty = p.parse_attr(declared, |p| Ok(p.context.ty(p.ty()?).to_attr().id))?.as_type();
    if !p.eat(Kind::Equal) {
        return Ok(());
    }
    let (start, ty) = (p.span(), ty.and_then(initializer_type).map_or(TypeId::UNKNOWN, |ty| ty.id));
    let value = p.parse_attr(initial, |p| p.typed_attribute(Some(ty)))?;
    match value.kind() {
        AttrKind::Unknown | AttrKind::Integer { .. } | AttrKind::Float { .. } => Ok(()),
        AttrKind::Elements(_) | AttrKind::Dialect { .. } => Ok(()),
        _ => p.fail(p.since(start), "expected a number, elements or an `#emitc.opaque`"),
    }
}

/// An array is initialized from a tensor of its shape.
fn initializer_type(ty: Type<'_>) -> Option<Type<'_>> {
    if !is_array(ty) {
        return Some(ty);
    }
    let (shape, element) = (ty.parameter(0)?.integers()?, ty.parameter(1)?.as_type()?);
    Some(ty.context.shaped_type(Container::Tensor, &shape, element.id))
}
