//! A recursive-descent parser that asks the registry for each op's syntax.
//!
//! This file has the parser's state and its tokens. `body` cuts regions into units, `statement`
//! parses one op or label, and [`OpParser`] is what formats and hand-written syntax drive.

mod affine;
mod attribute;
mod body;
mod braces;
mod dialect_value;
mod elements;
mod field;
mod finish;
mod format;
mod fragment;
mod generic;
mod location;
mod loose;
mod number;
mod op_parser;
mod region;
mod statement;
mod top_level;
mod types;
mod value_format;

use std::borrow::Cow;
use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use affine::AffineOperands;
pub use body::{Piece, Reusable, parse_piece};
pub use braces::balance as brace_balance;
pub use dialect_value::Parameters;
pub(super) use fragment::{Fragment, Notes};
pub use op_parser::{Argument, Key, OpParser, Operand, Operands};

use super::alias::AliasName;
use super::language::{Facts, Language};
use super::lexer::{self, Kind, Token};
use super::unit::{Surroundings, Unit};
use super::{NESTING_LIMIT, checks};
use crate::base::{Check, Diagnostic, Span, suggest};
use crate::ir::{AttrId, Context, Name, TypeId};
use body::Shared;

/// Why strict parsing cannot go on.
#[derive(Debug)]
pub enum Stop {
    Error(Box<Diagnostic>),
    /// The syntax from here on is in C++ that we do not know.
    Unknown,
}

pub type Parsed<T> = Result<T, Stop>;

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Error(Box::new(diagnostic))
    }
}

/// Parses one unit.
pub struct Parser<'a> {
    shared: Shared<'a>,
    /// The file up to the end of the piece.
    text: &'a str,
    pub context: &'a Context,
    language: &'a Language,
    token: Token,
    previous: Span,
    nesting: u32,
    surroundings: Surroundings,
    /// The op whose region is being parsed, if it is in this unit.
    parent: Option<u32>,
    unit: Unit,
    pending: op_parser::Pending,
    /// The name of the attribute that makes an op a symbol.
    sym_name: Name,
    /// Aliases that this unit has read or defined.
    aliases: FxHashMap<AliasName, Option<AttrId>>,
    /// Types such as `!llvm.ptr`, which are one token, with the name of their definition.
    plain_types: FxHashMap<&'a str, (TypeId, Name)>,
    /// Only in a fragment.
    notes: Option<Box<RefCell<Notes>>>,
}

/// A place to go back to, between the statements of any region.
#[derive(Clone, Copy)]
struct Checkpoint {
    token: Token,
    previous: Span,
    mentions: usize,
    diagnostics: usize,
    location_aliases: usize,
}

impl<'a> Parser<'a> {
    fn new(shared: Shared<'a>, start: u32, surroundings: Surroundings) -> Self {
        let token = lexer::lex(shared.piece.text, start);
        let mut unit = Unit { extent: Span::at(start), ..Unit::default() };
        unit.inputs.surroundings = surroundings;
        unit.inputs.examined = token.span.end;
        Self {
            shared,
            text: shared.piece.text,
            context: shared.piece.context,
            language: shared.piece.language,
            token,
            previous: Span::at(start),
            nesting: surroundings.depth,
            surroundings,
            parent: None,
            unit,
            pending: op_parser::Pending::default(),
            sym_name: shared.piece.context.name("sym_name"),
            aliases: FxHashMap::default(),
            plain_types: FxHashMap::default(),
            notes: None,
        }
    }

    fn facts(&self, module: &'static super::dialects::Module) -> Facts<'a, 'a> {
        Facts { language: self.language, context: self.context, module, slots: None }
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        self.token.kind
    }

