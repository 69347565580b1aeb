//! The `amx` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "amx", ..Module::EMPTY };
