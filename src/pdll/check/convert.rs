//! The implicit conversions between types.

use super::{Checker, Context};
use crate::base::{Location, Span, count};
use crate::pdll::Type;
use crate::pdll::checks::TYPE_MISMATCH;
use crate::pdll::syntax::ast::Expression;
use crate::registry::Arity;

impl Checker<'_> {
    /// `place` is what asks for the type.
    pub(super) fn convert(&mut self, span: Span, from: &Type, to: &Type, place: Option<&Location>) {
        if let Err(reason) = self.conversion(from, to) {
            let message = format!("expected `{to}`, found `{from}`{reason}");
            let found = self.finding(&TYPE_MISMATCH, span, message);
            self.report(self.pointing(found, place, "declared here"));
        }
    }

    pub(super) fn expect_exactly(&mut self, expression: &Expression, wanted: &Type) {
        let ty = self.expression(expression);
        if ty != *wanted && ty != Type::Unknown {
            let message = format!("expected `{wanted}`, found `{ty}`");
            self.complain(&TYPE_MISMATCH, expression.span, message);
        }
    }

    /// The error is the end of a message, and is empty if the two types say it all.
    fn conversion(&self, from: &Type, to: &Type) -> Result<(), String> {
        use Type::{Op, Tuple, TypeRange, Unknown, Value, ValueRange};
        let fits = match (from, to) {
            (Unknown, _) | (_, Unknown) => true,
            (Op(_), Op(None) | ValueRange) | (Op(None), Value) => true,
            (Op(Some(name)), Value) => return self.single_result(name),
            (Value | ValueRange, Value | ValueRange) => true,
            (Type::Type | TypeRange, Type::Type | TypeRange) => true,
            (Tuple(from), Tuple(to)) if from.len() == to.len() => {
                let mut pairs = from.iter().zip(to.iter());
                return pairs.try_for_each(|(from, to)| self.conversion(&from.ty, &to.ty));
            }
            (Tuple(elements), ValueRange | TypeRange) => {
                let single = if *to == ValueRange { Value } else { Type::Type };
                let fits = elements.iter().all(|it| [to, &single, &Unknown].contains(&&it.ty));
                if fits && self.context != Context::Rewrite {
                    return Err("; a tuple becomes a range only in a rewrite".to_owned());
                }
                fits
            }
            _ => from == to,
        };
        if fits { Ok(()) } else { Err(String::new()) }
    }

    fn single_result(&self, name: &str) -> Result<(), String> {
        let Some((_, op)) = self.op(name) else { return Ok(()) };
        match op.results.iter().filter(|group| group.arity == Arity::One).count() {
            0 if op.results.is_empty() => Err(", which has no result".to_owned()),
            0 | 1 => Ok(()),
            several => Err(format!(", which has {}", count(several, "result"))),
        }
    }
}
