//! The `irdl` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "irdl", ..Module::EMPTY };
