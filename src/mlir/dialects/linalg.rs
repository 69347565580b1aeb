//! The `linalg` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "linalg", ..Module::EMPTY };
