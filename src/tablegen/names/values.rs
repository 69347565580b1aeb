//! Resolves the names in values, and infers the types that `.field` needs.

use std::sync::Arc;

use arcstr::ArcStr;

use super::records::{all_fields, declarations};
use super::statements::Resolver;
use super::{Call, CallArgument, Callee, Expected, Focus, Role, Symbol, Ty};
use crate::base::Span;
use crate::tablegen::Operator;
use crate::tablegen::syntax::ast::{Expr, ExprKind, Identifier, Operation, Reference};

/// What a global name means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Value,
    /// In the name of a record and after `#`, it stands for its own spelling.
    Spelling,
}

impl Resolver<'_, '_> {
    pub fn type_at(&mut self, offset: u32, expr: &Expr) -> Ty {
        self.origin.offset = offset;
        self.value(expr, &Ty::Unknown, Mode::Value)
    }

    /// For a value whose type nobody needs.
    pub fn visit(&mut self, expr: &Expr, expected: &Ty) {
        if self.focus.touches(self.origin.span(expr.span)) {
            self.value(expr, expected, Mode::Value);
        }
    }

    pub fn value(&mut self, expr: &Expr, expected: &Ty, mode: Mode) -> Ty {
        self.enter(expr.span);
        match &expr.kind {
            ExprKind::Unset => Ty::Unknown,
            ExprKind::Int(_) => Ty::Int,
            ExprKind::Binary { width, .. } => Ty::Bits(*width),
            ExprKind::String(_) | ExprKind::Code(_) => Ty::String,
            ExprKind::Name(name) => self.name(name, expr.span, expected, mode),
            ExprKind::Bits(bits) => {
                bits.iter().for_each(|bit| self.visit(bit, &Ty::Int));
                Ty::Bits(bits.len() as u32)
            }
            ExprKind::Range(ends) => {
                ends.iter().for_each(|end| self.visit(end, &Ty::Int));
                Ty::list_of(Ty::Int)
            }
            ExprKind::List(items, stated) => {
                stated.iter().for_each(|ty| self.ty(ty));
                let stated = stated.as_ref().map(|ty| self.index.ty(ty)).unwrap_or_default();
                let expected = stated.clone().or(expected.element());
                Ty::list_of(self.first_type(stated, items.iter(), &expected))
            }
            ExprKind::Dag(parts) => {
                let Some(((operator, _), arguments)) = parts.split_first() else { return Ty::Dag };
                self.visit(operator, &Ty::Unknown);
                let expected = self.likely_argument(operator);
                arguments.iter().for_each(|(argument, _)| self.visit(argument, &expected));
                Ty::Dag
            }
            ExprKind::Instance(reference) => {
                self.expect(reference.name.span, |_| Expected::Parent {
                    classes: true,
                    multiclasses: false,
                });
                self.call(reference, self.index.class(&reference.name.text), Role::Use);
                Ty::Class(reference.name.text.clone())
            }
            ExprKind::Operation(operation) => self.operation(operation, expr.span, expected),
            ExprKind::Member(member) => self.member(&member.0, &member.1, mode),
            ExprKind::Subscript { list, indices, has_comma } => {
                let list = self.value(list, &Ty::Unknown, mode);
                let index = self.first_type(Ty::Unknown, indices.iter(), &Ty::Int);
                if *has_comma || matches!(index, Ty::List(_)) { list } else { list.element() }
            }
            ExprKind::BitSelection(whole, ranges) => {
                self.visit(whole, &Ty::Unknown);
                ranges.iter().for_each(|range| self.visit(range, &Ty::Int));
                Ty::Int
            }
            ExprKind::Paste(parts) => {
                let Some((first, rest)) = parts.split_first() else { return Ty::String };
                let first = self.value(first, expected, mode);
                if matches!(first, Ty::List(_)) {
                    return self.first_type(first, rest.iter(), expected);
                }
                rest.iter().for_each(|part| drop(self.value(part, &Ty::String, Mode::Spelling)));
                Ty::String
            }
        }
    }

    /// A dag may hold anything, but ODS expects certain classes in some.
    fn likely_argument(&self, operator: &Expr) -> Ty {
        let (ExprKind::Name(operator), Some(record), Focus::Typing(_)) =
            (&operator.kind, &self.record, self.focus)
        else {
            return Ty::Unknown;
        };
        let is_a = |class| record.inherited.iter().any(|it| it.name.as_deref() == Some(class));
        let class = match operator.as_str() {
            "ins" if is_a("AttrOrTypeDef") => "AttrOrTypeParameter",
            _ if !is_a("Op") => return Ty::Unknown,
            "ins" => "Constraint",
            "outs" => "TypeConstraint",
            "region" => "Region",
            "successor" => "Successor",
            _ => return Ty::Unknown,
        };
        Ty::Class(class.into())
    }

