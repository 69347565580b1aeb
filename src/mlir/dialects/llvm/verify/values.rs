//! Casts, and ops on aggregates and vectors.

use super::types;
use crate::mlir::dialects::prelude::*;

pub fn extension(op: Op<'_>) -> Option<()> {
    let (from, to) = (op.ty("arg")?, op.ty("res")?);
    let (narrow, wide) = (from.element_or_self(), to.element_or_self());
    op.require(
        !from.with_element(wide.id).differs(to),
        format_args!("cannot change the shape, but goes from `{from}` to `{to}`"),
    )?;
    op.require(
        narrow.width()? < wide.width()?,
        format_args!("needs a result that is wider than `{narrow}`, but it is `{wide}`"),
    )
}

pub fn bitcast(op: Op<'_>) -> Option<()> {
    let (from, to) = (op.ty("arg")?, op.ty("res")?);
    let (source, target) = (from.element_or_self().known()?, to.element_or_self().known()?);
    let is_pointer = types::is(source, types::PTR);
    op.require(
        is_pointer == types::is(target, types::PTR)
            && (!is_pointer || from.is_vector() == to.is_vector()),
        format_args!("casts pointers only to pointers, so it cannot go from `{from}` to `{to}`"),
    )?;
    op.require(
        types::address_space(source)? == types::address_space(target)?,
        "cannot change the address space; use `llvm.addrspacecast`",
    )
}

/// The value `name`, which messages call `what`, must be the member at the op's position.
pub fn member(op: Op<'_>, name: &str, what: &str) -> Option<()> {
    let container = op.ty("container")?;
    op.require(
        op.is_generic() || types::is_compatible(container) != Some(false),
        format_args!("cannot use `{container}`, which holds a type that LLVM lacks"),
    )?;
    match types::nested_member(container, &op.attr("position")?.integers()?)? {
        Ok(member) => op.require_type(what, op.ty(name)?, member),
        Err(flaw) => op.fail(format_args!("has a wrong position: {flaw}")),
    }
}

pub fn shuffle(op: Op<'_>) -> Option<()> {
    let ty = op.ty("v1").filter(|&ty| types::is_scalable(ty))?;
    op.require(
        op.attr("mask")?.integers()?.iter().all(|&index| index == 0),
        format_args!("needs a mask of zeros, since `{ty}` is scalable"),
    )
}

pub fn sine_and_cosine(op: Op<'_>) -> Option<()> {
    let (operand, result) = (op.ty("val")?, op.ty("res")?);
    let is_pair = types::is(result, types::STRUCT) && {
        let mut fields = types::fields(result)?;
        fields.len() == 2 && !fields.any(|field| field.differs(operand))
    };
    op.require(
        is_pair,
        format_args!("needs its result to be a struct of two `{operand}`, but it is `{result}`"),
    )
}
