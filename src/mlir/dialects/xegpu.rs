//! The `xegpu` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "xegpu", ..Module::EMPTY };
