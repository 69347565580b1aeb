//! The dialect's attributes on other ops.

use crate::mlir::dialects::prelude::*;
use crate::mlir::language::Traits;

pub const CONSUMED: &str = "transform.consumed";
pub const READ_ONLY: &str = "transform.readonly";
pub const WITH_NAMED_SEQUENCE: &str = "transform.with_named_sequence";
const SILENCE: &str = "transform.silence_tracking_failures";
const TARGET_TAG: &str = "transform.target_tag";

const ALL: [&str; 5] = [CONSUMED, READ_ONLY, SILENCE, TARGET_TAG, WITH_NAMED_SEQUENCE];

pub fn is_unknown(name: &str) -> bool {
    name.starts_with("transform.") && !ALL.contains(&name)
}

pub fn verify<'a>(op: Op<'a>, attached: Attached<'a>) -> Option<()> {
    match attached.name {
        _ if attached.is_on_argument => Some(()),
        CONSUMED | READ_ONLY | SILENCE => {
            attached.require(op, attached.value.id == AttrId::UNIT, "takes no value")
        }
        TARGET_TAG => attached.require(
            op,
            matches!(attached.value.kind(), crate::ir::AttrKind::String { .. }),
            "must be a string",
        ),
        WITH_NAMED_SEQUENCE => attached.require(
            op,
            op.info.is_none() || op.has(Traits::SYMBOL_TABLE),
            "is only for a symbol table, such as a module",
        ),
        _ => attached.refuse(op, &ALL),
    }
}
