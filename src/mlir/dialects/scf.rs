//! The `scf` dialect.

use super::prelude::*;
use crate::ir::{DYNAMIC, TypeList};
use crate::mlir::parser::Argument;
use crate::mlir::unit::RegionFlags;
use crate::mlir::view::{Region, Value};
use shapes::lists;

pub const MODULE: Module = Module {
    name: "scf",
    syntax,
    directive: |name| (name == "SwitchCases").then_some(switch_cases as Directive),
    verify,
    ..Module::EMPTY
};

fn syntax(op: &str, _: &OpDef) -> Option<HandWritten> {
    Some(Code(match op {
        "for" => parse_for,
        "forall" => parse_forall,
        "parallel" => parse_parallel,
        "while" => parse_while,
        "if" => parse_if,
        "execute_region" => |p| {
            arrow_results(p)?;
            p.eat_flag("no_inline", "no_inline");
            last_region(p, 0, &[])
        },
        "forall.in_parallel" => |p| last_region(p, 0, &[]),
        _ => return None,
    }))
}

fn arrow_results(p: &mut OpParser<'_, '_>) -> Parsed<TypeList> {
    let types = p.optional_arrow_types()?;
    p.add_results(0, &types);
    Ok(types)
}

fn last_region(p: &mut OpParser<'_, '_>, index: usize, arguments: &[Argument]) -> Parsed<()> {
    p.region(index, arguments)?;
    p.attr_dict()
}

/// `%i = %a to %b step %c iter_args(%x = %y) -> (type) : type {...}`.
fn parse_for(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.eat_flag("unsigned", "unsignedCmp");
    let variable = p.argument_name()?;
    let mut bounds = Vec::new();
    for (word, key) in [("=", "lowerBound"), ("to", "upperBound"), ("step", "step")] {
        p.expect_word(word)?;
        bounds.push((key, p.operand()?));
    }
    let mut arguments = Vec::new();
    if p.eat_word("iter_args") {
        let assignments = lists::assignments(p)?;
        p.expect(Kind::Arrow)?;
        let types = p.result_types()?;
        p.add_results(0, &types);
        arguments = lists::carry(p, "initArgs", &assignments, &types)?;
    }
    let ty = if p.eat(Kind::Colon) { p.ty()? } else { TypeId::INDEX };
    bounds.into_iter().for_each(|(key, bound)| p.add_operand(key, bound, ty));
    arguments.insert(0, variable.typed(ty));
    last_region(p, 0, &arguments)
}

fn induction_variables(p: &mut OpParser<'_, '_>) -> Parsed<Vec<Argument>> {
    Ok(p.list(Kind::LParen, |p| p.argument_name())?
        .into_iter()
        .map(|name| name.typed(TypeId::INDEX))
        .collect())
}

/// `(%i) in (4)` or `(%i) = (0) to (4) step (1)`, then `shared_outs(%x = %y) -> (type) {...}`.
fn parse_forall(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let mut arguments = induction_variables(p)?;
    if p.one_of(&["in", "="])? == 0 {
        let count = lists::indices(p, Kind::LParen, "dynamicUpperBound", "staticUpperBound")?
            .integers
            .len();
        for (key, value) in [("staticLowerBound", 0), ("staticStep", 1)] {
            let attr = p.context.dense_array_attr(&vec![value; count], TypeId::I64);
            p.set_attr(key, attr);
        }
    } else {
        lists::indices(p, Kind::LParen, "dynamicLowerBound", "staticLowerBound")?;
        p.expect_word("to")?;
        lists::indices(p, Kind::LParen, "dynamicUpperBound", "staticUpperBound")?;
        p.expect_word("step")?;
        lists::indices(p, Kind::LParen, "dynamicStep", "staticStep")?;
    }
    if p.eat_word("shared_outs") {
        let (assignments, types) = (lists::assignments(p)?, arrow_results(p)?);
        arguments.extend(lists::carry(p, "outputs", &assignments, &types)?);
    }
    last_region(p, 0, &arguments)
}

