//! The `smt` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "smt", ..Module::EMPTY };
