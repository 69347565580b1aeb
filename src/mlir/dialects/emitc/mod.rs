//! The `emitc` dialect.

mod syntax;
mod types;
mod verify;

use super::prelude::*;
use crate::registry::ValueKind;

pub const MODULE: Module = Module {
    name: "emitc",
    syntax: syntax::find,
    directive: syntax::directive,
    verify: verify::find,
    value: |kind, name| (kind == ValueKind::Type && name == "array").then_some(types::array),
    helper: types::helper,
    ..Module::EMPTY
};
