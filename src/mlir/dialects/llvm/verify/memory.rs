//! Addresses, and accesses to memory.

use super::super::directives::DYNAMIC_INDEX;
use super::{also, case, is_not, type_attr, types};
use crate::ir::Type;
use crate::mlir::dialects::prelude::*;

const WEAK_ORDERINGS: &[&str] = &["not_atomic", "unordered"];

pub fn alloca(op: Op<'_>) -> Option<()> {
    let ty = type_attr(op, "elem_type").filter(|&ty| types::is(ty, types::TARGET))?;
    op.require(types::is_loadable(ty)?, format_args!("cannot allocate `{ty}`"))
}

pub fn element_pointer(op: Op<'_>) -> Option<()> {
    let indices = op.attr("rawConstantIndices")?.integers()?;
    let dynamic = indices.iter().filter(|&&index| index == DYNAMIC_INDEX).count();
    op.require_count("index value", op.group("dynamicIndices").len(), dynamic)?;
    let mut ty = type_attr(op, "elem_type")?;
    // The first index steps over whole elements.
    for (position, &index) in indices.iter().enumerate().skip(1) {
        ty = match ty.known()?.dialect_name() {
            Some(types::ARRAY) => types::array(ty)?.0,
            Some(types::STRUCT) if index == DYNAMIC_INDEX => {
                return op.fail(format_args!(
                    "needs index #{position} to be a constant, since it picks a field of `{ty}`"
                ));
            }
            Some(types::STRUCT) => match types::member(ty, index)? {
                Ok(field) => field,
                Err(flaw) => return op.fail(format_args!("has a wrong index: {flaw}")),
            },
            _ if ty.is_vector() => ty.element()?,
            _ => {
                return op.fail(format_args!("has index #{position}, but `{ty}` has no members"));
            }
        };
    }
    Some(())
}

pub fn load(op: Op<'_>) -> Option<()> {
    let ty = op.ty("res")?;
    op.require(
        op.attr("dereferenceable").is_none() || types::is(ty, types::PTR),
        format_args!("is `dereferenceable`, so it must load a pointer, not `{ty}`"),
    )?;
    access(op, ty, &["release", "acq_rel"])
}

pub fn store(op: Op<'_>) -> Option<()> {
    access(op, op.ty("value")?, &["acquire", "acq_rel"])
}

fn access(op: Op<'_>, ty: Type<'_>, refused: &[&str]) -> Option<()> {
    if op.attr("ordering").is_none() || case(op, "ordering")? == "not_atomic" {
        return op
            .require(op.attr("syncscope").is_none(), "is not atomic, so it has no `syncscope`");
    }
    also(|| atomic_type(op, ty));
    ordering(op, "ordering", refused)?;
    op.require(op.attr("alignment").is_some(), "is atomic, so it needs an `alignment`")
}

fn ordering(op: Op<'_>, name: &str, refused: &[&str]) -> Option<()> {
    let found = case(op, name)?;
    op.require(!refused.contains(&found), format_args!("cannot have `{found}` as its `{name}`"))
}

fn atomic_type(op: Op<'_>, ty: Type<'_>) -> Option<()> {
    // The size of a dialect's type depends on the data layout.
    let is_valid = match ty.known()?.dialect_name() {
        Some(name) => [types::PTR, types::PPC_FP128].contains(&name),
        None => {
            (ty.is_integer() || types::is_float(ty))
                && ty.width().is_some_and(|width| width >= 8 && width.is_power_of_two())
        }
    };
    op.require(
        is_valid,
        format_args!(
            "cannot access `{ty}` atomically; it needs a pointer, or a number of 8, 16, 32... bits"
        ),
    )
}

pub fn read_modify_write(op: Op<'_>) -> Option<()> {
    let (operation, ty) = (case(op, "bin_op")?, op.ty("val")?);
    let (fits, wanted) = match operation {
        "xchg" => {
            return atomic_type(op, ty).and_then(|()| ordering(op, "ordering", WEAK_ORDERINGS));
        }
        _ if operation.starts_with('f') => (
            types::is_float(ty.element_or_self().known()?) && !types::is_scalable(ty),
            "a float, or a fixed vector of floats",
        ),
        _ => (matches!(ty.integer(), Some((_, 8 | 16 | 32 | 64))), "`i8`, `i16`, `i32` or `i64`"),
    };
    op.require(fits, format_args!("needs {wanted} for `{operation}`, but has `{ty}`"))?;
    ordering(op, "ordering", WEAK_ORDERINGS)
}

pub fn compare_exchange(op: Op<'_>) -> Option<()> {
    atomic_type(op, op.ty("val")?)?;
    ordering(op, "success_ordering", WEAK_ORDERINGS)?;
    ordering(op, "failure_ordering", &["not_atomic", "unordered", "release", "acq_rel"])
}

pub fn fence(op: Op<'_>) -> Option<()> {
    ordering(op, "ordering", &["not_atomic", "unordered", "monotonic"])
}

/// A gather or a scatter has a pointer for each element of the vector `values`.
pub fn pointer_for_each(op: Op<'_>, values: &str) -> Option<()> {
    let (pointers, values) = (op.ty("ptrs")?, op.ty(values)?);
    let element = pointers.element().filter(|&element| !is_not(element, types::PTR))?;
    op.require_type("its pointers", pointers, values.with_element(element.id))
}