    #[inline]
    pub fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    /// The text of the current token.
    #[inline]
    pub fn spelling(&self) -> &'a str {
        &self.text[self.token.span.range()]
    }

    /// The span of the current token.
    pub fn span(&self) -> Span {
        self.token.span
    }

    /// From the start of `first` to the end of what has been parsed.
    pub fn since(&self, first: Span) -> Span {
        Span::new(first.start, self.previous.end.max(first.start))
    }

    /// Moves on, and gives the span of the token that it leaves.
    pub fn bump(&mut self) -> Span {
        self.previous = self.token.span;
        self.token = self.lex(self.previous.end);
        self.previous
    }

    #[inline(always)]
    fn lex(&mut self, from: u32) -> Token {
        let token = lexer::lex(self.text, from);
        self.examine(token.span.end);
        token
    }

    fn examine(&mut self, end: u32) {
        self.unit.inputs.examined = self.unit.inputs.examined.max(end);
    }

    /// Goes on at `offset`, after text that was read without tokens.
    fn resume_at(&mut self, offset: u32) {
        self.previous = Span::new(
            self.text.floor_char_boundary(offset.saturating_sub(1) as usize) as u32,
            offset,
        );
        self.token = self.lex(offset);
    }

    /// The kind of the token after the current one.
    pub fn peek(&mut self) -> Kind {
        self.lex(self.token.span.end).kind
    }

    #[inline]
    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, kind: Kind) -> Parsed<Span> {
        if self.at(kind) { Ok(self.bump()) } else { self.expected(kind.wanted()) }
    }

    /// Whether the current token is this keyword or punctuation.
    #[inline]
    pub fn at_word(&self, word: &str) -> bool {
        self.note_keywords([word]);
        self.text.as_bytes().get(self.token.span.range()) == Some(word.as_bytes())
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.bump();
        }
        found
    }

    pub fn expect_word(&mut self, word: &str) -> Parsed<()> {
        self.one_of(&[word]).map(drop)
    }

    /// Takes one of the keywords, and gives its place among them.
    pub fn one_of(&mut self, words: &[&str]) -> Parsed<usize> {
        if let Some(index) = words.iter().position(|word| self.eat_word(word)) {
            return Ok(index);
        }
        const SHOWN: usize = 12;
        let mut wanted: Vec<_> = words.iter().take(SHOWN).map(|word| format!("`{word}`")).collect();
        let last = if words.len() > SHOWN { Some("another".to_owned()) } else { wanted.pop() }
            .unwrap_or_default();
        let wanted =
            if wanted.is_empty() { last } else { format!("{} or {last}", wanted.join(", ")) };
        let error = self.unexpected(&wanted);
        match suggest::nearest(self.spelling(), words).filter(|_| self.at(Kind::Word)) {
            Some(word) if words.len() > 1 => {
                Err(Diagnostic { span: self.span(), ..error }.did_you_mean(Some(word)).into())
            }
            Some(word) => Err(Diagnostic { span: self.span(), ..error }
                .fix(format!("Change to `{word}`"), self.span(), *word)
                .into()),
            None => Err(error.into()),
        }
    }

    /// Any keyword.
    pub fn word(&mut self) -> Parsed<&'a str> {
        let word = self.spelling();
        self.expect(Kind::Word).map(|_| word)
    }

    pub fn string(&mut self) -> Parsed<Cow<'a, str>> {
        let token = self.spelling();
        self.expect(Kind::String).map(|_| lexer::unquote_text(token))
    }

    pub fn word_or_string(&mut self) -> Parsed<Cow<'a, str>> {
        match self.kind() {
            Kind::String => self.string(),
            Kind::Word => self.word().map(Cow::Borrowed),
            _ => self.expected("a keyword or a string"),
        }
    }

    /// One or more items with commas between them.
    pub fn separated<T>(
        &mut self,
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<SmallVec<[T; 4]>> {
        separated(self, item)
    }

    /// Zero or more items with commas between them, in the brackets that `open` starts.
    pub fn list<T>(
        &mut self,
        open: Kind,
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<SmallVec<[T; 4]>> {
        list(self, open, item)
    }

    /// One thing in the brackets that `open` starts.
    pub fn within<T>(
        &mut self,
        open: Kind,
        inner: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        within(self, open, inner)
    }

    /// Fails, saying that `wanted` should be here.
    #[cold]
    pub fn expected<T>(&self, wanted: &str) -> Parsed<T> {
        Err(self.unexpected(wanted).into())
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let spelling = self.spelling();
        let shown = &spelling[..spelling.floor_char_boundary(40)];
        let message = match self.kind() {
            Kind::End => format!("expected {wanted}, found the end of the input"),
            Kind::Invalid if spelling.trim_start_matches('@').starts_with('"') => {
                let message = "this string is not closed on its line, or has an unknown escape";
                return Diagnostic::new(&checks::SYNTAX, self.span(), message);
            }
            _ => format!("expected {wanted}, found `{shown}`"),
        };
        // What is missing at the end of a line belongs to that line.
        let is_missing =
            (self.token.starts_line || self.at(Kind::End)) && !self.previous.is_empty();
        Diagnostic::new(&checks::SYNTAX, if is_missing { self.gap() } else { self.span() }, message)
    }

    /// The last token and the blank space after it, where something is missing.
    fn gap(&self) -> Span {
        let between = Span::new(self.previous.end, self.span().start);
        let is_blank = self.text[between.range()].trim().is_empty() && !self.at(Kind::End);
        if is_blank { self.previous.to(between) } else { self.previous }
    }

    /// Fails with a syntax error.
    #[cold]
    pub fn fail<T>(&self, span: Span, message: impl Into<String>) -> Parsed<T> {
        Err(Diagnostic::new(&checks::SYNTAX, span, message).into())
    }

    /// Records an error that parsing can go on from.
    #[cold]
    pub fn report(&mut self, check: &'static Check, span: Span, message: impl Into<String>) {
        self.unit.diagnostics.push(Diagnostic::new(check, span, message));
    }

    /// Runs `inner` one level deeper, within the limit.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting >= NESTING_LIMIT {
            return Err(self.too_deep().into());
        }
        self.nesting += 1;
        let parsed = inner(self);
        self.nesting -= 1;
        parsed
    }

    #[cold]
    fn too_deep(&self) -> Diagnostic {
        Diagnostic::new(
            &checks::LIMIT,
            self.span(),
            format!("this is nested more than {NESTING_LIMIT} deep"),
        )
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            token: self.token,
            previous: self.previous,
            mentions: self.unit.mentions.len(),
            diagnostics: self.unit.diagnostics.len(),
            location_aliases: self.unit.location_aliases.len(),
        }
    }

    fn rewind(&mut self, checkpoint: Checkpoint) {
        (self.token, self.previous) = (checkpoint.token, checkpoint.previous);
        self.unit.mentions.truncate(checkpoint.mentions);
        self.unit.diagnostics.truncate(checkpoint.diagnostics);
        self.unit.location_aliases.truncate(checkpoint.location_aliases);
    }

    /// Tries `inner`, which must not parse regions, and goes back if it fails. It reports nothing.
    pub fn attempt<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let checkpoint = self.checkpoint();
        let parsed = inner(self).ok();
        match parsed {
            Some(_) => self.unit.diagnostics.truncate(checkpoint.diagnostics),
            None => self.rewind(checkpoint),
        }
        parsed
    }
}

