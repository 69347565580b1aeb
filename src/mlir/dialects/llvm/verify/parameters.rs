//! The attributes of a function's arguments and result.

use super::is_not;
use super::types::{self, Function};
use crate::ir::{Attr, AttrKind, Type};
use crate::mlir::dialects::prelude::*;

/// What follows the name of an attribute.
#[derive(Clone, Copy)]
enum Content {
    Nothing,
    Type,
    Integer,
}

/// The types that an attribute can be given to.
#[derive(Clone, Copy)]
enum Subject {
    Any,
    Pointer,
    Integer,
}

fn rule(name: &str) -> Option<(Content, Subject)> {
    Some(match name {
        "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree"
        | "nonnull" => (Content::Nothing, Subject::Pointer),
        "sret" | "byval" | "byref" | "elementtype" | "inalloca" | "preallocated" => {
            (Content::Type, Subject::Pointer)
        }
        "align" | "dereferenceable" | "dereferenceable_or_null" => {
            (Content::Integer, Subject::Pointer)
        }
        "alignstack" => (Content::Integer, Subject::Any),
        "signext" | "zeroext" => (Content::Nothing, Subject::Integer),
        "noundef" | "inreg" | "returned" => (Content::Nothing, Subject::Any),
        _ => return None,
    })
}

#[rustfmt::skip]
const ONLY_FOR_ARGUMENTS: &[&str] = &[
    "alignstack", "allocalign", "allocptr", "byref", "byval", "inalloca", "nest", "nocapture",
    "nofree", "preallocated", "readnone", "readonly", "returned", "sret", "writeonly",
];

pub fn check<'a>(op: Op<'a>, function: Function<'a>) -> Option<()> {
    if let Some(dictionaries) = op.attr("arg_attrs").and_then(Attr::items) {
        let inputs = function.inputs()?;
        op.require_count("`arg_attrs` item", dictionaries.len(), inputs.len())?;
        dictionaries.zip(inputs).try_for_each(|(attrs, ty)| entries(op, attrs, ty, false))?;
    }
    let mut dictionaries = op.attr("res_attrs")?.items()?;
    op.require_count("`res_attrs` item", dictionaries.len(), function.result.iter().len())?;
    entries(op, dictionaries.next()?, function.result?, true)
}

fn entries(op: Op<'_>, dictionary: Attr<'_>, ty: Type<'_>, is_result: bool) -> Option<()> {
    let AttrKind::Dictionary(entries) = dictionary.kind() else { return Some(()) };
    for &(key, value) in entries {
        let key = op.context().text(key);
        op.require(
            key.contains('.'),
            format_args!(
                "can give its signature only attributes of dialects, such as `llvm.{key}`"
            ),
        )?;
        let Some(name) = key.strip_prefix("llvm.") else { continue };
        op.require(
            !(is_result && ONLY_FOR_ARGUMENTS.contains(&name)),
            format_args!("cannot give `{key}` to its result"),
        )?;
        let Some((content, subject)) = rule(name) else { continue };
        let value = op.context().attr(value);
        let (fits, wanted) = match content {
            Content::Nothing => (value.id == AttrId::UNIT, "no value"),
            Content::Type => (matches!(value.kind(), AttrKind::Type(_)), "a type"),
            Content::Integer => (matches!(value.kind(), AttrKind::Integer { .. }), "an integer"),
        };
        op.require(
            fits || value.known().is_none(),
            format_args!("needs `{key}` to have {wanted}, but it has `{value}`"),
        )?;
        let (is_wrong, wanted) = match subject {
            Subject::Any => continue,
            Subject::Pointer => (is_not(ty, types::PTR), "a pointer"),
            Subject::Integer => (!ty.is_integer(), "an integer"),
        };
        op.require(
            !is_wrong || types::is_compatible(ty) != Some(true),
            format_args!("can give `{key}` only to {wanted}, not to `{ty}`"),
        )?;
    }
    Some(())
}
