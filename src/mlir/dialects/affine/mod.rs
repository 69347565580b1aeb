//! The `affine` dialect.

mod dma;
mod scope;
mod syntax;
mod verify;

use super::prelude::*;

pub const MODULE: Module = Module {
    name: "affine",
    syntax: syntax::syntax,
    verify: verify::verify,
    native_ops: &[("dma_start", dma::start), ("dma_wait", dma::wait)],
    ..Module::EMPTY
};
