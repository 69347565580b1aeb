//! Calls, direct or not.

use super::types::{self, Function};
use super::{also, branch_weights, is_not, type_attr};
use crate::base::Span;
use crate::ir::TypeList;
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::Value;

pub fn call(op: Op<'_>) -> Option<()> {
    also(|| variadic_type(op));
    let operands = op.group("callee_operands");
    let Some(name) = op.attr("callee") else {
        op.require(!operands.is_empty(), "needs either a callee or the address of a function")?;
        let address = operands.first()?.ty;
        return op.require(
            !is_not(address, types::PTR),
            format_args!("needs the address that it calls to be a pointer, but it is `{address}`"),
        );
    };
    let callee = op.symbol_of("callee", &["llvm.func", "llvm.mlir.ifunc", "llvm.mlir.alias"])?;
    let keys = ["function_type", "i_func_type", "alias_type"];
    let (ty, defined) =
        (keys.iter().find_map(|key| type_attr(callee, key))?, callee.attr_span("sym_name"));
    if is_not(ty, types::FUNC) {
        let message = format_args!("needs `{name}` to be a function, but its type is `{ty}`");
        return op.fail_with(message, defined, "defined here");
    }
    let function = Function::of(ty)?;
    if function.is_variadic && op.attr("var_callee_type").is_none() {
        let message = format_args!("calls the variadic `{name}`, so it needs `vararg(type)`");
        return op.fail_with(message, defined, "defined here");
    }
    also(|| bundles(op));
    fits(op, &operands, function, (&format_args!("`{name}`"), defined))
}

pub fn invoke(op: Op<'_>) -> Option<()> {
    also(|| variadic_type(op));
    also(|| branch_weights(op));
    bundles(op)
}

pub fn intrinsic(op: Op<'_>) -> Option<()> {
    let name = op.attr("intrin")?.string()?;
    op.require(
        name.starts_with("llvm."),
        format_args!("needs a name that starts with `llvm.`, but has `{name}`"),
    )?;
    bundles(op)
}

pub fn bundles(op: Op<'_>) -> Option<()> {
    let count = op.attr("op_bundle_sizes")?.length()?;
    let Some(tags) = op.attr("op_bundle_tags") else {
        return op.require_count("bundle tag", 0, count);
    };
    op.require_count("bundle tag", tags.length()?, count)?;
    let other = tags.items()?.find(|tag| {
        tag.known().is_some() && !matches!(tag.kind(), crate::ir::AttrKind::String { .. })
    })?;
    op.fail(format_args!("needs its bundle tags to be strings, but one is `{other}`"))
}

/// The type in `vararg(...)` must be that of the call.
fn variadic_type(op: Op<'_>) -> Option<()> {
    let ty = type_attr(op, "var_callee_type")?;
    let function = Function::of(ty)?;
    op.require(
        function.is_variadic,
        format_args!("needs the type in `vararg` to end with `...`, but it is `{ty}`"),
    )?;
    let operands = op.group("callee_operands");
    let arguments = operands.get(usize::from(op.attr("callee").is_none())..)?;
    fits(op, arguments, function, (&"the type in `vararg`", op.attr_span("var_callee_type")))
}

fn fits<'a>(
    op: Op<'a>,
    arguments: &[Value<'a>],
    function: Function<'a>,
    source: (&dyn std::fmt::Display, Span),
) -> Option<()> {
    let inputs: TypeList = function.inputs()?.map(|ty| ty.id).collect();
    let fixed = arguments.get(..inputs.len()).filter(|_| function.is_variadic);
    op.require_types("argument", fixed.unwrap_or(arguments), inputs.into_iter(), source)?;
    op.require_types("result", &op.results(), function.result.map(|ty| ty.id).into_iter(), source)
}
