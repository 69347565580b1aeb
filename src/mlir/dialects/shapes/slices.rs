//! Ops with offsets, sizes and strides.

use super::shaped;
use crate::ir::{DYNAMIC, Dims, Shape, Type};
use crate::mlir::dialects::prelude::*;

pub struct Slice {
    pub offsets: Dims,
    pub sizes: Dims,
    pub strides: Dims,
}

impl Slice {
    /// The op's lists, which must have `offsets` offsets, and `rank` sizes and strides.
    pub fn of(op: Op<'_>, offsets: usize, rank: usize) -> Option<Self> {
        let list = |noun, integers, values, length, may_be_negative: bool| {
            let list = shaped::mixed_list(op, noun, integers, values)?;
            op.require_count(noun, list.len(), length)?;
            match list.iter().find(|&&item| item < 0 && item != DYNAMIC && !may_be_negative) {
                Some(item) => drop(op.fail(format_args!("cannot have the negative {noun} {item}"))),
                None => return Some(list),
            }
            None
        };
        Some(Self {
            offsets: list("offset", "static_offsets", "offsets", offsets, false)?,
            sizes: list("size", "static_sizes", "sizes", rank, false)?,
            strides: list("stride", "static_strides", "strides", rank, true)?,
        })
    }

    /// The op's lists, which must select `part` from within `whole`.
    pub fn between(op: Op<'_>, whole: Type<'_>, part: Type<'_>) -> Option<Self> {
        let slice = Self::of(op, whole.rank()?, whole.rank()?)?;
        op.require(
            drops_only_ones(&slice.sizes, part.shape()?),
            format_args!("has the sizes {}, which do not give `{part}`", Shape(&slice.sizes)),
        )?;
        shaped::keeps_element(op, whole, part)?;
        slice.stays_within(op, whole)?;
        Some(slice)
    }

    fn stays_within(&self, op: Op<'_>, whole: Type<'_>) -> Option<()> {
        let steps = self.sizes.iter().zip(&self.strides);
        let dimensions = whole.shape()?.iter().zip(&self.offsets).zip(steps).enumerate();
        for (dimension, ((&extent, &offset), (&size, &stride))) in dimensions {
            if extent == DYNAMIC || offset == DYNAMIC {
                continue;
            }
            let last = if size == DYNAMIC || stride == DYNAMIC {
                offset
            } else {
                offset.wrapping_add((size - 1).wrapping_mul(stride))
            };
            let reach = offset.max(last);
            op.require(
                reach < extent,
                format_args!(
                    "reaches position {reach} in dimension {dimension}, outside `{whole}`"
                ),
            )?;
        }
        Some(())
    }
}

/// Whether `reduced` is `sizes` without some of its ones.
fn drops_only_ones(sizes: &[i64], reduced: &[i64]) -> bool {
    let mut rest = reduced.iter().peekable();
    sizes.iter().all(|size| rest.next_if_eq(&size).is_some() || *size == 1) && rest.next().is_none()
}
