//! Types and the relations between them.

use std::sync::{Arc, LazyLock};

use arcstr::ArcStr;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Type {
    /// Of `?`, and of the elements of `[]`. It fits everywhere.
    Any,
    Bit,
    Bits(u32),
    Int,
    String,
    Dag,
    List(Arc<Type>),
    Record(Arc<Lineage>),
}

/// The classes that a record belongs to. They go by name, because a type may be used between a
/// class's forward declaration and its definition.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Lineage {
    /// Bases first. A class that is inherited along two paths is here twice.
    pub all: Vec<ArcStr>,
    /// The classes that imply all the others.
    pub direct: Vec<ArcStr>,
    /// Whether a class was only declared, and so may yet gain superclasses.
    pub is_open: bool,
}

impl Lineage {
    pub fn empty() -> Arc<Self> {
        static EMPTY: LazyLock<Arc<Lineage>> = LazyLock::new(Arc::default);
        EMPTY.clone()
    }

    pub fn of_class(name: &ArcStr, parents: &Lineage, is_open: bool) -> Arc<Self> {
        let all = parents.all.iter().chain([name]).cloned().collect();
        Arc::new(Self { all, direct: vec![name.clone()], is_open })
    }

    pub fn extended(self: &Arc<Self>, parent: &Arc<Self>) -> Arc<Self> {
        if self.all.is_empty() {
            return parent.clone();
        }
        Arc::new(Self {
            all: [&self.all[..], &parent.all].concat(),
            direct: [&self.direct[..], &parent.direct].concat(),
            is_open: false,
        })
    }

    pub fn contains(&self, class: &ArcStr) -> bool {
        // A class's name is one allocation wherever it is inherited, so try addresses first.
        self.all.iter().any(|own| ArcStr::ptr_eq(own, class)) || self.all.contains(class)
    }

    pub fn is_a(&self, other: &Lineage) -> bool {
        std::ptr::eq(self, other) || other.direct.iter().all(|class| self.contains(class))
    }

    fn common(self: &Arc<Self>, other: &Arc<Self>) -> Arc<Self> {
        if self.is_a(other) {
            return other.clone();
        }
        if other.is_a(self) {
            return self.clone();
        }
        let all: Vec<_> = self.all.iter().filter(|class| other.contains(class)).cloned().collect();
        // Listing implied classes too changes no answer.
        let direct = all.iter().rev().cloned().collect();
        Arc::new(Self { all, direct, is_open: self.is_open || other.is_open })
    }
}

impl Type {
    pub fn list_of(element: Type) -> Self {
        Self::List(Arc::new(element))
    }

    /// The type of the elements, if this can be a list.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element) => Some(element),
            Self::Any => Some(self),
            _ => None,
        }
    }

    /// Whether a value of this type is one of `other` as it stands.
    pub fn is_a(&self, other: &Type) -> bool {
        match (self, other) {
            (Self::Any, _) | (_, Self::Any) => true,
            (Self::List(own), Self::List(other)) => own.is_a(other),
            (Self::Record(own), Self::Record(other)) => own.is_a(other),
            _ => self == other,
        }
    }

    pub fn converts_to(&self, other: &Type) -> bool {
        match (self, other) {
            (Self::Bit, Self::Int | Self::Bits(1))
            | (Self::Bits(_), Self::Int)
            | (Self::Bits(1), Self::Bit)
            | (Self::Int, Self::Bit | Self::Bits(_)) => true,
            (Self::List(own), Self::List(other)) => own.converts_to(other),
            _ => self.is_a(other),
        }
    }

    /// Like [`Self::converts_to`], but gives a class that was only declared the benefit of the doubt.
    pub fn may_convert_to(&self, other: &Type) -> bool {
        match (self, other) {
            (Self::List(own), Self::List(other)) => own.may_convert_to(other),
            (Self::Record(own), Self::Record(_)) if own.is_open => true,
            _ => self.converts_to(other),
        }
    }

    /// A type that values of both types convert to.
    pub fn join(&self, other: &Type) -> Option<Type> {
        match (self, other) {
            (Self::Any, only) | (only, Self::Any) => Some(only.clone()),
            (Self::Record(own), Self::Record(other)) => Some(Self::Record(own.common(other))),
            (Self::List(own), Self::List(other)) => own.join(other).map(Self::list_of),
            _ if self.converts_to(other) => Some(other.clone()),
            _ if other.converts_to(self) => Some(self.clone()),
            _ => None,
        }
    }
}
