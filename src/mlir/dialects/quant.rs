//! The `quant` dialect, whose types TableGen does not list.

use smallvec::smallvec;

use super::ParseValue;
use super::prelude::*;
use crate::ir::Signedness;
use crate::mlir::parser::Parameters;
use crate::registry::ValueKind;
use shapes::values::float;

pub const MODULE: Module = Module { name: "quant", value, lists_all: |_| true, ..Module::EMPTY };

const WIDEST_STORAGE: u32 = 32;

fn value(kind: ValueKind, mnemonic: &str) -> Option<ParseValue> {
    Some(match (kind, mnemonic) {
        (ValueKind::Type, "any") => |p| p.within(Kind::Less, any),
        (ValueKind::Type, "uniform") => |p| p.within(Kind::Less, uniform),
        (ValueKind::Type, "calibrated") => |p| p.within(Kind::Less, calibrated),
        _ => return None,
    })
}

/// `i8` or `u8`, then perhaps `<min:max>`. Gives the signedness, the width and the range.
fn storage(p: &mut Parser<'_>) -> Parsed<AttrId> {
    let start = p.span();
    let (is_signed, width) = match p.spelling().strip_prefix('u').map(str::parse) {
        Some(Ok(width)) => p.word().map(|_| (false, width))?,
        _ if !p.at_type() => return p.expected("an integer type, such as `i8` or `u8`"),
        _ => match p.context.ty(p.ty()?).known().ok_or(Stop::Unknown)?.integer() {
            Some((signedness, width)) => (signedness != Signedness::Unsigned, width),
            None => return p.fail(p.since(start), "expected an integer type"),
        },
    };
    if !(1..=WIDEST_STORAGE).contains(&width) {
        return p.fail(p.since(start), format!("the storage has 1 to {WIDEST_STORAGE} bits"));
    }
    let least = if is_signed { -(1i64 << (width - 1)) } else { 0 };
    let most = least + (1 << width) - 1;
    let (mut min, mut max) = (least, most);
    if p.at(Kind::Less) {
        (min, max) = p.within(Kind::Less, |p| range(p, Parser::integer))?;
        if min < least || max > most || min >= max {
            let message = format!("expected an increasing range within {least}:{most}");
            return p.fail(p.since(start), message);
        }
    }
    Ok(p.context.dense_array_attr(&[is_signed.into(), width.into(), min, max], TypeId::I64))
}

fn range<'a, T>(p: &mut Parser<'a>, bound: fn(&mut Parser<'a>) -> Parsed<T>) -> Parsed<(T, T)> {
    let min = bound(p)?;
    p.expect(Kind::Colon)?;
    Ok((min, bound(p)?))
}

fn expressed(p: &mut Parser<'_>) -> Parsed<AttrId> {
    let (start, ty) = (p.span(), p.context.ty(p.ty()?));
    if ty.known().is_some() && ty.dialect_name().is_none() && !ty.is_float() {
        return p.fail(p.since(start), format!("expected a float type, found `{ty}`"));
    }
    Ok(ty.to_attr().id)
}

/// `i8<-8:7>:f32`.
fn any(p: &mut Parser<'_>) -> Parsed<Parameters> {
    Ok(smallvec![storage(p)?, if p.eat(Kind::Colon) { expressed(p)? } else { AttrId::ABSENT }])
}

/// `f32<-1.0:1.0>`.
fn calibrated(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let ty = expressed(p)?;
    let (min, max) = p.within(Kind::Less, |p| range(p, float))?;
    Ok(smallvec![ty, min, max])
}

/// `i8:f32, 0.5:3` for a whole tensor, `i8:f32:1, {0.5:3, 2.0}` along an axis, or
/// `i8:f32:{0:1, 1:2}, {{0.5}, {2.0}}` by blocks.
fn uniform(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let storage = storage(p)?;
    p.expect(Kind::Colon)?;
    let expressed = expressed(p)?;
    let (axis, scales): (_, ParseScales) = if !p.eat(Kind::Colon) {
        (AttrId::ABSENT, scale)
    } else if p.at(Kind::LBrace) {
        p.list(Kind::LBrace, |p| range(p, Parser::integer))?;
        (AttrId::UNKNOWN, nested_scales)
    } else {
        (p.context.integer_attr(p.integer()?, TypeId::I64), |p| braced(p, scale))
    };
    p.expect(Kind::Comma)?;
    Ok(smallvec![storage, expressed, axis, scales(p)?])
}

type ParseScales = fn(&mut Parser<'_>) -> Parsed<AttrId>;

/// `0.5`, perhaps with a zero point: `0.5:3`.
fn scale(p: &mut Parser<'_>) -> Parsed<AttrId> {
    if p.at(Kind::Minus) {
        return p.fail(p.span(), "a scale must be positive");
    }
    let scale = float(p)?;
    let zero = if p.eat(Kind::Colon) { p.integer()? } else { 0 };
    Ok(p.context.array_attr(&[scale, p.context.integer_attr(zero, TypeId::I64)]))
}

fn braced(p: &mut Parser<'_>, item: ParseScales) -> Parsed<AttrId> {
    let items = p.nested(|p| p.within(Kind::LBrace, |p| p.separated(item)))?;
    Ok(p.context.array_attr(&items))
}

fn nested_scales(p: &mut Parser<'_>) -> Parsed<AttrId> {
    braced(p, |p| if p.at(Kind::LBrace) { nested_scales(p) } else { scale(p) })
}
