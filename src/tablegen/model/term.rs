//! Computations that wait for something: a template argument, a field's last value, a later def.

use std::ops::BitOr;
use std::sync::Arc;

use arcstr::ArcStr;

use super::{Place, Type, Value};
use crate::tablegen::syntax::Operator;

pub struct Term {
    pub head: Head,
    pub operands: Box<[Value]>,
    pub ty: Type,
    pub summary: Summary,
    pub place: Place,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Head {
    /// A template parameter of the enclosing class or multiclass, by position.
    Parameter(u32, ArcStr),
    /// `NAME`.
    Name,
    /// The variable of a `foreach` statement, by the loop's unique id.
    Iterator(u64, ArcStr),
    /// A variable of `!foreach`, `!filter` or `!foldl`, by how many such variables enclose it.
    Bound(u32, ArcStr),
    /// A field of the record that is being built.
    Field(ArcStr),
    /// The def that is being built.
    Own,
    /// Its name, when it is anonymous.
    OwnName,
    Bit(u32),
    Member(ArcStr),
    Element,
    Slice,
    /// `first...last`.
    Through,
    Instance(Arc<Call>),
    /// `!isa` or `!exists`, with the type that it asks about.
    Test(Operator, Type),
    /// An operator whose last operand has bound variables, with the level of the first.
    Loop(Operator, u32),
    Operator(Operator),
}

/// Which parameters of a class the operands of an instance are for.
#[derive(PartialEq, Eq, Hash)]
pub struct Call {
    pub class: ArcStr,
    pub positions: Box<[u32]>,
    /// `C<1>` and `C<x = 1>` are two records.
    pub named_count: u32,
}

/// The kinds of unknowns in a value, so that a substitution skips the parts without any.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Free(u64);

impl Free {
    /// Any term at all, even one that nothing can resolve.
    pub const TERM: Self = Self(1);
    /// A look-up that is tried again when a def is complete.
    pub const DEFERRED: Self = Self(1 << 1);
    pub const PARAMETER: Self = Self(1 << 2);
    pub const NAME: Self = Self(1 << 3);
    pub const ITERATOR: Self = Self(1 << 4);
    pub const FIELD: Self = Self(1 << 5);
    pub const VARIABLES: Self = Self(!0b11);
    pub const BOUND_LEVELS: u32 = 58;

    pub fn bound(level: u32, count: u32) -> Self {
        Self(((1 << count) - 1) << (u64::BITS - Self::BOUND_LEVELS + level))
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Free {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What is known of a value without walking it.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub free: Free,
    pub depth: u32,
    /// The number of parts, with shared ones counted each time.
    pub size: u32,
}

impl Summary {
    pub fn of(parts: &[Value]) -> Self {
        let mut whole = Self { free: Free::default(), depth: 1, size: 1 };
        for part in parts.iter().map(Value::summary) {
            whole.free = whole.free | part.free;
            whole.depth = whole.depth.max(part.depth + 1);
            whole.size = whole.size.saturating_add(part.size);
        }
        whole
    }
}

impl Term {
    pub fn value(head: Head, operands: Box<[Value]>, ty: Type, place: Place) -> Value {
        let mut summary = Summary::of(&operands);
        let own = match &head {
            Head::Parameter(..) => Free::PARAMETER,
            Head::Name => Free::NAME,
            Head::Iterator(..) => Free::ITERATOR,
            Head::Bound(level, _) => Free::bound(*level, 1),
            Head::Field(_) | Head::Own | Head::OwnName => Free::FIELD,
            Head::Test(Operator::Exists, _) | Head::Operator(Operator::Instances) => Free::DEFERRED,
            Head::Operator(Operator::Cast) if matches!(ty, Type::Record(_)) => Free::DEFERRED,
            Head::Loop(operator, level) => {
                let count = if *operator == Operator::Foldl { 2 } else { 1 };
                summary.free.0 &= !Free::bound(*level, count).0;
                Free::TERM
            }
            _ => Free::TERM,
        };
        summary.free = summary.free | own | Free::TERM;
        Value::Term(Arc::new(Self { head, operands, ty, summary, place }))
    }

    pub fn variable(head: Head, ty: Type, place: Place) -> Value {
        Self::value(head, Box::default(), ty, place)
    }

    pub fn is_variable(&self) -> bool {
        use Head::*;
        matches!(self.head, Parameter(..) | Name | Iterator(..) | Bound(..) | Field(_))
    }
}
