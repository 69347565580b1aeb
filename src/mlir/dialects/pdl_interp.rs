//! The `pdl_interp` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "pdl_interp", ..Module::EMPTY };
