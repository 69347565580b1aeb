//! Mends the tokens of a broken chunk until they parse, and reports each mistake once.
//!
//! A change of a token or two is taken if the parser then gets on. Otherwise the statement is
//! closed where it broke, and its rest is dropped.

use tree_sitter::Tree;

use super::parser::{self, Failure};
use super::token::{
    self, CODE, INCLUDE, INTEGER, NAME, OTHER_DIRECTIVE, STATEMENT_KEYWORDS, STRING, Spelling,
    State, Token,
};
use crate::base::{Diagnostic, Span, suggest};
use crate::pdll::NESTING_LIMIT;
use crate::pdll::checks::SYNTAX;

/// How many tokens after a mistake are tried with each change.
const WINDOW: usize = 16;
/// A change is taken if this many then parse. A mistake as near to the last one is not reported.
const CONVINCING: usize = 3;
/// Each trial parses the chunk up to the mistake. This many tokens in all, and more for a long one.
const BUDGET: usize = 60_000;
const BUDGET_PER_TOKEN: usize = 20;
const LARGEST_BUDGET: usize = 400_000;

/// What may be missing, by its name in the grammar. The first that fits brings a statement nearest
/// to its end.
const MISSING: [(&str, Spelling); 18] = [
    (";", ";"),
    (")", ")"),
    ("]", "]"),
    (">", ">"),
    ("}", "}"),
    ("identifier", NAME),
    ("word", NAME),
    ("{", "{"),
    ("with", "with"),
    (":", ":"),
    ("(", "("),
    (",", ","),
    (".", "."),
    ("=", "="),
    ("=>", "=>"),
    ("<", "<"),
    ("string", STRING),
    ("integer", INTEGER),
];

/// What the tokens that may follow have in common, by one that only they include.
const GROUPS: [(&str, &str); 4] = [
    ("Pattern", "`Pattern`, `Constraint`, `Rewrite` or `#include`"),
    ("let", "a statement"),
    ("not", "an expression"),
    ("TypeRange", "a constraint"),
];

pub(super) struct Parsed {
    /// `None` if recovery gave up.
    pub tree: Option<Tree>,
    pub tokens: Vec<Token>,
    pub dropped: Vec<Token>,
    pub errors: Vec<Diagnostic>,
}

struct Recovery<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    dropped: Vec<Token>,
    errors: Vec<Diagnostic>,
    budget: usize,
}

/// Puts `new` in the place of `removed` tokens at `index`.
#[derive(Clone)]
struct Change {
    index: usize,
    removed: usize,
    new: Vec<Spelling>,
}

pub(super) fn parse(text: &str) -> Parsed {
    let tokens = token::tokens(text, (0..text.len()).into());
    if let Some(deep) = too_deep(&tokens) {
        let errors = vec![super::too_deep(deep.span)];
        return Parsed { tree: None, tokens: tokens.clone(), dropped: tokens, errors };
    }
    let errors = tokens.iter().filter_map(|token| lexical_error(text, token)).collect();
    let budget = LARGEST_BUDGET.min(BUDGET + BUDGET_PER_TOKEN * tokens.len());
    let mut recovery = Recovery { text, tokens, dropped: Vec::new(), errors, budget };
    let tree = recovery.tree().or_else(|| {
        recovery.mend();
        recovery.tree()
    });
    let Recovery { tokens, mut dropped, errors, .. } = recovery;
    dropped.extend(tokens.iter().filter(|_| tree.is_none()));
    Parsed { tree, tokens, dropped, errors }
}

