//! The `tosa` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "tosa", ..Module::EMPTY };
