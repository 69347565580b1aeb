//! Elaborates values other than bang operators.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::fold::Operands;
use super::substitute::Stage;
use super::{Eval, Evaluator, Problem};
use crate::base::{Span, suggest};
use crate::tablegen::model::{Brief, Call, Head, Layout, Place, Type, Value};
use crate::tablegen::syntax::Operator;
use crate::tablegen::syntax::ast::{Expr, ExprKind, Identifier, Reference, TypeExpr};
use crate::tablegen::{checks, limits};

/// What a global name means.
#[derive(Clone, Copy, PartialEq)]
enum Globals {
    Values,
    /// In the name of a record and after `#`, it stands for its own spelling.
    Spelling,
}

impl Evaluator<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> Eval<Value> {
        self.expression_with(expr, Globals::Values)
    }

    pub(super) fn name_expression(&mut self, expr: &Expr) -> Eval<Value> {
        self.expression_with(expr, Globals::Spelling)
    }

    /// Goes on after a failure, to report the mistakes in all of them.
    pub(super) fn expressions<'e>(
        &mut self,
        exprs: impl ExactSizeIterator<Item = &'e Expr>,
    ) -> Eval<Operands> {
        let mut values = Ok(Operands::with_capacity(exprs.len()));
        for expr in exprs {
            match (self.expression(expr), &mut values) {
                (Ok(value), Ok(values)) => values.push(value),
                (Err(failed), _) => values = Err(failed),
                _ => {}
            }
        }
        values
    }

    fn expression_with(&mut self, expr: &Expr, globals: Globals) -> Eval<Value> {
        Ok(match &expr.kind {
            ExprKind::Unset => Value::Unset,
            ExprKind::Int(value) => Value::Int(*value),
            ExprKind::String(text) => Value::String(text.clone()),
            ExprKind::Code(text) => Value::Code(text.clone()),
            ExprKind::Name(name) => match self.local(name, expr.span)? {
                Some(value) => value,
                None if globals == Globals::Spelling => Value::String(name.clone()),
                None => self.global(name, expr.span)?,
            },
            _ => {
                let value = self.deeper(|this| this.compound(expr, globals))?;
                self.within_limits(value)?
            }
        })
    }

    fn compound(&mut self, expr: &Expr, globals: Globals) -> Eval<Value> {
        let place = self.place(expr.span);
        match &expr.kind {
            ExprKind::Binary { value, width } => {
                Ok(Value::bits((0..*width).map(|index| Value::Int(*value).bit(index))))
            }
            ExprKind::Bits(parts) => self.bits_literal(parts),
            ExprKind::List(items, ty) => self.list_literal(items, ty.as_deref()),
            ExprKind::Dag(parts) => {
                self.check_dag(parts)?;
                let values = self.expressions(parts.iter().map(|(value, _)| value))?;
                let names: Arc<[_]> = parts.iter().map(|(_, name)| name.clone()).collect();
                Ok(Value::dag(values.into_boxed_slice(), names))
            }
            ExprKind::Instance(reference) => self.instance(reference, place),
            ExprKind::Operation(operation) => self.operation(operation, place),
            ExprKind::Member(member) => {
                let record = self.expression_with(&member.0, globals)?;
                let ty = self.member_type(&record, &member.1)?;
                self.compute(Head::Member(member.1.text.clone()), smallvec![record], ty, place)
            }
            ExprKind::Subscript { list, indices, has_comma } => {
                let value = self.expression_with(list, globals)?;
                let element = self.element_type(&value, list.span)?;
                self.subscript(value, element, indices, *has_comma, place)
            }
            ExprKind::BitSelection(whole, ranges) => self.bit_selection(whole, ranges),
            ExprKind::Paste(parts) => self.paste(parts, globals, place),
            _ => Err(self.fail_at(&checks::SYNTAX, expr.span, "a range cannot stand here")),
        }
    }

    pub(super) fn compute(
        &mut self,
        head: Head,
        operands: Operands,
        ty: Type,
        place: Place,
    ) -> Eval<Value> {
        let stage = if self.record.is_some() { Stage::Record } else { Stage::Statement };
        self.apply(&head, &operands, &ty, place, stage)
    }

    pub(super) fn operate(
        &mut self,
        operator: Operator,
        operands: impl IntoIterator<Item = Value>,
        ty: Type,
        place: Place,
    ) -> Eval<Value> {
        self.compute(Head::Operator(operator), operands.into_iter().collect(), ty, place)
    }

    pub(super) fn expect(&mut self, value: &Value, ty: &Type, span: Span) -> Eval<()> {
        match value.may_convert_to(ty) {
            true => Ok(()),
            false => Err(self.mismatch(span, &format!("`{ty}`"), value)),
        }
    }

    pub(super) fn element_type(&mut self, list: &Value, span: Span) -> Eval<Type> {
        match list {
            Value::List(list) => Ok(list.element.clone()),
            _ => list.ty().element().cloned().ok_or_else(|| self.mismatch(span, "a list", list)),
        }
    }

    /// The type that all of `values` convert to.
    pub(super) fn common_type<'v>(
        &mut self,
        values: impl IntoIterator<Item = (&'v Value, &'v Expr)>,
    ) -> Eval<Type> {
        values.into_iter().try_fold(Type::Any, |common, (value, expr)| {
            common.join(&value.ty()).ok_or_else(|| {
                self.mismatch(expr.span, &format!("`{common}` like the values before it"), value)
            })
        })
    }

    fn list_literal(&mut self, items: &[Expr], ty: Option<&TypeExpr>) -> Eval<Value> {
        let values = self.expressions(items.iter())?;
        let element = match ty {
            None => self.common_type(values.iter().zip(items))?,
            Some(ty) => {
                let ty = self.ty(ty)?;
                values
                    .iter()
                    .zip(items)
                    .try_for_each(|(it, item)| self.expect(it, &ty, item.span))?;
                ty
            }
        };
        Ok(Value::list(values.into_boxed_slice(), element))
    }

    fn bits_literal(&mut self, parts: &[Expr]) -> Eval<Value> {
        let mut bits = Vec::with_capacity(parts.len());
        for (value, part) in self.expressions(parts.iter())?.iter().zip(parts).rev() {
            if let Type::Bits(width) = value.ty() {
                self.reserve(bits.len() as u64 + u64::from(width))?;
                self.spend_on_bits(value, width as usize)?;
                bits.extend((0..width).map(|index| value.bit(index)));
            } else {
                let bit = value.cast(&Type::Bit, self.place(part.span));
                bits.push(bit.ok_or_else(|| self.mismatch(part.span, "a bit", value))?);
            }
        }
        Ok(Value::bits(bits))
    }

    fn instance(&mut self, reference: &Reference, place: Place) -> Eval<Value> {
        let class = self.class(&reference.name)?;
        let given = self.arguments(reference, &class.parameters)?;
        let call = Call {
            class: class.name.clone(),
            positions: given.iter().map(|(position, _)| *position).collect(),
            named_count: reference.arguments.iter().filter(|it| it.name.is_some()).count() as u32,
        };
        let operands = given.into_iter().map(|(_, value)| value).collect();
        let name = self.place(reference.name.span);
        let outer_site = std::mem::replace(&mut self.site, name);
        let ty = Type::Record(class.lineage.clone());
        let instance = self.compute(Head::Instance(Arc::new(call)), operands, ty, place);
        self.site = outer_site;
        instance
    }

    fn member_type(&mut self, record: &Value, name: &Identifier) -> Eval<Type> {
        let mut layouts = SmallVec::<[Arc<Layout>; 1]>::new();
        match (record, record.ty()) {
            (Value::Def(def), _) => layouts.extend(def.body().map(|body| body.layout.clone())),
            (Value::Term(_), Type::Any) => return Ok(Type::Any),
            (_, Type::Record(lineage)) => {
                for class in &lineage.direct {
                    layouts.extend(self.find_class(class)?.map(|class| class.layout.clone()));
                }
            }
            _ => return Err(self.mismatch(name.span, "a record before `.`", record)),
        }
        if let Some(field) = layouts.iter().find_map(|layout| layout.field(&name.text)) {
            return Ok(field.ty.clone());
        }
        let owner = match record {
            Value::Def(_) => Brief(record).to_string(),
            _ => record.ty().to_string(),
        };
        let message = format!("`{owner}` has no field `{}`", name.text);
        let problem = Problem::new(&checks::UNKNOWN_FIELD, self.place(name.span), message);
        let names = layouts.iter().flat_map(|layout| layout.names());
        Err(self.fail(problem.suggesting(suggest::nearest(&name.text, names).cloned())))
    }

    fn subscript(
        &mut self,
        list: Value,
        element: Type,
        pieces: &[Expr],
        has_comma: bool,
        place: Place,
    ) -> Eval<Value> {
        let integers = Type::list_of(Type::Int);
        let mut runs = Operands::new();
        for piece in pieces {
            if let ExprKind::Range(ends) = &piece.kind {
                let values = self.expressions(ends.iter())?;
                for (value, end) in values.iter().zip(ends.iter()) {
                    self.expect(value, &Type::Int, end.span)?;
                    self.demand_plain_int(value, end.span)?;
                }
                runs.push(self.compute(Head::Through, values, integers.clone(), place)?);
                continue;
            }
            let index = self.expression(piece)?;
            if let Type::List(_) = index.ty() {
                self.expect(&index, &integers, piece.span)?;
                runs.push(index);
                continue;
            }
            self.expect(&index, &Type::Int, piece.span)?;
            self.demand_plain_int(&index, piece.span)?;
            if !has_comma {
                return self.compute(Head::Element, smallvec![list, index], element, place);
            }
            runs.push(Value::list([index], Type::Int));
        }
        let indices = self.operate(Operator::ListConcat, runs, integers, place)?;
        self.compute(Head::Slice, smallvec![list, indices], Type::list_of(element), place)
    }

    fn bit_selection(&mut self, whole: &Expr, ranges: &[Expr]) -> Eval<Value> {
        let value = self.expression(whole)?;
        let width = match (&value, value.ty()) {
            (Value::Int(_), _) => 64,
            (Value::Term(_), Type::Any) => limits::BITS_WIDTH,
            (_, Type::Bits(width)) => width,
            _ => return Err(self.mismatch(whole.span, "`bits` or a literal number", &value)),
        };
        let positions = self.positions(ranges)?;
        if let Some(beyond) = positions.iter().find(|&&position| position >= width.into()) {
            let message = format!("`{}` has no bit {beyond}", Brief(&value));
            return Err(self.fail_at(&checks::INVALID_OPERATION, whole.span, message));
        }
        self.spend_on_bits(&value, positions.len())?;
        Ok(Value::bits(positions.iter().rev().map(|&position| value.bit(position as u32))))
    }

    /// The numbers in a list of constant ranges, in the order written.
    pub(super) fn positions(&mut self, pieces: &[Expr]) -> Eval<Vec<i64>> {
        let mut positions = Vec::new();
        for piece in pieces {
            let ExprKind::Range(ends) = &piece.kind else {
                positions.push(self.position(piece)?);
                continue;
            };
            let (first, last) = (self.position(&ends[0])?, self.position(&ends[1])?);
            self.reserve(first.abs_diff(last) + positions.len() as u64)?;
            positions.extend(super::fold_list::through(first, last));
        }
        Ok(positions)
    }

    fn position(&mut self, expr: &Expr) -> Eval<i64> {
        let value = self.expression(expr)?;
        let position = value.as_int().filter(|position| *position >= 0);
        position.ok_or_else(|| self.mismatch(expr.span, "a constant that is not negative", &value))
    }

    fn paste(&mut self, parts: &[Expr], globals: Globals, place: Place) -> Eval<Value> {
        let first = self.expression_with(&parts[0], globals)?;
        if let ty @ Type::List(_) = first.ty() {
            let mut lists = self.expressions(parts[1..].iter())?;
            for (list, part) in lists.iter().zip(&parts[1..]) {
                self.element_type(list, part.span)?;
            }
            lists.insert(0, first);
            let ty = lists
                .iter()
                .map(Value::ty)
                .find(|it| it.element() != Some(&Type::Any))
                .unwrap_or(ty);
            return self.operate(Operator::ListConcat, lists, ty, place);
        }
        self.demand_set(parts)?;
        let mut strings = Operands::with_capacity(parts.len());
        strings.push(self.stringified(first, &parts[0])?);
        for part in &parts[1..] {
            let value = self.name_expression(part)?;
            strings.push(self.stringified(value, part)?);
        }
        self.compute(Head::Operator(Operator::StrConcat), strings, Type::String, place)
    }

    fn stringified(&mut self, value: Value, expr: &Expr) -> Eval<Value> {
        match value.ty() {
            Type::String => Ok(value),
            _ => self.operate(Operator::Cast, [value], Type::String, self.place(expr.span)),
        }
    }
}
