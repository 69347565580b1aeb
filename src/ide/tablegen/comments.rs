//! The comment that documents a definition.

use crate::ide::layout;

/// The `//` lines just above the line of `offset`, or else the one that ends it.
pub(super) fn documentation(text: &str, offset: u32) -> String {
    let above = layout::comment_above(text, offset);
    if !above.is_empty() {
        return above;
    }
    let line = text[offset as usize..].lines().next().unwrap_or_default();
    let last = crate::tablegen::token_spans(line, 0).last().unwrap_or_default();
    let comment = line[last.end as usize..].trim().strip_prefix("//");
    comment.map(layout::comment_content).unwrap_or_default().to_owned()
}
