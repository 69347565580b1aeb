//! Formats a document, some of its lines, or what was just typed.

use anyhow::Result;

use super::Snapshot;
use crate::base::{Edit, Span, lines_around};
use crate::workspace::{Content, FileKind, Formatted, Unformatted};

pub const FORMAT_TRIGGERS: [&str; 3] = ["}", ";", "\n"];
/// A larger file would hold up typing.
const LARGEST_AS_TYPED: usize = 1 << 20;

/// Formats the lines that `range` touches.
pub fn format(snapshot: &Snapshot, range: Span) -> Result<Formatted> {
    let text = &String::from(&snapshot.text);
    let kind = match snapshot.analysis.content {
        Content::Mlir(_) => FileKind::Mlir,
        Content::TableGen(_) => FileKind::TableGen,
        Content::Pdll(_) => FileKind::Pdll,
    };
    // A selection of whole lines ends at the start of the next.
    let is_whole = !range.is_empty() && text[..range.end as usize].ends_with('\n');
    let lines = match is_whole {
        true => lines_around(text, Span::at(range.start)).to(range),
        false => lines_around(text, range),
    };
    let file = Unformatted { path: &snapshot.path, kind, text, analysis: Some(&snapshot.analysis) };
    snapshot.workspace.format(file, lines)
}

/// Formats the line that `typed` has just ended at `offset`. It adds and removes no line.
pub fn format_typed(snapshot: &Snapshot, offset: u32, typed: &str) -> Vec<Edit> {
    if snapshot.text.len_bytes() > LARGEST_AS_TYPED {
        return Vec::new();
    }
    let line = snapshot.text.byte_to_line(offset as usize);
    let Some(line) = line.checked_sub(usize::from(typed == "\n")) else { return Vec::new() };
    let start = Span::at(snapshot.text.line_to_byte(line) as u32);
    let edits = format(snapshot, start).map(|it| it.edits).unwrap_or_default();
    let is_being_typed = |edit: &Edit| typed != "\n" && edit.span.start == offset;
    edits.into_iter().filter(|edit| !edit.text.contains('\n') && !is_being_typed(edit)).collect()
}