/// `(%i) = (%a) to (%b) step (%c) init (%x) -> type {...}`.
fn parse_parallel(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let arguments = induction_variables(p)?;
    for (word, key) in [("=", "lowerBound"), ("to", "upperBound"), ("step", "step")] {
        p.expect_word(word)?;
        let bounds = p.operands_in(Kind::LParen)?;
        p.add_operands(key, &bounds, TypeId::INDEX);
    }
    let initial =
        if p.eat_word("init") { p.operands_in(Kind::LParen)? } else { Default::default() };
    let types = arrow_results(p)?;
    p.add_typed_operands("initVals", &initial, &types)?;
    last_region(p, 0, &arguments)
}

/// `(%x = %y) : (type) -> type {...} do {...} attributes {...}`.
fn parse_while(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let assignments = if p.at(Kind::LParen) { lists::assignments(p)? } else { Default::default() };
    p.expect(Kind::Colon)?;
    let (inputs, results) = p.signature()?;
    p.add_results(0, &results);
    let arguments = lists::carry(p, "inits", &assignments, &inputs)?;
    p.region("before", &arguments)?;
    p.expect_word("do")?;
    p.region("after", &[])?;
    p.attr_dict_with_keyword()
}

fn parse_if(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let condition = p.operand()?;
    p.add_operand("condition", condition, TypeId::I1);
    arrow_results(p)?;
    p.region("thenRegion", &[])?;
    if p.eat_word("else") {
        p.region("elseRegion", &[])?;
    }
    p.attr_dict()
}

/// `case 1 {...} case 2 {...}`.
pub(super) fn switch_cases(p: &mut OpParser<'_, '_>, arguments: &[Element]) -> Parsed<()> {
    let [cases, regions] = arguments else { return Err(Stop::Unknown) };
    let mut values = Vec::new();
    while p.eat_word("case") {
        values.push(p.integer()?);
        p.region(regions, &[])?;
        p.unmark_region(RegionFlags::IMPLICIT_TERMINATOR);
    }
    let values = p.context.dense_array_attr(&values, TypeId::I64);
    p.set_attr(cases, values);
    Ok(())
}

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "for" => verify_for,
        "forall" => verify_forall,
        "parallel" => verify_parallel,
        "while" => verify_while,
        "reduce" => verify_reduce,
        "if" => |op| {
            let has_else = op.region("elseRegion").is_some_and(|region| !region.is_empty());
            op.require(
                has_else || op.results().is_empty(),
                "has results, so it needs an `else` region",
            )?;
            yields_results(op)
        },
        "index_switch" => |op| {
            let mut cases = op.attr("cases")?.integers()?;
            op.require_count("case region", op.regions_named("caseRegions").count(), cases.len())?;
            cases.sort_unstable();
            if let Some(pair) = cases.windows(2).find(|pair| pair[0] == pair[1]) {
                op.fail(format_args!("has the case {} twice", pair[0]))?;
            }
            yields_results(op)
        },
        "execute_region" => |op| {
            let region = op.regions().next()?;
            op.require(!region.is_empty(), "needs at least one block")?;
            op.require(region.arguments()?.is_empty(), "cannot have arguments")?;
            let mut yields =
                region.statements().filter(|inner| inner.is("scf.yield")).filter_map(Op::strict);
            yields
                .try_for_each(|inner| flows(op, "result", &op.results(), inner, &inner.operands()))
        },
        "reduce.return" => |op| {
            let argument = *op.parent_region()?.arguments()?.first()?;
            op.require_type("its operand", op.operands().first()?.ty, argument.ty)
        },
        _ => return None,
    })
}

