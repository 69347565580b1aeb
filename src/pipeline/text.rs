//! A part of the checked text that knows where it is.

use std::ops::Range;

use crate::base::Span;

/// Stands for text that cannot be known, such as a lit substitution. What holds one is not judged.
pub(crate) const HOLE: char = '\0';

/// Marks the cursor in a text, so that it can be found again after substitution and unquoting.
pub(crate) const CURSOR: char = '\u{1}';

#[derive(Clone, Copy, Debug)]
pub(crate) struct Text<'a> {
    pub(crate) str: &'a str,
    start: usize,
}

impl<'a> Text<'a> {
    pub(crate) fn new(str: &'a str) -> Self {
        Self { str, start: 0 }
    }

    pub(crate) fn span(self) -> Span {
        (self.start..self.start + self.len()).into()
    }

    pub(crate) fn len(self) -> usize {
        self.str.len()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.str.is_empty()
    }

    pub(crate) fn has_hole(self) -> bool {
        self.str.contains(HOLE)
    }

    pub(crate) fn slice(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, str: &self.str[range] }
    }

    pub(crate) fn take(self, count: usize) -> Self {
        self.slice(0..count)
    }

    pub(crate) fn skip(self, count: usize) -> Self {
        self.slice(count..self.len())
    }

    pub(crate) fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let at = self.str.find(separator)?;
        Some((self.take(at), self.skip(at + separator.len_utf8())))
    }

    pub(crate) fn split(self, separator: char) -> impl Iterator<Item = Self> {
        self.str.split(separator).scan(self.start, move |next, str| {
            let start = std::mem::replace(next, *next + str.len() + separator.len_utf8());
            Some(Self { str, start })
        })
    }

    pub(crate) fn trim_start(self) -> Self {
        self.skip(self.len() - self.str.trim_start_matches(is_space).len())
    }

    pub(crate) fn trim(self) -> Self {
        let text = self.trim_start();
        text.take(text.str.trim_end_matches(is_space).len())
    }
}

/// Shows the text in a message: on one line, and shortened.
impl std::fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const LONGEST: usize = 80;
        let shown = &self.str[..self.str.floor_char_boundary(LONGEST)];
        f.write_str(&shown.replace(|c| is_space(c) || c == HOLE, " "))?;
        f.write_str(if shown.len() < self.len() { "…" } else { "" })
    }
}

/// The white space of C, which is what MLIR trims.
pub(super) fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}
