//! The `gpu` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "gpu", ..Module::EMPTY };
