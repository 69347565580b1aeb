//! What is known of dialects and passes.

mod docs;
pub mod pass;

pub use docs::Docs;
