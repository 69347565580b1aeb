//! What a pass accepts. Serialised, it holds facts only.

use serde::{Deserialize, Serialize};

use crate::registry::{Docs, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PassDef {
    /// The name on the command line and in pipelines.
    pub name: String,
    /// The name of the TableGen def.
    #[serde(skip_serializing_if = "is_default")]
    pub record: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: PassKind,
    #[serde(skip_serializing_if = "is_default")]
    pub anchor: Anchor,
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<PassOption>,
    /// Its C++ may declare options that could not be read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_hidden_options: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub docs: Docs,
}

impl PassDef {
    pub fn option(&self, name: &str) -> Option<&PassOption> {
        self.options.iter().find(|option| option.name == name)
    }

    pub(in crate::registry) fn strip(&mut self) {
        self.docs = Docs::default();
        self.options.iter_mut().for_each(|option| option.docs = Docs::default());
    }

    /// Makes it accept whatever another definition of its name does.
    pub(in crate::registry) fn widen(&mut self, other: PassDef) {
        if self.anchor != other.anchor {
            self.anchor = Anchor::Unknown;
        }
        self.has_hidden_options |= other.has_hidden_options;
        other.options.into_iter().for_each(|option| option.add_to(&mut self.options));
    }
}

impl PassOption {
    /// Two options of one name become one that accepts the values of both.
    pub(super) fn add_to(self, options: &mut Vec<PassOption>) {
        match options.iter_mut().find(|known| known.name == self.name) {
            Some(known) if (&known.value, known.shape) == (&self.value, self.shape) => {}
            Some(known) => (known.value, known.shape) = (ValueType::Unknown, Shape::Unknown),
            None => options.push(self),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PassKind {
    #[default]
    Pass,
    Pipeline,
}

/// The ops that a pass can run on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    Any,
    /// One op, such as `func.func`.
    Op(String),
    /// One op, by its C++ class. Only its dialect can tell its name; see `Registry::anchor`.
    Class(String),
    /// Ops with an interface, named by its C++ class without namespaces.
    Interface(String),
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PassOption {
    pub name: String,
    /// The type of the value, or of each element of a list.
    #[serde(skip_serializing_if = "is_default")]
    pub value: ValueType,
    #[serde(skip_serializing_if = "is_default")]
    pub shape: Shape,
    /// Spelt as in a pipeline. `None` also where only C++ can compute it.
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<String>,
    /// A string that the pass parses later, so that only the last value given has to be valid.
    #[serde(skip_serializing_if = "is_default")]
    pub parsed_by_pass: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub docs: Docs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    #[default]
    Scalar,
    List,
    /// Help text does not tell the two apart.
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ValueType {
    #[default]
    Bool,
    /// A signed integer of this many bits.
    Signed(u8),
    /// An unsigned integer of this many bits.
    Unsigned(u8),
    /// An integer that is read in base ten, whatever it starts with.
    Decimal,
    Float,
    Enum(Vec<String>),
    String,
    /// An anchored pipeline: `func.func(cse)`.
    Pipeline,
    /// Passes without an anchor, which run on the op that the pass itself runs on.
    Passes,
    /// Passes without an anchor, whose mistakes the pass prints without failing.
    UncheckedPasses,
    /// A C++ type with a parser of its own, which may accept anything.
    Unknown,
}

impl ValueType {
    /// The words that name its values, if it has only those.
    pub fn keywords(&self) -> Vec<&str> {
        match self {
            Self::Bool => vec!["true", "false"],
            Self::Enum(cases) => {
                cases.iter().map(String::as_str).filter(|it| !it.is_empty()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether an option of this type may stand without `=`.
    pub fn may_be_left_out(&self) -> bool {
        matches!(self, Self::Bool | Self::Unknown)
    }

    /// The values of an integer type.
    pub fn range(&self) -> Option<std::ops::RangeInclusive<i128>> {
        let count = |bits: u8| 1_i128 << bits.min(64);
        match *self {
            Self::Signed(bits) => Some(-count(bits) / 2..=count(bits) / 2 - 1),
            Self::Unsigned(bits) => Some(0..=count(bits) - 1),
            _ => None,
        }
    }
}

impl std::fmt::Display for ValueType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Signed(bits) => write!(f, "int{bits}"),
            Self::Unsigned(bits) => write!(f, "uint{bits}"),
            Self::Decimal => f.write_str("integer"),
            Self::Float => f.write_str("float"),
            Self::Enum(_) => f.write_str(&self.keywords().join(" | ")),
            Self::String => f.write_str("string"),
            Self::Pipeline => f.write_str("pipeline"),
            Self::Passes | Self::UncheckedPasses => f.write_str("passes"),
            Self::Unknown => f.write_str("value"),
        }
    }
}
