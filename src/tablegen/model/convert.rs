//! Conversions between types.

use super::{Head, Place, Term, Type, Value};
use crate::tablegen::syntax::Operator;

impl Value {
    /// Whether this is a value of `ty` as it stands.
    pub fn is_a(&self, ty: &Type) -> bool {
        match (self, ty) {
            (Self::Def(def), Type::Record(lineage)) => def.lineage.is_a(lineage),
            (Self::List(list), Type::List(element)) => {
                list.items.is_empty() || list.element != Type::Any && list.element.is_a(element)
            }
            (Self::Term(term), _) => term.ty.is_a(ty),
            (Self::List(_) | Self::Def(_), _) => *ty == Type::Any,
            _ => self.ty().is_a(ty),
        }
    }

    /// The same value as one of `ty`, if that can be had now.
    pub fn converted(&self, ty: &Type) -> Option<Value> {
        if self.is_a(ty) {
            return Some(self.clone());
        }
        match (self, ty) {
            (Self::Bit(_) | Self::Bits(_), Type::Int) => self.as_int().map(Self::Int),
            (Self::Int(value @ (0 | 1)), Type::Bit) => Some(Self::Bit(*value == 1)),
            (Self::Int(value), Type::Bits(width)) => {
                let fits =
                    *width >= 64 || value >> width == 0 || *width > 0 && value >> (width - 1) == -1;
                fits.then(|| Self::bits((0..*width).map(|index| self.bit(index))))
            }
            (Self::Bits(bits), Type::Bit) if bits.items.len() == 1 => Some(bits.items[0].clone()),
            (Self::List(list), Type::List(element)) => {
                let items = list.items.iter().map(|item| item.converted(element));
                Some(Self::list(items.collect::<Option<Box<_>>>()?, Type::clone(element)))
            }
            (_, Type::Bits(1)) if self.is_a(&Type::Bit) => Some(Self::bits([self.clone()])),
            _ => None,
        }
    }

    /// Converts now, or leaves a `!cast` for when more is known. `None` if the types rule it out.
    pub fn cast(&self, ty: &Type, place: Place) -> Option<Value> {
        self.converted(ty).or_else(|| {
            let head = Head::Operator(Operator::Cast);
            self.may_convert_to(ty)
                .then(|| Term::value(head, Box::new([self.clone()]), ty.clone(), place))
        })
    }

    pub fn may_convert_to(&self, ty: &Type) -> bool {
        match (self, ty) {
            (Self::Term(term), _) => term.ty.may_convert_to(ty),
            (Self::List(list), Type::List(element)) => {
                self.is_a(ty) || list.items.iter().all(|item| item.may_convert_to(element))
            }
            _ => self.ty().converts_to(ty),
        }
    }

    /// Like [`Self::cast`], but spells out `bits`, so that single ones can be set.
    pub fn cast_for_field(self, ty: &Type, place: Place) -> Result<Value, Value> {
        let value = if self.is_a(ty) { self } else { self.cast(ty, place).ok_or(self)? };
        Ok(match ty {
            Type::Bits(width) if !matches!(value, Self::Bits(_)) => {
                Self::bits((0..*width).map(|index| value.bit(index)))
            }
            _ => value,
        })
    }

    pub fn bit(&self, index: u32) -> Value {
        match self {
            Self::Int(value) => Self::Bit(index < 64 && value >> index & 1 == 1),
            Self::Bits(bits) => bits.items.get(index as usize).cloned().unwrap_or_default(),
            Self::Term(term) if term.ty != Type::Bit => {
                Term::value(Head::Bit(index), Box::new([self.clone()]), Type::Bit, term.place)
            }
            _ => self.clone(),
        }
    }
}
