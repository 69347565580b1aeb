//! Ops that move elements within and between vectors.

use super::axes::{Axes, Axis, axes, part_of, result_type, row_bits, vector_of};
use crate::base::count;
use crate::ir::{DYNAMIC, Dims, Type};
use crate::mlir::dialects::prelude::*;

/// The position that stands for a poison element.
const POISON: i64 = -1;

pub fn bitcast(op: Op<'_>) -> Option<()> {
    let (from, to) = (op.ty("source")?, op.ty("result")?);
    op.require(
        from.shape()?.iter().zip(to.shape()?).rev().skip(1).all(|(a, b)| a == b),
        format_args!("can change only the innermost dimension, but casts `{from}` to `{to}`"),
    )?;
    let (before, after) = (row_bits(op, from)?, row_bits(op, to)?);
    op.require(
        before == after,
        format_args!("must keep the bits in a row, but `{from}` has {before} and `{to}` {after}"),
    )
}

pub fn broadcast(op: Op<'_>) -> Option<()> {
    let (from, to) = (op.ty("source")?, op.ty("vector")?);
    let Some(source) = axes(from) else {
        return op.require_type("a source that is no vector", from, to.element()?);
    };
    let result = axes(to)?;
    op.require(
        source.len() <= result.len(),
        format_args!("cannot drop dimensions, from `{from}` to `{to}`"),
    )?;
    source.iter().rev().zip(result.iter().rev()).try_for_each(|(a, b)| {
        op.require(
            a == b || *a == Axis::UNIT,
            format_args!("cannot stretch a dimension of size {a} to {b}, from `{from}` to `{to}`"),
        )
    })
}

/// The last dimension of `double` must be twice that of `half`, and the rest the same.
pub fn doubles(op: Op<'_>, half: &str, double: &str) -> Option<()> {
    let (half, double) = (op.ty(half)?, op.ty(double)?);
    let mut wanted = axes(half)?;
    match wanted.last_mut() {
        Some(last) => last.size = last.size.checked_mul(2)?,
        None => wanted.push(Axis::fixed(2)),
    }
    let wanted = vector_of(op.context(), &wanted, half.element()?.id);
    op.require_type(format_args!("the interleaving of two `{half}`"), double, wanted)
}

pub fn extract(op: Op<'_>) -> Option<()> {
    let (found, wanted) = (op.ty("result")?, selected(op, op.ty("source")?)?);
    // A vector of one element can stand for the element.
    let is_lone = |ty: Type<'_>| ty.is_vector() && ty.shape() == Some(&[1]);
    if is_lone(found) && !wanted.is_vector() || is_lone(wanted) && !found.is_vector() {
        return Some(());
    }
    op.require_type("its result", found, wanted)
}

pub fn insert(op: Op<'_>) -> Option<()> {
    let (found, wanted) = (op.ty("valueToStore")?, selected(op, op.ty("dest")?)?);
    // MLIR compares only the ranks.
    let rank = |ty: Type<'_>| ty.rank().filter(|_| ty.is_vector());
    if rank(found) == rank(wanted) {
        return Some(());
    }
    op.require_type("the inserted value", found, wanted)
}

/// Checks the op's position in `vector`, and gives the type of what is there.
fn selected<'a>(op: Op<'a>, vector: Type<'a>) -> Option<Type<'a>> {
    let (position, axes) = (op.attr("static_position")?.integers()?, axes(vector)?);
    let dynamic = position.iter().filter(|&&index| index == DYNAMIC).count();
    if op.is("vector.extract") {
        op.require_count("dynamic position", op.group("dynamic_position").len(), dynamic)?;
    }
    op.require(
        position.len() <= axes.len(),
        format_args!(
            "has {}, but `{vector}` has {}",
            count(position.len(), "position"),
            count(axes.len(), "dimension")
        ),
    )?;
    for (&index, axis) in position.iter().zip(&axes) {
        op.require(
            index == DYNAMIC || (POISON..axis.size).contains(&index),
            format_args!("has the position {index}, outside a dimension of size {axis}"),
        )?;
    }
    Some(part_of(vector, &axes[position.len()..]))
}

/// The `length` strides of a slice, which can only be 1.
fn require_unit_strides(op: Op<'_>, length: usize) -> Option<()> {
    let strides = op.attr("strides")?.integers()?;
    op.require_count("stride", strides.len(), length)?;
    op.require(strides.iter().all(|&stride| stride == 1), "supports only strides of 1")
}

/// A slice of `size` elements at `offset` must lie in `axis`.
fn require_within(op: Op<'_>, offset: i64, size: i64, axis: Axis) -> Option<()> {
    op.require(
        offset >= 0 && size >= 1 && offset.saturating_add(size) <= axis.size,
        format_args!(
            "cannot fit a slice of size {size} at offset {offset} in a dimension of size {axis}"
        ),
    )
}

