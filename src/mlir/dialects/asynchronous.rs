//! The `async` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "async", ..Module::EMPTY };
