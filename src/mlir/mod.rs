//! MLIR: parsing driven by the registry, name resolution and verification.
//!
//! A [`Document`] is made in three steps: `parser` cuts the text into units and parses each on its
//! own, `link` resolves values and blocks across them, and `verify` checks each op.

mod alias;
pub mod checks;
mod dialects;
mod document;
mod landmarks;
mod language;
mod lexer;
mod link;
mod nesting;
mod outline;
mod parser;
mod pipelines;
mod query;
mod survey;
#[cfg(test)]
mod tests;
mod tree;
mod unit;
mod verify;
mod view;

pub use document::{Change, Document};
pub use landmarks::{Landmark, Landmarks};
pub use language::Language;
pub use lexer::{Kind as TokenKind, whole_tokens};
pub use outline::OutlineItem;
pub(crate) use parser::brace_balance;
pub use pipelines::{PipelineSites, pipeline_prefix};
pub use query::{
    Callable, Candidate, Candidates, Mention, NameKind, Occurrence, Part, Query, Reach,
    SourcePosition, Target, Usage,
};
pub use survey::{Survey, SurveyedSymbol};

/// How deep regions, types and attributes may nest.
pub const NESTING_LIMIT: u32 = 2_000;
