//! What is known of dialects and passes.

pub mod checks;
mod constraint;
mod cpp_lexer;
mod definitions;
mod dialect;
mod docs;
pub mod expr;
pub mod format;
mod lookup;
pub(crate) mod ods;
mod op;
pub mod pass;
pub mod snapshot;
mod value;

pub use constraint::{Constraint, ConstraintId, EnumDef, Syntax};
pub use definitions::{Definitions, Item};
pub use dialect::{Dialect, class_matches, dialect_of};
pub use docs::Docs;
pub use lookup::{Provider, Registry, Sources};
pub use ods::lint::Lint;
pub use op::{
    Arity, Assembly, AttributeDef, DefaultDialect, Group, OpDef, Presence, RegionDef, RegionKind,
    Relation, Slot, SuccessorDef,
};
pub use value::{Omitted, Parameter, ValueDef, ValueKind};

/// Keeps default values out of the snapshot.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
