//! Ops that exchange values between threads.

use crate::ir::Type;
use crate::mlir::dialects::prelude::*;
use crate::mlir::dialects::vector::reductions::require_kind;

pub fn all_reduce(op: Op<'_>) -> Option<()> {
    let (body, result) = (op.regions().next()?, op.get("result")?);
    op.require(
        body.is_empty() == op.attr("op").is_some(),
        "needs either a kind of reduction, such as `add`, or a body",
    )?;
    if body.is_empty() {
        return require_kind(op, "op", result.ty);
    }
    let pair = [result.ty.id; 2].into_iter();
    op.require_types("region argument", &body.arguments()?, pair, ("its result", op.span()))?;
    let mut has_yield = false;
    for block in body.blocks() {
        let last = block.terminator()?;
        if last.is("gpu.yield") {
            has_yield = true;
            let source = ("its `gpu.yield`", last.span());
            op.require_types("result", &[result], types_of(&last.operands()), source)?;
        }
    }
    op.require(has_yield, "needs a `gpu.yield` in its body")
}

pub fn reduce(op: Op<'_>) -> Option<()> {
    let ty = op.ty("value")?;
    op.require(op.attr("op").is_some(), "needs a kind of reduction, such as `add`")?;
    require_kind(op, "op", ty.element_or_self())?;
    let number = |key| op.attr(key).map_or(Some(1), |attr| attr.integer());
    for key in ["cluster_size", "cluster_stride"] {
        let value = number(key)?;
        op.require(
            (value as u32).is_power_of_two(),
            format_args!("needs `{key}` to be a power of two, but it is {value}"),
        )?;
    }
    op.require(
        number("cluster_stride")? == 1 || op.attr("cluster_size").is_some(),
        "has a `cluster_stride`, so it needs a `cluster_size`",
    )
}

pub fn rotate(op: Op<'_>) -> Option<()> {
    let (offset, width) = (op.attr("offset")?.integer()?, op.attr("width")?.integer()?);
    op.require(
        (offset as u32) < width as u32,
        format_args!("needs an offset below its width of {width}, but has {offset}"),
    )
}

pub fn broadcast(op: Op<'_>) -> Option<()> {
    const SPECIFIC_LANE: i64 = 1;
    op.require(
        (op.attr("broadcast_type")?.enum_value()? == SPECIFIC_LANE) == op.get("lane").is_some(),
        "takes a lane exactly if it is `specific_lane`",
    )
}

pub fn warp(op: Op<'_>) -> Option<()> {
    let (region, size) = (op.regions().next()?, op.attr("warp_size")?.integer()?);
    let (inputs, arguments, results) = (op.group("args"), region.arguments()?, op.results());
    op.require_count("region argument", arguments.len(), inputs.len())?;
    let Some(terminator) = region.terminator() else {
        return shapes::regions::yields(op, region, "gpu.yield", &results);
    };
    let yielded = terminator.operands();
    op.require_count("yielded value", yielded.len(), results.len())?;
    let mut pairs = arguments.iter().zip(&inputs).chain(yielded.iter().zip(&results));
    pairs.try_for_each(|(whole, share)| {
        op.require(
            distributes(whole.ty, share.ty, size) != Some(false),
            format_args!("cannot spread `{}` over {size} lanes as `{}`", whole.ty, share.ty),
        )
    })
}

/// Whether each of `lanes` can hold `share` of `whole`: all of it, or an equal part.
fn distributes(whole: Type<'_>, share: Type<'_>, lanes: i64) -> Option<bool> {
    if whole.same(share)? {
        return Some(true);
    } else if !whole.is_vector() || !share.is_vector() || whole.rank() != share.rank() {
        return Some(false);
    }
    let mut parts = 1i64;
    for (&whole, &share) in whole.shape()?.iter().zip(share.shape()?) {
        if whole.checked_rem(share)? != 0 {
            return Some(false);
        }
        parts = parts.checked_mul(whole / share)?;
    }
    Some(parts == lanes && whole.element()?.same(share.element()?)?)
}
