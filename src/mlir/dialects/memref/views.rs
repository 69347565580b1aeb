//! The rules of the ops that give another view of the same memory.

use std::ops::Range;

use crate::ir::{Container, DYNAMIC, Dims, Shape, Shaped, Size, Type, TypeKind};
use crate::mlir::dialects::prelude::*;
use shapes::layout::{self, Strided, may_be_equal, plus, times};
use shapes::slices::Slice;
use shapes::{reassociation, shaped};

pub fn verify(op: &str) -> Option<Verify> {
    Some(match op {
        "cast" => cast,
        "collapse_shape" => collapse_shape,
        "expand_shape" => expand_shape,
        "extract_strided_metadata" => extract_strided_metadata,
        "memory_space_cast" => |op| {
            let (from, to) = (op.ty("source")?, op.ty("dest")?);
            let same_layout =
                op.context().same_optional_attr(from.shaped()?.layout, to.shaped()?.layout);
            op.require(
                from.shape() == to.shape() && same_layout != Some(false),
                format_args!("can change only the memory space, not `{from}` to `{to}`"),
            )
        },
        "reinterpret_cast" => reinterpret_cast,
        "reshape" => |op| {
            let (source, result) = (op.ty("source")?, op.ty("result")?);
            shaped::keeps_element(op, source, result)?;
            require_identity(op, source)?;
            require_identity(op, result)?;
            shaped::reshapes_to_rank(op)
        },
        "subview" => subview,
        "transpose" => transpose,
        "view" => |op| {
            let (source, result) = (op.ty("source")?, op.results().first()?.ty);
            require_identity(op, source)?;
            require_identity(op, result)?;
            shaped::keeps_memory_space(op, source, result)?;
            shaped::sizes_result(op, "sizes")
        },
        _ => return None,
    })
}

pub fn require_identity(op: Op<'_>, ty: Type<'_>) -> Option<()> {
    op.require(
        layout::is_identity(ty) != Some(false),
        format_args!("needs `{ty}` to have the default layout"),
    )
}

fn require_strided(op: Op<'_>, ty: Type<'_>) -> Option<()> {
    op.require(
        layout::is_strided(ty) != Some(false),
        format_args!("needs `{ty}` to have a strided layout"),
    )
}

fn require_layout(op: Op<'_>, holds: bool, wanted: &Strided, result: Type<'_>) -> Option<()> {
    op.require(holds, format_args!("gives the layout `{wanted}`, but its result is `{result}`"))
}

fn keeps_storage(op: Op<'_>, from: Type<'_>, to: Type<'_>) -> Option<()> {
    shaped::keeps_element(op, from, to)?;
    shaped::keeps_memory_space(op, from, to)
}

fn cast(op: Op<'_>) -> Option<()> {
    let (from, to) = (op.ty("source")?, op.ty("dest")?);
    keeps_storage(op, from, to)?;
    op.require(from.rank().or(to.rank()).is_some(), "cannot cast between two unranked memrefs")?;
    from.rank().and(to.rank())?;
    if op.context().same_optional_attr(from.shaped()?.layout, to.shaped()?.layout)? {
        return Some(());
    }
    require_strided(op, from)?;
    require_strided(op, to)?;
    let (a, b) = (layout::strided(from)?, layout::strided(to)?);
    let mut strides = a.strides.iter().zip(&b.strides);
    op.require(
        may_be_equal(a.offset, b.offset) && strides.all(|(&a, &b)| may_be_equal(a, b)),
        format_args!("cannot change the layout, from `{a}` to `{b}`"),
    )
}

fn extract_strided_metadata(op: Op<'_>) -> Option<()> {
    let source = op.ty("source")?;
    let (element, memory_space) = source.shaped().map(|ty| (ty.element, ty.memory_space))?;
    let base = Shaped { memory_space, ..Shaped::new(Container::MemRef, &[], element) };
    let mut wanted = vec![TypeId::INDEX; 2 + 2 * source.rank()?];
    wanted[0] = op.context().make_type(TypeKind::Shaped(base)).id;
    let source = (format_args!("`{source}`"), op.span());
    op.require_types("result", &op.results(), wanted.into_iter(), source)
}

fn reinterpret_cast(op: Op<'_>) -> Option<()> {
    let (source, result) = (op.ty("source")?, op.ty("result")?);
    let slice = Slice::of(op, 1, result.rank()?)?;
    keeps_storage(op, source, result)?;
    let agree = |noun, given: &[i64], declared: &[i64]| {
        let mut pairs = given.iter().zip(declared);
        match pairs.find(|&(given, declared)| *declared != DYNAMIC && declared != given) {
            Some((&given, declared)) => op.fail(format_args!(
                "is given the {noun} {}, but `{result}` has {declared}",
                Size(given)
            )),
            None => Some(()),
        }
    };
    agree("size", &slice.sizes, result.shape()?)?;
    let declared = layout::strided(result)?;
    agree("offset", &slice.offsets, &[declared.offset])?;
    agree("stride", &slice.strides, &declared.strides)
}

fn subview(op: Op<'_>) -> Option<()> {
    let (source, result) = (op.ty("source")?, op.ty("result")?);
    let slice = Slice::between(op, source, result)?;
    shaped::keeps_memory_space(op, source, result)?;
    require_strided(op, source)?;
    require_strided(op, result)?;
    let (base, found) = (layout::strided(source)?, layout::strided(result)?);
    let scaled = |list: &[i64]| -> Dims {
        list.iter().zip(&base.strides).map(|(&item, &stride)| times(item, stride)).collect()
    };
    let wanted = Strided {
        strides: scaled(&slice.strides),
        offset: scaled(&slice.offsets).into_iter().fold(base.offset, plus),
    };
    let holds = wanted.offset == found.offset
        && drops_unit_strides(&slice.sizes, &wanted.strides, &found.strides)?;
    require_layout(op, holds, &wanted, result)
}

