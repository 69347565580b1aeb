//! The `memref` dialect.

mod syntax;
mod verify;
mod views;

use super::prelude::*;

pub const MODULE: Module = Module {
    name: "memref",
    syntax: syntax::syntax,
    directive: syntax::directive,
    infer: syntax::infer,
    verify: verify::verify,
    helper: shapes::layout::helper,
    ..Module::EMPTY
};
