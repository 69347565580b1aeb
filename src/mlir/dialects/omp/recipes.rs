//! The ops that declare how to reduce or privatize a type, and the clauses that refer to them.

use crate::ir::{Attr, Type};
use crate::mlir::checks;
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::Lookup;
use shapes::recipes::{all_of_type, arguments, yields};

fn has(op: Op<'_>, region: &str) -> bool {
    op.region(region).is_some_and(|region| !region.is_empty())
}

/// The region must have `count` arguments, all of the type `ty`.
fn takes(op: Op<'_>, region: &str, count: usize, ty: Type<'_>) -> Option<()> {
    let arguments = arguments(op, region)?;
    op.require_count(&format!("`{region}` argument"), arguments.len(), count)?;
    all_of_type(op, region, &arguments, ty)
}

pub fn reduction(op: Op<'_>) -> Option<()> {
    let ty = op.attr("type")?.as_type()?;
    takes(op, "initializerRegion", 1 + usize::from(has(op, "allocRegion")), ty)?;
    takes(op, "reductionRegion", 2, ty)?;
    for region in ["allocRegion", "initializerRegion", "reductionRegion"] {
        yields(op, region, "omp.yield", ty)?;
    }
    if has(op, "atomicReductionRegion") {
        let first = arguments(op, "atomicReductionRegion")?.first().map_or(ty, |first| first.ty);
        takes(op, "atomicReductionRegion", 2, first)?;
    }
    if has(op, "cleanupRegion") { takes(op, "cleanupRegion", 1, ty) } else { Some(()) }
}

/// The regions work on one type, which need not be the one that is privatized.
pub fn privatizer(op: Op<'_>) -> Option<()> {
    let regions = [("init_region", 2), ("copy_region", 2), ("dealloc_region", 1)];
    let mut common = None;
    for (region, count) in regions.into_iter().filter(|(region, _)| has(op, region)) {
        let first = arguments(op, region)?.first().map(|first| first.ty);
        let ty = *common.get_or_insert(first.unwrap_or(op.context().ty(TypeId::UNKNOWN)));
        takes(op, region, count, ty)?;
        if count == 2 {
            yields(op, region, "omp.yield", ty)?;
        }
    }
    let is_first_private = op.attr("data_sharing_type")?.enum_value()? == 1;
    match (is_first_private, has(op, "copy_region")) {
        (true, false) => op.fail("is `firstprivate`, so it needs a `copy` region"),
        (false, true) => op.fail("is `private`, so it cannot have a `copy` region"),
        _ => Some(()),
    }
}

/// The list `{stem}_syms` must have one of the ops `wanted` for each operand in `{stem}_vars`.
pub fn references(op: Op<'_>, stem: &str, wanted: &[&str]) -> Option<()> {
    let Some(symbols) = op.attr(&format!("{stem}_syms")) else { return Some(()) };
    let variables = op.group(&format!("{stem}_vars"));
    if variables.is_empty() {
        return Some(());
    }
    op.require_count(&format!("`{stem}` symbol"), symbols.length()?, variables.len())?;
    symbols.items()?.try_for_each(|symbol| reference(op, symbol, wanted))
}

fn reference(op: Op<'_>, symbol: Attr<'_>, wanted: &[&str]) -> Option<()> {
    match op.find_symbol(symbol.symbol_path()?) {
        Lookup::Missing => op.fail_as(
            &checks::UNDEFINED_SYMBOL,
            op.span(),
            format_args!("undefined symbol `{symbol}`"),
        ),
        Lookup::Found(found) if found.info.is_some() && !wanted.contains(&found.name()) => {
            let message = format!("needs `{symbol}` to be a `{}`", wanted.join("` or `"));
            op.fail_with(message, found.span(), "defined here")
        }
        _ => Some(()),
    }
}
