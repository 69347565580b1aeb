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
    let is_open = |last: Op<'_>| {
        last.data.is_label()
            || last.info.is_some() && last.strict().is_some() && !last.has(Traits::TERMINATOR)
    };
    if !targets.is_empty() && region.has_implicit_terminator() && last.is_none_or(is_open) {
        let message = format_args!(
            "has {}, so its region must end with `{terminator}`",
            count(targets.len(), "result")
        );
        return op.fail_with(message, region.span(), "this region");
    }
    Some(())
}
