//! The indexing maps that a user may give to products of two operands.

use super::indexing::Indexing;
use super::structured;
use crate::ir::AffineMap;
use crate::mlir::dialects::prelude::*;
use shapes::iterators::may_simplify;

/// The loops that index each of the three operands, none of them twice.
fn loops_of_operands(op: Op<'_>, indexing: &Indexing<'_>) -> Option<[Vec<u32>; 3]> {
    let loops = |(index, map): (usize, &AffineMap)| {
        let mut is_seen = vec![false; map.dims as usize];
        let mut loops = Vec::new();
        for result in &map.results {
            let dim = result.as_dim();
            if dim.is_none() && result.uses_dims() && may_simplify(result, map.dims) {
                return None;
            }
            let seen = dim.and_then(|dim| is_seen.get_mut(dim as usize));
            op.require(
                seen.is_some_and(|seen| !std::mem::replace(seen, true)),
                format_args!(
                    "needs the results of indexing map #{index} to be different dimensions, but it \
                     is `{map}`"
                ),
            )?;
            loops.extend(dim);
        }
        Some(loops)
    };
    let all = indexing.maps.iter().map(|map| &**map).enumerate().map(loops);
    all.collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn contract(op: Op<'_>) -> Option<()> {
    structured::verify(op);
    let indexing = Indexing::of(op)?;
    let mut uses = vec![[false; 3]; indexing.loops];
    for (operand, loops) in loops_of_operands(op, &indexing)?.into_iter().enumerate() {
        for dim in loops {
            uses.get_mut(dim as usize)?[operand] = true;
        }
    }
    if let Some(dim) = uses.iter().position(|&[lhs, rhs, output]| lhs != rhs && !output) {
        return op.fail(format_args!(
            "uses loop {dim} in one input alone; it must also index the other input or the output"
        ));
    }
    op.require(
        uses.contains(&[true, true, false]),
        "needs a loop to sum over, which indexes both inputs and not the output",
    )
}

/// The maps of a `matmul` may transpose an input, or leave out dimensions to broadcast it.
pub fn matmul(op: Op<'_>) -> Option<()> {
    structured::verify(op);
    op.attr("indexing_maps")?;
    let indexing = Indexing::of(op)?;
    let (written, usual) =
        (loops_of_operands(op, &indexing)?, loops_of_operands(op, &Indexing::usual(op)?)?);
    let (summed, is_batched) = (indexing.loops as u32 - 1, indexing.loops > 3);
    for (index, (written, usual)) in written.iter().zip(&usual).enumerate() {
        let require = |holds, rule: std::fmt::Arguments<'_>| {
            op.require(holds, format_args!("needs indexing map #{index} to {rule}"))
        };
        let names = crate::ir::Listed(usual.iter().map(|dim| format!("d{dim}")));
        if index == 2 {
            return require(!is_batched || written == usual, format_args!("give `({names})`"));
        }
        require(written.iter().all(|dim| usual.contains(dim)), format_args!("use only {names}"))?;
        require(written.contains(&summed), format_args!("use d{summed}, the loop that it sums"))?;
        if is_batched && written.len() == usual.len() {
            require(written[0] == usual[0], format_args!("start with d0, the batch"))?;
        } else if is_batched {
            let mut rest = usual.iter();
            let is_in_order = written.iter().all(|dim| rest.any(|other| other == dim));
            require(is_in_order, format_args!("keep the order {names}, since it broadcasts"))?;
        }
    }
    Some(())
}
