//! What has been typed of a statement up to the cursor, however broken the rest is.

use super::place::{LONGEST_READ, Place};
use super::{Query, tokens};
use crate::base::Span;
use crate::mlir::lexer::{Kind, Token};
use crate::mlir::parser::Notes;
use crate::mlir::view::Op;

pub(super) struct Prefix<'a> {
    pub place: Place<'a>,
    /// The word that ends at the cursor, with its sigil or its opening quote.
    pub word: Span,
    pub typed: String,
    /// The statement before the word.
    pub before: String,
    pub tokens: Vec<Token>,
    /// The brackets among `tokens` that are still open.
    pub open: Vec<usize>,
}

impl Query<'_> {
    /// `None` in a comment.
    pub(super) fn prefix(&self, offset: u32) -> Option<Prefix<'_>> {
        let line_start = self.text.line_to_byte(self.line(offset) - 1) as u32;
        let line = Some(Span::new(line_start, offset)).filter(|it| it.len() <= LONGEST_READ)?;
        let typed = last_word(&self.excerpt(line))?.to_owned();
        let word = Span::new(offset - typed.len() as u32, offset);
        let mut place = self.place(word.start)?;
        let before =
            self.own_text(place.statement, Span::new(place.start, word.start.max(place.start)));
        let before = before.unwrap_or_else(|| {
            place.statement = None;
            self.excerpt(Span::new(line_start, word.start))
        });
        let (tokens, mut open): (Vec<_>, _) = (tokens(&before).collect(), Vec::new());
        for index in 0..tokens.len() {
            close_bracket(&tokens, index, &mut open);
        }
        Some(Prefix { place, word, typed, before, tokens, open })
    }

    /// What the op's own parser would take next.
    pub(super) fn notes(&self, prefix: &Prefix<'_>) -> Notes {
        match prefix.op() {
            Some(_) => self.reparse(prefix.place, &format!("{} ", prefix.before), |it| it.op()),
            None => Notes::default(),
        }
    }
}

impl<'a> Prefix<'a> {
    /// The op whose name lies before the word.
    pub fn op(&self) -> Option<Op<'a>> {
        let is_named = |op: &Op<'_>| !op.name().is_empty() && op.span().end <= self.word.start;
        self.place.statement.filter(is_named)
    }

    pub fn last(&self) -> Option<Kind> {
        self.tokens.last().map(|token| token.kind)
    }

    pub fn innermost_bracket(&self) -> Option<Kind> {
        self.open.last().map(|&index| self.tokens[index].kind)
    }

    pub fn written(&self, token: &Token) -> &str {
        &self.before[token.span.range()]
    }

    /// Whether the word stands where the name of an op would.
    pub fn is_at_op_name(&self) -> bool {
        let line_start = self.before.rfind(['\n', '\r']).unwrap_or(0) as u32;
        let line = &self.tokens[self.tokens.partition_point(|it| it.span.start < line_start)..];
        let is_result =
            |it: &Token| matches!(it.kind, Kind::Value | Kind::Colon | Kind::Integer | Kind::Comma);
        let is_after_label = self.tokens.first().is_some_and(|it| it.kind == Kind::Label);
        let goes_on =
            matches!(self.last(), Some(Kind::Comma | Kind::Colon | Kind::Arrow | Kind::Equal));
        self.open.is_empty()
            && match line {
                _ if is_after_label && self.last() == Some(Kind::Colon) => true,
                [] => !goes_on,
                [results @ .., last] => {
                    last.kind == Kind::Equal && !results.is_empty() && results.iter().all(is_result)
                }
            }
    }

    /// The values that the op uses before the word.
    pub fn operands_so_far(&self) -> impl Iterator<Item = &Token> {
        let after_name =
            self.tokens.iter().skip_while(|it| !matches!(it.kind, Kind::Word | Kind::String));
        // A name before `=` is being defined.
        let is_use = |it: &Token| {
            it.kind == Kind::Value
                && !self.before[it.span.end as usize..].trim_start().starts_with('=')
        };
        after_name.filter(move |it| is_use(it))
    }
}

/// Keeps `open` up to date with the token at `index`, and gives the bracket that it closes.
pub(super) fn close_bracket(
    tokens: &[Token],
    index: usize,
    open: &mut Vec<usize>,
) -> Option<usize> {
    match tokens[index].kind {
        Kind::LParen | Kind::LSquare | Kind::LBrace | Kind::Less => {
            open.push(index);
            None
        }
        Kind::Greater => open.pop_if(|last| tokens[*last].kind == Kind::Less),
        // A `<` may have been a comparison.
        Kind::RParen | Kind::RSquare | Kind::RBrace => {
            std::iter::from_fn(|| open.pop()).find(|&it| tokens[it].kind != Kind::Less)
        }
        _ => None,
    }
}

fn last_word(line: &str) -> Option<&str> {
    // Only in code is this mark a token of its own.
    let marked = format!("{line}?");
    let last = tokens(&marked).last().filter(|it| it.span.end as usize == marked.len())?;
    if last.kind == Kind::Invalid {
        return line.get(last.span.start as usize..);
    }
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
    let sigil = |text: &str, sigils: &[char]| {
        Some(text.trim_end_matches(|c| is_word(c) || c == '-').strip_suffix(sigils)?.len())
    };
    let start = match sigil(line, &['%', '^', '@', '#', '!']) {
        Some(at) if line[at..].starts_with('#') => sigil(&line[..at], &['%']).unwrap_or(at),
        Some(at) => at,
        None => line.trim_end_matches(is_word).len(),
    };
    Some(&line[start..])
}
