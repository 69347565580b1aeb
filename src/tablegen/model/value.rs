//! Values.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use arcstr::ArcStr;

use super::{Def, Free, Summary, Term, Type};

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Unset,
    Bit(bool),
    Int(i64),
    String(ArcStr),
    /// A string that was written, at least in part, as `[{ }]`.
    Code(ArcStr),
    /// The least significant bit is first.
    Bits(Arc<Sequence>),
    List(Arc<Sequence>),
    Dag(Arc<Dag>),
    Def(Arc<Def>),
    Term(Arc<Term>),
}

pub struct Sequence {
    pub items: Box<[Value]>,
    pub element: Type,
    pub summary: Summary,
}

pub struct Dag {
    /// The operator, then the arguments.
    pub parts: Box<[Value]>,
    /// One for each part.
    pub names: Arc<[Option<ArcStr>]>,
    pub summary: Summary,
}

impl Dag {
    pub fn operator(&self) -> &Value {
        &self.parts[0]
    }

    pub fn arguments(&self) -> impl ExactSizeIterator<Item = (&Option<ArcStr>, &Value)> {
        self.names.iter().zip(&self.parts).skip(1)
    }
}

impl Value {
    pub fn list(items: impl Into<Box<[Value]>>, element: Type) -> Self {
        let items = items.into();
        Self::List(Arc::new(Sequence { summary: Summary::of(&items), items, element }))
    }

    pub fn bits(items: impl IntoIterator<Item = Value>) -> Self {
        let items: Box<[_]> = items.into_iter().collect();
        Self::Bits(Arc::new(Sequence { summary: Summary::of(&items), items, element: Type::Bit }))
    }

    pub fn dag(parts: impl Into<Box<[Value]>>, names: impl Into<Arc<[Option<ArcStr>]>>) -> Self {
        let parts = parts.into();
        Self::Dag(Arc::new(Dag { summary: Summary::of(&parts), parts, names: names.into() }))
    }

    pub fn text(text: impl Into<ArcStr>, is_code: bool) -> Self {
        if is_code { Self::Code(text.into()) } else { Self::String(text.into()) }
    }

    #[inline]
    pub fn summary(&self) -> Summary {
        match self {
            Self::Bits(sequence) | Self::List(sequence) => sequence.summary,
            Self::Dag(dag) => dag.summary,
            Self::Term(term) => term.summary,
            Self::String(text) | Self::Code(text) => {
                Summary { size: 1 + (text.len() / 16) as u32, ..Summary::default() }
            }
            _ => Summary { size: 1, ..Summary::default() },
        }
    }

    #[inline]
    pub fn has(&self, unknowns: Free) -> bool {
        match self {
            Self::Bits(sequence) | Self::List(sequence) => {
                sequence.summary.free.intersects(unknowns)
            }
            Self::Dag(dag) => dag.summary.free.intersects(unknowns),
            Self::Term(term) => term.summary.free.intersects(unknowns),
            _ => false,
        }
    }

    pub fn is_concrete(&self) -> bool {
        !self.has(Free::TERM)
    }

    pub fn is_unset(&self) -> bool {
        matches!(self, Self::Unset)
    }

    /// Whether no `?` is in it, as a default argument must be.
    pub fn is_complete(&self) -> bool {
        match self {
            Self::Unset => false,
            Self::Bits(sequence) | Self::List(sequence) => {
                sequence.items.iter().all(Self::is_complete)
            }
            _ => true,
        }
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Unset => Type::Any,
            Self::Bit(_) => Type::Bit,
            Self::Int(_) => Type::Int,
            Self::String(_) | Self::Code(_) => Type::String,
            Self::Bits(bits) => Type::Bits(bits.items.len() as u32),
            Self::List(list) => Type::list_of(list.element.clone()),
            Self::Dag(_) => Type::Dag,
            Self::Def(def) => Type::Record(def.lineage.clone()),
            Self::Term(term) => term.ty.clone(),
        }
    }

    pub fn as_text(&self) -> Option<&ArcStr> {
        match self {
            Self::String(text) | Self::Code(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value),
            Self::Bit(bit) => Some((*bit).into()),
            Self::Bits(bits) if bits.items.len() <= 64 => {
                bits.items.iter().rev().try_fold(0, |higher: i64, bit| match bit {
                    Self::Bit(bit) => Some(higher << 1 | i64::from(*bit)),
                    _ => None,
                })
            }
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(list) = self { Some(&list.items) } else { None }
    }

    pub fn as_dag(&self) -> Option<&Dag> {
        if let Self::Dag(dag) = self { Some(dag) } else { None }
    }

    pub fn as_term(&self) -> Option<&Term> {
        if let Self::Term(term) = self { Some(term) } else { None }
    }

    /// The values directly inside this one.
    pub fn parts(&self) -> &[Value] {
        match self {
            Self::Bits(sequence) | Self::List(sequence) => &sequence.items,
            Self::Dag(dag) => &dag.parts,
            Self::Term(term) => &term.operands,
            _ => &[],
        }
    }
}

/// Defs are equal only to themselves; everything else by structure.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unset, Self::Unset) => true,
            (Self::Bit(a), Self::Bit(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::String(a), Self::String(b)) | (Self::Code(a), Self::Code(b)) => a == b,
            (Self::Bits(a), Self::Bits(b)) | (Self::List(a), Self::List(b)) => {
                Arc::ptr_eq(a, b) || a.items == b.items
            }
            (Self::Dag(a), Self::Dag(b)) => {
                Arc::ptr_eq(a, b) || a.parts == b.parts && a.names == b.names
            }
            (Self::Def(a), Self::Def(b)) => Arc::ptr_eq(a, b),
            (Self::Term(a), Self::Term(b)) => {
                Arc::ptr_eq(a, b) || a.head == b.head && a.ty == b.ty && a.operands == b.operands
            }
            _ => false,
        }
    }
}

/// The hash names anonymous records, so it must not depend on addresses or ids.
impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Unset => {}
            Self::Bit(bit) => bit.hash(state),
            Self::Int(value) => value.hash(state),
            Self::String(text) | Self::Code(text) => text.hash(state),
            Self::Bits(sequence) | Self::List(sequence) => sequence.items.hash(state),
            Self::Dag(dag) => (&dag.parts, &dag.names).hash(state),
            Self::Def(def) => def.name_hash.hash(state),
            Self::Term(term) => (&term.head, &term.operands).hash(state),
        }
    }
}
