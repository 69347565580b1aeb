//! Finds the type of an expression.

use rustc_hash::FxHashMap;

use super::operation::Use;
use super::scope::Wanted;
use super::{Checker, Context};
use crate::base::{Span, count};
use crate::pdll::checks::{REDEFINITION, STRUCTURE, TYPE_MISMATCH, UNDEFINED_NAME, WRONG_COUNT};
use crate::pdll::literal::Literal;
use crate::pdll::syntax::ast::{Arguments, Brackets, Expression, ExpressionKind, Name};
use crate::pdll::{Access, Element, List, ListKind, SymbolId, SymbolKind, Target, Type};
use crate::registry::Slot;

impl Checker<'_> {
    pub(super) fn expression(&mut self, expression: &Expression) -> Type {
        self.named_expression(expression, Wanted::Variable).0
    }

    /// With the symbol that it names or declares, if it is nothing more than that.
    fn named_expression(
        &mut self,
        expression: &Expression,
        wanted: Wanted,
    ) -> (Type, Option<SymbolId>) {
        let span = expression.span;
        self.construct(span);
        let id = match &expression.kind {
            ExpressionKind::Reference(name) => self.reference(name, wanted),
            ExpressionKind::Callable(callable) => Some(self.callable(callable)),
            ExpressionKind::Variable { name, constraints } => {
                return (self.variable(name, constraints, None, span.end), None);
            }
            ExpressionKind::Operation(operation) => {
                return (self.operation(operation, Use::Other), None);
            }
            ExpressionKind::Literal { is_type, text } => {
                return (self.literal(*is_type, *text), None);
            }
            ExpressionKind::Tuple(elements) => return (self.tuple(elements), None),
            ExpressionKind::Member { value, dot, name } => {
                return (self.member(value, *dot, name), None);
            }
            ExpressionKind::Call { callee, arguments, is_negated } => {
                return (self.call(span, callee, arguments, *is_negated), None);
            }
        };
        let sure = id.filter(|id| !self.piece.unsure.contains(id));
        (sure.map(|id| self.symbol(id).ty.clone()).unwrap_or_default(), id)
    }

    fn reference(&mut self, name: &Name, wanted: Wanted) -> Option<SymbolId> {
        let id = self.resolve(name, wanted)?;
        if self.symbol(id).kind == SymbolKind::Pattern {
            let message = format!("`{}` is a pattern, which nothing can use", name.text);
            self.complain(&TYPE_MISMATCH, name.span, message);
        }
        Some(id)
    }

    fn literal(&mut self, is_type: bool, text: Span) -> Type {
        if self.is_in_root() && !self.is_muted {
            self.out.literals.push(Literal { is_type, span: self.span(text) });
        }
        if is_type { Type::Type } else { Type::Attr }
    }

    fn tuple(&mut self, written: &[(Option<Name>, Expression)]) -> Type {
        let (mut elements, mut labels) = (Vec::new(), FxHashMap::default());
        for (name, value) in written {
            let ty = self.expression(value);
            if ty.is_callable() {
                self.complain(&TYPE_MISMATCH, value.span, format!("a tuple cannot hold a `{ty}`"));
            }
            let label = name.as_ref().map(|name| {
                if let Some(other) = labels.insert(&name.text, self.span(name.span)) {
                    let message = format!("the tuple already has an element `{}`", name.text);
                    let found = self.finding(&REDEFINITION, name.span, message);
                    self.report(found.related(other, "the other element"));
                }
                (name.text.clone(), self.new_symbol(name, SymbolKind::Label, ty.clone()))
            });
            elements.push(Element { label, ty });
        }
        Type::tuple(elements)
    }

    fn member(&mut self, value: &Expression, dot: Span, name: &Name) -> Type {
        let ty = self.expression(value);
        if self.is_in_root() {
            self.out.model.accesses.push(Access { dot: self.span(dot), ty: ty.clone() });
        }
        let is_number = name.text.starts_with(|c: char| c.is_ascii_digit());
        // Each with its name, its type and what it refers to.
        let (noun, members): (_, Vec<_>) = match &ty {
            Type::Unknown => return ty,
            Type::Tuple(elements) => {
                let member = |Element { label, ty }: &Element| {
                    let (name, id) = label.clone().unzip();
                    (name.unwrap_or_default().to_string(), ty.clone(), id.map(Target::Symbol))
                };
                ("element", elements.iter().map(member).collect())
            }
            Type::Op(op) => match op.as_ref().and_then(|op| Some((op, self.op(op)?.1))) {
                Some((op, def)) => {
                    let members = def.results.iter().zip(0..).map(|(group, index)| {
                        let target = Target::Part(op.clone(), Slot::Result(index));
                        (group.name.clone(), Type::of_values(group), Some(target))
                    });
                    ("result", members.collect())
                }
                None if self.piece.is_open && op.is_some() => return Type::Unknown,
                None if is_number => return Type::Value,
                None => {
                    let message = format!(
                        "expected a number: the definition of `{ty}` is not included, so its \
                        results have no names"
                    );
                    self.complain(&UNDEFINED_NAME, name.span, message);
                    return Type::Unknown;
                }
            },
            _ => ("member", Vec::new()),
        };
        let member = match is_number {
            true => name.text.parse().ok().and_then(|index: usize| members.get(index)),
            false => members.iter().find(|it| !it.0.is_empty() && name.text == it.0),
        };
        let Some((_, member_type, target)) = member else {
            let message = format!("`{ty}` has no {noun} `{}`", name.text);
            let names = members.iter().map(|it| &it.0).filter(|it| !it.is_empty() && !is_number);
            self.report(
                self.finding(&UNDEFINED_NAME, name.span, message).suggest(&name.text, names),
            );
            return Type::Unknown;
        };
        // A number is no use of a label, and must not be renamed with it.
        if let Some(target) =
            target.clone().filter(|it| !is_number || matches!(it, Target::Part(..)))
        {
            self.mention(name.span, target, false);
        }
        member_type.clone()
    }

    fn call(
        &mut self,
        span: Span,
        callee: &Expression,
        arguments: &Arguments,
        is_negated: bool,
    ) -> Type {
        let (ty, id) = self.named_expression(callee, Wanted::Callable);
        let types = self.arguments(arguments);
        let Some(id) = id.filter(|_| ty.is_callable()) else {
            if ty != Type::Unknown {
                let message = format!("expected the name of a constraint or rewrite, found `{ty}`");
                self.complain(&TYPE_MISMATCH, callee.span, message);
            }
            return Type::Unknown;
        };
        self.list(
            ListKind::Arguments(id),
            &arguments.brackets,
            arguments.values.iter().map(|it| it.span),
        );
        let signature = self.symbol(id).signature.clone();
        let misuse = match (ty, self.context == Context::Rewrite) {
            (Type::Constraint, true) => Some("a constraint cannot be called while rewriting"),
            (Type::Rewrite, false) => Some("a rewrite cannot be called while matching"),
            (Type::Rewrite, true) if is_negated => Some("a rewrite cannot be negated"),
            _ if is_negated && signature.as_ref().is_some_and(|it| !it.is_native) => {
                Some("only a native constraint can be negated")
            }
            _ => None,
        };
        misuse.inspect(|message| self.complain(&STRUCTURE, callee.span, *message));
        let Some(signature) = signature else { return Type::Unknown };
        let place = self.symbol(id).location.clone();
        if types.len() == signature.parameters.len() {
            for ((value, ty), parameter) in
                arguments.values.iter().zip(&types).zip(&signature.parameters)
            {
                let own =
                    parameter.label.as_ref().and_then(|it| self.symbol(it.1).location.clone());
                self.convert(value.span, ty, &parameter.ty, own.as_ref().or(place.as_ref()));
            }
        } else {
            let wanted = count(signature.parameters.len(), "argument");
            let message = format!("expected {wanted}, found {}", types.len());
            let found = self.finding(&WRONG_COUNT, span, message);
            self.report(self.pointing(found, place.as_ref(), "declared here"));
        }
        signature.result.clone()
    }

    pub(super) fn arguments(&mut self, arguments: &Arguments) -> Vec<Type> {
        arguments.values.iter().map(|value| self.expression(value)).collect()
    }

    pub(super) fn list(
        &mut self,
        kind: ListKind,
        brackets: &Brackets,
        items: impl Iterator<Item = Span>,
    ) {
        if self.is_in_root() {
            let commas = brackets.commas.iter().map(|comma| comma + self.base).collect();
            let items = items.map(|item| self.span(item)).collect();
            self.out.model.lists.push(List {
                kind,
                inside: self.span(brackets.inside),
                commas,
                items,
            });
        }
    }
}
