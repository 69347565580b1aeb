//! The `transform` dialect, with the extensions that come with MLIR.

mod attached;
mod calls;
mod consumption;
mod handles;
mod matchers;
mod options;
mod regions;
mod syntax;

use super::prelude::*;
use crate::registry::ValueKind;

pub const MODULE: Module = Module {
    name: "transform",
    syntax: syntax::find,
    directive: syntax::directive,
    verify: |_, _| Some(verify),
    verify_attached: attached::verify,
    value: |kind, name| (kind == ValueKind::Type && name == "param").then_some(syntax::param_type),
    unknown_ops: UnknownOps::Extensions,
    ..Module::EMPTY
};

fn verify(op: Op<'_>) -> Option<()> {
    handles::have_declared_kinds(op)?;
    let (info, rules) = (op.info?, [calls::find, handles::find, options::find, regions::find]);
    let own = rules.into_iter().find_map(|find| find(info.mnemonic()));
    own.or_else(|| matchers::find(info.mnemonic(), info.def))?(op)
}
