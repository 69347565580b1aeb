//! Integer and floating-point literals, and whether they fit their types.

use super::{Parsed, Parser};
use crate::base::Span;
use crate::ir::{AttrId, AttrKind, Signedness, Type, TypeId, TypeKind};
use crate::mlir::checks;
use crate::mlir::lexer::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Decimal,
    Hex,
    Float,
    Bool,
    String,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Literal {
    pub form: Form,
    pub negative: bool,
    /// Of an integer; it saturates.
    pub magnitude: u128,
    pub span: Span,
}

impl Literal {
    /// Why it is no value of `ty`.
    pub fn flaw(self, ty: Type<'_>) -> Option<String> {
        let (signedness, width) = match (ty.kind(), self.form) {
            (TypeKind::Unknown, _) | (TypeKind::Float(_), Form::Float) => return None,
            (TypeKind::Float(_), Form::Decimal) => {
                return Some(format!("a value of type `{ty}` needs a decimal point"));
            }
            (TypeKind::Float(_), Form::Hex) if self.negative => {
                return Some("a bit pattern cannot have a minus sign".to_owned());
            }
            (TypeKind::Float(kind), Form::Hex) => (Signedness::Unsigned, kind.width()),
            (TypeKind::Integer(_, 1), Form::Bool) => return None,
            (&TypeKind::Integer(signedness, width), Form::Decimal | Form::Hex) => {
                (signedness, width)
            }
            (TypeKind::Index, Form::Decimal | Form::Hex) => (Signedness::Signed, 64),
            // A dialect can have floats of its own.
            (TypeKind::Dialect(_), Form::Float | Form::Hex) => return None,
            (_, form) => {
                let noun = match form {
                    Form::Decimal | Form::Hex => "an integer",
                    Form::Float => "a floating-point number",
                    Form::Bool => "a boolean",
                    Form::String => "a string",
                };
                return Some(format!("{noun} is not a value of type `{ty}`"));
            }
        };
        let power = |bits: u32| 1u128.checked_shl(bits).filter(|_| width < 128);
        let fits = match (self.negative, signedness) {
            (true, Signedness::Unsigned) => false,
            (true, _) => width > 0 && self.magnitude > 0 && self.magnitude <= power(width - 1)?,
            (false, Signedness::Signed) => self.magnitude < power(width.saturating_sub(1))?,
            (false, _) => self.magnitude < power(width)?,
        };
        (!fits).then(|| format!("this number is out of the range of `{ty}`"))
    }

    /// As an integer of `ty`, wrapped as MLIR stores it.
    pub fn value(self, ty: Type<'_>) -> Option<i64> {
        let magnitude = i128::try_from(self.magnitude).ok()?;
        wrapped(if self.negative { -magnitude } else { magnitude }, ty)
    }
}

pub(super) fn wrapped(value: i128, ty: Type<'_>) -> Option<i64> {
    match ty.integer() {
        Some((Signedness::Signless, 1)) => Some((value != 0).into()),
        Some((Signedness::Signless, width @ 2..=64)) => {
            Some((value << (128 - width) >> (128 - width)) as i64)
        }
        _ => i64::try_from(value).ok(),
    }
}

impl Parser<'_> {
    pub fn at_number(&self) -> bool {
        matches!(self.kind(), Kind::Integer | Kind::Float | Kind::Minus)
    }

    pub(super) fn number(&mut self) -> Parsed<Literal> {
        let start = self.span();
        let negative = self.eat(Kind::Minus);
        let spelling = self.spelling();
        let (form, magnitude) = match (self.kind(), spelling.strip_prefix("0x")) {
            (Kind::Float, _) => (Form::Float, 0),
            (Kind::Integer, Some(digits)) => {
                (Form::Hex, u128::from_str_radix(digits, 16).unwrap_or(u128::MAX))
            }
            (Kind::Integer, None) if spelling.len() < 19 => (
                Form::Decimal,
                spelling
                    .bytes()
                    .fold(0, |value, digit| value * 10 + u64::from(digit - b'0'))
                    .into(),
            ),
            (Kind::Integer, None) => (Form::Decimal, spelling.parse().unwrap_or(u128::MAX)),
            _ => return self.expected("a number"),
        };
        self.bump();
        Ok(Literal { form, negative, magnitude, span: self.since(start) })
    }

    /// A number, `true` or `false`.
    pub(super) fn scalar(&mut self) -> Parsed<Literal> {
        match self.spelling() {
            word @ ("true" | "false") => Ok(Literal {
                form: Form::Bool,
                negative: false,
                magnitude: (word == "true").into(),
                span: self.bump(),
            }),
            _ => self.number(),
        }
    }

    pub fn at_integer(&self) -> bool {
        matches!(self.kind(), Kind::Integer | Kind::Minus)
            || self.at_word("true")
            || self.at_word("false")
    }

    /// An integer with no type. One of 64 bits without a sign wraps.
    pub fn integer(&mut self) -> Parsed<i64> {
        let literal =
            if self.at_integer() { self.scalar()? } else { return self.expected("an integer") };
        match literal.value(self.context.ty(TypeId::I64)) {
            Some(value) if literal.form != Form::Float && literal.magnitude <= u64::MAX.into() => {
                Ok(value)
            }
            _ => self.fail(literal.span, "expected an integer that fits in 64 bits"),
        }
    }

    pub(super) fn number_attribute(&mut self, given: Option<TypeId>) -> Parsed<AttrId> {
        let literal = self.number()?;
        let ty = self.type_of_literal(
            given,
            if literal.form == Form::Float { TypeId::F64 } else { TypeId::I64 },
        )?;
        let (ty, span) = (self.context.ty(ty), literal.span);
        if let Some(message) = literal.flaw(ty) {
            let mut error = crate::base::Diagnostic::new(&checks::INVALID_LITERAL, span, message);
            if ty.is_float() && literal.form == Form::Decimal {
                error = error.safe_fix("Add a decimal point", Span::at(span.end), ".0");
            }
            self.unit.diagnostics.push(error);
            return Ok(AttrId::UNKNOWN);
        }
        let kind = match literal.form {
            _ if ty.known().is_none() => AttrKind::Unknown,
            Form::Float => AttrKind::Float {
                bits: self.text[span.range()].parse().ok().map(f64::to_bits),
                ty: ty.id,
            },
            _ if ty.is_integer() || ty.is_index() => {
                AttrKind::Integer { value: literal.value(ty), ty: ty.id }
            }
            _ => AttrKind::Float { bits: None, ty: ty.id },
        };
        Ok(self.context.make_attr(kind).id)
    }

    /// The type that the op's definition gives, or the one after a colon, or else `implied`.
    pub(super) fn type_of_literal(
        &mut self,
        given: Option<TypeId>,
        implied: TypeId,
    ) -> Parsed<TypeId> {
        match given {
            Some(ty) => Ok(ty),
            None if self.eat(Kind::Colon) => self.ty(),
            None => Ok(implied),
        }
    }
}
