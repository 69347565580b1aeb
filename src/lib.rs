//! A language server and linter for MLIR, PDLL and TableGen.
//!
//! The modules are layers, each of which uses only those below it; see `docs/architecture.md`.

pub mod base;
pub mod cli;
pub mod format;
pub mod ide;
pub mod ir;
pub mod lit;
pub mod mlir;
pub mod pdll;
pub mod pipeline;
pub mod registry;
pub mod server;
pub mod tablegen;
pub mod workspace;