/// Lets lists be written once for both [`Parser`] and [`OpParser`].
trait Cursor<'a> {
    fn parser(&mut self) -> &mut Parser<'a>;
}

impl<'a> Cursor<'a> for Parser<'a> {
    fn parser(&mut self) -> &mut Parser<'a> {
        self
    }
}

fn separated<'a, C: Cursor<'a>, T>(
    cursor: &mut C,
    mut item: impl FnMut(&mut C) -> Parsed<T>,
) -> Parsed<SmallVec<[T; 4]>> {
    let mut items = SmallVec::new();
    loop {
        items.push(item(cursor)?);
        if !cursor.parser().eat(Kind::Comma) {
            return Ok(items);
        }
    }
}

fn list<'a, C: Cursor<'a>, T>(
    cursor: &mut C,
    open: Kind,
    item: impl FnMut(&mut C) -> Parsed<T>,
) -> Parsed<SmallVec<[T; 4]>> {
    cursor.parser().expect(open)?;
    if cursor.parser().eat(open.closer()) {
        return Ok(SmallVec::new());
    }
    let items = separated(cursor, item)?;
    let parser = cursor.parser();
    if parser.eat(open.closer()) {
        Ok(items)
    } else {
        parser.expected(&format!("`,` or {}", open.closer().wanted()))
    }
}

fn within<'a, C: Cursor<'a>, T>(
    cursor: &mut C,
    open: Kind,
    inner: impl FnOnce(&mut C) -> Parsed<T>,
) -> Parsed<T> {
    cursor.parser().expect(open)?;
    let value = inner(cursor)?;
    cursor.parser().expect(open.closer())?;
    Ok(value)
}
