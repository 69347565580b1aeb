//! Text that was joined, substituted or unquoted, and remembers where each byte was written.

use std::ops::Range;

use super::HOLE;
use crate::base::{Diagnostic, Span};

#[derive(Clone, Debug, Default)]
pub(crate) struct Mapped {
    text: String,
    /// The offset in the file of each byte of `text`.
    origins: Vec<u32>,
    /// Where the text is in the file while it is empty.
    start: u32,
}

impl Mapped {
    pub(crate) fn empty_at(start: u32) -> Self {
        Self { start, ..Self::default() }
    }

    /// An empty text that stands where the byte at `at` does.
    pub(crate) fn empty_part(&self, at: usize) -> Self {
        Self::empty_at(self.origins[at])
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn push_source(&mut self, file: &str, range: Range<usize>) {
        self.text.push_str(&file[range.clone()]);
        self.origins.extend(range.map(|offset| offset as u32));
    }

    pub(crate) fn push_part(&mut self, other: &Self, range: Range<usize>) {
        self.text.push_str(&other.text[range.clone()]);
        self.origins.extend_from_slice(&other.origins[range]);
    }

    /// Appends a hole for the unknown text that starts at `at` in `other`.
    pub(crate) fn push_hole(&mut self, other: &Self, at: usize) {
        self.push_made(HOLE, other.origins[at]);
    }

    /// Appends an ASCII character that stands for other text, at `offset` in the file.
    pub(crate) fn push_made(&mut self, character: char, offset: u32) {
        debug_assert!(character.is_ascii());
        self.text.push(character);
        self.origins.push(offset);
    }

    /// Where a span of this text was written in `file`.
    pub(crate) fn locate(&self, span: Span, file: &str) -> Span {
        let located = match self.origins.get(span.range()).unwrap_or_default() {
            [] => match self.origins.get(span.start as usize) {
                Some(&origin) => Span::at(origin),
                None => Span::at(self.origins.last().map_or(self.start, |last| last + 1)),
            },
            // Substitution can bring together text from anywhere, in any order.
            origins @ [first, ..] => {
                let ordered = origins.windows(2).take_while(|pair| pair[0] < pair[1]).count();
                Span::new(*first, origins[ordered] + 1)
            }
        };
        let Range { start, end } = located.range();
        (file.floor_char_boundary(start)..file.ceil_char_boundary(end)).into()
    }

    /// Moves a finding into `file`. Its fix is dropped unless it replaces text written in one piece.
    pub(crate) fn relocate(&self, mut problem: Diagnostic, file: &str) -> Diagnostic {
        let is_verbatim = |span: Span| {
            let written = file.get(self.locate(span, file).range());
            written == self.text.get(span.range())
        };
        problem.fix.take_if(|fix| !fix.edits.iter().all(|edit| is_verbatim(edit.span)));
        problem.map_spans(|span| self.locate(span, file))
    }
}
