//! The rules of allocations, accesses and globals.

use super::views;
use crate::ir::AttrKind;
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::Value;
use shapes::{layout, shaped};

pub fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "alloc" => alloc,
        "alloca" => |op| {
            let may_be_scope =
                |outer: Op<'_>| outer.info.is_none() || outer.has_trait("AutomaticAllocationScope");
            op.require(
                op.ancestors().any(may_be_scope),
                "must be inside a function, or another op that frees what it allocates",
            )?;
            alloc(op)
        },
        "alloca_scope" => |op| {
            let region = op.regions().next()?;
            shapes::regions::yields(op, region, "memref.alloca_scope.return", &op.results())
        },
        "assume_alignment" => |op| {
            let alignment = op.attr("alignment")?.integer()?;
            op.require(
                alignment.count_ones() == 1,
                format_args!("needs an alignment that is a power of 2, not {alignment}"),
            )
        },
        "atomic_rmw" => atomic_rmw,
        "atomic_yield" => |op| {
            op.require_type("its operand", op.ty("result")?, op.parent()?.results().first()?.ty)
        },
        "distinct_objects" => |op| {
            let operands = op.operands();
            op.require(!operands.is_empty(), "needs at least one operand")?;
            let source = ("its list of operands", op.span());
            op.require_types("result", &op.results(), types_of(&operands), source)
        },
        "dma_start" => dma_start,
        "dma_wait" => |op| shaped::indexes(op, "tagMemRef", "tagIndices"),
        "generic_atomic_rmw" => generic_atomic_rmw,
        "get_global" => |op| {
            let global = op.symbol_of("name", &["memref.global"])?;
            let wanted = [global.attr("type")?.as_type()?.id].into_iter();
            let source = (op.attr("name")?, global.attr_span("sym_name"));
            op.require_types("result", &op.results(), wanted, source)
        },
        "global" => global,
        "load" | "store" | "prefetch" => |op| shaped::indexes(op, "memref", "indices"),
        "realloc" => realloc,
        _ => return views::verify(op),
    })
}

fn alloc(op: Op<'_>) -> Option<()> {
    shaped::sizes_result(op, "dynamicSizes")?;
    let wanted = layout::symbol_count(op.ty("memref")?)?;
    op.require_count("layout symbol", op.group("symbolOperands").len(), wanted)
}

fn realloc(op: Op<'_>) -> Option<()> {
    let (source, result) = (op.ty("source")?, op.results().first()?.ty);
    views::require_identity(op, source)?;
    views::require_identity(op, result)?;
    shaped::keeps_memory_space(op, source, result)?;
    shaped::keeps_element(op, source, result)?;
    shaped::sizes_result(op, "dynamicResultSize")
}

fn atomic_rmw(op: Op<'_>) -> Option<()> {
    shaped::indexes(op, "memref", "indices")?;
    let (kind, ty) = (shapes::atomic::kind(op.attr("kind")?)?, op.ty("value")?);
    let (fits, wanted) = match kind {
        // MLIR checks no type for these.
        "assign" | "maxnumf" | "minnumf" => return Some(()),
        _ if kind.ends_with('f') => (!ty.is_integer(), "a float"),
        _ => (!ty.is_float(), "an integer"),
    };
    op.require(fits, format_args!("needs {wanted} for `{kind}`, not `{ty}`"))
}

fn generic_atomic_rmw(op: Op<'_>) -> Option<()> {
    let region = op.regions().next()?;
    let source = ("the current value", op.span());
    op.require_types("region argument", &region.arguments()?, types_of(&op.results()), source)?;
    if shapes::regions::is_left_open(region) {
        op.fail_with("must yield the new value", region.span(), "in this region")?;
    }
    // The registry does not say which effects an op has.
    const EFFECTFUL: [&str; 7] = [
        "func.call",
        "memref.alloc",
        "memref.alloca",
        "memref.copy",
        "memref.dealloc",
        "memref.load",
        "memref.store",
    ];
    let inner = region.statements().find(|inner| EFFECTFUL.contains(&inner.name()))?.strict()?;
    inner.fail_with(
        "has side effects, so it cannot be part of an atomic update",
        op.span(),
        "the update",
    )
}

fn dma_start(op: Op<'_>) -> Option<()> {
    let operands = op.operands();
    let rest = access(op, "source", &operands)?;
    let rest = access(op, "destination", rest)?;
    let rest = access(op, "tag", indices(op, "the number of elements", rest, 1)?)?;
    let rest = indices(op, "the stride", rest, if rest.is_empty() { 0 } else { 2 })?;
    op.require(rest.is_empty(), "has more operands than the ranks of its memrefs allow")
}

/// Takes a memref and its subscripts from the front of `operands`.
fn access<'v, 'a>(op: Op<'a>, role: &str, operands: &'v [Value<'a>]) -> Option<&'v [Value<'a>]> {
    op.require(!operands.is_empty(), format_args!("has too few operands for its {role}"))?;
    let (ty, rest) = operands.split_first().map(|(memref, rest)| (memref.ty.known(), rest))?;
    let ty = ty?;
    op.require(
        ty.is_memref() && ty.rank().is_some(),
        format_args!("needs a ranked memref as its {role}, not `{ty}`"),
    )?;
    indices(op, format_args!("the subscripts of its {role}"), rest, ty.rank()?)
}

fn indices<'v, 'a>(
    op: Op<'a>,
    what: impl std::fmt::Display,
    operands: &'v [Value<'a>],
    count: usize,
) -> Option<&'v [Value<'a>]> {
    op.require(operands.len() >= count, format_args!("has too few operands for {what}"))?;
    let ((taken, rest), index) = (operands.split_at(count), op.context().ty(TypeId::INDEX));
    taken.iter().try_for_each(|value| op.require_type(&what, value.ty, index))?;
    Some(rest)
}

fn global(op: Op<'_>) -> Option<()> {
    let ty = op.attr("type")?.as_type()?;
    op.require(
        shaped::dynamic_count(ty.shape()?) == 0,
        format_args!("needs a memref of static shape, not `{ty}`"),
    )?;
    let value = op.attr("initial_value")?;
    match value.kind() {
        AttrKind::Unit | AttrKind::Dialect { .. } | AttrKind::Unknown => Some(()),
        AttrKind::Elements(_) => {
            let found = value.ty()?;
            op.require(
                found.shape() == ty.shape() && !found.element()?.differs(ty.element()?),
                format_args!("cannot initialise `{ty}` with `{found}`"),
            )
        }
        _ => op.fail(format_args!("needs elements as its initial value, not `{value}`")),
    }
}
