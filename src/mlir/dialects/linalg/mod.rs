//! The `linalg` dialect.

mod contraction;
mod dimensions;
mod indexing;
mod relayout;
mod scalars;
mod structured;
mod syntax;
mod winograd;

use super::prelude::*;
use crate::mlir::verify::shapes_clash;
use shapes::destinations;

/// Where MLIR keeps the indexing maps of a named op once it has worked them out.
const CACHED_MAPS: &str = "linalg.memoized_indexing_maps";

pub const MODULE: Module = Module {
    name: "linalg",
    syntax: syntax::find,
    verify,
    verify_attached: |op, attached| match attached {
        Attached { is_on_argument: true, .. } | Attached { name: CACHED_MAPS, .. } => Some(()),
        _ => attached.refuse(op, &[]),
    },
    ..Module::EMPTY
};

fn verify(op: &str, def: &OpDef) -> Option<Verify> {
    Some(match op {
        "broadcast" => dimensions::broadcast,
        "contract" => contraction::contract,
        "generic" => |op| {
            op.require_attrs(&shapes::iterators::TRAITS)?;
            structured::verify(op)
        },
        "index" => structured::index,
        "map" => dimensions::map,
        "matmul" | "batch_matmul" | "batch_reduce_matmul" => contraction::matmul,
        "pack" => relayout::pack,
        "reduce" => dimensions::reduce,
        "softmax" => softmax,
        "transpose" => dimensions::transpose,
        "unpack" => relayout::unpack,
        "winograd_filter_transform" => winograd::filter,
        "winograd_input_transform" => winograd::input,
        "winograd_output_transform" => winograd::output,
        "yield" => structured::yields,
        _ if def.implements("LinalgOp") => structured::verify,
        _ => return None,
    })
}

/// The name of one of the dialect's ops, without `linalg.`.
fn mnemonic<'a>(op: Op<'a>) -> &'a str {
    op.name().strip_prefix("linalg.").unwrap_or_default()
}

fn softmax(op: Op<'_>) -> Option<()> {
    destinations::verify(op, &op.group("output"))?;
    let (input, output) = (op.ty("input")?, op.ty("output")?);
    op.require(
        !shapes_clash(input, output),
        format_args!("cannot change the shape, from `{input}` to `{output}`"),
    )?;
    let dimension = op.attr("dimension")?.integer()?;
    op.require(
        (0..input.rank()? as i64).contains(&dimension),
        format_args!("works along dimension {dimension}, which `{input}` lacks"),
    )
}
