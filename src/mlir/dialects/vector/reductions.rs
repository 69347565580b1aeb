//! Ops that combine elements: reductions, scans and products.

use super::axes::{Axes, Axis, axes, part_of, result_type, vector_of};
use crate::ir::{AffineMap, Shape, Type};
use crate::mlir::dialects::prelude::*;
use shapes::iterators::{TRAITS, may_simplify};

const REDUCTION: i64 = 1;

/// Fails unless the combining kind in the attribute `key`, if there is one, applies to `element`.
/// The `gpu` dialect numbers its kinds in the same way.
pub fn require_kind(op: Op<'_>, key: &str, element: Type<'_>) -> Option<()> {
    let is_integral = element.known()?.is_integer() || element.is_index();
    let kind = op.attr(key).map_or(Some(0), |kind| kind.enum_value())?;
    let (fits, wanted) = match kind {
        // `add` and `mul`.
        0 | 1 => (is_integral || element.is_float(), "numbers"),
        // `minnumf`, `maxnumf`, `minimumf` and `maximumf`.
        4 | 7 | 11 | 12 => (element.is_float(), "floats"),
        _ => (is_integral, "integers"),
    };
    op.require(
        fits || element.dialect_name().is_some(),
        format_args!("has a combining kind for {wanted}, but combines `{element}`"),
    )
}

pub fn reduction(op: Op<'_>) -> Option<()> {
    let source = op.ty("vector")?;
    op.require(
        source.rank()? <= 1,
        format_args!("reduces one dimension at most, but has `{source}`"),
    )?;
    let result = op.ty("dest")?;
    op.require_type("its result", result, source.element()?)?;
    require_kind(op, "kind", result)
}

pub fn multi_reduction(op: Op<'_>) -> Option<()> {
    let (source, mut reduced) = (op.ty("source")?, op.attr("reduction_dims")?.integers()?);
    reduced.sort_unstable();
    let is_kept = |(dim, _): &(i64, Axis)| reduced.binary_search(dim).is_err();
    let kept: Axes = (0..).zip(axes(source)?).filter(is_kept).map(|(_, axis)| axis).collect();
    op.require_type("its result", op.ty("dest")?, part_of(source, &kept))
}

pub fn scan(op: Op<'_>) -> Option<()> {
    let (source, initial) = (op.ty("source")?, op.ty("initial_value")?);
    let dim = usize::try_from(op.attr("reduction_dim")?.integer()?).ok()?;
    let mut wanted = source.shape()?.to_vec();
    op.require(dim < wanted.len(), format_args!("scans dimension {dim}, which `{source}` lacks"))?;
    wanted.remove(dim);
    op.require(
        initial.shape()? == wanted,
        format_args!("needs an initial value of shape {}, not `{initial}`", Shape(&wanted)),
    )?;
    require_kind(op, "kind", source.element()?)
}

pub fn outer_product(op: Op<'_>) -> Option<()> {
    let (lhs, rhs, result) = (op.ty("lhs")?, op.ty("rhs")?, result_type(op)?);
    let mut outer = Axes::new();
    for (ty, axes) in [lhs, rhs].into_iter().filter_map(|ty| Some((ty, axes(ty)?))) {
        op.require(axes.len() == 1, format_args!("needs vectors of one dimension, not `{ty}`"))?;
        outer.extend(axes);
    }
    if let [rows, columns] = outer[..] {
        op.require(
            !rows.is_scalable || columns.is_scalable,
            "can have a scalable first operand only if the second is scalable too",
        )?;
    }
    let wanted = part_of(lhs, &outer);
    if result.shape() != wanted.shape() {
        op.require_type("its result", result, wanted)?;
    }
    if let Some(accumulator) = op.ty("acc") {
        op.require_type("its accumulator", accumulator, result)?;
    }
    require_kind(op, "kind", result.element()?)
}

/// An operand of a contraction: for each of its dimensions, the iterator and the size.
type Indexed = Vec<(usize, Axis)>;

/// Pairs the dimensions of an operand with the iterators that its map gives them.
fn indexed(ty: Type<'_>, map: &AffineMap) -> Option<Indexed> {
    let axes = axes(ty).unwrap_or_default();
    map.results.iter().zip(axes).map(|(dim, axis)| Some((dim.as_dim()? as usize, axis))).collect()
}

