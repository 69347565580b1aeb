//! Text that was joined, substituted or unquoted, and remembers where each byte was written.

use std::ops::Range;

use crate::base::{Diagnostic, Span};
use crate::pipeline::HOLE;

#[derive(Clone, Debug, Default)]
pub(super) struct Mapped {
    text: String,
    /// The offset in the file of each byte of `text`.
    origins: Vec<u32>,
}

impl Mapped {
    pub(super) fn as_str(&self) -> &str {
        &self.text
    }

    pub(super) fn push_source(&mut self, file: &str, range: Range<usize>) {
        self.text.push_str(&file[range.clone()]);
        self.origins.extend(range.map(|offset| offset as u32));
    }

    pub(super) fn push_part(&mut self, other: &Self, range: Range<usize>) {
        self.text.push_str(&other.text[range.clone()]);
        self.origins.extend_from_slice(&other.origins[range]);
    }

    /// Appends a hole for the unknown text that starts at `at` in `other`.
    pub(super) fn push_hole(&mut self, other: &Self, at: usize) {
        self.text.push(HOLE);
        self.origins.push(other.origins[at]);
    }

    /// Appends a space that stands for the line break at `offset` in the file.
    pub(super) fn push_space(&mut self, offset: usize) {
        self.text.push(' ');
        self.origins.push(offset as u32);
    }

    /// Where a span of this text was written in `file`.
    pub(super) fn locate(&self, span: Span, file: &str) -> Span {
        let located = match self.origins.get(span.range()).unwrap_or_default() {
            [] => match self.origins.get(span.start as usize) {
                Some(&origin) => Span::at(origin),
                None => Span::at(self.origins.last().map_or(0, |last| last + 1)),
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
    pub(super) fn relocate(&self, mut problem: Diagnostic, file: &str) -> Diagnostic {
        let is_verbatim = |span: Span| {
            let written = file.get(self.locate(span, file).range());
            written == self.text.get(span.range())
        };
        problem.fix.take_if(|fix| !fix.edits.iter().all(|edit| is_verbatim(edit.span)));
        problem.map_spans(|span| self.locate(span, file))
    }
}
