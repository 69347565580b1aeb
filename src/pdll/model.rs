//! What the checker has learnt about a file, for the editor. Spans are in that file, unless they
//! are part of a location.

use std::path::Path;
use std::sync::Arc;

use arcstr::ArcStr;

use super::{Element, Ods, Type};
use crate::base::{Location, Span};
use crate::registry::{Dialect, Docs, OpDef, Slot, dialect_of};

#[derive(Default)]
pub struct Model {
    /// Also those of included files. Of a .td file, only those that are used.
    pub symbols: Vec<Symbol>,
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    /// Those in included .pdll files, which may use what this file defines.
    pub included_mentions: Vec<(Location, Target)>,
    pub includes: Vec<Include>,
    pub lists: Vec<List>,
    pub accesses: Vec<Access>,
    /// Declarations, statements and expressions.
    pub constructs: Vec<Span>,
    /// Each with the part of the file that sees it.
    pub(super) imports: Vec<(Span, Arc<Ods>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Pattern,
    Constraint,
    Rewrite,
    Parameter,
    Variable,
    /// Of a result or of a tuple's element.
    Label,
}

pub struct Symbol {
    /// Empty if it has none.
    pub name: ArcStr,
    pub kind: SymbolKind,
    pub ty: Type,
    /// Of its name, or of the keyword of something without one.
    pub location: Option<Location>,
    /// The whole declaration of a pattern, constraint or rewrite, in the file of `location`.
    pub extent: Span,
    /// Where its name means it.
    pub visible: Span,
    /// The pattern, constraint or rewrite that it is declared in.
    pub owner: Option<SymbolId>,
    /// Of a constraint or rewrite without a syntax error in its head.
    pub signature: Option<Arc<Signature>>,
    /// Of a constraint from a .td file.
    pub docs: Option<Docs>,
    /// It is a `let` whose text does not show its type.
    pub is_inferred: bool,
}

#[derive(Debug)]
pub struct Signature {
    pub parameters: Vec<Element>,
    pub result: Type,
    pub is_native: bool,
}

pub struct Mention {
    pub span: Span,
    pub target: Target,
    pub is_definition: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Symbol(SymbolId),
    Op(ArcStr),
    /// A result or an attribute of the op of this name.
    Part(ArcStr, Slot),
    /// A core constraint or a kind of metadata.
    Builtin(&'static str),
}

pub struct Include {
    /// Of the whole directive.
    pub span: Span,
    /// Inside the quotes.
    pub name: Span,
    pub target: Option<Arc<Path>>,
}

/// Something in brackets, with commas.
pub struct List {
    pub kind: ListKind,
    /// What lies between the brackets.
    pub inside: Span,
    pub commas: Vec<u32>,
    pub items: Vec<Span>,
}

pub enum ListKind {
    Operands(ArcStr),
    Attributes(ArcStr),
    Types(ArcStr),
    Arguments(SymbolId),
}

/// A `.` after an expression.
pub struct Access {
    pub dot: Span,
    pub ty: Type,
}

impl Model {
    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0 as usize]
    }

    pub fn symbol_ids(&self) -> impl DoubleEndedIterator<Item = SymbolId> + use<> {
        (0..self.symbols.len() as u32).map(SymbolId)
    }

    pub fn mention_at(&self, offset: u32) -> Option<&Mention> {
        let after = self.mentions.partition_point(|mention| mention.span.start <= offset);
        self.mentions[..after].last().filter(|mention| mention.span.touches(offset))
    }

    /// The .td files that are included before `offset`.
    pub fn ods_at(&self, offset: u32) -> impl Iterator<Item = &Ods> {
        self.imports.iter().filter(move |(span, _)| span.touches(offset)).map(|(_, ods)| &**ods)
    }

    pub fn op_at(&self, name: &str, offset: u32) -> Option<(&Dialect, &OpDef)> {
        find_op(self.ods_at(offset), name)
    }

    /// The innermost one around `offset`.
    pub fn list_at(&self, offset: u32) -> Option<&List> {
        let around = self.lists.iter().filter(|list| list.inside.touches(offset));
        around.max_by_key(|list| list.inside.start)
    }
}

pub(super) fn find_op<'a>(
    files: impl Iterator<Item = &'a Ods>,
    name: &str,
) -> Option<(&'a Dialect, &'a OpDef)> {
    let mut dialects = files.filter_map(|ods| ods.dialects.get(dialect_of(name)));
    dialects.find_map(|dialect| Some((dialect, dialect.op(name)?)))
}
