//! The `sparse_tensor` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "sparse_tensor", ..Module::EMPTY };
