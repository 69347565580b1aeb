//! The `acc` dialect.

mod data;
mod directives;
mod verify;

use super::prelude::*;

pub const MODULE: Module =
    Module { name: "acc", directive: directives::find, verify: verify::find, ..Module::EMPTY };
