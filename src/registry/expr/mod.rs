//! A small language for what TableGen says in C++: predicates, type builders and type transforms.
//!
//! [`compile`] recognises the C++ that it can; the rest becomes [`Expr::Unknown`], and whatever
//! depends on it evaluates to [`Datum::Unknown`].

mod class;
mod compile;
mod describe;
mod eval;
mod vocabulary;

use serde::{Deserialize, Serialize};

pub use class::{Class, scalar_type};
pub use compile::{Scope, compile};
pub use eval::{Datum, Environment};
pub use vocabulary::class as resolve_class;

use super::Slot;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Expr {
    #[default]
    Unknown,
    /// The type or attribute under test.
    This,
    /// The variable of the nth enclosing `Let` or `All`, from the outside.
    Local(u8),
    Slot(Slot),
    /// All the operands, or all the results, of the op.
    Operands,
    Results,
    Bool(bool),
    Int(i64),
    Text(String),
    List(Vec<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    /// Evaluates the second with the first as its variable.
    Let(Box<[Expr; 2]>),
    /// Whether the second holds for every item of the first.
    All(Box<[Expr; 2]>),
    Is(Class, Box<Expr>),
    Make(Class, Vec<Expr>),
    Get(Fact, Vec<Expr>),
    /// A parameter of a dialect's type or attribute, by its name in lower case without `_`.
    Parameter(String, Box<Expr>),
    /// A function of some dialect, by name, which that dialect's module may supply.
    Helper(String, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
}

/// Something to ask of a type, an attribute, a number or a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fact {
    Type,
    Element,
    ElementOrSelf,
    WithElement,
    Shape,
    Rank,
    HasRank,
    HasStaticShape,
    ElementCount,
    ScalableDims,
    Width,
    Inputs,
    Outputs,
    /// What an attribute holds.
    Content,
    Length,
    /// An item of a list; negative positions count from the end.
    Item,
    DropFront,
    DropBack,
    Contains,
    IsSorted,
    IsPowerOfTwo,
    /// A list of so many copies of a value.
    Repeat,
}

impl Expr {
    pub fn get(fact: Fact, of: Expr) -> Self {
        Self::Get(fact, vec![of])
    }

    pub fn binary(operator: Operator, left: Expr, right: Expr) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    /// A conjunction or a disjunction, flattened and without repeats.
    pub fn junction(conjunction: bool, parts: impl IntoIterator<Item = Expr>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            let parts = match part {
                Self::And(parts) if conjunction => parts,
                Self::Or(parts) if !conjunction => parts,
                Self::Bool(value) if value == conjunction => continue,
                Self::Bool(_) => return part,
                other => vec![other],
            };
            for part in parts {
                if !flat.contains(&part) {
                    flat.push(part);
                }
            }
        }
        match flat.len() {
            0 => Self::Bool(conjunction),
            1 => flat.remove(0),
            _ if conjunction => Self::And(flat),
            _ => Self::Or(flat),
        }
    }

    /// The expressions directly inside this one.
    pub fn children(&self) -> &[Expr] {
        match self {
            Self::List(parts) | Self::And(parts) | Self::Or(parts) => parts,
            Self::Make(_, parts) | Self::Get(_, parts) | Self::Helper(_, parts) => parts,
            Self::Binary(_, parts) | Self::Let(parts) | Self::All(parts) => &parts[..],
            Self::If(parts) => &parts[..],
            Self::Not(inner) | Self::Is(_, inner) | Self::Parameter(_, inner) => {
                std::slice::from_ref(inner)
            }
            _ => &[],
        }
    }

    /// The slots that it reads, each once.
    pub fn slots(&self) -> Vec<Slot> {
        let (mut found, mut stack) = (Vec::new(), vec![self]);
        while let Some(expr) = stack.pop() {
            match expr {
                Self::Slot(slot) if !found.contains(slot) => found.push(*slot),
                _ => stack.extend(expr.children().iter().rev()),
            }
        }
        found
    }
}

/// A name in lower case without `_`, so that `element_type` and `getElementType` can meet.
pub fn folded(name: &str) -> String {
    name.chars().filter(|&c| c != '_').map(|c| c.to_ascii_lowercase()).collect()
}
