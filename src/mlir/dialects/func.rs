//! The `func` dialect.

use super::prelude::*;
use shapes::function;

pub const MODULE: Module = Module {
    name: "func",
    syntax: |op, _| (op == "func").then_some(Code(function::parse)),
    verify,
    ..Module::EMPTY
};

fn verify(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "func" => function::verify_declaration,
        "return" => function::verify_return,
        "call" => {
            |op| function::verify_call(op, &op.operands(), op.symbol_of("callee", &["func.func"])?)
        }
        "constant" => |op| {
            let wanted = op.symbol_of("value", &["func.func"])?.attr("function_type")?.as_type()?;
            op.require_type("its result", op.results().first()?.ty, wanted)
        },
        _ => return None,
    })
}
