//! `#sparse_tensor.encoding`, which says how each level of a tensor is stored.

use smallvec::smallvec;

use crate::ir::{AffineExpr, AffineMap, AttrKind, DYNAMIC};
use crate::mlir::dialects::prelude::*;
use crate::mlir::parser::Parameters;
use crate::registry::expr::Datum;

/// The places of the parameters in the definition. The inverse of the map, at 2, follows from the
/// map, so it is not kept.
const LEVEL_TYPES: usize = 0;
const MAP: usize = 1;
const POSITION_WIDTH: usize = 3;
const COORDINATE_WIDTH: usize = 4;
const EXPLICIT_VALUE: usize = 5;
const IMPLICIT_VALUE: usize = 6;
const SLICES: usize = 7;

/// Looking a name up takes time in proportion to their number.
const MOST_NAMES: usize = 1 << 10;

type Names<'a> = Vec<(&'a str, AffineExpr)>;

pub fn helper<'a>(name: &str, arguments: &[Datum<'a>]) -> Option<Datum<'a>> {
    match (name, arguments.first()?) {
        ("getSparseTensorEncoding", subject) => {
            let ty = subject.as_type().filter(|ty| ty.dialect_name().is_none())?;
            let encoding = ty.shaped().filter(|_| ty.is_tensor()).and_then(|tensor| tensor.layout);
            let encoding = ty.context.attr(encoding.unwrap_or(AttrId::ABSENT)).known()?;
            let is_sparse = encoding.dialect_name() == Some("sparse_tensor.encoding");
            Some(if is_sparse { Datum::Attr(encoding) } else { Datum::Null })
        }
        ("isSlice", Datum::Attr(encoding)) => {
            Some(Datum::Bool(encoding.parameter(SLICES)?.id != AttrId::ABSENT))
        }
        _ => None,
    }
}

/// `<{ map = (i) -> (i : compressed), posWidth = 32 }>`.
pub fn parse(p: &mut Parser<'_>) -> Parsed<Parameters> {
    const KEYS: [&str; 5] = ["map", "posWidth", "crdWidth", "explicitVal", "implicitVal"];
    let mut parameters: Parameters = smallvec![AttrId::ABSENT; SLICES + 1];
    let start = p.expect(Kind::Less)?;
    p.expect(Kind::LBrace)?;
    while p.at(Kind::Word) {
        let key = KEYS[p.one_of(&KEYS)?];
        p.expect(Kind::Equal)?;
        match key {
            "map" => map(p, &mut parameters)?,
            "posWidth" => parameters[POSITION_WIDTH] = width(p)?,
            "crdWidth" => parameters[COORDINATE_WIDTH] = width(p)?,
            "explicitVal" => parameters[EXPLICIT_VALUE] = number(p)?,
            _ => parameters[IMPLICIT_VALUE] = number(p)?,
        }
        if !p.eat(Kind::Comma) {
            break;
        }
    }
    p.expect(Kind::RBrace)?;
    p.expect(Kind::Greater)?;
    if p.context.attr(parameters[LEVEL_TYPES]).length().unwrap_or(0) == 0 {
        return p.fail(p.since(start), "an encoding needs a `map` with at least one level");
    }
    Ok(parameters)
}

/// A number of bits, where 0 is the default.
fn width(p: &mut Parser<'_>) -> Parsed<AttrId> {
    let (start, attr) = (p.span(), p.context.attr(p.attribute()?));
    match attr.integer() {
        Some(0) => Ok(AttrId::ABSENT),
        Some(bits @ (8 | 16 | 32 | 64)) => Ok(p.context.integer_attr(bits, TypeId::I64)),
        _ if attr.known().is_none() => Ok(attr.id),
        _ => p.fail(p.since(start), "expected a width of 0, 8, 16, 32 or 64"),
    }
}

fn number(p: &mut Parser<'_>) -> Parsed<AttrId> {
    let (start, attr) = (p.span(), p.context.attr(p.attribute()?));
    match attr.kind() {
        AttrKind::Integer { .. } | AttrKind::Float { .. } | AttrKind::Unknown => Ok(attr.id),
        _ if attr.dialect_name() == Some("complex.number") => Ok(attr.id),
        _ => p.fail(p.since(start), "expected a number"),
    }
}

fn declare<'a>(p: &mut Parser<'a>, names: &mut Names<'a>, meaning: AffineExpr) -> Parsed<()> {
    let (span, name) = (p.span(), p.word()?);
    if names.len() >= MOST_NAMES {
        return Err(Stop::Unknown);
    } else if names.iter().any(|(known, _)| *known == name) {
        return p.fail(span, format!("`{name}` is declared twice"));
    }
    names.push((name, meaning));
    Ok(())
}

