//! The rules of the dialect's ops.

use crate::mlir::dialects::prelude::*;
use shapes::function;

pub fn find(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "func" => |op| {
            let (_, results) = function::signature_of(op)?;
            op.require(results.len() <= 1, "cannot have more than one result")
        },
        "return" => function::verify_return,
        "call" => {
            |op| function::verify_call(op, &op.operands(), op.symbol_of("callee", &["emitc.func"])?)
        }
        "get_global" => |op| op.symbol_of("name", &["emitc.global"]).map(drop),
        "assign" => |op| {
            let held = op.ty("var")?.parameter(0)?.as_type()?;
            op.require_type("the value", op.ty("value")?, held)
        },
        "constant" => |op| {
            let (value, result) = (op.attr("value")?, op.results().first()?.ty);
            // Opaque values and the types as wide as a pointer have rules of their own.
            let ty =
                value.ty().filter(|_| value.dialect_name().or(result.dialect_name()).is_none())?;
            op.require_type("its value", ty, result)
        },
        "expression" => {
            |op| shapes::regions::yields(op, op.regions().next()?, "emitc.yield", &op.results())
        }
        _ => return None,
    })
}