/// Whether `kept` is `strides` without those of some dimensions of size 1.
fn drops_unit_strides(sizes: &[i64], strides: &[i64], kept: &[i64]) -> Option<bool> {
    let end = 1u64.checked_shl(kept.len().try_into().ok()?)?;
    // Bit `n` is set if the dimensions so far can account for the first `n` of `kept`.
    let mut matched = 1u64;
    for (&size, stride) in sizes.iter().zip(strides) {
        let equal = kept.iter().rev().fold(0, |bits, other| bits << 1 | u64::from(other == stride));
        matched = (matched & equal) << 1 | if size == 1 { matched } else { 0 };
    }
    Some(matched & end != 0)
}

fn transpose(op: Op<'_>) -> Option<()> {
    let (source, result) = (op.ty("in")?, op.results().first()?.ty);
    let (map, shape) = (op.attr("permutation")?.affine_map()?, source.shape()?);
    let order: Vec<_> =
        map.results.iter().map(|expr| Some(expr.as_dim()? as usize)).collect::<Option<_>>()?;
    let mut sorted = order.clone();
    sorted.sort_unstable();
    op.require(
        map.dims as usize == shape.len() && sorted.into_iter().eq(0..shape.len()),
        format_args!("needs a permutation of the dimensions of `{source}`"),
    )?;
    let permuted = |list: &[i64]| -> Option<Dims> {
        order.iter().map(|&dimension| list.get(dimension).copied()).collect()
    };
    let sizes = permuted(shape)?;
    op.require(
        result.shape()? == &sizes[..],
        format_args!("gives the shape {}, but its result is `{result}`", Shape(&sizes)),
    )?;
    keeps_storage(op, source, result)?;
    let base = layout::strided(source)?;
    let wanted = Strided { strides: permuted(&base.strides)?, ..base };
    // In one dimension, MLIR does not take the default layout for `strided<[1]>`.
    let is_spelled_out = shape.len() != 1 || result.shaped()?.layout.is_some();
    require_layout(op, is_spelled_out && wanted == layout::strided(result)?, &wanted, result)
}

fn expand_shape(op: Op<'_>) -> Option<()> {
    let (source, result) = (op.ty("src")?, op.ty("result")?);
    let (groups, shape) = (groups(op, source, result)?, result.shape()?);
    let sizes = reassociation::output_shape(op)?;
    op.require(
        shape
            .iter()
            .zip(&sizes)
            .all(|(&declared, &given)| declared == given || declared == DYNAMIC),
        format_args!("has the output shape {}, but its result is `{result}`", Shape(&sizes)),
    )?;
    reshapes_layout(op, source, result, |base| {
        let mut strides = Dims::from_elem(1, shape.len());
        for (group, mut stride) in groups.into_iter().zip(base.iter().copied()) {
            for dimension in group.rev() {
                strides[dimension] = stride;
                stride = times(stride, shape[dimension]);
            }
        }
        Some(strides)
    })
}

fn collapse_shape(op: Op<'_>) -> Option<()> {
    let (source, result) = (op.ty("src")?, op.ty("result")?);
    let (groups, shape) = (groups(op, result, source)?, source.shape()?);
    reshapes_layout(op, source, result, |base| {
        let joined = |group: Range<usize>| {
            joined_stride(op, source, shape.get(group.clone())?, base.get(group)?)
        };
        groups.into_iter().map(joined).collect()
    })
}

/// The stride of one dimension made of several, which must be contiguous.
fn joined_stride(op: Op<'_>, source: Type<'_>, sizes: &[i64], strides: &[i64]) -> Option<i64> {
    // The strides of dimensions of size 1 mean nothing.
    let inner = sizes.iter().rposition(|&size| size != 1).unwrap_or(0);
    let joined =
        if inner > 0 && sizes[inner] == DYNAMIC { DYNAMIC } else { *strides.get(inner)? };
    let mut span = joined;
    for (pair, &stride) in sizes.windows(2).zip(strides).rev() {
        span = times(span, pair[1]);
        op.require(
            pair[0] == 1 || may_be_equal(span, stride),
            format_args!("cannot join dimensions of `{source}` that are not contiguous"),
        )?;
    }
    Some(joined)
}

fn groups(op: Op<'_>, collapsed: Type<'_>, expanded: Type<'_>) -> Option<Vec<Range<usize>>> {
    let groups = reassociation::groups(op, collapsed, expanded)?;
    op.require(
        !groups.is_empty() || expanded.shape()?.iter().all(|&size| size == 1),
        format_args!("needs every size of `{expanded}` to be 1, as `{collapsed}` has one element"),
    )?;
    shaped::keeps_memory_space(op, op.ty("src")?, op.ty("result")?)?;
    Some(groups)
}

/// The default layout stays so. Any other has to become the `strided` layout that `reshape` gives.
fn reshapes_layout(
    op: Op<'_>,
    source: Type<'_>,
    result: Type<'_>,
    reshape: impl FnOnce(&[i64]) -> Option<Dims>,
) -> Option<()> {
    let written = result.shaped()?.layout;
    if layout::is_identity(source)? {
        let is_default = written.is_none_or(|layout| {
            op.context().attr(layout).affine_map().is_some()
                && layout::is_identity(result) != Some(false)
        });
        return op.require(is_default, format_args!("needs `{result}` to have the default layout"));
    }
    let base = layout::strided(source)?;
    let wanted = Strided { strides: reshape(&base.strides)?, offset: base.offset };
    let is_strided = written.is_some_and(|layout| op.context().attr(layout).affine_map().is_none());
    require_layout(op, is_strided && layout::strided(result)? == wanted, &wanted, result)
}
