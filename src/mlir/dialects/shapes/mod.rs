//! Syntax and rules that several dialects share.

pub mod atomic;
pub mod atomic_constructs;
pub mod clauses;
pub mod destinations;
pub mod dimensions;
pub mod function;
pub mod iterators;
pub mod layout;
pub mod lists;
pub mod positions;
pub mod prefetch;
pub mod reassociation;
pub mod recipes;
pub mod regions;
pub mod shaped;
pub mod slices;
pub mod values;

use super::Directive;

/// The directives that MLIR offers to every dialect.
pub fn directive(name: &str) -> Option<Directive> {
    Some(match name {
        "DimensionList" => dimensions::list,
        "DynamicIndexList" => lists::dynamic_index_list,
        _ => return None,
    })
}
