//! What an operand, result, attribute or parameter may be, and how it is written.

use serde::{Deserialize, Serialize};

use super::expr::Expr;
use super::is_default;

/// An index into the constraints of one dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ConstraintId(pub(super) u32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Constraint {
    /// The name of the TableGen def or C++ class; empty if it has none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub predicate: Expr,
    /// The one type that fits; for an attribute, the type that its value need not spell out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<Expr>,
    pub syntax: Syntax,
    #[serde(default, skip_serializing_if = "is_default")]
    pub summary: String,
}

/// How a variable of a format is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Syntax {
    /// Only C++ knows.
    #[default]
    Unknown,
    Type,
    /// A type, or just the body of the one with this name.
    TypeBody(String),
    /// A type whose class may have a short form that we cannot see.
    ForeignType,
    Attr,
    /// An attribute, or just the body of the one with this name.
    AttrBody(String),
    ForeignAttr,
    /// These three are attributes that their first token gives away.
    ArrayAttr,
    StringAttr,
    SymbolRefAttr,
    /// `[1, 2]`, of the builtin type with this keyword.
    DenseArray(String),
    UnitAttr,
    SymbolName,
    Enum(Box<EnumDef>),
    Integer,
    Bool,
    Float,
    String,
    AffineMap,
    /// `unit` or `unit_absent`.
    UnitProperty,
    /// `keyword<value>`.
    Tagged(String, Box<Syntax>),
    /// One or more, with commas between them.
    List(Box<Syntax>),
    /// Zero or more in square brackets.
    Bracketed(Box<Syntax>),
    /// The value, or nothing.
    Optional(Box<Syntax>),
    /// A single keyword that C++ interprets.
    Keyword,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EnumDef {
    pub name: String,
    pub width: u32,
    pub cases: Vec<(String, i64)>,
    /// What joins the cases of a set of flags; `None` for a plain enum.
    #[serde(default, skip_serializing_if = "is_default")]
    pub separator: Option<char>,
}

impl EnumDef {
    pub fn value(&self, keyword: &str) -> Option<i64> {
        self.cases.iter().find(|(case, _)| case == keyword).map(|&(_, value)| value)
    }

    pub fn keyword(&self, value: i64) -> Option<&str> {
        self.cases.iter().find(|&&(_, case)| case == value).map(|(keyword, _)| keyword.as_str())
    }

    pub fn keywords(&self) -> impl Iterator<Item = &str> + Clone {
        self.cases.iter().map(|(keyword, _)| keyword.as_str())
    }
}

impl Syntax {
    pub fn as_enum(&self) -> Option<&EnumDef> {
        match self {
            Self::Enum(def) => Some(def),
            Self::Tagged(_, inner) | Self::Optional(inner) => inner.as_enum(),
            _ => None,
        }
    }
}

impl Constraint {
    /// A short name for a signature.
    pub fn label(&self) -> String {
        if self.name.is_empty() { self.description() } else { self.name.clone() }
    }

    /// What fits, in words, for a message.
    pub fn description(&self) -> String {
        const LONGEST: usize = 160;
        let summary = self.summary.trim();
        if !summary.is_empty() && summary.len() <= LONGEST {
            return summary.to_owned();
        }
        match self.predicate.describe() {
            Some(words) if words.len() <= LONGEST => words,
            _ if !self.name.is_empty() => self.name.clone(),
            Some(words) => format!("{}...", &words[..words.floor_char_boundary(LONGEST)]),
            None => "constrained in C++".to_owned(),
        }
    }
}
