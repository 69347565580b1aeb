//! Formats a document, some of its lines, or what was just typed.

use anyhow::Result;

use super::Snapshot;
use crate::base::{Edit, Span, lines_around};
use crate::workspace::{Content, FileKind, Formatted, Unformatted};

pub const FORMAT_TRIGGERS: [&str; 3] = ["}", ";", "\n"];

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
    let mut formatted = snapshot.workspace.format(file, lines)?;
    let is_next_line = |edit: &Edit| is_whole && edit.span.start == lines.end;
    formatted.edits.retain(|edit| lines.covers(edit.span) && !is_next_line(edit));
    Ok(formatted)
}

/// Formats the line that `typed` has just ended at `offset`. It adds and removes no line.
pub fn format_typed(snapshot: &Snapshot, offset: u32, typed: &str) -> Vec<Edit> {
    let line = snapshot.text.byte_to_line(offset as usize);
    let Some(line) = line.checked_sub(usize::from(typed == "\n")) else { return Vec::new() };
    let start = Span::at(snapshot.text.line_to_byte(line) as u32);
    let edits = format(snapshot, start).map(|it| it.edits).unwrap_or_default();
    edits.into_iter().filter(|edit| !edit.text.contains('\n')).collect()
}
