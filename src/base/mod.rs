//! What every layer shares: spans, positions, diagnostics and suggestions.

mod cancel;
mod diagnostic;
mod diff;
mod line_index;
mod search;
mod span;
pub mod suggest;

pub use cancel::{Cancel, Cancelled};
pub use diagnostic::{Check, Diagnostic, Edit, Fix, Related, Severity};
pub use diff::unified_diff;
pub use line_index::{LineColumn, LineIndex, after_line_break, line_break_of, lines_around};
pub use search::contains_any;
pub use span::{Location, Span};

/// A number with its noun, as in `1 operand` and `2 operands`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The stack of every thread that analyses: nesting limits are set to fit in it. A limit on
/// address space counts each stack whole, however little of it is used.
pub const STACK_SIZE: usize = if cfg!(debug_assertions) { 256 << 20 } else { 48 << 20 };
