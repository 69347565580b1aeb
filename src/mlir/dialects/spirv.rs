//! The `spirv` dialect.

use super::prelude::*;

pub const MODULE: Module =
    Module { name: "spirv", unknown_ops: UnknownOps::Generic, ..Module::EMPTY };
