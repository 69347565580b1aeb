//! Converts between byte offsets and the protocol's positions.

use ropey::{Rope, RopeSlice};
use tower_lsp_server::ls_types::{Position, Range};

use crate::base::Span;

/// What a position's `character` counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn length(self, text: &str) -> u32 {
        match self {
            Self::Utf16 if !text.is_ascii() => text.encode_utf16().count() as u32,
            _ => text.len() as u32,
        }
    }
}

/// What lies outside the text or a line moves to its end; what is inside a character, to its start.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    pub text: &'a Rope,
    pub encoding: Encoding,
}

/// Finds the positions of many offsets, far faster if each is a little after the one before.
pub struct Walker<'a> {
    positions: Positions<'a>,
    /// An offset, its position, and the rest of the rope's chunk from there.
    offset: u32,
    position: Position,
    rest: &'a str,
}

impl Walker<'_> {
    pub fn position(&mut self, offset: u32) -> Position {
        let step =
            offset.checked_sub(self.offset).and_then(|it| self.rest.split_at_checked(it as usize));
        match step.filter(|(passed, _)| !passed.contains('\r')) {
            Some((passed, rest)) => {
                let (lines, last) =
                    passed.rsplit_once('\n').map_or((None, passed), |it| (Some(it.0), it.1));
                if let Some(lines) = lines {
                    self.position = Position::new(
                        self.position.line + 1 + lines.matches('\n').count() as u32,
                        0,
                    );
                }
                self.position.character += self.positions.encoding.length(last);
                self.rest = rest;
            }
            None => {
                self.position = self.positions.position(offset);
                let chunk = self.positions.text.get_chunk_at_byte(offset as usize);
                self.rest = chunk
                    .and_then(|(chunk, start, ..)| chunk.get(offset as usize - start..))
                    .unwrap_or_default();
            }
        }
        self.offset = offset;
        self.position
    }
}

impl<'a> Positions<'a> {
    pub fn walker(self) -> Walker<'a> {
        Walker { positions: self, offset: 0, position: Position::default(), rest: "" }
    }

    pub fn offset(self, position: Position) -> u32 {
        let number = position.line as usize;
        let Some(line) = self.text.get_line(number).map(without_break) else {
            return self.text.len_bytes() as u32;
        };
        let column = position.character as usize;
        let character = match self.encoding {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
        };
        (self.text.line_to_byte(number) + line.char_to_byte(character)) as u32
    }

    pub fn position(self, offset: u32) -> Position {
        let text = self.text;
        let character = text.byte_to_char((offset as usize).min(text.len_bytes()));
        let line = text.char_to_line(character);
        let units = |character| match self.encoding {
            Encoding::Utf8 => text.char_to_byte(character),
            Encoding::Utf16 => text.char_to_utf16_cu(character),
        };
        Position::new(line as u32, (units(character) - units(text.line_to_char(line))) as u32)
    }

    pub fn span(self, range: Range) -> Span {
        Span::at(self.offset(range.start)).to(Span::at(self.offset(range.end)))
    }

    pub fn range(self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }
}

fn without_break(line: RopeSlice<'_>) -> RopeSlice<'_> {
    let backwards = line.chars_at(line.len_chars()).reversed();
    line.slice(..line.len_chars() - backwards.take_while(|c| matches!(c, '\r' | '\n')).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_only_where_the_protocol_says() {
        let text = Rope::from_str("a\u{b}\u{c}\u{85}\u{2028}\u{2029}\nb\r\nc\rd");
        assert_eq!(text.len_lines(), 4);
    }

    #[test]
    fn a_walker_agrees_with_looking_each_offset_up() {
        let text = &Rope::from_str(&"é😀x\r\ny z\n\n\rab".repeat(300));
        for (encoding, step) in [(Encoding::Utf8, 1), (Encoding::Utf16, 1), (Encoding::Utf16, 7)] {
            let positions = Positions { text, encoding };
            let mut walker = positions.walker();
            for offset in (0..text.len_bytes() as u32 + 9).step_by(step) {
                assert_eq!(walker.position(offset), positions.position(offset), "{offset}");
            }
        }
    }

    #[test]
    fn positions_are_clamped() {
        let text = &Rope::from_str("é😀x\r\ny");
        for (encoding, inside_emoji, x) in [(Encoding::Utf8, 4, 6), (Encoding::Utf16, 2, 3)] {
            let positions = Positions { text, encoding };
            let offset = |line, character| positions.offset(Position::new(line, character));
            assert_eq!(
                [offset(0, inside_emoji), offset(0, x), offset(0, 99), offset(9, 0)],
                [2, 6, 7, 10]
            );
            assert_eq!(positions.position(6), Position::new(0, x));
            assert_eq!(positions.position(99), Position::new(1, 1));
        }
    }
}
