//! Symbols other than functions, and references to symbols.

use super::types::{self, Function};
use super::{also, constants, in_module, is_not, linkage, type_attr};
use crate::ir::{Attr, AttrKind, Type};
use crate::mlir::dialects::prelude::*;
use crate::mlir::view::{Lookup, Region};

const IFUNC_LINKAGES: &[&str] =
    &["external", "internal", "private", "weak", "weak_odr", "linkonce", "linkonce_odr"];

pub fn global(op: Op<'_>) -> Option<()> {
    let (ty, value) = (type_attr(op, "global_type")?, op.attr("value"));
    also(|| holds(op, ty));
    also(|| in_module(op));
    also(|| constants::string(op, value?, ty));
    also(|| selector(op));
    if let Some(name) = types::target_name(ty) {
        op.require(name.starts_with("spirv."), format_args!("cannot be of type `{ty}`"))?;
        op.require(value.is_none(), format_args!("of type `{ty}` cannot have a value"))?;
    }
    match linkage(op)? {
        "common" => op.require(
            value.and_then(|value| is_zero(value, &mut 256)) != Some(false),
            "has the linkage `common`, so its value must be zero",
        ),
        "appending" => op.require(
            !is_not(ty, types::ARRAY),
            format_args!("has the linkage `appending`, so it must be an array, not `{ty}`"),
        ),
        _ => Some(()),
    }?;
    if let Some(alignment) = op.attr("alignment").and_then(Attr::integer) {
        op.require(
            (alignment as u64).is_power_of_two(),
            format_args!("needs an alignment that is a power of 2, but has {alignment}"),
        )?;
    }
    let region = op.regions().find(|region| !region.is_empty())?;
    op.require(value.is_none(), "cannot have both a value and an initializer")?;
    also(|| op.require_type("what its initializer returns", initial_type(region)?, ty));
    has_no_effects(region)
}

pub fn alias(op: Op<'_>) -> Option<()> {
    also(|| holds(op, type_attr(op, "alias_type")?));
    let linkage = linkage(op)?;
    op.require(
        IFUNC_LINKAGES.contains(&linkage) || linkage == "available_externally",
        format_args!("cannot have the linkage `{linkage}`"),
    )?;
    let region = op.regions().next()?;
    let ty = initial_type(region)?;
    op.require(
        !is_not(ty, types::PTR),
        format_args!("needs its initializer to return a pointer, but it returns `{ty}`"),
    )?;
    has_no_effects(region)
}

/// Fails unless a global can hold a value of the type.
fn holds(op: Op<'_>, ty: Type<'_>) -> Option<()> {
    let is_valid = match ty.dialect_name() {
        Some(name) => ![types::VOID, types::TOKEN, types::METADATA, types::LABEL].contains(&name),
        None => types::is_compatible_outside(ty)?,
    };
    op.require(is_valid, format_args!("cannot be of type `{ty}`"))
}

fn is_zero(value: Attr<'_>, steps_left: &mut u32) -> Option<bool> {
    *steps_left = steps_left.checked_sub(1)?;
    match value.known()?.kind() {
        AttrKind::Integer { value, .. } => Some((*value)? == 0),
        // A literal that is not zero may still round to it.
        AttrKind::Float { bits, .. } => (f64::from_bits((*bits)?).abs() >= 1e-3).then_some(false),
        AttrKind::Elements(_) => Some(value.integers()?.iter().all(|&item| item == 0)),
        AttrKind::Array(_) => crate::ir::all(value.items()?.map(|item| is_zero(item, steps_left))),
        _ => Some(false),
    }
}

/// The type that an initializer returns. Fails if it returns nothing.
fn initial_type(region: Region<'_>) -> Option<Type<'_>> {
    let last = region.terminator().filter(|_| region.second_block().is_none())?;
    let returned = Some(last).filter(|last| last.is("llvm.return"))?.operands();
    region.op.require(!returned.is_empty(), "needs its initializer to return a value")?;
    returned.first()?.ty.known()
}

fn has_no_effects(region: Region<'_>) -> Option<()> {
    let has_effects = |op: &Op<'_>| {
        op.name().starts_with("llvm.")
            && op.info.is_some()
            && (!op.has_trait("MemoryEffectOpInterface") || op.is("llvm.load"))
    };
    let mut ops = region.second_block().is_none().then(|| region.statements())?;
    ops.find(has_effects)?.strict()?.fail("has side effects, so it cannot be in an initializer")
}

/// The `comdat` of a function or a global must name a selector.
pub fn selector(op: Op<'_>) -> Option<()> {
    op.symbol_of("comdat", &["llvm.comdat_selector"]).map(drop)
}

