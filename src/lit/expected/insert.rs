//! Writes the expectation that makes an error deliberate.

use super::{Expectations, Place};
use crate::base::{Edit, Fix, Span};

impl Expectations {
    /// Expects an error on the line of this number, which starts at `start` in the file. `None` if
    /// the test would not look at the expectation.
    pub fn insertion(&self, line: u32, start: u32, indent: &str, line_break: &str) -> Option<Fix> {
        if self.is_unverified {
            return None;
        }
        // `@below` would skip a line that has an expectation of its own.
        let is_skipped = self.all.binary_search_by_key(&line, |it| it.line).is_ok();
        let place = if is_skipped { "+1" } else { "below" };
        // Our wording is not MLIR's, and an empty message matches any.
        let text = format!("{indent}// expected-error @{place} {{{{}}}}{line_break}");
        let mut edits = vec![Edit { span: Span::at(start), text }];
        edits.extend(self.all.iter().filter_map(|other| {
            let Place::Offset { lines, span } = other.written.place else { return None };
            let target = other.line.checked_add_signed(lines)?;
            let is_parted = (other.line < line) != (target < line);
            is_parted
                .then(|| Edit { span, text: format!("{:+}", lines.saturating_add(lines.signum())) })
        }));
        Some(Fix { title: "Expect this error".to_owned(), edits, is_safe: false })
    }
}
