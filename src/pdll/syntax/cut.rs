//! Finds where declarations start, even after one that lacks its end.

use super::token::{CODE, INCLUDE, NAME, OTHER_DIRECTIVE, STRING, Token};
use crate::base::Span;

/// Each runs from its first token to that of the next, and the last one to `end`.
pub(super) fn chunks(text: &str, tokens: &[Token], end: u32) -> Vec<Span> {
    let mut starts = Vec::from_iter(tokens.first().map(|token| token.span.start));
    // Those that look like declarations, but are inline ones if the braces around them close.
    let mut doubtful = Vec::new();
    let mut depth = 0usize;
    for (index, token) in tokens.iter().enumerate().skip(1) {
        let before = tokens[index - 1].spelling;
        let after = tokens.get(index + 1).map_or("", |token| token.spelling);
        let is_word = matches!(before, "." | "<") && !token.starts_line
            || matches!(after, "." | "," | "=" | "}" | ">");
        let is_unindented = text[..token.span.start as usize].ends_with(['\n', '\r']);
        let is_start = match token.spelling {
            INCLUDE | OTHER_DIRECTIVE | "Pattern" => !is_word && (depth == 0 || token.starts_line),
            "Constraint" | "Rewrite" if after == NAME => {
                let is_awaited = matches!(before, "=>" | ":" | "with" | "(" | "," | "[" | "=");
                let follows_end = matches!(before, ";" | "}" | STRING | CODE);
                let may_be = is_unindented && !is_awaited;
                doubtful.extend((may_be && depth > 0).then_some(token.span.start));
                depth == 0 && (follows_end || may_be)
            }
            "{" => {
                depth += 1;
                false
            }
            "}" => {
                depth = depth.saturating_sub(1);
                if depth == 0 {
                    doubtful.clear();
                }
                false
            }
            _ => false,
        };
        if is_start {
            starts.append(&mut doubtful);
            starts.push(token.span.start);
            depth = 0;
        }
    }
    starts.append(&mut doubtful);
    let ends = starts.iter().skip(1).chain([&end]);
    starts.iter().zip(ends).map(|(&start, &end)| Span::new(start, end)).collect()
}
