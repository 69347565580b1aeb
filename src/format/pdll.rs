//! PDLL, in the manner of the other two languages.

use super::token::{Body, Gap, Nest, Role, Token, Tokens};
use crate::base::Span;
use crate::pdll::token::{self, INCLUDE};

pub(super) fn spans(text: &str, piece: Span) -> impl Iterator<Item = Span> {
    token::tokens(text, piece).into_iter().map(|token| token.span)
}

pub(super) fn tokens(text: &str, piece: Span) -> Vec<Token> {
    let (all, mut tokens) = (token::tokens(text, piece), Tokens::new(text, piece));
    let (mut before, mut starts_statement) = ("", true);
    for (index, token) in all.iter().enumerate() {
        let (word, is_outermost) = (token.spelling, tokens.bracket().is_none());
        let ahead = |distance: usize| all.get(index + distance).map_or("", |it| it.spelling);
        // The attributes of an op start with a name that is followed like none in a statement.
        let is_block =
            word == "{" && (ahead(1) == "}" || !matches!(ahead(2), "=" | "," | "}" | "."));
        let nest = match word {
            _ if is_block => Nest::Block(Body::Indented),
            "{" | "(" | "[" | "<" => Nest::Bracket,
            "}" | ")" | "]" | ">" => Nest::Close,
            _ => Nest::Flat,
        };
        let gap = match (before, word) {
            (_, "," | ";" | ")" | "]" | ":") | ("(" | "[", _) => Gap::None,
            ("," | ":" | "=" | "=>" | "->", _) | (_, "=" | "=>" | "->") => Gap::One,
            _ if is_block => Gap::One,
            _ => Gap::Narrow,
        };
        let is_declaration = matches!(word, "Pattern" | "Constraint" | "Rewrite" | INCLUDE);
        let is_start = starts_statement || is_declaration && before == "}" && is_outermost;
        let role = if is_start { Role::Statement } else { Role::Continuation(0) };
        tokens.push(token.span, gap, if word == "}" { Role::Continuation(0) } else { role }, nest);
        starts_statement = is_block || word == ";" && is_outermost || before == INCLUDE;
        before = word;
    }
    tokens.finish()
}
