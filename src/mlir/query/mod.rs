//! What an editor asks about a document.
//!
//! A query at a position reads the text of one op at most. Where it needs more, it runs over the
//! flat arrays of the units in scope, the nearest first, and stops when it has enough.

mod aliases;
mod builtins;
mod calls;
mod candidates;
mod colours;
mod generic;
mod hints;
mod mention;
mod name_candidates;
mod names;
mod occurrences;
mod op_candidates;
mod place;
mod prefix;
mod rename;
mod shapes;
mod symbols;
mod synopsis;
mod unused;
mod value_candidates;
mod values;
mod word_candidates;

use std::cell::RefCell;
use std::ops::Range;

use ropey::Rope;

pub use builtins::SourcePosition;
pub use calls::Callable;
pub use candidates::{Candidate, Candidates};
pub use mention::{Mention, Target};
pub use occurrences::{Occurrence, Reach};
pub use synopsis::{Part, Usage};

use super::alias::Aliases;
use super::document::Document;
use super::language::Language;
use super::lexer::{self, Kind, Token};
use super::link::Definition;
use super::tree::{At, Tree};
use super::view::{Op, World};
use crate::base::Span;
use crate::ir::Context;

/// How many units around a position are searched where any close answer will do.
const NEARBY_UNITS: usize = 32;

/// A document with its text, for the time of one request.
pub struct Query<'a> {
    world: World<'a>,
    tree: &'a Tree,
    context: &'a Context,
    language: &'a Language,
    text: &'a Rope,
    /// Those that have been looked up for parsing fragments.
    aliases: RefCell<Aliases>,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Dialect,
    Op,
    Result,
    Argument,
    Block,
    Module,
    Function,
    /// A symbol that is neither a module nor a function.
    Global,
    Alias,
    Type,
    Attribute,
    /// The name of an op's attribute.
    Key,
    Case,
    Keyword,
}

impl Document {
    /// `text` is the one that the document was made from.
    pub fn query<'a>(&'a self, text: &'a Rope) -> Query<'a> {
        Query {
            world: self.world(),
            tree: &self.tree,
            context: &self.context,
            language: &self.language,
            text,
            aliases: RefCell::default(),
        }
    }
}

impl Query<'_> {
    fn op(&self, at: At) -> Op<'_> {
        self.world.op(at)
    }

    fn locate(&self, definition: Option<Definition>) -> Option<At> {
        Some(At { placed: self.tree.index_of(definition?.unit)?, index: definition?.index })
    }

    /// The span may reach past the text, or into a character.
    fn excerpt(&self, span: Span) -> String {
        let [start, end] = [span.start, span.end]
            .map(|at| self.text.byte_to_char((at as usize).min(self.text.len_bytes())));
        self.text.slice(start.min(end)..end).into()
    }

    /// Counting from 1.
    fn line(&self, offset: u32) -> usize {
        self.text.byte_to_line((offset as usize).min(self.text.len_bytes())) + 1
    }

    /// The units that may have something in `range`.
    fn units_in(&self, range: Span) -> impl Iterator<Item = u32> {
        let after = |at| self.tree.placed.partition_point(|it| it.extent().start <= at) as u32;
        let mut around: Vec<_> = self.tree.units_at(range.start).collect();
        around.sort_unstable();
        around.dedup();
        around.into_iter().chain(after(range.start)..after(range.end))
    }
}

/// The units of a range, by their distance from `middle`.
fn nearest_first(units: Range<u32>, middle: u32) -> impl Iterator<Item = u32> {
    let middle = middle.clamp(units.start, units.end);
    let steps = 0..(middle - units.start).max(units.end - middle);
    let both = steps.flat_map(move |step| [middle + step, middle.wrapping_sub(step + 1)]);
    both.filter(move |placed| units.contains(placed))
}

fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let next = |token: &Token| Some(lexer::lex(text, token.span.end));
    std::iter::successors(Some(lexer::lex(text, 0)), next).take_while(|it| it.kind != Kind::End)
}

fn is_one_token(text: &str, kind: Kind) -> bool {
    let token = lexer::lex(text, 0);
    token.kind == kind && token.span.range() == (0..text.len())
}