fn require_whole(op: Op<'_>, size: i64, axis: Axis) -> Option<()> {
    op.require(
        !axis.is_scalable || size == axis.size,
        format_args!("must cover all of the scalable dimension {axis}, but covers {size}"),
    )
}

pub fn extract_slice(op: Op<'_>) -> Option<()> {
    let (offsets, sizes) = (op.attr("offsets")?.integers()?, op.attr("sizes")?.integers()?);
    op.require_count("size", sizes.len(), offsets.len())?;
    require_unit_strides(op, offsets.len())?;
    let source = op.ty("source")?;
    let mut axes = axes(source)?;
    op.require(
        offsets.len() <= axes.len(),
        format_args!("has more offsets than `{source}` has dimensions"),
    )?;
    for ((&offset, &size), axis) in offsets.iter().zip(&sizes).zip(&mut axes) {
        require_within(op, offset, size, *axis)?;
        require_whole(op, size, *axis)?;
        axis.size = size;
    }
    op.require_type("its result", result_type(op)?, part_of(source, &axes))
}

pub fn insert_slice(op: Op<'_>) -> Option<()> {
    let (slice_type, dest_type) = (op.ty("valueToStore")?, op.ty("dest")?);
    let (slice, dest) = (axes(slice_type)?, axes(dest_type)?);
    let offsets = op.attr("offsets")?.integers()?;
    op.require_count("offset", offsets.len(), dest.len())?;
    require_unit_strides(op, slice.len())?;
    let Some(leading) = dest.len().checked_sub(slice.len()) else {
        return op.fail(format_args!(
            "cannot insert `{slice_type}` into the lower-ranked `{dest_type}`"
        ));
    };
    for (index, (&offset, &axis)) in offsets.iter().zip(&dest).enumerate() {
        let own = index.checked_sub(leading).map(|index| slice[index]);
        require_within(op, offset, own.map_or(1, |own| own.size), axis)?;
        let Some(own) = own else { continue };
        op.require(
            own.is_scalable == axis.is_scalable,
            format_args!(
                "needs `{slice_type}` and `{dest_type}` to be scalable in the same dimensions"
            ),
        )?;
        require_whole(op, own.size, axis)?;
    }
    Some(())
}

pub fn shape_cast(op: Op<'_>) -> Option<()> {
    let (from, to) = (op.ty("source")?, op.ty("result")?);
    let keeps = |what: &str, holds: bool| {
        op.require(holds, format_args!("cannot change the {what}, from `{from}` to `{to}`"))
    };
    shapes::shaped::keeps_element(op, from, to)?;
    keeps("number of elements", from.element_count()? == to.element_count()?)?;
    let (before, after) = (from.shaped()?.scalable, to.shaped()?.scalable);
    keeps("number of scalable dimensions", before.count_ones() == after.count_ones())
}

/// The result of picking `length` rows from vectors like `source`.
pub fn shuffled(source: Type<'_>, length: usize) -> Option<Type<'_>> {
    let mut axes = axes(source).filter(|_| length > 0)?;
    axes.resize(axes.len().max(1), Axis::UNIT);
    axes[0] = Axis::fixed(length as i64);
    Some(part_of(source, &axes))
}

pub fn shuffle(op: Op<'_>) -> Option<()> {
    let (first, second, mask) = (op.ty("v1")?, op.ty("v2")?, op.attr("mask")?.integers()?);
    let (a, b) = (first.shape()?, second.shape()?);
    op.require(
        a.get(1..) == b.get(1..),
        format_args!("needs `{first}` and `{second}` to differ only in their first dimension"),
    )?;
    op.require(!mask.is_empty(), "needs a mask that is not empty")?;
    let rows = a.first().unwrap_or(&1).saturating_add(*b.first().unwrap_or(&1));
    if let Some(index) = mask.iter().find(|index| !(POISON..rows).contains(index)) {
        return op.fail(format_args!("has {index} in its mask, but only {rows} rows to pick from"));
    }
    op.require_type("its result", op.ty("vector")?, shuffled(first, mask.len())?)
}

pub fn transpose(op: Op<'_>) -> Option<()> {
    let (source, result) = (op.ty("vector")?, op.ty("result")?);
    let (axes, order) = (axes(source)?, op.attr("permutation")?.integers()?);
    let mut sorted = order.clone();
    sorted.sort_unstable();
    op.require(
        sorted == (0..axes.len() as i64).collect::<Dims>(),
        format_args!("needs a permutation that names each dimension of `{source}` once"),
    )?;
    let permuted: Axes = order.iter().map(|&index| axes[index as usize]).collect();
    let wanted = vector_of(op.context(), &permuted, source.element()?.id);
    // MLIR does not compare which dimensions are scalable.
    if result.shape() == wanted.shape() {
        return Some(());
    }
    op.require_type("its result", result, wanted)
}
