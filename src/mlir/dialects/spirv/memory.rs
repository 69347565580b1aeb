//! The syntax of variables, and of accesses to them.

use super::attributes::{self, STORAGE_CLASS, quoted, set_case};
use super::types;
use crate::ir::Type;
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Operand;

pub fn find(op: &str) -> Option<HandWritten> {
    Some(Code(match op {
        "Variable" => variable,
        "GlobalVariable" => global_variable,
        "Load" => load,
        "Store" => store,
        "CopyMemory" => copy,
        "INTEL.SubgroupBlockWrite" => block_write,
        _ => return None,
    }))
}

/// `bind(0, 1) {...} : !spirv.ptr<...>`, or with `built_in("name")`.
fn decorated_pointer<'a>(p: &mut OpParser<'_, 'a>) -> Parsed<Type<'a>> {
    if p.eat_word("bind") {
        let [set, binding] = attributes::binding(p)?;
        p.set_attr("descriptor_set", set);
        p.set_attr("binding", binding);
    } else if p.eat_word("built_in") {
        p.within(Kind::LParen, |p| p.parse_attr("built_in", Parser::attribute))?;
    }
    p.attr_dict()?;
    p.expect(Kind::Colon)?;
    let (start, ty) = (p.span(), p.context.ty(p.ty()?));
    if ty.known().is_some() && ty.dialect_name() != Some(types::POINTER) {
        return p.fail(p.since(start), format!("expected a `!spirv.ptr`, found `{ty}`"));
    }
    Ok(ty)
}

fn variable(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let initial =
        p.eat_word("init").then(|| p.within(Kind::LParen, |p| p.operand())).transpose()?;
    let ty = decorated_pointer(p)?;
    let pointee = ty.parameter(0).and_then(|pointee| pointee.as_type());
    p.add_operands(0, initial.as_slice(), pointee.map_or(TypeId::UNKNOWN, |ty| ty.id));
    p.add_results(0, &[ty.id]);
    Ok(())
}

fn global_variable(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    p.parse_attr("sym_name", Parser::symbol_name)?;
    if p.eat_word("initializer") {
        p.within(Kind::LParen, |p| p.parse_attr("initializer", Parser::attribute))?;
    }
    let ty = decorated_pointer(p)?.to_attr().id;
    p.set_attr("type", ty);
    Ok(())
}

/// `"Function" %pointer`, whose type follows from that of the value.
struct Address {
    class: AttrId,
    operand: Operand,
}

impl Address {
    fn parse(p: &mut Parser<'_>) -> Parsed<Self> {
        Ok(Self { class: quoted(p, STORAGE_CLASS)?, operand: p.operand()? })
    }

    fn add(self, p: &mut OpParser<'_, '_>, key: &str, pointee: TypeId) -> Parsed<()> {
        let ty = types::pointer(p, pointee, self.class)?;
        p.add_operand(key, self.operand, ty);
        Ok(())
    }
}

/// `["Volatile"]` or `["Aligned", 4]`, if it is there. The attributes' names start with `prefix`.
fn access(p: &mut OpParser<'_, '_>, prefix: &str) -> Parsed<()> {
    const ACCESS: &str = "spirv.memory_access";
    if !p.eat(Kind::LSquare) {
        return Ok(());
    }
    let flags = set_case(p, &format!("{prefix}memory_access"), ACCESS, quoted)?;
    let flags = p.context.attr(flags).integer().zip(p.wrapped_enum(ACCESS)?.value("Aligned"));
    if flags.is_some_and(|(flags, aligned)| flags & aligned != 0) {
        p.expect(Kind::Comma)?;
        p.parse_attr(&*format!("{prefix}alignment"), |p| p.typed_attribute(Some(TypeId::I32)))?;
    }
    p.expect(Kind::RSquare).map(drop)
}

fn load(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let address = Address::parse(p)?;
    access(p, "")?;
    p.attr_dict()?;
    let ty = p.colon_type()?;
    p.add_results(0, &[ty]);
    address.add(p, "ptr", ty)
}

fn address_and_value(p: &mut Parser<'_>) -> Parsed<(Address, Operand)> {
    let address = Address::parse(p)?;
    p.expect(Kind::Comma)?;
    Ok((address, p.operand()?))
}

fn store(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (address, value) = address_and_value(p)?;
    access(p, "")?;
    let ty = p.colon_type()?;
    p.add_operand("value", value, ty);
    address.add(p, "ptr", ty)
}

/// A vector is written through a pointer to its first element.
fn block_write(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let (address, value) = address_and_value(p)?;
    let ty = p.context.ty(p.colon_type()?);
    p.add_operand("value", value, ty.id);
    address.add(p, "ptr", ty.element_or_self().id)
}

fn copy(p: &mut OpParser<'_, '_>) -> Parsed<()> {
    let target = Address::parse(p)?;
    p.expect(Kind::Comma)?;
    let source = Address::parse(p)?;
    access(p, "")?;
    if p.eat(Kind::Comma) {
        access(p, "source_")?;
    }
    let ty = p.colon_type()?;
    p.attr_dict()?;
    target.add(p, "target", ty)?;
    source.add(p, "source", ty)
}
