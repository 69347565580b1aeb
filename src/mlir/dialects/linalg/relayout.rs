//! `pack` and `unpack`, which cut some dimensions into tiles and put those innermost.

use crate::ir::{DYNAMIC, Dims, Shape, Type};
use crate::mlir::dialects::prelude::*;
use shapes::{layout, positions, shaped};

/// One dimension of the unpacked operand that is cut.
struct Tile {
    dimension: usize,
    /// Also known if it is the result of a constant op.
    size: Option<i64>,
    /// The number of tiles, as the packed operand has it.
    count: i64,
}

pub fn unpack(op: Op<'_>) -> Option<()> {
    tiles(op, op.ty("dest")?, op.ty("source")?).map(drop)
}

pub fn pack(op: Op<'_>) -> Option<()> {
    let source = op.ty("source")?;
    let tiles = tiles(op, source, op.ty("dest")?)?;
    if let Some(padding) = op.get("padding_value") {
        return op.require_type("its padding value", padding.ty, source.element()?);
    }
    for Tile { dimension, size, count } in tiles {
        let (whole, divisor) = (source.shape()?[dimension], size.unwrap_or(count));
        op.require(
            whole == DYNAMIC || divisor <= 0 || whole % divisor == 0,
            format_args!(
                "needs a `padding_value`, since {divisor} does not divide dimension {dimension} of \
                 `{source}`"
            ),
        )?;
    }
    Some(())
}

fn tiles(op: Op<'_>, unpacked: Type<'_>, packed: Type<'_>) -> Option<Vec<Tile>> {
    let (whole, cut) = (unpacked.shape()?, packed.shape()?);
    let sizes = shaped::mixed_list(op, "tile size", "static_inner_tiles", "inner_tiles")?;
    let dimensions = op.attr("inner_dims_pos")?.integers()?;
    positions::distinct(op, "inner_dims_pos", &dimensions, whole.len())?;
    op.require_count("tile size", sizes.len(), dimensions.len())?;
    let mut order = op.attr("outer_dims_perm").map_or(Some(Dims::new()), |attr| attr.integers())?;
    if order.is_empty() {
        order.extend(0..whole.len() as i64);
    }
    positions::permutation(op, "outer_dims_perm", &order, whole.len())?;
    op.require(
        cut.len() == whole.len() + sizes.len(),
        format_args!(
            "needs `{packed}` to have rank {}: that of `{unpacked}`, and one for each tile size",
            whole.len() + sizes.len()
        ),
    )?;
    let (outer, inner) = cut.split_at(whole.len());
    op.require(
        inner == &sizes[..],
        format_args!("needs the shape of `{packed}` to end with its tile sizes, {}", Shape(&sizes)),
    )?;
    let (mut wanted, mut found) = (Dims::from_slice(whole), Dims::from_slice(whole));
    order.iter().zip(outer).for_each(|(&dimension, &count)| found[dimension as usize] = count);
    let mut values = op.group("inner_tiles").into_iter();
    let mut tiles = Vec::new();
    for (&dimension, &written) in dimensions.iter().zip(&sizes) {
        let dimension = dimension as usize;
        let size = match written {
            DYNAMIC => values.next()?.constant().and_then(|constant| constant.integer()),
            size => Some(size),
        };
        op.require(size != Some(0), "cannot have a tile of size 0")?;
        wanted[dimension] = match (u64::try_from(whole[dimension]), u64::try_from(written)) {
            (Ok(whole), Ok(tile)) => whole.div_ceil(tile) as i64,
            _ => DYNAMIC,
        };
        tiles.push(Tile { dimension, size, count: found[dimension] });
    }
    if !wanted.iter().zip(&found).all(|(&a, &b)| layout::may_be_equal(a, b)) {
        let outer = order.iter().map(|&dimension| wanted[dimension as usize]);
        let shape: Dims = outer.chain(sizes).collect();
        op.fail(format_args!("tiles `{unpacked}` to the shape {}, not `{packed}`", Shape(&shape)))?;
    }
    Some(tiles)
}
