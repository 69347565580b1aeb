//! What `mlir-tblgen` demands of a format.

mod ambiguity;
mod binding;
mod completeness;
mod optional;

use super::FormatError;
use super::parser::{self, Kind, Node};
use crate::base::{Check, Span};

/// What the rules need to know of an op, a type or an attribute.
#[derive(Default)]
pub struct Signature<'a> {
    pub is_op: bool,
    pub variables: Vec<Declared<'a>>,
    /// The type of the first gives that of the second.
    pub type_sources: Vec<(&'a str, &'a str)>,
    pub has_one_operand_type: bool,
    /// Of its operands and results together.
    pub has_one_type: bool,
    pub infers_result_types: bool,
}

#[derive(Clone, Copy)]
pub struct Declared<'a> {
    /// Empty if it has none.
    pub name: &'a str,
    pub role: Role,
    /// It is optional or variadic, or has a default.
    pub may_be_absent: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Operand {
        is_buildable: bool,
    },
    Result {
        is_buildable: bool,
    },
    Attribute {
        has_fixed_type: bool,
        is_of_any_class: bool,
    },
    Property {
        has_optional_parser: bool,
    },
    Region,
    Successor,
    Parameter,
    /// The parameter that is the type after an attribute's colon.
    SelfType,
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Operand { .. } => "operand",
            Self::Result { .. } => "result",
            Self::Attribute { .. } => "attribute",
            Self::Property { .. } => "property",
            Self::Region => "region",
            Self::Successor => "successor",
            Self::Parameter | Self::SelfType => "parameter",
        }
    }

    /// The directive that stands for all of them.
    fn directive(self) -> Option<Kind<'static>> {
        match self {
            Self::Operand { .. } => Some(Kind::Operands),
            Self::Result { .. } => Some(Kind::Results),
            Self::Region => Some(Kind::Regions),
            Self::Successor => Some(Kind::Successors),
            Self::Parameter => Some(Kind::Params),
            _ => None,
        }
    }
}

/// Each stage runs only if those before it found nothing, so that one mistake gives one error.
pub fn check(format: &str, signature: &Signature<'_>) -> Vec<FormatError> {
    let nodes = match parser::parse(format) {
        Ok(nodes) => nodes,
        Err(error) => return vec![error],
    };
    let positions = signature.variables.iter().enumerate().rev();
    let mut checker = Checker {
        signature,
        positions: positions.map(|(position, variable)| (variable.name, position)).collect(),
        bound: Default::default(),
        errors: Vec::new(),
    };
    let stages =
        [Checker::names, Checker::bind_all, Checker::optional_parts, Checker::whole_format];
    for stage in stages {
        if checker.errors.is_empty() {
            stage(&mut checker, &nodes);
        }
    }
    checker.errors
}

struct Checker<'a> {
    signature: &'a Signature<'a>,
    positions: rustc_hash::FxHashMap<&'a str, usize>,
    bound: binding::Bound,
    errors: Vec<FormatError>,
}

impl<'a> Checker<'a> {
    fn whole_format(&mut self, nodes: &[Node<'_>]) {
        self.completeness();
        self.ambiguities(nodes);
    }

    /// The variable that `node` is.
    fn declared(&self, node: &Node<'_>) -> Option<(usize, &'a Declared<'a>)> {
        let Kind::Variable(name) = node.unqualified().kind else { return None };
        self.positions.get(name).map(|&position| (position, &self.signature.variables[position]))
    }

    fn variables(&self) -> impl Iterator<Item = (usize, &'a Declared<'a>)> + use<'a> {
        self.signature.variables.iter().enumerate()
    }

    fn report(&mut self, check: &'static Check, span: Span, message: impl Into<String>) {
        self.errors.push(FormatError::new(check, span, message));
    }
}
