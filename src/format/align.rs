//! Finds tokens that the author lined up with those of a line nearby.
//!
//! The spaces before them stay, in both lines. Columns are those after indenting, so formatting
//! again finds the same tokens.

use super::indent::Line;
use super::token::{Role, Token};

/// How many lines above and below are compared.
const REACH: usize = 3;
/// A longer line is no row of a table.
const LONGEST_ROW: u32 = 400;

/// For each line, the index of the last token that must not move in it.
pub(super) fn anchors(text: &str, tokens: &[Token], lines: &[Line]) -> Vec<usize> {
    let mut anchors: Vec<_> = lines.iter().map(|line| line.tokens.start).collect();
    let siblings = siblings(tokens, lines);
    let row = |line| Row::new(text, tokens, line);
    for (index, line) in lines.iter().enumerate() {
        let is_set_off = |&at: &usize| match at == line.tokens.start {
            true => line.is_placed_by_author,
            // `layout` keeps the column of a comment at the end of a line.
            false if at + 1 == line.tokens.end && tokens[at].role == Role::Comment => false,
            false => tokens[at].span.start - tokens[at - 1].span.end > 1,
        };
        for at in line.tokens.clone().filter(is_set_off) {
            let Some(own) = row(line) else { break };
            let is_first = at == line.tokens.start;
            let nearby = index.saturating_sub(REACH)..=index + REACH;
            let others = nearby.chain(siblings[index].into_iter().flatten());
            for other in others.filter(|&other| other < index || other > index && !is_first) {
                let partner = lines.get(other).and_then(row).and_then(|it| it.partner(&own, at));
                if let Some(partner) = partner {
                    anchors[index] = anchors[index].max(at);
                    anchors[other] = anchors[other].max(partner);
                }
            }
        }
    }
    anchors
}

/// For a line that starts a statement, those of the statements before and after it in its block.
fn siblings(tokens: &[Token], lines: &[Line]) -> Vec<[Option<usize>; 2]> {
    let (mut siblings, mut last_by_depth) = (vec![[None; 2]; lines.len()], Vec::new());
    for (index, line) in lines.iter().enumerate() {
        let first = &tokens[line.tokens.start];
        if first.role == Role::Statement {
            last_by_depth.resize(first.depth as usize + 1, None);
            if let Some(before) = last_by_depth[first.depth as usize].replace(index) {
                (siblings[index][0], siblings[before][1]) = (Some(before), Some(index));
            }
        }
    }
    siblings
}

struct Row<'a> {
    text: &'a str,
    tokens: &'a [Token],
    line: &'a Line,
}

impl<'a> Row<'a> {
    fn new(text: &'a str, tokens: &'a [Token], line: &'a Line) -> Option<Self> {
        let length = tokens[line.tokens.end - 1].span.start - line.margin.end;
        (length <= LONGEST_ROW).then_some(Self { text, tokens, line })
    }

    fn column(&self, offset: u32) -> u32 {
        let before = &self.text[self.line.margin.end as usize..offset as usize];
        self.line.indent.new + before.chars().count() as u32
    }

    /// The token of this row that lines up with the token `at` of `other`.
    fn partner(&self, other: &Row, at: usize) -> Option<usize> {
        let (wanted, is_first) = (&self.tokens[at], at == other.line.tokens.start);
        let (start, kind) = (other.column(wanted.span.start), self.kind(wanted));
        // Numbers are lined up on the right.
        let end = (kind == b'0').then(|| start + wanted.span.len());
        let own = &self.tokens[self.line.tokens.clone()];
        let next = own.partition_point(|token| self.column(token.span.start) <= start);
        let index = next.checked_sub(1)?;
        let (found, column) = (&own[index], self.column(own[index].span.start));
        let is_alike = self.kind(found) == kind
            || is_first && (wanted.role != Role::Comment || other.line.tokens.len() > 1);
        (is_alike && (column == start || Some(column + found.span.len()) == end))
            .then_some(self.line.tokens.start + index)
    }

    /// Unlike tokens share a column only by chance.
    fn kind(&self, token: &Token) -> u8 {
        match self.text.as_bytes()[token.span.start as usize] {
            b'0'..=b'9' | b'-' => b'0',
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'!' => b'a',
            other => other,
        }
    }
}
