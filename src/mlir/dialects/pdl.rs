//! The `pdl` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "pdl", ..Module::EMPTY };
