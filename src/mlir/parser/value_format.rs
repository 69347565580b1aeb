//! Interprets the format of a type or an attribute.

use super::{Parameters, Parsed, Parser, Stop};
use crate::base::Diagnostic;
use crate::ir::{AttrId, AttrKind, TypeId};
use crate::mlir::checks;
use crate::mlir::dialects::Module;
use crate::mlir::language::ValueInfo;
use crate::mlir::lexer::Kind;
use crate::registry::expr::Datum;
use crate::registry::format::{Element, Variable};
use crate::registry::{Omitted, Syntax};

struct Interpreter<'p, 'a> {
    parser: &'p mut Parser<'a>,
    info: ValueInfo<'a>,
    module: &'static Module,
    parameters: Parameters,
}

impl<'a> Parser<'a> {
    pub(super) fn value_format(
        &mut self,
        info: ValueInfo<'a>,
        module: &'static Module,
    ) -> Parsed<Parameters> {
        let format = info.format.ok_or(Stop::Unknown)?;
        let defaults = info.def.parameters.iter().map(|parameter| match parameter.omitted {
            Omitted::Absent | Omitted::SelfType => AttrId::ABSENT,
            Omitted::Integer(value) => self.context.integer_attr(value, TypeId::I64),
            Omitted::Required | Omitted::Unknown => AttrId::UNKNOWN,
        });
        let parameters = defaults.collect();
        let mut interpreter = Interpreter { parser: self, info, module, parameters };
        interpreter.elements(format)?;
        Ok(interpreter.parameters)
    }
}

/// The parameter that an element parses.
fn parameter_of(element: &Element) -> Option<usize> {
    match element {
        Element::Custom { arguments, .. } => arguments.iter().find_map(parameter_of),
        Element::Ref(_) => None,
        _ => match element.variable()? {
            Variable::Parameter(index) => Some(index as usize),
            _ => None,
        },
    }
}