pub fn comdat(op: Op<'_>) -> Option<()> {
    let ops = op.regions().flat_map(Region::statements).filter(|inner| inner.info.is_some());
    let other = ops.filter_map(Op::strict).find(|inner| !inner.is("llvm.comdat_selector"))?;
    other.fail("cannot be in `llvm.comdat`, which holds only `llvm.comdat_selector`")
}

pub fn ifunc(op: Op<'_>) -> Option<()> {
    let own = linkage(op)?;
    op.require(IFUNC_LINKAGES.contains(&own), format_args!("cannot have the linkage `{own}`"))?;
    let resolver = op.symbol_of("resolver", &["llvm.func", "llvm.mlir.alias"])?;
    let result = Function::of(type_attr(resolver, "function_type")?)?.result;
    if !has_body(resolver) || linkage(resolver)? == "available_externally" {
        return op.fail_with(
            "needs a resolver that is defined here",
            resolver.span(),
            "declared here",
        );
    } else if result.is_none_or(|ty| is_not(ty, types::PTR)) {
        return op.fail_with(
            "needs a resolver that returns a pointer",
            resolver.span(),
            "defined here",
        );
    }
    let (ty, space) = (type_attr(op, "resolver_type")?, address_space(op, "address_space")?);
    op.require(
        types::is(ty, types::PTR) && types::address_space(ty)? == space,
        format_args!(
            "needs its resolver's type to be a pointer to address space {space}, not `{ty}`"
        ),
    )
}

/// Reads only what a symbol's fingerprint covers.
fn has_body(function: Op<'_>) -> bool {
    function.regions().any(|region| !region.is_empty())
}

fn address_space(op: Op<'_>, name: &str) -> Option<i64> {
    op.attr(name).map_or(Some(0), Attr::integer)
}

pub fn address_of(op: Op<'_>) -> Option<()> {
    let kinds = ["llvm.mlir.global", "llvm.func", "llvm.mlir.alias", "llvm.mlir.ifunc"];
    let target = op.symbol_of("global_name", &kinds)?;
    let wanted = match target.name() {
        "llvm.mlir.global" => address_space(target, "addr_space")?,
        "llvm.mlir.alias" => types::address_space(returned_by(target)?.get("arg")?.ty)?,
        _ => return Some(()),
    };
    let ty = op.ty("res")?;
    if types::address_space(ty)? == wanted {
        return Some(());
    }
    let message = format_args!("needs a result in address space {wanted}, but it is `{ty}`");
    op.fail_with(message, target.span(), "defined here")
}

fn returned_by(alias: Op<'_>) -> Option<Op<'_>> {
    alias.regions().next()?.terminator()
}

pub fn local_equivalent(op: Op<'_>) -> Option<()> {
    let target = op.symbol_of("function_name", &["llvm.func", "llvm.mlir.alias"])?;
    op.require(linkage(target)? != "extern_weak", "cannot refer to an `extern_weak` function")?;
    let source = returned_by(Some(target).filter(|target| target.is("llvm.mlir.alias"))?)?;
    let address = source.get("arg")?.defining_op()?;
    let Lookup::Found(aliased) = op.find_symbol(address.attr("global_name")?.symbol_path()?) else {
        return None;
    };
    op.require(!aliased.is("llvm.mlir.global"), "needs an alias of a function, not of a global")
}

/// `llvm.mlir.global_ctors` and `llvm.mlir.global_dtors`, whose functions are in `key`.
pub fn structors(op: Op<'_>, key: &str) -> Option<()> {
    let (functions, mut data) = (op.attr(key)?.items()?, op.attr("data")?.items()?);
    op.require_count("priority value", op.attr("priorities")?.length()?, functions.len())?;
    op.require_count("data item", data.len(), functions.len())?;
    let is_valid = |item: &Attr<'_>| {
        item.known().is_none()
            || item.symbol_path().is_some()
            || item.dialect_name() == Some("llvm.zero")
    };
    if let Some(other) = data.find(|item| !is_valid(item)) {
        op.fail(format_args!("needs its data to be symbols or `#llvm.zero`, but has `{other}`"))?;
    }
    for name in functions {
        let is_defined = match op.find_symbol(name.symbol_path()?) {
            Lookup::Found(found) => found.strict()?.is("llvm.func") && has_body(found),
            Lookup::Missing => false,
            Lookup::Unknown => true,
        };
        op.require(is_defined, format_args!("needs `{name}` to be an `llvm.func` with a body"))?;
    }
    Some(())
}

pub fn module_flags(op: Op<'_>) -> Option<()> {
    also(|| in_module(op));
    let mut flags = op.attr("flags")?.items()?.filter_map(Attr::known);
    let other = flags.find(|flag| flag.dialect_name() != Some("llvm.mlir.module_flag"))?;
    op.fail(format_args!("needs each flag to be an `#llvm.mlir.module_flag`, but has `{other}`"))
}
