//! Cuts a file into the inputs that `--split-input-file` makes of it.

use memchr::memmem;

use super::inputs::Input;
use super::{Script, shell};
use crate::base::Span;
use crate::pipeline::Mapped;

const FLAG: &str = "split-input-file";
pub(super) const DEFAULT_MARKER: &str = "// -----";

/// Cuts at the marker of the first command that splits, wherever in a line it stands.
pub(super) fn as_commands_do(script: &Script, input: &Input) -> Vec<Span> {
    let marker = input.commands.iter().flat_map(|command| &command.words).find_map(marker_of);
    // The flag may stand where commands are not followed: under `%if`, or after an open quote.
    let is_written = || (input.name.is_none() || input.commands.is_empty()) && script.says(FLAG);
    let Some(marker) = marker.or_else(|| is_written().then_some(DEFAULT_MARKER)) else {
        return vec![input.span];
    };
    let pieces = cut(&script.text[input.span.range()], marker, |_, it| !continues(marker, it));
    pieces.into_iter().map(|piece| piece.shifted(input.span.start)).collect()
}

/// Cuts a file that does not say how it is run: at lines that start with the marker.
pub(super) fn at_marker_lines(file: &str) -> Vec<Span> {
    cut(file, DEFAULT_MARKER, |before, after| {
        let before = before.trim_end_matches([' ', '\t']);
        let after = after.trim_start_matches([' ', '\t']);
        (before.is_empty() || before.ends_with(['\n', '\r']))
            && (after.is_empty() || after.starts_with(['\n', '\r']) || after.starts_with("//"))
    })
}

fn marker_of(word: &Mapped) -> Option<&str> {
    let (_, value) = shell::flag(word).filter(|(name, _)| name.str == FLAG)?;
    let custom = value.filter(|marker| !marker.is_empty() && !marker.has_hole());
    Some(custom.map_or(DEFAULT_MARKER, |marker| marker.str))
}

/// Whether the marker is only the start of a longer rule, as in a banner comment.
fn continues(marker: &str, after: &str) -> bool {
    marker.chars().next_back().is_some_and(|last| after.starts_with(last))
}

/// `is_cut` sees the text before and after each occurrence of the marker.
fn cut(file: &str, marker: &str, is_cut: impl Fn(&str, &str) -> bool) -> Vec<Span> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for at in memmem::find_iter(file.as_bytes(), marker) {
        let end = at + marker.len();
        if is_cut(&file[..at], &file[end..]) {
            pieces.push((start..at).into());
            start = end;
        }
    }
    pieces.push((start..file.len()).into());
    pieces
}
