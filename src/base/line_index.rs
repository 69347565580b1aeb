//! Byte offsets to lines and columns.

use std::cell::OnceCell;

use super::Span;

/// A position that counts from zero. The column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

/// Where the lines of a text start. Like LSP, it breaks at `\n`, `\r\n` and a lone `\r`.
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<u32>,
    /// The characters before each block, counted only once a line is longer than a block.
    characters: OnceCell<Vec<usize>>,
}

const BLOCK: usize = 1 << 12;

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let starts = std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect();
        Self { text, starts, characters: OnceCell::new() }
    }

    pub fn position(&self, offset: u32) -> LineColumn {
        let offset = self.text.floor_char_boundary(offset as usize);
        let line = self.starts.partition_point(|&start| start as usize <= offset) - 1;
        let column = match self.starts[line] as usize {
            start if offset - start <= BLOCK => self.text[start..offset].chars().count(),
            start => self.characters_before(offset) - self.characters_before(start),
        };
        LineColumn { line: line as u32, column: column as u32 }
    }

    fn characters_before(&self, offset: usize) -> usize {
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        let bytes = self.text.as_bytes();
        let characters = self.characters.get_or_init(|| {
            let totals = bytes.chunks(BLOCK).scan(0, |total, block| {
                *total += count(block);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        characters[offset / BLOCK] + count(&bytes[offset - offset % BLOCK..offset])
    }

    /// Where `line` starts, or the end of the text for a line past the last.
    pub fn line_start(&self, line: u32) -> u32 {
        self.starts.get(line as usize).copied().unwrap_or(self.text.len() as u32)
    }
}

/// The whole lines that `span` touches, without the last one's line break.
pub fn lines_around(text: &str, span: Span) -> Span {
    let (before, after) = (..span.start as usize, span.end as usize..);
    let start = memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[before]).map_or(0, |at| at + 1);
    let length = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[after]);
    (start..length.map_or(text.len(), |length| span.end as usize + length)).into()
}

/// The offset after the line break at `line_end`. At the end of the text it lies past that.
pub fn after_line_break(text: &str, line_end: u32) -> u32 {
    line_end + if text[line_end as usize..].starts_with("\r\n") { 2 } else { 1 }
}

/// What to end a new line of `text` with.
pub fn line_break_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_characters_and_every_kind_of_break() {
        let text = "a\r\né😀x\ry\nz";
        let index = LineIndex::new(text);
        let at = |needle| {
            let position = index.position(text.find(needle).unwrap() as u32);
            (position.line, position.column)
        };
        assert_eq!([at('a'), at('x'), at('y'), at('z')], [(0, 0), (1, 2), (2, 0), (3, 0)]);
    }

    #[test]
    fn counts_characters_in_a_long_line() {
        let text = format!("é\n{}", "é😀x".repeat(BLOCK));
        let position = LineIndex::new(&text).position(text.len() as u32 - 1);
        assert_eq!(position, LineColumn { line: 1, column: 3 * BLOCK as u32 - 1 });
    }
}
