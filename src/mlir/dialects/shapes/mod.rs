//! Syntax and rules that several dialects share.

pub mod function;
pub mod lists;
pub mod regions;

use super::Directive;

/// The directives that MLIR offers to every dialect.
pub fn directive(name: &str) -> Option<Directive> {
    Some(match name {
        "DynamicIndexList" => lists::dynamic_index_list,
        _ => return None,
    })
}
