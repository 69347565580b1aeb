//! Lists of positions, such as dimensions of a shape.

use crate::ir::Shape;
use crate::mlir::dialects::prelude::*;

/// Fails unless `list`, which is called `name`, has only positions below `limit`, each at most
/// once. Gives whether it has each position.
pub fn distinct(op: Op<'_>, name: &str, list: &[i64], limit: usize) -> Option<Vec<bool>> {
    let mut is_listed = vec![false; limit];
    for &position in list {
        let slot = usize::try_from(position).ok().and_then(|index| is_listed.get_mut(index));
        let Some(slot) = slot else {
            op.fail(format_args!(
                "has {position} in `{name}`, where positions start at 0 and stay below {limit}"
            ));
            return None;
        };
        op.require(
            !std::mem::replace(slot, true),
            format_args!("has {position} twice in `{name}`"),
        )?;
    }
    Some(is_listed)
}

/// Fails unless `list` is an order of `length` things.
pub fn permutation(op: Op<'_>, name: &str, list: &[i64], length: usize) -> Option<()> {
    op.require(
        list.len() == length,
        format_args!("needs `{name}` to have length {length}, but it is {}", Shape(list)),
    )?;
    distinct(op, name, list, length).map(drop)
}
