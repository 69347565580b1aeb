//! The `emitc` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "emitc", ..Module::EMPTY };
