//! Checks the constraints of a variable, which give it its type.

use super::Checker;
use super::scope::Wanted;
use crate::base::{Span, count};
use crate::pdll::checks::{STRUCTURE, TYPE_MISMATCH};
use crate::pdll::syntax::ast::{Constraint, ConstraintKind, Expression, Name};
use crate::pdll::{SymbolId, SymbolKind, Target, Type};

impl Checker<'_> {
    pub(super) fn constraints(&mut self, constraints: &[Constraint]) -> Type {
        let (mut ty, mut is_typed, mut is_sure) = (Type::Unknown, false, true);
        for constraint in constraints {
            if let ConstraintKind::Core { of_type: Some(_), .. } = constraint.kind
                && std::mem::replace(&mut is_typed, true)
            {
                let message = "the type of this variable is already constrained";
                self.complain(&STRUCTURE, constraint.span, message);
            }
            let next = self.constraint(constraint);
            is_sure &= next != Type::Unknown;
            if let Some(both) = ty.refined(&next) {
                ty = both;
            } else {
                let message = format!("this constrains `{next}`, but the variable is `{ty}`");
                self.complain(&TYPE_MISMATCH, constraint.span, message);
            }
        }
        // A constraint that we cannot see may name the op.
        if is_sure || ty != Type::Op(None) { ty } else { Type::Unknown }
    }

    /// The type that it applies to.
    fn constraint(&mut self, Constraint { span, kind }: &Constraint) -> Type {
        self.construct(*span);
        let id = match kind {
            ConstraintKind::Core { keyword, op, of_type } => {
                let word = Span::new(span.start, span.end.min(span.start + keyword.len() as u32));
                self.mention(word, Target::Builtin(keyword), false);
                return self.core_constraint(keyword, op.as_ref(), of_type.as_deref());
            }
            ConstraintKind::Named(name) => self.resolve(name, Wanted::Constraint),
            ConstraintKind::Inline(callable) => Some(self.callable(callable)),
        };
        id.and_then(|id| self.constrained_by(id, *span)).unwrap_or_default()
    }

    fn core_constraint(
        &mut self,
        keyword: &str,
        op: Option<&Name>,
        of: Option<&Expression>,
    ) -> Type {
        let (ty, wanted) = match keyword {
            "Op" => return self.op_name(op),
            "Type" => return Type::Type,
            "TypeRange" => return Type::TypeRange,
            "Attr" => (Type::Attr, Type::Type),
            "Value" => (Type::Value, Type::Type),
            _ => (Type::ValueRange, Type::TypeRange),
        };
        of.inspect(|of| self.expect_exactly(of, &wanted));
        ty
    }

    fn constrained_by(&mut self, id: SymbolId, span: Span) -> Option<Type> {
        let symbol = self.symbol(id);
        let message = match symbol.kind {
            SymbolKind::Constraint => match &symbol.signature.as_ref()?.parameters[..] {
                [only] => return Some(only.ty.clone()),
                all => format!(
                    "expected a constraint with one parameter, found one with {}",
                    count(all.len(), "parameter")
                ),
            },
            SymbolKind::Pattern => "expected a constraint, found a pattern".to_owned(),
            SymbolKind::Rewrite => "expected a constraint, found a rewrite".to_owned(),
            _ => "expected a constraint, found a variable".to_owned(),
        };
        let found = self.finding(&TYPE_MISMATCH, span, message);
        self.report(self.pointing(found, symbol.location.as_ref(), "defined here"));
        None
    }
}
