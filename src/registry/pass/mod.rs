//! Passes and registered pipelines, from TableGen and from what `mlir-opt` prints about itself.

mod model;
mod table;
mod tool;

pub use model::{Anchor, PassDef, PassKind, PassOption, Shape, ValueType};
pub use table::Passes;
pub use tool::{FlagValue, ToolFacts};
