//! Reshapes that split or join neighbouring dimensions.

use std::ops::Range;

use super::{layout, shaped};
use crate::base::count;
use crate::ir::{DYNAMIC, Dims, Shape, Size, Type};
use crate::mlir::dialects::prelude::*;

/// For each dimension of `collapsed`, the dimensions of `expanded` that it stands for. They must
/// be what the op's `reassociation` lists, and their sizes must agree.
pub fn groups(op: Op<'_>, collapsed: Type<'_>, expanded: Type<'_>) -> Option<Vec<Range<usize>>> {
    let (joined, split, lists) =
        (collapsed.shape()?, expanded.shape()?, op.attr("reassociation")?.items()?);
    op.require(
        joined.len() <= split.len(),
        format_args!("needs `{expanded}` to have at least the rank of `{collapsed}`"),
    )?;
    op.require(
        lists.len() == joined.len(),
        format_args!(
            "needs {} of dimensions for `{collapsed}`, but has {}",
            count(joined.len(), "group"),
            lists.len()
        ),
    )?;
    let (mut groups, mut end) = (Vec::new(), 0);
    for list in lists {
        let (list, start) = (list.integers()?, end);
        end += list.len();
        op.require(
            list.iter().copied().eq(start as i64..end as i64),
            format_args!("needs the group {} to count up from {start}", Shape(&list)),
        )?;
        groups.push(start..end);
    }
    op.require(
        end == split.len() || joined.is_empty(),
        format_args!("groups {}, but `{expanded}` has {}", count(end, "dimension"), split.len()),
    )?;
    for (dimension, (&size, group)) in joined.iter().zip(&groups).enumerate() {
        let sizes = split.get(group.clone())?;
        let product = if sizes.contains(&DYNAMIC) {
            DYNAMIC
        } else {
            sizes.iter().copied().fold(1, layout::times)
        };
        op.require(
            size == product,
            format_args!(
                "needs dimension {dimension} of `{collapsed}` to be {}, the product of {}",
                Size(product),
                Shape(sizes)
            ),
        )?;
    }
    shaped::keeps_element(op, op.ty("src")?, op.ty("result")?)?;
    Some(groups)
}

/// The `output_shape` of an expansion, which must have a size for each dimension of its result.
pub fn output_shape(op: Op<'_>) -> Option<Dims> {
    let sizes = shaped::mixed_list(op, "output size", "static_output_shape", "output_shape")?;
    op.require_count("output size", sizes.len(), op.ty("result")?.rank()?)?;
    Some(sizes)
}
