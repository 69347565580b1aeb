//! Compiles and checks the `assemblyFormat` of an op, a type or an attribute.

mod inference;
mod lower;
mod parser;
pub(super) mod rules;

pub use inference::{Inference, Source, plan_inference, typed};

use super::{OpDef, Slot, ValueDef};
use crate::base::{Check, Span};
use lower::Lowering;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Element {
    /// A keyword or punctuation.
    Literal(Box<str>),
    Variable(Variable),
    /// `type(...)`.
    Type(Typed),
    /// `qualified(...)` around a variable or a `type(...)`.
    Qualified(Box<Element>),
    FunctionalType(Typed, Typed),
    AttrDict {
        keyword: bool,
    },
    PropDict,
    Operands,
    Regions,
    Successors,
    Custom {
        name: Box<str>,
        arguments: Vec<Element>,
    },
    /// An argument of a custom directive that was parsed earlier.
    Ref(Box<Element>),
    /// An argument of a custom directive that is C++.
    Code(Box<str>),
    Optional(OptionalGroup),
    /// Clauses in any order, each led by its literal.
    Oilist(Vec<(Box<str>, Vec<Element>)>),
    /// Parameters with commas between them.
    Params(Vec<Element>),
    /// `name = value` for each parameter, in any order.
    Struct(Vec<Element>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionalGroup {
    pub then: Vec<Element>,
    pub otherwise: Vec<Element>,
    /// The anchor, if it is a variable.
    pub anchor: Option<Variable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Slot(Slot),
    Region(u16),
    Successor(u16),
    Parameter(u16),
}

/// What a type directive gives the types of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typed {
    Slot(Slot),
    Operands,
    Results,
}

pub(super) struct FormatError {
    pub check: &'static Check,
    /// Within the format's text; `None` for what is missing from it.
    pub span: Option<Span>,
    pub message: String,
    /// A replacement for the text at `span`.
    pub suggestion: Option<String>,
    /// Where the same thing stands earlier.
    pub earlier: Option<Span>,
    /// The variable that it is about, by its position in the signature.
    pub variable: Option<usize>,
}

impl FormatError {
    fn new(check: &'static Check, span: Span, message: impl Into<String>) -> Self {
        Self { span: Some(span), ..Self::missing(check, message) }
    }

    fn missing(check: &'static Check, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { check, span: None, message, suggestion: None, earlier: None, variable: None }
    }

    fn suggesting(self, suggestion: Option<String>) -> Self {
        Self { suggestion, ..self }
    }

    fn after(self, earlier: Span) -> Self {
        Self { earlier: Some(earlier), ..self }
    }

    fn about(self, variable: usize) -> Self {
        Self { variable: Some(variable), ..self }
    }
}

/// `None` if the format has no meaning.
pub fn compile_op(format: &str, op: &OpDef) -> Option<Vec<Element>> {
    let resolve = |name: &str| {
        let region = || op.regions.iter().position(|region| region.name == name);
        let successor = || op.successors.iter().position(|successor| successor.name == name);
        (op.slot(name).map(Variable::Slot))
            .or_else(|| Some(Variable::Region(region()? as u16)))
            .or_else(|| Some(Variable::Successor(successor()? as u16)))
    };
    Lowering { resolve: &resolve, params: &[] }.elements(&parser::parse(format).ok()?)
}

pub fn compile_value(format: &str, def: &ValueDef) -> Option<Vec<Element>> {
    let written = (0..)
        .zip(&def.parameters)
        .filter(|(_, parameter)| parameter.omitted != super::Omitted::SelfType);
    let all: Vec<_> =
        written.map(|(index, _)| Element::Variable(Variable::Parameter(index))).collect();
    let resolve = |name: &str| Some(Variable::Parameter(def.parameter_index(name)? as u16));
    Lowering { resolve: &resolve, params: &all }.elements(&parser::parse(format).ok()?)
}

impl Element {
    /// Calls `visit` on this and on every element that it parses.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Element)) {
        visit(self);
        let mut each =
            |elements: &'a [Element]| elements.iter().for_each(|element| element.walk(visit));
        match self {
            Self::Qualified(inner) => each(std::slice::from_ref(inner)),
            Self::Custom { arguments: inner, .. } | Self::Params(inner) | Self::Struct(inner) => {
                each(inner)
            }
            Self::Optional(group) => {
                each(&group.then);
                each(&group.otherwise);
            }
            Self::Oilist(clauses) => clauses.iter().for_each(|(_, elements)| each(elements)),
            _ => {}
        }
    }

    /// The variable that this is, has the type of or refers to.
    pub fn variable(&self) -> Option<Variable> {
        match self {
            Self::Variable(variable) => Some(*variable),
            Self::Type(Typed::Slot(slot)) => Some(Variable::Slot(*slot)),
            Self::Qualified(inner) | Self::Ref(inner) => inner.variable(),
            _ => None,
        }
    }
}
