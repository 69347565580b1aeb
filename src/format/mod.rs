//! The formatter. It changes only white space; `docs/formatting.md` says how.
//!
//! Each language describes its tokens. `indent` and `align` work on those, for all three.

mod align;
mod indent;
mod layout;
mod mlir;
mod pdll;
mod pins;
mod tablegen;
mod token;

use crate::base::{Edit, Span, after_line_break, lines_around};
use crate::mlir::Landmarks;
use layout::Layout;
use pins::Pins;

/// A language, with what its parser found.
pub enum Syntax<'a> {
    Mlir(Landmarks<'a>),
    /// With the directives of the preprocessor and the text that they switch off, in order.
    TableGen(Vec<Span>),
    Pdll,
}

/// The formatter would have changed more than white space, first in the piece at this offset.
#[derive(Debug)]
pub struct ChangedTokens(pub u32);

/// The edits for the whole lines in `range`, in order. It grows to hold all the lines of a
/// statement, which move together. The `pieces` must have no syntax error.
pub fn edits(
    text: &str,
    pieces: &[Span],
    syntax: &Syntax,
    range: Span,
) -> Result<Vec<Edit>, ChangedTokens> {
    let fixed = match syntax {
        Syntax::TableGen(opaque) => opaque.iter().map(|&it| lines_around(text, it)).collect(),
        Syntax::Mlir(_) | Syntax::Pdll => Vec::new(),
    };
    let (pins, allows_last_blank) = (&Pins::find(text, fixed), matches!(syntax, Syntax::Mlir(_)));
    let mut layout =
        Layout { text, pins, allows_last_blank, edits: Vec::new(), statements: Vec::new() };
    for piece in pieces.iter().filter_map(|&piece| whole_lines(text, piece)) {
        let tokens = match syntax {
            Syntax::Mlir(landmarks) => mlir::tokens(text, piece, landmarks),
            Syntax::TableGen(opaque) => tablegen::tokens(text, piece, opaque),
            Syntax::Pdll => pdll::tokens(text, piece),
        };
        let earlier = layout.edits.len();
        layout.piece(piece, &tokens);
        if !keeps_tokens(text, piece, &layout.edits[earlier..], syntax) {
            return Err(ChangedTokens(piece.start));
        }
    }
    let touched =
        layout.statements.iter().filter(|it| it.start < range.end && range.start < it.end);
    let range = touched.fold(range, |range, &statement| range.to(lines_around(text, statement)));
    let is_next_line = |at: u32| {
        at == range.end
            && text[..at as usize].ends_with('\n')
            && !range.is_empty()
            && (at as usize) < text.len()
    };
    layout.edits.retain(|edit| range.covers(edit.span) && !is_next_line(edit.span.start));
    Ok(layout.edits)
}

/// A piece may start after a marker or end before one, whose line stays as it is.
fn whole_lines(text: &str, piece: Span) -> Option<Span> {
    let first = lines_around(text, Span::at(piece.start));
    let starts_line = piece.start == first.start || starts_file(text, piece.start);
    let start = if starts_line { piece.start } else { after_line_break(text, first.end) };
    let is_last = piece.end as usize == text.len();
    let end = if is_last { piece.end } else { lines_around(text, Span::at(piece.end)).start };
    (start < end).then(|| Span::new(start, end))
}

fn starts_file(text: &str, offset: u32) -> bool {
    matches!(&text[..offset as usize], "" | "\u{feff}")
}

/// Reads the new text with the language's lexer, which no edit has had a say in.
fn keeps_tokens(text: &str, piece: Span, edits: &[Edit], syntax: &Syntax) -> bool {
    if edits.is_empty() {
        return true;
    }
    let old = &text[piece.range()];
    let new = &Edit::apply_within(edits, text, piece);
    let is_blank = |text: &str| text.trim_ascii().is_empty();
    edits.iter().all(|edit| is_blank(&text[edit.span.range()]) && is_blank(&edit.text))
        && match syntax {
            Syntax::Mlir(_) => words(old, mlir::spans).eq(words(new, mlir::spans)),
            Syntax::TableGen(_) => words(old, tablegen::spans).eq(words(new, tablegen::spans)),
            Syntax::Pdll => words(old, pdll::spans).eq(words(new, pdll::spans)),
        }
}

fn words<'a, Spans: Iterator<Item = Span>>(
    text: &'a str,
    spans: fn(&'a str, Span) -> Spans,
) -> impl Iterator<Item = &'a str> {
    spans(text, (0..text.len()).into()).map(|span| &text[span.range()])
}
