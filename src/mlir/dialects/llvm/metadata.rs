//! The parameters of debug and aliasing attributes whose syntax is C++.

use smallvec::smallvec;

use super::dwarf;
use crate::mlir::checks;
use crate::mlir::dialects::prelude::*;
use crate::mlir::dialects::{ParseParameter, ParseValue};
use crate::registry::Syntax;

/// Attributes that can stand in one place.
struct Family {
    noun: &'static str,
    has: fn(&str) -> bool,
}

const NODE: Family = Family {
    noun: "a debug node",
    has: |name| name.starts_with("di_") && !name.contains("expression"),
};
const TYPE: Family =
    Family { noun: "a debug type", has: |name| name.starts_with("di_") && name.ends_with("_type") };
const VARIABLE: Family = Family {
    noun: "a debug variable",
    has: |name| matches!(name, "di_local_variable" | "di_global_variable"),
};
const SCOPE: Family = Family {
    noun: "a debug scope",
    has: |name| {
        name.starts_with("di_lexical_block")
            || matches!(name, "di_file" | "di_compile_unit" | "di_module" | "di_namespace")
            || matches!(name, "di_subprogram" | "di_common_block" | "di_composite_type")
    },
};
const TBAA_NODE: Family = Family {
    noun: "a TBAA root or type",
    has: |name| matches!(name, "tbaa_root" | "tbaa_type_desc"),
};

pub fn parameter(name: &str, class: &str) -> Option<ParseParameter> {
    Some(match (name, class) {
        ("tag", "unsigned") => dwarf::tag,
        ("encoding", "unsigned") => dwarf::encoding,
        ("sourceLanguage", "unsigned") => dwarf::language,
        ("callingConvention", "unsigned") => dwarf::convention,
        ("opcode", "unsigned") => dwarf::operation,
        (_, "DINodeAttr") => |p| one(p, &NODE),
        (_, "DITypeAttr") => |p| one(p, &TYPE),
        (_, "DIVariableAttr") => |p| one(p, &VARIABLE),
        (_, "DIScopeAttr") => |p| one(p, &SCOPE),
        (_, "TBAANodeAttr") => |p| one(p, &TBAA_NODE),
        (_, "ArrayRef<DINodeAttr>") => |p| several(p, &NODE),
        (_, "ArrayRef<DITypeAttr>") => |p| several(p, &TYPE),
        (_, "ArrayRef<TBAAMemberAttr>") => |p| {
            let syntax = Syntax::AttrBody("llvm.tbaa_member".to_owned());
            let members = p.within(Kind::LBrace, |p| p.separated(|p| p.field(&syntax, None)))?;
            Ok(p.context.array_attr(&members))
        },
        _ => return None,
    })
}

fn one(p: &mut Parser<'_>, family: &Family) -> Parsed<AttrId> {
    let (start, attr) = (p.span(), p.context.attr(p.attribute()?));
    let name = attr.dialect_name().and_then(|name| name.strip_prefix("llvm."));
    if attr.known().is_some() && !name.is_some_and(family.has) {
        let message = format!("expected {}, found `{attr}`", family.noun);
        p.report(&checks::ATTRIBUTE_CONSTRAINT, p.since(start), message);
    }
    Ok(attr.id)
}

fn several(p: &mut Parser<'_>, family: &Family) -> Parsed<AttrId> {
    let items = p.separated(|p| one(p, family))?;
    Ok(p.context.array_attr(&items))
}

/// The arguments of an operation in a debug expression: integers, or the names of encodings.
pub fn directive(name: &str) -> Option<ParseValue> {
    (name == "ExpressionArg").then_some(|p| {
        let arguments = p.separated(|p| match p.kind() {
            Kind::Word if !p.at_integer() => dwarf::encoding(p),
            _ => Ok(p.context.integer_attr(p.integer()?, TypeId::I64)),
        })?;
        Ok(smallvec![p.context.array_attr(&arguments)])
    })
}
