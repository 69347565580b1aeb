//! A language server and linter for MLIR and TableGen.
//!
//! Each module uses only those declared after it; see `docs/architecture.md`.

pub mod lit;
pub mod pipeline;
pub mod registry;
pub mod tablegen;

pub mod base;