    /// Reads values of one type, and gives the first that is known.
    fn first_type<'e>(
        &mut self,
        mut ty: Ty,
        exprs: impl Iterator<Item = &'e Expr>,
        expected: &Ty,
    ) -> Ty {
        for expr in exprs {
            if ty.is_known() {
                self.visit(expr, expected);
            } else {
                ty = Some(self.value(expr, expected, Mode::Value))
                    .filter(|it| *it != Ty::Unknown)
                    .unwrap_or(ty);
            }
        }
        ty
    }

    /// A name from any scope but the global one.
    pub fn local(&self, name: &str, span: Span) -> Option<Arc<Symbol>> {
        let find = |locals: &[Arc<Symbol>]| locals.iter().rfind(|it| it.name == name).cloned();
        let Some(record) = &self.record else { return find(&self.locals) };
        let (outer, inner) = self.locals.split_at(record.first_local);
        let is_earlier = |it: &&Arc<Symbol>| it.location.span.start < self.origin.span(span).start;
        find(inner)
            .or_else(|| declarations(&record.inherited, name).next())
            .or_else(|| record.own.fields.get(name).filter(is_earlier).cloned())
            .or_else(|| find(outer))
    }

    fn name(&mut self, name: &ArcStr, span: Span, expected: &Ty, mode: Mode) -> Ty {
        self.expect(span, |this| {
            let mut locals: Vec<_> = this.locals.iter().rev().cloned().collect();
            if let Some(record) = &this.record {
                locals.extend(all_fields(
                    &[&record.inherited[..], std::slice::from_ref(&record.own)].concat(),
                ));
            }
            locals.retain(|it| this.local(&it.name, span).is_some_and(|visible| visible.is(it)));
            Expected::Value { ty: expected.clone(), locals, parameters: Vec::new() }
        });
        let symbol = match self.local(name, span) {
            None if mode == Mode::Spelling || name == "NAME" => return Ty::String,
            // A class without `<>` is a mistake, but there is no doubt what was meant.
            None => self.index.value(name).or_else(|| self.index.class(name)),
            local => local,
        };
        let ty = symbol.as_ref().map(|it| it.ty.clone()).unwrap_or_default();
        self.mention(span, name, symbol, Role::Use);
        ty
    }

    fn member(&mut self, record: &Expr, name: &Identifier, mode: Mode) -> Ty {
        let record = self.value(record, &Ty::Unknown, mode);
        self.expect(name.span, |this| Expected::OneOf(this.index.fields(&record)));
        let field = self.index.field(&record, &name.text);
        let ty = field.as_ref().map(|it| it.ty.clone()).unwrap_or_default();
        let owner = if let Ty::Def(def) = &record { self.index.value(def) } else { None };
        let outer = std::mem::replace(&mut self.within, owner);
        self.mention(name.span, &name.text, field, Role::Use);
        self.within = outer;
        ty
    }

    pub fn call(&mut self, reference: &Reference, template: Option<Arc<Symbol>>, role: Role) {
        let Reference { name, arguments: written } = reference;
        self.mention(name.span, &name.text, template.clone(), role);
        let parameters = template.as_ref().map(|it| self.index.parameters(it)).unwrap_or_default();
        let is_open = |position: usize, parameter: &Symbol| {
            let mut names = written.iter().filter_map(|it| it.name.as_ref());
            position >= written.iter().take_while(|it| it.name.is_none()).count().saturating_sub(1)
                && names.all(|it| it.text != parameter.name)
        };
        let mut arguments = Vec::with_capacity(written.len());
        for (position, argument) in written.iter().enumerate() {
            let (value, mut span) = (&argument.value, argument.value.span);
            let mut parameter = Some(position).filter(|&it| it < parameters.len());
            if let Some(name) = &argument.name {
                span = span.to(name.span);
                parameter = parameters.iter().position(|it| it.name == name.text);
                self.expect(name.span, |_| Expected::OneOf(parameters.clone()));
                self.mention(
                    name.span,
                    &name.text,
                    parameter.map(|it| parameters[it].clone()),
                    Role::Use,
                );
            }
            self.visit(value, &parameter.map(|it| parameters[it].ty.clone()).unwrap_or_default());
            if self.is_typed(span)
                && argument.name.is_none()
                && matches!(value.kind, ExprKind::Name(_))
                && let Some(Expected::Value { parameters: open, .. }) = &mut self.reading.expected
            {
                let all = parameters.iter().enumerate();
                *open = all.filter(|(at, it)| is_open(*at, it)).map(|(_, it)| it.clone()).collect();
            }
            arguments.push(CallArgument {
                span: self.origin.span(span),
                parameter,
                is_named: argument.name.is_some(),
            });
        }
        let span = self.origin.span(name.span);
        self.reading.calls.extend(template.map(|it| Call {
            callee: Callee::Template(it),
            span,
            arguments,
        }));
    }

    fn operation(&mut self, operation: &Operation, span: Span, expected: &Ty) -> Ty {
        let Operation { operator, ty, operands } = operation;
        ty.iter().for_each(|ty| self.ty(ty));
        let stated = ty.as_ref().map(|ty| self.index.ty(ty)).unwrap_or_default();
        let count = self.locals.len();
        let result = self.operands(*operator, stated, operands, expected);
        self.locals.truncate(count);
        let argument = |(position, it): (_, &Expr)| CallArgument {
            span: self.origin.span(it.span),
            parameter: Some(position),
            is_named: false,
        };
        let arguments = operands.iter().enumerate().map(argument).collect();
        let length =
            crate::tablegen::token_spans(self.origin.text(span), 0).next().unwrap_or_default();
        let span = self.origin.span(length.shifted(span.start));
        self.reading.calls.push(Call { callee: Callee::Operator(*operator), span, arguments });
        result
    }

    fn operands(&mut self, operator: Operator, stated: Ty, operands: &[Expr], expected: &Ty) -> Ty {
        use Operator::*;
        let unknown = &Ty::Unknown;
        match (operator, operands) {
            (Foreach | Filter, [variable, list, body @ ..]) => {
                let list = self.value(list, unknown, Mode::Value);
                self.bind(variable, list.element());
                let wanted = if operator == Filter { Ty::Bit } else { expected.element() };
                let body = self.first_type(Ty::Unknown, body.iter(), &wanted);
                if operator == Filter || list == Ty::Dag { list } else { Ty::list_of(body) }
            }
            (Foldl, [start, list, sum, variable, body @ ..]) => {
                let start = self.value(start, expected, Mode::Value);
                let list = self.value(list, unknown, Mode::Value);
                self.bind(sum, start.clone());
                self.bind(variable, list.element());
                self.first_type(start, body.iter(), expected)
            }
            (If, [condition, arms @ ..]) => {
                self.visit(condition, &Ty::Bit);
                self.first_type(Ty::Unknown, arms.iter(), expected)
            }
            (Cond, _) => {
                operands.iter().step_by(2).for_each(|condition| self.visit(condition, &Ty::Bit));
                self.first_type(Ty::Unknown, operands.iter().skip(1).step_by(2), expected)
            }
            (Cast | Exists, [Expr { kind: ExprKind::String(name), span }])
                if matches!(stated, Ty::Class(_)) =>
            {
                self.expect(*span, |_| Expected::DefName(stated.clone()));
                let def = self
                    .index
                    .value(name)
                    .filter(|it| matches!(it.ty, Ty::Def(_)) && it.name == *name);
                if span.len() as usize == name.len() + 2 && (def.is_some() || operator == Cast) {
                    self.mention(Span::new(span.start + 1, span.end - 1), name, def, Role::Use);
                }
                if operator == Cast { stated } else { Ty::Bit }
            }
            (ListConcat | ListRemove | Tail, _) => {
                self.first_type(Ty::Unknown, operands.iter(), expected)
            }
            (Head | ListFlatten, _) => match self.first_type(Ty::Unknown, operands.iter(), unknown)
            {
                list if operator == Head || matches!(list.element(), Ty::List(_)) => list.element(),
                flat => flat,
            },
            (ListSplat, _) => Ty::list_of(self.first_type(Ty::Unknown, operands.iter(), unknown)),
            (Subst, _) => self.first_type(Ty::Unknown, operands.iter().rev(), unknown),
            _ => {
                operands.iter().for_each(|operand| self.visit(operand, unknown));
                match operator {
                    Cast | GetDagArg | GetDagOp => stated,
                    Instances => Ty::list_of(stated),
                    Range => Ty::list_of(Ty::Int),
                    Con | Dag | SetDagArg | SetDagName | SetDagOp | SetDagOpName => Ty::Dag,
                    GetDagName | GetDagOpName | Interleave | Repr | StrConcat | Substr
                    | ToLower | ToUpper => Ty::String,
                    Empty | Eq | Exists | Ge | Gt | Initialized | IsA | Le | Lt | Match | Ne
                    | Not => Ty::Bit,
                    _ => Ty::Int,
                }
            }
        }
    }

    fn bind(&mut self, variable: &Expr, ty: Ty) {
        if let ExprKind::Name(text) = &variable.kind {
            self.declare(&Identifier { span: variable.span, text: text.clone() }, ty, None);
        }
    }
}
