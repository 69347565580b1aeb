//! Finds the lines and comments of a test that hold something.

use memchr::memmem;

use crate::base::{Span, lines_around};

#[derive(Clone, Copy)]
pub(super) struct Comment<'a> {
    pub(super) line: Span,
    /// Where `text` starts in the file.
    pub(super) start: usize,
    /// Without the slashes, and trimmed.
    pub(super) text: &'a str,
}

impl Comment<'_> {
    /// The place in the file of a range of `text`.
    pub(super) fn span(self, range: std::ops::Range<usize>) -> Span {
        Span::from(range).shifted(self.start as u32)
    }
}

/// Each line that holds `needle`, once.
pub(super) fn lines_with<'a>(file: &'a str, needle: &'a str) -> impl Iterator<Item = Span> + 'a {
    let finder = memmem::Finder::new(needle);
    let mut from = 0;
    std::iter::from_fn(move || {
        let at = from + finder.find(&file.as_bytes()[from..])?;
        let line = lines_around(file, (at..at + needle.len()).into());
        from = line.end as usize;
        Some(line)
    })
}

/// The `//` comments of a file, in order.
pub(super) fn comments(file: &str) -> impl Iterator<Item = Comment<'_>> {
    lines_with(file, "//").filter_map(|line| comment_in(file, line))
}

pub(super) fn comment_in(file: &str, line: Span) -> Option<Comment<'_>> {
    let written = &file[line.range()];
    let text = written[comment_start(written)?..].trim_start_matches('/').trim_start();
    Some(Comment { line, start: line.end as usize - text.len(), text: text.trim_end() })
}

fn comment_start(line: &str) -> Option<usize> {
    let mut is_in_string = false;
    let mut bytes = line.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_in_string => drop(bytes.next()),
            b'/' if !is_in_string && line[at..].starts_with("//") => return Some(at),
            _ => {}
        }
    }
    None
}

/// Whether `c` can be part of a FileCheck prefix, or of a name like `expected-error`.
pub(super) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// Splits `text` after the characters at its start that are `wanted`.
pub(super) fn split_while(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !wanted(c)).unwrap_or(text.len()))
}
