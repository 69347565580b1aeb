//! Passes and registered pipelines, from TableGen, from C++ and from what `mlir-opt` prints about itself.

mod cpp;
mod flag;
mod model;
mod records;
mod table;
mod tool;

pub use cpp::{CppFile, CppSources, link};
pub use flag::{FlagDef, FlagValue};
pub use model::{Anchor, PassDef, PassKind, PassOption, Shape, ValueType};
pub use records::from_records;
pub use table::Passes;
pub use tool::ToolFacts;
