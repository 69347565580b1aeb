//! Cuts tokens into lines, and finds how far each line should be indented.

use std::ops::Range;

use super::pins::Pins;
use super::token::{Body, Nest, Role, Token};
use crate::base::Span;

const STEP: u32 = 2;
const TAB: u32 = 8;
/// How many lines of a block have a say in how it is indented.
const MOST_POLLED: usize = 1_000;

pub(super) struct Line {
    pub tokens: Range<usize>,
    /// The white space before its first token.
    pub margin: Span,
    pub indent: Indent,
    /// Its indentation was the author's choice, which may line it up with the line above.
    pub is_placed_by_author: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Indent {
    old: u32,
    pub new: u32,
}

impl Indent {
    /// Where a line goes that keeps its distance to this one, if it is further right.
    fn follow(self, old: u32) -> Option<u32> {
        (old > self.old).then(|| old - self.old + self.new)
    }
}

struct Frame {
    /// Of the statement and the line in which the bracket was opened.
    statement: Indent,
    line: Indent,
    block: Option<Body>,
    /// Of the statements in the block, once one has been seen.
    step: Option<u32>,
}

impl Frame {
    fn base(&self) -> Indent {
        if self.block == Some(Body::FromLine) { self.line } else { self.statement }
    }
}

pub(super) fn lines(text: &str, piece: Span, tokens: &[Token], pins: &Pins) -> Vec<Line> {
    let mut lines = cut(text, piece, tokens);
    let mut indenter = Indenter { frames: Vec::new(), statement: Indent::default() };
    // Comments on lines of their own wait for the code that they are about.
    let mut comments = 0..0;
    for index in 0..lines.len() {
        let own = &tokens[lines[index].tokens.clone()];
        let Some(first) = own.iter().find(|token| token.role != Role::Comment) else {
            comments.end = index + 1;
            continue;
        };
        let usual = || usual_indent(&lines[index..], tokens, first.depth);
        let (new, inner) = indenter.place(first, lines[index].indent.old, usual);
        let line = &mut lines[index];
        line.is_placed_by_author = inner.is_none();
        line.indent.new = if pins.fixes(line.margin) { line.indent.old } else { new };
        let next = line.indent;
        for comment in comments {
            let old = lines[comment].indent.old;
            let new = match inner {
                _ if old == next.old => next.new,
                _ if old == 0 => 0,
                Some(inner) => inner,
                None => indenter.statement.follow(old).unwrap_or(next.new),
            };
            place_comment(text, tokens, &mut lines[..=comment], new, pins);
        }
        comments = index + 1..index + 1;
        own.iter().for_each(|token| indenter.pass(token, next));
    }
    comments.for_each(|comment| place_comment(text, tokens, &mut lines[..=comment], 0, pins));
    lines
}

/// How the author indented most statements of the block at `depth` that `lines` start in.
fn usual_indent(lines: &[Line], tokens: &[Token], depth: u32) -> Option<u32> {
    let starts = lines.iter().map(|line| (&tokens[line.tokens.start], line.indent.old));
    let inside = starts.take(MOST_POLLED).take_while(|(first, _)| first.depth >= depth);
    let own = inside.filter(|(first, _)| first.depth == depth && first.role == Role::Statement);
    let mut indents: Vec<_> = own.map(|(_, old)| old).collect();
    indents.sort();
    indents.chunk_by(u32::eq).max_by_key(|run| run.len()).map(|run| run[0])
}

fn cut(text: &str, piece: Span, tokens: &[Token]) -> Vec<Line> {
    let (mut lines, mut end) = (Vec::<Line>::new(), piece.start as usize);
    for (index, token) in tokens.iter().enumerate() {
        let gap = &text.as_bytes()[end..token.span.start as usize];
        let after_break =
            gap.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')).map(|at| at + 1);
        match lines.last_mut().filter(|_| after_break.is_none()) {
            Some(line) => line.tokens.end += 1,
            None => {
                let margin = &gap[after_break.unwrap_or(0)..];
                let old = margin.iter().map(|&byte| if byte == b'\t' { TAB } else { 1 }).sum();
                lines.push(Line {
                    tokens: index..index + 1,
                    margin: Span::new(token.span.start - margin.len() as u32, token.span.start),
                    indent: Indent { old, new: old },
                    is_placed_by_author: false,
                });
            }
        }
        end = token.span.end as usize;
    }
    lines
}

/// Places the last of `lines` at `new`, unless it goes on with a comment that follows code.
fn place_comment(text: &str, tokens: &[Token], lines: &mut [Line], new: u32, pins: &Pins) {
    let Some((line, above)) = lines.split_last_mut() else { return };
    let continued = above.last().filter(|above| {
        let last = &tokens[above.tokens.end - 1];
        let before = &text[above.margin.end as usize..last.span.start as usize];
        last.role == Role::Comment
            && (above.tokens.len() > 1 || above.is_placed_by_author)
            && above.indent.old + before.chars().count() as u32 == line.indent.old
    });
    line.is_placed_by_author = continued.is_some();
    if !pins.fixes(line.margin) {
        line.indent.new =
            continued.map_or(new, |above| line.indent.old - above.indent.old + above.indent.new);
    }
}

struct Indenter {
    frames: Vec<Frame>,
    statement: Indent,
}

impl Indenter {
    /// The indentation of a line that starts with `first`. If the structure decides that, the
    /// indentation of a statement there comes too.
    fn place(
        &mut self,
        first: &Token,
        old: u32,
        usual: impl Fn() -> Option<u32>,
    ) -> (u32, Option<u32>) {
        let depth = first.depth as usize;
        if first.nest == Nest::Close {
            let frame = &self.frames[depth];
            return match frame.block {
                Some(_) => (frame.base().new, Some(frame.base().new + frame.step.unwrap_or(STEP))),
                None if old >= frame.line.old => (old - frame.line.old + frame.line.new, None),
                None if old < frame.statement.old => (frame.line.new, None),
                None => (old - frame.statement.old + frame.statement.new, None),
            };
        }
        let frame = self.frames[..depth].last_mut();
        match (first.role, frame) {
            (Role::Statement | Role::Label, None) => (0, Some(0)),
            (Role::Statement | Role::Label, Some(frame)) => {
                let base = frame.base();
                let step = frame.step.get_or_insert_with(|| match frame.block {
                    Some(Body::MayBeFlush) if usual().unwrap_or(old) <= base.old => 0,
                    Some(Body::MayBeDeep) if usual() == Some(base.old + 2 * STEP) => 2 * STEP,
                    _ => STEP,
                });
                // Where most are indented twice, the others are not moved away from the rule.
                let inner = base.new + if old == base.old + STEP { STEP.min(*step) } else { *step };
                (if first.role == Role::Label { base.new } else { inner }, Some(inner))
            }
            (role, frame) => {
                let bracket = frame.filter(|frame| frame.block.is_none()).map(|frame| &*frame);
                let kept =
                    bracket.and_then(|it| it.line.follow(old)).or(self.statement.follow(old));
                let usual = match (bracket, role) {
                    (Some(_), Role::Flush) => self.statement.new,
                    (Some(it), _) if it.line.old > self.statement.old => self.statement.new + STEP,
                    (Some(bracket), _) => bracket.line.new + STEP,
                    (None, Role::Continuation(distance)) => {
                        self.statement.new + u32::from(distance)
                    }
                    (None, _) => self.statement.new,
                };
                (kept.unwrap_or(usual), None)
            }
        }
    }

    fn pass(&mut self, token: &Token, line: Indent) {
        if token.nest == Nest::Close {
            self.statement = self.frames[token.depth as usize].statement;
        }
        self.frames.truncate(token.depth as usize);
        if matches!(token.role, Role::Statement | Role::Label | Role::Hanging) {
            self.statement = line;
        }
        let block = match token.nest {
            Nest::Block(body) => Some(body),
            Nest::Bracket => None,
            Nest::Flat | Nest::Close => return,
        };
        self.frames.push(Frame { statement: self.statement, line, block, step: None });
    }
}
