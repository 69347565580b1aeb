//! The `shape` dialect.

use super::prelude::*;

pub const MODULE: Module =
    Module { name: "shape", unknown_ops: UnknownOps::Generic, ..Module::EMPTY };
