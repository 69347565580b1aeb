//! The `wasmssa` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "wasmssa", ..Module::EMPTY };
