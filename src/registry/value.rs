//! The definition of a dialect's type or attribute.

use serde::{Deserialize, Serialize};

use super::{Assembly, ConstraintId, Docs, is_default};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    Type,
    Attr,
}

impl ValueKind {
    pub fn sigil(self) -> char {
        match self {
            Self::Type => '!',
            Self::Attr => '#',
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::Attr => "attribute",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ValueDef {
    /// The dialect and the mnemonic, as in `llvm.ptr`.
    pub name: String,
    /// The C++ class with its namespace.
    pub class: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    /// Traits and interfaces.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub assembly: Assembly,
    #[serde(default, skip_serializing_if = "is_default")]
    pub docs: Docs,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub constraint: ConstraintId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub omitted: Omitted,
}

/// What a parameter is when it is not written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Omitted {
    #[default]
    Required,
    Absent,
    Integer(i64),
    /// A default that only C++ can compute.
    Unknown,
    /// It is the type after the attribute's colon, and has no place in the format.
    SelfType,
}

impl Parameter {
    pub fn is_optional(&self) -> bool {
        self.omitted != Omitted::Required
    }
}

impl ValueDef {
    pub fn has_trait(&self, name: &str) -> bool {
        self.traits.iter().any(|known| known == name)
    }

    pub fn parameter_index(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }
}
