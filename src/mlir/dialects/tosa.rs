//! The `tosa` dialect.

use super::prelude::*;
use crate::ir::{Attr, DYNAMIC};
use crate::mlir::checks;
use crate::registry::Presence;
use crate::registry::expr::Datum;
use shapes::clauses::{attribute_of_kind, literal_region};
use shapes::lists;

pub const MODULE: Module = Module {
    name: "tosa",
    syntax,
    directive: |name| (name == "VariableOpTypeOrInitialValue").then_some(variable as Directive),
    verify,
    helper: |name, arguments| {
        let ty = arguments.first().filter(|_| name == "isa_tosa_shape_type")?.as_type()?.known()?;
        Some(Datum::Bool(ty.dialect_name() == Some("tosa.shape")))
    },
    ..Module::EMPTY
};

/// The attributes whose value may be a bare keyword.
const ENUMS: [&str; 4] = ["block_size", "mode", "nan_mode", "rounding_mode"];

fn syntax(op: &str, def: &OpDef) -> Option<HandWritten> {
    Some(Code(match op {
        "cond_if" => parse_if,
        "while_loop" => parse_while,
        _ if ENUMS.iter().any(|name| def.attribute_index(name).is_some()) => with_enum,
        _ => return None,
    }))
}

/// `%a, %b {nan_mode = IGNORE} : (type, type) -> type`.
fn with_enum(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (def, operands) = (p.def(), p.operands()?);
    if p.at(Kind::LBrace) {
        let mut seen = rustc_hash::FxHashSet::default();
        p.list(Kind::LBrace, |p| {
            let (span, name) = (p.span(), p.word()?);
            if !seen.insert(name) {
                p.report(
                    &checks::REDEFINITION,
                    span,
                    format!("the attribute `{name}` is given twice"),
                );
            }
            p.expect(Kind::Equal)?;
            entry_value(p, name)
        })?;
    }
    p.expect(Kind::Colon)?;
    let (inputs, results) = p.signature()?;
    if operands.len() != inputs.len() {
        return p.add_typed_operands(0, &operands, &inputs);
    }
    for (noun, found, wanted) in [
        ("operand", inputs.len(), def.operands.len()),
        ("result", results.len(), def.results.len()),
    ] {
        if found != wanted {
            let wanted = crate::base::count(wanted, noun);
            return p
                .fail(p.name_span(), format!("`{}` takes {wanted}, but has {found}", def.name));
        }
    }
    for (index, (&operand, &ty)) in operands.iter().zip(&inputs).enumerate() {
        p.add_operand(index, operand, ty);
    }
    results.iter().enumerate().for_each(|(index, &ty)| p.add_results(index, &[ty]));
    Ok(())
}

fn entry_value(p: &mut OpParser<'_, '_>, name: &str) -> Parsed<()> {
    let own = p.def().attributes.iter().find(|own| own.name == name && ENUMS.contains(&name));
    match own {
        Some(_) if p.at(Kind::Word) => p.enum_keyword(name).map(drop),
        // MLIR uses the default in place of a string, which is how earlier releases wrote a case.
        Some(own) if own.presence == Presence::Defaulted && p.at(Kind::String) => {
            p.attribute().map(drop)
        }
        _ => p.parse_attr(name, Parser::attribute).map(drop),
    }
}

/// `%condition (%x = %a) : type (type) -> type {...} else {...}`. The regions name their own
/// arguments, so `%x` defines nothing.
fn parse_if(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let condition = p.operand()?;
    let assignments = if p.at(Kind::LParen) { Some(lists::assignments(p)?) } else { None };
    let ty = p.colon_type()?;
    p.add_operand("condition", condition, ty);
    let results = match assignments {
        Some(assignments) => {
            let (inputs, results) = p.signature()?;
            lists::carry(p, "input_list", &assignments, &inputs)?;
            results
        }
        None => p.optional_arrow_types()?,
    };
    p.add_results(0, &results);
    literal_region(p, "then_graph", &[])?;
    p.expect_word("else")?;
    literal_region(p, "else_graph", &[])?;
    p.attr_dict()
}

/// `(%x = %a) : (type) -> type {...} do {...} attributes {...}`.
fn parse_while(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let assignments = if p.at(Kind::LParen) { lists::assignments(p)? } else { Default::default() };
    p.expect(Kind::Colon)?;
    let (inputs, results) = p.signature()?;
    p.add_results(0, &results);
    let arguments = lists::carry(p, "input_list", &assignments, &inputs)?;
    literal_region(p, "cond_graph", &arguments)?;
    p.expect_word("do")?;
    literal_region(p, "body_graph", &[])?;
    p.attr_dict_with_keyword()
}

/// `= dense<0> : type` or `: type`.
fn variable(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [_, _, initial] = arguments else { return Err(Stop::Unknown) };
    if p.one_of(&["=", ":"])? == 0 {
        let is_ranked = |attr: Attr<'_>| match attr.ty() {
            Some(ty) => ty.rank().is_some(),
            None => matches!(attr.kind(), crate::ir::AttrKind::Elements(_)),
        };
        let value =
            |p: &mut Parser<'_>| attribute_of_kind(p, "elements of a ranked type", is_ranked);
        return p.parse_attr(initial, value).map(drop);
    }
    let (start, ty) = (p.span(), p.ty()?);
    match p.context.ty(ty).known().filter(|ty| ty.rank().is_none() && ty.dialect_name().is_none()) {
        Some(ty) => p.fail(p.since(start), format!("expected a ranked type, found `{ty}`")),
        None => Ok(()),
    }
}

fn verify(op: &str, def: &OpDef) -> Option<Verify> {
    Some(match op {
        "transpose" => verify_transpose,
        "cond_if" => |op| {
            op.regions().try_for_each(|region| {
                op.require_count(
                    "region argument",
                    region.arguments()?.len(),
                    op.group("input_list").len(),
                )?;
                let last = region.terminator().filter(|last| last.is("tosa.yield"))?;
                op.require_count("result", op.results().len(), last.operands().len())
            })
        },
        _ if syntax(op, def).is_some() => has_required_attributes,
        _ => return None,
    })
}

/// Hand-written syntax is trusted to set them, but here they come from the dictionary.
fn has_required_attributes(op: Op<'_>) -> Option<()> {
    let mut required =
        op.info?.def.attributes.iter().filter(|own| own.presence == Presence::Required);
    let missing = required.find(|own| op.attr(&own.name).is_none())?;
    let message = format_args!("`{}` needs the attribute `{}`", op.name(), missing.name);
    op.fail_as(&checks::MISSING_ATTRIBUTE, op.span(), message)
}

fn verify_transpose(op: Op<'_>) -> Option<()> {
    let order = op.attr("perms")?.integers()?;
    let mut sorted = order.clone();
    sorted.sort_unstable();
    op.require(sorted.into_iter().eq(0..order.len() as i64), "needs `perms` to be a permutation")?;
    let (input, output) = (op.ty("input1")?.shape()?, op.ty("output")?.shape()?);
    op.require_count("`perms` item", order.len(), input.len())?;
    order.iter().zip(output).enumerate().try_for_each(|(index, (&from, &found))| {
        let wanted = *input.get(from as usize)?;
        op.require(
            found == wanted || found == DYNAMIC || wanted == DYNAMIC,
            format_args!("needs size {wanted} in dimension {index} of its result, not {found}"),
        )
    })
}
