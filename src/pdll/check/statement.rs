//! Checks statements.

use super::operation::Use;
use super::{Checker, Context};
use crate::base::Span;
use crate::pdll::checks::{STRUCTURE, SYNTAX, TYPE_MISMATCH};
use crate::pdll::syntax::ast::{
    Constraint, ConstraintKind, Expression, ExpressionKind, Name, Statement, StatementKind,
};
use crate::pdll::{SymbolKind, Type};

impl Checker<'_> {
    /// The type of an expression or a `return`, which is converted to `wanted`.
    pub(super) fn statement(
        &mut self,
        statement: &Statement,
        wanted: Option<&Type>,
    ) -> Option<Type> {
        self.construct(statement.span);
        self.muted_if(statement.is_damaged || self.is_head_damaged, |this| {
            if statement.rewrites() && this.context == Context::Constraint {
                this.complain(&STRUCTURE, statement.head, "a constraint cannot change the IR");
            }
            match &statement.kind {
                StatementKind::Expression(value) | StatementKind::Return(value) => {
                    let ty = this.expression(value);
                    wanted.inspect(|wanted| this.convert(value.span, &ty, wanted, None));
                    return Some(ty);
                }
                StatementKind::Let { name, constraints, value } => {
                    this.variable(name, constraints, value.as_ref(), statement.span.end);
                }
                StatementKind::Erase(root) => this.root(root),
                StatementKind::Replace { root, value } => {
                    this.root(root);
                    this.within(Context::Rewrite, |this| this.replacement(value));
                }
                StatementKind::Rewrite { root, body } => {
                    this.root(root);
                    this.construct(body.span);
                    this.within(Context::Rewrite, |this| {
                        this.scoped(body.span.end, |it| {
                            it.statements_without_return(&body.statements)
                        });
                    });
                }
            }
            None
        })
    }

    pub(super) fn statements_without_return(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement, None);
            if matches!(statement.kind, StatementKind::Return(_)) && !self.is_broken {
                let message = "`return` belongs in the body of a `Constraint` or `Rewrite`";
                self.complain(&STRUCTURE, statement.head, message);
            }
        }
    }

    pub(super) fn expect_last(&mut self, statements: &[Statement], index: usize, what: &str) {
        if let Some(next) = statements.get(index + 1).filter(|_| !self.is_broken) {
            let found = self.finding(&STRUCTURE, next.head, format!("nothing may follow {what}"));
            self.report(found.related(self.span(statements[index].head), what));
        }
    }

    /// Defines a variable that is visible from `end` on, unless it is a wildcard.
    pub(super) fn variable(
        &mut self,
        name: &Name,
        constraints: &[Constraint],
        value: Option<&Expression>,
        end: u32,
    ) -> Type {
        let mut ty = self.constraints(constraints);
        if let Some(value) = value {
            ty = self.initializer(constraints, ty, value);
        } else if constraints.is_empty() {
            let message = format!("expected a constraint or a value for `{}`", name.text);
            self.complain(&TYPE_MISMATCH, name.span, message);
        }
        if ty.is_callable() {
            self.complain(&TYPE_MISMATCH, name.span, format!("a variable cannot hold a `{ty}`"));
            ty = Type::Unknown;
        }
        if name.text != "_" {
            let id = self.new_symbol(name, SymbolKind::Variable, ty.clone());
            let is_plain = |it: &Expression| {
                matches!(it.kind, ExpressionKind::Operation(_) | ExpressionKind::Literal { .. })
            };
            self.symbol_mut(id).is_inferred =
                constraints.is_empty() && !value.is_some_and(is_plain);
            if self.is_muted && !matches!(ty, Type::Op(Some(_))) {
                self.piece.unsure.insert(id);
            }
            self.declare(id, name, end);
        }
        ty
    }

    fn initializer(
        &mut self,
        constraints: &[Constraint],
        stated: Type,
        value: &Expression,
    ) -> Type {
        for constraint in constraints {
            if let ConstraintKind::Core { of_type: Some(_), .. } = constraint.kind {
                let message = "the type of a variable with a value cannot be constrained";
                self.complain(&STRUCTURE, constraint.span, message);
            }
        }
        let ty = self.expression(value);
        if stated == Type::Unknown && !constraints.is_empty() {
            return stated;
        }
        stated.refined(&ty).unwrap_or_else(|| {
            self.convert(value.span, &ty, &stated, None);
            stated
        })
    }

    fn root(&mut self, root: &Expression) {
        let ty = self.expression(root);
        if !matches!(ty, Type::Op(_) | Type::Unknown) {
            self.complain(&TYPE_MISMATCH, root.span, format!("expected `Op`, found `{ty}`"));
        }
    }

    /// Parentheses here hold a list of values, not a tuple.
    fn replacement(&mut self, value: &Expression) {
        match &value.kind {
            ExpressionKind::Tuple(elements) => {
                if elements.is_empty() {
                    let message = "expected a replacement; `erase` removes an op without one";
                    self.complain(&STRUCTURE, value.span, message);
                }
                for (label, element) in elements {
                    if let Some(label) = label {
                        self.complain(&SYNTAX, label.span, "a replacement cannot have a name");
                    }
                    self.replacing_value(element);
                }
            }
            ExpressionKind::Operation(operation) => {
                self.construct(value.span);
                self.operation(operation, Use::Replacement);
            }
            _ => {
                if let Some(suffix) = unreadable_suffix(value) {
                    let message = "expected `;`; put the whole replacement in parentheses";
                    self.complain(&SYNTAX, suffix, message);
                }
                self.replacing_value(value);
            }
        }
    }

    fn replacing_value(&mut self, value: &Expression) {
        let ty = self.expression(value);
        if !matches!(ty, Type::Op(_) | Type::Value | Type::ValueRange | Type::Unknown) {
            let message = format!("expected `Op`, `Value` or `ValueRange`, found `{ty}`");
            self.complain(&TYPE_MISMATCH, value.span, message);
        }
    }
}

/// After `with`, `mlir-pdll` takes no `.` or call after what starts with `op` or `(`.
fn unreadable_suffix(value: &Expression) -> Option<Span> {
    let mut first = value;
    while let ExpressionKind::Member { value: inner, .. }
    | ExpressionKind::Call { callee: inner, is_negated: false, .. } = &first.kind
    {
        first = inner;
    }
    let stops = match &first.kind {
        ExpressionKind::Operation(_) | ExpressionKind::Tuple(_) => true,
        ExpressionKind::Reference(name) | ExpressionKind::Variable { name, .. } => {
            name.text == "op"
        }
        _ => false,
    };
    (stops && first.span.end < value.span.end).then(|| Span::new(first.span.end, value.span.end))
}
