//! The `acc` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "acc", ..Module::EMPTY };
