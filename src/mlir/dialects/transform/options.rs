//! The sizes, orders and names that steer a transformation.

use crate::base::count;
use crate::ir::{Attr, DYNAMIC, Dims};
use crate::mlir::dialects::prelude::*;
use shapes::positions;

const COPIES: [&str; 3] =
    ["bufferization.materialize_in_destination", "linalg.copy", "memref.copy"];

pub fn find(op: &str) -> Option<Verify> {
    Some(match op {
        "affine.simplify_bounded_affine_ops" => |op| {
            let values = op.group("bounded_values").len();
            op.require_count("lower bound", list(op, "lower_bounds")?.len(), values)?;
            op.require_count("upper bound", list(op, "upper_bounds")?.len(), values)
        },
        "bufferization.one_shot_bufferize" => |op| {
            one_of(op, "memcpy_op", &COPIES[1..])?;
            let is_set = |name| op.attr(name).map_or(Some(false), Attr::boolean);
            ["print_conflicts", "dump_alias_sets"].into_iter().try_for_each(|name| {
                op.require(
                    !is_set(name)? || is_set("test_analysis_only")?,
                    format_args!("can set `{name}` only with `test_analysis_only`"),
                )
            })
        },
        "gpu.map_forall_to_blocks" => |op| {
            let sizes = list(op, "grid_dims").filter(|sizes| !sizes.is_empty())?;
            op.require_count("grid size", sizes.len(), 3)
        },
        "structured.bufferize_to_allocation" => |op| {
            one_of(op, "memcpy_op", &COPIES)?;
            one_of(op, "alloc_op", &["memref.alloc", "memref.alloca"])
        },
        "structured.continuous_tile_sizes" | "structured.multitile_sizes" => |op| {
            op.require_attrs(&["dimension", "target_size"])?;
            let results = op.results();
            let first = results.first()?.ty;
            results.iter().try_for_each(|result| op.require_type("each result", result.ty, first))
        },
        "structured.fuse" => fuse,
        "structured.hoist_pad" | "structured.hoist_pad.build_packing_loop_nest" => {
            |op| order(op, "transpose")
        }
        "structured.interchange" => |op| order(op, "iterator_interchange"),
        "structured.pack_greedily" => pack_greedily,
        "structured.pack_transpose" => |op| {
            order(op, "inner_perm")?;
            order(op, "outer_perm")?;
            op.require(
                !list(op, "inner_perm")?.is_empty() || !list(op, "outer_perm")?.is_empty(),
                "needs `inner_perm` or `outer_perm`",
            )
        },
        "structured.pad" => pad,
        "structured.split" => |op| {
            op.require_attrs(&["dimension"])?;
            let is_fixed = op.attr("static_chunk_sizes")?.integer()? != DYNAMIC;
            op.require(
                is_fixed != op.get("dynamic_chunk_sizes").is_some(),
                "needs its chunk size either as a number or as a value",
            )
        },
        "structured.tile_using_for" => |op| has_loops(op, tiled_loops(&list(op, "static_sizes")?)),
        "structured.tile_using_forall" => |op| {
            let is_given =
                |packed, listed| Some(op.get(packed).is_some() || !list(op, listed)?.is_empty());
            op.require(
                is_given("packed_num_threads", "static_num_threads")?
                    || is_given("packed_tile_sizes", "static_tile_sizes")?,
                "needs `num_threads` or `tile_sizes`",
            )
        },
        "tune.knob" => |op| {
            let (selected, mut options) = (op.attr("selected")?, op.attr("options")?.items()?);
            op.require(
                options.any(|option| option.same(selected) != Some(false)),
                format_args!("selects `{selected}`, which is not among its options"),
            )
        },
        _ => return None,
    })
}

/// A list of integers, which is empty if it is left out.
fn list(op: Op<'_>, name: &str) -> Option<Dims> {
    op.attr(name).map_or(Some(Dims::new()), Attr::integers)
}

fn order(op: Op<'_>, name: &str) -> Option<()> {
    let order = list(op, name)?;
    positions::distinct(op, name, &order, order.len()).map(drop)
}

/// The string `name`, if it is there, must be one of `words`.
fn one_of(op: Op<'_>, name: &str, words: &[&str]) -> Option<()> {
    let Some(word) = op.attr(name) else { return Some(()) };
    op.require(
        words.contains(&word.string()?),
        format_args!("needs `{name}` to be \"{}\", not {word}", words.join("\" or \"")),
    )
}

/// A size of 0 leaves its loop as it is.
fn tiled_loops(sizes: &[i64]) -> usize {
    sizes.iter().filter(|&&size| size != 0).count()
}

fn has_loops(op: Op<'_>, wanted: usize) -> Option<()> {
    let found = op.group("loops").len();
    op.require(
        found == wanted,
        format_args!(
            "makes {}, but has {} for them",
            count(wanted, "loop"),
            count(found, "result")
        ),
    )
}

fn fuse(op: Op<'_>) -> Option<()> {
    let (sizes, mut order) = (list(op, "static_tile_sizes")?, list(op, "static_tile_interchange")?);
    op.require(
        order.len() <= sizes.len(),
        format_args!("reorders {} loops, but has {}", order.len(), count(sizes.len(), "tile size")),
    )?;
    order.retain(|position| *position != DYNAMIC);
    positions::distinct(op, "interchange", &order, sizes.len())?;
    has_loops(op, if op.attr("use_forall").is_some() { 1 } else { tiled_loops(&sizes) })
}

fn pack_greedily(op: Op<'_>) -> Option<()> {
    order(op, "matmul_inner_dims_order")?;
    let name = "matmul_padded_sizes_next_multiple_of";
    let (sizes, multiples) = (list(op, "static_matmul_packed_sizes")?, list(op, name)?);
    let both = |(&size, &multiple): (&i64, &i64)| size != 0 && multiple != 0;
    let position = sizes.iter().zip(&multiples).position(both)?;
    op.fail(format_args!("has both a packed size and a multiple to pad to at position {position}"))
}

fn pad(op: Op<'_>) -> Option<()> {
    op.require(
        list(op, "nofold_flags")?.iter().all(|flag| matches!(flag, 0 | 1)),
        "needs each of `nofold_flags` to be 0 or 1",
    )?;
    let (dimensions, multiples) =
        (list(op, "padding_dimensions")?, list(op, "static_pad_to_multiple_of")?);
    op.require(
        dimensions.iter().all(|&dimension| dimension >= 0),
        "cannot have a negative number in `padding_dimensions`",
    )?;
    if !multiples.is_empty() {
        op.require_count("padding dimension", dimensions.len(), multiples.len())?;
    }
    for order in op.attr("transpose_paddings").and_then(Attr::items).into_iter().flatten() {
        let order = order.integers()?;
        positions::distinct(op, "transpose_paddings", &order, order.len())?;
    }
    one_of(op, "copy_back_op", &[COPIES[0], COPIES[1], "none"])
}
