//! The kinds of `arith`'s `AtomicRMWKind`.

use crate::ir::Attr;

/// In the order of their numbers.
pub const KINDS: [&str; 16] = [
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf",
    "mins", "minu", "mulf", "muli", "ori", "xori",
];

pub fn kind(attr: Attr<'_>) -> Option<&'static str> {
    KINDS.get(usize::try_from(attr.enum_value()?).ok()?).copied()
}
