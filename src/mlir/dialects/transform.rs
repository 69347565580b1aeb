//! The `transform` dialect.

use super::prelude::*;

pub const MODULE: Module =
    Module { name: "transform", unknown_ops: UnknownOps::Extensions, ..Module::EMPTY };
