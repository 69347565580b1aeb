//! The `llvm` dialect.

mod attributes;
mod directives;
mod dwarf;
mod metadata;
mod syntax;
mod type_syntax;
pub(super) mod types;
mod verify;

use super::prelude::*;
use crate::registry::ValueKind;

pub const MODULE: Module = Module {
    name: "llvm",
    syntax: syntax::find,
    directive: directives::find,
    verify: verify::find,
    value: |kind, name| match kind {
        ValueKind::Type => type_syntax::find(name),
        ValueKind::Attr => attributes::find(name),
    },
    lists_all: |_| true,
    parameter_directive: metadata::directive,
    parameter: metadata::parameter,
    helper: types::helper,
    unknown_ops: UnknownOps::Generic,
    ..Module::EMPTY
};
