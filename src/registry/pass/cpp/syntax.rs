//! The shapes that recur in C++ tokens: lists, template names and strings.

use crate::registry::cpp_lexer::{is_name, string_value};

pub(super) type Tokens<'a> = &'a [&'a str];

/// A type such as `mlir::OperationPass<func::FuncOp>`.
pub(super) struct TypeName<'a> {
    /// The last namespace before the name.
    pub qualifier: Option<&'a str>,
    pub name: &'a str,
    pub arguments: Vec<Tokens<'a>>,
}

impl<'a> TypeName<'a> {
    /// Passes over leading keywords, such as `public`.
    pub fn parse(tokens: Tokens<'a>) -> Option<Self> {
        let (path, arguments) = match tokens.iter().position(|&token| token == "<") {
            Some(at) => (&tokens[..at], split(tokens[at + 1..].strip_suffix(&[">"])?, true)),
            None => (tokens, Vec::new()),
        };
        let (&name, before) = path.split_last().filter(|(name, _)| is_name(name))?;
        let qualifier = before.strip_suffix(&["::"]).and_then(<[_]>::last).copied();
        Some(Self { qualifier, name, arguments })
    }
}

/// Cuts at the commas outside brackets, among which `<>` count only in types.
pub(super) fn split(tokens: Tokens<'_>, are_types: bool) -> Vec<Tokens<'_>> {
    let mut depth = 0_usize;
    let parts = tokens.split(|&token| {
        match token {
            "(" | "[" | "{" => depth += 1,
            "<" if are_types => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            ">" if are_types => depth = depth.saturating_sub(1),
            _ => {}
        }
        token == "," && depth == 0
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// What lies inside the brackets that `tokens` start with.
pub(super) fn bracketed(tokens: Tokens<'_>) -> Option<Tokens<'_>> {
    let opener = *tokens.first()?;
    let (_, closer) = [("(", ")"), ("{", "}"), ("<", ">")].into_iter().find(|it| it.0 == opener)?;
    let mut depth = 0_usize;
    let end = tokens.iter().position(|&token| {
        depth = depth + usize::from(token == opener) - usize::from(token == closer);
        depth == 0
    })?;
    Some(&tokens[1..end])
}

/// What is passed to the first call of `function`.
pub(super) fn passed_to<'a>(function: &str, tokens: Tokens<'a>) -> Option<Tokens<'a>> {
    bracketed(&tokens[tokens.windows(2).position(|pair| pair == [function, "("])? + 1..])
}

/// The value of adjacent string literals.
pub(super) fn string(tokens: Tokens) -> Option<String> {
    tokens.first()?;
    tokens.iter().map(|token| string_value(token)).collect()
}

/// The tokens as one text, with a space only between names.
pub(super) fn spelling(tokens: Tokens) -> String {
    let spaced = tokens.iter().enumerate().flat_map(|(index, &token)| {
        let needs_space = index > 0 && is_name(token) && is_name(tokens[index - 1]);
        [if needs_space { " " } else { "" }, token]
    });
    spaced.collect()
}
