//! The `llvm` dialect.

use super::prelude::*;

pub const MODULE: Module =
    Module { name: "llvm", unknown_ops: UnknownOps::Generic, ..Module::EMPTY };
