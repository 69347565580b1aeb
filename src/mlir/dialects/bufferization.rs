//! The `bufferization` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "bufferization", ..Module::EMPTY };
