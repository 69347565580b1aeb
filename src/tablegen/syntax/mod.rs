//! From text to statements: the preprocessor, the parser and the compact tree.

pub mod ast;
mod cache;
mod kind;
mod lower;
mod lower_value;
mod mend;
mod operator;
mod parse;
mod preprocess;
mod queue;
mod recover;
mod scan;
mod skeleton;
mod syntax_error;
mod tolerant;

pub use cache::{ParseCache, Variant};
pub use kind::is_name;
pub use operator::Operator;
pub use preprocess::{Inclusion, Target, preprocess};
pub use queue::ParseQueue;
pub use scan::{
    Directive, DirectiveKind, block_comment_end, directives, included_names, token_spans, tokens,
};
pub use tolerant::parse as guess;
