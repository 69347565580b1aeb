//! The edits that give a piece its white space.

use super::pins::Pins;
use super::token::{Gap, Role, Token};
use super::{align, indent};
use crate::base::{Edit, Span, after_line_break, line_break_of};

pub(super) struct Layout<'a> {
    pub text: &'a str,
    pub pins: &'a Pins,
    /// `mlir-opt` ends its output with one blank line.
    pub allows_last_blank: bool,
    pub edits: Vec<Edit>,
    /// The first lines of statements, each with those that continue it.
    pub statements: Vec<Span>,
}

impl Layout<'_> {
    /// `piece` starts a line, and ends before a line or at the end of the text.
    pub fn piece(&mut self, piece: Span, tokens: &[Token]) {
        let lines = indent::lines(self.text, piece, tokens, self.pins);
        let anchors = align::anchors(self.text, tokens, &lines);
        let (mut last, mut above) = (None, None);
        for (line, anchor) in lines.iter().zip(anchors) {
            let is_top = last.is_none() && super::starts_file(self.text, piece.start);
            self.line_breaks(last, piece.start, line.margin.start, usize::from(!is_top));
            self.spaces(line.margin, line.indent.new as usize);
            let earlier = self.edits.len();
            for pair in tokens[anchor..line.tokens.end].windows(2) {
                self.gap(&pair[0], &pair[1], earlier);
            }
            let whole = Span::new(line.margin.start, tokens[line.tokens.end - 1].span.end);
            match above.filter(|_| line.is_placed_by_author) {
                Some(start) => match self.statements.last_mut().filter(|it| it.start == start) {
                    Some(statement) => statement.end = whole.end,
                    None => self.statements.push(Span::new(start, whole.end)),
                },
                None if tokens[line.tokens.start].role == Role::Comment
                    && line.tokens.len() == 1 => {}
                None => above = Some(whole.start),
            }
            last = Some(&tokens[line.tokens.end - 1]);
        }
        if (piece.end as usize) < self.text.len() {
            self.line_breaks(last, piece.start, piece.end, 1);
        } else {
            self.end_of_file(last, piece);
        }
    }

    /// The edits from `earlier` on are those of the line so far.
    fn gap(&mut self, before: &Token, token: &Token, earlier: usize) {
        let span = Span::new(before.span.end, token.span.start);
        let wanted = match token.gap {
            _ if before.role == Role::Comment => return,
            // A comment that is set off from the code keeps its column.
            Gap::AsWritten
                if token.role == Role::Comment && self.text[span.range()].starts_with("  ") =>
            {
                let edits = &self.edits[earlier..];
                let removed: u32 = edits.iter().map(|edit| edit.span.len()).sum();
                let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
                (span.len() + removed).saturating_sub(added as u32).max(1)
            }
            Gap::AsWritten => return,
            Gap::Narrow | Gap::One
                if before.is_padded && token.is_padded && &self.text[span.range()] == "  " =>
            {
                return;
            }
            Gap::Narrow => span.len().min(1),
            Gap::One => 1,
            Gap::None => 0,
        };
        self.spaces(span, wanted as usize);
    }

    /// Trims the lines from `last`, or else from `start`, to `end`, and keeps `most` blank ones.
    fn line_breaks(&mut self, last: Option<&Token>, start: u32, end: u32, most: usize) {
        let (mut at, mut blank) =
            (last.map_or(start, |it| it.span.end), usize::from(last.is_none()));
        while at < end {
            let rest = &self.text[at as usize..end as usize];
            let Some(length) = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r')) else {
                return self.spaces(Span::new(at, end), 0);
            };
            let line = Span::new(at, at + after_line_break(rest, length as u32));
            if blank > most && self.pins.allows_removing(line) {
                self.edits.push(Edit { span: line, text: String::new() });
            } else if !(blank == 0 && &rest[..length] == " " && last.is_some_and(|it| it.is_padded))
            {
                self.spaces(Span::new(at, at + length as u32), 0);
            }
            (at, blank) = (line.end, blank + 1);
        }
    }

    fn end_of_file(&mut self, last: Option<&Token>, piece: Span) {
        let rest = &self.text[last.map_or(piece.start, |it| it.span.end) as usize..];
        let breaks = rest.matches('\n').count().max(rest.matches('\r').count());
        let is_printed = self.allows_last_blank && breaks == 2 && last.is_some();
        self.line_breaks(last, piece.start, piece.end, usize::from(is_printed));
        if breaks == 0 && last.is_some() {
            let text = line_break_of(self.text);
            self.edits.push(Edit { span: Span::at(piece.end), text: text.to_owned() });
        }
    }

    #[inline]
    fn spaces(&mut self, span: Span, wanted: usize) {
        let written = &self.text.as_bytes()[span.range()];
        let is_right = written.len() == wanted && written.iter().all(|&byte| byte == b' ');
        if !is_right && !self.pins.fixes(span) {
            self.edits.push(Edit { span, text: " ".repeat(wanted) });
        }
    }
}
