//! The `rocdl` dialect.

use super::prelude::*;

pub const MODULE: Module =
    Module { name: "rocdl", unknown_ops: UnknownOps::Generic, ..Module::EMPTY };
