//! The atomic ops that `acc` and `omp` have in common.

use crate::ir::Type;
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::Value;

pub fn verify(mnemonic: &str) -> Option<Verify> {
    Some(match mnemonic {
        "atomic.read" => |op| {
            addresses(op, &["x", "v"])?;
            let is_same = op.get("x")?.is_same(op.get("v")?)?;
            op.require(!is_same, "cannot read from and write to the same address")
        },
        "atomic.write" => |op| {
            addresses(op, &["x"])?;
            op.require_type("the value", op.ty("expr")?, pointee(op)?)
        },
        "atomic.update" => update,
        "atomic.capture" => capture,
        _ => return None,
    })
}

/// C++ may make a pointer of any type, but hardly of a number.
pub fn addresses(op: Op<'_>, groups: &[&str]) -> Option<()> {
    groups.iter().try_for_each(|group| {
        let mut types = op.group(group).into_iter().map(|value| value.ty);
        types.find(|ty| ty.width().is_some() || ty.is_index()).map_or(Some(()), |ty| {
            op.fail(format_args!("needs `{group}` to be like a pointer, but it is `{ty}`"))
        })
    })
}

/// Of the pointer-like types, only a memref is known to say what it points to.
fn pointee(op: Op<'_>) -> Option<Type<'_>> {
    op.ty("x").filter(|ty| ty.is_memref() && ty.rank().is_some())?.element()
}

fn update(op: Op<'_>) -> Option<()> {
    addresses(op, &["x"])?;
    let region = op.regions().next()?;
    let arguments = region.arguments()?;
    op.require_count("region argument", arguments.len(), 1)?;
    let current = arguments.first()?.ty;
    if let Some(element) = pointee(op) {
        op.require_type("its region's argument", current, element)?;
    }
    let last = region.terminator().filter(|last| last.name().ends_with(".yield"))?;
    let source = (format_args!("its `{}`", last.name()), last.span());
    op.require_types("region argument", &arguments, types_of(&last.operands()), source)
}

/// A read with an update before or after it, or with a write after it, all of one address.
fn capture(op: Op<'_>) -> Option<()> {
    let statements = op.regions().next()?.statements();
    let inner = statements.filter(|inner| !inner.data.is_label()).take(4).map(Op::strict);
    let mut inner = inner.collect::<Option<Vec<_>>>()?;
    inner.retain(|inner| !inner.name().ends_with(".terminator"));
    let [first, second] = inner[..] else { return op.fail("needs exactly two atomic ops") };
    let kind = |inner: Op<'_>| {
        ["read", "update", "write"]
            .into_iter()
            .find(|kind| inner.name().split_once(".atomic.").is_some_and(|(_, own)| own == *kind))
    };
    let is_paired = matches!(
        (kind(first), kind(second)),
        (Some("read"), Some("update" | "write")) | (Some("update"), Some("read"))
    );
    let address = |inner| -> Option<Value<'_>> { Op::get(inner, "x") };
    let problem = match is_paired {
        false => "needs a read and an update in either order, or a read and then a write",
        true if address(first)?.is_same(address(second)?)? => return Some(()),
        true => "needs both of its ops to work on one address",
    };
    let message = format_args!("`{}` {problem}", op.name());
    op.fail_as(&crate::mlir::checks::INVALID_OP, first.span(), message)
}
