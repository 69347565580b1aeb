//! The types of PDLL's expressions.

use std::fmt;
use std::sync::Arc;

use arcstr::ArcStr;

use super::SymbolId;
use crate::registry::{Arity, Group};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    /// It comes from a mistake or from something that we cannot see, and fits everywhere.
    #[default]
    Unknown,
    Attr,
    Op(Option<ArcStr>),
    Type,
    TypeRange,
    Value,
    ValueRange,
    Tuple(Arc<[Element]>),
    Constraint,
    Rewrite,
}

/// Part of a tuple, or a parameter or result in a signature.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub label: Option<(ArcStr, SymbolId)>,
    pub ty: Type,
}

impl Type {
    /// Each `let` can double the size of a tuple, so one with more parts than this is unknown.
    const MOST_PARTS: usize = 1_000;

    pub(super) fn tuple(elements: Vec<Element>) -> Self {
        let tuple = Self::Tuple(elements.into());
        if tuple.parts() > Self::MOST_PARTS { Self::Unknown } else { tuple }
    }

    fn parts(&self) -> usize {
        let Self::Tuple(elements) = self else { return 1 };
        1 + elements.iter().map(|element| element.ty.parts()).sum::<usize>()
    }

    /// That of an op's operand or result.
    pub fn of_values(group: &Group) -> Self {
        if is_variadic(group) { Self::ValueRange } else { Self::Value }
    }

    /// That of the types of an op's result.
    pub fn of_types(group: &Group) -> Self {
        if is_variadic(group) { Self::TypeRange } else { Self::Type }
    }

    /// The type of what has both types, if there is one.
    pub(super) fn refined(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Unknown, only) | (only, Self::Unknown) => Some(only.clone()),
            (Self::Op(None), named @ Self::Op(_)) | (named @ Self::Op(_), Self::Op(None)) => {
                Some(named.clone())
            }
            _ => (self == other).then(|| self.clone()),
        }
    }

    pub(super) fn is_callable(&self) -> bool {
        matches!(self, Self::Constraint | Self::Rewrite)
    }
}

fn is_variadic(group: &Group) -> bool {
    matches!(group.arity, Arity::Variadic | Arity::Nested(_))
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("?"),
            Self::Op(None) => f.write_str("Op"),
            Self::Op(Some(name)) => write!(f, "Op<{name}>"),
            Self::Tuple(elements) => {
                let elements: Vec<_> = elements.iter().map(Element::to_string).collect();
                write!(f, "({})", elements.join(", "))
            }
            plain => write!(f, "{plain:?}"),
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.label {
            Some((label, _)) => write!(f, "{label}: {}", self.ty),
            None => self.ty.fmt(f),
        }
    }
}
