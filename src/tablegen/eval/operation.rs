//! Checks the operands of bang operators and finds the types of their results.

use smallvec::smallvec;

use super::statement::Local;
use super::{Eval, Evaluator};
use crate::tablegen::checks;
use crate::tablegen::model::{Free, Head, Lineage, Place, Term, Type, Value};
use crate::tablegen::syntax::Operator::{self, *};
use crate::tablegen::syntax::ast::{Expr, ExprKind, Identifier, Operation};

impl Evaluator<'_> {
    pub(super) fn operation(&mut self, operation: &Operation, place: Place) -> Eval<Value> {
        let Operation { operator, ty, operands: exprs } = operation;
        self.check_operator_name(*operator, place);
        self.check_written_operands(*operator, exprs)?;
        match (operator, &exprs[..]) {
            (Foreach | Filter, [variable, sequence, body]) => {
                return self.map_or_filter(*operator, variable, sequence, body, place);
            }
            (Foldl, [start, list, accumulator, variable, body]) => {
                return self.foldl([start, list], [accumulator, variable], body, place);
            }
            _ => {}
        }
        let written = ty.as_ref().map(|ty| self.ty(ty)).transpose();
        let operands = self.expressions(exprs.iter())?;
        let written = written?;
        self.check_integer_operands(*operator, &operands, exprs)?;
        if let (Exists | Instances, Some(ty)) = (operator, &written)
            && !matches!(ty, Type::Record(_))
        {
            let message = format!("`{}` needs a class, not `{ty}`", operator.name());
            return Err(self.fail_at(&checks::TYPE_MISMATCH, place.span, message));
        }
        let (head, written) = match (operator, written) {
            (IsA | Exists, Some(ty)) => (Head::Test(*operator, ty), None),
            (_, written) => (Head::Operator(*operator), written),
        };
        let ty = self.result_type(*operator, written, &operands, exprs)?;
        self.compute(head, operands, ty, place)
    }

    fn result_type(
        &mut self,
        operator: Operator,
        written: Option<Type>,
        values: &[Value],
        exprs: &[Expr],
    ) -> Eval<Type> {
        use Type::{Any, Bit, Int, String};
        let any_list = || Type::list_of(Any);
        let any_record = || Type::Record(Lineage::empty());
        let operands = || values.iter().zip(exprs);
        // The last of the expected types goes for all further operands.
        let (expected, result): (&[Type], Type) = match operator {
            Add | And | Div | LogTwo | Mul | Not | Or | Shl | Sra | Srl | Sub | Xor => {
                (&[Int], Int)
            }
            StrConcat | ToLower | ToUpper => (&[String], String),
            Substr => (&[String, Int], String),
            Find => (&[String, String, Int], Int),
            Match => (&[String], Bit),
            Repr => (&[Any], String),
            Subst => (&[Any], values[2].ty()),
            Cast => (&[Any], written.unwrap_or(Any)),
            IsA | Initialized => (&[Any], Int),
            Exists => (&[String], Int),
            Instances => (&[String], Type::list_of(written.unwrap_or(Any))),
            Con => (&[Type::Dag], Type::Dag),
            Dag => (&[Any, any_list(), Type::list_of(String)], Type::Dag),
            GetDagOp => (&[Type::Dag], written.unwrap_or_else(any_record)),
            GetDagOpName => (&[Type::Dag], String),
            GetDagArg => (&[Type::Dag, Any], written.unwrap_or(Any)),
            GetDagName => (&[Type::Dag, Int], String),
            SetDagOp => (&[Type::Dag, any_record()], Type::Dag),
            SetDagOpName => (&[Type::Dag, String], Type::Dag),
            SetDagArg => (&[Type::Dag, Any], Type::Dag),
            SetDagName => (&[Type::Dag, Any, String], Type::Dag),
            ListSplat => (&[Any, Int], Type::list_of(values[0].ty())),
            ListConcat | ListRemove => (&[any_list()], self.common_type(operands())?),
            Interleave => (&[any_list(), String], String),
            Tail => (&[any_list()], values[0].ty()),
            Range if values.len() == 1 && values[0].ty().element().is_some() => {
                (&[Any], Type::list_of(Int))
            }
            Range => (&[Int], Type::list_of(Int)),
            Operator::Head => return self.element_type(&values[0], exprs[0].span),
            ListFlatten => {
                return Ok(match self.element_type(&values[0], exprs[0].span)? {
                    inner @ Type::List(_) => inner,
                    _ => values[0].ty(),
                });
            }
            Size | Empty => {
                return match values[0].ty() {
                    Any | String | Type::Dag | Type::List(_) => Ok(Int),
                    _ => Err(self.mismatch(exprs[0].span, "a list, string or dag", &values[0])),
                };
            }
            Eq | Ne | Lt | Le | Gt | Ge => {
                return self.check_comparison(operator, values, exprs).map(|()| Bit);
            }
            If => return self.common_type(operands().skip(1)),
            Cond => return self.common_type(operands().skip(1).step_by(2)),
            Filter | Foldl | Foreach => (&[Any], Any),
        };
        for (position, (value, expr)) in operands().enumerate() {
            match &expected[position.min(expected.len() - 1)] {
                Type::List(element) if **element == Any => {
                    drop(self.element_type(value, expr.span)?)
                }
                ty => self.expect(value, ty, expr.span)?,
            }
        }
        Ok(result)
    }

    fn check_comparison(
        &mut self,
        operator: Operator,
        values: &[Value],
        exprs: &[Expr],
    ) -> Eval<()> {
        let compares_records = matches!(operator, Eq | Ne);
        let is_bits = |value: &Value| matches!(value.ty(), Type::Bit | Type::Bits(_));
        if values.iter().all(is_bits) {
            self.common_type(values.iter().zip(exprs))?;
        }
        let mut common = Type::Any;
        for (value, expr) in values.iter().zip(exprs) {
            self.expect(value, &common, expr.span)?;
            common = match value.ty() {
                Type::Bit | Type::Bits(_) | Type::Int => Type::Int,
                Type::Record(_) if compares_records => Type::Record(Lineage::empty()),
                ty @ (Type::Any | Type::String) => ty,
                _ if compares_records => {
                    return Err(self.mismatch(expr.span, "a number, string or record", value));
                }
                _ => return Err(self.mismatch(expr.span, "a number or string", value)),
            };
        }
        Ok(())
    }

    fn map_or_filter(
        &mut self,
        operator: Operator,
        variable: &Expr,
        sequence: &Expr,
        body: &Expr,
        place: Place,
    ) -> Eval<Value> {
        let input = self.expression(sequence)?;
        let is_over_dag = operator == Foreach && input.ty() == Type::Dag;
        let element =
            if is_over_dag { Type::Dag } else { self.element_type(&input, sequence.span)? };
        let body = self.under_variables([(variable, element)], body)?;
        let ty =
            if operator == Filter || is_over_dag { input.ty() } else { Type::list_of(body.ty()) };
        let head = Head::Loop(operator, self.bound.len() as u32);
        self.compute(head, smallvec![input, body], ty, place)
    }

    fn foldl(
        &mut self,
        inputs: [&Expr; 2],
        [accumulator, variable]: [&Expr; 2],
        body: &Expr,
        place: Place,
    ) -> Eval<Value> {
        let mut operands = self.expressions(inputs.into_iter())?;
        let ty = operands[0].ty();
        let element = self.element_type(&operands[1], inputs[1].span)?;
        let step = self.under_variables([(accumulator, ty.clone()), (variable, element)], body)?;
        self.expect(&step, &ty, body.span)?;
        let is_number = |ty: &Type| matches!(ty, Type::Bit | Type::Bits(_) | Type::Int);
        if is_number(&step.ty()) && is_number(&ty) && step.ty() != ty {
            return Err(self.mismatch(
                body.span,
                &format!("exactly `{ty}`, like the start"),
                &step,
            ));
        }
        let ty = if ty.element() == Some(&Type::Any) { step.ty() } else { ty };
        operands.push(step);
        self.compute(Head::Loop(Foldl, self.bound.len() as u32), operands, ty, place)
    }

    fn under_variables<const N: usize>(
        &mut self,
        variables: [(&Expr, Type); N],
        body: &Expr,
    ) -> Eval<Value> {
        let outer = self.bound.len();
        if outer + N > Free::BOUND_LEVELS as usize {
            let limit = Free::BOUND_LEVELS;
            return Err(self.exceed(format!("more than {limit} operator variables are in scope")));
        }
        let declared = variables.into_iter().try_for_each(|(variable, ty)| {
            let ExprKind::Name(name) = &variable.kind else {
                return Err(self.fail_at(
                    &checks::SYNTAX,
                    variable.span,
                    "expected a variable's name",
                ));
            };
            let field = self.record.as_ref().and_then(|record| record.draft.layout.field(name));
            if field.is_some() || self.bound.iter().any(|outer| outer.name == *name) {
                let first = field.map(|field| field.place);
                return Err(
                    self.duplicate(&Identifier { span: variable.span, text: name.clone() }, first)
                );
            }
            let head = Head::Bound(self.bound.len() as u32, name.clone());
            let value = Ok(Term::variable(head, ty, self.place(variable.span)));
            self.bound.push(Local { name: name.clone(), value });
            Ok(())
        });
        let body = declared.and_then(|()| self.expression(body));
        self.bound.truncate(outer);
        body
    }
}
