//! What reading a file yields.

use std::fmt;
use std::sync::Arc;

use arcstr::ArcStr;

use crate::base::{Location, Span};
use crate::tablegen::Operator;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Class,
    Multiclass,
    Def,
    /// A def whose name is computed. Its place is the `def`, or the outermost `defm`.
    Generated,
    /// The name of a `defm`, or of a `def` in a multiclass: a part of the names of records.
    NamePart,
    Defset,
    Alias,
    GlobalVariable,
    Variable,
    Parameter,
    Field,
    /// A `$name`, without its `$`.
    DagName,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub kind: SymbolKind,
    pub name: ArcStr,
    pub location: Location,
    pub ty: Ty,
    /// The class, multiclass or def that a field, a parameter or a `$name` belongs to.
    pub owner: Option<ArcStr>,
    /// In its file: its default or value, or the list of its parents.
    pub value: Option<Span>,
}

/// The type of a value, as far as the text tells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Ty {
    #[default]
    Unknown,
    Bit,
    Bits(u32),
    Int,
    String,
    Dag,
    List(Arc<Ty>),
    Class(ArcStr),
    /// That of one def.
    Def(ArcStr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Definition,
    /// After the `:` of a record or a multiclass.
    Parent,
    Use,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub span: Span,
    pub symbol: Arc<Symbol>,
    pub role: Role,
    /// The def that has this field, or else the innermost named record or multiclass around it.
    pub within: Option<Arc<Symbol>>,
}

#[derive(Debug, Default)]
pub struct Reading {
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    pub unresolved: Vec<(Span, ArcStr)>,
    /// Pairs of fields or of `$names` that some record makes one.
    pub joins: Vec<[Location; 2]>,
    /// Each after those inside it.
    pub calls: Vec<Call>,
    /// The statements and values that were read.
    pub constructs: Vec<Span>,
    /// What fits at the cursor, if the focus is on typing.
    pub expected: Option<Expected>,
}

#[derive(Debug)]
pub struct Call {
    pub callee: Callee,
    /// Of the callee's name.
    pub span: Span,
    pub arguments: Vec<CallArgument>,
}

#[derive(Debug)]
pub enum Callee {
    Template(Arc<Symbol>),
    Operator(Operator),
}

#[derive(Debug)]
pub struct CallArgument {
    pub span: Span,
    pub parameter: Option<usize>,
    pub is_named: bool,
}

#[derive(Debug)]
pub enum Expected {
    Statement,
    /// The start of a statement in a record.
    Member,
    Type,
    /// Only those of the kinds that are set.
    Parent {
        classes: bool,
        multiclasses: bool,
    },
    /// Fields, parameters or `$names`.
    OneOf(Vec<Arc<Symbol>>),
    Value {
        ty: Ty,
        /// Innermost first, and fields too.
        locals: Vec<Arc<Symbol>>,
        /// Those that could be named here.
        parameters: Vec<Arc<Symbol>>,
    },
    /// In the string of a `!cast` or an `!exists`.
    DefName(Ty),
    /// In an `assemblyFormat`.
    Format {
        literal: Span,
        variables: Vec<Arc<Symbol>>,
        is_of_op: bool,
    },
}

impl Symbol {
    pub fn new(kind: SymbolKind, name: &ArcStr, location: Location) -> Self {
        Self { kind, name: name.clone(), location, ty: Ty::Unknown, owner: None, value: None }
    }

    /// One `defm` is the place of many defs, so the name counts too.
    pub fn is(&self, other: &Symbol) -> bool {
        self.location == other.location && self.name == other.name
    }
}

impl Ty {
    pub(super) fn list_of(element: Ty) -> Self {
        Self::List(Arc::new(element))
    }

    pub(super) fn element(&self) -> Ty {
        if let Self::List(element) = self { Ty::clone(element) } else { Self::Unknown }
    }

    pub(super) fn or(self, other: Ty) -> Ty {
        if self.is_known() { self } else { other }
    }

    pub fn is_known(&self) -> bool {
        match self {
            Self::List(element) => element.is_known(),
            ty => *ty != Self::Unknown,
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("?"),
            Self::Bit => f.write_str("bit"),
            Self::Bits(width) => write!(f, "bits<{width}>"),
            Self::Int => f.write_str("int"),
            Self::String => f.write_str("string"),
            Self::Dag => f.write_str("dag"),
            Self::List(element) => write!(f, "list<{element}>"),
            Self::Class(name) | Self::Def(name) => f.write_str(name),
        }
    }
}
