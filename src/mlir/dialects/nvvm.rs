//! The `nvvm` dialect.

use super::prelude::*;

pub const MODULE: Module =
    Module { name: "nvvm", unknown_ops: UnknownOps::Generic, ..Module::EMPTY };
