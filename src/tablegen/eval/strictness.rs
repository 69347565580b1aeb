//! Values that have a meaning, but that `llvm-tblgen` refuses for the way they are written.

use super::{Eval, Evaluator, Problem};
use crate::base::Span;
use crate::tablegen::checks;
use crate::tablegen::model::{Place, Type, Value};
use crate::tablegen::syntax::Operator::{self, *};
use crate::tablegen::syntax::ast::{Expr, ExprKind};

impl Evaluator<'_> {
    /// Elaborates a value in a place that expects no particular type.
    pub(super) fn standalone(&mut self, expr: &Expr) -> Eval<Value> {
        self.demand_own_type(expr)?;
        self.expression(expr)
    }

    pub(super) fn demand_own_type(&mut self, expr: &Expr) -> Eval<()> {
        let Some(span) = untyped_list(expr) else { return Ok(()) };
        let message = "nothing gives this list a type; write `<type>` after it";
        Err(self.fail_at(&checks::TYPE_MISMATCH, span, message))
    }

    pub(super) fn demand_set<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Eval<()> {
        let Some(unset) = exprs.into_iter().find(|expr| is_unset(expr)) else { return Ok(()) };
        Err(self.fail_at(
            &checks::TYPE_MISMATCH,
            unset.span,
            "`?` has no type, and one is needed here",
        ))
    }

    /// Elsewhere `bit` and `bits` convert to `int`.
    pub(super) fn demand_plain_int(&mut self, value: &Value, span: Span) -> Eval<()> {
        match value.ty() {
            Type::Bit | Type::Bits(_) => Err(self.mismatch(span, "exactly an `int`", value)),
            _ => Ok(()),
        }
    }

    pub(super) fn check_written_operands(
        &mut self,
        operator: Operator,
        exprs: &[Expr],
    ) -> Eval<()> {
        for (position, expr) in exprs.iter().enumerate() {
            let follows_list = position > 0 && matches!(operator, ListConcat | ListRemove);
            if !follows_list && !takes_expected_type(operator, position) {
                self.demand_own_type(expr)?;
            }
        }
        match operator {
            If | Dag if exprs[1..].iter().all(is_unset) => self.demand_set(&exprs[1..]),
            Cond if exprs.iter().skip(1).step_by(2).all(is_unset) => self.demand_set(&exprs[1..]),
            Subst => self.demand_set(&exprs[2..]),
            Filter => self.demand_set(&exprs[1..2]),
            Foreach | Foldl | Size | Empty | Head | Tail | Range | Interleave | Con | StrConcat
            | ListConcat | ListRemove | ListSplat | Add | Sub | Mul | Div | And | Or | Xor
            | Shl | Sra | Srl | Eq | Ne | Lt | Le | Gt | Ge | Match | SetDagOp | GetDagArg
            | GetDagName => self.demand_set(exprs),
            _ => Ok(()),
        }
    }

    pub(super) fn check_integer_operands(
        &mut self,
        operator: Operator,
        values: &[Value],
        exprs: &[Expr],
    ) -> Eval<()> {
        let (first, count) = match operator {
            Range => (0, 3),
            Substr => (1, 2),
            ListSplat | SetDagArg | SetDagName => (1, 1),
            Find => (2, 1),
            _ => return Ok(()),
        };
        let mut integers = values.iter().zip(exprs).skip(first).take(count);
        integers.try_for_each(|(value, expr)| self.demand_plain_int(value, expr.span))
    }

    pub(super) fn check_dag(&mut self, parts: &[(Expr, Option<arcstr::ArcStr>)]) -> Eval<()> {
        parts.iter().try_for_each(|(part, _)| self.demand_own_type(part))?;
        match parts.first() {
            Some((operator, _)) if !can_lead_dag(operator) => {
                let message =
                    "a dag's operator starts with a name, `?`, `[`, `!cast` or `!getdagop`";
                Err(self.fail_at(&checks::SYNTAX, operator.span, message))
            }
            _ => Ok(()),
        }
    }

    /// The old names are still evaluated, since the project's LLVM may have them.
    pub(super) fn check_operator_name(&mut self, operator: Operator, place: Place) {
        let old = match operator {
            GetDagOp => "!getop",
            SetDagOp => "!setop",
            _ => return,
        };
        let text = &self.inclusions[self.position.inclusion].source.text;
        if text[(self.position.offset + place.span.start) as usize..].starts_with(old) {
            let place = self.place(Span::from(0..old.len()).shifted(place.span.start));
            let message = format!("LLVM 22 no longer has `{old}`");
            let problem = Problem::new(&checks::REMOVED_OPERATOR, place, message);
            self.fail(problem.suggesting(Some(operator.name().into())));
        }
    }
}

fn is_unset(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Unset)
}

/// Whether the type that is expected of an operation is passed on to this operand.
fn takes_expected_type(operator: Operator, position: usize) -> bool {
    match operator {
        If | Subst => position > 0,
        Cond => position % 2 == 1,
        Foreach => position == 2,
        ListConcat | ListRemove => position == 0,
        _ => false,
    }
}

/// A list in `expr` that can only have its type from the place where `expr` stands.
fn untyped_list(expr: &Expr) -> Option<Span> {
    match &expr.kind {
        ExprKind::List(items, None) if items.iter().all(is_unset) => Some(expr.span),
        ExprKind::List(parts, _) | ExprKind::Paste(parts) => parts.iter().find_map(untyped_list),
        ExprKind::Operation(operation) => {
            let operands = operation.operands.iter().enumerate();
            let mut open = operands.filter(|(at, _)| takes_expected_type(operation.operator, *at));
            open.find_map(|(_, operand)| untyped_list(operand))
        }
        _ => None,
    }
}

fn can_lead_dag(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Name(_) | ExprKind::Instance(_) | ExprKind::Unset | ExprKind::List(..) => true,
        ExprKind::Operation(operation) => matches!(operation.operator, Cast | GetDagOp),
        ExprKind::Member(member) => can_lead_dag(&member.0),
        ExprKind::Subscript { list: first, .. } | ExprKind::BitSelection(first, _) => {
            can_lead_dag(first)
        }
        ExprKind::Paste(parts) => can_lead_dag(&parts[0]),
        _ => false,
    }
}
