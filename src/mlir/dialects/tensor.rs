//! The `tensor` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "tensor", ..Module::EMPTY };
