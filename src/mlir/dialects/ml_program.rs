//! The `ml_program` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "ml_program", ..Module::EMPTY };
