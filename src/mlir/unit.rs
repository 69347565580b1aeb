//! The unit of reuse: a run of consecutive statements of one region, in flat arrays.
//!
//! A unit is parsed with no knowledge of the values around it and never changes. Its spans are
//! those of the text that it was parsed from; whoever holds it adds a shift. Small regions lie
//! inside the unit of their op, and large ones are units of their own.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::alias::{AliasName, Passed};
use super::language::{DefaultDialect, Language, OpId};
use crate::base::{Diagnostic, Span};
use crate::ir::{AttrId, Context, Name, TypeId};
use crate::registry::{RegionKind, ValueKind};

#[derive(Default)]
pub struct Unit {
    pub id: UnitId,
    pub extent: Span,
    /// In the order in which they start: an op is followed by the statements of its regions.
    pub statements: Vec<Statement>,
    /// The last statement that no other holds.
    pub last_statement: Option<u32>,
    /// Whether a label is among the statements that no other holds.
    pub has_labels: bool,
    pub uses: Vec<Use>,
    pub values: Vec<Value>,
    pub attrs: Vec<NamedAttr>,
    pub regions: Vec<Region>,
    pub successors: Vec<Successor>,
    /// The regions that have units of their own.
    pub large_regions: Vec<u32>,
    pub mentions: Vec<Mention>,
    /// The statements that define symbols.
    pub symbols: Vec<SymbolDef>,
    pub aliases: Vec<AliasDef>,
    /// Aliases in trailing locations, which may be defined further down.
    pub location_aliases: Vec<(AliasName, Span)>,
    pub locations_are_defined: Passed,
    /// The first op of each dialect that the registry lacks.
    pub unknown_dialects: Vec<(Name, Span)>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether its region ends where it does.
    pub ends_region: bool,
    /// Its braces could not be paired, so what is inside what is only a guess.
    pub is_tangled: bool,
    pub inputs: Inputs,
}

/// Everything but its own text that the parse of a unit depended on.
#[derive(Default)]
pub struct Inputs {
    pub surroundings: Surroundings,
    /// How far the parser looked.
    pub examined: u32,
    pub saw_end: bool,
    pub aliases: Vec<(AliasName, Option<AttrId>)>,
    pub aliases_hold: Passed,
    /// Opening braces less closing ones in the whole piece, if recovery asked.
    pub brace_balance: Option<i32>,
    /// A message of its depends on more than these, as a suggestion does on all the aliases.
    pub is_volatile: bool,
}

/// What a region hands down to its statements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Surroundings {
    pub default_dialect: DefaultDialect,
    /// Zero at the top of the file.
    pub depth: u32,
    /// The braces were only taken for a region.
    pub is_guessed: bool,
    /// The indentation of the region's op, if the region is indented further.
    pub outer_indent: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnitId(NonZeroU32);

impl Default for UnitId {
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NonZeroU32::MIN.saturating_add(NEXT.fetch_add(1, Ordering::Relaxed)))
    }
}

/// A unit, and what moves its spans to those of its holder.
#[derive(Clone)]
pub struct Child {
    pub unit: Arc<Unit>,
    pub shift: Shift,
}

/// A distance forwards or, by wrapping, backwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shift(u32);

impl Shift {
    pub fn between(from: u32, to: u32) -> Self {
        Self(to.wrapping_sub(from))
    }

    pub fn then(self, other: Shift) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    pub fn offset(self, offset: u32) -> u32 {
        offset.wrapping_add(self.0)
    }

    pub fn undo(self, offset: u32) -> u32 {
        offset.wrapping_sub(self.0)
    }

    pub fn undo_span(self, span: Span) -> Span {
        Span::new(self.undo(span.start), self.undo(span.end))
    }

    pub fn span(self, span: Span) -> Span {
        Span::new(self.offset(span.start), self.offset(span.end))
    }
}

/// Consecutive entries of one of a unit's arrays.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slice {
    pub start: u32,
    pub end: u32,
}

impl Slice {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn of<T>(self, items: &[T]) -> &[T] {
        &items[self.start as usize..self.end as usize]
    }

