//! What every layer shares: spans, positions, diagnostics and suggestions.

mod cancel;
mod diagnostic;
mod line_index;
mod span;
pub mod suggest;

pub use cancel::{Cancel, Cancelled};
pub use diagnostic::{Check, Diagnostic, Edit, Fix, Related, Severity};
pub use line_index::{LineColumn, LineIndex};
pub use span::{Location, Span};

/// The stack of every thread that analyses: nesting limits are set to fit in it.
pub const STACK_SIZE: usize = 256 << 20;
