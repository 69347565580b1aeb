//! The `amdgpu` dialect.

use super::prelude::*;

pub const MODULE: Module = Module { name: "amdgpu", ..Module::EMPTY };