impl<'a> Interpreter<'_, 'a> {
    fn elements(&mut self, elements: &[Element]) -> Parsed<()> {
        elements.iter().try_for_each(|element| self.element(element))
    }

    fn syntax(&self, index: usize) -> &'a Syntax {
        &self.info.dialect.constraint(self.info.def.parameters[index].constraint).syntax
    }

    fn is_optional(&self, element: &Element) -> bool {
        parameter_of(element).is_some_and(|index| self.info.def.parameters[index].is_optional())
    }

    fn element(&mut self, element: &Element) -> Parsed<()> {
        match element {
            Element::Literal(literal) => self.parser.expect_word(literal),
            Element::Variable(_) | Element::Qualified(_) => {
                self.parameter(parameter_of(element).ok_or(Stop::Unknown)?)
            }
            Element::Params(parameters) => self.in_order(parameters),
            Element::Struct(parameters) => self.by_name(parameters),
            Element::Custom { name, arguments } => {
                let parse = (self.module.parameter_directive)(name).ok_or(Stop::Unknown)?;
                let values = parse(self.parser)?;
                for (index, value) in arguments.iter().filter_map(parameter_of).zip(values) {
                    self.parameters[index] = value;
                }
                Ok(())
            }
            Element::Optional(group) => {
                let (first, rest) = group.then.split_first().ok_or(Stop::Unknown)?;
                let is_taken = match first {
                    Element::Literal(literal) => self.parser.eat_word(literal),
                    // Its parser is always called; the group is taken if that found something.
                    _ => {
                        let before = self.parser.previous;
                        self.element(first)?;
                        self.parser.previous != before
                    }
                };
                self.elements(if is_taken { rest } else { &group.otherwise })
            }
            _ => Err(Stop::Unknown),
        }
    }

    fn parameter(&mut self, index: usize) -> Parsed<()> {
        let (start, context) = (self.parser.span(), self.parser.context);
        let constraint = self.info.dialect.constraint(self.info.def.parameters[index].constraint);
        let by_hand = matches!(constraint.syntax, Syntax::Unknown | Syntax::Keyword).then(|| {
            (self.module.parameter)(&self.info.def.parameters[index].name, &constraint.name)
        });
        let value = context.attr(match by_hand.flatten() {
            Some(parse) => parse(self.parser)?,
            None => self.parser.field(self.syntax(index), None)?,
        });
        self.parameters[index] = value.id;
        let subject = match (&constraint.syntax, value.kind()) {
            (Syntax::Type | Syntax::TypeBody(_), AttrKind::Type(ty)) => {
                Datum::Type(context.ty(*ty))
            }
            (
                Syntax::Attr
                | Syntax::AttrBody(_)
                | Syntax::ArrayAttr
                | Syntax::StringAttr
                | Syntax::SymbolRefAttr,
                _,
            ) => Datum::Attr(value),
            _ => return Ok(()),
        };
        if constraint.predicate.holds(subject, &self.parser.facts(self.module)) == Some(false) {
            let wanted = constraint.predicate.describe().unwrap_or_else(|| constraint.label());
            let message = format!(
                "`{}` must be {wanted}, but it is `{value}`",
                self.info.def.parameters[index].name
            );
            self.parser.report(&checks::ATTRIBUTE_CONSTRAINT, self.parser.since(start), message);
        }
        Ok(())
    }

    /// The list may end wherever all that is left is optional.
    fn in_order(&mut self, parameters: &[Element]) -> Parsed<()> {
        for (index, parameter) in parameters.iter().enumerate() {
            if index > 0 && !self.parser.eat(Kind::Comma) {
                let may_end = parameters[index..].iter().all(|rest| self.is_optional(rest));
                return if may_end { Ok(()) } else { self.parser.expected("`,`") };
            }
            self.element(parameter)?;
        }
        Ok(())
    }

    fn by_name(&mut self, parameters: &[Element]) -> Parsed<()> {
        let def = self.info.def;
        let name_of =
            |element| parameter_of(element).map_or("", |index| &def.parameters[index].name);
        let (start, mut seen) = (self.parser.span(), vec![false; parameters.len()]);
        let all_optional = parameters.iter().all(|parameter| self.is_optional(parameter));
        let none_optional = !parameters.iter().any(|parameter| self.is_optional(parameter));
        self.parser.note_keywords(parameters.iter().map(name_of));
        let mut goes_on = !all_optional || self.parser.at(Kind::Word);
        while goes_on {
            let unseen = parameters.iter().zip(&seen).filter(|(_, seen)| !**seen);
            self.parser.note_keywords(unseen.map(|(parameter, _)| name_of(parameter)));
            let (span, key) = (self.parser.span(), self.parser.word()?);
            let Some(index) = parameters.iter().position(|parameter| name_of(parameter) == key)
            else {
                let error = Diagnostic::new(
                    &checks::UNKNOWN_NAME,
                    span,
                    format!("`{}` has no parameter `{key}`", def.name),
                );
                return Err(error.suggest(key, parameters.iter().map(name_of)).into());
            };
            if std::mem::replace(&mut seen[index], true) {
                return Err(Diagnostic::new(
                    &checks::REDEFINITION,
                    span,
                    format!("the parameter `{key}` is given twice"),
                )
                .into());
            }
            self.parser.expect(Kind::Equal)?;
            self.element(&parameters[index])?;
            goes_on =
                !(none_optional && seen.iter().all(|&seen| seen)) && self.parser.eat(Kind::Comma);
        }
        match parameters
            .iter()
            .zip(seen)
            .find(|(parameter, seen)| !seen && !self.is_optional(parameter))
        {
            Some(_) if self.parser.at(Kind::Word) => self.parser.expected("`,`"),
            Some((missing, _)) => {
                let message = format!("`{}` needs the parameter `{}`", def.name, name_of(missing));
                Err(Diagnostic::new(&checks::MISSING_ATTRIBUTE, self.parser.since(start), message)
                    .into())
            }
            None => Ok(()),
        }
    }
}
