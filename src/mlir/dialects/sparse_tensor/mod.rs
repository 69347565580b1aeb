//! The `sparse_tensor` dialect.

mod encoding;
mod iteration;

use super::prelude::*;
use crate::registry::ValueKind;

pub const MODULE: Module = Module {
    name: "sparse_tensor",
    syntax: |op, _| match op {
        "iterate" => Some(Code(iteration::iterate)),
        "coiterate" => Some(Code(iteration::coiterate)),
        _ => None,
    },
    directive: |name| (name == "LevelRange").then_some(iteration::level_attributes as Directive),
    value: |kind, name| match (kind, name) {
        (ValueKind::Attr, "encoding") => Some(encoding::parse),
        (ValueKind::Attr, "slice") => Some(encoding::slice),
        _ => None,
    },
    parameter_directive: |name| (name == "LevelRange").then_some(iteration::level_parameters),
    helper: |name, arguments| {
        encoding::helper(name, arguments).or_else(|| shapes::layout::helper(name, arguments))
    },
    ..Module::EMPTY
};
