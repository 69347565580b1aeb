//! The rules of all structured ops, which run a body of scalar ops in a nest of loops.

use super::indexing::Indexing;
use super::{mnemonic, scalars};
use crate::base::count;
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, Type};
use crate::mlir::checks;
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::{Value, Values};
use crate::registry::Slot;
use shapes::{destinations, iterators};

/// Those in `ins`, and those in `outs`.
pub fn operands(op: Op<'_>) -> (Values<'_>, Values<'_>) {
    (op.slot_values(Slot::Operand(0)), op.slot_values(Slot::Operand(1)))
}

/// Whether the loops go through the elements of such an operand. Any other is one scalar, even a
/// vector.
fn is_indexed(ty: Type<'_>) -> bool {
    ty.rank().is_some() && !ty.is_vector()
}

/// The type that the body sees of an operand.
pub fn scalar(ty: Type<'_>) -> Type<'_> {
    if is_indexed(ty) { ty.element_or_self() } else { ty }
}

/// How many subscripts an operand takes.
pub fn rank(ty: Type<'_>) -> Option<usize> {
    ty.known().filter(|ty| ty.dialect_name().is_none())?;
    if ty.is_tensor() || ty.is_memref() { ty.rank() } else { Some(0) }
}

pub fn verify(op: Op<'_>) -> Option<()> {
    // Each reports on its own, so that what is unknown to one does not stop the other.
    verify_operands(op);
    verify_loops(op, &Indexing::of(op)?)
}

/// The rules that do not depend on the indexing maps.
pub fn verify_operands(op: Op<'_>) -> Option<()> {
    scalars::verify(op);
    let operands = op.operands();
    destinations::verify(op, &self::operands(op).1)?;
    let find = |test: fn(Type<'_>) -> bool| operands.iter().find(|value| test(value.ty));
    match (find(|ty| ty.is_tensor()), find(|ty| ty.is_memref())) {
        (Some(tensor), Some(memref)) => op.fail(format_args!(
            "works on tensors or on memrefs, but has both `{}` and `{}`",
            tensor.ty, memref.ty
        ))?,
        (None, None) if !operands.is_empty() => {
            operands.iter().try_for_each(|value| rank(value.ty).map(drop))?;
            op.fail("needs a tensor or a memref among its operands")?
        }
        _ => {}
    }
    let region = op.regions().next()?;
    op.require(!region.is_empty(), "needs a body")?;
    op.require_types(
        "region argument",
        &region.arguments()?,
        operands.iter().map(|value| scalar(value.ty).id),
        ("taking an element of each operand", op.span()),
    )
}

pub fn verify_loops(op: Op<'_>, Indexing { loops, maps }: &Indexing<'_>) -> Option<()> {
    let operands = op.operands();
    op.require(
        maps.len() == operands.len(),
        format_args!(
            "has {}, but {}",
            count(operands.len(), "operand"),
            count(maps.len(), "indexing map")
        ),
    )?;
    let indexed = || operands.iter().zip(maps.iter().map(|map| &**map)).enumerate();
    for (index, (operand, map)) in indexed() {
        fits_operand(op, index, operand, map, *loops)?;
    }
    let is_unclear = |result: &AffineExpr| {
        result.as_dim().is_none()
            && result.uses_dims()
            && iterators::may_simplify(result, *loops as u32)
    };
    let are_written = op.attr("indexing_maps").is_some();
    if are_written && maps.iter().flat_map(|map| &map.results).any(is_unclear) {
        return None;
    }
    // A loop is as long as the first dimension that it indexes on its own.
    let mut lengths = vec![None; *loops];
    for (_, (operand, map)) in indexed() {
        for (result, &size) in map.results.iter().zip(operand.ty.shape().unwrap_or_default()) {
            if let Some(dim) = result.as_dim() {
                lengths.get_mut(dim as usize)?.get_or_insert((size, operand));
            }
        }
    }
    if let Some(dim) = lengths.iter().position(Option::is_none) {
        return op.fail(format_args!(
            "cannot tell the length of loop {dim}, since no indexing map has it alone as a result"
        ));
    }
    let lengths: Vec<_> = lengths.into_iter().flatten().collect();
    // MLIR compares no sizes at all if the length of any loop is dynamic.
    let last = lengths.iter().map(|&(size, _)| (size != DYNAMIC).then(|| size - 1));
    let corners = [vec![0; *loops], last.collect::<Option<_>>()?];
    indexed().try_for_each(|(index, (operand, map))| {
        stays_within(op, index, operand, map, &lengths, &corners)
    })
}

fn fits_operand(
    op: Op<'_>,
    index: usize,
    operand: &Value<'_>,
    map: &AffineMap,
    loops: usize,
) -> Option<()> {
    op.require(map.symbols == 0, format_args!("cannot have symbols in indexing map #{index}"))?;
    op.require(
        map.dims as usize == loops,
        format_args!(
            "has {}, but indexing map #{index} takes {}",
            count(loops, "loop"),
            count(map.dims as usize, "dimension")
        ),
    )?;
    let (ty, wanted) = (operand.ty, map.results.len());
    if rank(ty)? == wanted {
        return Some(());
    }
    let message = format_args!("needs operand #{index} to have rank {wanted}, but it is `{ty}`");
    op.fail_with(message, operand.span, format_args!("indexed by `{map}`"))
}

/// `corners` are the first and the last turn of the loops.
fn stays_within(
    op: Op<'_>,
    index: usize,
    operand: &Value<'_>,
    map: &AffineMap,
    lengths: &[(i64, &Value<'_>)],
    corners: &[Vec<i64>; 2],
) -> Option<()> {
    let ty = operand.ty;
    let dimensions = map.results.iter().zip(ty.shape().unwrap_or_default()).enumerate();
    for (dimension, (result, &size)) in dimensions.filter(|&(_, (_, &size))| size > 0) {
        let place = format_args!("dimension {dimension} of operand #{index}, `{ty}`");
        if let Some(&(length, source)) = result.as_dim().and_then(|dim| lengths.get(dim as usize)) {
            if length != size {
                let message =
                    format_args!("needs {place}, to be {length} to match `{}`", source.ty);
                op.fail_with(message, source.span, "this sets the length of the loop")?;
            }
            continue;
        }
        let (first, last) = (result.evaluate(&corners[0])?, result.evaluate(&corners[1])?);
        if let Some(reach) = [first, last].into_iter().find(|reach| !(0..size).contains(reach)) {
            let message = format_args!("reaches position {reach}, outside {place}");
            op.fail_with(message, operand.span, format_args!("indexed by `{map}`"))?;
        }
    }
    Some(())
}

/// The structured op whose body this is directly in.
fn holder(op: Op<'_>) -> Option<Op<'_>> {
    let parent = op.any_parent();
    if let Some(parent) = parent {
        parent.strict()?.info?;
    }
    if parent.is_none_or(|parent| !parent.has_trait("LinalgOp")) {
        let found = parent.map_or("builtin.module", Op::name);
        let message = format_args!(
            "`{}` must be directly in a structured op such as `linalg.generic`, but it is in \
             `{found}`",
            op.name()
        );
        op.fail_as(&checks::WRONG_PARENT, op.span(), message)?;
    }
    // Which operands of another dialect's op are outputs is known only to its C++.
    parent.filter(|&parent| !mnemonic(parent).is_empty())
}

pub fn yields(op: Op<'_>) -> Option<()> {
    let parent = holder(op)?;
    let (_, outputs) = operands(parent);
    op.require_types(
        "operand",
        &op.operands(),
        outputs.iter().map(|output| scalar(output.ty).id),
        (
            format_args!("the `outs` of `{}`", parent.name()),
            outputs.first().map_or(parent.span(), |first| first.span),
        ),
    )
}

pub fn index(op: Op<'_>) -> Option<()> {
    let (parent, dim) = (holder(op)?, op.attr("dim")?.integer()?);
    let loops = match mnemonic(parent) {
        "reduce" => rank(parent.ty("inputs")?)?,
        _ => Indexing::of(parent)?.loops,
    };
    if dim < loops as i64 {
        return Some(());
    }
    let message =
        format_args!("asks for loop {dim}, but the op around it has {}", count(loops, "loop"));
    op.fail_with(message, parent.span(), "that op")
}
