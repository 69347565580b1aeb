//! Equality with three answers: yes, no and unknown (`None`).

use super::{Attr, AttrId, AttrKind, Context, DialectValue, Type, TypeId, TypeKind};

/// False if any is false; otherwise unknown if any is unknown.
pub fn all(facts: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut verdict = Some(true);
    for fact in facts {
        match fact {
            Some(false) => return Some(false),
            None => verdict = None,
            Some(true) => {}
        }
    }
    verdict
}

impl Type<'_> {
    #[inline]
    pub fn same(self, other: Type<'_>) -> Option<bool> {
        self.context.same_type(self.id, other.id)
    }

    /// Whether the types are known to be different.
    #[inline]
    pub fn differs(self, other: Type<'_>) -> bool {
        self.same(other) == Some(false)
    }
}

impl Attr<'_> {
    pub fn same(self, other: Attr<'_>) -> Option<bool> {
        Comparison::new(self.context).attrs(self.id, other.id)
    }
}

impl Context {
    #[inline]
    pub fn same_type(&self, a: TypeId, b: TypeId) -> Option<bool> {
        if a == b {
            (a != TypeId::UNKNOWN).then_some(true)
        } else {
            Comparison::new(self).types(a, b)
        }
    }

    /// Compares layouts, encodings or memory spaces.
    pub fn same_optional_attr(&self, a: Option<AttrId>, b: Option<AttrId>) -> Option<bool> {
        Comparison::new(self).optional_attrs(a, b)
    }
}

struct Comparison<'a> {
    context: &'a Context,
    /// Aliases can describe a value of any depth and of exponential size in a few lines.
    steps_left: u32,
}

impl<'a> Comparison<'a> {
    fn new(context: &'a Context) -> Self {
        Self { context, steps_left: 10_000 }
    }

    fn types(&mut self, a: TypeId, b: TypeId) -> Option<bool> {
        if a == TypeId::UNKNOWN || b == TypeId::UNKNOWN {
            return None;
        } else if a == b {
            return Some(true);
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        match (self.context.type_kind(a), self.context.type_kind(b)) {
            (TypeKind::Complex(a), TypeKind::Complex(b)) => self.types(*a, *b),
            (TypeKind::Tuple(a), TypeKind::Tuple(b)) => self.lists(a, b, Self::types),
            (
                TypeKind::Function { inputs: a, results: c },
                TypeKind::Function { inputs: b, results: d },
            ) => all([self.lists(a, b, Self::types), self.lists(c, d, Self::types)]),
            (TypeKind::Shaped(a), TypeKind::Shaped(b)) => all([
                Some((a.container, &a.shape, a.scalable) == (b.container, &b.shape, b.scalable)),
                self.types(a.element, b.element),
                self.optional_attrs(a.layout, b.layout),
                self.optional_attrs(a.memory_space, b.memory_space),
            ]),
            (TypeKind::Dialect(a), TypeKind::Dialect(b)) => self.dialect_values(a, b),
            _ => Some(false),
        }
    }

    fn optional_attrs(&mut self, a: Option<AttrId>, b: Option<AttrId>) -> Option<bool> {
        self.attrs(a.unwrap_or(AttrId::ABSENT), b.unwrap_or(AttrId::ABSENT))
    }

    fn attrs(&mut self, a: AttrId, b: AttrId) -> Option<bool> {
        use AttrKind::*;
        if a == AttrId::UNKNOWN || b == AttrId::UNKNOWN {
            return None;
        } else if a == b {
            return Some(true);
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        match (self.context.attr_kind(a), self.context.attr_kind(b)) {
            (Type(a), Type(b)) => self.types(*a, *b),
            (Array(a), Array(b)) => self.lists(a, b, Self::attrs),
            (Dictionary(a), Dictionary(b)) => {
                self.lists(
                    a,
                    b,
                    |this, a, b| {
                        if a.0 == b.0 { this.attrs(a.1, b.1) } else { Some(false) }
                    },
                )
            }
            (AffineMap(a), AffineMap(b)) | (IntegerSet(a), IntegerSet(b)) => a.same(b),
            (Dialect { value: a, .. }, Dialect { value: b, .. }) if self.may_be_sugar(a, b) => None,
            (Dialect { value: a, .. }, Dialect { value: b, .. }) => self.dialect_values(a, b),
            // Different literals can round or expand to one value.
            (Float { .. }, Float { .. }) | (Elements(_), Elements(_)) => None,
            _ => Some(false),
        }
    }

    /// A dialect's own parser may have a second name for one of its attributes.
    fn may_be_sugar(&self, a: &DialectValue, b: &DialectValue) -> bool {
        let dialect = |value: &DialectValue| self.context.text(value.name).split('.').next();
        (a.parameters.is_none() || b.parameters.is_none()) && dialect(a) == dialect(b)
    }

    fn dialect_values(&mut self, a: &DialectValue, b: &DialectValue) -> Option<bool> {
        if a.name != b.name {
            return Some(false);
        }
        self.lists(a.parameters.as_ref()?, b.parameters.as_ref()?, Self::attrs)
    }

    fn lists<T: Copy>(
        &mut self,
        a: &[T],
        b: &[T],
        mut same: impl FnMut(&mut Self, T, T) -> Option<bool>,
    ) -> Option<bool> {
        if a.len() != b.len() {
            return Some(false);
        }
        all(a.iter().zip(b).map(|(&a, &b)| same(self, a, b)))
    }
}
