//! The `arm_sve` dialect.

use super::prelude::*;

/// Its masks have the shape of their operands, as the results of `arith`'s comparisons do.
pub const MODULE: Module =
    Module { name: "arm_sve", helper: super::arith::MODULE.helper, ..Module::EMPTY };