/// Names in the brackets that `open` starts, if those are there.
fn optional_names<'a>(
    p: &mut Parser<'a>,
    open: Kind,
    meaning: fn(u32) -> AffineExpr,
) -> Parsed<Names<'a>> {
    let mut names = Names::new();
    if p.at(open) {
        p.list(open, |p| {
            let next = meaning(names.len() as u32);
            declare(p, &mut names, next)
        })?;
    }
    Ok(names)
}

/// `[symbols] {levels} (i = expression : slice, ...) -> (level = expression : type, ...)`.
fn map(p: &mut Parser<'_>, parameters: &mut Parameters) -> Parsed<()> {
    let mut names = optional_names(p, Kind::LSquare, AffineExpr::Symbol)?;
    let levels = optional_names(p, Kind::LBrace, AffineExpr::Dim)?;
    let (symbols, inverse_names) = (names.len(), [&names[..], &levels].concat());
    let slices = p.list(Kind::LParen, |p| {
        let next = AffineExpr::Dim((names.len() - symbols) as u32);
        declare(p, &mut names, next)?;
        if p.eat(Kind::Equal) {
            p.affine_expr_of_names(&inverse_names)?;
        }
        // Where only some dimensions are sliced, the others get a default.
        if p.eat(Kind::Colon) { p.attribute() } else { Ok(AttrId::UNKNOWN) }
    })?;
    p.expect(Kind::Arrow)?;
    let (mut declared, mut results) = (levels.iter(), Vec::new());
    let types = p.list(Kind::LParen, |p| {
        if !levels.is_empty() {
            let Some((name, _)) = declared.next() else { return p.expected("no more levels") };
            p.expect_word(name)?;
            p.expect(Kind::Equal)?;
        }
        results.push(p.affine_expr_of_names(&names)?);
        p.expect(Kind::Colon)?;
        level_type(p)
    })?;
    if let Some((name, _)) = declared.next() {
        return p.fail(p.span(), format!("the level `{name}` is declared but not given"));
    }
    let map = AffineMap { dims: slices.len() as u32, symbols: symbols as u32, results };
    parameters[LEVEL_TYPES] = p.context.array_attr(&types);
    parameters[MAP] = p.context.affine_map_attr(map);
    if slices.iter().any(|&slice| slice != AttrId::UNKNOWN) {
        parameters[SLICES] = p.context.array_attr(&slices);
    }
    Ok(())
}

/// `compressed(nonunique)` or `structured[2, 4]`, as numbers that are equal for equal types.
fn level_type(p: &mut Parser<'_>) -> Parsed<AttrId> {
    const FORMATS: [&str; 6] =
        ["dense", "batch", "compressed", "loose_compressed", "singleton", "structured"];
    let format = p.one_of(&FORMATS)?;
    let mut numbers = vec![format as i64];
    if FORMATS[format] == "structured" {
        let (start, sizes) = (p.span(), p.list(Kind::LSquare, Parser::integer)?);
        if !matches!(sizes[..], [kept, all] if (0..=all).contains(&kept)) {
            return p.fail(p.since(start), "expected `[n, m]`, where n is from 0 to m");
        }
        numbers.extend(sizes);
    }
    if p.at(Kind::LParen) {
        let properties = p.list(Kind::LParen, |p| p.one_of(&["nonunique", "nonordered", "soa"]))?;
        let bits = properties.iter().fold(0, |bits, property| bits | 1 << property);
        numbers.extend((bits != 0).then_some(bits));
    }
    Ok(p.context.dense_array_attr(&numbers, TypeId::I64))
}

/// `(offset, size, stride)`, each a number or `?`.
pub fn slice(p: &mut Parser<'_>) -> Parsed<Parameters> {
    let mut parameters = Parameters::new();
    for (before, least) in [(Kind::LParen, 0), (Kind::Comma, 1), (Kind::Comma, 1)] {
        p.expect(before)?;
        let start = p.span();
        let value = if p.eat(Kind::Question) { DYNAMIC } else { p.integer()? };
        if value != DYNAMIC && value < least {
            return p.fail(p.since(start), format!("expected `?` or a number of at least {least}"));
        }
        parameters.push(p.context.integer_attr(value, TypeId::I64));
    }
    p.expect(Kind::RParen).map(|_| parameters)
}
