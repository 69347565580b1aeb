//! The `affine` dialect.

use super::prelude::*;

pub const MODULE: Module =
    Module { name: "affine", native_ops: &["dma_start", "dma_wait"], ..Module::EMPTY };
