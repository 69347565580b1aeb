//! The `complex` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "complex", ..Module::EMPTY };
