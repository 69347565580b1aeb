//! The `omp` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "omp", ..Module::EMPTY };
