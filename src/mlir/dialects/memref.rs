//! The `memref` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "memref", ..Module::EMPTY };
