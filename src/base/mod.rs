//! What every layer shares: spans, positions, diagnostics and suggestions.

mod cancel;
mod diagnostic;
mod line_index;
pub mod memory;
mod search;
mod span;
pub mod suggest;

pub use cancel::{Cancel, Cancelled};
pub use diagnostic::{Check, Diagnostic, Edit, Fix, Related, Severity};
pub use line_index::{LineColumn, LineIndex, lines_around};
pub use memory::STACK_SIZE;
pub use search::contains_any;
pub use span::{Location, Span};

/// A number with its noun, as in `1 operand` and `2 operands`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
