//! Applies the fixes of findings to a text.

use crate::base::{Diagnostic, Edit, Fix};

/// The fix of a finding, if it needs no review. A finding that was lowered may itself be wrong.
pub fn safe(found: &Diagnostic) -> Option<&Fix> {
    found.fix.as_ref().filter(|fix| fix.is_safe && found.severity >= found.check.severity)
}

/// The new text, and how many of the fixes it has. Those that touch an earlier one are left out.
pub fn apply<'a>(text: &str, fixes: impl Iterator<Item = &'a Fix>) -> (String, usize) {
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut edits, mut count) = (Vec::<Edit>::new(), 0);
    for fix in fixes {
        let done = edits.last().map(|edit| edit.span.end);
        if fix.edits.iter().all(|edit| Some(edit.span.start) > done) {
            let own = edits.len();
            edits.extend(fix.edits.iter().map(|Edit { span, text }| Edit {
                span: *span,
                text: text.replace("\r\n", "\n").replace('\n', line_break),
            }));
            edits[own..].sort_by_key(|edit| edit.span);
            count += 1;
        }
    }
    (Edit::apply(&edits, text), count)
}
