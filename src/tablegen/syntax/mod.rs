//! From text to statements: the preprocessor, the parser and the compact tree.

pub mod ast;
mod cache;
mod kind;
mod lower;
mod lower_value;
mod operator;
mod parse;
mod preprocess;
mod queue;
mod recover;
mod scan;
mod skeleton;
mod syntax_error;

pub use cache::ParseCache;
pub use operator::Operator;
pub use preprocess::{Inclusion, Target, preprocess};
pub use queue::ParseQueue;
pub use scan::{included_names, tokens};
