//! MLIR's types and attributes as values, interned in a [`Context`] that one document owns.
//!
//! [`Type`] and [`Attr`] are cheap views of an id. Their accessors give `None` both for "not that
//! kind" and for "unknown", so that a check which uses `?` stays quiet about what it cannot see.

mod affine;
mod attribute;
mod compare;
mod context;
mod display;
mod float;
mod interner;
mod types;

pub use affine::{AffineExpr, AffineMap, AffineOp};
pub use attribute::{Attr, AttrId, AttrKind, Elements, ElementsForm};
pub use compare::all;
pub use context::{Context, DialectValue, Name};
pub use display::{Listed, Shape, Size};
pub use float::FloatKind;
pub use types::{Container, DYNAMIC, Dims, Shaped, Signedness, Type, TypeId, TypeKind, TypeList};
