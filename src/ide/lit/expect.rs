//! The quick fix that tells a test to expect an error.

use crate::base::{Diagnostic, Fix};
use crate::ide::Snapshot;
use crate::mlir;
use crate::workspace::BYTE_ORDER_MARK;

pub(in crate::ide) fn fix(snapshot: &Snapshot, error: &Diagnostic) -> Option<Fix> {
    if !error.is_error() || !mlir::checks::ALL.contains(&error.check) {
        return None;
    }
    let text = &snapshot.text;
    let line = text.try_byte_to_line(error.span.start as usize).ok()?;
    let has_mark = line == 0 && text.chars().take(1).eq(BYTE_ORDER_MARK.chars());
    let start = if has_mark { BYTE_ORDER_MARK.len() } else { text.line_to_byte(line) };
    let indent: String =
        text.byte_slice(start..).chars().take_while(|&c| c == ' ' || c == '\t').collect();
    let first_line_ends = text.bytes_at(text.line_to_byte(1)).reversed().take(2);
    let line_break = if first_line_ends.eq(*b"\n\r") { "\r\n" } else { "\n" };
    snapshot.analysis.expectations.insertion(line as u32, start as u32, &indent, line_break)
}
