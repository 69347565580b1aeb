//! The `affine` dialect.

mod scope;
mod syntax;
mod verify;

use super::prelude::*;

pub const MODULE: Module = Module {
    name: "affine",
    syntax: syntax::syntax,
    verify: verify::verify,
    native_ops: &["dma_start", "dma_wait"],
    ..Module::EMPTY
};
