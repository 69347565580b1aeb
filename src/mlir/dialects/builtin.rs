//! The `builtin` dialect. Its types and attributes are part of the parser.

use super::prelude::*;

pub const MODULE: Module = Module {
    name: "builtin",
    verify: |op, _| (op == "module").then_some(verify_module),
    ..Module::EMPTY
};

fn verify_module(op: Op<'_>) -> Option<()> {
    let is_allowed =
        |name: &str| name.contains('.') || ["sym_name", "sym_visibility"].contains(&name);
    let (name, _, span) = op.attrs().find(|(name, ..)| !is_allowed(name))?;
    op.fail_with(
        format_args!("can have only attributes of dialects, such as `dialect.{name}`"),
        span,
        "given here",
    )
}
