//! The definition of an op.

use serde::{Deserialize, Serialize};

use super::expr::Expr;
use super::{ConstraintId, Docs, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OpDef {
    /// With the dialect, as in `arith.addi`.
    pub name: String,
    /// The C++ class with its namespace, which is how traits and passes refer to an op.
    pub class: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub operands: Vec<Group>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<Group>,
    /// Attributes and properties.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<AttributeDef>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<RegionDef>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub successors: Vec<SuccessorDef>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub interfaces: Vec<String>,
    /// The classes of the ops that may hold it, as written; empty for any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parents: Vec<String>,
    /// The class of the terminator that its custom syntax may leave out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implicit_terminator: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relations: Vec<Relation>,
    #[serde(skip_serializing_if = "is_default")]
    pub region_kind: RegionKind,
    #[serde(skip_serializing_if = "is_default")]
    pub default_dialect: DefaultDialect,
    /// It is a function whose entry block need not have the arguments of its signature.
    #[serde(skip_serializing_if = "is_default")]
    pub checks_own_body: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub assembly: Assembly,
    #[serde(default, skip_serializing_if = "is_default")]
    pub docs: Docs,
}

/// A named operand or result, which may stand for several values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub constraint: ConstraintId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub arity: Arity,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arity {
    #[default]
    One,
    Optional,
    Variadic,
    /// Lists of values, whose lengths are in the attribute of this name.
    Nested(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AttributeDef {
    pub name: String,
    pub constraint: ConstraintId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub presence: Presence,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_property: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    #[default]
    Required,
    Optional,
    /// It has a value even where none is written.
    Defaulted,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RegionDef {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub variadic: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub min_blocks: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_blocks: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuccessorDef {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub variadic: bool,
}

/// An operand group, a result group or an attribute, by its place in the definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Slot {
    Operand(u16),
    Result(u16),
    Attr(u16),
}

/// A rule that ties parts of an op together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Relation {
    SameType(Vec<Slot>),
    /// The type of `to` is `transform` of the type of `from`, or is only compatible with it in
    /// some way if not `exact`.
    Derived {
        from: Slot,
        to: Slot,
        transform: Expr,
        exact: bool,
    },
    Holds {
        predicate: Expr,
        #[serde(default, skip_serializing_if = "is_default")]
        summary: String,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RegionKind {
    /// A definition must dominate its uses.
    #[default]
    ControlFlow,
    Graph,
    Unknown,
}

/// The dialect whose ops may drop their prefix in an op's regions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DefaultDialect {
    #[default]
    None,
    Named(String),
    Unknown,
}

/// Where the syntax of an op, type or attribute comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Assembly {
    /// An op has only the generic form; a type or attribute is just its name.
    #[default]
    None,
    Format(String),
    /// Written by hand in C++.
    Native,
}

impl OpDef {
    pub fn has_trait(&self, name: &str) -> bool {
        self.traits.iter().any(|known| known == name)
    }

    pub fn implements(&self, interface: &str) -> bool {
        self.interfaces.iter().any(|known| known == interface)
    }

    pub fn operand_index(&self, name: &str) -> Option<usize> {
        self.operands.iter().position(|group| group.name == name)
    }

    pub fn result_index(&self, name: &str) -> Option<usize> {
        self.results.iter().position(|group| group.name == name)
    }

    pub fn attribute_index(&self, name: &str) -> Option<usize> {
        self.attributes.iter().position(|attribute| attribute.name == name)
    }

    pub fn slot(&self, name: &str) -> Option<Slot> {
        self.slots().find(|&slot| self.slot_name(slot) == name)
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        let operands = (0..self.operands.len() as u16).map(Slot::Operand);
        let results = (0..self.results.len() as u16).map(Slot::Result);
        operands.chain(results).chain((0..self.attributes.len() as u16).map(Slot::Attr))
    }

    /// The operand or result group of a slot.
    pub fn group(&self, slot: Slot) -> Option<&Group> {
        match slot {
            Slot::Operand(index) => self.operands.get(index as usize),
            Slot::Result(index) => self.results.get(index as usize),
            Slot::Attr(_) => None,
        }
    }

    pub fn slot_name(&self, slot: Slot) -> &str {
        match slot {
            Slot::Attr(index) => &self.attributes[index as usize].name,
            _ => self.group(slot).map_or("", |group| &group.name),
        }
    }

    pub(super) fn constraints_mut(&mut self) -> impl Iterator<Item = &mut ConstraintId> {
        let groups =
            self.operands.iter_mut().chain(&mut self.results).map(|group| &mut group.constraint);
        groups.chain(self.attributes.iter_mut().map(|attribute| &mut attribute.constraint))
    }
}
