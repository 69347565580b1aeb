//! `vector.transfer_read` and `vector.transfer_write`.

use rustc_hash::FxHashSet;

use super::axes::{Axes, Axis, axes, row_bits, vector_of};
use super::memory::require_indices;
use crate::ir::{AffineExpr, AffineMap, Type};
use crate::mlir::dialects::prelude::*;
use shapes::iterators::may_simplify;

/// The dimensions of `vector` that the base's elements, which may be vectors, do not cover.
pub fn outer_rank(base: Type<'_>, vector: Type<'_>) -> Option<usize> {
    let element = base.element()?.known()?;
    vector.rank()?.checked_sub(element.rank().filter(|_| element.is_vector()).unwrap_or(0))
}

/// The map from `rank` dimensions to the last `kept` of them.
pub fn innermost(rank: usize, kept: usize) -> AffineMap {
    let results = (rank - kept..rank).map(|dim| AffineExpr::Dim(dim as u32)).collect();
    AffineMap { dims: rank as u32, symbols: 0, results }
}

/// A mask has the dimensions that are not broadcast, in the order that they have in the base.
pub fn mask_type<'a>(vector: Type<'a>, map: &AffineMap) -> Option<Type<'a>> {
    let axes = axes(vector).filter(|axes| axes.len() == map.results.len())?;
    let mut read = Vec::new();
    for (result, axis) in map.results.iter().zip(axes) {
        match result {
            AffineExpr::Dim(dim) => read.push((*dim, axis)),
            AffineExpr::Constant(_) => {}
            _ => return None,
        }
    }
    read.sort_by_key(|&(dim, _)| dim);
    let mut axes: Axes = read.into_iter().map(|(_, axis)| axis).collect();
    if axes.is_empty() {
        axes.push(Axis::UNIT);
    }
    Some(vector_of(vector.context, &axes, TypeId::I1))
}

pub fn read(op: Op<'_>) -> Option<()> {
    transfer(op, op.ty("vector")?, true)?;
    op.require_type("its padding", op.ty("padding")?, op.ty("base")?.element()?)
}

pub fn write(op: Op<'_>) -> Option<()> {
    transfer(op, op.ty("valueToStore")?, false)?;
    let base = op.get("base")?;
    let wanted = base.ty.is_tensor().then_some(base.ty.id);
    op.require_types("result", &op.results(), wanted.into_iter(), ("its base", base.span))
}

fn transfer(op: Op<'_>, vector: Type<'_>, may_broadcast: bool) -> Option<()> {
    let base = op.ty("base")?;
    require_indices(op, "indices", base)?;
    op.require(op.attr("masked").is_none(), "has no attribute `masked`; use `in_bounds`")?;
    let element = base.element()?.known()?;
    if let Some((row, unit)) = row_bits(op, vector).zip(row_bits(op, element)) {
        op.require(
            row.checked_rem(unit).is_none_or(|rest| rest == 0),
            format_args!("cannot make the rows of `{vector}` from whole `{element}` elements"),
        )?;
    }
    op.require(
        !element.is_vector() || op.get("mask").is_none(),
        "cannot have a mask if the elements of its base are vectors",
    )?;
    let Some(rank) = outer_rank(base, vector) else {
        return op.fail(format_args!("needs a vector of no lower rank than `{element}`"));
    };
    let map = op.attr("permutation_map")?.affine_map()?;
    op.require(map.symbols == 0, "needs a `permutation_map` without symbols")?;
    op.require_count("`permutation_map` result", map.results.len(), rank)?;
    op.require_count("`permutation_map` dimension", map.dims as usize, base.rank()?)?;
    if let Some(flags) = op.attr("in_bounds") {
        op.require_count("`in_bounds` flag", flags.length()?, rank)?;
    }
    permutation(op, map, may_broadcast)?;
    match op.ty("mask") {
        Some(mask) => op.require_type("its mask", mask, mask_type(vector, map)?),
        None => Some(()),
    }
}

fn permutation(op: Op<'_>, map: &AffineMap, may_broadcast: bool) -> Option<()> {
    let mut seen = FxHashSet::default();
    map.results.iter().try_for_each(|result| match result {
        AffineExpr::Dim(dim) => op.require(
            seen.insert(dim),
            format_args!("uses dimension {dim} twice in its `permutation_map`"),
        ),
        AffineExpr::Constant(0) => {
            op.require(may_broadcast, "cannot broadcast, but its `permutation_map` has a 0")
        }
        _ if may_simplify(result, map.dims) => None,
        _ => op.fail("needs each result of its `permutation_map` to be a dimension or 0"),
    })
}
