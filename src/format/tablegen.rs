//! TableGen, as MLIR's own .td files have it.

use super::token::{Body, Gap, Nest, Role, Token, Tokens};
use crate::base::Span;
use crate::tablegen::token_spans;

pub(super) fn spans(text: &str, piece: Span) -> impl Iterator<Item = Span> {
    token_spans(&text[..piece.end as usize], piece.start as usize)
}

/// `opaque` are the directives of the preprocessor, with the text that they switch off.
pub(super) fn tokens(text: &str, piece: Span, opaque: &[Span]) -> Vec<Token> {
    let mut statements = Statements {
        tokens: Tokens::new(text, piece),
        keyword: "",
        before: ";",
        next: Some(Role::Statement),
        record: None,
    };
    let mut start = piece.start;
    for &span in opaque.iter().filter(|span| piece.covers(**span)) {
        spans(text, Span::new(start, span.start)).for_each(|it| statements.push(text, it));
        statements.tokens.push(span, Gap::AsWritten, Role::Comment, Nest::Flat);
        start = span.end;
    }
    spans(text, Span::new(start, piece.end)).for_each(|it| statements.push(text, it));
    statements.tokens.finish()
}

struct Statements<'a> {
    tokens: Tokens<'a>,
    /// The first word of the statement.
    keyword: &'a str,
    before: &'a str,
    /// Of the next token, if it starts a statement.
    next: Option<Role>,
    /// The index of the brace of the class or def that is open.
    record: Option<usize>,
}

impl<'a> Statements<'a> {
    fn push(&mut self, text: &'a str, span: Span) {
        let (word, is_outermost) = (&text[span.range()], self.tokens.bracket().is_none());
        let start = self.next.take().filter(|_| !matches!(word, "{" | "}"));
        if start.is_some() {
            self.keyword = word;
        }
        let has_body = matches!(self.keyword, "def" | "class" | "multiclass" | "defset");
        let nest = match word {
            "{" if matches!(self.before, "then" | "else") => Nest::Block(Body::Indented),
            "{" if self.before == "in" || self.keyword == "defset" => Nest::Block(Body::MayBeFlush),
            "{" if is_outermost && has_body && self.record.is_none() => Nest::Block(Body::Indented),
            "{" | "(" | "[" | "<" => Nest::Bracket,
            "}" | ")" | "]" | ">" => Nest::Close,
            _ => Nest::Flat,
        };
        let is_block = matches!(nest, Nest::Block(_));
        let gap = match (self.before, word) {
            (_, "," | ";") => Gap::None,
            ("=", _) | (_, "=") if is_outermost => Gap::One,
            _ if is_block => Gap::One,
            ("}", "else") => Gap::One,
            // Before the parents. Both `A : B` and `A: B` are common.
            (":", _) if is_outermost => Gap::One,
            (_, ":")
                if is_outermost && !text[span.end as usize..].starts_with(char::is_whitespace) =>
            {
                Gap::One
            }
            (",", _) if !matches!(word, "]" | ")" | ">" | "}") => Gap::One,
            _ => Gap::Narrow,
        };
        // An `else` belongs under its `if`, which may be several statements back.
        let role = match start {
            Some(_) if word == "else" => Role::Continuation(0),
            start => start.unwrap_or(Role::Continuation(0)),
        };
        self.tokens.push(span, gap, role, nest);
        match word {
            "{" if is_block && matches!(self.keyword, "def" | "class") => {
                self.record = Some(self.tokens.len() - 1);
            }
            "}" if is_outermost => self.record = None,
            // The lines of a code block cannot move, so those around them had better not.
            _ if word.starts_with("[{") && word.contains('\n') => {
                self.record.inspect(|&brace| self.tokens.set_body(brace, Body::MayBeDeep));
            }
            _ => {}
        }
        self.next = match word {
            _ if is_block => Some(Role::Statement),
            ";" | "}" if is_outermost => Some(Role::Statement),
            "in" | "then" | "else" if is_outermost => Some(Role::Hanging),
            _ if self.before == "include" => Some(Role::Statement),
            _ => None,
        };
        self.before = word;
    }
}
