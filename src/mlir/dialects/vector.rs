//! The `vector` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "vector", ..Module::EMPTY };
