//! The dialect's attributes that TableGen does not list, and the cases of its enums.

use smallvec::smallvec;

use crate::mlir::dialects::ParseValue;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Parameters;

pub const STORAGE_CLASS: &str = "spirv.storage_class";

pub fn find(mnemonic: &str) -> Option<ParseValue> {
    Some(match mnemonic {
        "vce" => |p| p.within(Kind::Less, requirements),
        "target_env" => |p| p.within(Kind::Less, environment),
        "interface_var_abi" => |p| p.within(Kind::Less, variable_interface),
        _ => return None,
    })
}

/// A case of the enum in the attribute `name`, as a keyword.
pub fn keyword(p: &mut Parser<'_>, name: &str) -> Parsed<AttrId> {
    if p.at(Kind::String) { p.expected("a keyword without quotes") } else { case(p, name) }
}

/// A case of the enum in the attribute `name`, as a string.
pub fn quoted(p: &mut Parser<'_>, name: &str) -> Parsed<AttrId> {
    match p.kind() {
        Kind::String => case(p, name),
        Kind::Hash => Err(Stop::Unknown),
        _ => p.expected(&format!("a case of `{}` in quotes", p.wrapped_enum(name)?.name)),
    }
}

fn case(p: &mut Parser<'_>, name: &str) -> Parsed<AttrId> {
    let def = p.wrapped_enum(name)?;
    p.enum_attribute(def, TypeId::I64, false)
}

/// Sets the op's attribute `key` to the attribute `name` with the case that `parse` reads. Gives
/// that case.
pub fn set_case(
    p: &mut OpParser<'_, '_>,
    key: &str,
    name: &str,
    parse: fn(&mut Parser<'_>, &str) -> Parsed<AttrId>,
) -> Parsed<AttrId> {
    let (start, case) = (p.span(), parse(p, name)?);
    let attr = p.context.dialect_attr(name, &[case]);
    p.set_attr_since(key, attr, start);
    Ok(case)
}

/// An attribute that must be the dialect's `name`.
pub fn of_kind(p: &mut Parser<'_>, name: &str) -> Parsed<AttrId> {
    let (start, attr) = (p.span(), p.context.attr(p.attribute()?));
    if attr.known().is_some() && attr.dialect_name() != Some(name) {
        return p.fail(p.since(start), format!("expected `#{name}<...>`, found `{attr}`"));
    }
    Ok(attr.id)
}

/// `v1.0, [capabilities], [extensions]`.
fn requirements(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let mut parameters: Parameters = smallvec![keyword(p, "spirv.version")?];
    for name in ["spirv.capability", "spirv.ext"] {
        p.expect(Kind::Comma)?;
        let cases = p.list(Kind::LSquare, |p| keyword(p, name))?;
        parameters.push(p.context.array_attr(&cases));
    }
    Ok(parameters)
}

/// `#spirv.vce<...>, api=Vulkan, AMD:DiscreteGPU:7, #spirv.resource_limits<...>`.
fn environment(p: &mut Parser<'_>) -> Parsed<Parameters> {
    of_kind(p, "spirv.vce")?;
    p.expect(Kind::Comma)?;
    if p.eat_word("api") {
        p.expect(Kind::Equal)?;
        keyword(p, "spirv.client_api")?;
        p.expect(Kind::Comma)?;
    }
    if p.at(Kind::Word) {
        keyword(p, "spirv.vendor")?;
        if p.eat(Kind::Colon) {
            keyword(p, "spirv.device_type")?;
            if p.eat(Kind::Colon) {
                p.integer()?;
            }
        }
        p.expect(Kind::Comma)?;
    }
    of_kind(p, "spirv.resource_limits")?;
    Ok(smallvec![AttrId::UNKNOWN])
}

/// `(set, binding)`.
pub fn binding(p: &mut Parser<'_>) -> Parsed<[AttrId; 2]> {
    p.within(Kind::LParen, |p| {
        let set = p.integer()?;
        p.expect(Kind::Comma)?;
        Ok([set, p.integer()?].map(|value| p.context.integer_attr(value, TypeId::I32)))
    })
}

/// `(0, 1), StorageBuffer`.
fn variable_interface(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let [set, binding] = binding(p)?;
    let class = if p.eat(Kind::Comma) { keyword(p, STORAGE_CLASS)? } else { AttrId::ABSENT };
    Ok(smallvec![set, binding, class])
}
