//! The rules of the dialect's ops.

mod calls;
mod constants;
mod functions;
mod globals;
mod memory;
mod parameters;
mod values;

use super::types;
use crate::ir::Type;
use crate::mlir::dialects::prelude::*;
use crate::mlir::language::Traits;

pub fn find(op: &str, _: &OpDef) -> Option<Verify> {
    Some(match op {
        "func" => functions::func,
        "return" => functions::ret,
        "landingpad" => functions::landing_pad,
        "blockaddress" => functions::block_address,
        "cond_br" => branch_weights,
        "switch" => switch,
        "call" => calls::call,
        "invoke" => calls::invoke,
        "call_intrinsic" => calls::intrinsic,
        "intr.assume" => calls::bundles,
        "inline_asm" => |op| {
            let is_forced = keyword(op, "tail_call_kind")? == "musttail";
            op.require(!is_forced, "cannot be a `musttail` call")
        },
        "mlir.global" => globals::global,
        "mlir.alias" => globals::alias,
        "mlir.ifunc" => globals::ifunc,
        "mlir.addressof" => globals::address_of,
        "mlir.global_ctors" => |op| globals::structors(op, "ctors"),
        "mlir.global_dtors" => |op| globals::structors(op, "dtors"),
        "dso_local_equivalent" => globals::local_equivalent,
        "comdat" => globals::comdat,
        "linker_options" => in_module,
        "module_flags" => globals::module_flags,
        "alloca" => memory::alloca,
        "getelementptr" => memory::element_pointer,
        "load" => memory::load,
        "store" => memory::store,
        "atomicrmw" => memory::read_modify_write,
        "cmpxchg" => memory::compare_exchange,
        "fence" => memory::fence,
        "intr.masked.gather" => |op| memory::pointer_for_each(op, "res"),
        "intr.masked.scatter" => |op| memory::pointer_for_each(op, "value"),
        "mlir.constant" => constants::constant,
        "mlir.zero" => constants::zero,
        "sext" | "zext" => values::extension,
        "bitcast" => values::bitcast,
        "extractvalue" => |op| values::member(op, "res", "its result"),
        "insertvalue" => |op| values::member(op, "value", "the inserted value"),
        "shufflevector" => values::shuffle,
        "intr.sincos" => values::sine_and_cosine,
        _ => return None,
    })
}

/// The keyword in an attribute such as `#llvm.linkage<weak>`.
fn keyword<'a>(op: Op<'a>, name: &str) -> Option<&'a str> {
    op.attr(name)?.parameter(0)?.string()
}

fn linkage(op: Op<'_>) -> Option<&str> {
    if op.attr("linkage").is_some() { keyword(op, "linkage") } else { Some("external") }
}

/// The keyword of the case that an enum attribute has.
fn case<'a>(op: Op<'a>, name: &str) -> Option<&'a str> {
    let info = op.info?;
    let attribute = info.def.attributes.get(info.def.attribute_index(name)?)?;
    info.dialect
        .constraint(attribute.constraint)
        .syntax
        .as_enum()?
        .keyword(op.attr(name)?.integer()?)
}

fn type_attr<'a>(op: Op<'a>, name: &str) -> Option<Type<'a>> {
    op.attr(name)?.as_type()
}

/// Whether the type is known not to be the dialect's type `name`.
fn is_not(ty: Type<'_>, name: &str) -> bool {
    ty.known().is_some() && !types::is(ty, name)
}

/// Runs a check whose `None` may only mean that it does not apply. The first error is kept, so the
/// checks after it can run regardless.
fn also(check: impl FnOnce() -> Option<()>) {
    check();
}

fn in_module(op: Op<'_>) -> Option<()> {
    let parent = op.parent().filter(|parent| parent.info.is_some())?;
    op.require(
        parent.has(Traits::SYMBOL_TABLE) && parent.has(Traits::ISOLATED),
        format_args!("must be directly in a module, but it is in `{}`", parent.name()),
    )
}

fn branch_weights(op: Op<'_>) -> Option<()> {
    let weights = op.attr("branch_weights")?.length().filter(|&length| length > 0)?;
    op.require_count("branch weight", weights, op.data.successors.indices().len())
}

fn switch(op: Op<'_>) -> Option<()> {
    also(|| branch_weights(op));
    let cases = op.successor_count("caseDestinations");
    let Some(values) = op.attr("case_values") else {
        return op.require_count("case value", 0, cases);
    };
    let values = values.ty()?;
    op.require_count("case value", values.element_count()? as usize, cases)?;
    op.require_type("its case values", values.element()?, op.ty("value")?)
}