    pub fn indices(self) -> std::ops::Range<u32> {
        self.start..self.end
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// The name of a value or a block, without its sigil. Most are small numbers, which need no
/// interning. The index is dense either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Local(u32);

impl Local {
    /// Of a result that was given no name.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn new(text: &str, context: &Context) -> Self {
        let bytes = text.as_bytes();
        // The lexer ends a name that starts with a digit at the last digit.
        if matches!(bytes, [b'0'] | [b'1'..=b'9', ..]) && bytes.len() <= 6 {
            Self(
                bytes.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0')) << 1
                    | 1,
            )
        } else {
            Self((context.name(text).index() as u32) << 1)
        }
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn spelled(self, sigil: char, context: &Context) -> String {
        match self.0 & 1 {
            1 => format!("{sigil}{}", self.0 >> 1),
            _ => format!("{sigil}{}", context.text(Name::from_index(self.index() >> 1))),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Head {
    Op(OpId),
    /// An op that the registry lacks.
    Foreign(Name),
    Label(Local),
    /// Text that is no statement at all.
    #[default]
    Junk,
}

impl Head {
    /// The full name of an op.
    pub fn name<'a>(self, language: &'a Language, context: &'a Context) -> &'a str {
        match self {
            Self::Op(id) => &language.op(id).def.name,
            Self::Foreign(name) => context.text(name),
            Self::Label(_) | Self::Junk => "",
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        /// Its parts were guessed, so nothing may be concluded from them.
        const LOOSE = 1;
        /// It has had its error.
        const BROKEN = 2;
        const GENERIC = 4;
        const TERMINATOR = 8;
        /// Its hand-written syntax or checks may be of another release than the project's.
        const ASSUMED = 16;
        /// Only C++ knows how many results it has.
        const UNCOUNTED = 32;
    }
}

/// An op, or the label of a block with its arguments as values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statement {
    pub head: Head,
    pub flags: Flags,
    pub span: Span,
    pub name: Span,
    /// The index after the statements of its regions.
    pub next: u32,
    /// The op that holds it, if that is in this unit.
    pub parent: Option<NonZeroU32>,
    /// Sorted by group.
    pub uses: Slice,
    pub values: Slice,
    pub attrs: Slice,
    pub regions: Slice,
    pub successors: Slice,
}

impl Statement {
    pub fn is_label(&self) -> bool {
        matches!(self.head, Head::Label(_))
    }

    /// The index of the op that holds it, which is stored plus one.
    pub fn parent(&self) -> Option<u32> {
        self.parent.map(|index| index.get() - 1)
    }
}

/// Of a use or a result whose place in the op's definition is not known.
pub const NO_GROUP: u16 = u16::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub span: Span,
    pub name: Local,
    /// The `1` of `%r#1`.
    pub number: u32,
    /// The type that the op gives it.
    pub ty: TypeId,
    pub group: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub span: Span,
    pub name: Local,
    pub ty: TypeId,
    /// The op that it is a result or an entry argument of, or its label.
    pub owner: u32,
    /// How many values share the name, on the first of them; zero on the others.
    pub count: u32,
    pub group: u16,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Known,
    /// It is defined here, but its type is a guess. One entry stands for all that share its name.
    GuessedType,
    /// A name in a loose op that is written like an argument of its regions.
    Likely,
    /// Any other name in a loose op: an argument only if nothing else has the name.
    Possible,
}

#[derive(Clone, Copy, Debug)]
pub struct NamedAttr {
    pub name: Name,
    pub value: AttrId,
    pub span: Span,
}

#[derive(Clone, Default)]
pub struct Region {
    pub span: Span,
    pub owner: u32,
    pub group: u16,
    /// The arguments of the entry block, if the op's syntax names them.
    pub arguments: Slice,
    pub statements: Slice,
    /// The units of a large region, which then has no `statements`.
    pub children: Vec<Child>,
    pub kind: RegionKind,
    pub flags: RegionFlags,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct RegionFlags: u8 {
        const ISOLATED = 1;
        /// Its names hide those outside, which it cannot see.
        const FRESH_NAMES = 2;
        /// Whether it has fresh names is not known.
        const MAY_SHADOW = 4;
        /// A single block needs no terminator.
        const OPEN_ENDED = 8;
        /// The parser adds a missing terminator to the last block.
        const IMPLICIT_TERMINATOR = 16;
        /// It has an entry block even if nothing is written.
        const HAS_ENTRY = 32;
        /// The entry block has arguments that the syntax does not name.
        const UNNAMED_ARGUMENTS = 64;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Successor {
    pub span: Span,
    pub name: Local,
    pub group: u16,
    /// The uses that become the block's arguments, if that is known.
    pub arguments: Option<Slice>,
}

/// A name inside a type or an attribute.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub span: Span,
    pub kind: MentionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MentionKind {
    /// The name at this depth of a symbol reference.
    Symbol(AttrId, u16),
    Alias(AliasName),
    Def(ValueKind, Name),
}

#[derive(Clone, Copy, Debug)]
pub struct SymbolDef {
    pub name: Name,
    pub span: Span,
    pub statement: u32,
    /// The op that holds it, if that is in this unit.
    pub parent: Option<u32>,
    /// A hash of all that a user of the symbol can see of it.
    pub fingerprint: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct AliasDef {
    pub name: AliasName,
    pub name_span: Span,
    pub span: Span,
    /// A type is held as a type attribute.
    pub value: AttrId,
}

impl Unit {
    /// The statements in `range` that no other in it holds.
    pub fn siblings(&self, range: Slice) -> impl Iterator<Item = u32> + Clone + '_ {
        let inside = move |index: &u32| *index < range.end;
        std::iter::successors(Some(range.start).filter(inside), move |&index| {
            Some(self.statements[index as usize].next).filter(inside)
        })
    }

    pub fn all_statements(&self) -> Slice {
        Slice::new(0, self.statements.len())
    }
}
