//! The `llvm` dialect.

mod attributes;
mod directives;
mod syntax;
mod type_syntax;
pub(super) mod types;

use super::prelude::*;
use crate::registry::ValueKind;

pub const MODULE: Module = Module {
    name: "llvm",
    syntax: syntax::find,
    directive: directives::find,
    value: |kind, name| match kind {
        ValueKind::Type => type_syntax::find(name),
        ValueKind::Attr => attributes::find(name),
    },
    lists_all: |_| true,
    helper: types::helper,
    unknown_ops: UnknownOps::Generic,
    ..Module::EMPTY
};
