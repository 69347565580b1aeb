//! Parses a piece of one statement for an editor, and notes what could follow it.
//!
//! Whatever a syntax tests for at the end of the text is what it would take next, so formats and
//! hand-written syntax need no second description.

use std::cell::RefCell;
use std::sync::OnceLock;

use super::body::Shared;
use super::statement::ResultNames;
use super::{OpParser, Parser, Piece, Stop};
use crate::base::Cancel;
use crate::ir::{AttrId, Context, TypeId};
use crate::mlir::alias::Aliases;
use crate::mlir::language::{DefaultDialect, Language};
use crate::mlir::lexer::Kind;
use crate::mlir::unit::{Flags, Statement, Surroundings, Use};
use crate::registry::format::Element;

pub(in crate::mlir) struct Fragment<'a> {
    pub text: &'a str,
    pub language: &'a Language,
    pub context: &'a Context,
    pub aliases: &'a Aliases,
    pub default_dialect: DefaultDialect,
}

/// What the parser would have taken at the end of the text.
#[derive(Default)]
pub struct Notes {
    /// It got that far, and knows the syntax there.
    pub is_understood: bool,
    /// Punctuation too.
    pub keywords: Vec<String>,
    pub cases: Vec<String>,
    pub wants_type: bool,
    pub wants_value: bool,
    /// Of one of the op's own attributes.
    pub wants_attribute_name: bool,
    /// The part of the format that the end is in, or else the one before it.
    pub element: Option<Element>,
    is_element_at_end: bool,
    /// The operands that the op had by then.
    pub uses: Vec<Use>,
}

impl Fragment<'_> {
    /// The text starts with an op.
    pub fn op(&self) -> Notes {
        self.noting(|parser| {
            parser.unit.statements.push(Statement::default());
            parser.result_names(&mut ResultNames::new())?;
            if !matches!(parser.kind(), Kind::Word | Kind::String) {
                return Err(Stop::Unknown);
            }
            let (name, is_generic) = (parser.span(), parser.at(Kind::String));
            let (_, info) = parser.op_name()?;
            let (base, flags) = (parser.pending.marks(), Flags::empty());
            let fallback = (parser.checkpoint(), base);
            OpParser { parser, info, index: 0, name, indent: None, flags, base, fallback }
                .strict(is_generic)
        })
    }

    /// The text starts with a type or an attribute.
    pub fn attribute_notes(&self) -> Notes {
        self.noting(|parser| parser.nested(Parser::attribute).map(drop))
    }

    /// The type or attribute that the text starts with, and its length.
    pub fn attribute(&self) -> Option<(AttrId, u32)> {
        self.parse(|parser| Some((parser.attribute().ok()?, parser.previous.end)))
    }

    /// The types in the text that are not inside another.
    pub fn types(&self) -> Vec<TypeId> {
        self.parse(|parser| {
            let mut types = Vec::new();
            while !parser.at(Kind::End) {
                match parser.at_type().then(|| parser.attempt(Parser::ty)).flatten() {
                    Some(ty) => {
                        let (inputs, results) = self.context.ty(ty).signature().unwrap_or_default();
                        types.extend(inputs.iter().chain(results).chain([&ty]));
                    }
                    None => drop(parser.bump()),
                }
            }
            types
        })
    }

    fn noting(&self, parse: impl FnOnce(&mut Parser<'_>) -> super::Parsed<()>) -> Notes {
        self.parse(|parser| {
            parser.notes = Some(Box::default());
            let is_known = !matches!(parse(parser), Err(Stop::Unknown));
            let notes = parser.notes.take().map(|notes| RefCell::into_inner(*notes));
            let (is_understood, uses) =
                (is_known && parser.is_at_very_end(), parser.pending.uses.clone());
            Notes { is_understood, uses, ..notes.unwrap_or_default() }
        })
    }

    fn parse<T>(&self, parse: impl FnOnce(&mut Parser<'_>) -> T) -> T {
        let Self { text, language, context, aliases, default_dialect } = *self;
        let (cancel, balance) = (&Cancel::default(), OnceLock::from(0));
        let piece = &Piece { text, start: 0, language, context, reusable: None, cancel, balance };
        let surroundings = Surroundings { default_dialect, ..Surroundings::default() };
        parse(&mut Parser::new(Shared { piece, aliases, is_behind: false }, 0, surroundings))
    }
}

impl Parser<'_> {
    /// Unlike an `End` that only closes the body of a type.
    fn is_at_very_end(&self) -> bool {
        self.span().start as usize == self.text.len()
    }

    /// Runs `write` if this is the end of a fragment.
    #[inline(always)]
    pub(in crate::mlir) fn note(&self, write: impl FnOnce(&mut Notes)) {
        if let Some(notes) = self.notes.as_ref().filter(|_| self.is_at_very_end()) {
            write(&mut notes.borrow_mut());
        }
    }

    #[inline(always)]
    pub(in crate::mlir) fn note_keywords<'w>(&self, words: impl IntoIterator<Item = &'w str>) {
        self.note(|notes| notes.keywords.extend(words.into_iter().map(str::to_owned)));
    }

    #[inline(always)]
    pub(super) fn note_element(&self, element: &Element) {
        if let Some(notes) = &self.notes {
            notes.borrow_mut().enter(element, self.is_at_very_end());
        }
    }
}

impl Notes {
    #[cold]
    fn enter(&mut self, element: &Element, is_at_end: bool) {
        let is_blank = element.variable().is_some()
            || matches!(
                element,
                Element::Type(_)
                    | Element::FunctionalType(..)
                    | Element::Operands
                    | Element::Custom { .. }
            );
        if is_blank && !self.is_element_at_end {
            (self.element, self.is_element_at_end) = (Some(element.clone()), is_at_end);
        }
    }

    #[cold]
    pub(super) fn add_cases(&mut self, def: &crate::registry::EnumDef) {
        self.cases.extend(def.keywords().map(str::to_owned));
    }
}
