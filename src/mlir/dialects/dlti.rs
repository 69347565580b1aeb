//! The `dlti` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "dlti", ..Module::EMPTY };