/// tree-sitter takes the square of the depth to recover from an error.
fn too_deep(tokens: &[Token]) -> Option<&Token> {
    let mut depth = 0u32;
    tokens.iter().find(|token| {
        match token.spelling {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > NESTING_LIMIT
    })
}

fn lexical_error(text: &str, token: &Token) -> Option<Diagnostic> {
    let (span, message) = match (token.spelling, token.state) {
        (STRING, State::Unclosed) => (token.span, "this string has no closing quote"),
        (CODE, State::Unclosed) => (token.span, "this code block has no closing `}]`"),
        (STRING | CODE, _) if text[token.span.range()].contains('\\') => (
            token::unquote(&text[token.span.range()]).bad_escape?.shifted(token.span.start),
            r#"expected `"`, `\`, `n`, `t` or two hexadecimal digits after a backslash"#,
        ),
        _ => return None,
    };
    Some(Diagnostic::new(&SYNTAX, span, message))
}

impl Recovery<'_> {
    fn spellings(&self) -> impl Iterator<Item = Spelling> {
        self.tokens.iter().map(|token| token.spelling)
    }

    fn tree(&self) -> Option<Tree> {
        parser::parse(self.spellings())
    }

    fn mend(&mut self) {
        while let Some(failure) = parser::first_failure(self.spellings()) {
            let index = failure.index.min(self.tokens.len());
            // Even the tokens after the failure cost a little, since they are copied.
            self.budget = self.budget.saturating_sub(index + WINDOW + self.tokens.len() / 16);
            let change = self.best_change(index, failure);
            if !self.may_follow_from_earlier(index) {
                let error = self.describe(index, failure, change.as_ref());
                self.errors.push(error);
            }
            match change {
                _ if self.budget == 0 => return,
                Some(change) => self.apply(&change),
                None => self.close_statement(index),
            }
        }
    }

    /// Whether a failure may be the work of a mistake that is already reported.
    fn may_follow_from_earlier(&mut self, index: usize) -> bool {
        let before = &self.tokens[..index];
        let statement = before.iter().rposition(|token| matches!(token.spelling, ";" | "{"));
        let start = statement.map_or(0, |end| end + 1).min(index.saturating_sub(CONVINCING));
        before[start..].iter().any(|token| token.state != State::Sound)
            || !self.errors.is_empty() && self.is_between_statements(index, "Pattern")
    }

    /// The first failure if `change` were made and only `after` tokens came after it.
    fn try_out(&mut self, change: &Change, after: usize) -> Option<Failure> {
        self.budget = self.budget.saturating_sub(change.index + after);
        let rest = self.spellings().skip(change.index + change.removed).take(after);
        let new = change.new.iter().copied();
        parser::first_failure(self.spellings().take(change.index).chain(new).chain(rest))
    }

    /// How many tokens from `index` on the parser gets past, once `change` is made.
    fn progress(&mut self, change: &Change, index: usize) -> usize {
        let Some(failure) = self.try_out(change, WINDOW) else { return WINDOW };
        let Some(taken) = failure.index.checked_sub(change.index + change.new.len()) else {
            return 0;
        };
        let reached = change.index + change.removed + taken;
        if taken == WINDOW { WINDOW } else { reached.saturating_sub(index.max(reached - taken)) }
    }

    fn fits(&mut self, index: usize, spelling: Spelling) -> bool {
        let change = Change { index, removed: 0, new: vec![spelling] };
        self.try_out(&change, 0).is_none_or(|failure| failure.index > index)
    }

    fn best_change(&mut self, index: usize, failure: Failure) -> Option<Change> {
        let missing = missing(failure);
        let change = |removed, new: &[Spelling]| Change { index, removed, new: new.to_vec() };
        let mut changes: Vec<_> =
            (index.saturating_sub(1)..=index).filter_map(|at| self.keyword_meant(at)).collect();
        changes.extend(missing.iter().map(|&it| change(0, &[it])));
        let before_name = missing.iter().filter(|it| matches!(**it, "." | ":"));
        changes.extend(before_name.map(|&it| change(0, &[it, NAME])));
        if self.tokens.get(index).is_some_and(|token| !starts_statement(token)) {
            changes.push(change(1, &[]));
            changes.extend(missing.iter().map(|&it| change(1, &[it])));
        }
        let mut best = (CONVINCING - 1, None);
        for change in changes {
            if best.0 == WINDOW || self.budget == 0 {
                break;
            }
            let progress = self.progress(&change, index);
            if progress > best.0 {
                best = (progress, Some(change));
            }
        }
        best.1
    }

    fn keyword_meant(&self, index: usize) -> Option<Change> {
        let token = self.tokens.get(index).filter(|it| it.state == State::Sound)?;
        let written = &self.text[token.span.range()];
        let keyword = match token.spelling {
            NAME if written == &INCLUDE[1..] => INCLUDE,
            NAME | OTHER_DIRECTIVE if written.len() > 1 => {
                suggest::nearest(written, token::keywords())?
            }
            _ => return None,
        };
        Some(Change { index, removed: 1, new: vec![keyword] })
    }

    fn apply(&mut self, Change { index, removed, new }: &Change) {
        let range = *index..index + removed;
        let end = self.tokens.get(*index).map_or(self.text.len() as u32, |next| next.span.start);
        let span = match &self.tokens[range.clone()] {
            [replaced] => replaced.span,
            _ => {
                let last = self.tokens[..*index].iter().rfind(|it| it.state != State::Invented);
                Span::new(last.map_or(end, |it| it.span.end.min(end)), end)
            }
        };
        let invent =
            |&spelling| Token { spelling, span, starts_line: false, state: State::Invented };
        self.dropped.extend(self.tokens.splice(range, new.iter().map(invent)));
        // What follows an invented `;` on the same line may be the rest of the statement.
        let is_near =
            |it: &&mut Token| it.state == State::Sound && (new.is_empty() || !it.starts_line);
        if let Some(next) = self.tokens.get_mut(index + new.len()).filter(is_near) {
            next.state = State::Suspect;
        }
    }

    /// Ends the statement before `index`, and drops what is left of it.
    fn close_statement(&mut self, mut index: usize) {
        let (start, mut open_braces) = (index, 0);
        let is_last = index == self.tokens.len();
        while self.budget > 0 {
            let failure = self.try_out(&Change { index, removed: 0, new: vec!["?"] }, 0);
            let Some(failure) = failure else { break };
            let is_in_block = !is_last && index > 0 && self.tokens[index - 1].spelling != "=>";
            if self.is_between_statements(index, "Pattern")
                || is_in_block && self.is_between_statements(index, "let")
            {
                break;
            }
            let Some(next) = missing(failure).into_iter().find(|it| self.fits(index, it)) else {
                break;
            };
            self.apply(&Change { index, removed: 0, new: vec![next] });
            index += 1;
            open_braces += i32::from(next == "}") - i32::from(next == "{");
            let unchanged = Change { index, removed: 0, new: Vec::new() };
            if !is_last && self.progress(&unchanged, index) >= CONVINCING {
                return;
            }
        }
        let at_least = usize::from(index == start && !is_last);
        let rest = rest_of_statement(&self.tokens[index..], open_braces).max(at_least);
        self.dropped.extend(self.tokens.drain(index..index + rest));
        // What follows may be the remains of a declaration that lost its head.
        if index == start && self.is_between_statements(index, "Pattern") {
            let is_start = |it: &Token| matches!(it.spelling, "Pattern" | "Constraint" | "Rewrite");
            let rest = self.tokens[index..].iter().take_while(|it| !is_start(it)).count();
            self.dropped.extend(self.tokens.drain(index..index + rest));
        }
    }

    /// `first` starts a statement of the kind that is meant. Any keyword may also be part of a name.
    fn is_between_statements(&mut self, index: usize, first: Spelling) -> bool {
        self.fits(index, first) && !self.fits(index, "OpName")
    }

    fn describe(&mut self, index: usize, failure: Failure, change: Option<&Change>) -> Diagnostic {
        let error = |span, message: String| Diagnostic::new(&SYNTAX, span, message);
        let found = self.tokens.get(index).copied();
        let last = self.tokens[..index].last().map_or(Span::at(0), |token| token.span);
        let only = change.and_then(|it| Some((it, *it.new.first().filter(|_| it.new.len() == 1)?)));
        match only {
            Some((change @ Change { removed: 1, .. }, keyword))
                if self.keyword_meant(change.index).is_some_and(|it| it.new == change.new) =>
            {
                let span = self.tokens[change.index].span;
                let message = format!("`{}` is not a keyword", &self.text[span.range()]);
                return error(span, message).did_you_mean(Some(keyword));
            }
            Some((Change { removed: 0, .. }, ";")) if found.is_none_or(|it| it.starts_line) => {
                let error = error(last, "expected `;` after this".to_owned());
                return error.safe_fix("Insert `;`", Span::at(last.end), ";");
            }
            _ => {}
        }
        let expected = match only {
            Some((Change { removed: 0, .. }, it)) if it != NAME => described(it),
            _ => self.expected(index, failure),
        };
        let Some(found) = found else {
            let end = Span::at(self.text.len() as u32);
            return match self.open_brace().filter(|_| matches!(&self.text[last.range()], ";" | "}"))
            {
                Some(open) => error(end, "expected `}` here".to_owned())
                    .related(open, "this brace is not closed"),
                None => error(last, format!("expected {expected} after this")),
            };
        };
        let what = match (found.spelling, &self.text[found.span.range()]) {
            (STRING | CODE, _) => described(found.spelling),
            (_, written) if written.contains(char::is_control) => "a control character".to_owned(),
            (_, written) => format!("`{written}`"),
        };
        error(found.span, format!("expected {expected}, found {what}"))
    }

    fn expected(&mut self, index: usize, failure: Failure) -> String {
        let symbols = failure.expected();
        let mut groups = GROUPS.iter().filter(|(sample, _)| symbols.contains(sample));
        if let Some((_, group)) = groups.find(|(sample, _)| self.fits(index, sample)) {
            return (*group).to_owned();
        }
        let mut missing = missing(failure);
        missing.retain(|it| self.fits(index, it));
        // Wherever an expression may end it may also go on, which is seldom what was meant.
        if missing.iter().any(|it| matches!(*it, ";" | ")" | "]" | "}" | "with")) {
            missing.retain(|it| !matches!(*it, "(" | "." | "<"));
        }
        let names: Vec<_> = missing.into_iter().map(described).collect();
        match names.split_last() {
            Some((last, [])) => last.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
            None => "something else".to_owned(),
        }
    }

    fn open_brace(&self) -> Option<Span> {
        let mut depth = 0;
        let open = self.tokens.iter().rfind(|token| {
            depth += i32::from(token.spelling == "}") - i32::from(token.spelling == "{");
            depth < 0
        });
        Some(open?.span)
    }
}

fn missing(failure: Failure) -> Vec<Spelling> {
    let symbols = failure.expected();
    MISSING.iter().filter(|(name, _)| symbols.contains(name)).map(|&(_, it)| it).collect()
}

fn starts_statement(token: &Token) -> bool {
    token.starts_line && STATEMENT_KEYWORDS.contains(&token.spelling)
}

fn described(spelling: Spelling) -> String {
    match spelling {
        NAME => "a name".to_owned(),
        INTEGER => "a number".to_owned(),
        STRING => "a string".to_owned(),
        CODE => "a code block".to_owned(),
        _ => format!("`{spelling}`"),
    }
}

/// How many of `tokens` belong to a statement that has begun, and has `depth` braces open.
fn rest_of_statement(tokens: &[Token], mut depth: i32) -> usize {
    let mut own_blocks = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token.spelling {
            ";" if own_blocks == 0 => return index + 1,
            "{" => own_blocks += 1,
            "}" if own_blocks > 0 => own_blocks -= 1,
            "}" if depth > 0 && !token.starts_line => depth -= 1,
            "}" => return index,
            _ if own_blocks == 0 && starts_statement(token) => return index,
            _ => {}
        }
    }
    tokens.len()
}
