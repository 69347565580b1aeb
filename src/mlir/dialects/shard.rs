//! The `shard` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "shard", ..Module::EMPTY };