/// The values that `terminator` passes on must have the types of `targets`.
fn flows<'a>(
    op: Op<'a>,
    noun: &str,
    targets: &[Value<'a>],
    terminator: Op<'a>,
    passed: &[Value<'a>],
) -> Option<()> {
    op.require_types(
        noun,
        targets,
        types_of(passed),
        (format_args!("its `{}`", terminator.name()), terminator.span()),
    )
}

fn yields_results(op: Op<'_>) -> Option<()> {
    op.regions()
        .try_for_each(|region| shapes::regions::yields(op, region, "scf.yield", &op.results()))
}

/// The arguments of a loop's body: its induction variables, then the values that it carries.
fn body_arguments<'a>(
    op: Op<'a>,
    region: Region<'a>,
    variables: &[TypeId],
    carried: &[Value<'a>],
) -> Option<()> {
    let wanted: TypeList = variables.iter().copied().chain(types_of(carried)).collect();
    op.require_types(
        "region argument",
        &region.arguments()?,
        wanted.into_iter(),
        ("the loop", op.span()),
    )
}

fn verify_for(op: Op<'_>) -> Option<()> {
    let initial = op.group("initArgs");
    op.require_types("result", &op.results(), types_of(&initial), ("`iter_args`", op.span()))?;
    body_arguments(op, op.regions().next()?, &[op.get("lowerBound")?.ty.id], &initial)?;
    yields_results(op)
}

fn verify_forall(op: Op<'_>) -> Option<()> {
    let (outputs, rank) = (op.group("outputs"), op.attr("staticLowerBound")?.length()?);
    op.require_types("result", &op.results(), types_of(&outputs), ("`shared_outs`", op.span()))?;
    for (noun, key, group) in [
        ("lower bound", "staticLowerBound", "dynamicLowerBound"),
        ("upper bound", "staticUpperBound", "dynamicUpperBound"),
        ("step", "staticStep", "dynamicStep"),
    ] {
        let list = op.attr(key)?.integers()?;
        op.require_count(noun, list.len(), rank)?;
        op.require_count(
            &format!("dynamic {noun}"),
            op.group(group).len(),
            list.iter().filter(|&&item| item == DYNAMIC).count(),
        )?;
    }
    body_arguments(op, op.regions().next()?, &vec![TypeId::INDEX; rank], &outputs)?;
    let mapping = op.attr("mapping")?.items().filter(|mapping| mapping.len() > 0)?;
    let is_mask =
        |attr: &crate::ir::Attr<'_>| attr.dialect_name().is_none_or(|name| name.ends_with("mask"));
    op.require_count("mapping attribute", mapping.filter(|attr| !is_mask(attr)).count(), rank)
}

fn verify_parallel(op: Op<'_>) -> Option<()> {
    let (steps, region) = (op.group("step"), op.regions().next()?);
    op.require(!steps.is_empty(), "needs at least one loop")?;
    op.require_count("lower bound", op.group("lowerBound").len(), steps.len())?;
    op.require_count("upper bound", op.group("upperBound").len(), steps.len())?;
    let is_stuck = |step: &Value<'_>| {
        step.constant().and_then(|step| step.integer()).is_some_and(|step| step <= 0)
    };
    op.require(!steps.iter().any(is_stuck), "needs steps that are positive")?;
    body_arguments(op, region, &vec![TypeId::INDEX; steps.len()], &[])?;
    op.require_count("initial value", op.group("initVals").len(), op.results().len())?;
    shapes::regions::yields(op, region, "scf.reduce", &op.results())
}

fn verify_reduce(op: Op<'_>) -> Option<()> {
    let operands = op.operands();
    op.require_count("region", op.regions().len(), operands.len())?;
    for (region, operand) in op.regions().zip(&operands) {
        let pair = [operand.ty.id; 2].into_iter();
        op.require_types(
            "region argument",
            &region.arguments()?,
            pair,
            ("the reduced value", operand.span),
        )?;
        let last = region.terminator()?;
        op.require(
            last.is("scf.reduce.return"),
            format_args!(
                "needs its regions to end with `scf.reduce.return`, not `{}`",
                last.name()
            ),
        )?;
    }
    Some(())
}

fn verify_while(op: Op<'_>) -> Option<()> {
    let (before, after) = (op.region("before")?, op.region("after")?);
    let (condition, next) = (before.terminator()?, after.terminator()?);
    op.require(
        condition.is("scf.condition"),
        "needs its first region to end with `scf.condition`",
    )?;
    op.require(next.is("scf.yield"), "needs its second region to end with `scf.yield`")?;
    body_arguments(op, before, &[], &op.operands())?;
    flows(op, "result", &op.results(), condition, &condition.group("args"))?;
    flows(op, "`do` region argument", &after.arguments()?, condition, &condition.group("args"))?;
    flows(op, "initial value", &op.operands(), next, &next.operands())
}
