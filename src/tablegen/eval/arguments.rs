//! Template parameters and arguments.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::problem::describe;
use super::{Eval, Evaluator, Failed, Problem};
use crate::base::{Span, suggest};
use crate::tablegen::checks;
use crate::tablegen::model::{Head, Parameter, Term, Value};
use crate::tablegen::syntax::ast::{Argument, Declaration, Reference};

/// The arguments that were written, each with the position of its parameter.
pub(super) type Given = SmallVec<[(u32, Value); 4]>;

/// A value for each parameter. A default is computed only if it is used.
pub(super) struct Arguments<'a> {
    pub parameters: &'a [Parameter],
    pub values: SmallVec<[OnceCell<Value>; 8]>,
}

impl<'a> Arguments<'a> {
    pub fn new(parameters: &'a [Parameter], given: impl IntoIterator<Item = (u32, Value)>) -> Self {
        let mut values: SmallVec<_> = parameters.iter().map(|_| OnceCell::new()).collect();
        for (position, value) in given {
            if let Some(slot) = values.get_mut(position as usize) {
                *slot = value.into();
            }
        }
        Self { parameters, values }
    }
}

impl Evaluator<'_> {
    /// Declares a parameter of the open class or multiclass.
    pub(super) fn parameter(&mut self, position: usize, declared: &Declaration) -> Eval<Parameter> {
        let Declaration { ty, name, value, .. } = declared;
        let place = self.place(name.span);
        let ty = self.ty(ty);
        let head = Head::Parameter(position as u32, name.text.clone());
        let default = value.as_ref().map(|default| {
            let value = self.expression(default)?;
            let ty = ty.as_ref().map_err(|failed| *failed)?;
            let cast = value.cast_for_field(ty, self.place(default.span));
            cast.map_err(|value| self.mismatch(default.span, &format!("`{ty}`"), &value))
        });
        self.declare_local(name, ty.clone().map(|ty| Term::variable(head, ty, place)))?;
        let default = default.transpose()?.filter(Value::is_complete);
        Ok(Parameter { name: name.text.clone(), ty: ty?, default, place })
    }

    pub(super) fn arguments(&mut self, to: &Reference, parameters: &[Parameter]) -> Eval<Given> {
        let mut given = Given::new();
        let mut verdict = Ok(());
        let mut has_seen_name = false;
        for (index, argument) in to.arguments.iter().enumerate() {
            let value = self.expression(&argument.value);
            let position = self.parameter_of(to, index, parameters, has_seen_name)?;
            has_seen_name |= argument.name.is_some();
            if let Some(name) = &argument.name
                && given.iter().any(|(taken, _)| *taken as usize == position)
            {
                let message = format!("`{}` is given twice", name.text);
                return Err(self.fail_at(&checks::TEMPLATE_ARGUMENTS, name.span, message));
            }
            let value = value.and_then(|value| self.fitted(value, argument, &parameters[position]));
            given.push((
                position as u32,
                value.unwrap_or_else(|failed| {
                    verdict = Err(failed);
                    Value::Unset
                }),
            ));
        }
        let first_unfilled = to.arguments.iter().take_while(|it| it.name.is_none()).count();
        for (position, parameter) in parameters.iter().enumerate().skip(first_unfilled) {
            if parameter.default.is_none() && !given.iter().any(|it| it.0 as usize == position) {
                let Parameter { name, ty, place, .. } = parameter;
                let message = format!("`{}` needs an argument for `{ty} {name}`", to.name.text);
                let problem = self.argument_problem(to.name.span, message);
                return Err(self.fail(problem.related(*place, "the parameter")));
            }
        }
        verdict.map(|()| given)
    }

    fn parameter_of(
        &mut self,
        to: &Reference,
        index: usize,
        parameters: &[Parameter],
        follows_name: bool,
    ) -> Result<usize, Failed> {
        let (template, argument) = (&to.name.text, &to.arguments[index]);
        let span = argument.value.span;
        let problem = match &argument.name {
            Some(name) => match parameters.iter().position(|it| it.name == name.text) {
                Some(position) => return Ok(position),
                None => {
                    let names = parameters.iter().map(|parameter| &parameter.name);
                    let message = format!("`{template}` has no parameter `{}`", name.text);
                    let suggestion = suggest::nearest(&name.text, names).cloned();
                    self.argument_problem(name.span, message).suggesting(suggestion)
                }
            },
            None if follows_name => {
                self.argument_problem(span, "an argument after a named one needs a name too".into())
            }
            None if index < parameters.len() => return Ok(index),
            None => {
                let (most, count) = (parameters.len(), to.arguments.len());
                let message = format!("too many arguments: `{template}` takes {most}, not {count}");
                self.argument_problem(span, message)
            }
        };
        Err(self.fail(problem))
    }

    fn fitted(&mut self, value: Value, argument: &Argument, parameter: &Parameter) -> Eval<Value> {
        let Parameter { name, ty, .. } = parameter;
        if value.is_a(ty) {
            return Ok(value);
        }
        let place = self.place(argument.value.span);
        value.cast(ty, place).ok_or_else(|| {
            let message = format!("expected `{ty}` for `{name}`, found {}", describe(&value));
            let problem = Problem::new(&checks::TYPE_MISMATCH, place, message);
            self.fail(problem.related(parameter.place, "the parameter"))
        })
    }

    fn argument_problem(&self, span: Span, message: String) -> Problem {
        Problem::new(&checks::TEMPLATE_ARGUMENTS, self.place(span), message)
    }
}
