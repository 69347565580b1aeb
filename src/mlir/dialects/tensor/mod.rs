//! The `tensor` dialect.

mod gather;

use super::prelude::*;
use crate::ir::{DYNAMIC, Dims, Shape, Size};
use crate::mlir::verify::shapes_clash;
use shapes::slices::Slice;
use shapes::{layout, reassociation, shaped};

pub const MODULE: Module = Module { name: "tensor", verify, ..Module::EMPTY };

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "bitcast" => |op| {
            let (from, to) = (op.ty("source")?.element()?, op.ty("dest")?.element()?);
            op.require(
                from.width()? == to.width()?,
                format_args!("cannot change the width of the elements, from `{from}` to `{to}`"),
            )?;
            keeps_shape(op)
        },
        "cast" => |op| {
            shaped::keeps_element(op, op.ty("source")?, op.ty("dest")?)?;
            keeps_shape(op)
        },
        "collapse_shape" => {
            |op| reassociation::groups(op, op.ty("result")?, op.ty("src")?).map(drop)
        }
        "concat" => concat,
        "empty" | "splat" => |op| shaped::sizes_result(op, "dynamicSizes"),
        "expand_shape" => |op| {
            reassociation::output_shape(op)?;
            reassociation::groups(op, op.ty("src")?, op.ty("result")?).map(drop)
        },
        "extract" => |op| shaped::indexes(op, "tensor", "indices"),
        "extract_slice" => |op| Slice::between(op, op.ty("source")?, op.ty("result")?).map(drop),
        "gather" => gather::verify_gather,
        "generate" => |op| {
            shaped::sizes_result(op, "dynamicExtents")?;
            computes_elements(op)
        },
        "insert" => |op| shaped::indexes(op, "dest", "indices"),
        "insert_slice" => insert_slice,
        "pad" => pad,
        "parallel_insert_slice" => |op| {
            let parent = op.any_parent();
            op.require(
                parent.is_some_and(|parent| {
                    parent.info.is_none() || parent.has_trait("InParallelOpInterface")
                }),
                "must be directly in an op such as `scf.forall.in_parallel`",
            )?;
            insert_slice(op)
        },
        "reshape" => reshape,
        "scatter" => gather::verify_scatter,
        _ => return None,
    })
}

fn keeps_shape(op: Op<'_>) -> Option<()> {
    let (from, to) = (op.ty("source")?, op.ty("dest")?);
    op.require(
        !shapes_clash(from, to),
        format_args!("cannot change the shape, from `{from}` to `{to}`"),
    )
}

fn insert_slice(op: Op<'_>) -> Option<()> {
    Slice::between(op, op.ty("dest")?, op.ty("source")?).map(drop)
}

fn concat(op: Op<'_>) -> Option<()> {
    let (inputs, result, axis) = (op.operands(), op.ty("result")?, op.attr("dim")?.integer()?);
    op.require(!inputs.is_empty(), "needs at least one input")?;
    let rank = result.rank()?;
    op.require(
        axis < rank as i64,
        format_args!("cannot join along dimension {axis} of `{result}`"),
    )?;
    let axis = usize::try_from(axis).ok()?;
    let mut joined = Dims::from_elem(DYNAMIC, rank);
    joined[axis] = 0;
    for ty in inputs.iter().map(|input| input.ty) {
        let shape = ty.shape()?;
        op.require(shape.len() == rank, format_args!("needs inputs of rank {rank}, not `{ty}`"))?;
        shaped::keeps_element(op, ty, result)?;
        for (dimension, (known, &size)) in joined.iter_mut().zip(shape).enumerate() {
            if dimension == axis {
                *known = layout::plus(*known, size);
                continue;
            }
            op.require(
                layout::may_be_equal(*known, size),
                format_args!("has inputs of sizes {known} and {size} in dimension {dimension}"),
            )?;
            *known = size.max(*known);
        }
    }
    op.require(
        joined.iter().zip(result.shape()?).all(|(&a, &b)| layout::may_be_equal(a, b)),
        format_args!("gives the shape {}, but its result is `{result}`", Shape(&joined)),
    )
}

fn pad(op: Op<'_>) -> Option<()> {
    let (source, result) = (op.ty("source")?, op.ty("result")?);
    let (shape, padded) = (source.shape()?, result.shape()?);
    let (low, high) = (op.attr("static_low")?.integers()?, op.attr("static_high")?.integers()?);
    op.require_count("`low` amount", low.len(), shape.len())?;
    op.require_count("`high` amount", high.len(), shape.len())?;
    op.require(
        padded.len() == shape.len(),
        format_args!("cannot change the rank, from `{source}` to `{result}`"),
    )?;
    let amounts = low.iter().zip(&high).map(|(&low, &high)| layout::plus(low, high));
    for (dimension, ((&size, &found), amount)) in shape.iter().zip(padded).zip(amounts).enumerate()
    {
        let wanted = layout::plus(size, amount);
        op.require(
            wanted == found || wanted == DYNAMIC,
            format_args!(
                "pads dimension {dimension} to {wanted}, but its result has {}",
                Size(found)
            ),
        )?;
    }
    computes_elements(op)
}

/// The region takes a position in the result, and yields the element there.
fn computes_elements(op: Op<'_>) -> Option<()> {
    let (result, region) = (op.ty("result")?, op.regions().next()?);
    op.require_types(
        "region argument",
        &region.arguments()?,
        std::iter::repeat_n(TypeId::INDEX, result.rank()?),
        (format_args!("a position in `{result}`"), op.span()),
    )?;
    let last = region.last_statement();
    if shapes::regions::is_left_open(region) {
        return op.fail_with("must yield an element", region.span(), "in this region");
    }
    let yielded = last?.strict().filter(|last| last.is("tensor.yield"))?.ty("value")?;
    op.require_type("the element that it yields", yielded, result.element()?)
}

fn reshape(op: Op<'_>) -> Option<()> {
    let (source, result) = (op.ty("source")?, op.ty("result")?);
    shaped::keeps_element(op, source, result)?;
    if let (Some(from), Some(to)) = (source.element_count(), result.element_count()) {
        op.require(from == to, format_args!("cannot turn {from} elements into {to}"))?;
    }
    shaped::reshapes_to_rank(op)
}
