//! The `gpu` dialect.

mod kernels;
mod matrices;
mod subgroups;
mod syntax;
mod values;

use super::prelude::*;
use crate::ir::DYNAMIC;
use crate::mlir::verify::shapes_clash;
use values::AddressSpace;

pub const MODULE: Module = Module {
    name: "gpu",
    syntax: syntax::find,
    directive: syntax::directive,
    verify,
    value: values::find,
    parameter_directive: |name| (name == "Object").then_some(values::object),
    helper: values::helper,
    ..Module::EMPTY
};

fn verify(op: &str, def: &OpDef) -> Option<Verify> {
    Some(match op {
        "func" => kernels::function,
        "return" => shapes::function::verify_return,
        "launch" => |op| token_is_named(op).and_then(|()| kernels::launch(op)),
        "launch_func" => |op| token_is_named(op).and_then(|()| kernels::launch_function(op)),
        "alloc" => alloc,
        "memcpy" => memcpy,
        "dynamic_shared_memory" => dynamic_shared_memory,
        "all_reduce" => subgroups::all_reduce,
        "rotate" => subgroups::rotate,
        "subgroup_broadcast" => subgroups::broadcast,
        "subgroup_reduce" => subgroups::reduce,
        "warp_execute_on_lane_0" => subgroups::warp,
        "subgroup_mma_compute" => matrices::compute,
        "subgroup_mma_load_matrix" => matrices::load,
        "subgroup_mma_store_matrix" => matrices::store,
        _ if def.implements("AsyncOpInterface") => token_is_named,
        _ => return None,
    })
}

/// The custom form of an `async` op must name its results.
fn token_is_named(op: Op<'_>) -> Option<()> {
    let is_unnamed = op.get("asyncToken").is_some_and(|token| token.span == op.span());
    op.require(op.is_generic() || !is_unnamed, "is `async`, so its token needs a name")
}

fn alloc(op: Op<'_>) -> Option<()> {
    token_is_named(op)?;
    shapes::shaped::sizes_result(op, "dynamicSizes")?;
    let symbols = shapes::layout::symbol_count(op.ty("memref")?)?;
    op.require_count("symbol operand", op.group("symbolOperands").len(), symbols)
}

fn memcpy(op: Op<'_>) -> Option<()> {
    token_is_named(op)?;
    let (to, from) = (op.ty("dst")?, op.ty("src")?);
    op.require(
        !from.element()?.differs(to.element()?) && !shapes_clash(from, to),
        format_args!("needs one shape and element type, but copies `{from}` to `{to}`"),
    )
}

fn dynamic_shared_memory(op: Op<'_>) -> Option<()> {
    let memref = op.ty("resultMemref")?;
    let space = memref.shaped()?.memory_space.unwrap_or(AttrId::ABSENT);
    let is_shared =
        AddressSpace::of(op.context().attr(space).known()?) == Some(AddressSpace::Workgroup);
    op.require(
        is_shared && memref.shape()?.contains(&DYNAMIC),
        format_args!("gives a `memref<?xi8, #gpu.address_space<workgroup>>`, not `{memref}`"),
    )
}
