//! The `omp` dialect.

mod clauses;
mod loops;
mod recipes;
mod syntax;
mod verify;

use super::prelude::*;

pub const MODULE: Module = Module {
    name: "omp",
    syntax: syntax::find,
    directive: clauses::find,
    verify: verify::find,
    ..Module::EMPTY
};
