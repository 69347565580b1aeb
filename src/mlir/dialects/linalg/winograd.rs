//! The three steps of a convolution by Winograd's method. An axis whose tiles have the size 1 is
//! not transformed.

use crate::ir::{DYNAMIC, Shape, Size};
use crate::mlir::dialects::prelude::*;
use shapes::{destinations, layout};

/// The sizes along one axis that go with the op's `fmr`.
#[derive(Clone, Copy)]
struct Sizes {
    output: i64,
    filter: i64,
    tile: i64,
}

fn sizes(op: Op<'_>) -> Option<Sizes> {
    destinations::verify(op, &op.group("output"))?;
    // `F_2_3`, `F_4_3` and `F_2_5`.
    let &(output, filter) = [(2, 3), (4, 3), (2, 5)].get(op.attr("fmr")?.enum_value()? as usize)?;
    Some(Sizes { output, filter, tile: output + filter - 1 })
}

fn gives(op: Op<'_>, wanted: &[i64]) -> Option<()> {
    let output = op.ty("output")?;
    op.require(
        output.shape()?.iter().zip(wanted).all(|(&a, &b)| layout::may_be_equal(a, b)),
        format_args!("gives the shape {}, but its output is `{output}`", Shape(wanted)),
    )
}

pub fn filter(op: Op<'_>) -> Option<()> {
    let (Sizes { filter, tile, .. }, ty) = (sizes(op)?, op.ty("filter")?);
    let &[features, height, width, channels] = ty.shape()? else { return None };
    op.require(
        [[filter, filter], [filter, 1], [1, filter]].contains(&[height, width]),
        format_args!(
            "needs a filter whose height and width are {filter}, or {filter} and 1, not `{ty}`"
        ),
    )?;
    let transformed = |size| if size == 1 { 1 } else { tile };
    gives(op, &[transformed(height), transformed(width), channels, features])
}

pub fn input(op: Op<'_>) -> Option<()> {
    let (Sizes { output, filter, tile }, result) = (sizes(op)?, op.ty("output")?.shape()?);
    let &[batch, height, width, channels] = op.ty("input")?.shape()? else { return None };
    let axis = |size, found| match (size, found) {
        (DYNAMIC, _) => (tile, DYNAMIC),
        (_, 1) => (1, size),
        _ => (tile, (size - (filter - 1)) / output),
    };
    let (rows, columns) = (axis(height, *result.first()?), axis(width, *result.get(1)?));
    gives(op, &[rows.0, columns.0, rows.1, columns.1, batch, channels])
}

pub fn output(op: Op<'_>) -> Option<()> {
    let (Sizes { output, tile, .. }, value) = (sizes(op)?, op.ty("value")?);
    let &[height, width, rows, columns, batch, features] = value.shape()? else { return None };
    let axis = |size, tiles| match (size, tiles) {
        (DYNAMIC, _) | (_, DYNAMIC) => Some(DYNAMIC),
        (1, _) => Some(tiles),
        _ => op
            .require(
                size == tile,
                format_args!("needs tiles of size {tile} or 1, not {}", Size(size)),
            )
            .map(|()| layout::times(output, tiles)),
    };
    gives(op, &[batch, axis(height, rows)?, axis(width, columns)?, features])
}
