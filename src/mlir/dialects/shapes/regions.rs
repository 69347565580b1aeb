//! Values that flow out of regions.

use crate::base::count;
use crate::mlir::dialects::prelude::*;
use crate::mlir::language::Traits;
use crate::mlir::view::{Region, Value};

/// The `terminator` at the end of `region`, written or implicit, must pass values of the types of
/// `targets`, which are results of `op`. Any other ending is left to other checks.
pub fn yields<'a>(
    op: Op<'a>,
    region: Region<'a>,
    terminator: &str,
    targets: &[Value<'a>],
) -> Option<()> {
    let last = region.last_statement();
    if let Some(last) = last.filter(|last| last.is(terminator)) {
        let Some(last) = last.strict() else { return Some(()) };
        return op.require_types(
            "result",
            targets,
            types_of(&last.operands()),
            (format_args!("its `{terminator}`"), last.span()),
        );
    }
    if !targets.is_empty() && is_left_open(region) {
        let message = format_args!(
            "has {}, so its region must end with `{terminator}`",
            count(targets.len(), "result")
        );
        return op.fail_with(message, region.span(), "this region");
    }
    Some(())
}

/// Whether the region is known to end with a terminator that is not written, and passes nothing.
pub fn is_left_open(region: Region<'_>) -> bool {
    let is_open = |last: Op<'_>| {
        last.data.is_label() || last.strict().is_some() && !last.has(Traits::TERMINATOR)
    };
    region.has_implicit_terminator() && region.last_statement().is_none_or(is_open)
}