/// The size of each iterator of a contraction.
pub fn iteration_space(op: Op<'_>) -> Option<Axes> {
    let mut space = vec![None; op.attr("iterator_types")?.length()?];
    for (name, map) in ["lhs", "rhs"].into_iter().zip(op.attr("indexing_maps")?.items()?) {
        for (dim, axis) in indexed(op.ty(name)?, map.affine_map()?)? {
            *space.get_mut(dim)? = Some(axis);
        }
    }
    space.into_iter().collect()
}

/// Checks the map of the operand `name`, and gives the operand's axis for each iterator.
fn by_iterator(
    op: Op<'_>,
    name: &str,
    map: &AffineMap,
    iterators: usize,
) -> Option<Vec<Option<Axis>>> {
    let ty = op.ty(name)?;
    let rank = ty.rank().filter(|_| ty.is_vector()).unwrap_or(0);
    let require = |holds, what: std::fmt::Arguments<'_>| {
        op.require(holds, format_args!("needs the indexing map of `{name}` to have {what}"))
    };
    require(map.symbols == 0, format_args!("no symbols"))?;
    let (dims, results) = (map.dims as usize, map.results.len());
    require(
        dims == iterators,
        format_args!("a dimension for each of {iterators} iterators, not {dims}"),
    )?;
    require(results == rank, format_args!("a result for each dimension of `{ty}`, not {results}"))?;
    let is_plain =
        map.results.iter().all(|result| result.uses_dims() && may_simplify(result, map.dims));
    require(is_plain, format_args!("only plain dimensions as results"))?;
    let mut sizes = vec![None; iterators];
    for (dim, axis) in indexed(ty, map)? {
        require(
            sizes.get_mut(dim)?.replace(axis).is_none(),
            format_args!("dimension {dim} only once"),
        )?;
    }
    Some(sizes)
}

pub fn contract(op: Op<'_>) -> Option<()> {
    op.require_attrs(&TRAITS)?;
    let element = op.ty("lhs")?.element()?;
    op.require(
        !element.is_integer() || element.is_signless_integer(),
        format_args!("needs signless integers, not `{element}`"),
    )?;
    let (maps, iterators) =
        (op.attr("indexing_maps")?.items()?, op.attr("iterator_types")?.items()?);
    op.require_count("indexing map", maps.len(), 3)?;
    let maps: Vec<_> = maps.map(|map| map.affine_map()).collect::<Option<_>>()?;
    let lhs = by_iterator(op, "lhs", maps[0], iterators.len())?;
    let rhs = by_iterator(op, "rhs", maps[1], iterators.len())?;
    by_iterator(op, "acc", maps[2], iterators.len())?;
    let (mut sizes, mut contracted) = (Vec::new(), 0);
    for (dim, ((left, right), iterator)) in lhs.into_iter().zip(rhs).zip(iterators).enumerate() {
        let Some(axis) = left.or(right) else {
            return op.fail(format_args!("uses iterator {dim} in neither `lhs` nor `rhs`"));
        };
        if let Some((left, right)) = left.zip(right) {
            op.require(
                left.size == right.size,
                format_args!("gives iterator {dim} the size {left} in `lhs`, but {right} in `rhs`"),
            )?;
            contracted += usize::from(iterator.enum_value()? == REDUCTION);
        }
        sizes.push(axis.size);
    }
    op.require(contracted > 0, "needs a `reduction` iterator that both `lhs` and `rhs` use")?;
    let (accumulator, result) = (op.ty("acc")?, result_type(op)?);
    op.require(
        result.is_vector() == (contracted < sizes.len()),
        format_args!("gives a scalar exactly if it contracts every dimension, but has `{result}`"),
    )?;
    if result.is_vector() {
        let resized = |(dim, axis): (usize, Axis)| Some(Axis { size: *sizes.get(dim)?, ..axis });
        let wanted: Axes =
            indexed(result, maps[2])?.into_iter().map(resized).collect::<Option<_>>()?;
        let wanted = vector_of(op.context(), &wanted, result.element()?.id);
        op.require_type("its result", result, wanted)?;
    }
    op.require_type("its accumulator", accumulator, result)?;
    require_kind(op, "kind", if result.is_vector() { result.element()? } else { result })
}
