//! The `spirv` dialect.

mod attributes;
mod memory;
mod structure;
mod syntax;
mod types;

use super::prelude::*;
use crate::registry::ValueKind;
use crate::registry::expr::Datum;

pub const MODULE: Module = Module {
    name: "spirv",
    syntax: |op, _| syntax::find(op).or_else(|| memory::find(op)).or_else(|| structure::find(op)),
    directive: syntax::directive,
    verify: |op, _| structure::verify(op),
    value: |kind, name| match kind {
        ValueKind::Type => types::find(name),
        ValueKind::Attr => attributes::find(name),
    },
    lists_all: |_| true,
    helper: |name, arguments| {
        let ty =
            arguments.first()?.as_type()?.known().filter(|_| name == "getUnaryOpResultType")?;
        let booleans = if ty.is_vector() { ty.with_element(TypeId::I1).id } else { TypeId::I1 };
        Some(Datum::Type(ty.context.ty(booleans)))
    },
    unknown_ops: UnknownOps::Generic,
    ..Module::EMPTY
};
